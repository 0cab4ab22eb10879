/* Whole runs: are the labels and the classes right? */
#include <math.h>

#include "core/context.h"
#include "support/segmenting.h"

static double accuracy_on_blobs(const double *shares, qd_segment_params params)
{
    qd_random random = {params.seed};
    qd_image truth = blob_labels(300, 50, shares, &random);
    qd_image image = noisy_levels(&truth, 30, &random);
    const double accuracy = agreement_with(&image, &params, &truth);
    qd_image_free(&image);
    qd_image_free(&truth);
    return accuracy;
}

TEST(noisy_blobs_are_recovered_for_ten_seeds)
{
    qd_segment_params params = preset(QD_PRESET_BEST);
    for (params.seed = 0; params.seed < 10; params.seed++)
        assert_near(accuracy_on_blobs((double[]){0.25, 0.25, 0.25, 0.25}, params), 1, 0.015);
}

TEST(a_resplit_recovers_classes_of_unequal_size)
{
    const double shares[] = {0.52, 0.22, 0.1, 0.16};
    qd_segment_params params = preset(QD_PRESET_BEST);
    int trapped = 0;
    for (params.seed = 0; params.seed < 4; params.seed++) {
        qd_segment_params without = params;
        without.resplit_iterations = 0;
        trapped += accuracy_on_blobs(shares, without) < 0.9;
        assert_near(accuracy_on_blobs(shares, params), 1, 0.015);
    }
    assert_true(trapped > 0);
}

TEST(a_resplit_that_does_not_pay_is_undone)
{
    /* Two real classes, so close that they look like twins. */
    qd_random random = {5};
    qd_image truth = blob_labels(200, 70, (double[]){0.34, 0.33, 0.33}, &random);
    qd_image image = noisy_levels(&truth, 50, &random);
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.classes = 3;
    params.optimize = QD_OPTIMIZE_NONE;
    params.ice_iterations = 60;
    params.resplit_iterations = 1;
    qd_job *job = finished_job(&image, &params);
    assert_string_equal(qd_job_report(job)->stage, "resplit");
    qd_image labels = labels_of(job);
    params.resplit_iterations = 0;
    assert_near(agreement_with(&image, &params, &labels), 1, 0);
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&image);
    qd_image_free(&truth);
}

/* Stripes of the given grey levels, but for one pixel in the last level. */
static void check_drawing(const int *levels, int count, qd_preset which)
{
    qd_image image = blank_image(301, 201, 3, QD_U8);
    qd_image expected = blank_image(301, 201, 1, QD_U8);
    for (int site = 0; site < image.width * image.height; site++) {
        const int x = site % image.width;
        const int k = site == 777 ? count - 1 : count > 1 ? x / 7 % (count - 1) : 0;
        ((uint8_t *)expected.data)[site] = (uint8_t)k;
        for (int c = 0; c < 3; c++)
            qd_image_set(&image, x, site / image.width, c, levels[k] + c);
    }
    const qd_segment_params params = preset(which);
    qd_job *job = finished_job(&image, &params);
    qd_image labels = labels_of(job);
    qd_image painted;
    assert_ok(qd_job_picture(job, &painted));
    assert_near(agreement(&labels, &expected), 1, 0);
    assert_near(agreement(&painted, &image), 1, 0);
    assert_int_equal(model_of(job).count, count);
    assert_true(isfinite(energy_of(job)));
    qd_job_destroy(job);
    qd_image_free(&painted);
    qd_image_free(&labels);
    qd_image_free(&expected);
    qd_image_free(&image);
}

TEST(fewer_colours_than_classes_give_a_class_each)
{
    for (qd_preset which = QD_PRESET_BEST; which <= QD_PRESET_PAPER; which++) {
        check_drawing((int[]){0}, 1, which);
        check_drawing((int[]){0, 253}, 2, which);
        check_drawing((int[]){10, 20, 200}, 3, which);
    }
}

TEST(a_black_background_is_one_class_and_the_rest_are_spent_on_the_object)
{
    qd_random random = {1};
    qd_image object = noise_image(45, 45, 3, QD_U8, &random);
    qd_image image = blank_image(200, 200, 3, QD_U8);
    for (int y = 0; y < object.height; y++)
        memcpy(qd_image_row(&image, y), qd_image_row(&object, y), object.stride);
    qd_job *job = finished_job(&image, NULL);
    qd_image labels = labels_of(job);
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            assert_int_equal(label_at(&labels, x, y) == 0, x >= 45 || y >= 45);
    assert_near(model_of(job).classes[0].covariance[1][1], 1 / 12.0, 1e-9);
    assert_true(isfinite(energy_of(job)));
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&image);
    qd_image_free(&object);
}

/* A view of part of a photo, which also exercises the stride. */
static qd_image corner_of(const qd_image *image)
{
    qd_image corner = *image;
    corner.width = 251;
    corner.height = 203;
    return corner;
}

TEST(one_picture_segments_alike_however_it_is_stored)
{
    qd_image photo = load_image(ASSET("camera.png"));
    const qd_image grey = corner_of(&photo);
    qd_image expected = segment_labels(&grey, NULL);
    for (int channels = 1; channels <= 4; channels++) {
        for (qd_sample sample = QD_U8; sample <= QD_F32; sample++) {
            qd_image stored = convert_image(&grey, channels, sample);
            assert_near(agreement_with(&stored, NULL, &expected), 1, sample == QD_F32 ? 0.005 : 0);
            qd_image_free(&stored);
        }
    }
    qd_image dim = convert_image(&grey, 1, QD_U16);
    for (int i = 0; i < dim.width * dim.height; i++)
        ((uint16_t *)dim.data)[i] /= 257;
    assert_near(agreement_with(&dim, NULL, &expected), 1, 0.005);
    qd_image_free(&dim);
    qd_image_free(&expected);
    qd_image_free(&photo);
}

TEST(colours_on_a_line_stay_invertible_at_16_bits)
{
    qd_image image = noise_image(90, 90, 3, QD_U16, &(qd_random){1});
    for (uint16_t *pixel = image.data; pixel < (uint16_t *)qd_image_row(&image, 90); pixel += 3) {
        pixel[0] /= 3;
        pixel[1] = (uint16_t)(3 * pixel[0]);
        pixel[2] = (uint16_t)(65535 - pixel[1]);
    }
    qd_job *job = finished_job(&image, NULL);
    const qd_model model = model_of(job);
    assert_ok(qd_model_save(context, "line.json", &model));
    assert_true(isfinite(energy_of(job)));
    /* Across the line, a class must be wider than the rounding of its float sums. */
    for (int k = 0; k < model.count; k++) {
        const double(*c)[3] = model.classes[k].covariance;
        assert_true(c[1][1] - c[0][1] * c[0][1] / c[0][0] > 1e-5 * c[1][1]);
    }
    qd_job_destroy(job);
    qd_image_free(&image);
}

TEST(what_lies_under_transparency_does_not_matter)
{
    qd_image photo = load_image(ASSET("coffee.png"));
    const qd_image corner = corner_of(&photo);
    qd_image images[2];
    qd_image painted[2];
    qd_image labels;
    for (int i = 0; i < 2; i++) {
        images[i] = convert_image(&corner, 4, QD_F32);
        for (int y = 0; y < corner.height; y++)
            for (int x = 0; x < y; x++)
                memcpy((float *)qd_image_row(&images[i], y) + 4 * (size_t)x,
                       (float[]){i ? NAN : 1e9F, (float)i, 0, 0}, 4 * sizeof(float));
        assert_ok(qd_segment(context, &images[i], NULL, NULL, NULL, &painted[i], i ? &labels : 0));
    }
    assert_near(agreement(&painted[0], &painted[1]), 1, 0);
    assert_near(qd_image_get(&painted[0], 3, 4, 3), 0, 0);
    assert_near(qd_image_get(&painted[0], 4, 4, 3), 255, 0);
    assert_int_equal(label_at(&labels, 3, 4), QD_NO_LABEL);
    for (int i = 0; i < 2; i++) {
        qd_image_free(&images[i]);
        qd_image_free(&painted[i]);
    }
    qd_image_free(&labels);
    qd_image_free(&photo);
}

TEST(estimated_classes_run_dark_to_light_and_a_given_model_keeps_its_order)
{
    qd_image photo = load_image(ASSET("coffee.png"));
    const qd_image image = corner_of(&photo);
    qd_job *job = finished_job(&image, NULL);
    const qd_model model = model_of(job);
    qd_image labels = labels_of(job);
    qd_model reversed = model;
    double darker = -1;
    for (int k = 0; k < model.count; k++) {
        const double *mean = model.classes[k].mean;
        assert_true(qd_luma(mean[0], mean[1], mean[2]) > darker);
        darker = qd_luma(mean[0], mean[1], mean[2]);
        reversed.classes[model.count - 1 - k] = model.classes[k];
    }
    for (int i = 0; i < labels.width * labels.height; i++)
        ((uint8_t *)labels.data)[i] = (uint8_t)(model.count - 1 - ((uint8_t *)labels.data)[i]);
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.model = &reversed;
    assert_near(agreement_with(&image, &params, &labels), 1, 0.001);
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&photo);
}

TEST(with_no_coupling_each_pixel_takes_its_likeliest_class)
{
    qd_random random = {1};
    qd_image image = noise_image(50, 40, 3, QD_U8, &random);
    const qd_model model = random_model(3, 4, &random);
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.model = &model;
    params.optimize = QD_OPTIMIZE_NONE;
    qd_image likeliest = segment_labels(&image, &params);
    params.beta = 0;
    params.sa_cooling = 0.8;
    for (params.optimize = QD_OPTIMIZE_ICM; params.optimize <= QD_OPTIMIZE_MEANFIELD;
         params.optimize++)
        assert_near(agreement_with(&image, &params, &likeliest), 1, 0);
    qd_image_free(&likeliest);
    qd_image_free(&image);
}

TEST(faint_16_bit_bars_are_exact_in_whichever_rows_they_lie)
{
    for (int top = 2; top < 12; top += 3) {
        qd_image image = blank_image(60, 1600, 1, QD_U16);
        qd_image expected = blank_image(60, 1600, 1, QD_U8);
        for (int i = 60 * top; i < 60 * (top + 4); i++) {
            const int k = 1 + (i % 60 >= 30);
            ((uint16_t *)image.data)[i] = (uint16_t)(45 * k);
            ((uint8_t *)expected.data)[i] = (uint8_t)k;
        }
        assert_near(agreement_with(&image, NULL, &expected), 1, 0);
        qd_image_free(&expected);
        qd_image_free(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noisy_blobs_are_recovered_for_ten_seeds),
        cmocka_unit_test(a_resplit_recovers_classes_of_unequal_size),
        cmocka_unit_test(a_resplit_that_does_not_pay_is_undone),
        cmocka_unit_test(fewer_colours_than_classes_give_a_class_each),
        cmocka_unit_test(a_black_background_is_one_class_and_the_rest_are_spent_on_the_object),
        cmocka_unit_test(one_picture_segments_alike_however_it_is_stored),
        cmocka_unit_test(colours_on_a_line_stay_invertible_at_16_bits),
        cmocka_unit_test(what_lies_under_transparency_does_not_matter),
        cmocka_unit_test(estimated_classes_run_dark_to_light_and_a_given_model_keeps_its_order),
        cmocka_unit_test(with_no_coupling_each_pixel_takes_its_likeliest_class),
        cmocka_unit_test(faint_16_bit_bars_are_exact_in_whichever_rows_they_lie),
    };
    return RUN_TESTS(tests);
}
