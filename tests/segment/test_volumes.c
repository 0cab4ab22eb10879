/* Volumes and bands, against the plainest loops. */
#include <math.h>
#include <stdlib.h>

#include "gl/gl.h"
#include "support/volumes.h"

enum { CLASSES = 3, MOST = QD_MAX_COMPONENTS };

typedef struct shape {
    int width, height, depth, bands;
    qd_sample sample;
    bool is_masked;
} shape;

/* The last is too tall for one strip of a texture. */
static const shape shapes[] = {{1, 1, 2, 1, QD_U8},         {67, 9, 5, 1, QD_I16, true},
                               {33, 20, 0, 7, QD_U16},      {12, 8, 7, 7, QD_F32, true},
                               {9, 11, 4, 2, QD_F64, true}, {3, 401, 90, 1, QD_U8}};

static const double SIDES[] = {0.5, 1, 2.5}, BETA = 0.8;

typedef struct scene {
    volume values, labels, mask;
    int bands;
    /* A class's covariance is L L', with this L. */
    double means[CLASSES][MOST], factors[CLASSES][MOST][MOST];
    qd_band_model *model;
} scene;

static void make_model(scene *self, qd_random *random)
{
    const int n = self->bands;
    double table[CLASSES * (1 + MOST) * MOST] = {0};
    for (int k = 0; k < CLASSES; k++) {
        double *rows = table + k * (1 + n) * n;
        for (int i = 0; i < n; i++) {
            rows[i] = self->means[k][i] = 60 + 130 * qd_random_unit(random);
            for (int j = 0; j <= i; j++)
                self->factors[k][i][j] = (i == j ? 70 : -20) + 40 * qd_random_unit(random);
        }
        for (int entry = 0; entry < n * n; entry++)
            for (int m = 0; m < n; m++)
                rows[n + entry] += self->factors[k][entry / n][m] * self->factors[k][entry % n][m];
    }
    assert_ok(qd_band_model_create(context,
                                   &(qd_array){3, QD_F64, QD_SHAPE(CLASSES, 1 + n, n), NULL, table},
                                   NULL, &self->model));
}

/* A mask also leaves out the first column and slice, so that the lattice is a smaller box. */
static scene scene_of(const shape *s, qd_random *random)
{
    scene made = {blank_volume(s->width, s->height, s->depth, s->bands, s->sample),
                  blank_volume(s->width, s->height, s->depth, 1, QD_U8),
                  blank_volume(s->width, s->height, s->depth, 1, QD_U8), s->bands};
    for (size_t i = 0; i < qd_array_count(&made.values.array); i++)
        set_value(&made.values, i, 255 * qd_random_unit(random));
    for (size_t i = 0; i < voxels_in(&made.labels); i++) {
        const qd_voxel at = voxel_of(&made.labels, i);
        const bool takes_part =
            !s->is_masked || (at.x > 0 && at.z > 0 && qd_random_below(random, 5));
        set_value(&made.mask, i, takes_part);
        set_value(&made.labels, i, takes_part ? qd_random_below(random, CLASSES) : QD_NO_LABEL);
    }
    make_model(&made, random);
    return made;
}

static int label_of(const volume *labels, qd_voxel at)
{
    return qd_is_inside(labels->raster.extent, at)
               ? *(uint8_t *)qd_raster_place(&labels->raster, at, 0)
               : QD_NO_LABEL;
}

static double data_term(const scene *self, qd_voxel at, int k)
{
    double white[MOST];
    double cost = 0;
    for (int i = 0; i < self->bands; i++) {
        white[i] = qd_raster_value(&self->values.raster, at, i) - self->means[k][i];
        for (int j = 0; j < i; j++)
            white[i] -= self->factors[k][i][j] * white[j];
        white[i] /= self->factors[k][i][i];
        cost += white[i] * white[i] / 2 + log(self->factors[k][i][i]);
    }
    return cost;
}

static double border_term(const volume *labels, qd_voxel at, int k)
{
    double sum = 0;
    for (int i = 0; i < 27; i++) {
        const int d[] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const int other = label_of(labels, qd_voxel_sum(at, (qd_voxel){d[0], d[1], d[2]}));
        const int steps = abs(d[0]) + abs(d[1]) + abs(d[2]);
        if (other == k || other == QD_NO_LABEL || steps == 0)
            continue;
        sum += !labels->raster.is_volume ? 1
               : steps > 1               ? 0
                                         : SIDES[0] / SIDES[abs(d[1]) + 2 * abs(d[2])];
    }
    return BETA * sum;
}

static void check_sweep(const scene *self, const volume *found)
{
    for (size_t i = 0; i < voxels_in(found); i++) {
        const qd_voxel at = voxel_of(found, i);
        const int label = label_of(found, at);
        assert_int_equal(label == QD_NO_LABEL, label_of(&self->labels, at) == QD_NO_LABEL);
        for (int k = 0; label != QD_NO_LABEL && k < CLASSES; k++)
            assert_true(data_term(self, at, k) + border_term(&self->labels, at, k) >
                        data_term(self, at, label) + border_term(&self->labels, at, label) - 1e-3);
    }
}

static void check_probabilities(const scene *self, const volume *labels, const float *found)
{
    for (size_t i = 0; i < voxels_in(labels); i++) {
        const qd_voxel at = voxel_of(labels, i);
        double odds[CLASSES];
        double sum = 0;
        for (int k = 0; k < CLASSES; k++)
            sum += odds[k] = exp(-data_term(self, at, k) - border_term(labels, at, k));
        for (int k = 0; k < CLASSES; k++)
            assert_near(*found++, label_of(labels, at) == QD_NO_LABEL ? 0 : odds[k] / sum, 1e-3);
    }
}

static void check_scene(const shape *s, qd_random *random)
{
    scene self = scene_of(s, random);
    qd_segment_params params = preset(QD_PRESET_PAPER);
    params.band_model = self.model;
    params.start_array = &self.labels.array;
    params.mask_array = &self.mask.array;
    params.spacing = SIDES;
    params.beta = BETA;
    params.icm_iterations = 1;
    qd_job *job = segmented(&self.values, params);
    volume found = {output_of(job, "labels"), self.labels.raster};
    found.raster.data = found.array.data;
    check_sweep(&self, &found);
    qd_array probabilities = output_of(job, "probabilities");
    check_probabilities(&self, &found, probabilities.data);
    qd_array *arrays[] = {&probabilities, &found.array, &self.values.array, &self.labels.array,
                          &self.mask.array};
    for (int i = 0; i < QD_COUNT(arrays); i++)
        qd_array_free(arrays[i]);
    qd_band_model_destroy(self.model);
    qd_job_destroy(job);
}

/* On OpenGL, with a GPU's packing too. */
TEST(a_sweep_and_its_probabilities_are_the_oracles)
{
    qd_random random = {1};
    for (int densely = 0; densely <= (context->gl != NULL); densely++) {
        if (context->gl)
            qd_gl_set_packing(context->gl, densely);
        for (int i = 0; i < QD_COUNT(shapes); i++)
            check_scene(&shapes[i], &random);
    }
}

TEST(a_volume_of_one_slice_gives_the_pictures_result)
{
    qd_random random = {2};
    volume truth = cell_labels(70, 50, 1, 3, 15, &random);
    volume slice = noisy_bands(&truth, 1, QD_U8, (double[]){60, 100, 140}, 30, &random);
    const qd_image picture = {70, 50, 1, QD_U8, 70, slice.array.data};
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.classes = 3;
    for (params.neighbors = 4; params.neighbors <= 8; params.neighbors += 4) {
        qd_image labels = segment_labels(&picture, &params);
        memcpy(truth.array.data, labels.data, voxels_in(&truth));
        qd_job *job = segmented(&slice, params);
        assert_near(share_right(job, &truth), 1, 0);
        qd_job_destroy(job);
        qd_image_free(&labels);
    }
    qd_array_free(&slice.array);
    qd_array_free(&truth.array);
}

/* With the smallest sample, the classes come from a mosaic of the volume. */
TEST(neighbours_in_other_slices_beat_noise_that_a_slice_cannot)
{
    qd_random random = {3};
    volume truth = cell_labels(64, 64, 36, 2, 24, &random);
    volume values = noisy_bands(&truth, 1, QD_I16, (double[]){-500, -380}, 100, &random);
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.classes = 2;
    params.sample = 1;
    params.statistics = QD_STATISTICS_TILES;
    qd_job *deep = segmented(&values, params);
    params.neighbors = 4;
    qd_job *flat = segmented(&values, params);
    assert_true(share_right(deep, &truth) > 0.985);
    assert_true(1 - share_right(flat, &truth) > 1.3 * (1 - share_right(deep, &truth)));
    qd_job_destroy(flat);
    qd_job_destroy(deep);
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

static double volume_energy(const volume *costs, const volume *labels)
{
    double sum = 0;
    for (size_t i = 0; i < voxels_in(labels); i++) {
        const qd_voxel at = voxel_of(labels, i);
        sum += qd_raster_value(&costs->raster, at, label_of(labels, at)) +
               border_term(labels, at, label_of(labels, at)) / 2;
    }
    return sum;
}

TEST(label_finds_a_small_volumes_optimum)
{
    qd_random random = {4};
    volume costs = blank_volume(2, 2, 3, 2, QD_F32);
    volume labels = blank_volume(2, 2, 3, 1, QD_U8);
    for (size_t i = 0; i < qd_array_count(&costs.array); i++)
        set_value(&costs, i, 4 * qd_random_unit(&random));
    double least = INFINITY;
    for (int bits = 0; bits < 1 << 12; bits++) {
        for (size_t i = 0; i < 12; i++)
            set_value(&labels, i, bits >> i & 1);
        least = fmin(least, volume_energy(&costs, &labels));
    }
    qd_label_params params;
    qd_label_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.volume = 1;
    params.beta = BETA;
    params.spacing = SIDES;
    qd_job *job;
    assert_ok(qd_label_create(context, &costs.array, &params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    qd_array found = output_of(job, "labels");
    labels.raster.data = found.data;
    assert_near(volume_energy(&costs, &labels), least, 1e-4);
    assert_near(energy_of(job), least, 1e-4);
    assert_true(qd_job_report(job)->lower_bound < least + 1e-3);
    qd_job_destroy(job);
    qd_array_free(&found);
    qd_array_free(&labels.array);
    qd_array_free(&costs.array);
}

TEST(the_cpu_takes_over_a_volume_that_no_texture_holds)
{
    if (!context->gl || qd_gl_max_side(context->gl) >= QD_MAX_SIDE)
        skip();
    qd_random random = {5};
    volume truth = cell_labels(1, QD_MAX_SIDE, 2, 2, 20, &random);
    volume values = noisy_bands(&truth, 1, QD_U8, (double[]){50, 200}, 10, &random);
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.classes = 2;
    params.volume = 1;
    qd_context *own = open_context(QD_DEVICE_PREFER_GL);
    qd_job *job;
    assert_ok(qd_segment_create_array(own, &values.array, &params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_int_equal(qd_job_report(job)->device, QD_DEVICE_CPU);
    assert_near(share_right(job, &truth), 1, 0);
    qd_job_destroy(job);
    qd_context_destroy(own);
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

TEST(what_is_beyond_the_limits_is_refused_unread)
{
    const struct {
        int64_t shape[4];
        const char *cause;
    } cases[] = {{{1024, 1024, 1024, 1}, "beyond the limits"},
                 {{2, 2, 2, 513}, "513 bands"},
                 {{512, 512, 512, 33}, "values in all its bands"}};
    qd_segment_params params = preset(QD_PRESET_BEST);
    params.volume = 1;
    for (int i = 0; i < QD_COUNT(cases); i++) {
        qd_job *job;
        const qd_array array = {4, QD_U8, cases[i].shape, NULL, &(uint8_t){0}};
        assert_int_not_equal(qd_segment_create_array(context, &array, &params, &job), QD_OK);
        assert_contains(qd_context_error(context), cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_and_its_probabilities_are_the_oracles),
        cmocka_unit_test(a_volume_of_one_slice_gives_the_pictures_result),
        cmocka_unit_test(neighbours_in_other_slices_beat_noise_that_a_slice_cannot),
        cmocka_unit_test(label_finds_a_small_volumes_optimum),
        cmocka_unit_test(the_cpu_takes_over_a_volume_that_no_texture_holds),
        cmocka_unit_test(what_is_beyond_the_limits_is_refused_unread)};
    return RUN_TESTS(tests);
}
