/* Weights that make a border cheap where a picture has an edge, as in Boykov and Jolly's cuts:
 *
 *     weight = exp(-|difference of colours|^2 / (2 * the mean of that over all edges)) / length */
#ifndef QD_SOLVERS_POTTS_CONTRAST_H
#define QD_SOLVERS_POTTS_CONTRAST_H

#include "solvers/potts/lattice.h"

/* A picture of the lattice's size, with its black at 0 and its white at 1. */
typedef struct qd_guide {
    const qd_frame *frame; /* on the lattice's device */
    float steepness;       /* multiplies the exponent; 1 unless it is set after opening */
    qd_planes colours;     /* on the CPU: red, green and blue, as floats */
} qd_guide;

/* The functions give false when the CPU is out of memory. It needs freeing even then. */
bool qd_guide_open(qd_guide *guide, const qd_lattice *lattice, const qd_frame *frame);
void qd_guide_free(qd_guide *guide, const qd_lattice *lattice);

/* Makes the lattice's first labels on its device: void where the picture is transparent. */
bool qd_lattice_start_visible(qd_lattice *lattice, const qd_frame *frame);

/* The lattice is open. */
bool qd_lattice_set_contrast(qd_lattice *lattice, const qd_guide *guide);

// clang-format off
/* The input and the uniforms that glsl/potts/guide.glsl declares. */
#define QD_GUIDE_INPUT(guide) {"image", (guide)->frame->texture}
#define QD_GUIDE_UNIFORMS(guide)                                                                   \
    {"channels", &(guide)->frame->image.channels}, {"levels", &(guide)->frame->levels}
// clang-format on

#endif
