/* `flat`, on a generated drawing of rings, against the same drawing made over its fills. */
#include "colorize/brush.h"

enum { WIDTH = 181, HEIGHT = 120, RADIUS = 22, RINGS = 6, GAPPED = 1 };

static const pigment RED = {{200, 30, 30}}, GREY = {{128, 128, 128}}, NAVY = {{10, 20, 70}},
                     CREAM = {{255, 240, 200}};

/* Those of the rings, and then the ground's. */
typedef const pigment *fills[RINGS + 1];

static int ring_near(int x, int y)
{
    return qd_min(x / 60, 2) + 3 * (y / 60);
}

/* From the middle of the nearest ring's line, outwards. */
static double offset_at(int x, int y)
{
    const int ring = ring_near(x, y);
    const int row = ring / 3;
    return hypot(x - 30 - 60 * (ring % 3), y - 30 - 60 * row) - RADIUS;
}

static bool is_at_gap(int x, int y, int margin)
{
    return ring_near(x, y) == GAPPED && y > 40 && abs(x - 90) <= 3 + margin;
}

/* The lines are antialiased, and solid in the middle. */
static qd_image drawing(int channels, pigment ink, const fills under)
{
    const qd_image image = blank_image(WIDTH, HEIGHT, channels, QD_U8);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const pigment *fill = under[offset_at(x, y) < 0 ? ring_near(x, y) : RINGS];
            if (fill || channels == 3)
                dab(&image, x, y, fill ? *fill : WHITE, 1);
            if (!is_at_gap(x, y, 0))
                dab(&image, x, y, ink, qd_clamp(2 - fabs(offset_at(x, y)), 0, 1));
        }
    }
    return image;
}

static qd_image with_strokes(qd_image image, const fills paints)
{
    for (int ring = 0; ring < RINGS; ring++)
        if (paints[ring])
            brush(&image, 24 + 60 * (ring % 3), 36 + 60 * (ring % 3), 30 + 60 * (ring / 3),
                  *paints[ring]);
    if (paints[RINGS])
        brush(&image, 55, 65, 60, *paints[RINGS]);
    return image;
}

static qd_image empty_layer(void)
{
    return blank_image(WIDTH, HEIGHT, 4, QD_U8);
}

/* Frees the marks. */
static void check_fills(int channels, pigment ink, qd_image marks, const fills paints,
                        double tolerance)
{
    qd_image art = drawing(channels, ink, (fills){NULL});
    qd_image expected = drawing(channels, ink, paints);
    qd_image picture = coloured(&art, &marks, switched(false, true));
    assert_int_equal(picture.channels, channels);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (is_at_gap(x, y, 1) && fabs(offset_at(x, y)) < 4)
                continue;
            const bool is_paper = !paints[offset_at(x, y) < 0 ? ring_near(x, y) : RINGS];
            for (int c = 0; c < channels; c++)
                if (fabs(qd_image_get(&picture, x, y, c) - qd_image_get(&expected, x, y, c)) >
                    (is_paper ? 0 : tolerance))
                    fail_msg("channel %d of (%d, %d) is %g, not %g", c, x, y,
                             qd_image_get(&picture, x, y, c), qd_image_get(&expected, x, y, c));
        }
    }
    qd_image_free(&picture);
    qd_image_free(&expected);
    qd_image_free(&art);
    qd_image_free(&marks);
}

static const fills INSIDES = {&BLACK, &RED, &GREY, NULL, &NAVY, &CREAM, NULL};
static const fills OUTSIDE = {&WHITE, NULL, &RED, NULL, NULL, &RED, &NAVY};

TEST(fills_lie_flat_under_the_lines_and_stop_at_a_gap)
{
    for (int channels = 3; channels <= 4; channels++) {
        check_fills(channels, BLACK, with_strokes(empty_layer(), INSIDES), INSIDES, 1);
        check_fills(channels, BLACK, with_strokes(empty_layer(), OUTSIDE), OUTSIDE, 1);
    }
}

TEST(coloured_lines_keep_their_colour)
{
    for (int channels = 3; channels <= 4; channels++)
        check_fills(channels, (pigment){{60, 90, 160}}, with_strokes(empty_layer(), INSIDES),
                    INSIDES, 1);
}

TEST(a_painted_copy_is_as_good_as_a_layer_even_through_jpeg)
{
    const fills none = {NULL};
    check_fills(3, BLACK, with_strokes(drawing(3, BLACK, none), INSIDES), INSIDES, 1);
    check_fills(4, BLACK, with_strokes(drawing(4, BLACK, none), OUTSIDE), OUTSIDE, 1);
    for (int channels = 3; channels <= 4; channels++)
        check_fills(channels, BLACK, through_jpeg(with_strokes(drawing(3, BLACK, none), INSIDES)),
                    INSIDES, 6);
}

TEST(a_slip_over_a_line_is_forgiven_and_a_stroke_through_regions_fills_them)
{
    qd_image layer = empty_layer();
    brush(&layer, 15, 52, 30, RED);
    check_fills(3, BLACK, layer, (fills){&RED}, 1);
    layer = empty_layer();
    brush(&layer, 30, 90, 90, RED);
    check_fills(3, BLACK, layer, (fills){[3] = &RED, [4] = &RED, [RINGS] = &RED}, 1);
}

static bool has_colour(const qd_image *picture, int x, int y, pigment colour)
{
    for (int c = 0; c < 3; c++)
        if (qd_image_get(picture, x, y, c) != colour.c[c])
            return false;
    return true;
}

TEST(strokes_that_share_a_region_divide_it_without_a_blend)
{
    qd_image art = drawing(3, BLACK, (fills){NULL});
    qd_image layer = empty_layer();
    brush(&layer, 20, 40, 22, RED);
    brush(&layer, 20, 40, 27, NAVY); /* its soft rim lies on the red */
    brush(&layer, 28, 32, 42, CREAM);
    qd_image picture = coloured(&art, &layer, switched(false, true));
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < 60; x++)
            assert_true(offset_at(x, y) > -2 || has_colour(&picture, x, y, RED) ||
                        has_colour(&picture, x, y, NAVY) || has_colour(&picture, x, y, CREAM));
    assert_true(has_colour(&picture, 30, 12, RED) && has_colour(&picture, 30, 32, NAVY) &&
                has_colour(&picture, 30, 48, CREAM));
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&art);
}

static const fills EVERYWHERE = {&RED, &RED, &GREY, &CREAM, &NAVY, &CREAM, &GREY};

static qd_image on_paper(pigment ink, pigment paper)
{
    return drawing(3, ink, (fills){&paper, &paper, &paper, &paper, &paper, &paper, &paper});
}

/* As in a photo of it: darker to one side and in the corners, and grainy. */
static qd_image unevenly_lit(qd_image art)
{
    qd_random random = {7};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double light = 0.97 - 0.35 * x / WIDTH - 0.4 * pow(y / 120.0 - 0.5, 2);
            for (int c = 0; c < 3; c++)
                qd_image_set(&art, x, y, c,
                             light * qd_image_get(&art, x, y, c) + 4 * qd_random_unit(&random));
        }
    }
    return art;
}

/* Fills are exact off the lines, and within `tolerance` on them. Frees the art. */
static void check_paper(qd_image art, pigment ink, double tolerance)
{
    qd_image layer = with_strokes(empty_layer(), EVERYWHERE);
    qd_image expected = drawing(3, ink, EVERYWHERE);
    qd_image picture = coloured(&art, &layer, switched(false, true));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < 3 && !is_at_gap(x, y, 1); c++)
                assert_near(qd_image_get(&picture, x, y, c), qd_image_get(&expected, x, y, c),
                            fabs(offset_at(x, y)) < 2 ? tolerance : 0);
    qd_image_free(&picture);
    qd_image_free(&expected);
    check_message(art, layer, switched(false, true), QD_OK, NULL);
}

TEST(fills_are_exact_on_paper_of_any_colour_and_in_uneven_light)
{
    const pigment papers[] = {{{242, 216, 153}}, {{255, 255, 0}}, {{150, 110, 70}}};
    for (int k = 0; k < 3; k++)
        check_paper(on_paper(BLACK, papers[k]), BLACK, 2);
    check_paper(on_paper(WHITE, BLACK), WHITE, 2);
    check_paper(on_paper(WHITE, NAVY), WHITE, 2);
    check_paper(unevenly_lit(on_paper(BLACK, CREAM)), BLACK, 12);
}

TEST(wrong_inputs_are_named)
{
    const qd_colorize_params flat = switched(false, true);
    check_message(on_paper(BLACK, WHITE), with_strokes(sheet(WIDTH, HEIGHT, WHITE), INSIDES), flat,
                  QD_ERROR_ARGUMENT, "keep its transparency");
    check_message(with_strokes(empty_layer(), INSIDES), on_paper(BLACK, WHITE), flat,
                  QD_ERROR_ARGUMENT, "come second");
    check_message(with_strokes(empty_layer(), OUTSIDE), drawing(4, BLACK, (fills){NULL}), flat,
                  QD_OK, "come second");
    check_message(on_paper(BLACK, WHITE), with_strokes(empty_layer(), INSIDES),
                  switched(true, false), QD_OK, "--flat");
    check_message(on_paper(BLACK, WHITE),
                  through_jpeg(with_strokes(on_paper(BLACK, WHITE), INSIDES)), flat, QD_OK,
                  "a few levels off");
    const qd_image shadowed = on_paper(BLACK, WHITE);
    for (int at = 0; at < WIDTH * HEIGHT / 3; at++)
        dab(&shadowed, at % WIDTH, at / WIDTH, BLACK, 0.1);
    check_message(shadowed, with_strokes(empty_layer(), INSIDES), flat, QD_OK, "shadows");
}

TEST(a_narrow_corridor_is_filled_to_its_end)
{
    qd_image art = blank_image(400, 40, 1, QD_U8);
    for (int y = 0; y < art.height; y++)
        for (int x = 0; x < art.width; x++)
            qd_image_set(&art, x, y, 0,
                         (x == 40 && abs(y - 20) > 1) || (x > 40 && abs(y - 20) == 2) ? 0 : 255);
    qd_image layer = blank_image(art.width, art.height, 4, QD_U8);
    dab(&layer, 5, 5, NAVY, 1);
    qd_image picture = coloured(&art, &layer, switched(false, true));
    assert_true(has_colour(&picture, 399, 20, NAVY) && has_colour(&picture, 399, 17, WHITE));
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&art);
}

TEST(fills_meet_at_the_darkest_part_of_a_lopsided_line)
{
    static const int row[] = {255, 255, 255, 170, 170, 170, 170, 170, 0, 170, 255, 255, 255};
    qd_image art = blank_image(QD_COUNT(row), 20, 1, QD_U8);
    for (int y = 0; y < art.height; y++)
        for (int x = 0; x < art.width; x++)
            qd_image_set(&art, x, y, 0, row[x]);
    qd_image layer = blank_image(art.width, art.height, 4, QD_U8);
    dab(&layer, 1, 10, BLACK, 1);
    qd_image picture = coloured(&art, &layer, switched(false, true));
    assert_true(has_colour(&picture, 7, 10, BLACK));
    assert_near(qd_image_get(&picture, 9, 10, 0), 170, 0);
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&art);
}

TEST(the_limit_counts_the_iterations_of_all_rounds)
{
    qd_image art = drawing(3, BLACK, (fills){NULL});
    qd_image layer = with_strokes(empty_layer(), INSIDES);
    qd_colorize_params params = switched(false, true);
    qd_job *job = solved_job(context, &art, &layer, params);
    params.iterations = qd_job_report(job)->iterations - 1;
    qd_job_destroy(job);
    assert_ok(qd_colorize_create(context, &art, &layer, &params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_int_equal(qd_job_report(job)->stop, QD_STOP_LIMIT);
    assert_int_equal(qd_job_report(job)->iterations, params.iterations);
    qd_job_destroy(job);
    qd_image_free(&layer);
    qd_image_free(&art);
}

TEST(both_switches_and_too_many_colours_are_refused)
{
    qd_image art = drawing(3, BLACK, (fills){NULL});
    qd_image layer = empty_layer();
    for (int n = 0; n < 300; n++)
        dab(&layer, 2 * (n % 20), 2 * (n / 20),
            (pigment){{10 * (n % 20), 10 * (n - n % 20) / 20.0}}, 1);
    qd_colorize_params params = switched(true, true);
    qd_job *job;
    assert_fails(qd_colorize_create(context, &art, &layer, &params, &job), QD_ERROR_ARGUMENT,
                 "choose one");
    params.recolor = 0;
    assert_fails(qd_colorize_create(context, &art, &layer, &params, &job), QD_ERROR_ARGUMENT,
                 "more than the 256 colours");
    qd_image_free(&layer);
    qd_image_free(&art);
}

TEST(a_start_changes_only_the_path_and_the_texture_has_the_picture)
{
    qd_image art = drawing(4, BLACK, (fills){NULL});
    qd_image layer = with_strokes(empty_layer(), INSIDES);
    check_start(&art, &layer, switched(false, true), 90, 20);
    if (context->gl)
        check_texture(&art, &layer, switched(false, true));
    qd_image_free(&layer);
    qd_image_free(&art);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fills_lie_flat_under_the_lines_and_stop_at_a_gap),
        cmocka_unit_test(coloured_lines_keep_their_colour),
        cmocka_unit_test(a_painted_copy_is_as_good_as_a_layer_even_through_jpeg),
        cmocka_unit_test(a_slip_over_a_line_is_forgiven_and_a_stroke_through_regions_fills_them),
        cmocka_unit_test(strokes_that_share_a_region_divide_it_without_a_blend),
        cmocka_unit_test(fills_are_exact_on_paper_of_any_colour_and_in_uneven_light),
        cmocka_unit_test(wrong_inputs_are_named),
        cmocka_unit_test(a_narrow_corridor_is_filled_to_its_end),
        cmocka_unit_test(fills_meet_at_the_darkest_part_of_a_lopsided_line),
        cmocka_unit_test(the_limit_counts_the_iterations_of_all_rounds),
        cmocka_unit_test(both_switches_and_too_many_colours_are_refused),
        cmocka_unit_test(a_start_changes_only_the_path_and_the_texture_has_the_picture),
    };
    return RUN_TESTS(tests);
}
