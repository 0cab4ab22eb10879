/* A Laplace system on the pixels of an image, laid out for both back ends.
 *
 * Pixel (x, y) has the index y * stride + x. The stride is even, because a texel holds two pixels.
 * A vector has two channels side by side for each pixel. The padding, and a margin
 * before and after each array, are joined to nothing, so that no loop needs a border case. */
#ifndef QD_SOLVERS_LAPLACE_GRID_H
#define QD_SOLVERS_LAPLACE_GRID_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct qd_grid {
    int width, height, stride;
    float beta, least_weight; /* an edge weighs max(exp(-beta |g_i - g_j|), least_weight) */
    /* With g from 0 to 1: 1 + g for an unknown, -(1 + g) for a mark, whose values are fixed, and 0
     * for padding. */
    float *guide;
    float *right, *down; /* the weight of the edge to that neighbour */
    float *values;       /* the marks, and the first guess elsewhere */
    /* The caller has filled in `right` and `down`, none below `least_weight`, so the guide only
     * tells marks from unknowns. */
    bool has_own_weights;
    /* NULL, or with its own weights: that of an edge from each pixel to the value 0. */
    float *ground;
} qd_grid;

/* All zeros, for the caller to fill in the guide and the values. False when out of memory; the grid
 * needs freeing either way. */
bool qd_grid_create(int width, int height, qd_grid *grid);
/* Works out the weights from the guide. */
void qd_grid_weigh(qd_grid *grid, float beta, float least_weight);
/* Frees the arrays, and keeps the sizes. */
void qd_grid_free(qd_grid *grid);

/* Zeros: `values` floats for each pixel, with the margins. NULL when out of memory. */
float *qd_grid_array(const qd_grid *grid, int values);
void qd_grid_free_array(const qd_grid *grid, float *array, int values);

/* The length of the right-hand side, for each channel. */
void qd_grid_load(const qd_grid *grid, double lengths[2]);

static inline int qd_grid_size(const qd_grid *grid)
{
    return grid->stride * grid->height;
}

static inline float qd_ground_at(const qd_grid *grid, int i)
{
    return grid->ground ? grid->ground[i] : 0;
}

/* A pixel's four neighbours, and the weights of the edges to them. */
typedef struct qd_cross {
    int pixels[4];
    float weights[4];
} qd_cross;

static inline qd_cross qd_cross_at(const qd_grid *grid, int i)
{
    const int up = i - grid->stride;
    return (qd_cross){{up, i - 1, i + 1, i + grid->stride},
                      {grid->down[up], grid->right[i - 1], grid->right[i], grid->down[i]}};
}

#endif
