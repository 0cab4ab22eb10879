/* The steps of tracking, on each back end. */
#ifndef QD_METHODS_TRACK_STEPS_H
#define QD_METHODS_TRACK_STEPS_H

#include "solvers/pyramid/pyramid.h"

enum { QD_MAX_TRACK_RADIUS = 15 };

/* Sparse flow at one level, for the first `count` points. A point is (x, y, u, v), in the frame's
 * pixels. It is as glsl/track/follow.frag. */
typedef void qd_follow_step(const qd_frame *before, const qd_frame *after, int level,
                            const qd_track_params *params, int count, const qd_frame *points,
                            const qd_frame *moved);

qd_follow_step qd_follow_gl, qd_follow_cpu;

/* Where a template lies, in the frame's pixels: its offset (u, v) is at x + a u - b v, y + b u +
 * a v. The steps pass over a pose whose a and b are both 0. */
typedef struct qd_pose {
    float x, y, a, b;
} qd_pose;

/* How well a template fits the level at that pose. */
typedef struct qd_fit {
    qd_pose pose;
    float correlation;
    float residual; /* the mean square of their difference */
    float texture;  /* that of the template's gradient, in the direction in which it is least */
    float padding;
} qd_fit;

/* The steps below see the poses as a frame of four channels. The templates are a tile for each of
 * its pixels, and the fits two pixels side by side. */
static inline int qd_tile_side(int reach)
{
    return 2 * reach + 3; /* with a rim, for gradients */
}

/* Replaces templates by what the level shows now. It is as glsl/track/capture.frag. */
typedef void qd_capture_step(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                             const qd_frame *templates);

/* Fits templates to the level, starting from the poses. It is as glsl/track/align.frag. */
typedef void qd_align_step(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                           const qd_frame *templates, const qd_frame *fits);

qd_capture_step qd_capture_gl, qd_capture_cpu;
qd_align_step qd_align_gl, qd_align_cpu;

#endif
