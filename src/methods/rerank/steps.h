/* The steps of re-ranking, which rerank_gl.c and rerank_cpu.c each fill in. */
#ifndef QD_METHODS_RERANK_STEPS_H
#define QD_METHODS_RERANK_STEPS_H

#include "solvers/blocks/blocks.h"

enum { QD_DIFFUSION_STEPS = 16 };

/* It is added to each affinity, so pairs that no path joins keep the order of their roots. */
#define QD_LEAST_AFFINITY 1e-4F

/* A root from this on, of 10,000 times an item's scale, stands for infinity. No link spans it. */
#define QD_FAR_ROOT 100.0F

typedef struct qd_rerank_data {
    int count;
    qd_ranks neighbours; /* each list begins with the item itself */
    qd_gl *gl;
    qd_pingpong blocks; /* on OpenGL: the distances, and the squares between the two passes */
    float *rows;        /* padded: on the CPU all the distances, on OpenGL a strip */
    float *squares;     /* on the CPU; in diffusion, the roots */

    /* For diffusion, which has links. */
    int links;         /* from each item, to its first neighbours */
    float *nearest;    /* the distances that go with `neighbours` */
    float *weights;    /* of the links */
    float *factors;    /* for each item: scale^(-1/4), and then, on the CPU, the diagonal^(-1/2) */
    qd_texture *roots; /* on OpenGL */
    float *bands;      /* on the CPU: a few columns of the affinities for each thread */
    int threads;
} qd_rerank_data;

/* Those that return false are out of memory. */
typedef struct qd_rerank_steps {
    bool (*open)(qd_rerank_data *self);
    /* Where the strip that begins at that row is, after `load` or before `store`. */
    float *(*strip)(qd_rerank_data *self, int first);
    void (*load)(qd_rerank_data *self, int first);
    void (*store)(qd_rerank_data *self, int first);
    void (*round)(qd_rerank_data *self, int k);
    /* Turns the distances into the roots, by `factors`, and keeps a copy. */
    void (*take_roots)(qd_rerank_data *self);
    /* Diffuses along the links, and makes the distances the roots over the affinities. */
    void (*diffuse)(qd_rerank_data *self);
} qd_rerank_steps;

extern const qd_rerank_steps qd_rerank_gl_steps, qd_rerank_cpu_steps;

static inline const int *qd_neighbours_of(const qd_rerank_data *self, int item)
{
    return qd_ranks_list(&self->neighbours, item) + 1;
}

static inline float *qd_nearest_of(const qd_rerank_data *self, int item)
{
    return self->nearest + (size_t)item * (size_t)(self->neighbours.length - 1);
}

/* 1 / the sum of the weights K, K - 1, ... 1. The paper misprints that sum as K (K - 1) / 2. */
static inline float qd_context_share(int k)
{
    return 2.0F / (float)(k * (k + 1));
}

#endif
