#include "solvers/cut/pieces.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

/* The cells of one side of the mask, listed piece by piece. */
typedef struct pieces {
    const qd_cell_grid *cells;
    uint8_t *is_listed;
    int *members, *ends;
    int count, largest;
} pieces;

/* The object's cells touch at corners too, and so the background's cannot. Returns the new end. */
static int flood(const pieces *self, const uint8_t *mask, int seed, int end)
{
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const int columns = self->cells->columns;
    self->is_listed[seed] = true;
    self->members[end] = seed;
    for (int next = end++; next < end; next++) {
        const int cell = self->members[next];
        for (int n = 0; n < (mask[seed] ? 8 : 4); n++) {
            const int x = cell % columns + steps[n][0];
            const int y = cell / columns + steps[n][1];
            const int other = y * columns + x;
            if (x < 0 || y < 0 || x >= columns || y >= self->cells->rows ||
                self->is_listed[other] || mask[other] != mask[seed])
                continue;
            self->is_listed[other] = true;
            self->members[end++] = other;
        }
    }
    return end;
}

/* Returns how many cells that side has. */
static int list_pieces(pieces *self, const uint8_t *mask, int side)
{
    const int count = qd_grid_cells(self->cells);
    memset(self->is_listed, 0, (size_t)count);
    self->count = self->largest = 0;
    int end = 0;
    for (int cell = 0; cell < count; cell++) {
        if (self->is_listed[cell] || mask[cell] != side)
            continue;
        const int first = end;
        end = self->ends[self->count++] = flood(self, mask, cell, first);
        self->largest = qd_max(self->largest, end - first);
    }
    return end;
}

/* A mark holds a piece in place, and the grid's rim holds one of the background. */
static void flip_small(const pieces *self, const uint8_t *marks, float least, uint8_t *mask)
{
    for (int piece = 0, first = 0; piece < self->count; first = self->ends[piece++]) {
        const int end = self->ends[piece];
        bool stays = (float)(end - first) >= least;
        for (int i = first; i < end && !stays; i++) {
            const int cell = self->members[i];
            stays = marks[cell] || (!mask[cell] && qd_is_on_rim(self->cells, cell));
        }
        for (int i = first; i < end && !stays; i++)
            mask[self->members[i]] ^= 1;
    }
}

bool qd_tidy_pieces(const qd_cell_grid *cells, const uint8_t *marks, qd_piece_rule rule,
                    uint8_t *mask)
{
    const size_t count = (size_t)qd_grid_cells(cells);
    pieces self = {cells, malloc(count), calloc(count, sizeof(int)), calloc(count, sizeof(int))};
    const bool has_memory = self.is_listed && self.members && self.ends;
    if (has_memory) {
        const int area = list_pieces(&self, mask, 1);
        flip_small(&self, marks, rule.least_piece * (float)self.largest, mask);
        list_pieces(&self, mask, 0);
        flip_small(&self, marks, rule.least_hole * (float)area, mask);
    }
    free(self.is_listed);
    free(self.members);
    free(self.ends);
    return has_memory;
}
