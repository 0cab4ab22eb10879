/* Dense flow and tracks, on pictures whose motion is known. */
#include <math.h>

#include "support/check.h"
#include "support/films.h"

enum { WIDTH = 240, HEIGHT = 180 };

/* A view of a photo in which the scene has moved by (dx, dy). */
static void feed_view(qd_job *job, int dx, int dy, double gain)
{
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    const qd_image part = qd_image_part(&photo, 150 - dx, 120 - dy, WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        qd_image_set(&part, i / 3 % WIDTH, i / 3 / WIDTH, i % 3,
                     gain * qd_image_get(&part, i / 3 % WIDTH, i / 3 / WIDTH, i % 3));
    assert_ok(qd_job_feed(job, &part));
    qd_image_free(&photo);
}

static double flow_error(int dx, int dy, double gain)
{
    qd_job *job;
    qd_image field;
    assert_ok(qd_flow_create(context, NULL, &job));
    feed_view(job, 0, 0, 1);
    feed_view(job, dx, dy, gain);
    assert_ok(qd_flow_field(job, &field));
    double sum = 0;
    for (const float *f = field.data; f < (float *)field.data + 2 * WIDTH * HEIGHT; f += 2)
        sum += hypot(f[0] - (double)dx, f[1] - (double)dy);
    qd_image_free(&field);
    qd_job_destroy(job);
    return sum / (WIDTH * HEIGHT);
}

TEST(a_shift_gives_that_flow_if_large_or_in_other_light_too)
{
    assert_near(flow_error(0, 0, 1), 0, 1e-3);
    assert_near(flow_error(3, -2, 1), 0, 0.05);
    assert_near(flow_error(3, -2, 0.85), 0, 0.25);
    assert_near(flow_error(-14, 9, 1), 0, 0.25);
}

TEST(flow_belongs_to_the_earlier_frame_and_right_is_red)
{
    const shape square = {80, 50, 3};
    qd_job *job;
    assert_ok(qd_flow_create(context, NULL, &job));
    for (int n = 0; n < 2; n++) {
        qd_image frame = film_frame(&square, 1, n, 0, NULL);
        assert_ok(qd_job_feed(job, &frame));
        qd_image_free(&frame);
    }
    qd_image field;
    qd_image picture;
    assert_ok(qd_flow_field(job, &field));
    assert_ok(qd_job_picture(job, &picture));
    const int left = shape_left(square, 0);
    assert_near(qd_image_get(&field, left + 3, 61, 0) / 255, 3, 0.4);
    assert_near(qd_image_get(&field, left - 12, 61, 0) / 255, 0, 0.4);
    assert_true(qd_image_get(&picture, left + 11, 61, 0) == 255 &&
                qd_image_get(&picture, left + 11, 61, 1) < 70);
    assert_true(qd_image_get(&picture, 20, 20, 1) > 220);
    qd_image_free(&picture);
    qd_image_free(&field);
    qd_job_destroy(job);
}

TEST(tracks_follow_a_pan_and_new_ones_replace_the_lost)
{
    static qd_track_point origins[4000];
    qd_job *job;
    assert_ok(qd_track_create(context, NULL, &job));
    const qd_track_point *points = NULL;
    int count = 0;
    int first_count = 0;
    for (int n = 0, known = 0; n < 14; n++) {
        feed_view(job, 3 * n, -2 * n, 1);
        assert_ok(qd_track_points(job, &points, &count));
        for (const qd_track_point *each = points; each < points + count; each++) {
            const qd_track_point back = {each->id, each->x - 3.0F * (float)n,
                                         each->y + 2.0F * (float)n};
            assert_true(each->id <= known && each->y >= 0 && each->x <= WIDTH - 1);
            if (each->id == known)
                origins[known++] = back;
            assert_near(hypotf(back.x - origins[each->id].x, back.y - origins[each->id].y), 0, 0.5);
        }
        first_count = n == 0 ? count : first_count;
    }
    assert_true(first_count > 100 && count > 0.9 * first_count &&
                points[count - 1].id > first_count + 20);
    assert_true(points[count / 2].id < first_count);
    qd_job_destroy(job);
}

TEST(a_cut_loses_the_points)
{
    qd_job *job;
    const qd_track_point *points;
    int before;
    int after;
    assert_ok(qd_track_create(context, NULL, &job));
    feed_view(job, 0, 0, 1);
    assert_ok(qd_track_points(job, &points, &before));
    qd_image other = noise_image(WIDTH, HEIGHT, 1, QD_U8, &(qd_random){1});
    assert_ok(qd_job_feed(job, &other));
    assert_ok(qd_track_points(job, &points, &after));
    assert_true(points[before / 5].id >= before);
    qd_image_free(&other);
    qd_job_destroy(job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shift_gives_that_flow_if_large_or_in_other_light_too),
        cmocka_unit_test(flow_belongs_to_the_earlier_frame_and_right_is_red),
        cmocka_unit_test(tracks_follow_a_pan_and_new_ones_replace_the_lost),
        cmocka_unit_test(a_cut_loses_the_points),
    };
    return RUN_TESTS(tests);
}
