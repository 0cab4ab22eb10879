/* The steps of an in-between frame, which interpolate_gl.c and interpolate_cpu.c each fill in. Each
 * is as the shader of its name. */
#ifndef QD_METHODS_INTERPOLATE_STEPS_H
#define QD_METHODS_INTERPOLATE_STEPS_H

#include "solvers/variational/variational.h"

/* Every second pixel of every second row is splatted, onto a grid as coarse. */
enum { QD_SPLAT_STEP = 2 };

typedef struct qd_between {
    const qd_frame *colours; /* of both frames: float RGBA, times its opacity */
    const qd_frame *flows;
    const qd_frame *visible; /* for each frame, from 0 to 1: whether the other shows that pixel */
    float at;
    float range; /* from black to white */
} qd_between;

typedef struct qd_interpolate_steps {
    void (*colours)(const qd_frame *frame, const qd_frame *colours);
    void (*visible)(const qd_frame *flows, const qd_frame *visible);
    /* Adds up weighted moves and their weights, in three of four float channels. */
    void (*splat)(const qd_between *between, const qd_frame *sums);
    void (*blend)(const qd_between *between, const qd_frame *sums, const qd_frame *picture);
    /* One frame's colours, as they are. */
    void (*copy)(const qd_frame *colours, const qd_frame *picture);
} qd_interpolate_steps;

extern const qd_interpolate_steps qd_interpolate_gl_steps, qd_interpolate_cpu_steps;

#endif
