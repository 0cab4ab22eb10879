/* The distances between descriptors: of each pair here, and from one query in query.c. */
#include <math.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "core/simd.h"
#include "engine/job.h"
#include "methods/describe/bic.h"
#include "methods/distances/query.h"
#include "solvers/blocks/blocks.h"

enum { MOST_VALUES = 8192 };

typedef struct distances_params {
    size_t size;
    int structure;
} distances_params;

static const qd_param declared[] = {
    {"structure", offsetof(distances_params, structure), QD_PARAM_SWITCH,
     .help = "look for the query's structure in parts of each item's, as a search does",
     .needs = "query"}};

typedef struct comparison {
    qd_job job;
    distances_params params;
    const float *descriptors; /* only during a feed */
    int stride;
    int length; /* beyond which all values are zero, as they are for photos */
    qd_matrix matrix;
    qd_array row; /* in its place, with a query */
} comparison;

static const float *descriptor_of(const comparison *self, int item)
{
    return self->descriptors + item * self->stride;
}

/* In groups of `lanes` items, with value n of each side by side. */
static float *interleave(const comparison *self, int lanes)
{
    const int count = self->matrix.count;
    float *values = calloc(((size_t)count + (size_t)lanes) * (size_t)self->length, sizeof *values);
    for (int i = 0; values && i < count; i++)
        for (int n = 0; n < self->length; n++)
            values[(i / lanes * self->length + n) * lanes + i % lanes] = descriptor_of(self, i)[n];
    return values;
}

enum { LANES = 32, ROWS = 32 };

/* ROWS of them at a time, so that a group is read once for all. */
QD_VECTORISED static void compare_rows(const comparison *self, const float *groups, int first)
{
    const int count = self->matrix.count;
    for (int left = 0; left < count; left += LANES) {
        for (int i = first; i < qd_min(first + ROWS, count); i++) {
            const float *group = groups + left * self->length;
            float sums[LANES] = {0};
            for (int n = 0; n < self->length; n++)
#pragma omp simd
                for (int lane = 0; lane < LANES; lane++)
                    sums[lane] += fabsf(group[n * LANES + lane] - descriptor_of(self, i)[n]);
            memcpy(qd_matrix_row(&self->matrix, i) + left, sums,
                   (size_t)qd_min(LANES, count - left) * sizeof *sums);
        }
    }
}

static void compare_on_cpu(const comparison *self, const float *groups)
{
#pragma omp parallel for
    for (int first = 0; first < self->matrix.count; first += ROWS)
        compare_rows(self, groups, first);
}

static bool compare_on_gl(const comparison *self, const float *groups)
{
    qd_gl *gl = self->job.gl;
    const int count = self->matrix.count;
    float *strip = calloc(QD_STRIP * qd_pitch(count), sizeof *strip);
    if (!strip)
        return false;
    qd_texture *values = qd_gl_texture(gl, QD_RGBA32F, self->length, qd_divide_up(count, 4), 0);
    qd_texture *blocks = qd_blocks(gl, count);
    qd_gl_upload(gl, values, 0, groups, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "distances/distances.frag",
                             .inputs = {{"descriptors", values}},
                             .uniforms = {{"count", &self->length}},
                             .target = blocks,
                             .fetches = 2 * self->length});
    for (int i = 0; i < count; i++) {
        if (i % QD_STRIP == 0)
            qd_blocks_read(gl, blocks, count, i, strip);
        memcpy(qd_matrix_row(&self->matrix, i), strip + (size_t)(i % QD_STRIP) * qd_pitch(count),
               (size_t)count * sizeof *strip);
    }
    qd_gl_release(gl, values);
    qd_gl_release(gl, blocks);
    free(strip);
    return true;
}

static qd_status compare(qd_job *job)
{
    const comparison *self = (comparison *)job;
    float *groups = interleave(self, job->gl ? 4 : LANES);
    if (groups && !job->gl)
        compare_on_cpu(self, groups);
    const bool is_done = groups && (!job->gl || compare_on_gl(self, groups));
    free(groups);
    return is_done ? QD_OK : qd_out_of_memory(job->context);
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    comparison *self = (comparison *)job;
    const qd_array *given = &inputs[QD_DESCRIPTORS_INPUT].array;
    if (given->dimensions != 2 || given->shape[1] > MOST_VALUES)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "descriptors are rows of 1 to %d values",
                       MOST_VALUES);
    if (inputs[QD_QUERY_INPUT].is_given)
        return qd_compare_query(job, given, &inputs[QD_QUERY_INPUT].array, self->params.structure,
                                &self->row);
    QD_TRY(qd_check_count(job->context, given->shape[0]));
    QD_TRY(qd_matrix_create(job->context, (int)given->shape[0], &self->matrix));
    self->descriptors = given->data;
    self->stride = (int)given->shape[1];
    self->length = 1;
    for (int i = 0; i < self->matrix.count; i++)
        for (int n = self->length; n < self->stride; n++)
            self->length = descriptor_of(self, i)[n] != 0 ? n + 1 : self->length;
    return compare(job);
}

static void clear(qd_job *job)
{
    qd_matrix_free(&((comparison *)job)->matrix);
    qd_array_free(&((comparison *)job)->row);
}

static qd_status copy_distances(qd_job *job, qd_value *out)
{
    const qd_array *row = &((comparison *)job)->row;
    if (row->data)
        return qd_descriptor_array(job->context, row->data, (int)row->shape[0], &out->array);
    const qd_matrix *own = &((comparison *)job)->matrix;
    const size_t size = (size_t)own->count * (size_t)own->count * sizeof *own->values;
    QD_TRY(qd_array_adopt(job->context, malloc(size), QD_F32, 2, QD_SHAPE(own->count, own->count),
                          &out->array));
    memcpy(out->array.data, own->values, size);
    return QD_OK;
}

/* A pair of items counts as a pixel, and so does each value that is searched for structure. */
static double cost(const void *params, const qd_value *inputs)
{
    if (inputs[QD_QUERY_INPUT].is_given)
        return ((const distances_params *)params)->structure ? 1 : 1.0 / QD_DESCRIPTOR_LENGTH;
    return inputs->array.dimensions == 2
               ? (double)inputs->array.shape[0] / (double)inputs->array.shape[1]
               : 1;
}

const qd_description qd_distances_description = {
    .method = {"distances", "Retrieval", "Find the L1 distances between descriptors"},
    .table = {declared, QD_COUNT(declared), sizeof(distances_params)},
    .inputs = {{{"descriptors", QD_KIND_NUMBERS, .help = "a row of values for each item"}},
               {{"query", QD_KIND_NUMBERS, .help = "one more descriptor, to compare with each item",
                 QD_OPTIONAL}}},
    .outputs = {{{"distances", QD_KIND_MATRIX,
                  .help = "from each item to each; or from the query to each"},
                 copy_distances}},
    .feed = feed,
    .clear = clear,
    .cost = cost,
    .calibrated_as = "index",
    QD_JOB_STRUCT(comparison),
};

qd_status qd_distances(qd_context *context, const float *descriptors, int count, int length,
                       qd_matrix *distances)
{
    if (!distances)
        return qd_null_result(context);
    *distances = (qd_matrix){0};
    QD_TRY(qd_check_count(context, count));
    const qd_array given = {2, QD_F32, QD_SHAPE(count, length), NULL, (void *)descriptors};
    qd_job *job;
    QD_TRY(qd_job_once(context, &qd_distances_description, NULL,
                       &(qd_input){"descriptors", .array = &given}, 1, &job));
    *distances = ((comparison *)job)->matrix;
    ((comparison *)job)->matrix = (qd_matrix){0};
    qd_job_destroy(job);
    return QD_OK;
}

qd_status qd_search(qd_context *context, const float *query, const float *descriptors, int count,
                    float *distances)
{
    if (!distances)
        return qd_null_result(context);
    const qd_array one = {1, QD_F32, QD_SHAPE(QD_STRUCTURED_LENGTH), NULL, (void *)query};
    const qd_array all = {2, QD_F32, QD_SHAPE(count, QD_STRUCTURED_LENGTH), NULL,
                          (void *)descriptors};
    qd_job *job;
    QD_TRY(qd_job_once(
        context, &qd_distances_description, &(distances_params){sizeof(distances_params), 1},
        (qd_input[]){{"descriptors", .array = &all}, {"query", .array = &one}}, 2, &job));
    memcpy(distances, ((comparison *)job)->row.data, (size_t)count * sizeof *distances);
    qd_job_destroy(job);
    return QD_OK;
}
