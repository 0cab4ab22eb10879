/* Tables and models, in the input's own units. */
#include <math.h>
#include <stdlib.h>

#include "support/volumes.h"

enum { BANDS = 2, REGION_COLUMNS = 13 + BANDS };

static const double SIDES[] = {0.5, 2, 3};

static void check_classes(const volume *values, const uint8_t *labels, const qd_array *table,
                          double size)
{
    const double *row = table->data;
    assert_true(table->shape[0] == 3 && table->shape[1] == 4 + 2 * BANDS);
    for (int k = 0; k < 3; k++, row += table->shape[1]) {
        double sums[2 + 2 * BANDS] = {0};
        for (size_t i = 0; i < voxels_in(values); i++) {
            sums[0] += labels[i] == k;
            sums[1] += labels[i] != QD_NO_LABEL;
            for (size_t n = 0; labels[i] == k && n < 2 * BANDS; n++)
                sums[2 + n] +=
                    pow(qd_array_value(&values->array, BANDS * i + n / 2), n % 2 ? 2 : 1);
        }
        assert_true(row[0] == k && row[1] == sums[0] && row[2] == sums[0] / sums[1] &&
                    row[3] == sums[0] * size);
        for (int n = 0; n < 2 * BANDS; n += 2) {
            assert_near(row[4 + n], sums[2 + n] / sums[0], 1e-9);
            assert_near(row[5 + n], sqrt(sums[3 + n] / sums[0] - row[4 + n] * row[4 + n]), 1e-6);
        }
    }
}

/* Lists the region of that voxel, and takes it out of the labels. Returns its size. */
static size_t flood(const volume *values, uint8_t *labels, size_t first, size_t *list)
{
    const qd_extent extent = values->raster.extent;
    const int label = labels[first];
    size_t count = 0;
    labels[list[count++] = first] = QD_NO_LABEL;
    for (size_t next = 0; next < count; next++) {
        for (int i = 0; i < 27; i++) {
            const qd_voxel step = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            const qd_voxel at = qd_voxel_sum(voxel_of(values, list[next]), step);
            const bool is_neighbour =
                !values->raster.is_volume || abs(step.x) + abs(step.y) + abs(step.z) == 1;
            if (is_neighbour && qd_is_inside(extent, at) &&
                labels[qd_voxel_index(extent, at)] == label)
                labels[list[count++] = qd_voxel_index(extent, at)] = QD_NO_LABEL;
        }
    }
    return count;
}

/* From the centre's columns on. */
static void check_region(const volume *values, const size_t *list, size_t count, const double *row)
{
    for (int column = 0; column < 3 + BANDS; column++) {
        double sum = 0;
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const qd_voxel at = voxel_of(values, list[i]);
            const double value = column < 3 ? (int[]){at.x, at.y, at.z}[column]
                                            : qd_raster_value(&values->raster, at, column - 3);
            sum += value;
            low = fmin(low, value);
            high = fmax(high, value);
        }
        assert_near(row[column < 3 ? column : column + 6], sum / (double)count, 1e-9);
        assert_true(column >= 3 || (row[3 + column] == low && row[6 + column] == high - low + 1));
    }
}

static void check_regions(const volume *values, uint8_t *labels, const qd_array *table, double size)
{
    size_t *list = calloc(voxels_in(values), sizeof *list);
    const double *row = table->data;
    int regions = 0;
    assert_int_equal(table->shape[1], REGION_COLUMNS);
    for (size_t i = 0; i < voxels_in(values); i++) {
        if (labels[i] == QD_NO_LABEL)
            continue;
        assert_true(++regions <= table->shape[0] && row[0] == regions && row[1] == labels[i]);
        const size_t count = flood(values, labels, i, list);
        assert_true(row[2] == (double)count && row[3] == (double)count * size);
        check_region(values, list, count, row + 4);
        row += REGION_COLUMNS;
    }
    assert_true(regions == table->shape[0] && regions > 50);
    free(list);
}

/* With no smoothing the regions are many, and of every shape. */
TEST(the_tables_are_those_of_a_flood_fill)
{
    qd_random random = {1};
    for (int depth = 0; depth <= 6; depth += 6) {
        volume truth = cell_labels(depth ? 20 : 300, 12, depth, 3, 8, &random);
        volume values =
            noisy_bands(&truth, BANDS, QD_I16, (double[]){-300, 5, 0, 5, 300, 5}, 200, &random);
        for (size_t i = 0; i < voxels_in(&values); i++)
            if (i % 11 == 0 || voxel_of(&values, i).y == 0)
                set_value(&values, BANDS * i, -9999);
        qd_segment_params params = preset(QD_PRESET_BEST);
        params.classes = 3;
        params.estimate = QD_ESTIMATE_KMEANS;
        params.optimize = QD_OPTIMIZE_NONE;
        params.spacing = SIDES;
        params.nodata = &(double){-9999};
        qd_job *job = segmented(&values, params);
        qd_array outputs[] = {output_of(job, "labels"), output_of(job, "class_table"),
                              output_of(job, "regions"), truth.array, values.array};
        assert_int_equal(*(uint8_t *)outputs[0].data, QD_NO_LABEL);
        check_classes(&values, outputs[0].data, &outputs[1], depth ? 3 : 1);
        check_regions(&values, outputs[0].data, &outputs[2], depth ? 3 : 1);
        for (int i = 0; i < QD_COUNT(outputs); i++)
            qd_array_free(&outputs[i]);
        qd_job_destroy(job);
    }
}

/* The first class's first channel is its bands' means, projected. */
static void assert_first_mean(const qd_band_model *model, const qd_array *classes, qd_job *job)
{
    qd_array table = output_of(job, "class_table");
    qd_array projection;
    assert_ok(qd_band_model_projection(context, model, &projection));
    double sum = 0;
    for (size_t band = 0; band < (size_t)projection.shape[1]; band++)
        sum += qd_array_value(&projection, band) * qd_array_value(&table, 4 + 2 * band);
    assert_near(qd_array_value(classes, 0), sum, 0.005 * fabs(sum));
    qd_array_free(&projection);
    qd_array_free(&table);
}

/* Returns the classes as they are in the file. */
static qd_array check_model_file(const volume *values, const volume *truth, int format)
{
    qd_segment_params params = preset(QD_PRESET_BEST);
    qd_band_model *models[2];
    qd_array classes;
    params.classes = 2;
    qd_job *first = segmented(values, params);
    assert_ok(qd_job_output_model(first, "model", &models[0]));
    assert_ok(qd_band_model_save(context, "model.json", models[0]));
    assert_ok(qd_band_model_load(context, "model.json", &models[1]));
    assert_int_equal(qd_band_model_format(models[1]), format);
    assert_int_equal(qd_model_load(context, "model.json", &(qd_model){0}) == QD_OK, format == 1);
    params.band_model = models[1];
    qd_job *second = segmented(values, params);
    assert_near(share_right(second, truth), share_right(first, truth), 0.002);
    assert_true(fabs(share_right(first, truth) - 0.5) > 0.49);
    assert_near(energy_of(second), energy_of(first), 1e-3 * fabs(energy_of(first)));
    assert_ok(qd_band_model_classes(context, models[1], &classes));
    assert_first_mean(models[1], &classes, first);
    qd_band_model_destroy(models[0]);
    qd_band_model_destroy(models[1]);
    qd_job_destroy(second);
    qd_job_destroy(first);
    return classes;
}

TEST(a_model_is_in_the_inputs_units_and_of_format_1_where_that_is_enough)
{
    const struct {
        int bands;
        qd_sample sample;
        double first, gap;
        int format;
    } cases[] = {{1, QD_U8, 50, 60, 1},
                 {1, QD_I16, -1000, 600, 2},
                 {2, QD_F32, 1e-4, 6e-5, 2},
                 {12, QD_U16, 900, 600, 2}};
    qd_random random = {2};
    volume truth = cell_labels(24, 24, 8, 2, 10, &random);
    for (int i = 0; i < QD_COUNT(cases); i++) {
        const int bands = cases[i].bands;
        double means[24];
        for (int n = 0; n < 2 * bands; n++)
            means[n] = cases[i].first + (n >= bands) * cases[i].gap;
        volume values =
            noisy_bands(&truth, bands, cases[i].sample, means, cases[i].gap / 6, &random);
        qd_array classes = check_model_file(&values, &truth, cases[i].format);
        const double *found = classes.data;
        assert_int_equal(classes.shape[2], qd_min(bands, 6));
        if (bands <= QD_MAX_COMPONENTS) {
            assert_near(found[0], cases[i].first, cases[i].gap / 50);
            assert_near(sqrt(found[bands]), cases[i].gap / 6, cases[i].gap / 50);
        }
        qd_array_free(&classes);
        qd_array_free(&values.array);
    }
    qd_array_free(&truth.array);
}

TEST(a_picture_in_a_texture_has_the_same_tables)
{
    qd_image photo = load_image(ASSET("coffee.png"));
    const qd_image part = qd_image_part(&photo, 100, 100, 90, 60);
    const qd_setting tiles = {"statistics", "tiles"};
    qd_array tables[2];
    qd_frame *frame;
    qd_job *jobs[2];
    assert_ok(qd_frame_create(context, &frame));
    assert_ok(qd_job_create(context, qd_method_find("filter"), QD_PRESET_BEST,
                            &(qd_setting){"median", "1"}, 1, &jobs[0]));
    assert_ok(qd_job_feed(jobs[0], &part));
    assert_ok(qd_job_output_frame(jobs[0], NULL, frame));
    qd_image filtered;
    assert_ok(qd_job_picture(jobs[0], &filtered));
    assert_ok(
        qd_job_create(context, qd_method_find("segment"), QD_PRESET_BEST, &tiles, 1, &jobs[1]));
    for (int i = 0; i < 2; i++) {
        assert_ok(qd_job_feed_inputs(
            jobs[1], &(qd_input){"image", i ? &filtered : NULL, i ? NULL : frame}, 1));
        assert_ok(qd_job_run(jobs[1], NULL, NULL));
        tables[i] = output_of(jobs[1], "regions");
    }
    assert_int_equal(qd_array_count(&tables[0]), qd_array_count(&tables[1]));
    assert_memory_equal(tables[0].data, tables[1].data, qd_array_count(tables) * sizeof(double));
    assert_ok(qd_job_skip_output(jobs[1], "regions"));
    qd_array_free(&tables[0]);
    assert_fails(qd_job_output_array(jobs[1], "regions", &tables[0]), QD_ERROR_ARGUMENT, "forgone");
    qd_array_free(&tables[1]);
    qd_job_destroy(jobs[0]);
    qd_job_destroy(jobs[1]);
    qd_frame_destroy(frame);
    qd_image_free(&filtered);
    qd_image_free(&photo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_are_those_of_a_flood_fill),
        cmocka_unit_test(a_model_is_in_the_inputs_units_and_of_format_1_where_that_is_enough),
        cmocka_unit_test(a_picture_in_a_texture_has_the_same_tables)};
    return RUN_TESTS(tests);
}
