/* The steps of preconditioned conjugate gradients, which laplace_gl.c, laplace_cpu.c and
 * two_devices.c each fill in. A back end holds the vectors x, r, z, p and w = L p, of which all but
 * x are zero at the marks, and the scalars. Each pair of numbers is for the two channels. `k`
 * counts the iterations done. */
#ifndef QD_SOLVERS_LAPLACE_STEPS_H
#define QD_SOLVERS_LAPLACE_STEPS_H

#include "gl/gl.h"
#include "solvers/laplace/grid.h"

/* A back end records the size of residual k at k modulo this. With Jacobi the size is the length of
 * r. With Cholesky it is the largest |z|, which estimates x's error. */
enum { QD_LAPLACE_RECORDS = 128 };

typedef struct qd_laplace_setup {
    qd_gl *gl;           /* or NULL for the CPU */
    const qd_grid *grid; /* only the CPU, and a reload, go on using its arrays */
    bool cholesky;       /* the preconditioner; otherwise Jacobi */
    uint64_t seed;
    int most_iterations;
    /* A channel has converged once the size of its residual, in these units, is below the goal. */
    double goal, units[2];
    qd_gl *second_gl; /* that solves the second channel, or NULL */

    /* What each of two devices is given. */
    bool skips[2];                     /* that channel, which is then 0 */
    const struct qd_gl_factor *factor; /* which it borrows */
} qd_laplace_setup;

typedef struct qd_laplace_solution {
    const float *values;       /* on the CPU: x, laid out as the grid's */
    qd_texture *guide, *state; /* on OpenGL: see glsl/laplace/grid.glsl; x is layer 0 */
} qd_laplace_solution;

typedef struct qd_laplace_steps {
    /* Keeps the pointer, builds the preconditioner, and starts x and r. NULL when out of memory. */
    void *(*create)(const qd_laplace_setup *setup);
    void (*destroy)(void *backend);

    /* Starts x and r again, from the values that the grid has now. */
    void (*reload)(void *backend);

    /* z = M^-1 r. Records r . z and the residual's size. */
    void (*precondition)(void *backend, int k);
    /* p = z + beta p, with beta = r . z / the one before, or 0 at first; w = L p. */
    void (*search)(void *backend, int k);
    /* x += alpha p; r -= alpha w, with alpha = r . z / p . w. Alpha and beta are 0 for a channel
     * that has converged, so it stands still, and its quotients never become 0 / 0. */
    void (*advance)(void *backend, int k);
    /* The one step that waits for the device. */
    void (*read_sizes)(void *backend, double sizes[QD_LAPLACE_RECORDS][2]);

    /* Goes back to the first x. NULL on the CPU, which never runs ahead. */
    void (*restart)(void *backend);

    /* The sum over edges of weight * |difference of x|^2. */
    double (*energy)(void *backend);
    qd_laplace_solution (*solution)(void *backend);
} qd_laplace_steps;

extern const qd_laplace_steps qd_laplace_gl_steps, qd_laplace_cpu_steps,
    qd_laplace_two_device_steps;

#endif
