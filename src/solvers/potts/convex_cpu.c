/* The convex relaxation's steps on the CPU. The functions mirror the shaders of the same names. */
#include "solvers/potts/span.h"
#include "solvers/potts/steps.h"

enum { BAND_ROWS = 32 }; /* of the image, that one thread goes down */

static bool reserve(const qd_lattice *lattice, qd_relaxation *self)
{
    const int edges = lattice->neighbours / 2;
    return qd_activity_create(lattice, &self->activity) &&
           qd_planes_create(lattice, &self->shares, 2 * lattice->classes, sizeof(uint16_t)) &&
           qd_planes_create(lattice, &self->duals, edges * lattice->classes, sizeof(int16_t));
}

static void start_shares(const qd_lattice *lattice, qd_relaxation *self, float doubt)
{
    const int other = (int)(doubt / (float)lattice->classes * QD_SHARE_ONE);
    const int own = QD_SHARE_ONE - (lattice->classes - 1) * other;
    qd_activate_all(lattice, &self->activity);
#pragma omp parallel for if (qd_is_large(lattice))
    for (int row = 0; row < QD_PHASES * lattice->rows; row++) {
        const int phase = row % QD_PHASES;
        const int y = row / QD_PHASES;
        const uint8_t *labels = qd_label_row(lattice, phase, y);
        for (int k = 0; k < lattice->classes; k++) {
            uint16_t *shares = qd_plane_row(lattice, &self->shares, phase, 2 * k, y);
            uint16_t *extrapolated = shares + qd_plane_stride(lattice);
            for (int x = 0, columns = lattice->columns; x < columns; x++) {
                shares[x] = (uint16_t)(labels[x] == k ? own : other);
                extrapolated[x] = (uint16_t)((labels[x] != QD_VOID) *
                                             (QD_EXTRAPOLATED_ZERO + ((shares[x] + 4) >> 3)));
            }
        }
    }
}

static void zero_duals(const qd_lattice *lattice, qd_relaxation *self)
{
    if (self->activity.turn > 0) /* new pages are zeros, and need not be touched */
        memset(self->duals.data, 0, qd_planes_size(lattice, &self->duals));
}

QD_INLINE int16_t least_short(int16_t a, int16_t b)
{
    return (int16_t)(a < b ? a : b);
}

QD_INLINE int16_t most_short(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

QD_INLINE void step_duals(const int16_t *restrict own, const int16_t *restrict other, int16_t one,
                          int16_t *restrict duals, uint16_t *restrict changes)
{
    EACH_SITE (i) {
        /* 0 if either site is void, since any other share is above it. */
        const int16_t most = (int16_t)(least_short(own[i], other[i]) > 0 ? one : 0);
        const int16_t moved = (int16_t)(duals[i] + own[i] - other[i]);
        const int16_t held = least_short(most_short(moved, (int16_t)-most), most);
        changes[i] |= (uint16_t)(held ^ duals[i]);
        duals[i] = held;
    }
}

QD_VECTORISED static void dual_row(const qd_lattice *lattice, const qd_relaxation *self, int phase,
                                   int y)
{
    const qd_ring ring = ring_of(lattice, &self->shares, phase);
    const ptrdiff_t stride = qd_plane_stride(lattice);
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (!qd_is_active(&self->activity, phase, x, y))
            continue;
        prefetch_below(lattice, &self->duals, phase, x, y);
        prefetch_below(lattice, &self->shares, phase, x, y);
        uint16_t changes[QD_SPAN] = {0};
        int16_t *duals = (int16_t *)qd_plane_row(lattice, &self->duals, phase, 0, y) + x;
        const int16_t *own = (int16_t *)qd_plane_row(lattice, &self->shares, phase, 1, y) + x;
        for (int k = 0; k < lattice->classes; k++, own += 2 * stride)
            for (int n = 0; n < lattice->neighbours; n += 2, duals += stride)
                step_duals(own, own + ring.to[n], (int16_t)self->dual_one, duals, changes);
        qd_note_changes(&self->activity, phase, x, y, changes);
    }
}

/* What a label's duals of a volume's three edges add at each site, less their unit. */
QD_INLINE void sum_volume_duals(const qd_span *span, const int16_t *duals, const qd_ring *ring,
                                float *sums)
{
    const ptrdiff_t stride = span->plane_stride;
    for (int n = 0; n < 6; n += 2, duals += stride) {
        const int16_t *in = duals + ring->to[n + 1];
        const float *w = span->weights ? span->weights + n * stride : NULL;
        const float weight = span_axis_weight(span, n);
        if (w)
            EACH_SITE (i)
                sums[i] += w[i] * (float)duals[i] - w[stride + i] * (float)in[i];
        else
            EACH_SITE (i)
                sums[i] += weight * (float)(int16_t)(duals[i] - in[i]);
    }
}

/* A label's cost, plus what its duals add at each site. */
QD_INLINE void reduced_costs(const qd_span *span, const qd_relaxation *self, const qd_ring *ring,
                             int k, float *costs)
{
    const int neighbours = span->lattice->neighbours;
    const ptrdiff_t stride = span->plane_stride;
    const int16_t *duals = (int16_t *)qd_plane_row(span->lattice, &self->duals, span->phase,
                                                   k * (neighbours / 2), span->y) +
                           span->x;
    const float unit = self->beta / 2 / (float)self->dual_one;
    float sums[QD_SPAN] = {0};
    if (neighbours == 6)
        sum_volume_duals(span, duals, ring, sums);
    for (int n = 0; neighbours != 6 && n < neighbours; n += 4, duals += 2 * stride) {
        const int16_t *out[] = {duals, duals + stride};
        const int16_t *in[] = {duals + ring->to[n + 1], duals + stride + ring->to[n + 3]};
        const float *w = span->weights ? span->weights + n * stride : NULL;
        if (w)
            EACH_SITE (i)
                sums[i] +=
                    (w[i] * (float)out[0][i] - w[stride + i] * (float)in[0][i]) +
                    (w[2 * stride + i] * (float)out[1][i] - w[3 * stride + i] * (float)in[1][i]);
        else
            EACH_SITE (i)
                sums[i] += (float)(int16_t)(out[0][i] - in[0][i] + out[1][i] - in[1][i]);
    }
    span_costs(span, k, costs);
    EACH_SITE (i)
        costs[i] += unit * sums[i];
}

QD_INLINE void step_lengths(const qd_span *span, const qd_relaxation *self, float *lengths)
{
    const float usual = qd_site_weight(span->lattice);
    const float scale = (float)self->dual_one / QD_EXTRAPOLATED_ONE / self->beta;
    float sums[QD_SPAN] = {0};
    for (int n = 0; span->weights && n < span->lattice->neighbours; n++)
        EACH_SITE (i)
            sums[i] += span->weights[n * span->plane_stride + i];
    const float least = span->weights ? QD_LEAST_SITE_WEIGHT * usual : usual;
    EACH_SITE (i)
        lengths[i] = scale / qd_most(sums[i], least);
}

/* The level above which the values' excesses add up to 1, by Newton's method from below. */
QD_INLINE void simplex_levels(float values[][QD_SPAN], int classes, float *levels)
{
    EACH_SITE (i)
        levels[i] = -FLT_MAX;
    for (int k = 0; k < classes; k++)
        EACH_SITE (i)
            levels[i] = qd_most(values[k][i] - 1, levels[i]);
    for (int round = 0, unsettled = 1; unsettled && round < qd_min(classes - 1, QD_SIMPLEX_ROUNDS);
         round++) {
        float excess[QD_SPAN] = {0};
        int32_t above[QD_SPAN] = {0};
        for (int k = 0; k < classes; k++) {
            EACH_SITE (i) {
                excess[i] += qd_most(values[k][i] - levels[i], 0);
                above[i] += values[k][i] > levels[i];
            }
        }
        unsettled = 0;
        for (int i = 0; i < QD_SPAN; i++) {
            levels[i] += (excess[i] - 1) / (float)qd_max(above[i], 1);
            unsettled |= above[i] > 2; /* one round is exact for two */
        }
    }
}

QD_INLINE void store_shares(const qd_span *span, const float *values, const float *levels,
                            uint16_t *restrict shares, uint16_t *restrict changes)
{
    uint16_t *restrict extrapolated = shares + span->plane_stride;
    EACH_SITE (i) {
        const float excess = qd_saturate(values[i] - levels[i]);
        const int32_t share = (int32_t)(excess * QD_SHARE_ONE + 0.5F);
        const int32_t ahead = (2 * share - shares[i] + 8 * QD_EXTRAPOLATED_ZERO + 4) >> 3;
        const uint16_t present = (uint16_t) - (span->labels[i] != QD_VOID);
        changes[i] |= (uint16_t)(((share ^ shares[i]) | (ahead ^ extrapolated[i])) & present);
        shares[i] = (uint16_t)share;
        extrapolated[i] = (uint16_t)ahead & present;
    }
}

QD_WIDELY_VECTORISED static void primal_row(const qd_lattice *lattice, const qd_relaxation *self,
                                            int phase, int y)
{
    const qd_ring ring = ring_of(lattice, &self->duals, phase);
    const int classes = lattice->classes;
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (!qd_is_active(&self->activity, phase, x, y))
            continue;
        qd_span span;
        uint16_t changes[QD_SPAN] = {0};
        float values[QD_MAX_LABELS][QD_SPAN];
        float lengths[QD_SPAN];
        float levels[QD_SPAN];
        span_load(&span, lattice, phase, x, y);
        step_lengths(&span, self, lengths);
        uint16_t *shares = span_in(&span, &self->shares);
        for (int k = 0; k < classes; k++) {
            reduced_costs(&span, self, &ring, k, values[k]);
            EACH_SITE (i)
                values[k][i] =
                    (float)shares[2 * k * span.plane_stride + i] * (1.0F / QD_SHARE_ONE) -
                    lengths[i] * values[k][i];
        }
        simplex_levels(values, classes, levels);
        for (int k = 0; k < classes; k++, shares += 2 * span.plane_stride)
            store_shares(&span, values[k], levels, shares, changes);
        qd_note_changes(&self->activity, phase, x, y, changes);
    }
}

static void step_image_row(const qd_lattice *lattice, const qd_relaxation *self, int y,
                           void (*step)(const qd_lattice *, const qd_relaxation *, int, int))
{
    step(lattice, self, qd_phase_of(0, y), y >> 1);
    step(lattice, self, qd_phase_of(1, y), y >> 1);
}

static void step_all_rows(const qd_lattice *lattice, const qd_relaxation *self,
                          void (*step)(const qd_lattice *, const qd_relaxation *, int, int))
{
#pragma omp parallel for schedule(dynamic, BAND_ROWS) if (qd_is_large(lattice))
    for (int y = 0; y < lattice->height; y++)
        step_image_row(lattice, self, y, step);
}

/* A row's duals need the old shares of the row below, and its shares the new duals of the row
 * above. So both steps go down a band together, while the row is in the cache, once each band's
 * last duals are done. In a volume they need other slices too, and go one after the other. */
static void iterate(const qd_lattice *lattice, qd_relaxation *self)
{
    const int height = lattice->height;
    self->activity.turn++;
    if (lattice->neighbours == 6) {
        step_all_rows(lattice, self, dual_row);
        step_all_rows(lattice, self, primal_row);
        return;
    }
#pragma omp parallel if (qd_is_large(lattice))
    {
#pragma omp for
        for (int top = 0; top < height; top += BAND_ROWS)
            step_image_row(lattice, self, qd_min(top + BAND_ROWS, height) - 1, dual_row);
#pragma omp for
        for (int top = 0; top < height; top += BAND_ROWS) {
            for (int y = top, last = qd_min(top + BAND_ROWS, height) - 1; y <= last; y++) {
                if (y < last)
                    step_image_row(lattice, self, y, dual_row);
                step_image_row(lattice, self, y, primal_row);
            }
        }
    }
}

QD_VECTORISED static void bound_row(const qd_lattice *lattice, const void *user, int phase, int y,
                                    double *sum)
{
    const qd_relaxation *self = user;
    const qd_ring ring = ring_of(lattice, &self->duals, phase);
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_span span;
        float values[QD_MAX_LABELS][QD_SPAN];
        float least[QD_SPAN];
        span_load(&span, lattice, phase, x, y);
        for (int k = 0; k < lattice->classes; k++)
            reduced_costs(&span, self, &ring, k, values[k]);
        span_least(values, lattice->classes, least);
        *sum += span_sum(&span, least);
    }
}

static double bound(const qd_lattice *lattice, const qd_relaxation *self)
{
    double sum;
    qd_sum_rows(lattice, bound_row, self, 1, &sum);
    return sum;
}

QD_VECTORISED static void round_row(const qd_lattice *lattice, const qd_relaxation *self, int phase,
                                    int y)
{
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_choice best;
        choice_start(&best);
        for (int k = 0; k < lattice->classes; k++) {
            const uint16_t *shares = qd_plane_row(lattice, &self->shares, phase, 2 * k, y);
            float costs[QD_SPAN];
            EACH_SITE (i)
                costs[i] = -(float)shares[x + i];
            choice_consider(&best, k, costs);
        }
        span_relabel(qd_label_row(lattice, phase, y) + x, best.labels);
    }
}

static void round_shares(qd_lattice *lattice, const qd_relaxation *self)
{
#pragma omp parallel for if (qd_is_large(lattice))
    for (int row = 0; row < QD_PHASES * lattice->rows; row++)
        round_row(lattice, self, row % QD_PHASES, row / QD_PHASES);
}

const qd_convex_steps qd_convex_cpu_steps = {reserve, start_shares, zero_duals,
                                             iterate, bound,        round_shares};
