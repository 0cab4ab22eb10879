/* A frame's luma at halving sizes, and the dense flow between two such. */
#ifndef QD_SOLVERS_PYRAMID_PYRAMID_H
#define QD_SOLVERS_PYRAMID_PYRAMID_H

#include "solvers/stencil/stencil.h"

enum { QD_MOST_LEVELS = 16 };

/* These replace a frame by a float plane at half its size, or less its mean over the window. False
 * when out of memory, as below. */
bool qd_halve(const qd_frame *fine, qd_frame *coarse);
bool qd_highpass(const qd_frame *plane, const qd_blur *window, qd_frame *detail);

/* It starts zeroed. Levels finer than `first` are left empty. */
typedef struct qd_pyramid {
    int first, count;
    qd_frame levels[QD_MOST_LEVELS];
} qd_pyramid;

/* The earlier and the later of two frames. */
typedef struct qd_pair {
    qd_pyramid before, after;
} qd_pair;

/* The later frame becomes the earlier. `first` is the finest level with at most so many pixels. */
bool qd_pair_advance(qd_pair *self, qd_gl *gl, const qd_frame *frame, int most_pixels);
void qd_pair_free(qd_pair *self);

/* Replaces `flow` by that of the first level: zeros, if there is no earlier frame. */
bool qd_pair_flow(const qd_pair *self, const qd_flow_params *params, qd_frame *flow);

/* So near the border, that window is one-sided and differs between the frames: those pixels have no
 * say. */
static inline int qd_blind_margin(const qd_frame *level)
{
    return qd_min(qd_min(level->image.width, level->image.height) / 16, 4);
}

#endif
