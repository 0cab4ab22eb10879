/* Disparities against the truth of generated pairs. */
#include "stereo/pairs.h"

static const scene plain = {160, 64, 4, 20, 2};

/* Frees the pair. */
static double bad_share_of(const scene *shown, pair both, const qd_stereo_params *params,
                           double limit)
{
    qd_image disparity;
    assert_ok(qd_stereo(context, &both.left, &both.right, params, &disparity, NULL));
    const double share = bad_share(shown, &disparity, limit);
    qd_image_free(&disparity);
    free_pair(&both);
    return share;
}

TEST(noise_and_other_lighting_leave_few_bad_pixels)
{
    static const scene scenes[] = {
        {160, 64, 4, 20}, {160, 64, 4, 20, 15}, {160, 64, 4, 20, 2, 0.5}};
    for (int i = 0; i < QD_COUNT(scenes); i++)
        assert_near(bad_share_of(&scenes[i], draw_pair(&scenes[i]), NULL, 1), 0, 0.02);
}

TEST(a_range_may_be_long_and_of_either_sign)
{
    const scene shown = {320, 64, -30, 110, 2};
    const qd_stereo_params params = range_of(-40, 200);
    assert_near(bad_share_of(&shown, draw_pair(&shown), &params, 1), 0, 0.03);
}

TEST(fractions_of_a_pixel_are_found)
{
    const scene shown = {160, 64, 4.3, 10.7, 2};
    assert_near(bad_share_of(&shown, draw_pair(&shown), NULL, 0.15), 0, 0.1);
}

TEST(what_the_right_view_lacks_fails_the_check_and_joins_the_wall)
{
    pair both = draw_pair(&plain);
    qd_image disparity;
    qd_image failed;
    assert_ok(qd_stereo(context, &both.left, &both.right, NULL, &disparity, &failed));
    double pixels[2] = {0};
    double marked[2] = {0};
    double on_wall = 0;
    for (int i = 0; i < plain.width * plain.height; i++) {
        const bool is_hidden = is_occluded(&plain, i % plain.width, i / plain.width);
        pixels[is_hidden]++;
        marked[is_hidden] += ((uint8_t *)failed.data)[i] == 255;
        on_wall += is_hidden && fabs(((float *)disparity.data)[i] - plain.wall) <= 1;
    }
    assert_near(marked[0] / pixels[0], 0, 0.02);
    assert_near(marked[1] / pixels[1], 1, 0.1);
    assert_near(on_wall / pixels[1], 1, 0.1);
    qd_image_free(&disparity);
    qd_image_free(&failed);
    free_pair(&both);
}

TEST(any_channels_and_samples_will_do)
{
    pair both = draw_pair(&plain);
    pair dim = convert_pair(&both, 1, QD_U16); /* ten bits of the sixteen */
    for (int i = 0; i < plain.width * plain.height; i++) {
        ((uint16_t *)dim.left.data)[i] >>= 6;
        ((uint16_t *)dim.right.data)[i] >>= 6;
    }
    const pair all[] = {
        dim,
        convert_pair(&both, 4, QD_F32),
        {convert_image(&both.left, 3, QD_U16), convert_image(&both.right, 2, QD_U8)}};
    for (int i = 0; i < QD_COUNT(all); i++)
        assert_near(bad_share_of(&plain, all[i], NULL, 1), 0, 0.02);
    free_pair(&both);
}

TEST(the_colours_span_the_scene_from_blue_to_red)
{
    pair both = draw_pair(&plain);
    qd_job *job;
    qd_image colours;
    assert_ok(qd_job_create(context, qd_method_find("stereo"), QD_PRESET_BEST, NULL, 0, &job));
    assert_ok(
        qd_job_feed_inputs(job, (qd_input[]){{"left", &both.left}, {"right", &both.right}}, 2));
    assert_ok(qd_job_output_image(job, "drawn", &colours));
    for (int c = 0; c < 3; c++) {
        assert_near(qd_image_get(&colours, 30, 32, c), ((const int[]){40, 20, 90})[c], 12);
        assert_near(qd_image_get(&colours, 110, 32, c), ((const int[]){140, 10, 5})[c], 12);
    }
    qd_image_free(&colours);
    qd_job_destroy(job);
    free_pair(&both);
}

TEST(frames_give_what_images_give)
{
    pair both = draw_pair(&plain);
    qd_frame *frames[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(qd_frame_create(context, &frames[i]));
        assert_ok(qd_frame_write(frames[i], i ? &both.right : &both.left));
    }
    pair found;
    assert_ok(qd_stereo(context, &both.left, &both.right, NULL, &found.left, NULL));
    assert_ok(qd_stereo_frame(frames[0], frames[1], NULL, frames[0]));
    assert_ok(qd_frame_read(frames[0], &found.right));
    assert_near(agreement(&found.left, &found.right), 1, 0);
    assert_int_equal(qd_stereo_frame(frames[0], NULL, NULL, frames[0]), QD_ERROR_ARGUMENT);
    qd_frame_destroy(frames[0]);
    qd_frame_destroy(frames[1]);
    free_pair(&found);
    free_pair(&both);
}

TEST(a_flat_pair_has_no_disparity_and_other_sizes_are_refused)
{
    pair flat = {blank_image(70, 40, 1, QD_U8), blank_image(70, 41, 1, QD_U8)};
    const qd_stereo_params params = range_of(0, 5000);
    qd_image disparity;
    assert_ok(qd_stereo(context, &flat.left, &flat.left, &params, &disparity, NULL));
    for (int i = 0; i < 70 * 40; i++)
        assert_near(((float *)disparity.data)[i], 0, 0);
    qd_image_free(&disparity);
    assert_fails(qd_stereo(context, &flat.left, &flat.right, NULL, &disparity, NULL),
                 QD_ERROR_ARGUMENT, "right picture is 70x41, and the left is 70x40");
    assert_fails(qd_stereo(context, &flat.left, NULL, NULL, &disparity, NULL), QD_ERROR_ARGUMENT,
                 "right");
    assert_fails(qd_stereo(context, &flat.left, &flat.left, NULL, NULL, NULL), QD_ERROR_ARGUMENT,
                 "NULL");
    free_pair(&flat);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_and_other_lighting_leave_few_bad_pixels),
        cmocka_unit_test(a_range_may_be_long_and_of_either_sign),
        cmocka_unit_test(fractions_of_a_pixel_are_found),
        cmocka_unit_test(what_the_right_view_lacks_fails_the_check_and_joins_the_wall),
        cmocka_unit_test(any_channels_and_samples_will_do),
        cmocka_unit_test(the_colours_span_the_scene_from_blue_to_red),
        cmocka_unit_test(frames_give_what_images_give),
        cmocka_unit_test(a_flat_pair_has_no_disparity_and_other_sizes_are_refused),
    };
    return RUN_TESTS(tests);
}
