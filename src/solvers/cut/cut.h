/* The cut that parts an object from its background.
 *
 * After Rother, Kolmogorov and Blake's GrabCut (2004), with geodesic distances as in Price, Morse
 * and Cohen (2010). On a coarse grid, each round fits a colour mixture to either side of the mask,
 * and the Potts solver draws the mask anew:
 *
 *     cost of keeping = log odds of the colour against the object + bias from the hints (guess.h)
 *
 * Strokes that come with a box or a prior correct the mask that those gave alone. So a stroke
 * changes little far from it, and that mask serves again for the next stroke. A last round on a
 * finer grid moves the border by a few cells. */
#ifndef QD_SOLVERS_CUT_CUT_H
#define QD_SOLVERS_CUT_CUT_H

#include "solvers/cut/guess.h"

#define QD_CUT_BETA 25
enum { QD_CUT_ROUNDS = 3 };

typedef enum qd_cut_stage {
    QD_CUT_FIRST,
    QD_CUT_CORRECTING,
    QD_CUT_DETAIL,
    QD_CUT_DONE
} qd_cut_stage;

/* It starts zeroed but for the first four. */
typedef struct qd_cut {
    qd_gl *gl;
    const qd_frame *photo; /* on that device */
    double beta;
    int rounds;

    const qd_hints *hints;
    qd_box box;       /* that of the hints, grown to hold the strokes that keep */
    bool has_guides;  /* a box or a prior, or else no keep stroke to go by */
    bool has_strokes; /* that keep or remove */
    qd_cut_stage stage;
    int round, steps; /* that are done: of the stage, and in all */

    qd_cut_level coarse, fine;
    qd_colour_mixture mixtures[2];
    qd_guess guess;
    float *colours, *weights; /* of the coarse cells, in memory; two planes of weights */
    float *guided_bias;       /* with the next, what the guides gave without the strokes */
    uint8_t *guided_mask;
    bool has_guided_mask;
} qd_cut;

/* The functions that return a bool give false when the CPU is out of memory. The hints must last
 * until the next call of this one. Pass `same_guides` if only their strokes have changed. */
bool qd_cut_begin(qd_cut *self, const qd_hints *hints, bool same_guides);
bool qd_cut_step(qd_cut *self);
void qd_cut_free(qd_cut *self);

/* How many steps are left. */
int qd_cut_remaining(const qd_cut *self);

/* The level that has the current mask. */
static inline const qd_cut_level *qd_cut_result(const qd_cut *self)
{
    return self->stage == QD_CUT_DONE && self->fine.mask ? &self->fine : &self->coarse;
}

#endif
