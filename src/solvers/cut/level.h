/* The Potts problem of a cut on one grid. The functions that return a bool give false when the CPU
 * is out of memory. */
#ifndef QD_SOLVERS_CUT_LEVEL_H
#define QD_SOLVERS_CUT_LEVEL_H

#include "solvers/cut/steps.h"

static inline const qd_cut_steps *qd_cut_steps_of(const qd_gl *gl)
{
    return gl ? &qd_cut_gl_steps : &qd_cut_cpu_steps;
}

/* It needs freeing even after a failure. */
bool qd_level_open(qd_cut_level *self, qd_gl *gl, const qd_frame *photo, qd_cell_grid cells,
                   double beta);
void qd_level_free(qd_cut_level *self);

void qd_level_mark(qd_cut_level *self, qd_box box, const qd_image *strokes);

/* Starts the solver from the marks, and elsewhere from the sign of the bias. */
bool qd_level_start(qd_cut_level *self, const float *bias, const qd_cell_grid *bias_cells);

/* Goes on with new costs, and reads the mask back. */
bool qd_level_solve(qd_cut_level *self, qd_cut_costs costs, int iterations);

#endif
