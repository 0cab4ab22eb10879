/* Variational flow and its occlusion mask. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "motion/layers.h"
#include "support/oracle_variational.h"

enum { WIDTH = 160, HEIGHT = 120, FAR = 44 };

static qd_image output_for(const char *name, const qd_setting *settings, int count, int shift,
                           int pan)
{
    return last_output(job_on("flow", settings, count, layers(WIDTH, HEIGHT, 0, 0),
                              layers(WIDTH, HEIGHT, shift, pan)),
                       name);
}

/* Of a channel, over a square of that side. */
static double mean_over(const qd_image *image, int left, int top, int side, int channel)
{
    double sum = 0;
    for (int i = 0; i < side * side; i++)
        sum += qd_image_get(image, left + i % side, top + i / side, channel) / 255;
    return sum / (side * side);
}

/* A byte of the search that rounds the other way can move a few pixels far, so this is a share. */
TEST(flow_is_the_oracles)
{
    /* A level too large for the extra iterations; a search; one level; and no neighbours. */
    static const int cases[][4] = {
        {203, 151, 3, 1}, {101, 70, 14, 2}, {45, 17, 1, 2}, {1, 1, 0, 1}};
    for (int i = 0; i < QD_COUNT(cases); i++) {
        const int *sizes = cases[i];
        const qd_image frames[] = {layers(sizes[0], sizes[1], 0, 0),
                                   layers(sizes[0], sizes[1], sizes[2], 1)};
        const size_t count = 2 * (size_t)(sizes[0] * sizes[1]);
        double *expected = calloc(2 * count, sizeof *expected);
        oracle_variational(frames, 1.5, sizes[3], (double *[]){expected, expected + count});
        const qd_setting settings[] = {{"smoothness", "1.5"},
                                       {"iterations", sizes[3] > 1 ? "2" : "1"}};
        qd_image field = last_output(job_on("flow", settings, 2, frames[0], frames[1]), "field");
        double apart = 0;
        for (size_t n = 0; n < count; n++)
            apart += !(fabs(((const float *)field.data)[n] - expected[n]) < 2e-3);
        assert_near(apart / (double)count, 0, 0.01);
        free(expected);
        qd_image_free(&field);
    }
}

TEST(an_object_that_moves_further_than_its_size_is_found)
{
    qd_image field = output_for("field", NULL, 0, FAR, 2);
    assert_near(mean_over(&field, SQUARE_LEFT + 6, SQUARE_TOP + 6, 20, 0), FAR, 0.3);
    assert_near(mean_over(&field, SQUARE_LEFT + 6, SQUARE_TOP + 6, 20, 1), 0, 0.3);
    assert_near(mean_over(&field, 110, 70, 40, 1), 2, 0.05);
    qd_image_free(&field);
}

TEST(the_mask_has_what_is_covered_and_what_leaves)
{
    for (int i = 0; i < 2; i++) {
        const qd_setting method = {"method", i ? "lucas-kanade" : "variational"};
        qd_job *job =
            job_on("flow", &method, 1, layers(WIDTH, HEIGHT, 0, 0), layers(WIDTH, HEIGHT, 8, 3));
        qd_image mask;
        assert_ok(qd_flow_occlusion(job, &mask));
        qd_job_destroy(job);
        if (i == 0) /* Lucas-Kanade's window drags a strip this narrow along, both ways */
            assert_near(mean_over(&mask, SQUARE_LEFT + SQUARE_SIDE + 1, SQUARE_TOP + 10, 6, 0), 1,
                        0.3);
        assert_near(mean_over(&mask, 100, HEIGHT - 3, 3, 0), 1, 0);
        assert_near(mean_over(&mask, 90, 40, 60, 0), 0, 0.01);
        assert_near(mean_over(&mask, SQUARE_LEFT + 10, SQUARE_TOP + 10, 12, 0), 0, 0.01);
        qd_image_free(&mask);
    }
}

static void assert_fields(qd_image one, qd_image other, bool are_same)
{
    assert_int_equal(memcmp(one.data, other.data, one.stride * HEIGHT) == 0, are_same);
    qd_image_free(&one);
    qd_image_free(&other);
}

TEST(a_parameter_of_lucas_kanade_chooses_it)
{
    const qd_setting settings[] = {{"sigma", "3"}, {"method", "lucas-kanade"}};
    assert_fields(output_for("field", settings, 1, 3, 1), output_for("field", settings, 2, 3, 1),
                  true);
    assert_fields(output_for("field", NULL, 0, 3, 1), output_for("field", settings + 1, 1, 3, 1),
                  false);
}

TEST(a_struct_of_the_first_release_means_lucas_kanade)
{
    qd_flow_params params;
    qd_job *job;
    qd_flow_defaults(&params, offsetof(qd_flow_params, method), QD_PRESET_BEST);
    params.iterations = 6;
    assert_ok(qd_flow_create(context, &params, &job));
    for (int n = 0; n < 2; n++) {
        qd_image frame = layers(WIDTH, HEIGHT, 3 * n, n);
        assert_ok(qd_job_feed(job, &frame));
        qd_image_free(&frame);
    }
    const qd_setting settings[] = {{"iterations", "6"}, {"method", "lucas-kanade"}};
    assert_fields(last_output(job, "field"), output_for("field", settings, 2, 3, 1), true);
}

TEST(the_number_of_threads_changes_nothing)
{
    if (context->params.device != QD_DEVICE_CPU)
        skip();
    const int usual = omp_get_max_threads();
    const qd_setting quick = {"iterations", "1"};
    omp_set_num_threads(1);
    const qd_image alone = output_for("field", &quick, 1, 9, 2);
    omp_set_num_threads(6);
    assert_fields(alone, output_for("field", &quick, 1, 9, 2), true);
    omp_set_num_threads(usual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flow_is_the_oracles),
        cmocka_unit_test(an_object_that_moves_further_than_its_size_is_found),
        cmocka_unit_test(the_mask_has_what_is_covered_and_what_leaves),
        cmocka_unit_test(a_parameter_of_lucas_kanade_chooses_it),
        cmocka_unit_test(a_struct_of_the_first_release_means_lucas_kanade),
        cmocka_unit_test(the_number_of_threads_changes_nothing),
    };
    return RUN_TESTS(tests);
}
