/* The structure of photos, and the distances from a query. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/oracle_search.h"
#include "support/scenes.h"

enum { LENGTH = QD_STRUCTURED_LENGTH, COLOURS = QD_DESCRIPTOR_LENGTH, ITEMS = 18 };

static float items[ITEMS][LENGTH];

static void describe_part(const qd_image *photo, int x, int y, int width, int height, float *found)
{
    const qd_image part = qd_image_part(photo, x, y, width, height);
    assert_ok(qd_describe_structure(context, &part, found));
}

/* Item i is a tile of the photo, 100 pixels a side. */
static qd_image describe_tiles(void)
{
    const qd_image photo = load_image(ASSET("coffee.png"));
    for (int i = 0; i < ITEMS; i++)
        describe_part(&photo, i % 6 * 100, i / 6 * 100, 100, 100, items[i]);
    return photo;
}

TEST(the_structure_is_the_oracles_and_follows_the_plain_descriptor)
{
    qd_random random = {5};
    for (int trial = 0; trial < 12; trial++) {
        const int sizes[][2] = {{1, 1}, {3, 40}, {67, 1}, {16, 16}, {53, 38}, {15, 17}};
        qd_image image = noise_image(sizes[trial % 6][0], sizes[trial % 6][1], 1 + trial % 4,
                                     trial == 4 ? QD_F32 : QD_U8, &random);
        float plain[COLOURS];
        float found[LENGTH];
        double expected[LENGTH - COLOURS];
        assert_ok(qd_describe(context, &image, plain));
        assert_ok(qd_describe_structure(context, &image, found));
        oracle_structure(&image, expected);
        assert_memory_equal(found, plain, sizeof plain);
        for (int i = COLOURS; i < LENGTH; i++)
            assert_near(found[i], expected[i - COLOURS], 1e-3);
        qd_image_free(&image);
    }
}

TEST(the_distances_are_the_oracles)
{
    qd_image photo = describe_tiles();
    float queries[6][LENGTH];
    describe_part(&photo, 225, 110, 70, 75, queries[0]);
    describe_part(&photo, 300, 230, 100, 55, queries[1]);
    describe_part(&photo, 550, 250, 50, 50, queries[2]); /* the last window of the last item */
    memcpy(queries[3], items[3], sizeof *items);
    describe_part(&photo, 9, 9, 1, 1, queries[4]);
    describe_part(&photo, 180, 90, 140, 135, queries[5]); /* around an item */
    for (int q = 0; q < QD_COUNT(queries); q++) {
        float distances[ITEMS];
        assert_ok(qd_search(context, queries[q], items[0], ITEMS, distances));
        const int picked[] = {0, 3, 8, 15, ITEMS - 1}; /* the oracle is slow */
        for (int n = 0; n < QD_COUNT(picked); n++)
            assert_near(distances[picked[n]], oracle_search_distance(queries[q], items[picked[n]]),
                        0.02);
    }
    qd_image_free(&photo);
}

TEST(a_grey_brightened_crop_and_its_original_find_each_other)
{
    qd_image photo = describe_tiles();
    qd_image grey = convert_image(&photo, 1, QD_U8);
    for (int y = 0; y < grey.height; y++)
        for (int x = 0; x < grey.width; x++)
            qd_image_set(&grey, x, y, 0, 1.2 * qd_image_get(&grey, x, y, 0) + 10);
    for (int i = 1; i < ITEMS; i += 5) {
        float query[LENGTH];
        float distances[ITEMS];
        describe_part(&grey, i % 6 * 100 + i, i / 6 * 100 + 20 - i, 78, 78, query);
        assert_ok(qd_search(context, query, items[0], ITEMS, distances));
        for (int other = 0; other < ITEMS; other++)
            assert_true(other == i || distances[i] < distances[other]);
        assert_ok(qd_search(context, items[i], query, 1, distances));
        assert_true(distances[0] < 60); /* a stranger is over 100 away */
    }
    qd_image_free(&grey);
    qd_image_free(&photo);
}

/* More than a matrix can have, and several batches on OpenGL. */
TEST(without_structure_a_query_has_l1_distances_to_any_number_of_items)
{
    enum { COUNT = QD_MAX_ITEMS + 3 };
    static float rows[COUNT][2];
    for (int i = 0; i < COUNT; i++)
        memcpy(rows[i], (float[]){(float)i, -3}, sizeof *rows);
    const qd_array all = {2, QD_F32, (int64_t[]){COUNT, 2}, NULL, rows};
    const qd_array one = {1, QD_F32, (int64_t[]){2}, NULL, (float[]){100, 1}};
    qd_input inputs[] = {{"descriptors", .array = &all}, {"query", .array = &one}};
    qd_job *job;
    qd_array distances;
    assert_ok(qd_job_create(context, qd_method_find("distances"), QD_PRESET_BEST, NULL, 0, &job));
    assert_ok(qd_job_feed_inputs(job, inputs, 2));
    assert_ok(qd_job_output_array(job, "distances", &distances));
    assert_true(distances.dimensions == 1 && distances.shape[0] == COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_near(((float *)distances.data)[i], abs(i - 100) + 4, 0);
    qd_array_free(&distances);
    inputs[1].array = &all;
    assert_fails(qd_job_feed_inputs(job, inputs, 2), QD_ERROR_ARGUMENT, "each item has 2");
    qd_job_destroy(job);
    assert_ok(qd_job_create(context, qd_method_find("distances"), QD_PRESET_BEST,
                            &(qd_setting){"structure", "1"}, 1, &job));
    assert_fails(qd_job_feed_inputs(job, inputs, 2), QD_ERROR_ARGUMENT, "these have 2");
    qd_job_destroy(job);
}

TEST(bad_arguments_are_refused)
{
    float query[LENGTH] = {[300] = NAN};
    float distance;
    assert_fails(qd_search(context, query, items[0], 1, &distance), QD_ERROR_ARGUMENT,
                 "value 300 of the query");
    assert_fails(qd_search(context, items[0], query, 1, &distance), QD_ERROR_ARGUMENT,
                 "value 300 of the descriptors");
    assert_int_equal(qd_search(context, NULL, items[0], 1, &distance), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_search(context, items[0], NULL, 1, &distance), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_search(context, items[0], items[0], 0, &distance), QD_ERROR_ARGUMENT);
    assert_int_equal(qd_search(context, items[0], items[0], 1, NULL), QD_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_structure_is_the_oracles_and_follows_the_plain_descriptor),
        cmocka_unit_test(the_distances_are_the_oracles),
        cmocka_unit_test(a_grey_brightened_crop_and_its_original_find_each_other),
        cmocka_unit_test(without_structure_a_query_has_l1_distances_to_any_number_of_items),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return RUN_TESTS(tests);
}
