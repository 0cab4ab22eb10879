/* Spectra, and through them the FFT, against the transform's definition. */
#include <math.h>
#include <stdlib.h>

#include "core/array.h"
#include "support/check.h"
#include "support/oracle_fourier.h"
#include "support/scenes.h"

/* Each frequency is right to 1e-5 of the largest but frequency 0, which would hide errors. */
static void check_channel(const qd_image *image, int channel, const qd_array *transform)
{
    const int pixels = image->width * image->height;
    double complex *expected = calloc((size_t)pixels, sizeof *expected);
    for (int i = 0; i < pixels; i++)
        expected[i] = qd_stored_sample(image, i % image->width, i / image->width, channel);
    oracle_fourier(expected, image->width, image->height);
    double largest = 0;
    for (int i = 1; i < pixels; i++)
        largest = fmax(largest, cabs(expected[i]));
    for (int i = 0; i < pixels; i++) {
        const float *pair = (float *)transform->data + i * transform->shape[2] + 2 * channel;
        assert_near(cabs(pair[0] + I * pair[1] - expected[i]), 0,
                    1e-5 * (i > 0 ? largest : fmax(largest, cabs(*expected))));
    }
    free(expected);
}

static void check_transform(qd_image image)
{
    qd_array transform;
    assert_ok(qd_spectrum(context, &image, &transform, NULL));
    assert_memory_equal(transform.shape,
                        QD_SHAPE(image.height, image.width, 2 * qd_colour_channels(&image)),
                        sizeof(int64_t[3]));
    for (int c = 0; c < qd_colour_channels(&image); c++)
        check_channel(&image, c, &transform);
    qd_array_free(&transform);
    qd_image_free(&image);
}

TEST(every_size_and_type_gives_the_definition)
{
    static const int sizes[][2] = {{1, 1},   {2, 1},    {1, 3},   {5, 4},    {32, 16}, {90, 75},
                                   {27, 25}, {97, 101}, {14, 48}, {1021, 2}, {3, 1080}};
    qd_random random = {1};
    for (int i = 0; i < QD_COUNT(sizes); i++)
        check_transform(
            noise_image(sizes[i][0], sizes[i][1], 1 + i % 4, (qd_sample)(i % 3), &random));
}

TEST(a_large_offset_costs_no_accuracy)
{
    qd_image image = noise_image(61, 40, 1, QD_F32, &(qd_random){2});
    for (int i = 0; i < 61 * 40; i++)
        ((float *)image.data)[i] += 30000;
    check_transform(image);
}

static qd_image wave(int width, int height, int channels, qd_sample sample)
{
    qd_image image = blank_image(width, height, channels, sample);
    for (int y = 0; y < height; y++)
        for (int i = 0; i < width * channels; i++) {
            const int x = i / channels;
            qd_image_set(&image, x, y, i % channels,
                         128 + 100 * cos(2 * M_PI * (5.0 * x / width + 3.0 * y / height)));
        }
    return image;
}

TEST(the_picture_is_the_centred_log_magnitude_at_any_depth)
{
    for (int turn = 0; turn < 3; turn++) {
        const int width = 40 + turn;
        const int height = 31 - turn;
        qd_image image = wave(width, height, turn == 1 ? 3 : 1, (qd_sample)turn);
        qd_image shown;
        assert_ok(qd_spectrum(context, &image, NULL, &shown));
        const double peak = 255 * log1p(50.0 * width * height) / log1p(128.0 * width * height);
        assert_int_equal(label_at(&shown, width / 2, height / 2), 255);
        assert_near(label_at(&shown, width / 2 + 5, height / 2 + 3), peak, 1);
        assert_near(label_at(&shown, width / 2 - 5, height / 2 - 3), peak, 1);
        assert_true(label_at(&shown, width / 2 + 5, height / 2 - 3) < 80);
        qd_image_free(&shown);
        qd_image_free(&image);
    }
}

TEST(no_data_is_filled_in_and_leaves_no_hole)
{
    qd_image image = wave(40, 30, 1, QD_F32);
    qd_image shown;
    qd_store_sample(&image, 20, 15, 0, NAN);
    assert_ok(qd_spectrum(context, &image, NULL, &shown));
    assert_int_equal(label_at(&shown, 20, 15), 255);
    assert_true(label_at(&shown, 25, 18) > 220);
    assert_fails(qd_spectrum(context, &image, NULL, NULL), QD_ERROR_ARGUMENT, "NULL");
    qd_image_free(&shown);
    qd_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_and_type_gives_the_definition),
        cmocka_unit_test(a_large_offset_costs_no_accuracy),
        cmocka_unit_test(the_picture_is_the_centred_log_magnitude_at_any_depth),
        cmocka_unit_test(no_data_is_filled_in_and_leaves_no_hole),
    };
    return RUN_TESTS(tests);
}
