#include "solvers/potts/tables.h"

#include <math.h>
#include <stdlib.h>

#include "core/context.h"

/* Beyond this, the sums of a coarse level could overflow. */
static const float MOST_WEIGHT = 1e15F;

/* Not finite if the site's costs are unusable. */
static float least_cost(const qd_bands *costs, int x, int row)
{
    float least = INFINITY;
    bool has_nan = false;
    for (int k = 0; k < costs->count; k++) {
        const float cost = *qd_band_value(costs, x, row, k);
        least = qd_least(cost, least);
        has_nan |= isnan(cost);
    }
    return has_nan ? NAN : least;
}

static double pack_cost_row(const qd_lattice *lattice, const qd_bands *costs, int row)
{
    const ptrdiff_t stride = qd_plane_stride(lattice);
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    const qd_voxel_row planes = qd_row_of_voxels(lattice, &lattice->costs, row, 0);
    double sum = 0;
    for (int x = 0; x < costs->width; x++) {
        if (QD_IN_ROW(uint8_t, labels, x) == QD_VOID)
            continue;
        const float least = least_cost(costs, x, row);
        float *packed = &QD_IN_ROW(float, planes, x);
        for (int k = 0; k < costs->count; k++)
            packed[k * stride] = qd_least(*qd_band_value(costs, x, row, k) - least, QD_FORBIDDEN);
        sum += least;
    }
    return sum;
}

static qd_status refuse_site(qd_context *context, const qd_lattice *lattice, const char *fault,
                             qd_voxel at)
{
    return lattice->is_volume
               ? qd_fail(context, QD_ERROR_ARGUMENT, "%s at slice %d, row %d, column %d", fault,
                         at.z, at.y, at.x)
               : qd_fail(context, QD_ERROR_ARGUMENT, "%s at row %d, column %d", fault, at.y, at.x);
}

static qd_status refuse_row(qd_context *context, const qd_lattice *lattice, const qd_bands *costs,
                            int row)
{
    qd_voxel at = qd_voxel_in_row(lattice->extent, 0, row);
    while (*qd_voxel_label(lattice, at) == QD_VOID || isfinite(least_cost(costs, at.x, row)))
        at.x++;
    const float least = least_cost(costs, at.x, row);
    return refuse_site(context, lattice,
                       isnan(least) ? "a cost is NaN"
                       : least < 0  ? "a cost is minus infinity"
                                    : "every cost is infinite, so no label is allowed",
                       at);
}

qd_status qd_lattice_set_costs(qd_context *context, qd_lattice *lattice, const qd_bands *costs,
                               double *subtracted)
{
    const int rows = qd_extent_rows(lattice->extent);
    double *sums = calloc((size_t)rows, sizeof *sums);
    if (!sums || !qd_planes_create(lattice, &lattice->costs, costs->count, sizeof(float))) {
        free(sums);
        return qd_out_of_memory(context);
    }
#pragma omp parallel for
    for (int y = 0; y < rows; y++)
        sums[y] = pack_cost_row(lattice, costs, y);
    int y = 0;
    for (*subtracted = 0; y < rows && isfinite(sums[y]); y++)
        *subtracted += sums[y];
    free(sums);
    if (y < rows)
        return refuse_row(context, lattice, costs, y);
    qd_planes_move_up(lattice, &lattice->costs);
    return QD_OK;
}

/* The sum and the count of the weights of each edge that leads from a site. */
typedef struct weight_totals {
    double sums[4], counts[4];
} weight_totals;

static qd_status pack_weight_row(qd_context *context, const qd_lattice *lattice,
                                 const qd_bands *weights, float cap, int row, weight_totals *totals)
{
    for (qd_voxel at = qd_voxel_in_row(lattice->extent, 0, row); at.x < weights->width; at.x++) {
        for (int n = 0; n < lattice->neighbours && *qd_voxel_label(lattice, at) != QD_VOID;
             n += 2) {
            if (qd_neighbour_label(lattice, at, n) == QD_VOID)
                continue;
            const float given = *qd_band_voxel(weights, at, n / 2);
            const float weight = qd_least(given, cap);
            if (!(given >= 0 && given <= MOST_WEIGHT))
                return refuse_site(context, lattice,
                                   isnan(given) ? "a weight is NaN"
                                   : given < 0  ? "a weight is negative"
                                                : "a weight is infinite, or above 1e15,",
                                   at);
            const qd_voxel other = qd_neighbour_of(lattice, at, n);
            *(float *)qd_voxel_value(lattice, &lattice->weights, at, n) = weight;
            *(float *)qd_voxel_value(lattice, &lattice->weights, other, n + 1) = weight;
            totals->sums[n / 2] += weight;
            totals->counts[n / 2]++;
        }
    }
    return QD_OK;
}

static float mean_weight(const weight_totals *totals, int first, int last)
{
    return (float)((totals->sums[first] + totals->sums[last]) /
                   fmax(totals->counts[first] + totals->counts[last], 1));
}

qd_status qd_lattice_set_weights(qd_context *context, qd_lattice *lattice, const qd_bands *weights,
                                 float cap)
{
    qd_planes_free(lattice, &lattice->weights);
    if (!qd_planes_create(lattice, &lattice->weights, lattice->neighbours, sizeof(float)))
        return qd_out_of_memory(context);
    weight_totals totals = {0};
    for (int y = 0; y < qd_extent_rows(lattice->extent); y++)
        QD_TRY(pack_weight_row(context, lattice, weights, cap, y, &totals));
    const float axis = mean_weight(&totals, 0, 1);
    const float diagonal = mean_weight(&totals, 2, 3);
    if (axis + diagonal > 1e-20F) {
        lattice->axis_weight = axis;
        lattice->diagonal_weight = diagonal;
        for (int n = 0; n < 3; n++)
            lattice->volume_weights[n] = mean_weight(&totals, n, n);
    }
    qd_planes_move_up(lattice, &lattice->weights);
    return QD_OK;
}
