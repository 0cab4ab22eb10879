/* No-data, outliers and the range of deep data, in the library. */
#include <math.h>
#include <string.h>

#include "core/nodata.h"
#include "support/any_method.h"
#include "support/scenes.h"

enum { WIDTH = 96, HEIGHT = 64 };

static const qd_method *method;

/* A photo's luma, from `black` to `white` in the type's own units. */
static qd_image grey_scene(qd_sample type, double black, double white)
{
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    const qd_image part = qd_image_part(&photo, 150, 60, WIDTH, HEIGHT);
    qd_image grey = convert_image(&part, 1, QD_U8);
    qd_image scene = blank_image(WIDTH, HEIGHT, 1, type);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double value = black + (white - black) * qd_image_get(&grey, x, y, 0) / 255;
            qd_store_sample(&scene, x, y, 0, type == QD_F32 ? value : round(value));
        }
    }
    qd_image_free(&grey);
    qd_image_free(&photo);
    return scene;
}

static int distance_to_hole(int x, int y)
{
    return qd_max(qd_max(40 - x, x - 47), qd_max(24 - y, y - 31));
}

static qd_image with_hole(qd_image image)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (distance_to_hole(x, y) <= 0)
                qd_fill_pixel(&image, x, y, x % 2 ? NAN : -INFINITY);
    return image;
}

static qd_job *job_on(const qd_image *image, const qd_setting *setting)
{
    const sample given = sample_of(*image, WIDTH);
    qd_job *job = NULL;
    if (setting)
        assert_ok(qd_job_create(context, method, QD_PRESET_BEST, setting, 1, &job));
    else
        job = create_job(context, method, NULL, 0);
    assert_ok(run_on_sample(job, method, &given, NULL, NULL));
    return job;
}

static void assert_hole_is_kept(const qd_port *port, const qd_image *made)
{
    for (int y = 0; made->width == WIDTH && y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double value = qd_stored_sample(made, x, y, 0);
            const bool is_marked = made->sample == QD_F32 ? isnan(value) : value == port->nodata;
            const bool can_be_data = made->sample != QD_F32 && port->nodata == 0;
            if (distance_to_hole(x, y) <= 0 ? !is_marked : is_marked && !can_be_data)
                fail_msg("%s: '%s' is %g at (%d, %d)", method->name, port->name, value, x, y);
        }
    }
}

TEST(every_picture_of_every_method_has_the_hole_and_no_other)
{
    qd_image scene = with_hole(grey_scene(QD_F32, 800, 2400));
    EACH_METHOD (method) {
        /* A spectrum's pixels are frequencies, and not places. */
        if (qd_method_input(method, 0)->kind != QD_KIND_PICTURE ||
            method == qd_method_find("spectrum"))
            continue;
        qd_job *job = job_on(&scene, NULL);
        const qd_port *port;
        for (int i = 0; (port = qd_method_output(method, i)); i++) {
            qd_image made;
            if (port->kind > QD_KIND_REGIONS || (port->kind == QD_KIND_LAYER && port->is_map))
                continue;
            assert_ok(qd_job_output_image(job, port->name, &made));
            assert_true(port->kind == QD_KIND_LAYER || !qd_has_alpha(&made));
            assert_hole_is_kept(port, &made);
            qd_image_free(&made);
        }
        qd_job_destroy(job);
    }
    qd_image_free(&scene);
}

/* Takes the image over. */
static qd_image result_of(qd_image image, const char *name, const char *output,
                          const qd_setting *setting)
{
    method = qd_method_find(name);
    qd_job *job = job_on(&image, setting);
    qd_image result;
    assert_ok(qd_job_output_image(job, output, &result));
    qd_job_destroy(job);
    qd_image_free(&image);
    return result;
}

/* The share of the pixels, beyond that distance from the hole, that differ. Takes both over. */
static double share_changed(qd_image one, qd_image other, int distance, double tolerance)
{
    int changed = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            changed += distance_to_hole(x, y) > distance &&
                       !(fabs(qd_stored_sample(&one, x, y, 0) -
                              qd_stored_sample(&other, x, y, 0)) <= tolerance);
    qd_image_free(&one);
    qd_image_free(&other);
    return (double)changed / (WIDTH * HEIGHT);
}

TEST(away_from_the_hole_the_results_are_those_without_it)
{
    const struct {
        const char *method, *output;
        qd_setting setting;
        int reach;
        double share;
    } cases[] = {{"filter", NULL, {"gaussian", "1"}, 4},
                 {"filter", NULL, {"median", "1"}, 1},
                 {"filter", NULL, {"median", "3"}, 3},
                 {"edges", NULL, {"alpha", "1"}, 0, 0.005},
                 {"segment", "labels", {"classes", "3"}, 0, 0.02}};
    for (int i = 0; i < QD_COUNT(cases); i++) {
        const qd_image whole = result_of(grey_scene(QD_F32, 800, 2400), cases[i].method,
                                         cases[i].output, &cases[i].setting);
        const qd_image holed = result_of(with_hole(grey_scene(QD_F32, 800, 2400)), cases[i].method,
                                         cases[i].output, &cases[i].setting);
        assert_near(share_changed(whole, holed, cases[i].reach, 0.01), 0, cases[i].share);
    }
}

static qd_image ramp(void)
{
    qd_image image = blank_image(WIDTH, HEIGHT, 1, QD_F32);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        qd_store_sample(&image, i % WIDTH, i / WIDTH, 0, 100 + pow(i % WIDTH, 3) / 1e4);
    return image;
}

TEST(the_border_of_a_hole_is_no_edge_and_draws_no_blur_toward_black)
{
    const qd_image edges = result_of(with_hole(ramp()), "edges", NULL, NULL);
    assert_near(share_changed(edges, result_of(ramp(), "edges", NULL, NULL), 0, 0), 0, 0);
    const qd_image blurred = result_of(with_hole(ramp()), "filter", NULL, NULL);
    assert_near(share_changed(blurred, result_of(ramp(), "filter", NULL, NULL), 0, 1), 0, 0);
}

TEST(a_frame_carries_its_hole_from_method_to_method)
{
    qd_image scene = with_hole(grey_scene(QD_F32, 0, 1));
    qd_frame *frame;
    assert_ok(qd_frame_create(context, &frame));
    assert_ok(qd_frame_write(frame, &scene));
    qd_image_free(&scene);
    for (int pass = 0; pass < 2; pass++)
        assert_ok(qd_filter_frame(frame, &(qd_filter_params){sizeof(qd_filter_params), 2}, frame));
    assert_ok(qd_frame_read(frame, &scene));
    method = qd_method_find("filter");
    assert_hole_is_kept(qd_method_output(method, 0), &scene);
    qd_image_free(&scene);
    qd_frame_destroy(frame);
}

static qd_image with_spot(qd_image image, int side, double value)
{
    for (int i = 0; i < side * side; i++)
        qd_store_sample(&image, 42 + i % side, 26 + i / side, 0, value);
    return image;
}

TEST(hot_pixels_take_no_class_and_set_no_scale)
{
    for (qd_sample type = QD_U16; type <= QD_F32; type++) {
        const qd_image hot = with_spot(grey_scene(type, 0, 4095), 2, type == QD_U16 ? 65535 : 1e12);
        const qd_image clean = result_of(grey_scene(type, 0, 4095), "segment", "labels", NULL);
        assert_near(share_changed(result_of(hot, "segment", "labels", NULL), clean, 0, 0), 0, 0.02);
    }
}

TEST(a_small_bright_object_is_no_outlier)
{
    qd_image image = blank_image(400, 400, 1, QD_U16);
    qd_random random = {1};
    for (int i = 0; i < 400 * 400; i++)
        qd_store_sample(&image, i % 400, i / 400, 0, 100 + qd_random_below(&random, 20));
    with_spot(image, 3, 4000);
    const qd_levels levels = qd_image_levels(&image);
    assert_true(levels.has_far_values);
    assert_near(65535 * qd_image_range(&image, levels).white, 4000, 0.01);
    qd_image_free(&image);
}

/* The struct of release 0.1.0 ends before the field. */
TEST(the_paper_keeps_its_outliers_in_an_earlier_program_too)
{
    for (qd_preset preset = QD_PRESET_BEST; preset <= QD_PRESET_PAPER; preset++) {
        qd_segment_params given;
        qd_segment_params ours;
        qd_segment_defaults(&given, offsetof(qd_segment_params, outliers), preset);
        given.seeding = QD_SEEDING_KMEANS_PP;
        assert_ok(qd_params_import(context, table_of("segment"), &given, &ours));
        assert_int_equal(ours.outliers,
                         preset == QD_PRESET_PAPER ? QD_OUTLIERS_KEEP : QD_OUTLIERS_CLIP);
    }
}

/* Two strokes, as a layer or on a copy of the 8-bit scene. */
static qd_image strokes(bool on_copy)
{
    qd_image grey = grey_scene(QD_U8, 0, 255);
    qd_image marks =
        on_copy ? convert_image(&grey, 4, QD_U8) : blank_image(WIDTH, HEIGHT, 4, QD_U8);
    for (int i = 0; i < 2 * 120; i++)
        memcpy(qd_image_part(&marks, 10 + i % 30 + i / 120 * 45, 40 + i / 30, 1, 1).data,
               i < 120 ? "\xc0\x60\x40\xff" : "\x40\x70\xb0\xff", 4);
    qd_image_free(&grey);
    return marks;
}

TEST(deep_data_is_coloured_as_8_bits_are_on_its_own_scale)
{
    const struct {
        qd_sample sample;
        double black, white;
        bool needs_copy; /* since no layer could tell its black and white */
    } scales[] = {{QD_U16, 0, 4095},
                  {QD_F32, 0, 255},
                  {QD_F32, -900, 300, true},
                  {QD_U16, 31000, 34000, true}};
    for (int i = 0; i < 2 * QD_COUNT(scales); i++) {
        qd_image marks = strokes(i % 2 || scales[i / 2].needs_copy);
        const qd_levels scale = {(float)scales[i / 2].black, (float)scales[i / 2].white};
        qd_image greys[] = {grey_scene(QD_U8, 0, 255),
                            grey_scene(scales[i / 2].sample, scale.black, scale.white)};
        qd_image coloured[2];
        for (int n = 0; n < 2; n++)
            assert_ok(qd_colorize(context, &greys[n], &marks, NULL, NULL, NULL, &coloured[n]));
        double error = 0;
        for (int at = 0; at < 3 * WIDTH * HEIGHT; at++)
            error += fabs(255 * (qd_stored_sample(&coloured[1], 0, 0, at) - scale.black) /
                              (scale.white - scale.black) -
                          qd_stored_sample(&coloured[0], 0, 0, at));
        assert_near(error / (3 * WIDTH * HEIGHT), 0, 0.6);
        for (int n = 0; n < 2; n++) {
            qd_image_free(&greys[n]);
            qd_image_free(&coloured[n]);
        }
        qd_image_free(&marks);
    }
}

TEST(a_picture_too_wide_for_opengl_is_coloured_on_the_cpu)
{
    qd_context *preferring = open_context(QD_DEVICE_PREFER_GL);
    qd_image grey = blank_image(QD_MAX_SIDE, 2, 1, QD_U8);
    qd_image marks = blank_image(QD_MAX_SIDE, 2, 4, QD_U8);
    qd_image coloured;
    memcpy(marks.data, "\x80\0\0\xff", 4);
    for (int i = 0; i < 2; i++) {
        grey.width = marks.width = i == 0 ? 16385 : QD_MAX_SIDE;
        assert_int_equal(qd_colorize(preferring, &grey, &marks, NULL, NULL, NULL, &coloured),
                         QD_OK);
        assert_true(qd_image_get(&coloured, 16384, 1, 0) > 50);
        qd_image_free(&coloured);
    }
    qd_image_free(&grey);
    qd_image_free(&marks);
    qd_context_destroy(preferring);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_picture_of_every_method_has_the_hole_and_no_other),
        cmocka_unit_test(away_from_the_hole_the_results_are_those_without_it),
        cmocka_unit_test(the_border_of_a_hole_is_no_edge_and_draws_no_blur_toward_black),
        cmocka_unit_test(a_frame_carries_its_hole_from_method_to_method),
        cmocka_unit_test(hot_pixels_take_no_class_and_set_no_scale),
        cmocka_unit_test(a_small_bright_object_is_no_outlier),
        cmocka_unit_test(the_paper_keeps_its_outliers_in_an_earlier_program_too),
        cmocka_unit_test(deep_data_is_coloured_as_8_bits_are_on_its_own_scale),
        cmocka_unit_test(a_picture_too_wide_for_opengl_is_coloured_on_the_cpu),
    };
    return RUN_TESTS(tests);
}
