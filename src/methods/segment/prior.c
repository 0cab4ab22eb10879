#include "methods/segment/prior.h"

#include <math.h>
#include <stdio.h>

#include "core/context.h"

static const float MOST_ENERGY = 1e20F;

qd_status qd_check_prior(qd_context *context, const qd_bands *prior, const qd_lattice *lattice,
                         bool must_be_finite)
{
    const qd_extent whole = lattice->whole;
    char depth[16] = "";
    if (lattice->is_volume)
        snprintf(depth, sizeof depth, "%d x ", whole.depth);
    if (!qd_same_extent(qd_bands_extent(prior), whole) || prior->count != lattice->classes)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the prior must be %sheight x width x classes, which is %s%d x %d x %d",
                       lattice->is_volume ? "depth x " : "", depth, whole.height, whole.width,
                       lattice->classes);
    for (size_t i = 0, count = qd_extent_count(whole) * (size_t)prior->count; i < count; i++)
        if (!(fabsf(prior->values[i]) <= MOST_ENERGY) &&
            (must_be_finite || prior->values[i] != INFINITY))
            return qd_fail(context, QD_ERROR_ARGUMENT,
                           "prior[%zu] is %g, and must be within 1e20 of 0", i,
                           (double)prior->values[i]);
    return QD_OK;
}

/* Returns whether its values could be probabilities. */
static bool lay_row(const qd_bands *prior, const qd_lattice *lattice, bool starts, int row)
{
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    const qd_voxel_row costs = qd_row_of_voxels(lattice, &lattice->costs, row, 0);
    const ptrdiff_t stride = qd_plane_stride(lattice);
    qd_voxel at = qd_voxel_sum(lattice->origin, qd_voxel_in_row(lattice->extent, 0, row));
    bool could = true;
    for (int x = 0; x < lattice->extent.width; x++, at.x++) {
        uint8_t *label = &QD_IN_ROW(uint8_t, labels, x);
        float *own = &QD_IN_ROW(float, costs, x);
        float sum = 0;
        int cheapest = 0;
        for (int k = 0; k < prior->count; k++) {
            sum += own[k * stride] = qd_least(*qd_band_voxel(prior, at, k), MOST_ENERGY);
            cheapest = own[k * stride] < own[cheapest * stride] ? k : cheapest;
        }
        const bool is_forbidden = own[cheapest * stride] == MOST_ENERGY;
        for (int k = 0; is_forbidden && k < prior->count; k++) /* as an atlas is, off its edge */
            own[k * stride] = 0;
        could &= *label == QD_VOID || (fabsf(sum - 1) < 0.02F && own[cheapest * stride] >= 0);
        if (starts && *label != QD_VOID)
            *label = (uint8_t)cheapest;
    }
    return could;
}

bool qd_lay_prior(const qd_bands *prior, const qd_lattice *lattice, bool starts)
{
    bool could = true;
#pragma omp parallel for reduction(& : could)
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++)
        could &= lay_row(prior, lattice, starts, row);
    return could;
}
