/* quadrille stereo: its files and its notices. */
#include "stereo/pairs.h"
#include "support/program.h"

#define stereo(...) quadrille("stereo", __VA_ARGS__, "--device", "cpu")
#define on_pair(...) stereo("left.png", "right.png", __VA_ARGS__)

static const scene plain = {160, 64, 4.5, 30, 2};

static double sample_in(const char *path, int x, int y, int channel)
{
    qd_image image = load_image(path);
    const double value = qd_stored_sample(&image, x, y, channel);
    qd_image_free(&image);
    return value;
}

TEST(every_format_holds_the_same_disparities)
{
    save_pair(&plain);
    static const char *const names[] = {"d.npy", "d.pfm", "d.tif", "d.png"};
    qd_image images[QD_COUNT(names)];
    for (int i = 0; i < QD_COUNT(names); i++) {
        assert_string_equal(on_pair("-o", names[i]).err, "");
        images[i] = load_image(names[i]);
    }
    assert_near(bad_share(&plain, images, 1), 0, 0.02);
    assert_near(agreement(&images[0], &images[1]) + agreement(&images[0], &images[2]), 2, 0);
    assert_int_equal(images[3].sample, QD_U16);
    for (int i = 0; i < plain.width * plain.height; i++)
        assert_near(((uint16_t *)images[3].data)[i], 256 * ((float *)images[0].data)[i], 0);
    for (int i = 0; i < QD_COUNT(names); i++)
        qd_image_free(&images[i]);
    assert_refusal(on_pair("-o", "d.jpg"), 2, "only 8 bits");
}

TEST(the_colours_run_from_blue_to_red_and_the_report_counts_the_mask)
{
    json_t *report = report_of(on_pair("--draw", "c.png", "--occlusion", "m.png", "--json"));
    qd_image mask = load_image("m.png");
    int failed = 0;
    for (int i = 0; i < plain.width * plain.height; i++)
        failed += ((uint8_t *)mask.data)[i] == 255;
    assert_true(failed > 0);
    assert_int_equal(json_integer_value(json_object_get(report, "occluded_pixels")), failed);
    assert_true(sample_in("c.png", 30, 32, 2) > sample_in("c.png", 30, 32, 0) + 40);
    assert_true(sample_in("c.png", 110, 32, 0) > sample_in("c.png", 110, 32, 2) + 100);
    assert_success(
        on_pair("--draw", "c.png", "--disparities", "150")); /* the box is then far too */
    assert_true(sample_in("c.png", 110, 32, 2) > sample_in("c.png", 110, 32, 0) + 100);
    qd_image_free(&mask);
    json_decref(report);
}

TEST(notices_tell_of_a_short_range_swapped_pictures_and_no_pair)
{
    assert_contains(on_pair("--json", "--disparities", "16").err,
                    "outside the disparities from 0 to 15; try --min-disparity 0 --disparities 3");
    assert_contains(on_pair("--json", "--min-disparity", "20").err, "try --min-disparity 2 ");
    assert_contains(stereo("right.png", "left.png", "--json").err, "seem swapped");
    assert_contains(on_pair("--json", "--disparities", "999").err, "from 0 to 159 were searched");
    save_crop(ASSET("coffee.png"), plain.width, plain.height, "other.png");
    assert_contains(stereo("left.png", "other.png", "--json").err, "must show one scene");
    assert_refusal(stereo("left.png", ASSET("camera.png"), "--json"), 1,
                   "camera.png: the right picture is 512x512");
}

TEST(a_png_says_what_it_cannot_hold)
{
    save_pair(&(scene){1300, 128, -3, 260, 2});
    assert_contains(on_pair("-o", "d.png", "--min-disparity", "-8").err, "from 0 to under 256");
    assert_near(sample_in("d.png", 50, 64, 0) + sample_in("d.png", 900, 64, 0), 0, 0);
    assert_string_equal(on_pair("-o", "d.pfm", "--min-disparity", "-8").err, "");
    assert_near(sample_in("d.pfm", 50, 64, 0), -3, 0.3);
    assert_near(sample_in("d.pfm", 900, 64, 0), 260, 0.3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_holds_the_same_disparities),
        cmocka_unit_test(the_colours_run_from_blue_to_red_and_the_report_counts_the_mask),
        cmocka_unit_test(notices_tell_of_a_short_range_swapped_pictures_and_no_pair),
        cmocka_unit_test(a_png_says_what_it_cannot_hold),
    };
    return RUN_TESTS(tests);
}
