/* The graph of the unknowns that are not eliminated yet, and one round of elimination on it. */
#ifndef QD_SOLVERS_LAPLACE_GRAPH_H
#define QD_SOLVERS_LAPLACE_GRAPH_H

#include "solvers/laplace/factor.h"

typedef struct qd_vertex {
    uint32_t first, degree; /* its edges */
    uint32_t forebears;     /* how many of its neighbours were eliminated */
    int32_t pixel;
    float ground; /* the weight that ties it to the marks */
} qd_vertex;

/* Each edge is listed from both of its ends. */
typedef struct qd_graph {
    int count;
    qd_vertex *vertices;
    qd_link *edges;
    size_t edge_count, edge_room;
} qd_graph;

/* The vertices that a round eliminates. */
typedef struct qd_round {
    int count;
    int32_t *picked;
    /* For each vertex: its number among the survivors, or -1 - its number among the picked. */
    int32_t *places;
    const uint32_t *starts; /* of each picked vertex's row in the factor */
    float *scales;          /* 1 / pivot, of each picked vertex */
} qd_round;

/* False when out of memory. */
bool qd_graph_from_grid(const qd_grid *grid, int32_t *scratch, qd_graph *graph);
void qd_graph_free(qd_graph *graph);

/* After a round: gives back the memory of the graph before, as far as the next one will not need
 * it.
 */
void qd_graph_shrink(const qd_graph *graph, const qd_graph *before);

/* Fills in the round's count, picked and places with a maximal independent set, chosen greedily: in
 * raster order, or by rising degree. */
void qd_graph_pick(const qd_graph *graph, bool by_degree, qd_round *round);

/* Sets the round's scales, reorders the picked vertices' edges, and builds the graph of the
 * survivors in `next`, whose vertices have room. False when out of memory. */
bool qd_graph_eliminate(const qd_graph *graph, const qd_round *round, uint64_t seed,
                        qd_graph *next);

#endif
