/* The steps of the pyramid and of dense flow, which pyramid_gl.c and pyramid_cpu.c each fill in.
 * Each is as the shader of its name. */
#ifndef QD_SOLVERS_PYRAMID_STEPS_H
#define QD_SOLVERS_PYRAMID_STEPS_H

#include "solvers/pyramid/pyramid.h"
#include "solvers/stencil/stencil.h"

/* Those that return false are out of memory. */
typedef struct qd_pyramid_steps {
    void (*halve)(const qd_frame *fine, const qd_frame *coarse);
    bool (*highpass)(const qd_frame *luma, const qd_blur *window, const qd_frame *detail);
    void (*enlarge)(const qd_frame *coarse, const qd_frame *flow);
    /* One iteration. It leaves the flow where it was, and spoils `spare`. */
    bool (*refine)(const qd_frame *before, const qd_frame *after, const qd_flow_params *params,
                   const qd_frame *flow, const qd_frame *spare);
} qd_pyramid_steps;

extern const qd_pyramid_steps qd_pyramid_gl_steps, qd_pyramid_cpu_steps;

static inline qd_blur qd_flow_window(const qd_flow_params *params)
{
    return qd_blur_of((int)(2 * params->sigma + 0.5), 1 / (2 * params->sigma * params->sigma));
}

#endif
