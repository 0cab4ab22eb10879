/* The noise of an input's bands, and their principal components.
 *
 * Each band is divided by its noise first. Otherwise a band in larger units, or a noisy one, would
 * take a component and tell nothing. */
#ifndef QD_METHODS_SEGMENT_COMPONENTS_H
#define QD_METHODS_SEGMENT_COMPONENTS_H

#include "core/model.h"
#include "solvers/potts/lattice.h"

/* From a sample of the lattice's `present` voxels. A band's noise is the RMS difference between
 * neighbours, and above 0. With no components, the projection stays as it is. False when out of
 * memory. */
bool qd_study_bands(const qd_raster *values, const qd_lattice *lattice, size_t present,
                    int components, double *noise, qd_band_weights *projection);

#endif
