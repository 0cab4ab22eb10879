/* Retrieval in the plainest serial C. Matrices are count by count; so are ranked lists, each of
 * which begins with its query. */
#ifndef TESTS_ORACLE_RETRIEVAL_H
#define TESTS_ORACLE_RETRIEVAL_H

#include "quadrille.h"

/* Sorts each list from the order that it has, by insertion. */
void oracle_sort(const float *distances, int count, int *lists);

/* From no order. */
void oracle_rank(const float *distances, int count, int *lists);

void oracle_round(float *distances, int count, const int *lists, int k, float *spare);

/* The paper's Algorithm 1, which is given the ranked lists. */
void oracle_rerank(float *distances, int count, int *lists, int original, int last_k, float *spare);

/* What a round of diffusion starts from: the roots in round 1, and then the last round's result. */
typedef struct oracle_graph {
    const float *distances;
    const int *lists;
    int count, k, round;
    double alpha;
} oracle_graph;

void oracle_roots(const float *distances, int count, const int *lists, int k, float *roots);

/* `out` may be the graph's distances. */
void oracle_diffuse(const oracle_graph *graph, const float *roots, float *out);

/* All of the diffusion variant, which is given the ranked lists. */
void oracle_diffusion(float *distances, int count, int *lists, int k, double alpha, int rounds);

/* Of an image that needs no stretching. */
void oracle_bic(const qd_image *image, float bins[128]);

#endif
