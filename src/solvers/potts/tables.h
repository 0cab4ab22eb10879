/* A caller's costs and weights, as a lattice's planes. Its labels are in memory, and say which
 * sites take part. */
#ifndef QD_SOLVERS_POTTS_TABLES_H
#define QD_SOLVERS_POTTS_TABLES_H

#include "core/bands.h"
#include "solvers/potts/lattice.h"

/* A band for each label; an infinite cost forbids it. Each site's least cost is subtracted, which
 * keeps the digits of float sums, and `subtracted` is their total. */
qd_status qd_lattice_set_costs(qd_context *context, qd_lattice *lattice, const qd_bands *costs,
                               double *subtracted);

/* A band for each edge that leads from a site: right, down, and with 8 neighbours down-right and
 * down-left, or with 6 to the next slice. Those that leave the image are ignored, and those above
 * `cap` are lowered to it. */
qd_status qd_lattice_set_weights(qd_context *context, qd_lattice *lattice, const qd_bands *weights,
                                 float cap);

#endif
