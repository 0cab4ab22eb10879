/* The job as a caller drives it. */
#include <math.h>
#include <omp.h>

#include "support/segmenting.h"

static qd_image scene(void)
{
    qd_random random = {1};
    qd_image truth = blob_labels(120, 30, (double[]){0.25, 0.25, 0.25, 0.25}, &random);
    const qd_image image = noisy_levels(&truth, 30, &random);
    qd_image_free(&truth);
    return image;
}

static int look_at_everything(void *last_fraction, qd_job *job)
{
    qd_image labels = labels_of(job);
    qd_image_free(&labels);
    assert_true(isfinite(energy_of(job)));
    assert_int_equal(model_of(job).count, 4);
    assert_true(qd_job_report(job)->fraction >= *(double *)last_fraction);
    *(double *)last_fraction = qd_job_report(job)->fraction;
    return 0;
}

TEST(looking_does_not_change_the_outcome)
{
    qd_image image = scene();
    qd_image labels;
    double fraction = 0;
    assert_ok(qd_segment(context, &image, NULL, look_at_everything, &fraction, NULL, &labels));
    assert_near(fraction, 1, 0);
    assert_near(agreement_with(&image, NULL, &labels), 1, 0);
    qd_image_free(&labels);
    qd_image_free(&image);
}

static int cancel_at_five(void *user, qd_job *job)
{
    (void)user;
    return qd_job_report(job)->iterations == 5;
}

TEST(a_cancelled_job_can_go_on)
{
    qd_image image = scene();
    qd_job *job = start_job(&image, NULL);
    assert_int_equal(qd_job_run(job, cancel_at_five, NULL), QD_CANCELLED);
    assert_int_equal(qd_job_report(job)->iterations, 5);
    assert_ok(qd_job_run(job, cancel_at_five, NULL));
    const int iterations = qd_job_report(job)->iterations;
    assert_ok(qd_job_step(job));
    assert_int_equal(qd_job_report(job)->iterations, iterations);
    qd_image labels = labels_of(job);
    assert_near(agreement_with(&image, NULL, &labels), 1, 0);
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&image);
}

TEST(the_seed_decides_the_result_and_the_thread_count_does_not)
{
    qd_image image = scene();
    qd_segment_params params = preset(QD_PRESET_BEST);
    qd_model models[3];
    const int threads = omp_get_max_threads();
    for (int i = 0; i < 3; i++) {
        omp_set_num_threads(i == 0 ? 1 : 3);
        params.seed = i == 2;
        qd_job *job = finished_job(&image, &params);
        models[i] = model_of(job);
        qd_job_destroy(job);
    }
    omp_set_num_threads(threads);
    assert_memory_equal(&models[0], &models[1], sizeof(qd_model));
    assert_memory_not_equal(&models[0], &models[2], sizeof(qd_model));
    qd_image_free(&image);
}

TEST(the_paper_has_its_iterations_and_its_cooling)
{
    qd_image image = scene();
    qd_segment_params params = preset(QD_PRESET_PAPER);
    qd_job *job = start_job(&image, &params);
    for (int i = 0; i < 30; i++) {
        assert_ok(qd_job_step(job));
        assert_string_equal(qd_job_report(job)->stage, i < 10 ? "kmeans" : i < 20 ? "ice" : "icm");
    }
    assert_int_equal(qd_job_report(job)->stop, QD_STOP_LIMIT);
    qd_job_destroy(job);

    params.optimize = QD_OPTIMIZE_SA;
    job = finished_job(&image, &params);
    assert_int_equal(qd_job_report(job)->iterations, 20 + 528);
    assert_int_equal(qd_job_report(job)->stop, QD_STOP_COMPLETED);
    assert_near(qd_job_report(job)->temperature, 10 * pow(0.99, 527), 1e-12);
    qd_job_destroy(job);
    qd_image_free(&image);
}

static void check_refusal(const qd_image *image, qd_segment_params params, const char *part)
{
    qd_image labels = {.width = 1};
    assert_fails(qd_segment(context, image, &params, NULL, NULL, NULL, &labels), QD_ERROR_ARGUMENT,
                 part);
    assert_int_equal(labels.width, 0);
}

TEST(bad_inputs_are_refused)
{
    uint8_t bytes[12] = {1, 2, 3, 4, 5, 6};
    uint8_t zeros[4] = {0};
    const qd_image image = {2, 2, 3, QD_U8, 6, bytes};
    const qd_segment_params good = preset(QD_PRESET_BEST);
    check_refusal(NULL, good, "no data");
    check_refusal(&(qd_image){2, 2, 3, QD_U8, 5, bytes}, good, "stride");
    check_refusal(&(qd_image){0, 2, 3, QD_U8, 6, bytes}, good, "no pixels");
    check_refusal(&(qd_image){1, 1, 5, QD_U8, 6, bytes}, good, "1 to 4 channels");

    qd_segment_params bad = good;
    bad.mask = &(qd_image){2, 1, 1, QD_U8, 2, bytes};
    check_refusal(&image, bad, "the mask is 2x1");
    bad.mask = &(qd_image){2, 2, 1, QD_U8, 2, zeros};
    check_refusal(&image, bad, "every pixel");
    bad = good;
    bad.start = &(qd_image){2, 2, 1, QD_U8, 2, bytes};
    check_refusal(&image, bad, "(1, 1) is 4");
    bad = good;
    bad.prior = (float[16]){[5] = NAN};
    check_refusal(&image, bad, "needs a model");
    bad.start = &(qd_image){2, 2, 1, QD_U8, 2, zeros};
    check_refusal(&image, bad, "prior[5]");
    bad = good;
    bad.model = &(qd_model){1, 1, {{{9}, {{4}}}}};
    check_refusal(&image, bad, "for grey images");
    bad.model = &(qd_model){1, 1, {{{9}, {{1e-60}}}}};
    check_refusal(&(qd_image){2, 2, 1, QD_U8, 2, bytes}, bad, "too narrow");
}

TEST(null_is_safe)
{
    qd_job_destroy(NULL);
    qd_image_free(NULL);
    qd_context_destroy(NULL);
    assert_int_equal(qd_job_step(NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_job_picture(NULL, NULL), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_segment(NULL, NULL, NULL, NULL, NULL, NULL, NULL), QD_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_does_not_change_the_outcome),
        cmocka_unit_test(a_cancelled_job_can_go_on),
        cmocka_unit_test(the_seed_decides_the_result_and_the_thread_count_does_not),
        cmocka_unit_test(the_paper_has_its_iterations_and_its_cooling),
        cmocka_unit_test(bad_inputs_are_refused),
        cmocka_unit_test(null_is_safe),
    };
    return RUN_TESTS(tests);
}
