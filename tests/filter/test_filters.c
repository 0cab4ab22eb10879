/* The filters against the oracle, and frames. */
#include <math.h>

#include "engine/frame.h"
#include "support/check.h"
#include "support/oracle_filter.h"
#include "support/scenes.h"

#define FILTER(...) ((qd_filter_params){.size = sizeof(qd_filter_params), __VA_ARGS__})

/* `levels` are those of the image's own depth, or of 16 bits for floats. */
static void check_filter(const qd_image *image, qd_filter_params params, double levels)
{
    qd_image filtered;
    assert_ok(qd_filter(context, image, &params, &filtered));
    assert_true(filtered.channels == image->channels && filtered.sample == image->sample);
    for (int i = 0; i < image->width * image->height; i++) {
        for (int c = 0; c < image->channels; c++) {
            const int x = i % image->width;
            const int y = i / image->width;
            const double expected = oracle_filtered(image, &params, x, y, c);
            assert_near(qd_image_get(&filtered, x, y, c),
                        image->sample == QD_F32 ? expected : qd_clamp(expected, 0, 255),
                        levels / (image->sample == QD_U8 ? 1 : 257));
        }
    }
    qd_image_free(&filtered);
}

/* On noise of every kind, cut from a larger image so that its rows are not packed. */
static void check_everywhere(qd_filter_params params, double levels)
{
    static const int sizes[][2] = {{1, 1}, {10, 10}, {70, 1}, {2, 37}, {45, 19}};
    qd_random random = {1};
    for (int i = 0; i < 12; i++) {
        const int *size = sizes[i % QD_COUNT(sizes)];
        qd_image whole = noise_image(size[0] + 3, size[1], 1 + i % 4, (qd_sample)(i % 3), &random);
        const qd_image image = qd_image_part(&whole, 1, 0, size[0], size[1]);
        if (!params.equalize || image.sample != QD_F32)
            check_filter(&image, params, levels);
        qd_image_free(&whole);
    }
}

TEST(blurs_match_the_oracle)
{
    check_everywhere(FILTER(.gaussian = 0.1), 0.6);
    check_everywhere(FILTER(.gaussian = 0.8), 0.6);
    check_everywhere(FILTER(.gaussian = 3), 0.6);
    check_everywhere(FILTER(.box = 1), 0.6);
    check_everywhere(FILTER(.box = 12), 0.6);
    const qd_image step = {4, 1, 1, QD_U8, 4, (uint8_t[]){0, 255, 255, 255}};
    const qd_image white = qd_image_part(&step, 1, 0, 3, 1);
    for (int radius = 1; radius <= 400; radius += radius < 81 ? 1 : 319) {
        check_filter(&step, FILTER(.box = radius), 1);
        check_filter(&white, FILTER(.box = radius), 1e-6);
        check_filter(&white, FILTER(.gaussian = radius / 4.0), 1e-6);
    }
}

TEST(kernels_match_the_oracle)
{
    float weights[] = {0.5F, -1, 0, 0.25F, 2, -0.75F};
    check_everywhere(FILTER(.kernel = &(qd_image){3, 2, 1, QD_F32, 12, weights}, .gain = 1), 0.6);
    check_everywhere(
        FILTER(.kernel = &(qd_image){1, 6, 1, QD_F32, 4, weights}, .gain = -0.5, .offset = 128),
        0.6);
}

TEST(medians_are_exact)
{
    static const int radii[] = {0, 1, 2, 3, 6};
    for (int i = 0; i < QD_COUNT(radii); i++)
        check_everywhere(FILTER(.median = radii[i]), 0);
    qd_image image = noise_image(9, 7, 1, QD_F32, &(qd_random){2});
    for (int i = 0; i < 63; i++)
        ((float *)image.data)[i] = 900 * (((float *)image.data)[i] - 0.5F);
    check_filter(&image, FILTER(.median = 1), 0);
    check_filter(&image, FILTER(.median = 31), 0);
    qd_image_free(&image);
    for (int i = 0; i < 6; i++) { /* small ones go along a row in chunks */
        image = noise_image(300, 3, 4, (qd_sample)(i % 3), &(qd_random){4});
        check_filter(&image, FILTER(.median = 1 + i / 3), 0);
        qd_image_free(&image);
    }
    for (int wide = 0; wide < 2; wide++) { /* large ones of bytes go by histograms, in stripes */
        image = noise_image(wide ? 200 : 5, 6, 3 - wide, QD_U8, &(qd_random){3});
        check_filter(&image, FILTER(.median = wide ? 8 : 31), 0);
        qd_image_free(&image);
    }
}

TEST(equalisation_matches_the_oracle_and_leaves_a_flat_image)
{
    check_everywhere(FILTER(.equalize = 1), 0.6);
    const qd_image hidden = {4, 1, 2, QD_U8, 8, (uint8_t[]){9, 255, 10, 255, 11, 0, 12, 255}};
    check_filter(&hidden, FILTER(.equalize = 1), 0.6);
    check_filter(&(qd_image){2, 1, 1, QD_U8, 2, (uint8_t[]){77, 77}}, FILTER(.equalize = 1), 0);
    qd_image floats;
    assert_ok(qd_filter(context, &(qd_image){3, 1, 1, QD_F32, 12, (float[]){-5, 900, 0}},
                        &FILTER(.equalize = 1), &floats));
    assert_near(((float *)floats.data)[1], 1, 1e-6);
    assert_near(((float *)floats.data)[2], 0.5, 1e-4);
    qd_image_free(&floats);
}

TEST(random_filters_on_random_images_stay_near_the_oracle)
{
    qd_random random = {4};
    for (int turn = 0; turn < 30; turn++) {
        qd_image image = random_image(&random);
        const double size = 6 * qd_random_unit(&random);
        check_filter(&image,
                     turn % 3 == 0   ? FILTER(.gaussian = size / 3)
                     : turn % 3 == 1 ? FILTER(.box = (int)size)
                                     : FILTER(.median = (int)size),
                     1);
        qd_image_free(&image);
    }
}

TEST(bad_requests_are_refused)
{
    const qd_image dot = {1, 1, 1, QD_U8, 1, (uint8_t[]){0}};
    qd_image out;
    qd_frame *frame;
    assert_fails(qd_filter(context, &dot, &FILTER(.box = 1, .median = 1), &out), QD_ERROR_ARGUMENT,
                 "only one");
    assert_fails(qd_filter(context, &dot, &FILTER(.kernel = &dot), &out), QD_ERROR_ARGUMENT,
                 "float grey");
    assert_fails(qd_filter(context, &dot,
                           &FILTER(.kernel = &(qd_image){1, 1, 1, QD_F32, 4, (float[]){NAN}}),
                           &out),
                 QD_ERROR_ARGUMENT, "weight at (0, 0)");
    assert_ok(qd_frame_create(context, &frame));
    assert_fails(qd_edges_frame(frame, NULL, frame), QD_ERROR_ARGUMENT, "empty");
    assert_ok(qd_frame_write(frame, &dot));
    assert_fails(qd_frame_texture(frame, &(unsigned){0}), QD_ERROR_ARGUMENT, "adopted");
    qd_frame_destroy(frame);
}

TEST(a_chain_of_frames_gives_what_the_calls_on_images_do)
{
    qd_frame *frames[2];
    for (int i = 0; i < 2; i++)
        assert_ok(qd_frame_create(context, &frames[i]));
    for (int turn = 0; turn < 3; turn++) {
        qd_image images[4] = {disc_scene(61 + turn / 2, 47, &(qd_random){(uint64_t)turn})};
        assert_ok(qd_filter(context, &images[0], &FILTER(.gaussian = 0.5), &images[1]));
        assert_ok(qd_edges(context, &images[1],
                           &(qd_edges_params){sizeof(qd_edges_params), 2, 3, 5}, &images[2]));
        assert_ok(qd_frame_write(frames[0], &images[0]));
        assert_ok(qd_filter_frame(frames[0], &FILTER(.gaussian = 0.5), frames[1]));
        assert_ok(qd_frame_prefetch(frames[1])); /* which the next call must not leave stale */
        assert_ok(qd_edges_frame(frames[1], &(qd_edges_params){sizeof(qd_edges_params), 2, 3, 5},
                                 frames[1]));
        if (turn > 0)
            assert_ok(qd_frame_prefetch(frames[1]));
        assert_ok(qd_frame_read(frames[1], &images[3]));
        assert_near(agreement(&images[2], &images[3]), 1, 0);
        assert_int_equal(qd_frame_device(frames[1]), context->params.device);
        for (int i = 0; i < 4; i++)
            qd_image_free(&images[i]);
    }
    qd_frame_destroy(frames[0]);
    qd_frame_destroy(frames[1]);
}

TEST(auto_takes_an_image_that_is_too_wide_for_a_texture)
{
    qd_context *automatic = open_context(context->gl ? QD_DEVICE_AUTO : QD_DEVICE_CPU);
    qd_image wide = noise_image(QD_MAX_SIDE, 1, 1, QD_U8, &(qd_random){3});
    qd_image copy;
    assert_int_equal(qd_filter(automatic, &wide, NULL, &copy), QD_OK);
    assert_near(agreement(&wide, &copy), 1, 0);
    qd_image_free(&copy);
    qd_image_free(&wide);
    qd_context_destroy(automatic);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blurs_match_the_oracle),
        cmocka_unit_test(kernels_match_the_oracle),
        cmocka_unit_test(medians_are_exact),
        cmocka_unit_test(equalisation_matches_the_oracle_and_leaves_a_flat_image),
        cmocka_unit_test(random_filters_on_random_images_stay_near_the_oracle),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(a_chain_of_frames_gives_what_the_calls_on_images_do),
        cmocka_unit_test(auto_takes_an_image_that_is_too_wide_for_a_texture),
    };
    return RUN_TESTS(tests);
}
