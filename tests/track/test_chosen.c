/* Chosen points in clips whose motion is known, and tracks at a cut. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "support/scenes.h"
#include "track/places.h"

enum { WIDTH = 128, HEIGHT = 96, PERIOD = 40 };

static char notices[1024];

static void keep_notice(void *unused, const char *notice)
{
    (void)unused;
    const size_t used = strlen(notices);
    snprintf(notices + used, sizeof notices - used, "%s\n", notice);
}

static qd_job *new_tracker(const qd_track_params *params)
{
    qd_job *job;
    notices[0] = '\0';
    context->params.log = keep_notice;
    assert_ok(qd_track_create(context, params, &job));
    return job;
}

static qd_status feed_with(qd_job *job, const qd_image *frame, const double *points, int rows,
                           int columns)
{
    const qd_array list = {2, QD_F64, (int64_t[]){rows, columns}, NULL, (void *)points};
    return qd_job_feed_inputs(job, (qd_input[]){{"frame", frame}, {"points", .array = &list}},
                              points ? 2 : 1);
}

static int points_of(qd_job *job, const qd_track_point **points)
{
    int count;
    assert_ok(qd_track_points(job, points, &count));
    return count;
}

/* Waves, but for a disc about 0 that is plain on the left and has one straight edge. */
static double ground(double complex at)
{
    const double x = creal(at);
    const double y = cimag(at);
    const double waves =
        25 * sin(0.5 * x + 3 * sin(0.13 * y)) + 25 * sin(0.4 * y + 2 * sin(0.2 * x));
    return 120 + (cabs(at) > 22 ? waves : 30 * tanh(x - 8));
}

/* Where a place on the ground is in a frame, or the other way. The camera goes round. */
static double complex view(int frame, double complex at, bool is_inverse)
{
    const double complex round = cexp(2 * M_PI * I * frame / PERIOD) - 1;
    const double complex turn = cexp(complex_of(0.1 * cimag(round), 0.2 * creal(round)));
    const double complex middle = complex_of(68, 48) + 7 * round;
    return is_inverse ? (at - middle) / turn : middle + turn * at;
}

TEST(points_on_texture_an_edge_and_plain_ground_do_not_drift)
{
    const double complex places[] = {complex_of(-28, 14), complex_of(8, 0), complex_of(-6, 0)};
    double given[3][2];
    for (int i = 0; i < 3; i++) {
        given[i][0] = creal(view(0, places[i], false));
        given[i][1] = cimag(view(0, places[i], false));
    }
    qd_job *job = new_tracker(NULL);
    for (int n = 0; n <= PERIOD; n++) {
        qd_random random = {(uint64_t)(n % PERIOD)};
        const double light = 1 - 0.3 * sin(M_PI * n / PERIOD);
        qd_image frame = noise_image(WIDTH, HEIGHT, 1, QD_U8, &random);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                qd_image_set(&frame, x, y, 0,
                             light * ground(view(n, complex_of(x, y), true)) +
                                 qd_image_get(&frame, x, y, 0) / 32);
        assert_ok(feed_with(job, &frame, n ? NULL : (const double *)given, 3, 2));
        qd_image_free(&frame);
        const qd_track_point *points;
        assert_int_equal(points_of(job, &points), 3);
        for (int i = 0; i < 3; i++)
            assert_near(cabs(complex_of(points[i].x, points[i].y) - view(n, places[i], false)), 0,
                        n < PERIOD ? 0.3 : 0.01);
    }
    assert_string_equal(notices, "");
    qd_job_destroy(job);
}

TEST(a_point_whose_look_changes_slowly_is_kept)
{
    qd_job *job = new_tracker(NULL);
    qd_image frame = blank_image(WIDTH, HEIGHT, 1, QD_U8);
    for (int n = 0; n <= 12; n++) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                qd_image_set(&frame, x, y, 0,
                             (1 - n / 12.0) * ground(complex_of(x - n + 50, y)) +
                                 n / 12.0 * (120 + 40 * sin(0.9 * (x - n)) * sin(0.8 * y)));
        assert_ok(feed_with(job, &frame, n ? NULL : (const double[]){60, 50}, 1, 2));
    }
    const qd_track_point *points;
    assert_int_equal(points_of(job, &points), 1);
    assert_near(hypotf(points->x - 72, points->y - 50), 0, 1);
    qd_image_free(&frame);
    qd_job_destroy(job);
}

TEST(points_start_at_their_frames_and_each_loss_has_a_notice)
{
    static const double given[][3] = {
        {70, 50, 2}, {7, 40, 0}, {100, 30, 0}, {60, 60, 5}, {9, 9, 7}};
    static const char *const followed[] = {"12", "12", "012", "02", "0", "3", "3"};
    qd_image photos[] = {load_image(ASSET("astronaut.jpg")), load_image(ASSET("coffee.png"))};
    qd_job *job = new_tracker(NULL);
    for (int n = 0; n < QD_COUNT(followed); n++) {
        const qd_image part = qd_image_part(&photos[n >= 5], 150 + 3 * n, 70, WIDTH, HEIGHT);
        qd_image frame = convert_image(&part, 1, QD_U8);
        for (int i = 0; n == 4 && i < 900; i++)
            qd_image_set(&frame, 73 + i % 30, 15 + i / 30, 0, i / 120 % 2 * 200);
        assert_ok(feed_with(job, &frame, n ? NULL : (const double *)given, QD_COUNT(given), 3));
        qd_image_free(&frame);
        const qd_track_point *points;
        assert_int_equal(points_of(job, &points), strlen(followed[n]));
        for (int i = 0; followed[n][i]; i++) {
            const double *start = given[followed[n][i] - '0'];
            assert_int_equal(points[i].id, followed[n][i] - '0');
            assert_near(points[i].x, start[0] - 3 * (n - start[2]), 0.3);
            assert_near(points[i].y, start[1], 0.3);
        }
    }
    assert_ok(qd_job_review(job));
    assert_string_equal(notices,
                        "point 1 is lost after 3 frames: it left the picture\n"
                        "point 2 is lost after 4 frames: it is hidden, or its look has changed\n"
                        "point 0 is lost after 3 frames: there is a cut or a flash\n"
                        "point 4 has not started: its frame has not come\n");
    qd_job_destroy(job);
    qd_image_free(&photos[0]);
    qd_image_free(&photos[1]);
}

TEST(no_corner_crosses_a_cut_however_well_it_tracks_back)
{
    qd_track_params params;
    qd_track_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.max_error = 1000;
    params.count = 30;
    qd_job *job = new_tracker(&params);
    for (int n = 0; n < 2; n++) {
        qd_image photo = load_image(n ? ASSET("coffee.png") : ASSET("astronaut.jpg"));
        const qd_image part = qd_image_part(&photo, 150, 70, WIDTH, HEIGHT);
        assert_ok(qd_job_feed(job, &part));
        qd_image_free(&photo);
        const qd_track_point *points;
        assert_true(points_of(job, &points) > 10);
        assert_int_equal(points[0].id, 30 * n);
    }
    qd_job_destroy(job);
}

TEST(bad_points_are_refused_and_the_job_goes_on)
{
    qd_image dot = blank_image(1, 1, 1, QD_U8);
    qd_job *job = new_tracker(NULL);
    assert_fails(feed_with(job, &dot, (double[]){0, 0, 1, 0}, 2, 2), QD_ERROR_ARGUMENT,
                 "point 1, at 1,0, is outside the picture of 1x1");
    assert_string_equal(qd_job_report(job)->faulty_input, "points");
    assert_fails(feed_with(job, &dot, (double[]){NAN, 0}, 1, 2), QD_ERROR_ARGUMENT, "outside");
    assert_fails(feed_with(job, &dot, (double[]){0, 0, 0.5}, 1, 3), QD_ERROR_ARGUMENT, "whole");
    assert_fails(feed_with(job, &dot, (double[4]){0}, 1, 4), QD_ERROR_ARGUMENT, "rows of x and y");
    assert_fails(feed_with(job, &dot, (double[2002]){0}, 1001, 2), QD_ERROR_ARGUMENT, "is 1000");
    assert_ok(feed_with(job, &dot, (double[140]){0}, 70, 2));
    assert_fails(feed_with(job, &dot, (double[2]){0}, 1, 2), QD_ERROR_ARGUMENT, "first frame");
    assert_ok(qd_job_feed(job, &dot));
    const qd_track_point *points;
    assert_int_equal(points_of(job, &points), 70);
    assert_true(points[69].id == 69 && points[69].x == 0 && points[69].y == 0);
    qd_job_destroy(job);
    qd_image_free(&dot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_on_texture_an_edge_and_plain_ground_do_not_drift),
        cmocka_unit_test(a_point_whose_look_changes_slowly_is_kept),
        cmocka_unit_test(points_start_at_their_frames_and_each_loss_has_a_notice),
        cmocka_unit_test(no_corner_crosses_a_cut_however_well_it_tracks_back),
        cmocka_unit_test(bad_points_are_refused_and_the_job_goes_on),
    };
    return RUN_TESTS(tests);
}
