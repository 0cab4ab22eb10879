/* Variational flow between two frames, in both directions at once. */
#ifndef QD_SOLVERS_VARIATIONAL_VARIATIONAL_H
#define QD_SOLVERS_VARIATIONAL_VARIATIONAL_H

#include "core/simd.h"
#include "solvers/pyramid/pyramid.h"

enum { QD_FORWARD, QD_BACKWARD };

/* A frame at one size. */
typedef struct qd_flow_level {
    qd_frame luma;
    qd_frame links;   /* how far each pixel is tied to its right and its lower neighbour */
    qd_frame patches; /* its detail, laid out for the search; empty where there is none */
} qd_flow_level;

/* It starts zeroed. */
typedef struct qd_variational {
    int level_count;
    qd_flow_level levels[QD_MOST_LEVELS][2]; /* of the earlier frame and the later */
    /* Both flows: right forward, right backward, down forward and down backward. Those are a
     * texel's channels, or in memory the quarters of a row. */
    qd_frame flows;
} qd_variational;

/* The later frame becomes the earlier. False when out of memory, as below. */
bool qd_variational_advance(qd_variational *self, qd_gl *gl, const qd_frame *frame);
void qd_variational_free(qd_variational *self);

/* Replaces `flows`: by zeros, if there is no earlier frame. */
bool qd_variational_solve(qd_variational *self, double smoothness, int iterations);

/* Replaces `field` by one direction's flow, in two channels. */
bool qd_variational_field(const qd_variational *self, int direction, qd_frame *field);

/* A row of one direction's moves to the right, or with `axis` 1 down. */
QD_INLINE float *qd_moves(const qd_frame *flows, int y, int direction, int axis)
{
    return qd_frame_row(flows, y) + (2 * axis + direction) * flows->image.width;
}

/* The pixel nearest to a place along a side of that length. */
QD_INLINE int qd_nearest(float place, int length)
{
    return (int)qd_least(qd_most(place + 0.5F, 0), (float)(length - 1));
}

/* 1 in the picture, and falling to 0 half a pixel beyond its outermost centres. */
QD_INLINE float qd_insideness(const qd_frame *frame, float x, float y)
{
    const float beyond = qd_most(qd_most(-x, x - (float)(frame->image.width - 1)),
                                 qd_most(-y, y - (float)(frame->image.height - 1)));
    return qd_saturate(1 - 2 * beyond);
}

/* For a row of one direction: from 1, where the other direction's move back cancels a pixel's, to 0
 * where it misses by far more than the tolerance, or the move leaves the picture. */
QD_INLINE void qd_visibility_row(const qd_frame *flows, int y, int direction, float tolerance,
                                 float *visible)
{
    const qd_frame own = *flows;
    const int width = own.image.width;
    const float *u = qd_moves(flows, y, direction, 0);
    const float *v = qd_moves(flows, y, direction, 1);
    const float *back = qd_moves(flows, 0, !direction, 0);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const float to_x = (float)x + u[x];
        const float to_y = (float)y + v[x];
        const int at = 4 * width * qd_nearest(to_y, own.image.height) + qd_nearest(to_x, width);
        const float miss_x = u[x] + back[at];
        const float miss_y = v[x] + back[at + 2 * width];
        const float ratio = (miss_x * miss_x + miss_y * miss_y) * (1 / (tolerance * tolerance));
        visible[x] = qd_insideness(&own, to_x, to_y) / (1 + ratio * ratio);
    }
}

#endif
