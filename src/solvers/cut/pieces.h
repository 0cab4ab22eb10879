/* The connectivity rule, on the labels that were read back. */
#ifndef QD_SOLVERS_CUT_PIECES_H
#define QD_SOLVERS_CUT_PIECES_H

#include "solvers/cut/cells.h"

typedef struct qd_piece_rule {
    float least_piece; /* that stays without a keep stroke, as a share of the largest */
    float least_hole;  /* that stays without a remove stroke, as a share of the object */
} qd_piece_rule;

/* Drops pieces and fills holes, in a mask of zeros and ones. False when out of memory. */
bool qd_tidy_pieces(const qd_cell_grid *cells, const uint8_t *marks, qd_piece_rule rule,
                    uint8_t *mask);

#endif
