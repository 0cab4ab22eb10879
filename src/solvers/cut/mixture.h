/* A mixture of Gaussians in Lab, fitted on the CPU to a sample of cells. */
#ifndef QD_SOLVERS_CUT_MIXTURE_H
#define QD_SOLVERS_CUT_MIXTURE_H

enum { QD_COLOUR_COMPONENTS = 5 };

/* No colour costs more, so one that neither side has seen favours neither. */
#define QD_MOST_COLOUR_COST 16.0F

/* A colour's cost is the least over the components of constant + |W (colour - mean)|^2. This is
 * also the layout of the uniforms in glsl/cut/mixtures.glsl. */
typedef struct qd_colour_mixture {
    struct qd_colour_component {
        float mean[3], constant;
        float whitening[6], unused[2]; /* the lower triangle W, row by row */
    } components[QD_COLOUR_COMPONENTS];
} qd_colour_mixture;

/* Each colour is four floats, and the last is its opacity, which multiplies its weight. */
qd_colour_mixture qd_fit_colours(const float *colours, const float *weights, int count);

#endif
