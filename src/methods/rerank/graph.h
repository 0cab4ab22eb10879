/* What diffusion takes from the sorted lists of neighbours: each item's scale, and its links. */
#ifndef QD_METHODS_RERANK_GRAPH_H
#define QD_METHODS_RERANK_GRAPH_H

#include "methods/rerank/steps.h"

/* For each of the k `neighbors`: the others in an item's list, and those that it links to. */
enum { QD_LISTED_PER_K = 3, QD_LINKS_PER_K = 2 };

/* Fills in `factors`. `largest` is the largest distance in the matrix. */
void qd_find_factors(qd_rerank_data *self, float largest);

/* Fills in `weights`, which sum to alpha for each item. One with no links becomes its own first
 * neighbour. In the first round the distances are the roots, and later the last round's. */
void qd_weigh_links(qd_rerank_data *self, const qd_rerank_params *params, bool is_first_round);

#endif
