#include "methods/label/cap.h"

#include <math.h>
#include <stdlib.h>

#include "core/simd.h"

enum { OCTAVES = 256 };

/* Counts a finite value by its exponent. */
static void tally(int counts[OCTAVES], float value)
{
    if (value >= 0 && value < INFINITY)
        counts[qd_bits_of(fabsf(value)) >> 23]++;
}

/* The power of two that this share of the values is below; 0 if there are none. */
static double quantile(const int counts[OCTAVES], double share)
{
    double left = 0;
    for (int i = 0; i < OCTAVES; i++)
        left += share * counts[i];
    int octave = 0;
    for (; left > 0 && octave < OCTAVES; octave++)
        left -= counts[octave];
    return octave > 0 ? ldexp(1, octave - 127) : 0;
}

bool qd_weight_cap_choose(qd_weight_cap *self, const qd_lattice *lattice, const qd_bands *costs,
                          const qd_bands *weights, double beta)
{
    int steps[OCTAVES] = {0}; /* between the costs of two labels, which take turns */
    int sizes[OCTAVES] = {0};
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        for (qd_voxel at = qd_voxel_in_row(lattice->extent, 0, row); at.x < costs->width; at.x++) {
            if (*qd_voxel_label(lattice, at) == QD_VOID)
                continue;
            const int k = (at.x + row) % (costs->count - 1);
            tally(steps, fabsf(*qd_band_voxel(costs, at, k) - *qd_band_voxel(costs, at, k + 1)));
            for (int edge = 0; edge < lattice->neighbours / 2; edge++)
                if (qd_neighbour_label(lattice, at, 2 * edge) != QD_VOID &&
                    *qd_band_voxel(weights, at, edge) > 0)
                    tally(sizes, *qd_band_voxel(weights, at, edge));
        }
    }
    const double most = 32 * fmax(quantile(steps, 0.5) / beta, quantile(sizes, 0.25));
    *self = (qd_weight_cap){INFINITY};
    if (!(quantile(sizes, 1) > 2 * most))
        return true;
    const size_t size = qd_extent_count(lattice->extent) * (size_t)weights->count * sizeof(float);
    *self = (qd_weight_cap){(float)most, *weights};
    self->weights.values = malloc(size);
    return self->weights.values && memcpy(self->weights.values, weights->values, size);
}

double qd_weight_cap_excess(const qd_weight_cap *self, const qd_lattice *lattice)
{
    double sum = 0;
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        qd_voxel at = qd_voxel_in_row(lattice->extent, 0, row);
        for (; at.x < self->weights.width; at.x++) {
            const int own = *qd_voxel_label(lattice, at);
            for (int edge = 0; own != QD_VOID && edge < lattice->neighbours / 2; edge++) {
                const int other = qd_neighbour_label(lattice, at, 2 * edge);
                if (other != own && other != QD_VOID)
                    sum += fmax((double)*qd_band_voxel(&self->weights, at, edge) - self->most, 0);
            }
        }
    }
    return sum;
}
