/* What is known of the object before its colours are, and what that says about each cell. */
#ifndef QD_SOLVERS_CUT_HINTS_H
#define QD_SOLVERS_CUT_HINTS_H

#include "solvers/cut/cells.h"

/* A cell's mark is 0, a qd_stroke other than unsure, or this. glsl/cut/marks.glsl has the same. */
enum { QD_OUTSIDE_BOX = 4 };

typedef struct qd_hints {
    qd_box box;       /* within the photo; of no width if there is none */
    qd_image strokes; /* 8-bit, of the photo's size: 0 or a qd_stroke. Or empty */
    /* Packed floats, stretched over the photo: the probability of the object. Or empty. */
    qd_image prior;
    bool trusts_prior; /* as a network's deserves, and a saliency map does not */
} qd_hints;

/* The least box that holds the pixels of that value, in 8-bit grey. */
qd_box qd_value_bounds(const qd_image *image, uint8_t value);

/* `strokes` may be empty. A cell that has strokes of both kinds gets no mark. */
void qd_mark_cells(const qd_cell_grid *cells, qd_box box, const qd_image *strokes, uint8_t *marks);

/* The prior at each cell's centre. */
void qd_sample_prior(const qd_cell_grid *cells, const qd_image *prior, const qd_image *photo,
                     float *probabilities);

#endif
