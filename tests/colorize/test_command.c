/* `quadrille colorize`, with marks as people make them. */
#include <math.h>
#include <stdlib.h>

#include "methods/colorize/yiq.h"
#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

#define colorize(...) quadrille("colorize", "--device", test_device(), __VA_ARGS__)

static const double PAINT[3] = {190, 70, 40};

/* One slanted stroke, whose edge fades over `softness` pixels. */
static double coverage(int x, int y, double softness)
{
    const double distance = hypot(y - 30 - x / 4.0, fmax(abs(x - 60) - 35, 0));
    return fmin(fmax((5.1 - distance) / softness + 0.5, 0), 1);
}

static void paint_copy(const char *from, double softness, const char *path)
{
    qd_image gray = load_image(from);
    qd_image copy = convert_image(&gray, 3 + qd_has_alpha(&gray), QD_U8);
    for (int y = 0; y < copy.height; y++) {
        for (int x = 0; x < copy.width; x++) {
            const double share = coverage(x, y, softness);
            for (int c = 0; c < 3; c++)
                qd_image_set(&copy, x, y, c,
                             share * PAINT[c] + (1 - share) * qd_image_get(&copy, x, y, c));
        }
    }
    assert_ok(qd_image_save(context, path, &copy));
    qd_image_free(&copy);
    qd_image_free(&gray);
}

/* A photo of middle greys, so that no colour clips. */
static void save_gray(const char *path, int channels, qd_sample sample)
{
    save_crop(ASSET("camera.png"), 120, 90, "crop.png");
    qd_image crop = load_image("crop.png");
    for (int i = 0; i < crop.width * crop.height; i++)
        ((uint8_t *)crop.data)[i] = (uint8_t)(90 + ((uint8_t *)crop.data)[i] / 4);
    qd_image gray = convert_image(&crop, channels, sample);
    if (qd_has_alpha(&gray))
        qd_image_set(&gray, 0, 0, channels - 1, 0);
    assert_ok(qd_image_save(context, path, &gray));
    qd_image_free(&gray);
    qd_image_free(&crop);
}

/* Of the result, as a share of the paint's. */
static double saturation(const char *gray, const char *marks)
{
    assert_success(colorize(gray, marks, "-o", "out.png"));
    qd_image picture = load_image("out.png");
    double sum = 0;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            sum += hypot(qd_yiq_at(&picture, x, y).i, qd_yiq_at(&picture, x, y).q);
    sum /= picture.width * picture.height;
    qd_image_free(&picture);
    return sum / hypot(0.596 * PAINT[0] - 0.274 * PAINT[1] - 0.322 * PAINT[2],
                       0.211 * PAINT[0] - 0.523 * PAINT[1] + 0.312 * PAINT[2]);
}

TEST(soft_and_jpeg_strokes_are_not_washed_out)
{
    save_gray("gray.png", 1, QD_U8);
    paint_copy("gray.png", 1e-9, "hard.bmp");
    assert_near(saturation("gray.png", "hard.bmp"), 1, 0.01);
    paint_copy("gray.png", 4, "soft.png");
    assert_near(saturation("gray.png", "soft.png"), 1, 0.03);
    paint_copy("gray.png", 1e-9, "hard.jpg");
    assert_near(saturation("gray.png", "hard.jpg"), 1, 0.1);
    qd_image decoded = load_image("hard.jpg");
    assert_ok(qd_image_save(context, "was-jpeg.png", &decoded));
    qd_image_free(&decoded);
    assert_near(saturation("gray.png", "was-jpeg.png"), 1, 0.1);
}

TEST(the_saved_marks_are_the_stroke_and_give_the_same_result)
{
    save_gray("gray.png", 3, QD_U8);
    paint_copy("gray.png", 1e-9, "hard.png");
    assert_success(colorize("gray.png", "hard.png", "-o", "a.png", "--save-marks", "found.png"));
    assert_success(colorize("gray.png", "found.png", "-o", "b.png"));
    assert_true(same_files("a.png", "b.png"));
    qd_image found = load_image("found.png");
    for (int y = 0; y < found.height; y++)
        for (int x = 0; x < found.width; x++)
            assert_near(qd_image_get(&found, x, y, 3), coverage(x, y, 1e-9) > 0 ? 255 : 0, 0);
    qd_image_free(&found);
}

TEST(depth_and_alpha_are_kept_and_a_copy_with_holes_is_no_layer)
{
    save_gray("deep.png", 2, QD_U16);
    paint_copy("deep.png", 1e-9, "copy.png");
    assert_near(saturation("deep.png", "copy.png"), 1, 0.01);
    qd_image picture = load_image("out.png");
    assert_int_equal(picture.sample, QD_U16);
    assert_near(qd_image_get(&picture, 0, 0, 3), 0, 0);
    assert_near(qd_image_get(&picture, 1, 0, 3), 255, 0);
    qd_image_free(&picture);
}

TEST(a_colour_photo_is_recoloured_from_its_luminance)
{
    save_crop(ASSET("rocket.jpg"), 120, 90, "blue.png");
    paint_copy("blue.png", 1e-9, "copy.png");
    assert_near(saturation("blue.png", "copy.png"), 1, 0.1);
}

TEST(mistakes_get_one_line)
{
    save_gray("gray.png", 1, QD_U8);
    paint_copy("gray.png", 1e-9, "hard.png");
    assert_refusal(colorize("gray.png", "gray.png", "--json"), 1, "no marks were found");
    assert_refusal(colorize("gray.png", ASSET("camera.png"), "--json"), 1,
                   "512x512, and the image 120x90");
    assert_refusal(colorize("gray.png", "--json"), 2, "an input is missing");
    assert_refusal(colorize("gray.png", "hard.png", "--save-marks", "m.ppm"), 2, "transparency");
    assert_contains(colorize("hard.png", "gray.png", "--json").err, "every mark is grey");
}

static void save_grid_of_lines(const char *path, int channels)
{
    qd_image art = blank_image(120, 90, channels, QD_U8);
    for (int y = 0; y < art.height; y++)
        for (int x = 0; x < art.width; x++)
            qd_image_set(&art, x, y, channels - 1,
                         (x % 25 < 2 || y % 25 < 2) == qd_has_alpha(&art) ? 255 : 0);
    assert_ok(qd_image_save(context, path, &art));
    qd_image_free(&art);
}

static void save_sepia(const char *path)
{
    save_gray(path, 3, QD_U8);
    qd_image photo = load_image(path);
    for (int i = 0; i < 3 * photo.width * photo.height; i++)
        ((uint8_t *)photo.data)[i] += (uint8_t)(36 - 18 * (i % 3));
    assert_ok(qd_image_save(context, path, &photo));
    qd_image_free(&photo);
}

/* `flag` is the switch that the picture's notice names, or NULL if it gets none. */
static void check_notice(const char *picture, const char *flag)
{
    paint_copy(picture, 1e-9, "copy.png");
    const outcome plain = colorize(picture, "copy.png", "-o", "out.png", "--json");
    assert_int_equal(plain.status, 0);
    if (!flag) {
        assert_null(strstr(plain.err, "--"));
        return;
    }
    assert_contains(plain.err, flag);
    const outcome heeded = colorize(picture, "copy.png", "-o", "out.png", "--json", flag);
    assert_int_equal(heeded.status, 0);
    assert_null(strstr(heeded.err, "--"));
}

TEST(line_art_and_colour_photos_are_told_of_their_switch)
{
    for (int channels = 1; channels <= 2; channels++) {
        save_grid_of_lines("art.png", channels);
        check_notice("art.png", "--flat");
    }
    save_crop(ASSET("astronaut.jpg"), 120, 90, "photo.png");
    check_notice("photo.png", "--recolor");
    save_gray("gray.png", 3, QD_U8);
    check_notice("gray.png", NULL);
    save_sepia("sepia.png");
    check_notice("sepia.png", NULL);
    assert_refusal(colorize("photo.png", "copy.png", "--json", "--recolor", "--flat"), 2,
                   "choose one");
}

TEST(the_iteration_limit_is_never_silent)
{
    save_gray("gray.png", 1, QD_U8);
    paint_copy("gray.png", 1e-9, "hard.png");
    const outcome result = colorize("gray.png", "hard.png", "--paper", "--iterations", "3",
                                    "--json", "--quiet", "--trace", "t.csv");
    assert_contains(result.err, "limit of 3 iterations");
    assert_contains(result.out, "\"stop\": \"limit\"");
    char *trace = read_file("t.csv", NULL);
    assert_contains(trace, "iteration,stage,residual,energy\n1,jacobi,0.");
    free(trace);
}

TEST(a_crop_applies_to_marks_of_the_whole_size_and_not_to_others)
{
    save_gray("gray.png", 1, QD_U8);
    paint_copy("gray.png", 0.01, "marks.png");
    assert_success(
        quadrille("filter", "marks.png", "--median=0", "--crop=9,7,80,60", "-o", "part.png"));
    assert_success(colorize("gray.png", "marks.png", "--crop=9,7,80,60", "-o", "one.png"));
    assert_success(colorize("gray.png", "part.png", "--crop=9,7,80,60", "-o", "other.png"));
    assert_true(same_files("one.png", "other.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(soft_and_jpeg_strokes_are_not_washed_out),
        cmocka_unit_test(the_saved_marks_are_the_stroke_and_give_the_same_result),
        cmocka_unit_test(depth_and_alpha_are_kept_and_a_copy_with_holes_is_no_layer),
        cmocka_unit_test(a_colour_photo_is_recoloured_from_its_luminance),
        cmocka_unit_test(mistakes_get_one_line),
        cmocka_unit_test(line_art_and_colour_photos_are_told_of_their_switch),
        cmocka_unit_test(the_iteration_limit_is_never_silent),
        cmocka_unit_test(a_crop_applies_to_marks_of_the_whole_size_and_not_to_others),
    };
    return RUN_TESTS(tests);
}
