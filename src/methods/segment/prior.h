/* A caller's energies for each class at each pixel, as a lattice's costs. */
#ifndef QD_METHODS_SEGMENT_PRIOR_H
#define QD_METHODS_SEGMENT_PRIOR_H

#include "core/bands.h"
#include "solvers/potts/lattice.h"

/* Whether it suits the lattice and its classes. An infinite energy may forbid a class, unless
 * `must_be_finite`. */
qd_status qd_check_prior(qd_context *context, const qd_bands *prior, const qd_lattice *lattice,
                         bool must_be_finite);

/* Into the costs, which are in memory. With `starts`, each site takes its cheapest label. Returns
 * whether the values look like probabilities. */
bool qd_lay_prior(const qd_bands *prior, const qd_lattice *lattice, bool starts);

#endif
