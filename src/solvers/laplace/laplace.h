/* Laplace's equation on a grid, for two channels at once. laplace.c has the maths. */
#ifndef QD_SOLVERS_LAPLACE_LAPLACE_H
#define QD_SOLVERS_LAPLACE_LAPLACE_H

#include "solvers/laplace/steps.h"

typedef struct qd_laplace {
    qd_laplace_setup setup;
    const qd_laplace_steps *steps;
    void *backend;

    int iterations;
    double residual, first_residual; /* of the worse channel, in the terms of the goal */
    bool converged;

    int last;        /* the iteration that the back end has reached */
    bool is_watched; /* whether a caller has looked at x in the middle of a batch */
    double sizes[QD_LAPLACE_RECORDS][2];
} qd_laplace;

/* Builds the preconditioner, and takes the first residual. False when out of memory. Needs closing
 * either way. */
bool qd_laplace_open(qd_laplace *self, const qd_laplace_setup *setup);
void qd_laplace_close(qd_laplace *self);

/* Starts on the values that the grid has now, with the same marked pixels, weights and
 * preconditioner. The iterations so far come off `most_iterations`, and are counted from 0 again.
 */
void qd_laplace_reload(qd_laplace *self, const double units[2]);

/* One iteration. Call it only before convergence, and at most `most_iterations` times. */
void qd_laplace_iterate(qd_laplace *self);

/* How far the residual has fallen towards the goal, from 0 to 1 if it has fallen at all. */
double qd_laplace_progress(const qd_laplace *self);

/* These two are of the x that `iterations` counts. */
double qd_laplace_energy(qd_laplace *self);
qd_laplace_solution qd_laplace_solution_of(qd_laplace *self);

#endif
