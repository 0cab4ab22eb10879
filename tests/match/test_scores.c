/* The scores of template matching, both ways, against the oracle. */
#include <math.h>

#include "support/check.h"
#include "support/oracle_fourier.h"
#include "support/scenes.h"

/* At every `step`th place, in row order. Where the oracle has 0, so must the scores. */
static void check_scores(const qd_image *picture, const qd_image *template, int step,
                         double tolerance)
{
    qd_image scores[2];
    for (int way = 0; way < 2; way++) {
        qd_match_params params;
        qd_match_list list;
        qd_match_defaults(&params, sizeof params, QD_PRESET_BEST);
        params.correlation = way ? QD_CORRELATION_FFT : QD_CORRELATION_DIRECT;
        assert_ok(qd_match(context, picture, template, &params, &list, &scores[way]));
        assert_int_equal(scores[way].width, picture->width - template->width + 1);
        assert_int_equal(scores[way].height, picture->height - template->height + 1);
        qd_match_list_free(&list);
    }
    for (int i = 0; i < scores->width * scores->height; i += step) {
        const double expected =
            oracle_match(picture, template, i % scores->width, i / scores->width);
        for (int way = 0; way < 2; way++)
            assert_near(((float *)scores[way].data)[i], expected, expected == 0 ? 0 : tolerance);
    }
    qd_image_free(&scores[0]);
    qd_image_free(&scores[1]);
}

TEST(any_sizes_types_and_channels_give_the_oracles_scores)
{
    /* The picture's sides and channels, and the template's. Noise in an alpha makes a ragged mask.
     */
    static const int cases[][6] = {
        {1, 1, 1, 1, 1, 1},     {150, 70, 1, 5, 4, 1}, {61, 140, 3, 4, 7, 3},
        {70, 50, 4, 19, 23, 1}, {50, 40, 2, 18, 3, 3}, {33, 21, 3, 33, 21, 3},
        {60, 45, 3, 22, 20, 4}, {90, 9, 1, 30, 1, 2},  {143, 133, 1, 140, 130, 1}};
    qd_random random = {1};
    for (int i = 0; i < QD_COUNT(cases); i++) {
        const int *of = cases[i];
        qd_image picture = noise_image(of[0], of[1], of[2], (qd_sample)(i % 3), &random);
        qd_image template = noise_image(of[3], of[4], of[5], (qd_sample)(i / 2 % 3), &random);
        check_scores(&picture, &template, 1, 1e-5);
        qd_image_free(&picture);
        qd_image_free(&template);
    }
}

/* Noise on the right, and on the left a flat area with single pixels one level off. */
static qd_image nearly_flat(qd_sample sample, double offset, double level)
{
    qd_image picture = blank_image(130, 80, 1, sample);
    qd_random random = {2};
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++) {
            const double value =
                x > 90 ? (int)qd_random_below(&random, 256) : 255 - (x == 30 && y == 40);
            qd_store_sample(&picture, x, y, 0, offset + level * value);
        }
    return picture;
}

TEST(flat_windows_score_zero_and_nearly_flat_ones_are_right_at_any_offset_and_scale)
{
    qd_image pictures[] = {nearly_flat(QD_U8, 0, 1), nearly_flat(QD_U16, 65000, 1),
                           nearly_flat(QD_F32, -1e6, 0.125), nearly_flat(QD_F32, 0, 1e25),
                           nearly_flat(QD_F32, 0, 1e-25)};
    for (int i = 0; i < QD_COUNT(pictures); i++) {
        qd_image template = noise_image(24, 20, 1 + i % 2, QD_U8, &(qd_random){3});
        check_scores(&pictures[i], &template, 7, 1e-3);
        qd_image_free(&template);
        qd_image_free(&pictures[i]);
    }
}

TEST(a_huge_value_makes_no_false_match)
{
    qd_image picture = noise_image(120, 90, 1, QD_F32, &(qd_random){4});
    qd_image template = noise_image(16, 16, 1, QD_U8, &(qd_random){5});
    static const double huge[] = {1e9, -3e38};
    for (int i = 0; i < QD_COUNT(huge); i++) {
        qd_match_list list;
        qd_image scores;
        qd_store_sample(&picture, 50, 40, 0, huge[i]);
        assert_ok(qd_match(context, &picture, &template, NULL, &list, &scores));
        assert_true(is_finite(&scores));
        assert_true(list.count == 0 || list.matches->score < 0.3);
        qd_match_list_free(&list);
        qd_image_free(&scores);
    }
    qd_image_free(&picture);
    qd_image_free(&template);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sizes_types_and_channels_give_the_oracles_scores),
        cmocka_unit_test(
            flat_windows_score_zero_and_nearly_flat_ones_are_right_at_any_offset_and_scale),
        cmocka_unit_test(a_huge_value_makes_no_false_match),
    };
    return RUN_TESTS(tests);
}
