/* The CPU's counterpart of the shaders' includes: arithmetic on a span of QD_SPAN sites in a row,
 * as loops of fixed length that vectorise. */
#ifndef QD_SOLVERS_POTTS_SPAN_H
#define QD_SOLVERS_POTTS_SPAN_H

#include <float.h>

#include "core/simd.h"
#include "solvers/potts/lattice.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define EACH_SITE(i) _Pragma("omp simd") for (int i = 0; i < QD_SPAN; i++)

typedef struct qd_span {
    const qd_lattice *lattice;
    int phase, x, y;
    int channels;
    ptrdiff_t plane_stride;
    uint8_t *labels;
    const float *costs, *weights; /* the first plane of each, or NULL */
    const uint16_t *coarse_costs;
    float colours[QD_MAX_COMPONENTS][QD_SPAN];
} qd_span;

/* The span's values in the first plane. */
QD_INLINE void *span_in(const qd_span *span, const qd_planes *planes)
{
    if (!planes->data)
        return NULL;
    return (char *)qd_plane_row(span->lattice, planes, span->phase, 0, span->y) +
           (size_t)span->x * planes->value_size;
}

/* A sweep leaves such a span out: a brain fills under half of its box. */
QD_INLINE bool span_is_void(const qd_lattice *lattice, int phase, int x, int y)
{
    uint64_t words[QD_SPAN / 8];
    memcpy(words, qd_label_row(lattice, phase, y) + x, sizeof words);
    return (words[0] & words[1] & words[2] & words[3]) == UINT64_MAX;
}

/* Asks for the same span of the next row. A processor follows only a few streams by itself, and a
 * sweep reads one for each plane. */
QD_INLINE void prefetch_below(const qd_lattice *lattice, const qd_planes *planes, int phase, int x,
                              int y)
{
    enum { LINE = 64 };
    for (int plane = 0; planes->data && plane < planes->count; plane++) {
        const char *below = (char *)qd_plane_row(lattice, planes, phase, plane, y + 1) +
                            (size_t)x * planes->value_size;
        __builtin_prefetch(below, 0, 2);
        if (QD_SPAN * planes->value_size > LINE)
            __builtin_prefetch(below + LINE, 0, 2);
    }
}

/* The same for a span's neighbours in the next slice, which a sweep has not touched yet. */
QD_INLINE void prefetch_next_slice(const qd_lattice *lattice, const qd_planes *planes, int phase,
                                   int x, int y)
{
    prefetch_below(lattice, planes, phase ^ 2, x, y + (lattice->slice_pitch + (phase >> 1)) / 2);
}

QD_INLINE void span_load(qd_span *span, const qd_lattice *lattice, int phase, int x, int y)
{
    span->lattice = lattice;
    span->phase = phase;
    span->x = x;
    span->y = y;
    span->channels = lattice->samples.count;
    span->plane_stride = qd_plane_stride(lattice);
    span->labels = qd_label_row(lattice, phase, y) + x;
    span->costs = lattice->is_coarse ? NULL : span_in(span, &lattice->costs);
    span->coarse_costs = lattice->is_coarse ? span_in(span, &lattice->costs) : NULL;
    span->weights = span_in(span, &lattice->weights);
    prefetch_below(lattice, &lattice->samples, phase, x, y);
    prefetch_below(lattice, &lattice->costs, phase, x, y);
    prefetch_below(lattice, &lattice->weights, phase, x, y);
    for (int c = 0; c < span->channels; c++) {
        const uint16_t *samples = qd_plane_row(lattice, &lattice->samples, phase, c, y);
        EACH_SITE (i)
            span->colours[c][i] = samples[x + i];
    }
}

/* How far a site's neighbours are from it, in some planes. */
typedef struct qd_ring {
    ptrdiff_t to[8];
} qd_ring;

QD_INLINE qd_ring ring_of(const qd_lattice *lattice, const qd_planes *planes, int phase)
{
    qd_ring ring;
    for (int n = 0; n < 8; n++) { /* from a pixel in the second row and column of sites */
        const bool is_across = lattice->neighbours == 6 && n >= 4;
        const int x = 2 + (phase & 1) + (is_across ? 0 : qd_step_x[n]);
        const int y = 2 + (phase >> 1) + qd_step_y[n] * (is_across ? lattice->slice_pitch : 1);
        ring.to[n] = qd_row_index(lattice, planes, qd_phase_of(x, y), y >> 1) + (x >> 1) -
                     (qd_row_index(lattice, planes, phase, 1) + 1);
    }
    return ring;
}

/* Of the edges to neighbour n, on a fine lattice without planes of weights. */
QD_INLINE float span_axis_weight(const qd_span *span, int n)
{
    return span->lattice->neighbours == 6 ? span->lattice->volume_weights[n / 2] : 1;
}

QD_INLINE void span_wide_gaussian(const qd_span *span, const qd_gaussian *g, float *costs)
{
    float offsets[QD_MAX_COMPONENTS][QD_SPAN];
    const float *whitening = g->whitening;
    EACH_SITE (i)
        costs[i] = g->constant;
    for (int c = 0; c < span->channels; c++) {
        float white[QD_SPAN] = {0};
        EACH_SITE (i)
            offsets[c][i] = span->colours[c][i] - g->mean[c];
        for (int other = 0; other <= c; other++, whitening++)
            EACH_SITE (i)
                white[i] += *whitening * offsets[other][i];
        EACH_SITE (i)
            costs[i] += white[i] * white[i];
    }
}

/* Grey and colour have loops of their own, which keep the class in registers. */
QD_INLINE void span_gaussian(const qd_span *span, const qd_gaussian *g, float *costs)
{
    const float *w = g->whitening;
    if (span->channels == 1) {
        EACH_SITE (i) {
            const float first = w[0] * (span->colours[0][i] - g->mean[0]);
            costs[i] = g->constant + first * first;
        }
    } else if (span->channels == 3) {
        EACH_SITE (i) {
            const float red = span->colours[0][i] - g->mean[0];
            const float green = span->colours[1][i] - g->mean[1];
            const float blue = span->colours[2][i] - g->mean[2];
            const float first = w[0] * red;
            const float second = w[1] * red + w[2] * green;
            const float third = w[3] * red + w[4] * green + w[5] * blue;
            costs[i] = g->constant + first * first + (second * second + third * third);
        }
    } else {
        span_wide_gaussian(span, g, costs);
    }
}

/* What it costs for each site to have label k, neighbours aside. */
QD_INLINE void span_costs(const qd_span *span, int k, float *costs)
{
    const ptrdiff_t plane = k * span->plane_stride;
    if (span->channels > 0)
        span_gaussian(span, &span->lattice->gaussians[k], costs);
    else
        EACH_SITE (i)
            costs[i] = 0;
    if (span->costs)
        EACH_SITE (i)
            costs[i] += span->costs[plane + i];
    if (span->coarse_costs)
        EACH_SITE (i)
            costs[i] = qd_float_of((uint32_t)span->coarse_costs[plane + i] << 16);
}

/* The running choice of the cheapest label. The first of equals wins. */
typedef struct qd_choice {
    float costs[QD_SPAN];
    int32_t labels[QD_SPAN];
} qd_choice;

QD_INLINE void choice_start(qd_choice *best)
{
    EACH_SITE (i) {
        best->costs[i] = FLT_MAX;
        best->labels[i] = 0;
    }
}

QD_INLINE void choice_consider(qd_choice *best, int k, const float *costs)
{
    EACH_SITE (i) {
        /* Labels come in rising order. A maximum, unlike a conditional store, has no branch. */
        const int32_t label = costs[i] < best->costs[i] ? k : 0;
        best->labels[i] = label > best->labels[i] ? label : best->labels[i];
        best->costs[i] = qd_least(costs[i], best->costs[i]);
    }
}

/* Stores the chosen labels, except that void sites stay void. Returns how many changed. */
QD_INLINE int span_relabel(uint8_t *stored, const int32_t *chosen)
{
    uint8_t labels[QD_SPAN];
    uint8_t changes = 0;
    for (int i = 0; i < QD_SPAN; i++) {
        const uint8_t label = (uint8_t)chosen[i];
        labels[i] = stored[i] == QD_VOID ? QD_VOID : label;
        changes = (uint8_t)(changes + (labels[i] != stored[i]));
    }
    memcpy(stored, labels, QD_SPAN);
    return changes;
}

QD_INLINE void span_least(float values[][QD_SPAN], int classes, float *least)
{
    EACH_SITE (i)
        least[i] = FLT_MAX;
    for (int k = 0; k < classes; k++)
        EACH_SITE (i)
            least[i] = qd_least(values[k][i], least[i]);
}

/* Replaces each energy U by exp(-U / T), up to a common factor, and gives their sums. The least
 * energy is subtracted first, so a sum is at least 1 however large the energies are. */
QD_INLINE void span_to_odds(float values[][QD_SPAN], int classes, float temperature, float *totals)
{
    const float rate = 1.442695F / temperature;
    float least[QD_SPAN];
    span_least(values, classes, least);
    EACH_SITE (i)
        totals[i] = 0;
    for (int k = 0; k < classes; k++) {
        EACH_SITE (i) {
            values[k][i] = qd_exp2_negative((least[i] - values[k][i]) * rate);
            totals[i] += values[k][i];
        }
    }
}

/* The sum over the sites that are not void. Its order is fixed, whatever the processor. */
QD_INLINE double span_sum(const qd_span *span, const float *values)
{
    float kept[QD_SPAN];
    float lanes[8];
    EACH_SITE (i)
        kept[i] = qd_float_of(qd_bits_of(values[i]) & -(uint32_t)(span->labels[i] != QD_VOID));
    for (int i = 0; i < 8; i++)
        lanes[i] = (kept[i] + kept[i + 8]) + (kept[i + 16] + kept[i + 24]);
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

/* Has `add` add each row of each phase to `count` sums, and adds the rows' sums up in order. */
void qd_sum_rows(const qd_lattice *lattice,
                 void (*add)(const qd_lattice *lattice, const void *user, int phase, int y,
                             double *sums),
                 const void *user, int count, double *sums);

/* Whether a loop over the lattice repays starting threads. */
static inline bool qd_is_large(const qd_lattice *lattice)
{
    return lattice->columns * lattice->rows * lattice->classes > 1 << 12;
}

#endif
