/* What each kind of hint gives, and a job that takes more strokes. */
#include "cutout/scene.h"

static void assert_gives(const qd_image *image, qd_cutout_params params, int discs, int most_wrong)
{
    qd_image mask;
    assert_ok(qd_cutout(context, image, &params, NULL, NULL, NULL, &mask));
    assert_in_range(wrong_pixels(&mask, discs), 0, most_wrong);
    qd_image_free(&mask);
}

TEST(a_box_takes_what_is_in_it_in_any_sample_type)
{
    qd_image image = two_discs(1);
    qd_image deep = convert_image(&image, 4, QD_U16);
    qd_image real = convert_image(&image, 3, QD_F32);
    assert_gives(&image, hinted(&ROUND_LEFT, NULL), LEFT, 0);
    assert_gives(&deep, hinted(&ROUND_BOTH, NULL), LEFT | RIGHT, 0);
    assert_gives(&real, hinted(&(qd_box){-50, -50, 500, 500}, NULL), LEFT | RIGHT, 0);
    qd_image_free(&real);
    qd_image_free(&deep);
    qd_image_free(&image);
}

TEST(a_box_keeps_a_part_that_is_a_seventh_of_the_largest)
{
    qd_image image = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    paint(&image, (qd_box){0, 0, WIDTH, HEIGHT}, GREEN);
    paint(&image, (qd_box){30, 34, 56, 32}, RED);
    paint(&image, (qd_box){50, 12, 16, 16}, RED);
    const qd_cutout_params params = hinted(&(qd_box){24, 6, 68, 66}, NULL);
    qd_image mask;
    assert_ok(qd_cutout(context, &image, &params, NULL, NULL, NULL, &mask));
    assert_near(qd_image_get(&mask, 58, 20, 0), 255, 0);
    qd_image_free(&mask);
    qd_image_free(&image);
}

TEST(a_large_photo_is_cut_to_the_pixel)
{
    qd_image image = two_discs(7);
    qd_cutout_params params = hinted(&(qd_box){42, 98, 756, 364}, NULL);
    assert_gives(&image, params, LEFT | RIGHT, 20);
    params.soft_edge = 0; /* so that matting cannot make up for the fine grid */
    assert_gives(&image, params, LEFT | RIGHT, 20);
    qd_image_free(&image);
}

TEST(strokes_tell_two_objects_of_one_colour_apart)
{
    qd_image image = two_discs(1);
    qd_image keeping = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    qd_image removing = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    paint(&keeping, (qd_box){82, 38, 12, 3}, GREEN);
    paint(&removing, (qd_box){82, 38, 12, 3}, RED);
    assert_gives(&image, hinted(NULL, &keeping), RIGHT, 0);
    assert_gives(&image, hinted(&ROUND_BOTH, &removing), LEFT, 0);
    assert_gives(&image, hinted(NULL, NULL), LEFT | RIGHT, 0);
    assert_gives(&image, hinted(NULL, &removing), LEFT, 0);
    paint(&keeping, (qd_box){5, 3, 100, 2}, RED);
    assert_gives(&image, hinted(NULL, &keeping), RIGHT, 0);
    qd_image_free(&removing);
    qd_image_free(&keeping);
    qd_image_free(&image);
}

TEST(a_stroke_beyond_the_box_brings_its_whole_object)
{
    qd_image image = two_discs(1);
    qd_image strokes = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    paint(&strokes, (qd_box){82, 38, 12, 3}, GREEN);
    assert_gives(&image, hinted(&ROUND_LEFT, &strokes), LEFT | RIGHT, 0);
    qd_image_free(&strokes);
    qd_image_free(&image);
}

TEST(a_small_shifted_map_snaps_to_the_edge_and_a_stroke_overrules_it)
{
    qd_image image = two_discs(1);
    qd_image map = blank_image(WIDTH / 4, HEIGHT / 4, 1, QD_U8);
    qd_image strokes = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    for (int y = 0; y < map.height; y++)
        for (int x = 0; x < map.width; x++)
            qd_image_set(&map, x, y, 0, disc_at(4 * x, 4 * y + 4, 1) == RIGHT ? 230 : 20);
    qd_cutout_params params = hinted(NULL, NULL);
    params.prior = &map;
    assert_gives(&image, params, RIGHT, 0);
    paint(&strokes, (qd_box){26, 38, 12, 3}, GREEN);
    params.strokes = &strokes;
    assert_gives(&image, params, LEFT | RIGHT, 0);
    qd_image_free(&strokes);
    qd_image_free(&map);
    qd_image_free(&image);
}

TEST(strokes_are_obeyed_whatever_the_picture)
{
    qd_random random = {2};
    for (int trial = 0; trial < 3; trial++) {
        qd_image image =
            trial ? noise_image(50, 40, trial == 1 ? 1 : 3, QD_U8, &random) : two_discs(3);
        qd_image kinds = random_labels(image.width, image.height, 60, &random);
        qd_image strokes = blank_image(image.width, image.height, 4, QD_U8);
        for (int i = 0; i < image.width * image.height; i++) {
            const qd_box dot = {i % image.width, i / image.width, 1, 1};
            if (label_at(&kinds, dot.x, dot.y) < 3)
                paint(&strokes, dot,
                      (const int *[]){GREEN, RED, BLUE}[label_at(&kinds, dot.x, dot.y)]);
        }
        const qd_cutout_params params = hinted(trial == 1 ? &(qd_box){9, 9, 9, 9} : NULL, &strokes);
        qd_image object;
        assert_ok(qd_cutout(context, &image, &params, NULL, NULL, &object, NULL));
        for (int i = 0; i < image.width * image.height; i++) {
            const int kind = label_at(&kinds, i % image.width, i / image.width);
            if (kind < 2)
                assert_near(qd_image_get(&object, i % image.width, i / image.width, 3),
                            kind ? 0 : 255, 0);
        }
        qd_image_free(&object);
        qd_image_free(&strokes);
        qd_image_free(&kinds);
        qd_image_free(&image);
    }
}

static qd_image finished(qd_job *job, int iterations)
{
    qd_image object;
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_int_equal(qd_job_report(job)->iterations, iterations);
    assert_ok(qd_job_picture(job, &object));
    return object;
}

static void assert_same_and_free(const qd_image *expected, qd_image found)
{
    assert_near(agreement(expected, &found), 1, 0);
    qd_image_free(&found);
}

/* The photo has many answers that are nearly as good, so any trace of the past would show. */
TEST(one_more_stroke_takes_fewer_steps_and_ends_as_a_new_job_does)
{
    save_crop(ASSET("coffee.png"), 150, 110, "photo.png");
    qd_image image = load_image("photo.png");
    const qd_box box = {20, 10, 110, 90};
    qd_cutout_params params = hinted(&box, NULL);
    qd_job *jobs[2];
    assert_ok(qd_cutout_create(context, &image, &params, &jobs[0]));
    qd_image before = finished(jobs[0], 4);
    assert_ok(qd_cutout_add_stroke(jobs[0], QD_STROKE_KEEP, (double[]){40, 80, 60, 85}, 2, 2));
    assert_ok(qd_job_step(jobs[0]));
    assert_fails(qd_cutout_add_stroke(jobs[0], QD_STROKE_KEEP, (double[]){NAN, 0}, 1, 2),
                 QD_ERROR_ARGUMENT, "finite point");
    assert_fails(qd_cutout_set_strokes(jobs[0], &(qd_image){9, 9, 3, QD_U8, 27, image.data}),
                 QD_ERROR_ARGUMENT, "9x9");
    assert_ok(qd_cutout_add_stroke(jobs[0], QD_STROKE_REMOVE, (double[]){75, 30}, 1, 4));
    qd_image after = finished(jobs[0], 3);
    assert_true(agreement(&before, &after) < 0.99);

    qd_image strokes;
    assert_ok(qd_job_output_image(jobs[0], "strokes", &strokes));
    params = hinted(NULL, &strokes); /* which have the box too */
    assert_ok(qd_cutout_create(context, &image, &params, &jobs[1]));
    assert_same_and_free(&after, finished(jobs[1], 6));
    const qd_input again[] = {{"image", &image}, {"strokes", &strokes}, {"box", &image}};
    assert_ok(qd_job_feed_inputs(jobs[1], again, 2));
    assert_same_and_free(&after, finished(jobs[1], 3));
    assert_fails(qd_job_feed_inputs(jobs[1], again, 3), QD_ERROR_ARGUMENT, "the box must be");
    assert_ok(qd_job_feed_inputs(jobs[1], again, 2));
    assert_same_and_free(&after, finished(jobs[1], 6));
    assert_ok(qd_cutout_set_strokes(jobs[0], NULL));
    assert_same_and_free(&before, finished(jobs[0], 4));
    qd_job_destroy(jobs[0]);
    qd_job_destroy(jobs[1]);
    qd_image_free(&strokes);
    qd_image_free(&after);
    qd_image_free(&before);
    qd_image_free(&image);
}

TEST(transparent_pixels_keep_their_colour_and_the_photos_own_alpha_counts)
{
    qd_image opaque = two_discs(1);
    qd_image image = convert_image(&opaque, 4, QD_U8);
    paint(&image, (qd_box){28, 36, 6, 6}, (int[]){1, 2, 3, 0});
    qd_image_set(&image, 20, 40, 3, 100);
    const qd_cutout_params params = hinted(&ROUND_LEFT, NULL);
    qd_image object;
    qd_image mask;
    assert_ok(qd_cutout(context, &image, &params, NULL, NULL, &object, &mask));
    assert_int_equal(wrong_pixels(&mask, LEFT), 36);
    assert_near(qd_image_get(&object, 20, 40, 3), 100, 0);
    assert_near(qd_image_get(&object, 30, 38, 3), 0, 0);
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++) {
        const int x = i / 3 % WIDTH;
        const int y = i / 3 / WIDTH;
        if (!qd_is_visible(&object, x, y))
            assert_near(qd_image_get(&object, x, y, i % 3), qd_image_get(&image, x, y, i % 3), 0);
    }
    qd_image_free(&mask);
    qd_image_free(&object);
    qd_image_free(&image);
    qd_image_free(&opaque);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_takes_what_is_in_it_in_any_sample_type),
        cmocka_unit_test(a_box_keeps_a_part_that_is_a_seventh_of_the_largest),
        cmocka_unit_test(a_large_photo_is_cut_to_the_pixel),
        cmocka_unit_test(strokes_tell_two_objects_of_one_colour_apart),
        cmocka_unit_test(a_stroke_beyond_the_box_brings_its_whole_object),
        cmocka_unit_test(a_small_shifted_map_snaps_to_the_edge_and_a_stroke_overrules_it),
        cmocka_unit_test(strokes_are_obeyed_whatever_the_picture),
        cmocka_unit_test(one_more_stroke_takes_fewer_steps_and_ends_as_a_new_job_does),
        cmocka_unit_test(transparent_pixels_keep_their_colour_and_the_photos_own_alpha_counts),
    };
    return RUN_TESTS(tests);
}
