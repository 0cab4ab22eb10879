/* Finding the classes where K-means alone does not, and from strokes. */
#include <math.h>

#include "support/volumes.h"

enum { SIDE = 128 };

static qd_segment_params with_classes(int classes)
{
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.classes = classes;
    return params;
}

/* Shaders take the same steps, and far longer. */
static int tries(int on_cpu)
{
    return context->gl ? 2 : on_cpu;
}

static double segment_and_score(const volume *values, qd_segment_params params, const volume *truth)
{
    qd_job *job = segmented(values, params);
    const double right = share_right(job, truth);
    qd_job_destroy(job);
    return right;
}

TEST(classes_that_differ_only_in_spread_are_found_from_any_seed)
{
    qd_random random = {1};
    volume truth = cell_labels(2 * SIDE, 2 * SIDE, 0, 2, 40, &random);
    volume values = blank_volume(2 * SIDE, 2 * SIDE, 0, 1, QD_U8);
    for (size_t i = 0; i < voxels_in(&truth); i++)
        set_value(&values, i,
                  128 + (qd_array_value(&truth.array, i) > 0 ? 25 : 8) * random_normal(&random));
    qd_segment_params params = with_classes(2);
    for (; (int)params.seed < tries(10); params.seed++)
        assert_true(fabs(segment_and_score(&values, params, &truth) - 0.5) > 0.47);
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

TEST(a_class_of_two_percent_is_found_from_any_seed)
{
    qd_random random = {2};
    volume truth = cell_labels(SIDE, SIDE, 0, 2, 40, &random);
    for (size_t i = 0; i < 18 * 18; i++)
        set_value(&truth, (50 + i / 18) * SIDE + 30 + i % 18, 2);
    volume values = noisy_bands(&truth, 1, QD_U8, (double[]){70, 150, 175}, 12, &random);
    qd_segment_params params = with_classes(3);
    for (; (int)params.seed < tries(10); params.seed++)
        assert_true(segment_and_score(&values, params, &truth) > 0.995);
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

TEST(the_number_of_classes_is_found)
{
    qd_random random = {3};
    for (int i = 0; i < tries(12); i++) {
        const int classes = 6 - i % 6;
        volume truth = i % 2 ? cell_labels(32, 32, 24, classes, 12, &random)
                             : cell_labels(SIDE, SIDE, 0, classes, 24, &random);
        volume values =
            noisy_bands(&truth, 1, QD_U8, (double[]){40, 75, 110, 145, 180, 215}, 10, &random);
        assert_true(segment_and_score(&values, with_classes(QD_AUTO), &truth) > 0.99);
        qd_array_free(&values.array);
        qd_array_free(&truth.array);
    }
}

/* Of 40 bands, which are reduced to principal components, likewise only the last. */
TEST(the_last_band_alone_tells_two_classes_apart)
{
    qd_random random = {4};
    volume truth = cell_labels(SIDE, SIDE, 0, 2, 30, &random);
    for (int bands = 5; bands <= 40; bands += 35) {
        double means[2 * 40];
        for (int i = 0; i < 2 * bands; i++)
            means[i] = 1000 + 10 * (i % bands) + (i == 2 * bands - 1 ? 400 : 0);
        volume values = noisy_bands(&truth, bands, QD_U16, means, 100, &random);
        qd_segment_params params = with_classes(2);
        params.statistics = QD_STATISTICS_TILES;
        assert_true(fabs(segment_and_score(&values, params, &truth) - 0.5) > 0.49);
        qd_array_free(&values.array);
    }
    qd_array_free(&truth.array);
}

/* Three floats make a picture, and four an array. The last band says nothing, in a larger unit: it
 * is noise, or a smooth height. */
TEST(neither_its_unit_nor_its_smoothness_lets_a_band_outweigh_the_others)
{
    qd_random random = {7};
    volume truth = cell_labels(SIDE, SIDE, 0, 3, 24, &random);
    for (int bands = 3; bands <= 4; bands++) {
        double means[3 * 4];
        for (int i = 0; i < 3 * bands; i++)
            means[i] = 5 * floor((double)i / bands);
        volume values = noisy_bands(&truth, bands, QD_F32, means, 1, &random);
        for (size_t i = 0; i < voxels_in(&truth); i++)
            set_value(&values, (i + 1) * (size_t)bands - 1,
                      800 + 300 * (bands == 3 ? random_normal(&random)
                                              : sin(voxel_of(&truth, i).x / 30.0)));
        const qd_segment_params params = with_classes(3);
        const qd_image picture = {
            SIDE, SIDE, 3, QD_F32, SIDE * sizeof(float[3]), values.array.data};
        qd_job *job = bands == 3 ? finished_job(&picture, &params) : segmented(&values, params);
        qd_array labels = output_of(job, "labels");
        int counts[3][3] = {{0}};
        for (size_t i = 0; i < voxels_in(&truth); i++)
            counts[(int)qd_array_value(&truth.array, i)][(int)qd_array_value(&labels, i)]++;
        for (int k = 0; k < 3; k++)
            assert_true(qd_max(qd_max(counts[k][0], counts[k][1]), counts[k][2]) >
                        0.99 * (counts[k][0] + counts[k][1] + counts[k][2]));
        qd_array_free(&labels);
        qd_job_destroy(job);
        qd_array_free(&values.array);
    }
    qd_array_free(&truth.array);
}

static double vignette(const volume *values, size_t index)
{
    const qd_extent extent = values->raster.extent;
    const qd_voxel at = voxel_of(values, index);
    const double x = (2.0 * at.x + 1) / extent.width - 1;
    const double y = (2.0 * at.y + 1) / extent.height - 1;
    return 1 - 0.22 * (x * x + y * y) + 0.15 * x + 0.2 * ((2.0 * at.z + 1) / extent.depth - 1);
}

static void check_light(qd_job *job, const volume *values)
{
    qd_array field = output_of(job, "bias_field");
    qd_array corrected = output_of(job, "corrected");
    const double mean = 1 - 0.44 / 3;
    for (size_t i = 0; i < voxels_in(values); i++) {
        const double gain = qd_array_value(&field, i);
        assert_near(gain, vignette(values, i) / mean, 0.02);
        assert_near(qd_array_value(&corrected, i) * gain, qd_array_value(&values->array, i), 0.01);
    }
    qd_array_free(&corrected);
    qd_array_free(&field);
}

TEST(uneven_light_is_estimated_with_the_classes)
{
    qd_random random = {5};
    for (int depth = 0; depth <= 20; depth += 20) {
        volume truth = cell_labels(depth ? 48 : SIDE, depth ? 40 : SIDE, depth, 3, 16, &random);
        volume values = noisy_bands(&truth, 1, QD_U16, (double[]){1000, 1600, 2300}, 0, &random);
        for (size_t i = 0; i < voxels_in(&values); i++)
            set_value(&values, i,
                      qd_array_value(&values.array, i) * vignette(&values, i) +
                          100 * random_normal(&random));
        qd_segment_params params = with_classes(3);
        params.statistics = depth ? QD_STATISTICS_TILES : QD_STATISTICS_READBACK;
        assert_true(segment_and_score(&values, params, &truth) < 0.95);
        params.shading = 2;
        qd_job *job = segmented(&values, params);
        assert_true(share_right(job, &truth) > 0.99);
        check_light(job, &values);
        qd_job_destroy(job);
        qd_array_free(&values.array);
        qd_array_free(&truth.array);
    }
}

/* The strokes' numbers run against the brightness, and one pixel's is wrong. */
TEST(strokes_teach_the_classes_and_keep_their_numbers)
{
    enum { WRONG = 97 * 50 };
    qd_random random = {6};
    volume truth = cell_labels(SIDE, SIDE, 0, 3, 30, &random);
    volume values = noisy_bands(&truth, 1, QD_F32, (double[]){0.1, 0.2, 0.3}, 0.03, &random);
    volume strokes = blank_volume(SIDE, SIDE, 0, 1, QD_U8);
    for (size_t i = 0; i < voxels_in(&truth); i++)
        set_value(&truth, i, 30 - 10 * qd_array_value(&truth.array, i));
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.start_array = &strokes.array;
    const int wrong = qd_array_value(&truth.array, WRONG) == 20 ? 10 : 20;
    for (params.unlabeled = 0; params.unlabeled <= 255; params.unlabeled += 255) {
        for (size_t i = 0; i < voxels_in(&truth); i++)
            set_value(&strokes, i, i % 97 ? params.unlabeled : qd_array_value(&truth.array, i));
        set_value(&strokes, WRONG, wrong);
        qd_job *job = segmented(&values, params);
        qd_array labels = output_of(job, "labels");
        assert_true(share_right(job, &truth) > 0.99);
        assert_int_equal((int)qd_array_value(&labels, WRONG), wrong);
        qd_array_free(&labels);
        qd_job_destroy(job);
    }
    qd_array_free(&strokes.array);
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_that_differ_only_in_spread_are_found_from_any_seed),
        cmocka_unit_test(a_class_of_two_percent_is_found_from_any_seed),
        cmocka_unit_test(the_number_of_classes_is_found),
        cmocka_unit_test(the_last_band_alone_tells_two_classes_apart),
        cmocka_unit_test(neither_its_unit_nor_its_smoothness_lets_a_band_outweigh_the_others),
        cmocka_unit_test(uneven_light_is_estimated_with_the_classes),
        cmocka_unit_test(strokes_teach_the_classes_and_keep_their_numbers)};
    return RUN_TESTS(tests);
}
