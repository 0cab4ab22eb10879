/* Estimation's steps on the CPU. */
#include "methods/segment/moments.h"
#include "methods/segment/steps.h"
#include "solvers/potts/span.h"

/* The constant is 0, or huge for a class that has gone empty. */
QD_INLINE void squared_distances(const qd_span *span, const qd_gaussian *g, float *costs)
{
    float rest[QD_SPAN] = {0};
    for (int c = 1; c < span->channels; c++) {
        EACH_SITE (i) {
            const float d = span->colours[c][i] - g->mean[c];
            rest[i] += d * d;
        }
    }
    EACH_SITE (i) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): there is a channel
        const float d = span->colours[0][i] - g->mean[0];
        costs[i] = g->constant + d * d + rest[i];
    }
}

QD_VECTORISED static void kmeans_row(const qd_lattice *lattice, int phase, int y)
{
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        if (span_is_void(lattice, phase, x, y))
            continue;
        qd_span span;
        qd_choice best;
        span_load(&span, lattice, phase, x, y);
        choice_start(&best);
        for (int k = 0; k < lattice->classes; k++) {
            float costs[QD_SPAN];
            squared_distances(&span, &lattice->gaussians[k], costs);
            choice_consider(&best, k, costs);
        }
        span_relabel(span.labels, best.labels);
    }
}

static void nearest(qd_lattice *lattice)
{
#pragma omp parallel for if (qd_is_large(lattice))
    for (int y = 0; y < lattice->rows; y++)
        for (int phase = 0; phase < QD_PHASES; phase++)
            kmeans_row(lattice, phase, y);
}

static void moments(qd_lattice *lattice, bool products, qd_moments *sums)
{
    qd_sum_moments(lattice, lattice->gaussians, products, qd_is_large(lattice), sums);
}

QD_VECTORISED static void correct_row(const qd_pixels *pixels, int row)
{
    const qd_lattice *lattice = &pixels->lattice;
    float powers[QD_MAX_SHADING + 1];
    qd_gain_along_row(&pixels->gain, qd_voxel_in_row(lattice->extent, 0, row), powers);
    for (int c = 0; c < pixels->channels.count; c++) {
        const qd_voxel_row observed = qd_row_of_voxels(lattice, &pixels->observed, row, c);
        const qd_voxel_row samples = qd_row_of_voxels(lattice, &lattice->samples, row, c);
        const float zero = qd_zero_sample(pixels, c);
        for (int odd = 0; odd < 2; odd++) {
            const uint16_t *from = observed.halves[odd];
            uint16_t *to = samples.halves[odd];
            for (int x = 0; 2 * x < lattice->extent.width; x += QD_SPAN)
                EACH_SITE (i)
                    to[x + i] = qd_corrected_sample(
                        from[x + i], zero,
                        qd_gain_in_row(&pixels->gain, powers, 2 * (x + i) + odd));
        }
    }
}

static void correct(qd_pixels *pixels)
{
#pragma omp parallel for if (qd_is_large(&pixels->lattice))
    for (int row = 0; row < qd_extent_rows(pixels->lattice.extent); row++)
        correct_row(pixels, row);
}

const qd_segment_steps qd_segment_cpu_steps = {nearest, moments, correct};
