/* Which cells a cut's two colour mixtures are fitted to, as it comes to know more. */
#ifndef QD_SOLVERS_CUT_FITTING_H
#define QD_SOLVERS_CUT_FITTING_H

#include "solvers/cut/cut.h"

/* Before there are distances: by the marks, the prior and the rim. */
void qd_fit_to_hints(qd_cut *self);

/* For a stage's first round: a cell counts by how sure the guess is of it. */
void qd_fit_to_guess(qd_cut *self);

void qd_fit_to_mask(qd_cut *self);

/* By the guided mask, where the strokes have as much say as the rest of their side. */
void qd_fit_to_corrections(qd_cut *self);

#endif
