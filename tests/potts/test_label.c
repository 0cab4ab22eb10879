/* The Potts solver, through `label`. solve() also checks each result's labels and energy. */
#include <math.h>

#include "potts/problem.h"

/* The bits of `number` choose 4 neighbours, weights, a mask and forbidden labels. */
static problem varied(problem made, int number, qd_random *random)
{
    made.params.neighbors = number & 1 ? 4 : 8;
    if (number & 2)
        add_weights(&made, random);
    if (number & 4)
        add_mask(&made, random);
    if (number & 8)
        forbid_some(&made, random);
    return made;
}

static problem tiny_problem(int labels, int number)
{
    static const int shapes[][3][2] = {{{4, 3}, {3, 5}, {13, 1}}, {{3, 3}, {2, 4}, {1, 8}}};
    const int *shape = shapes[labels > 2][number % 3];
    qd_random random = {(uint64_t)number};
    problem made = varied(random_problem(shape[0], shape[1], labels, &random), number, &random);
    made.params.beta = 0.1 * pow(20, qd_random_unit(&random));
    return made;
}

TEST(two_labels_end_at_the_optimum)
{
    for (int number = 0; number < 32; number++) {
        problem tiny = tiny_problem(2, number);
        const solution found = figures_of(&tiny);
        const double optimum = optimum_of(&tiny);
        assert_near(found.energy, optimum, 1e-5);
        assert_true(found.bound <= optimum);
        assert_int_equal(found.stop, QD_STOP_CONVERGED);
        problem_free(&tiny);
    }
}

TEST(the_bound_never_exceeds_the_optimum)
{
    for (int number = 0; number < 32; number++) {
        problem tiny = tiny_problem(3, number);
        tiny.params.convex_iterations = number < 16 ? 400 : number - 15;
        const solution found = figures_of(&tiny);
        const double optimum = optimum_of(&tiny);
        assert_true(found.bound <= optimum);
        if (number < 16)
            assert_near(found.bound, optimum, 0.05 * (optimum - least_costs(&tiny)) + 1e-4);
        problem_free(&tiny);
    }
}

TEST(a_converged_run_has_proved_its_gap_and_an_early_end_says_so)
{
    problem patchy = patchy_problem(90, 70, 3, &(qd_random){1});
    const double floor = least_costs(&patchy);
    patchy.params.beta = 2;
    for (int i = 0; i < 2; i++) {
        patchy.params.gap = i ? 0.1 : 2;
        const solution found = figures_of(&patchy);
        assert_int_equal(found.stop, QD_STOP_CONVERGED);
        assert_near(100 * (found.energy - found.bound) / (found.bound - floor), 0,
                    patchy.params.gap + 1e-3);
    }
    patchy.params.convex_iterations = 3;
    assert_int_equal(figures_of(&patchy).stop, QD_STOP_LIMIT);
    patchy.params.optimize = QD_OPTIMIZE_MEANFIELD;
    assert_true(figures_of(&patchy).bound == -INFINITY);
    problem_free(&patchy);
}

/* Where labels are forbidden, some of those edges have to be cut. */
TEST(huge_weights_leave_two_labels_at_the_optimum)
{
    for (int number = 0; number < 16; number++) {
        problem tiny = tiny_problem(2, number | 2);
        for (int i = number % 3; i < tiny.width * tiny.height * tiny.params.neighbors / 2; i += 3)
            tiny.weights[i] = number % 5 ? 1e6F : 1e12F;
        const solution found = figures_of(&tiny);
        const double optimum = optimum_of(&tiny);
        assert_near(found.energy, optimum, number & 8 ? 1e-3 * fabs(optimum) : 1e-5);
        assert_true(found.bound <= optimum);
        assert_int_equal(found.stop, QD_STOP_CONVERGED);
        problem_free(&tiny);
    }
}

TEST(rounding_under_a_huge_coupling_is_no_proof)
{
    problem patchy = patchy_problem(50, 40, 2, &(qd_random){1});
    patchy.params.beta = 1e9;
    patchy.params.convex_iterations = 100;
    assert_int_equal(figures_of(&patchy).stop, QD_STOP_LIMIT);
    problem_free(&patchy);
}

TEST(every_optimiser_takes_weights_masks_and_forbidden_labels)
{
    for (int optimize = QD_OPTIMIZE_NONE; optimize <= QD_OPTIMIZE_CONVEX; optimize++) {
        qd_random random = {2};
        problem patchy = varied(patchy_problem(37, 21, 3, &random), 14 + optimize % 2, &random);
        patchy.params.optimize = QD_OPTIMIZE_NONE;
        const double cheapest = figures_of(&patchy).energy;
        patchy.params.optimize = (qd_segment_optimize)optimize;
        assert_true(optimize == QD_OPTIMIZE_NONE || figures_of(&patchy).energy < cheapest - 50);
        problem_free(&patchy);
    }
}

TEST(the_mean_field_is_near_the_bound_at_any_coupling)
{
    problem patchy = patchy_problem(120, 100, 3, &(qd_random){3});
    const double floor = least_costs(&patchy);
    for (int i = 0; i < 2; i++) {
        patchy.params.beta = i ? 2 : 1;
        patchy.params.optimize = QD_OPTIMIZE_CONVEX;
        const double bound = figures_of(&patchy).bound;
        patchy.params.optimize = QD_OPTIMIZE_MEANFIELD;
        assert_near((figures_of(&patchy).energy - floor) / (bound - floor), 1, 0.02);
    }
    problem_free(&patchy);
}

TEST(no_result_is_above_the_best_single_label)
{
    /* Two halves, whose border is too long for any site or block to remove. */
    problem halves = random_problem(200, 120, 3, &(qd_random){4});
    for (int i = 0; i < 200 * 120; i++)
        halves.costs[3 * i + (i % 200 < 110 ? 1 : 2)] -= 8;
    halves.params.optimize = QD_OPTIMIZE_MEANFIELD;
    for (int beta = 4; beta < 5000; beta *= 4) {
        halves.params.beta = beta;
        assert_true(figures_of(&halves).energy <= best_single_label(&halves) + 1e-6);
    }
    problem_free(&halves);
}

/* Shaders take few labels in one pass, and more in several. */
TEST(any_number_of_labels_finds_the_patches_as_the_cpu_does)
{
    static const int counts[] = {2, 9, 33, QD_MAX_LABELS};
    qd_context *cpu = open_context(QD_DEVICE_CPU);
    for (int i = 0; i < QD_COUNT(counts); i++) {
        qd_random random = {5};
        problem patchy = varied(patchy_problem(41, 35, counts[i], &random), i % 2 * 6, &random);
        patchy.params.convex_iterations = 40;
        solution found = solve(context, &patchy);
        solution expected = solve(cpu, &patchy);
        const double above_floor = expected.energy - least_costs(&patchy);
        assert_int_equal(label_at(&found.labels, 0, 0), counts[i] - 1);
        assert_near(agreement(&found.labels, &expected.labels), 1, 0.02);
        assert_near(found.bound, expected.bound, 0.002 * above_floor);
        assert_near(found.energy, found.bound, 0.1 * above_floor);
        qd_image_free(&found.labels);
        qd_image_free(&expected.labels);
        problem_free(&patchy);
    }
    qd_context_destroy(cpu);
}

TEST(a_guide_draws_the_border_to_its_edge)
{
    enum { WIDTH = 60, HEIGHT = 20, EDGE = 23 };
    problem open = random_problem(WIDTH, HEIGHT, 2, &(qd_random){6});
    qd_image guide = blank_image(WIDTH, HEIGHT, 1, QD_U8);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        open.costs[2 * i] = i % WIDTH == WIDTH - 1 ? INFINITY : 0;
        open.costs[2 * i + 1] = i % WIDTH == 0 ? INFINITY : 0;
        ((uint8_t *)qd_image_row(&guide, i / WIDTH))[i % WIDTH] = i % WIDTH >= EDGE;
    }
    open.params.guide = &guide;
    qd_job *job;
    qd_image labels;
    int size[2];
    assert_ok(create_label_job(context, &open, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_label_labels(job, &labels));
    qd_job_size(job, &size[0], &size[1]);
    assert_memory_equal(size, ((int[]){WIDTH, HEIGHT}), sizeof size);
    assert_near(agreement(&labels, &guide), 1, 0);
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&guide);
    problem_free(&open);
}

TEST(either_order_of_doubles_gives_the_same_labels)
{
    enum { WIDTH = 30, HEIGHT = 20, LABELS = 3 };
    problem patchy = patchy_problem(WIDTH, HEIGHT, LABELS, &(qd_random){7});
    static double planes[LABELS][HEIGHT * WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT * LABELS; i++)
        planes[i % LABELS][i / LABELS] = patchy.costs[i];
    solution expected = solve(context, &patchy);
    qd_image labels;
    patchy.params.channels_first = 1;
    const qd_array costs = {3, QD_F64, (int64_t[]){LABELS, HEIGHT, WIDTH}, NULL, planes};
    assert_ok(qd_label(context, &costs, &patchy.params, NULL, NULL, &labels));
    assert_near(agreement(&labels, &expected.labels), 1, 0);
    qd_image_free(&labels);
    qd_image_free(&expected.labels);
    problem_free(&patchy);
}

static void assert_is_refused(const problem *bad, const char *part)
{
    qd_job *job;
    assert_fails(create_label_job(context, bad, &job), QD_ERROR_ARGUMENT, part);
}

TEST(bad_values_are_refused_by_their_place)
{
    qd_random random = {8};
    problem bad = varied(random_problem(9, 7, 2, &random), 2, &random);
    float *costs = costs_at(&bad, 5, 3);
    costs[1] = NAN;
    assert_is_refused(&bad, "a cost is NaN at row 3, column 5");
    costs[1] = -INFINITY;
    assert_is_refused(&bad, "minus infinity at row 3, column 5");
    costs[0] = costs[1] = INFINITY;
    assert_is_refused(&bad, "no label is allowed at row 3, column 5");
    costs[0] = 0;
    bad.weights[(2 * 9 + 4) * 4 + 1] = -1;
    assert_is_refused(&bad, "a weight is negative at row 2, column 4");
    bad.weights[(2 * 9 + 4) * 4 + 1] = NAN;
    assert_is_refused(&bad, "a weight is NaN at row 2, column 4");
    problem_free(&bad);
}

TEST(wrong_shapes_are_refused_by_their_cause)
{
    for (int labels = 1; labels <= 256; labels += 255) {
        problem bad = random_problem(3, 2, labels, &(qd_random){9});
        assert_is_refused(&bad, "2 to 255 labels");
        problem_free(&bad);
    }
    problem bad = random_problem(9, 7, 4, &(qd_random){9});
    bad.params.weights = &(qd_array){3, QD_F32, (int64_t[]){7, 9, 3}, NULL, bad.costs};
    assert_is_refused(&bad, "2 edges a pixel");
    bad.params.weights = &(qd_array){3, QD_F32, (int64_t[]){9, 7, 2}, NULL, bad.costs};
    assert_is_refused(&bad, "weights are 7x9, and the costs 9x7");
    bad.params.weights = NULL;
    bad.mask = blank_image(9, 8, 1, QD_U8);
    assert_is_refused(&bad, "the mask is 9x8, and must be 9x7");
    problem_free(&bad);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_labels_end_at_the_optimum),
        cmocka_unit_test(the_bound_never_exceeds_the_optimum),
        cmocka_unit_test(a_converged_run_has_proved_its_gap_and_an_early_end_says_so),
        cmocka_unit_test(huge_weights_leave_two_labels_at_the_optimum),
        cmocka_unit_test(rounding_under_a_huge_coupling_is_no_proof),
        cmocka_unit_test(every_optimiser_takes_weights_masks_and_forbidden_labels),
        cmocka_unit_test(the_mean_field_is_near_the_bound_at_any_coupling),
        cmocka_unit_test(no_result_is_above_the_best_single_label),
        cmocka_unit_test(any_number_of_labels_finds_the_patches_as_the_cpu_does),
        cmocka_unit_test(a_guide_draws_the_border_to_its_edge),
        cmocka_unit_test(either_order_of_doubles_gives_the_same_labels),
        cmocka_unit_test(bad_values_are_refused_by_their_place),
        cmocka_unit_test(wrong_shapes_are_refused_by_their_cause),
    };
    return RUN_TESTS(tests);
}
