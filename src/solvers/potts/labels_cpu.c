/* The steps on labels, on the CPU: threads share the rows of a phase, and each row goes span by
 * span. The functions mirror the shaders of the same names. */
#include "solvers/potts/span.h"
#include "solvers/potts/steps.h"

QD_INLINE void add_volume_borders(const float weights[3], const uint8_t *labels,
                                  const qd_ring *ring, uint8_t k, float beta, float *costs)
{
    uint8_t differing[3][QD_SPAN];
    for (int axis = 0; axis < 3; axis++)
        EACH_SITE (i)
            differing[axis][i] = (uint8_t)((labels[ring->to[2 * axis] + i] != k) +
                                           (labels[ring->to[2 * axis + 1] + i] != k));
    EACH_SITE (i)
        costs[i] +=
            beta * (weights[0] * (float)differing[0][i] + weights[1] * (float)differing[1][i] +
                    weights[2] * (float)differing[2][i]);
}

/* Adds beta times the weight of each edge to a neighbour that does not have label k. Void ones add
 * the same to every label. */
QD_INLINE void add_borders(const qd_span *span, const uint8_t *labels, const qd_ring *ring, int k,
                           float beta, float *costs)
{
    const int neighbours = span->lattice->neighbours;
    if (span->weights) {
        float sums[QD_SPAN] = {0};
        for (int first = 0; first < neighbours; first += 2)
            EACH_SITE (i)
                for (int n = first; n < first + 2; n++)
                    sums[i] += qd_float_of(qd_bits_of(span->weights[n * span->plane_stride + i]) &
                                           -(uint32_t)(labels[ring->to[n] + i] != k));
        EACH_SITE (i)
            costs[i] += beta * sums[i];
        return;
    }
    if (neighbours == 6) {
        add_volume_borders(span->lattice->volume_weights, labels, ring, (uint8_t)k, beta, costs);
        return;
    }
    uint8_t differing[QD_SPAN] = {0};
    for (int first = 0; first < neighbours; first += 4)
        EACH_SITE (i)
            for (int n = first; n < first + 4; n++)
                differing[i] = (uint8_t)(differing[i] + (labels[ring->to[n] + i] != (uint8_t)k));
    EACH_SITE (i)
        costs[i] += beta * (float)differing[i];
}

/* `seen` has the labels that the neighbours show. */
QD_WIDELY_VECTORISED static int icm_row(const qd_lattice *lattice, const qd_sweep *sweep,
                                        const qd_planes *seen, int phase, int y)
{
    const qd_ring ring = ring_of(lattice, seen, phase);
    int changes = 0;
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (span_is_void(lattice, phase, x, y))
            continue;
        qd_span span;
        qd_choice best;
        span_load(&span, lattice, phase, x, y);
        choice_start(&best);
        const uint8_t *labels = span_in(&span, seen);
        const uint8_t *remembered = span_in(&span, &lattice->remembered);
        for (int k = 0; k < lattice->classes; k++) {
            float costs[QD_SPAN];
            span_costs(&span, k, costs);
            if (remembered)
                EACH_SITE (i)
                    costs[i] += sweep->inertia * (float)(remembered[i] != k);
            add_borders(&span, labels, &ring, k, sweep->beta, costs);
            choice_consider(&best, k, costs);
        }
        changes += span_relabel(span.labels, best.labels);
    }
    return changes;
}

/* The label in whose share of the total odds each site's random number falls. */
QD_INLINE void draw(const qd_sweep *sweep, const qd_span *span, float energies[][QD_SPAN],
                    int32_t *chosen)
{
    const qd_lattice *lattice = span->lattice;
    const int first_site = (QD_PHASES * span->y + span->phase) * lattice->columns + span->x;
    const int block = span->x / QD_BLOCK;
    const uint32_t left = qd_noise_word(lattice->noise, sweep->shuffle, block, span->y);
    const uint32_t right = qd_noise_word(lattice->noise, sweep->shuffle, block + 1, span->y);
    float marks[QD_SPAN];
    float passed[QD_SPAN];
    span_to_odds(energies, lattice->classes, sweep->temperature, marks);
    EACH_SITE (i) {
        marks[i] *= qd_noise_unit(i < QD_BLOCK ? left : right, (uint32_t)(first_site + i));
        passed[i] = 0;
        chosen[i] = 0;
    }
    for (int k = 0; k < lattice->classes - 1; k++) {
        EACH_SITE (i) {
            passed[i] += energies[k][i];
            chosen[i] += passed[i] <= marks[i];
        }
    }
}

QD_WIDELY_VECTORISED static int gibbs_row(const qd_lattice *lattice, const qd_sweep *sweep,
                                          const qd_planes *seen, int phase, int y)
{
    const qd_ring ring = ring_of(lattice, seen, phase);
    int changes = 0;
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (span_is_void(lattice, phase, x, y))
            continue;
        qd_span span;
        float energies[QD_MAX_LABELS][QD_SPAN];
        int32_t chosen[QD_SPAN];
        span_load(&span, lattice, phase, x, y);
        const uint8_t *labels = span_in(&span, seen);
        for (int k = 0; k < lattice->classes; k++) {
            span_costs(&span, k, energies[k]);
            add_borders(&span, labels, &ring, k, sweep->beta, energies[k]);
        }
        draw(sweep, &span, energies, chosen);
        changes += span_relabel(span.labels, chosen);
    }
    return changes;
}

static void sweep(qd_lattice *lattice, const qd_sweep *sweep)
{
    const qd_planes *seen = sweep->phased ? &lattice->labels : &lattice->previous;
    if (!sweep->phased)
        memcpy(seen->data, lattice->labels.data, qd_planes_size(lattice, seen));
    int changes = 0;
    /* Phases 0 and 1 share their rows and need only phases 2 and 3 from others; and the reverse. */
    for (int first = 0; first < QD_PHASES; first += 2) {
#pragma omp parallel for reduction(+ : changes) if (qd_is_large(lattice))
        for (int y = 0; y < lattice->rows; y++)
            for (int phase = first; phase < first + 2; phase++)
                changes +=
                    (sweep->temperature > 0 ? gibbs_row : icm_row)(lattice, sweep, seen, phase, y);
    }
    lattice->changes = changes;
}

static void count_changes(qd_lattice *lattice, int place)
{
    lattice->counts[place] = (float)lattice->changes;
}

static void read_changes(qd_lattice *lattice, float counts[QD_MAX_ICM_BATCH])
{
    memcpy(counts, lattice->counts, sizeof lattice->counts);
}

void qd_sum_rows(const qd_lattice *lattice,
                 void (*add)(const qd_lattice *lattice, const void *user, int phase, int y,
                             double *sums),
                 const void *user, int count, double *sums)
{
#pragma omp parallel for if (qd_is_large(lattice))
    for (int y = 0; y < lattice->rows; y++) {
        double *own = memset(lattice->row_sums + y * count, 0, (size_t)count * sizeof *own);
        for (int phase = 0; phase < QD_PHASES; phase++)
            add(lattice, user, phase, y, own);
    }
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int y = 0; y < lattice->rows; y++)
        for (int i = 0; i < count; i++)
            sums[i] += lattice->row_sums[y * count + i];
}

/* Of the edges that lead from each site, so that each counts once. */
QD_INLINE void sum_borders(const qd_span *span, const qd_ring *ring, float *borders)
{
    for (int n = 0; n < span->lattice->neighbours; n += 2) {
        const uint8_t *others = span->labels + ring->to[n];
        const float weight = span_axis_weight(span, n);
        uint8_t differs[QD_SPAN];
        EACH_SITE (i)
            differs[i] = (others[i] != span->labels[i]) & (others[i] != QD_VOID);
        if (span->weights)
            EACH_SITE (i)
                borders[i] += span->weights[n * span->plane_stride + i] * (float)differs[i];
        else
            EACH_SITE (i)
                borders[i] += weight * (float)differs[i];
    }
}

QD_VECTORISED static void energy_row(const qd_lattice *lattice, const void *user, int phase, int y,
                                     double *sums)
{
    (void)user;
    const qd_ring ring = ring_of(lattice, &lattice->labels, phase);
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_span span;
        float own[QD_SPAN] = {0};
        float borders[QD_SPAN] = {0};
        float least[QD_SPAN];
        span_load(&span, lattice, phase, x, y);
        EACH_SITE (i)
            least[i] = FLT_MAX;
        for (int k = 0; k < lattice->classes; k++) {
            float costs[QD_SPAN];
            span_costs(&span, k, costs);
            EACH_SITE (i) {
                own[i] += (float)(span.labels[i] == k) * costs[i];
                least[i] = qd_least(costs[i], least[i]);
            }
        }
        sum_borders(&span, &ring, borders);
        sums[0] += span_sum(&span, own);
        sums[1] += span_sum(&span, borders);
        sums[2] += span_sum(&span, least);
    }
}

static qd_energy_parts energy(qd_lattice *lattice)
{
    double sums[3];
    qd_sum_rows(lattice, energy_row, NULL, QD_COUNT(sums), sums);
    return (qd_energy_parts){sums[0], sums[1], sums[2]};
}

QD_VECTORISED static void totals_row(const qd_lattice *lattice, const void *user, int phase, int y,
                                     double *sums)
{
    (void)user;
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_span span;
        span_load(&span, lattice, phase, x, y);
        for (int k = 0; k < lattice->classes; k++) {
            float costs[QD_SPAN];
            span_costs(&span, k, costs);
            sums[k] += span_sum(&span, costs);
        }
    }
}

static void totals(qd_lattice *lattice, double *sums)
{
    qd_sum_rows(lattice, totals_row, NULL, lattice->classes, sums);
}

static void fill(qd_lattice *lattice, int label)
{
    uint8_t *labels = lattice->labels.data;
    for (size_t i = 0, size = qd_planes_size(lattice, &lattice->labels); i < size; i++)
        labels[i] = labels[i] == QD_VOID ? QD_VOID : (uint8_t)label;
}

static void local_energies(qd_lattice *lattice, float beta, const qd_planes *energies)
{
#pragma omp parallel for
    for (int row = 0; row < QD_PHASES * lattice->rows; row++) {
        const qd_ring ring = ring_of(lattice, &lattice->labels, row % QD_PHASES);
        for (int x = 0; x < lattice->columns; x += QD_SPAN) {
            qd_span span;
            span_load(&span, lattice, row % QD_PHASES, x, row / QD_PHASES);
            float *values = span_in(&span, energies);
            for (int k = 0; k < lattice->classes; k++, values += span.plane_stride) {
                span_costs(&span, k, values);
                add_borders(&span, span.labels, &ring, k, beta, values);
            }
        }
    }
}

const qd_label_steps qd_label_cpu_steps = {sweep,  count_changes, read_changes,  energy,
                                           totals, fill,          local_energies};
