/* Each back end gives exactly what the oracle does. */
#include "stereo/pairs.h"
#include "support/oracle_stereo.h"

/* Frees the pair. */
static void assert_as_oracle(pair both, const qd_stereo_params *params)
{
    qd_image expected[] = {blank_image(both.left.width, both.left.height, 1, QD_F32),
                           blank_image(both.left.width, both.left.height, 1, QD_U8)};
    qd_image found[2];
    oracle_stereo(&both.left, &both.right, params, expected[0].data, expected[1].data);
    assert_ok(qd_stereo(context, &both.left, &both.right, params, &found[0], &found[1]));
    for (int i = 0; i < 2; i++) {
        assert_near(agreement(&found[i], &expected[i]), 1, 0);
        qd_image_free(&found[i]);
        qd_image_free(&expected[i]);
    }
    free_pair(&both);
}

TEST(on_surfaces_near_each_other_and_far_apart)
{
    const qd_stereo_params narrow = range_of(0, 14);
    const qd_stereo_params wide = range_of(-21, 99);
    assert_as_oracle(draw_pair(&(scene){75, 66, 2.3, 9.6, 6}), &narrow);
    assert_as_oracle(draw_pair(&(scene){163, 43, -7.5, 52.2, 6, 0.2}), &wide);
}

TEST(on_a_grey_pair_wider_than_a_span_of_the_filters)
{
    const qd_stereo_params params = range_of(3, 41);
    pair colour = draw_pair(&(scene){277, 11, 5, 31.5, 20});
    assert_as_oracle(convert_pair(&colour, 1, QD_U8), &params);
    free_pair(&colour);
}

/* Unrelated pictures scatter the windows, and make many pixels fail. */
TEST(on_noise_of_any_size_with_any_parameters)
{
    static const int sizes[][2] = {{139, 43}, {99, 43}, {1, 1},   {2, 37}, {9, 1},
                                   {33, 33},  {40, 8},  {41, 17}, {130, 9}};
    qd_random random = {1};
    /* llvmpipe compiles each shader again for sides that are powers of two. */
    for (int i = 0; i < (context->gl ? 3 : QD_COUNT(sizes)); i++) {
        const int width = sizes[i][0];
        const int first = -(int)qd_random_below(&random, (uint32_t)width);
        qd_stereo_params params = range_of(first, width - first - width / 3 * (i % 2));
        params.step_penalty = (const int[]){12, 0, 200, 5}[i % 4];
        params.jump_penalty = (const int[]){80, 200, 200, 0, 80}[i % 5];
        params.max_error = 0.75 * (i % 5);
        pair both = {noise_image(width, sizes[i][1], 3, QD_U8, &random)};
        both.right = noise_image(width, sizes[i][1], 3, QD_U8, &random);
        assert_as_oracle(both, &params);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_surfaces_near_each_other_and_far_apart),
        cmocka_unit_test(on_a_grey_pair_wider_than_a_span_of_the_filters),
        cmocka_unit_test(on_noise_of_any_size_with_any_parameters),
    };
    return RUN_TESTS(tests);
}
