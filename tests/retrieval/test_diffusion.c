/* Re-ranking by diffusion, against the oracle and on awkward matrices. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/matrix.h"
#include "core/numeric.h"
#include "core/random.h"
#include "support/check.h"
#include "support/files.h"
#include "support/oracle_retrieval.h"

enum { MOST = 150, DIMENSIONS = 12 };

static qd_rerank_params diffusion(void)
{
    qd_rerank_params params;
    qd_rerank_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.variant = QD_VARIANT_DIFFUSION;
    return params;
}

static float uniform(qd_random *random)
{
    return (float)qd_random_below(random, 1 << 20) / (1 << 20);
}

/* Between noisy copies of random points. Each `size` items in a row are a class. */
static qd_matrix groups(int count, int size, float noise, uint64_t seed)
{
    qd_random random = {seed};
    float centre[DIMENSIONS] = {0};
    float points[MOST][DIMENSIONS];
    for (int i = 0; i < count; i++)
        for (int d = 0; d < DIMENSIONS; d++) {
            centre[d] = i % size ? centre[d] : uniform(&random);
            points[i][d] = centre[d] + noise * uniform(&random);
        }
    qd_matrix matrix;
    assert_ok(qd_matrix_create(context, count, &matrix));
    for (int i = 0; i < count * count; i++) {
        float sum = 0;
        for (int d = 0; d < DIMENSIONS; d++)
            sum += fabsf(points[i / count][d] - points[i % count][d]);
        matrix.values[i] = sum;
    }
    return matrix;
}

/* Each round starts from our own last matrix, since rounding can change a rank. It frees the
 * matrix. */
static void follow_oracle(qd_matrix matrix, qd_rerank_params params)
{
    static int lists[MOST * MOST];
    static float roots[MOST * MOST];
    static float expected[MOST * MOST];
    const int count = matrix.count;
    qd_job *job;
    assert_ok(qd_rerank_create(context, &matrix, &params, &job));
    oracle_rank(matrix.values, count, lists);
    oracle_roots(matrix.values, count, lists, params.neighbors, roots);
    for (int round = 1; count > 1 && round <= params.iterations; round++) {
        const float *last = round == 1 ? roots : matrix.values;
        oracle_rank(last, count, lists);
        oracle_diffuse(&(oracle_graph){last, lists, count, params.neighbors, round, params.alpha},
                       roots, expected);
        assert_int_equal(qd_job_report(job)->stop, QD_STOP_NONE);
        assert_ok(qd_job_step(job));
        qd_matrix_free(&matrix);
        assert_ok(qd_rerank_matrix(job, &matrix));
        for (int i = 0; i < count * count; i++)
            assert_near(matrix.values[i], expected[i], 2e-5 * expected[i]);
    }
    assert_int_equal(qd_job_report(job)->stop, QD_STOP_COMPLETED);
    qd_job_destroy(job);
    qd_matrix_free(&matrix);
}

TEST(each_round_is_the_oracles)
{
    static const int counts[] = {1, 2, 3, 5, 16, 17, 50, 131};
    qd_random random = {1};
    for (int turn = 0; turn < 3 * QD_COUNT(counts); turn++) {
        qd_rerank_params params = diffusion();
        params.neighbors = (int[]){10, 1, 3, 12}[turn % 4];
        params.alpha = turn % 2 ? 0.5 : 1;
        params.iterations = 1 + turn % 3;
        qd_matrix matrix = groups(counts[turn / 3], 4, 0.7F, (uint64_t)turn);
        for (int i = 0; turn % 3 == 1 && i < matrix.count * matrix.count; i++)
            matrix.values[i] += uniform(&random); /* asymmetric, and with a diagonal */
        follow_oracle(matrix, params);
    }
}

TEST(duplicates_and_odd_scales_are_as_in_the_oracle)
{
    qd_rerank_params params = diffusion();
    params.neighbors = 2;
    follow_oracle(groups(30, 3, 0, 1), params);
    follow_oracle(groups(30, 10, 0, 2), params); /* more duplicates than a list holds */
    qd_matrix matrix = groups(30, 3, 0.5F, 3);
    for (int other = 0; other < 30; other++) {
        qd_matrix_row(&matrix, 4)[other] *= 1e-3F;
        qd_matrix_row(&matrix, 9)[other] *= 1e3F;
        qd_matrix_row(&matrix, 20)[other] *= other == 19 ? 1 : 1e12F;
    }
    follow_oracle(matrix, params);
}

static double map_of(const qd_matrix *matrix, int size, bool diffuses)
{
    int classes[MOST];
    for (int i = 0; i < matrix->count; i++)
        classes[i] = i / size;
    const qd_rerank_params params = diffusion();
    qd_job *job;
    qd_ranks ranks;
    double percent;
    assert_ok(qd_rerank_create(context, matrix, &params, &job));
    if (diffuses)
        assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_rerank_ranks(job, &ranks));
    assert_ok(qd_ranks_score(context, &ranks, classes, &percent));
    qd_ranks_free(&ranks);
    qd_job_destroy(job);
    return percent;
}

TEST(one_setting_improves_both_pairs_and_large_classes)
{
    qd_matrix pairs = groups(MOST, 2, 0.65F, 1);
    qd_matrix classes = groups(MOST, 25, 1.1F, 2);
    assert_true(map_of(&pairs, 2, true) > map_of(&pairs, 2, false));
    assert_true(map_of(&classes, 25, true) > map_of(&classes, 25, false) + 10);
    qd_matrix_free(&pairs);
    qd_matrix_free(&classes);
}

TEST(equal_distances_stay_in_the_order_of_the_items)
{
    enum { COUNT = 40 };
    const qd_rerank_params params = diffusion();
    float values[COUNT * COUNT];
    for (int distance = 0; distance < 2; distance++) {
        for (int i = 0; i < COUNT * COUNT; i++)
            values[i] = i / COUNT == i % COUNT ? 0 : 7 * (float)distance;
        qd_ranks ranks;
        assert_ok(
            qd_rerank(context, &(qd_matrix){COUNT, values}, &params, NULL, NULL, &ranks, NULL));
        for (int query = 0; query < COUNT; query++)
            for (int place = 1; place < COUNT; place++)
                assert_int_equal(qd_ranks_list(&ranks, query)[place], place - (place <= query));
        qd_ranks_free(&ranks);
    }
}

/* Items 0 and 1 have the same neighbours, and items from 35 on can reach only each other. */
static bool is_barred(int item, int other)
{
    return item + other == 1 || (item < 35) != (other < 35);
}

TEST(pairs_that_are_not_to_be_found_stay_last)
{
    enum { COUNT = 40 };
    const qd_rerank_params params = diffusion();
    qd_matrix matrix = groups(COUNT, 5, 0.3F, 4);
    for (int i = 0; i < COUNT * COUNT; i++)
        matrix.values[i] = is_barred(i / COUNT, i % COUNT) ? 1e15F : matrix.values[i];
    qd_ranks ranks;
    assert_ok(qd_rerank(context, &matrix, &params, NULL, NULL, &ranks, NULL));
    for (int query = 0; query < COUNT; query++) {
        const int *list = qd_ranks_list(&ranks, query);
        for (int place = 1; place < COUNT; place++)
            assert_true(is_barred(query, list[place - 1]) <= is_barred(query, list[place]));
        assert_int_equal(list[3] / 5, query / 5);
    }
    qd_ranks_free(&ranks);
    qd_matrix_free(&matrix);
}

TEST(the_unit_of_distance_changes_nothing)
{
    static const float units[] = {1, 0x1p-100F, 0x1p110F};
    const qd_rerank_params params = diffusion();
    qd_matrix results[3];
    for (int i = 0; i < 3; i++) {
        qd_matrix matrix = groups(20, 4, 0.7F, 5);
        for (int n = 0; n < 20 * 20; n++)
            matrix.values[n] *= units[i];
        assert_ok(qd_rerank(context, &matrix, &params, NULL, NULL, NULL, &results[i]));
        assert_memory_equal(results[i].values, results[0].values, sizeof(float[20][20]));
        qd_matrix_free(&matrix);
    }
    for (int i = 0; i < 3; i++)
        qd_matrix_free(&results[i]);
}

TEST(a_parameter_of_another_variant_gives_a_notice)
{
    char notice[256] = "";
    qd_context *listening = listening_context(notice);
    const qd_matrix matrix = {2, (float[]){0, 1, 1, 0}};
    qd_rerank_params params = diffusion();
    params.alpha = 0.5;
    assert_int_equal(qd_rerank(listening, &matrix, &params, NULL, NULL, NULL, NULL), QD_OK);
    assert_string_equal(notice, "");
    params.last_k = 3;
    assert_int_equal(qd_rerank(listening, &matrix, &params, NULL, NULL, NULL, NULL), QD_OK);
    assert_contains(notice, "last-k changes nothing");
    params.variant = QD_VARIANT_MODIFIED;
    assert_int_equal(qd_rerank(listening, &matrix, &params, NULL, NULL, NULL, NULL), QD_OK);
    assert_contains(notice, "alpha changes nothing");
    qd_context_destroy(listening);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_round_is_the_oracles),
        cmocka_unit_test(duplicates_and_odd_scales_are_as_in_the_oracle),
        cmocka_unit_test(one_setting_improves_both_pairs_and_large_classes),
        cmocka_unit_test(equal_distances_stay_in_the_order_of_the_items),
        cmocka_unit_test(pairs_that_are_not_to_be_found_stay_last),
        cmocka_unit_test(the_unit_of_distance_changes_nothing),
        cmocka_unit_test(a_parameter_of_another_variant_gives_a_notice),
    };
    return RUN_TESTS(tests);
}
