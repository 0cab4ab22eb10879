/* Which matches are chosen, and where they lie. */
#include <math.h>

#include "engine/context.h"
#include "support/check.h"
#include "support/scenes.h"

enum { SIDE = 20 };

static qd_match_list find(const qd_image *picture, const qd_image *template, int count,
                          double threshold, double overlap)
{
    const qd_match_params params = {sizeof params, count, QD_CORRELATION_AUTO, threshold, overlap};
    qd_match_list list;
    assert_ok(qd_match(context, picture, template, &params, &list, NULL));
    return list;
}

static int count_of(qd_match_list list)
{
    const int count = list.count;
    qd_match_list_free(&list);
    return count;
}

/* Each copy keeps less of the template than the last. Two touch, and two lie in corners. */
static const struct {
    int x, y;
    double share;
} copies[] = {{0, 0, 1}, {270, 50, 0.85}, {246, 13, 0.7}, {266, 13, 0.5}};

static qd_image with_copies(const qd_image *template)
{
    qd_image picture = noise_image(290, 70, 1, QD_F32, &(qd_random){1});
    for (int n = 0; n < QD_COUNT(copies); n++) {
        const qd_image part = qd_image_part(&picture, copies[n].x, copies[n].y, SIDE, SIDE);
        for (int i = 0; i < SIDE * SIDE; i++)
            qd_image_set(&part, i % SIDE, i / SIDE, 0,
                         copies[n].share * qd_image_get(template, i % SIDE, i / SIDE, 0) +
                             (1 - copies[n].share) * qd_image_get(&part, i % SIDE, i / SIDE, 0));
    }
    return picture;
}

TEST(copies_come_best_first_down_to_the_count_or_the_threshold)
{
    qd_image template = noise_image(SIDE, SIDE, 1, QD_F32, &(qd_random){2});
    qd_image picture = with_copies(&template);
    qd_match_list list = find(&picture, &template, 6, 0, 0);
    assert_int_equal(list.count, 6);
    for (int n = 0; n < QD_COUNT(copies); n++) {
        assert_near(list.matches[n].x, copies[n].x, n < 2 ? 0 : 0.1);
        assert_near(list.matches[n].y, copies[n].y, n < 2 ? 0 : 0.1);
    }
    qd_match_list_free(&list);
    assert_int_equal(count_of(find(&picture, &template, QD_AUTO, 0, 0.3)), 3);
    assert_int_equal(count_of(find(&picture, &template, QD_AUTO, 0.5, 0.3)), 4);
    assert_int_equal(count_of(find(&picture, &template, 2, 0.5, 0.3)), 2);
    const qd_image rest = qd_image_part(&picture, 30, 0, 200, 70);
    assert_int_equal(count_of(find(&rest, &template, QD_AUTO, 0, 0.3)), 1);
    assert_int_equal(count_of(find(&rest, &template, 5, 0.5, 0.3)), 0);
    qd_store_sample(&picture, SIDE / 2, SIDE / 2, 0, NAN); /* the middle of the first copy */
    assert_int_equal(count_of(find(&picture, &template, QD_AUTO, 0, 0.3)), 2);
    qd_image_free(&picture);
    qd_image_free(&template);
}

TEST(no_two_matches_overlap_more_than_allowed)
{
    qd_image picture = noise_image(90, 70, 1, QD_U8, &(qd_random){3});
    const qd_image template = qd_image_part(&picture, 30, 20, 24, 14);
    for (int tenths = 0; tenths < 9; tenths += 4) {
        qd_match_list list = find(&picture, &template, 1000, 0, tenths / 10.0);
        double most = 0;
        for (const qd_match_place *a = list.matches; a < list.matches + list.count; a++)
            for (const qd_match_place *b = list.matches; b < a; b++)
                most = fmax(most, fmax(24 - fabsf(a->x - b->x), 0) * (14 - fabsf(a->y - b->y)));
        assert_near(most / (24 * 14), tenths / 10.0, 0.07);
        qd_match_list_free(&list);
    }
    qd_image_free(&picture);
}

/* A slanted blob, whose peak of scores is a slanted ridge. */
static qd_image blob_at(int side, double x, double y)
{
    qd_image image = blank_image(side, side, 1, QD_F32);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            const double along = (column - x) + (row - y);
            const double across = (column - x) - (row - y);
            qd_store_sample(&image, column, row, 0,
                            exp(-along * along / 90 - across * across / 20));
        }
    return image;
}

TEST(places_are_right_to_a_fraction_of_a_pixel_and_an_exact_copy_is_on_its_pixel)
{
    qd_image template = blob_at(SIDE, 6, 9);
    for (int n = 0; n < 6; n++) {
        const double x = 11 + 0.17 * n;
        const double y = 14 - 0.23 * n;
        qd_image picture = blob_at(48, x + 6, y + 9);
        qd_match_list list = find(&picture, &template, QD_AUTO, 0, 0.3);
        assert_int_equal(list.count, 1);
        assert_near(hypot(list.matches->x - x, list.matches->y - y), 0, n > 0 ? 0.06 : 0);
        qd_match_list_free(&list);
        qd_image_free(&picture);
    }
    qd_image_free(&template);
}

/* Returns the passes that it took. */
static long expect_place(qd_job *job, const qd_image *picture, const qd_image *template, int x)
{
    const long before = context->gl ? qd_gl_count(context->gl).passes : 0;
    qd_array table;
    assert_ok(qd_job_feed_inputs(job, (qd_input[]){{"image", picture}, {"template", template}}, 2));
    assert_ok(qd_job_output_array(job, "places", &table));
    assert_int_equal(table.shape[0], 1);
    assert_near(*(double *)table.data, x, 0);
    qd_array_free(&table);
    return context->gl ? qd_gl_count(context->gl).passes - before : 0;
}

TEST(a_job_keeps_the_templates_transform_until_either_input_needs_another)
{
    qd_image scene = noise_image(100, 50, 3, QD_U8, &(qd_random){4});
    const qd_image frames[] = {qd_image_part(&scene, 0, 0, 80, 50),
                               qd_image_part(&scene, 7, 0, 80, 50)};
    const qd_image templates[] = {qd_image_part(&scene, 30, 9, SIDE, SIDE),
                                  qd_image_part(&scene, 55, 9, SIDE, SIDE)};
    qd_job *job;
    assert_ok(qd_job_create(context, qd_method_find("match"), QD_PRESET_BEST, NULL, 0, &job));
    const long first = expect_place(job, &frames[0], &templates[0], 30);
    assert_true(expect_place(job, &frames[1], &templates[0], 23) < first || !context->gl);
    expect_place(job, &frames[1], &templates[1], 48);
    expect_place(job, &scene, &templates[1], 55);
    assert_fails(qd_job_feed_inputs(job, (qd_input[]){{"image", frames}, {"template", &scene}}, 2),
                 QD_ERROR_ARGUMENT, "the template is 100x50, and does not fit in the picture");
    expect_place(job, &scene, &templates[0], 30);
    qd_job_destroy(job);
    qd_image_free(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_come_best_first_down_to_the_count_or_the_threshold),
        cmocka_unit_test(no_two_matches_overlap_more_than_allowed),
        cmocka_unit_test(
            places_are_right_to_a_fraction_of_a_pixel_and_an_exact_copy_is_on_its_pixel),
        cmocka_unit_test(a_job_keeps_the_templates_transform_until_either_input_needs_another),
    };
    return RUN_TESTS(tests);
}
