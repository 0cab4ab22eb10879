/* A grid of cells over a part of a photo. */
#ifndef QD_SOLVERS_CUT_CELLS_H
#define QD_SOLVERS_CUT_CELLS_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct qd_cell_grid {
    qd_box area; /* in the photo's pixels */
    int columns, rows;
} qd_cell_grid;

/* About `most` cells, or one for each pixel if that is fewer. */
qd_cell_grid qd_cells_over(qd_box area, int most);

static inline int qd_grid_cells(const qd_cell_grid *cells)
{
    return cells->columns * cells->rows;
}

/* The mean side of a cell, in pixels. */
float qd_cell_side(const qd_cell_grid *cells);

static inline bool qd_is_on_rim(const qd_cell_grid *cells, int cell)
{
    const int x = cell % cells->columns;
    const int y = cell / cells->columns;
    return x == 0 || y == 0 || x == cells->columns - 1 || y == cells->rows - 1;
}

/* Where the centre of a cell of one grid lies among those of another: at scale * index + offset. */
typedef struct qd_cell_map {
    float scale[2], offset[2];
} qd_cell_map;

qd_cell_map qd_map_cells(const qd_cell_grid *from, const qd_cell_grid *to);

/* Interpolates a value for each cell of `to`, at the first `count` cells of row y of `from`. */
void qd_sample_cells(const float *values, const qd_cell_grid *to, qd_cell_map map, int y, int count,
                     float *row);

/* The distance from each cell's centre to the border of a mask of zeros and ones, in cells:
 * positive inside, and negative outside. */
void qd_signed_distances(const uint8_t *mask, const qd_cell_grid *cells, float *distances);

/* A box that is wider on each side; and the part that two share, which may have no width. */
qd_box qd_box_grown(qd_box box, int margin);
qd_box qd_box_overlap(qd_box one, qd_box other);

/* The least box that holds both. One of no width holds nothing. */
qd_box qd_box_union(qd_box one, qd_box other);

static inline bool qd_box_holds(qd_box box, int x, int y)
{
    return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

#endif
