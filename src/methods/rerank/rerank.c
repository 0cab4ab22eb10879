/* Contextual Spaces re-ranking, as a job: Pisani, Pedronette, Torres and Borin, "Improving the
 * Performance of the Contextual Spaces Re-Ranking Algorithm on Heterogeneous Systems".
 *
 * The diffusion variant is not the paper's. quadrille.h has the maths of both. As in the paper's
 * fastest arrangement, the device computes the distances and the CPU sorts them.
 */
#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "core/simd.h"
#include "engine/job.h"
#include "methods/rerank/graph.h"
#include "methods/rerank/ranks.h"
#include "methods/rerank/steps.h"

#define FIELD(name) offsetof(qd_rerank_params, name)

// clang-format off
static const qd_param declared[] = {
    {"variant", FIELD(variant), QD_PARAM_CHOICE, .choices = "modified|original|diffusion",
     .help = "the paper's, with the neighbours found once or in each round; or the more accurate diffusion"},
    {"first-k", FIELD(first_k), QD_PARAM_INT, 1, 1, 1, 1000,
     .help = "not for diffusion: neighbours in the first round"},
    {"last-k", FIELD(last_k), QD_PARAM_INT, 8, 8, 1, 1000,
     .help = "and in the last; larger classes want more"},
    {"top", FIELD(top), QD_PARAM_INT, 0, 0, 0, 1e9,
     .help = "keep so many of each list, the query included; 0 keeps all"},
    {"neighbors", FIELD(neighbors), QD_PARAM_INT, 10, 10, 1, 300,
     .help = "for diffusion: the size of a neighbourhood; larger classes want more"},
    {"alpha", FIELD(alpha), QD_PARAM_REAL, 0.95, 0.95, 0.1, 1,
     .help = "for diffusion: the share of an affinity that each step passes on"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 2, 2, 1, 100,
     .help = "for diffusion: how often to find the neighbours and diffuse"},
};
// clang-format on

static qd_status check(qd_context *context, const void *given)
{
    const qd_rerank_params *params = given;
    if (params->first_k <= params->last_k)
        return QD_OK;
    return qd_fail(context, QD_ERROR_ARGUMENT, "first-k is %d, which is above last-k, %d",
                   params->first_k, params->last_k);
}

typedef struct reranking {
    qd_job job;
    qd_rerank_params params;
    int first_k, last_k; /* as far as there are other items */
    double scale;        /* a power of two, which keeps squares within a float's range */
    float largest;       /* of the distances that were given, times that */
    const qd_rerank_steps *steps;
    qd_rerank_data data;
    uint64_t *scratch; /* for each thread's sorting */
} reranking;

/* Negative zero becomes zero, whose bits sort first. */
static inline float scaled(float distance, double scale)
{
    return qd_least((float)(distance * scale), FLT_MAX) + 0.0F;
}

QD_VECTORISED static void scale_row(const float *from, int count, double scale, float *to)
{
    for (int i = 0; i < count; i++)
        to[i] = scaled(from[i], scale);
}

typedef enum triangle { NO_TRIANGLE, UPPER, LOWER } triangle;

static bool has_distance(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] > 0)
            return true;
    return false;
}

/* The side of the diagonal that has all the distances, if the other has only zeros. */
static triangle find_triangle(const qd_matrix *distances)
{
    bool has_upper = false;
    bool has_lower = false;
    for (int item = 0; item < distances->count; item++) {
        const float *row = qd_matrix_row(distances, item);
        has_lower = has_lower || has_distance(row, item);
        has_upper = has_upper || has_distance(row + item + 1, distances->count - item - 1);
    }
    return has_upper == has_lower ? NO_TRIANGLE : has_upper ? UPPER : LOWER;
}

/* Fills the empty half of a row of a triangular matrix from the item's column. */
static void mirror_row(const qd_matrix *given, int item, triangle half, double scale, float *row)
{
    const int end = half == UPPER ? item : given->count;
    for (int other = half == UPPER ? 0 : item + 1; other < end; other++)
        row[other] = scaled(qd_matrix_row(given, other)[item], scale);
}

/* Of the rows of one strip. */
static void rank_strip(reranking *self, int first, const qd_ranks *ranks)
{
    const int count = self->data.count;
    const float *strip = self->steps->strip(&self->data, first);
    const bool keeps_distances = self->data.nearest && ranks == &self->data.neighbours;
#pragma omp parallel for num_threads(self->data.threads)
    for (int item = first; item < qd_min(first + QD_STRIP, count); item++) {
        const float *row = strip + (size_t)(item - first) * qd_pitch(count);
        qd_rank(row, item, ranks, self->scratch + 2 * count * omp_get_thread_num());
        for (int c = 0; keeps_distances && c < ranks->length - 1; c++)
            qd_nearest_of(&self->data, item)[c] = row[qd_neighbours_of(&self->data, item)[c]];
    }
}

static void rank_all(reranking *self, const qd_ranks *ranks)
{
    for (int first = 0; first < self->data.count; first += QD_STRIP) {
        self->steps->load(&self->data, first);
        rank_strip(self, first, ranks);
    }
}

static int count_rounds(const reranking *self)
{
    if (self->data.count == 1)
        return 0;
    return self->data.links > 0 ? self->params.iterations : self->last_k - self->first_k + 1;
}

static void note_progress(reranking *self)
{
    qd_report *report = &self->job.report;
    const int rounds = count_rounds(self);
    report->stage = "rerank";
    report->stop = report->iterations == rounds ? QD_STOP_COMPLETED : QD_STOP_NONE;
    report->fraction = rounds > 0 ? (double)report->iterations / rounds : 1;
}

static qd_status open_lists(reranking *self)
{
    qd_context *context = self->job.context;
    qd_rerank_data *data = &self->data;
    const int count = data->count;
    if (self->params.variant != QD_VARIANT_DIFFUSION || count == 1)
        return qd_ranks_create(context, count, self->last_k + 1, &data->neighbours);
    const int listed = qd_min(QD_LISTED_PER_K * self->params.neighbors, count - 1);
    data->links = qd_min(QD_LINKS_PER_K * self->params.neighbors, count - 1);
    QD_TRY(qd_ranks_create(context, count, listed + 1, &data->neighbours));
    data->nearest = calloc((size_t)count * (size_t)listed, sizeof(float));
    data->weights = calloc((size_t)count * (size_t)data->links, sizeof(float));
    data->factors = calloc(qd_pitch(count), sizeof(float));
    return data->nearest && data->weights && data->factors ? QD_OK : qd_out_of_memory(context);
}

static qd_status open_backend(reranking *self, const qd_matrix *given)
{
    const qd_job *job = &self->job;
    const int count = given->count;
    self->steps = job->gl ? &qd_rerank_gl_steps : &qd_rerank_cpu_steps;
    QD_TRY(open_lists(self));
    note_progress(self);
    if (!self->steps->open(&self->data))
        return qd_out_of_memory(job->context);
    const triangle half = find_triangle(given);
    if (half != NO_TRIANGLE)
        qd_notice(job->context, "only the %s triangle of the matrix has distances; it is mirrored",
                  half == UPPER ? "upper" : "lower");
    for (int first = 0; first < count; first += QD_STRIP) {
        float *strip = self->steps->strip(&self->data, first);
#pragma omp parallel for
        for (int row = 0; row < qd_min(QD_STRIP, count - first); row++) {
            float *to = strip + (size_t)row * qd_pitch(count);
            scale_row(qd_matrix_row(given, first + row), count, self->scale, to);
            if (half != NO_TRIANGLE)
                mirror_row(given, first + row, half, self->scale, to);
        }
        rank_strip(self, first, &self->data.neighbours);
        self->steps->store(&self->data, first);
    }
    return QD_OK;
}

static void clear(qd_job *job)
{
    qd_rerank_data *data = &((reranking *)job)->data;
    qd_gl_release_pingpong(data->gl, &data->blocks);
    qd_gl_release(data->gl, data->roots);
    qd_ranks_free(&data->neighbours);
    free(data->nearest);
    free(data->weights);
    free(data->factors);
    free(data->bands);
    free(data->rows);
    free(data->squares);
    free(((reranking *)job)->scratch);
}

static void contextual_round(reranking *self, int round)
{
    if (round > 1 && self->params.variant == QD_VARIANT_ORIGINAL)
        rank_all(self, &self->data.neighbours);
    self->steps->round(&self->data, self->first_k + round - 1);
}

static void diffusion_round(reranking *self, int round)
{
    if (round == 1) {
        qd_find_factors(&self->data, self->largest);
        self->steps->take_roots(&self->data);
        self->scale = 1; /* the roots have no unit */
    }
    rank_all(self, &self->data.neighbours);
    qd_weigh_links(&self->data, &self->params, round == 1);
    self->steps->diffuse(&self->data);
}

static void step(qd_job *job)
{
    reranking *self = (reranking *)job;
    if (self->params.variant == QD_VARIANT_DIFFUSION)
        diffusion_round(self, job->report.iterations);
    else
        contextual_round(self, job->report.iterations);
    note_progress(self);
}

typedef struct extremes {
    uint32_t least, most; /* as bits; the first is of those above 0, less one */
} extremes;

/* As bits, whatever is negative or not finite is above every distance. */
QD_VECTORISED static extremes find_extremes(const float *values, size_t count)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = qd_bits_of(values[i] + 0.0F);
        least = bits - 1 < least ? bits - 1 : least;
        most = bits > most ? bits : most;
    }
    return (extremes){least, most};
}

/* Floats cannot hold the squares of both. A few that vanish do no harm. */
static qd_status check_range(qd_context *context, const qd_matrix *distances, extremes found)
{
    const size_t count = (size_t)distances->count;
    const float floor = qd_float_of(found.most) * 0x1p-112F;
    size_t lost = 0;
    for (size_t i = 0; found.least < qd_bits_of(floor) && i < count * count; i++)
        lost += distances->values[i] > 0 && distances->values[i] < floor;
    if (lost < count)
        return QD_OK;
    return qd_fail(context, QD_ERROR_ARGUMENT,
                   "distances of %g would vanish beside %g; if that stands for infinity, use a "
                   "smaller number",
                   qd_float_of(found.least + 1), qd_float_of(found.most));
}

static qd_status find_scale(reranking *self, const qd_matrix *distances)
{
    qd_context *context = self->job.context;
    const size_t count = (size_t)distances->count;
    const extremes found = find_extremes(distances->values, count * count);
    for (size_t i = 0; found.most > qd_bits_of(FLT_MAX) && i < count * count; i++)
        if (!(distances->values[i] >= 0 && distances->values[i] <= FLT_MAX))
            return qd_fail(context, QD_ERROR_ARGUMENT,
                           "the distance from item %zu to item %zu is %g; it must be finite, and "
                           "not negative",
                           i / count, i % count, distances->values[i]);
    self->scale = found.most > 0 ? ldexp(1, 56 - ilogbf(qd_float_of(found.most))) : 1;
    self->largest = scaled(qd_float_of(found.most), self->scale);
    return check_range(context, distances, found);
}

/* A parameter that the caller changed, and that the variant does not read; or NULL. */
static const char *find_unused(const qd_rerank_params *given)
{
    qd_rerank_params usual;
    qd_rerank_defaults(&usual, sizeof usual, QD_PRESET_BEST);
    if (given->variant == QD_VARIANT_DIFFUSION)
        return given->first_k != usual.first_k ? "first-k"
               : given->last_k != usual.last_k ? "last-k"
                                               : NULL;
    return given->neighbors != usual.neighbors     ? "neighbors"
           : given->alpha != usual.alpha           ? "alpha"
           : given->iterations != usual.iterations ? "iterations"
                                                   : NULL;
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    reranking *self = (reranking *)job;
    qd_context *context = job->context;
    const qd_array *given = &inputs->array;
    if (given->dimensions != 2 || given->shape[0] != given->shape[1])
        return qd_fail(context, QD_ERROR_ARGUMENT, "the distances must be a square matrix");
    QD_TRY(qd_check_count(context, given->shape[0]));
    const qd_matrix *distances = &(qd_matrix){(int)given->shape[0], given->data};
    QD_TRY(find_scale(self, distances));
    const char *unused = find_unused(&self->params);
    if (unused)
        qd_notice(context, "%s changes nothing in this variant", unused);
    self->last_k = qd_min(self->params.last_k, distances->count - 1);
    self->first_k = qd_min(self->params.first_k, self->last_k);

    self->data =
        (qd_rerank_data){distances->count, .gl = job->gl, .threads = omp_get_max_threads()};
    self->scratch =
        calloc(2 * (size_t)distances->count * (size_t)self->data.threads, sizeof(uint64_t));
    return self->scratch ? open_backend(self, distances) : qd_out_of_memory(context);
}

static qd_status make_ranks(qd_job *job, qd_value *out)
{
    reranking *self = (reranking *)job;
    const int count = self->data.count;
    qd_ranks ranks;
    QD_TRY(qd_ranks_create(job->context, count,
                           self->params.top ? qd_min(self->params.top, count) : count, &ranks));
    rank_all(self, &ranks);
    return qd_array_adopt(job->context, ranks.items, QD_I32, 2, QD_SHAPE(count, ranks.length),
                          &out->array);
}

static qd_status make_matrix(qd_job *job, qd_value *out)
{
    reranking *self = (reranking *)job;
    qd_matrix distances;
    const int count = self->data.count;
    QD_TRY(qd_matrix_create(self->job.context, count, &distances));
    for (int first = 0; first < count; first += QD_STRIP) {
        self->steps->load(&self->data, first);
        const float *strip = self->steps->strip(&self->data, first);
        for (int row = 0; row < qd_min(QD_STRIP, count - first); row++)
            scale_row(strip + (size_t)row * qd_pitch(count), count, 1 / self->scale,
                      qd_matrix_row(&distances, first + row));
    }
    return qd_array_adopt(job->context, distances.values, QD_F32, 2, QD_SHAPE(count, count),
                          &out->array);
}

enum { RANKS, DISTANCES };

const qd_description qd_rerank_description = {
    .method = {"rerank", "Retrieval", "Improve search results by what each item's neighbours say"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_rerank_params), check},
    .inputs = {{{"distances", QD_KIND_MATRIX, .help = "from each item to each"}}},
    .outputs = {[RANKS] = {{"ranks", QD_KIND_RANKS, .help = "a ranked list for each item"},
                           make_ranks,
                           .is_timed = true},
                [DISTANCES] = {{"distances", QD_KIND_MATRIX, .help = "the new distances"},
                               make_matrix}},
    .feed = feed,
    .clear = clear,
    .step = step,
    QD_JOB_STRUCT(reranking),
};

void qd_rerank_defaults(qd_rerank_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_rerank_description.table, params, size, preset);
}

qd_status qd_rerank_create(qd_context *context, const qd_matrix *distances,
                           const qd_rerank_params *params, qd_job **job)
{
    if (job)
        *job = NULL;
    QD_TRY(qd_check_matrix(context, distances));
    QD_TRY(qd_job_new(context, &qd_rerank_description, params, job));
    const qd_array given = {2, QD_F32, QD_SHAPE(distances->count, distances->count), NULL,
                            distances->values};
    return qd_job_start(job, &(qd_input){"distances", .array = &given}, 1);
}

/* The output's data, for the caller to free, and the length of its rows. */
static qd_status take_rows(qd_job *job, int output, bool has_place, void **data, int *length)
{
    qd_array array = {0};
    QD_TRY(qd_job_array(job, &qd_rerank_description, output, has_place ? &array : NULL));
    *data = array.data;
    *length = array.shape ? (int)array.shape[1] : 0;
    array.data = NULL;
    qd_array_free(&array);
    return QD_OK;
}

qd_status qd_rerank_ranks(qd_job *job, qd_ranks *ranks)
{
    void *items = NULL;
    int length = 0;
    const qd_status status = take_rows(job, RANKS, ranks, &items, &length);
    if (ranks)
        *ranks = (qd_ranks){items ? ((reranking *)job)->data.count : 0, length, items};
    return status;
}

qd_status qd_rerank_matrix(qd_job *job, qd_matrix *distances)
{
    void *values = NULL;
    int count = 0;
    const qd_status status = take_rows(job, DISTANCES, distances, &values, &count);
    if (distances)
        *distances = (qd_matrix){count, values};
    return status;
}

qd_status qd_rerank(qd_context *context, const qd_matrix *distances, const qd_rerank_params *params,
                    qd_progress_fn progress, void *user, qd_ranks *ranks, qd_matrix *reranked)
{
    qd_job *job = NULL;
    qd_ranks lists = {0};
    qd_matrix matrix = {0};
    qd_status status = qd_rerank_create(context, distances, params, &job);
    if (status == QD_OK)
        status = qd_job_run(job, progress, user);
    if (status == QD_OK && ranks)
        status = qd_rerank_ranks(job, &lists);
    if (status == QD_OK && reranked)
        status = qd_rerank_matrix(job, &matrix);
    if (status != QD_OK)
        qd_ranks_free(&lists);
    qd_job_destroy(job);
    if (ranks)
        *ranks = lists;
    if (reranked)
        *reranked = matrix;
    return status;
}
