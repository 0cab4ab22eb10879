/* Each label's probability at each site, given its neighbours' labels. */
#ifndef QD_SOLVERS_POTTS_PROBABILITIES_H
#define QD_SOLVERS_POTTS_PROBABILITIES_H

#include "solvers/potts/lattice.h"

/* Makes planes of floats in memory, with zeros at void sites, and fetches the labels. False when
 * out of memory. */
bool qd_lattice_probabilities(qd_lattice *lattice, double beta, qd_planes *probabilities);

#endif
