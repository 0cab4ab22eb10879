/* The steps of a cut, which cut_gl.c and cut_cpu.c fill in. Those that return a bool give false
 * when the CPU is out of memory. */
#ifndef QD_SOLVERS_CUT_STEPS_H
#define QD_SOLVERS_CUT_STEPS_H

#include "solvers/cut/hints.h"
#include "solvers/cut/mixture.h"
#include "solvers/potts/convex.h"

/* The Potts problem on one grid. It starts zeroed. */
typedef struct qd_cut_level {
    qd_cell_grid cells;
    qd_frame colours; /* L times QD_LIGHTNESS_WEIGHT, a, b and opacity */
    qd_frame marks;   /* bytes, in memory and on the device */
    qd_lattice lattice;
    qd_convex convex;
    uint8_t *mask; /* 1 for the object */
} qd_cut_level;

/* The shaders in glsl/cut/ have the same constants. */
#define QD_LIGHTNESS_WEIGHT 0.7F /* shading changes lightness more than it does hue */
#define QD_MOST_COLOUR_ODDS 8.0F
#define QD_FAR 1e9F

/* What keeping a cell costs more than removing it:
 *
 *     colour_weight * (log odds of its colour against the object, limited) + bias +- mark_cost */
typedef struct qd_cut_costs {
    const qd_colour_mixture *mixtures; /* the object's, and the background's */
    float colour_weight, mark_cost;
    const float *bias; /* for each of `bias_cells`, and interpolated between them */
    const qd_cell_grid *bias_cells;
} qd_cut_costs;

/* A step between two cells costs: length + max(change of colour - noise, 0) + posterior * the
 * change of the object's probability. Colours and probabilities are smoothed first. */
typedef struct qd_geodesic_steps {
    const qd_colour_mixture *mixtures;
    float length, noise, posterior;
    int cycles; /* of sweeps along the rows and the columns, which limit how a path can wind */
} qd_geodesic_steps;

/* The geodesic distances of a cell. */
typedef struct qd_geodesics {
    float keep, remove, outside, rim;
} qd_geodesics;

typedef struct qd_cut_steps {
    /* Fills in the colours, from so many samples along each side of a cell. */
    bool (*shrink)(const qd_frame *photo, int samples, const qd_cut_level *level);
    /* Into memory. */
    bool (*measure_distances)(const qd_cut_level *level, const qd_geodesic_steps *steps,
                              qd_geodesics *distances);
    bool (*set_costs)(const qd_cut_level *level, const qd_cut_costs *costs);
} qd_cut_steps;

extern const qd_cut_steps qd_cut_gl_steps, qd_cut_cpu_steps;

#endif
