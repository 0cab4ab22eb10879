/* The mean field's steps on the CPU. The functions mirror the shaders of the same names. */
#include "core/memory.h"
#include "solvers/potts/span.h"
#include "solvers/potts/steps.h"

enum { HALF = QD_SPAN / 2 };

/* A span of a phase's row y lies under a run of the coarser level's pixels in image row y, whose
 * sites take turns between two phases. This is where the even ones, or the odd ones, begin. */
QD_INLINE void *half_span(const qd_lattice *coarse, const qd_planes *planes, int plane, int x,
                          int y)
{
    return qd_pixel_value(coarse, planes, x, y, plane);
}

QD_INLINE void add_limited_costs(const qd_span *span, float limit, float sums[][QD_SPAN])
{
    const int classes = span->lattice->classes;
    float costs[QD_MAX_LABELS][QD_SPAN];
    float least[QD_SPAN] = {0};
    float most[QD_SPAN];
    for (int k = 0; k < classes; k++)
        span_costs(span, k, costs[k]);
    if (span->channels > 0)
        span_least(costs, classes, least);
    EACH_SITE (i)
        most[i] = limit * (float)(span->labels[i] != QD_VOID);
    for (int k = 0; k < classes; k++)
        EACH_SITE (i)
            sums[k][i] += qd_least(costs[k][i] - least[i], most[i]);
}

/* The neighbour of a block that an edge of one of its sites leads to; -1 if it stays inside. */
static int block_neighbour(int phase, int n)
{
    const int x = ((phase & 1) + qd_step_x[n] + 2) / 2 - 1;
    const int y = ((phase >> 1) + qd_step_y[n] + 2) / 2 - 1;
    int found = 7;
    while (found >= 0 && (qd_step_x[found] != x || qd_step_y[found] != y))
        found--;
    return found;
}

QD_VECTORISED static void coarsen_weights(const qd_lattice *fine, const qd_lattice *coarse, int y)
{
    const int pairs = fine->columns / 2;
    /* They are zeros already, but a fresh page that is read before it is written faults twice. */
    for (int i = 0; i < 2 * fine->neighbours; i++)
        memset(half_span(coarse, &coarse->weights, i / 2, i % 2, y), 0,
               (size_t)pairs * sizeof(float));
    for (int phase = 0; phase < QD_PHASES; phase++) {
        for (int n = 0; n < fine->neighbours; n++) {
            const int to = block_neighbour(phase, n);
            if (to < 0)
                continue;
            const float *weights = qd_plane_row(fine, &fine->weights, phase, n, y);
            float *even = half_span(coarse, &coarse->weights, to, 0, y);
            float *odd = half_span(coarse, &coarse->weights, to, 1, y);
#pragma omp simd
            for (int i = 0; i < pairs; i++) {
                even[i] += weights[2 * i];
                odd[i] += weights[2 * i + 1];
            }
        }
    }
}

QD_VECTORISED static void coarsen_row(const qd_lattice *fine, float limit, const qd_lattice *coarse,
                                      int y)
{
    for (int x = 0; x < fine->columns; x += QD_SPAN) {
        float sums[QD_MAX_LABELS][QD_SPAN];
        uint8_t all[QD_SPAN]; /* void only if all four are */
        memset(sums, 0, (size_t)fine->classes * sizeof *sums);
        memset(all, QD_VOID, sizeof all);
        for (int phase = 0; phase < QD_PHASES; phase++) {
            qd_span span;
            span_load(&span, fine, phase, x, y);
            add_limited_costs(&span, limit, sums);
            EACH_SITE (i)
                all[i] &= span.labels[i];
        }
        for (int odd = 0; odd < 2; odd++) {
            uint8_t *labels = qd_pixel_label(coarse, x + odd, y);
            for (int i = 0; i < HALF; i++)
                labels[i] = all[2 * i + odd] == QD_VOID ? QD_VOID : 0;
        }
        for (int k = 0; k < fine->classes; k++) {
            uint16_t *even = half_span(coarse, &coarse->costs, k, x, y);
            uint16_t *odd = half_span(coarse, &coarse->costs, k, x + 1, y);
#pragma omp simd
            for (int i = 0; i < HALF; i++) {
                even[i] = (uint16_t)((qd_bits_of(sums[k][2 * i]) + 0x8000) >> 16);
                odd[i] = (uint16_t)((qd_bits_of(sums[k][2 * i + 1]) + 0x8000) >> 16);
            }
        }
    }
}

static void coarsen(const qd_lattice *fine, float limit, qd_lattice *coarse)
{
#pragma omp parallel for if (qd_is_large(fine))
    for (int y = 0; y < fine->rows; y++) {
        coarsen_row(fine, limit, coarse, y);
        if (fine->weights.data)
            coarsen_weights(fine, coarse, y);
    }
}

static void believe(qd_lattice *lattice, bool certain)
{
    const uint8_t even = (uint8_t)(255 / lattice->classes);
#pragma omp parallel for if (qd_is_large(lattice))
    for (int row = 0; row < QD_PHASES * lattice->rows; row++) {
        const int phase = row % QD_PHASES;
        const uint8_t *labels = qd_label_row(lattice, phase, row / QD_PHASES);
        for (int k = 0; k < lattice->classes; k++) {
            uint8_t *beliefs = qd_plane_row(lattice, &lattice->beliefs, phase, k, row / QD_PHASES);
            for (int x = 0, columns = lattice->columns; x < columns; x++)
                beliefs[x] =
                    (uint8_t)(certain ? (labels[x] == k) * 255 : (labels[x] != QD_VOID) * even);
        }
    }
}

QD_VECTORISED static void inherit_row(const qd_lattice *lattice, const qd_lattice *coarse,
                                      int phase, int y)
{
    const uint8_t *labels = qd_label_row(lattice, phase, y);
    const int pairs = lattice->columns / 2;
    for (int k = 0; k < lattice->classes; k++) {
        const uint8_t *even = half_span(coarse, &coarse->beliefs, k, 0, y);
        const uint8_t *odd = half_span(coarse, &coarse->beliefs, k, 1, y);
        uint8_t *beliefs = qd_plane_row(lattice, &lattice->beliefs, phase, k, y);
#pragma omp simd
        for (int i = 0; i < pairs; i++) {
            beliefs[2 * i] = even[i] & (uint8_t) - (labels[2 * i] != QD_VOID);
            beliefs[2 * i + 1] = odd[i] & (uint8_t) - (labels[2 * i + 1] != QD_VOID);
        }
    }
}

/* Band by band, so that the two levels are never wholly in memory together. */
static void inherit(qd_lattice *lattice, const qd_lattice *coarse, bool consumes)
{
    enum { BAND_ROWS = 128 };
    for (int top = 0; top < lattice->rows; top += BAND_ROWS) {
        const int end = qd_min(top + BAND_ROWS, lattice->rows);
#pragma omp parallel for if (qd_is_large(lattice))
        for (int row = QD_PHASES * top; row < QD_PHASES * end; row++)
            inherit_row(lattice, coarse, row % QD_PHASES, row / QD_PHASES);
        if (consumes)
            qd_drop_pages(coarse->beliefs.data,
                          (size_t)qd_row_index(coarse, &coarse->beliefs, 0, end / 2));
    }
}

QD_INLINE uint16_t sum_of_two(const uint8_t *beliefs, const ptrdiff_t to[2])
{
    return (uint16_t)(beliefs[to[0]] + beliefs[to[1]]);
}

QD_INLINE uint16_t sum_of_four(const uint8_t *beliefs, const ptrdiff_t to[4])
{
    return (uint16_t)(beliefs[to[0]] + beliefs[to[1]] + beliefs[to[2]] + beliefs[to[3]]);
}

/* Subtracts `pull` times the neighbours' beliefs in one label, each times its edge's weight. */
QD_INLINE void subtract_support(const qd_span *span, const uint8_t *beliefs, const qd_ring *ring,
                                float pull, float *values)
{
    const float axis = span->lattice->axis_weight;
    const float diagonal = span->lattice->diagonal_weight;
    if (span->weights) {
        float support[QD_SPAN] = {0};
        for (int first = 0; first < span->lattice->neighbours; first += 2)
            EACH_SITE (i)
                for (int n = first; n < first + 2; n++)
                    support[i] +=
                        span->weights[n * span->plane_stride + i] * (float)beliefs[ring->to[n] + i];
        EACH_SITE (i)
            values[i] -= pull * support[i];
    } else if (span->lattice->neighbours == 6) {
        const float *weights = span->lattice->volume_weights;
        EACH_SITE (i)
            values[i] -= pull * (weights[0] * (float)sum_of_two(beliefs + i, ring->to) +
                                 weights[1] * (float)sum_of_two(beliefs + i, ring->to + 2) +
                                 weights[2] * (float)sum_of_two(beliefs + i, ring->to + 4));
    } else if (axis == diagonal) { /* both are 1, and this usual case converts once */
        EACH_SITE (i)
            values[i] -= pull * (float)(uint16_t)(sum_of_four(beliefs + i, ring->to) +
                                                  sum_of_four(beliefs + i, ring->to + 4));
    } else {
        EACH_SITE (i)
            values[i] -= pull * (axis * (float)sum_of_four(beliefs + i, ring->to) +
                                 diagonal * (float)sum_of_four(beliefs + i, ring->to + 4));
    }
}

QD_WIDELY_VECTORISED static void meanfield_row(const qd_lattice *lattice, const qd_sweep *sweep,
                                               int phase, int y)
{
    const qd_ring ring = ring_of(lattice, &lattice->beliefs, phase);
    const float relaxation = sweep->relaxation;
    const float pull = sweep->beta / 255;
    const int classes = lattice->classes;
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (span_is_void(lattice, phase, x, y))
            continue;
        qd_span span;
        float values[QD_MAX_LABELS][QD_SPAN];
        float scales[QD_SPAN];
        span_load(&span, lattice, phase, x, y);
        prefetch_below(lattice, &lattice->beliefs, phase, x, y);
        prefetch_below(lattice, &lattice->beliefs, phase ^ 2, x, y);
        if (lattice->neighbours == 6)
            prefetch_next_slice(lattice, &lattice->beliefs, phase, x, y);
        uint8_t *beliefs = span_in(&span, &lattice->beliefs);
        for (int k = 0; k < classes; k++) {
            span_costs(&span, k, values[k]);
            subtract_support(&span, beliefs + k * span.plane_stride, &ring, pull, values[k]);
        }
        span_to_odds(values, classes, sweep->temperature, scales);
        EACH_SITE (i)
            scales[i] = (float)((span.labels[i] != QD_VOID) * 255) / scales[i];
        for (int k = 0; k < classes; k++, beliefs += span.plane_stride) {
            EACH_SITE (i) {
                const float old = beliefs[i];
                const float moved = old + relaxation * (values[k][i] * scales[i] - old);
                beliefs[i] = (uint8_t)qd_min(qd_max((int)(moved + 0.5F), 0), 255);
            }
        }
    }
}

static void sweep(qd_lattice *lattice, const qd_sweep *sweep)
{
    for (int first = 0; first < QD_PHASES; first += 2) {
#pragma omp parallel for if (qd_is_large(lattice))
        for (int y = 0; y < lattice->rows; y++)
            for (int phase = first; phase < first + 2; phase++)
                meanfield_row(lattice, sweep, phase, y);
    }
}

QD_VECTORISED static void likeliest_row(const qd_lattice *lattice, int phase, int y)
{
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_choice best;
        choice_start(&best);
        for (int k = 0; k < lattice->classes; k++) {
            const uint8_t *beliefs = qd_plane_row(lattice, &lattice->beliefs, phase, k, y);
            float costs[QD_SPAN];
            EACH_SITE (i)
                costs[i] = -(float)beliefs[x + i];
            choice_consider(&best, k, costs);
        }
        span_relabel(qd_label_row(lattice, phase, y) + x, best.labels);
    }
}

static void likeliest(qd_lattice *lattice)
{
#pragma omp parallel for if (qd_is_large(lattice))
    for (int row = 0; row < QD_PHASES * lattice->rows; row++)
        likeliest_row(lattice, row % QD_PHASES, row / QD_PHASES);
}

const qd_meanfield_steps qd_meanfield_cpu_steps = {coarsen, believe, inherit, sweep, likeliest};
