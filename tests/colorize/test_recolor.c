/* `recolor`, on a generated photo whose regions are known. */
#include "colorize/brush.h"
#include "methods/colorize/yiq.h"

enum { WIDTH = 151, HEIGHT = 100 };
typedef enum region { GROUND, RED, ROSE, OTHER_RED, REGIONS } region;

/* RED and ROSE touch, and are alike. All four have the same luma. */
static const qd_yiq COLOURS[REGIONS] = {
    {120, -15, -30}, {120, 70, 20}, {120, 58, 27}, {120, 70, 20}};
static const pigment BLUE = {{70, 110, 190}}, GOLD = {{160, 130, 40}};

static region region_at(int x, int y)
{
    if (hypot(x - 122, y - 40) < 18)
        return OTHER_RED;
    return y < 15 || y >= 70 || x < 10 || x >= 90 ? GROUND : x < 60 ? RED : ROSE;
}

/* With shading, and noise in every channel. */
static qd_image photo(int channels, qd_sample sample)
{
    qd_random random = {3};
    const qd_image image = blank_image(WIDTH, HEIGHT, channels, sample);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double colour[3];
            qd_yiq_to_rgb(COLOURS[region_at(x, y)], colour);
            for (int c = 0; c < channels; c++)
                qd_image_set(&image, x, y, c,
                             c < 3 ? colour[c] * (0.85 + y / 300.0) + 3 * qd_random_unit(&random)
                                   : 200);
        }
    }
    return image;
}

static qd_image empty_layer(void)
{
    return blank_image(WIDTH, HEIGHT, 4, QD_U8);
}

static qd_yiq yiq_of(pigment paint)
{
    const double *c = paint.c;
    return (qd_yiq){qd_luma(c[0], c[1], c[2]), 0.596 * c[0] - 0.274 * c[1] - 0.322 * c[2],
                    0.211 * c[0] - 0.523 * c[1] + 0.312 * c[2]};
}

/* Every pixel of a region with paint has its chroma and the photo's luma, and the rest are as they
 * were. Frees both images. */
static void check_regions(qd_image image, qd_image marks, const pigment *const paints[REGIONS],
                          double tolerance)
{
    qd_image picture = coloured(&image, &marks, switched(true, false));
    assert_int_equal(picture.channels, image.channels);
    assert_int_equal(picture.sample, image.sample);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const pigment *paint = paints[region_at(x, y)];
            if (!paint) {
                assert_same_pixel(&picture, &image, x, y);
                continue;
            }
            const qd_yiq found = qd_yiq_at(&picture, x, y);
            assert_near(found.y, qd_yiq_at(&image, x, y).y, 1);
            assert_near(found.i, yiq_of(*paint).i, tolerance);
            assert_near(found.q, yiq_of(*paint).q, tolerance);
            assert_near(qd_opacity(&picture, x, y), qd_opacity(&image, x, y), 0);
        }
    }
    qd_image_free(&picture);
    qd_image_free(&marks);
    qd_image_free(&image);
}

TEST(one_stroke_changes_its_own_region_and_nothing_else)
{
    for (qd_sample sample = QD_U8; sample <= QD_F32; sample++) {
        const qd_image layer = empty_layer();
        brush(&layer, 118, 126, 40, BLUE);
        check_regions(photo(sample == QD_U16 ? 4 : 3, sample), layer,
                      (const pigment *[REGIONS]){[OTHER_RED] = &BLUE}, 1);
    }
}

static qd_image with_three_strokes(qd_image image)
{
    brush(&image, 20, 45, 40, BLUE);
    brush(&image, 70, 80, 45, WHITE);
    brush(&image, 118, 126, 40, GOLD);
    return image;
}

static const pigment *const THREE_STROKES[REGIONS] = {[RED] = &BLUE, [OTHER_RED] = &GOLD};

TEST(a_white_stroke_keeps_a_like_region_and_each_colour_takes_its_own)
{
    check_regions(photo(3, QD_U8), with_three_strokes(empty_layer()), THREE_STROKES, 1);
}

TEST(a_painted_copy_is_as_good_as_a_layer_even_through_jpeg)
{
    check_regions(photo(3, QD_U8), with_three_strokes(photo(3, QD_U8)), THREE_STROKES, 1);
    check_regions(photo(3, QD_U8), through_jpeg(with_three_strokes(photo(3, QD_U8))), THREE_STROKES,
                  5);
}

/* Blurs the chroma alone, as a JPEG of low quality does. */
static qd_image with_coarse_chroma(qd_image fine)
{
    const qd_image coarse = blank_image(WIDTH, HEIGHT, 3, QD_U8);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            qd_yiq mean = {qd_yiq_at(&fine, x, y).y};
            for (int n = 0; n < 49; n++) {
                const qd_yiq near = qd_yiq_at(&fine, qd_min(qd_max(x + n % 7 - 3, 0), WIDTH - 1),
                                              qd_min(qd_max(y + n / 7 - 3, 0), HEIGHT - 1));
                mean = (qd_yiq){mean.y, mean.i + near.i / 49, mean.q + near.q / 49};
            }
            pigment colour;
            qd_yiq_to_rgb(mean, colour.c);
            dab(&coarse, x, y, colour, 1);
        }
    }
    qd_image_free(&fine);
    return coarse;
}

TEST(smeared_chroma_is_no_stroke_and_leaves_white_white)
{
    const qd_image copy = photo(3, QD_U8);
    for (int row = 36; row <= 44; row += 4)
        brush(&copy, 118, 126, row, BLUE);
    for (int n = 0; n < 3 * 20; n++)
        dab(&copy, 20 + n / 3, 40 + n % 3, WHITE, 1);
    check_regions(photo(3, QD_U8), through_jpeg(with_coarse_chroma(copy)),
                  (const pigment *[REGIONS]){[OTHER_RED] = &BLUE}, 10);
}

static void check_notice(qd_image marks, const char *words)
{
    check_message(photo(3, QD_U8), marks, switched(true, false), QD_OK, words);
}

TEST(a_transparent_pixel_does_not_make_a_copy_a_layer)
{
    qd_image image = photo(3, QD_U8);
    const qd_image copy = with_three_strokes(convert_image(&image, 4, QD_U8));
    qd_image_set(&copy, 0, 0, 3, 0);
    check_regions(image, copy, THREE_STROKES, 1);
}

/* On ROSE, beside a hard stroke on RED. It is never more than 75% opaque. */
static qd_image with_soft_stroke(pigment paint)
{
    const qd_image copy = photo(3, QD_U8);
    brush(&copy, 20, 45, 40, BLUE);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            dab(&copy, x, y, paint,
                0.75 * exp(-pow(hypot(x - 75, y - qd_clamp(y, 32, 52)) / 5, 2)));
    return copy;
}

TEST(a_soft_white_stroke_keeps_and_opaque_pink_paints)
{
    const pigment *const kept[REGIONS] = {[RED] = &BLUE};
    check_regions(photo(3, QD_U8), with_soft_stroke(WHITE), kept, 1);
    check_regions(photo(3, QD_U8), through_jpeg(with_soft_stroke(WHITE)), kept, 5);
    check_notice(with_soft_stroke(WHITE), "soft white");
    check_notice(with_soft_stroke(GOLD), "shows through");
    const pigment pink = {{227, 171, 166}}; /* halfway from the region to white */
    const qd_image copy = photo(3, QD_U8);
    brush(&copy, 118, 126, 40, pink);
    check_regions(photo(3, QD_U8), copy, (const pigment *[REGIONS]){[OTHER_RED] = &pink}, 1);
}

TEST(wrong_inputs_are_named_and_right_ones_get_no_notice)
{
    const qd_colorize_params params = switched(true, false);
    check_notice(with_three_strokes(empty_layer()), NULL);
    check_notice(with_three_strokes(photo(3, QD_U8)), NULL);
    check_notice(through_jpeg(with_three_strokes(photo(3, QD_U8))), NULL);
    check_message(photo(3, QD_U8), with_three_strokes(sheet(WIDTH, HEIGHT, WHITE)), params,
                  QD_ERROR_ARGUMENT, "keep its transparency");
    check_message(with_three_strokes(empty_layer()), photo(3, QD_U8), params, QD_ERROR_ARGUMENT,
                  "come second");
    check_message(photo(3, QD_U8), through_palette(with_three_strokes(photo(3, QD_U8))), params,
                  QD_ERROR_ARGUMENT, "256 colours");
    check_message(photo(3, QD_U8), with_three_strokes(empty_layer()), switched(false, true), QD_OK,
                  "--recolor");
    const qd_image backed = empty_layer();
    for (int at = 1; at < WIDTH * HEIGHT; at++)
        dab(&backed, at % WIDTH, at / WIDTH, WHITE, 1);
    check_notice(with_three_strokes(backed), "cover most");
}

TEST(white_strokes_alone_change_nothing)
{
    const qd_image layer = empty_layer();
    brush(&layer, 20, 45, 40, WHITE);
    check_regions(photo(3, QD_U8), layer, (const pigment *[REGIONS]){NULL}, 0);
}

TEST(a_like_background_beyond_a_neck_is_left_alone)
{
    qd_image image = blank_image(WIDTH, HEIGHT, 3, QD_U8);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double radius = hypot(x - 30, y - 50);
            const bool is_outline = radius >= 20 && radius < 24 && !(y == 50 && x > 30);
            const double dim = 1 - 0.3 * qd_clamp((radius - 20) / 30, 0, 1);
            dab(&image, x, y, is_outline ? BLACK : (pigment){{200 * dim, 190 * dim, 180 * dim}}, 1);
        }
    }
    qd_image layer = empty_layer();
    brush(&layer, 22, 38, 50, BLUE);
    qd_image picture = coloured(&image, &layer, switched(true, false));
    assert_near(qd_yiq_at(&picture, 30, 35).q, yiq_of(BLUE).q, 5);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 70; x < WIDTH; x++)
            assert_same_pixel(&picture, &image, x, y);
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&image);
}

TEST(vivid_paint_keeps_its_hue_and_the_photos_luma)
{
    const pigment vivid = {{0, 0, 255}};
    qd_image image = photo(3, QD_U8);
    qd_image layer = empty_layer();
    brush(&layer, 118, 126, 40, vivid);
    qd_image picture = coloured(&image, &layer, switched(true, false));
    assert_near(qd_yiq_at(&picture, 122, 50).y, qd_yiq_at(&image, 122, 50).y, 1);
    assert_near(qd_image_get(&picture, 122, 50, 0), qd_image_get(&picture, 122, 50, 1), 1);
    assert_near(qd_image_get(&picture, 122, 50, 2), 255, 0);
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&image);
}

TEST(twelve_bit_data_is_painted_on_its_own_scale)
{
    qd_image image = photo(3, QD_U16);
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        ((uint16_t *)image.data)[i] /= 16;
    qd_image layer = with_three_strokes(empty_layer());
    qd_image picture = coloured(&image, &layer, switched(true, false));
    assert_near(16 * qd_yiq_at(&picture, 30, 60).i, yiq_of(BLUE).i, 1);
    for (int x = 0; x < WIDTH; x++)
        assert_same_pixel(&picture, &image, x, 80);
    qd_image_free(&picture);
    qd_image_free(&layer);
    qd_image_free(&image);
}

TEST(a_start_changes_only_the_path_and_the_texture_has_the_picture)
{
    qd_image image = photo(4, QD_U8);
    qd_image layer = empty_layer();
    brush(&layer, 20, 45, 40, BLUE);
    check_start(&image, &layer, switched(true, false), 30, 60);
    with_three_strokes(layer);
    if (context->gl)
        check_texture(&image, &layer, switched(true, false));
    qd_image_free(&layer);
    qd_image_free(&image);
}

/* Its weights span ten orders of magnitude, which a bad start could turn into rounding errors. */
TEST(a_start_changes_no_result_on_a_real_photo)
{
    save_crop(ASSET("astronaut.jpg"), 200, 300, "crop.png");
    qd_image image = load_image("crop.png");
    qd_image layer = blank_image(image.width, image.height, 4, QD_U8);
    brush(&layer, 10, 40, 230, BLUE);
    check_start(&image, &layer, switched(true, false), 199, 0);
    qd_image_free(&layer);
    qd_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_stroke_changes_its_own_region_and_nothing_else),
        cmocka_unit_test(a_white_stroke_keeps_a_like_region_and_each_colour_takes_its_own),
        cmocka_unit_test(a_painted_copy_is_as_good_as_a_layer_even_through_jpeg),
        cmocka_unit_test(smeared_chroma_is_no_stroke_and_leaves_white_white),
        cmocka_unit_test(a_transparent_pixel_does_not_make_a_copy_a_layer),
        cmocka_unit_test(a_soft_white_stroke_keeps_and_opaque_pink_paints),
        cmocka_unit_test(wrong_inputs_are_named_and_right_ones_get_no_notice),
        cmocka_unit_test(white_strokes_alone_change_nothing),
        cmocka_unit_test(a_like_background_beyond_a_neck_is_left_alone),
        cmocka_unit_test(vivid_paint_keeps_its_hue_and_the_photos_luma),
        cmocka_unit_test(twelve_bit_data_is_painted_on_its_own_scale),
        cmocka_unit_test(a_start_changes_only_the_path_and_the_texture_has_the_picture),
        cmocka_unit_test(a_start_changes_no_result_on_a_real_photo),
    };
    return RUN_TESTS(tests);
}
