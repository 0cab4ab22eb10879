/* Vertebrae on generated spines: against the truth and the oracle, and in pictures with none. */
#include <math.h>

#include "support/check.h"
#include "support/oracle_vertebrae.h"
#include "support/scenes.h"
#include "support/spines.h"

static const spine_scene curved = {150, 300, 11, 90, 18, 32, 15, 3};
static qd_vertebra truth[17];

static qd_image xray_of(const spine_scene *scene)
{
    const qd_image xray = blank_image(scene->width, scene->height, 1, QD_U8);
    draw_spine(scene, truth, xray.data);
    return xray;
}

/* Frees the picture. */
static qd_spine spine_in(qd_image xray)
{
    qd_spine spine;
    assert_ok(qd_vertebrae(context, &xray, NULL, &spine));
    qd_image_free(&xray);
    return spine;
}

/* Lengths may be off by a share of the width. Frees the spine. */
static void assert_vertebrae(qd_spine spine, const qd_vertebra *expected, int count, double share,
                             double degrees)
{
    assert_int_equal(spine.count, count);
    for (int i = 0; i < count; i++) {
        const double pixels = share * expected[i].width;
        assert_near(spine.vertebrae[i].x, expected[i].x, pixels);
        assert_near(spine.vertebrae[i].y, expected[i].y, pixels);
        assert_near(spine.vertebrae[i].width, expected[i].width, 2 * pixels);
        assert_near(spine.vertebrae[i].height, expected[i].height, 2 * pixels);
        assert_near(spine.vertebrae[i].angle, expected[i].angle, degrees);
    }
    qd_spine_free(&spine);
}

TEST(places_sizes_and_angles_are_found_at_any_scale_and_place)
{
    const spine_scene scenes[] = {curved,
                                  {400, 290, 17, 310, 12, 20, 0, 3},
                                  {220, 330, 7, 100, 24, 60, -5, 3},
                                  {160, 330, 15, 110, 12, 28, 30, 3}};
    for (int i = 0; i < QD_COUNT(scenes); i++) {
        const qd_spine spine = spine_in(xray_of(&scenes[i]));
        double cobb = 0;
        for (int n = 0; n < scenes[i].count; n++) /* the curve is symmetric */
            cobb = fmax(cobb, 2 * truth[n].angle);
        assert_near(spine.cobb_angle, cobb, 4);
        assert_vertebrae(spine, truth, scenes[i].count, 0.08, 5);
    }
}

TEST(the_ends_of_a_straight_spine_add_no_angle)
{
    qd_spine spine = spine_in(xray_of(&(spine_scene){350, 500, 9, 200, 40, 55, 0, 4}));
    assert_int_equal(spine.count, 9);
    assert_near(spine.cobb_angle, 0, 4);
    qd_spine_free(&spine);
}

TEST(the_result_is_the_oracles)
{
    const qd_image xray = xray_of(&curved);
    qd_spine expected;
    oracle_vertebrae(&xray, &expected);
    const qd_spine spine = spine_in(xray);
    assert_int_equal(expected.count, curved.count);
    assert_near(spine.score, expected.score, 1e-3);
    assert_near(spine.cobb_angle, expected.cobb_angle, 0.01);
    assert_vertebrae(spine, expected.vertebrae, expected.count, 1e-3, 0.01);
    qd_spine_free(&expected);
}

TEST(polarity_depth_and_tint_change_nothing_and_hues_lower_the_score)
{
    static const struct {
        int channels;
        qd_sample sample;
        double gain, offset, hue;
    } forms[] = {{1, QD_U8, -1, 255},
                 {1, QD_U16, 1 / 16.0},
                 {2, QD_F32, 9, -900},
                 {3, QD_U8, 1},
                 {3, QD_U8, 1, 0, 40}};
    qd_spine plain = spine_in(xray_of(&curved));
    qd_image xray = xray_of(&curved);
    for (int i = 0; i < QD_COUNT(forms); i++) {
        const qd_image other = convert_image(&xray, forms[i].channels, forms[i].sample);
        for (int n = 0; n < xray.width * xray.height; n++) {
            const int x = n % xray.width;
            const int y = n / xray.width;
            const double level = forms[i].offset + forms[i].gain * qd_image_get(&xray, x, y, 0);
            qd_image_set(&other, x, y, 0, level);
            if (other.channels == 3)
                qd_image_set(&other, x, y, 2, 0.7 * level + forms[i].hue * x / xray.width);
        }
        const qd_spine spine = spine_in(other);
        assert_near(spine.score, plain.score * (forms[i].hue > 0 ? 0.6 : 1), 0.1);
        assert_vertebrae(spine, plain.vertebrae, curved.count, 0.05, 2);
    }
    qd_image_free(&xray);
    qd_spine_free(&plain);
}

/* Bright, but for dark lines that many pixels apart. */
static qd_image grid(int across, int down)
{
    const qd_image image = blank_image(120, 200, 1, QD_U8);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            qd_image_set(&image, x, y, 0, (x + 4) % across < 4 || (y + 4) % down < 3 ? 50 : 200);
    return image;
}

TEST(other_pictures_have_no_vertebrae)
{
    const qd_image pictures[] = {blank_image(1, 1, 1, QD_U8),
                                 blank_image(3000, 40, 1, QD_U8),
                                 blank_image(14, 32, 1, QD_U8),
                                 grid(999, 999),
                                 grid(24, 999),
                                 grid(999, 16),
                                 grid(24, 16),
                                 noise_image(120, 200, 1, QD_U8, &(qd_random){1})};
    for (int i = 0; i < QD_COUNT(pictures); i++) {
        const qd_spine spine = spine_in(pictures[i]);
        assert_true(spine.count == 0 && !spine.vertebrae && spine.cobb_angle == 0);
    }
    assert_fails(qd_vertebrae(context, NULL, NULL, NULL), QD_ERROR_ARGUMENT, "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_sizes_and_angles_are_found_at_any_scale_and_place),
        cmocka_unit_test(the_ends_of_a_straight_spine_add_no_angle),
        cmocka_unit_test(the_result_is_the_oracles),
        cmocka_unit_test(polarity_depth_and_tint_change_nothing_and_hues_lower_the_score),
        cmocka_unit_test(other_pictures_have_no_vertebrae),
    };
    return RUN_TESTS(tests);
}
