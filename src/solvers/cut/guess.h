/* The first guess at the object: what the hints and the geodesic distances from them make of each
 * cell. It is worked out on the CPU, from distances that are read back. */
#ifndef QD_SOLVERS_CUT_GUESS_H
#define QD_SOLVERS_CUT_GUESS_H

#include "solvers/cut/steps.h"

/* Each array has a value for each cell. */
typedef struct qd_guess {
    const qd_cell_grid *cells;
    const uint8_t *marks;
    qd_geodesics *distances;
    float *prior;
    float *bias;  /* what keeping the cell costs, colours aside */
    float *doubt; /* from -1 for surely the object to 1 for surely not */
    float reach;  /* a distance that is small for this picture */
} qd_guess;

/* From keep strokes, and any remove strokes. */
void qd_guess_from_strokes(qd_guess *self);

/* From the box, the prior, or both. */
void qd_guess_from_guides(qd_guess *self, const qd_hints *hints);

/* Lets strokes correct a mask, and the bias that led to it. */
void qd_guess_corrections(qd_guess *self, const uint8_t *mask, const float *bias);

#endif
