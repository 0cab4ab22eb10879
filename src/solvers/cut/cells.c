#include "solvers/cut/cells.h"

#include <math.h>

#include "core/numeric.h"
#include "core/simd.h"

qd_cell_grid qd_cells_over(qd_box area, int most)
{
    const double scale = fmin(sqrt(most / ((double)area.width * area.height)), 1);
    return (qd_cell_grid){area, qd_max((int)lround(scale * area.width), 1),
                          qd_max((int)lround(scale * area.height), 1)};
}

float qd_cell_side(const qd_cell_grid *cells)
{
    return sqrtf((float)cells->area.width * (float)cells->area.height /
                 (float)qd_grid_cells(cells));
}

qd_cell_map qd_map_cells(const qd_cell_grid *from, const qd_cell_grid *to)
{
    const double densities[] = {(double)to->columns / to->area.width,
                                (double)to->rows / to->area.height};
    const double sides[] = {(double)from->area.width / from->columns,
                            (double)from->area.height / from->rows};
    const int shifts[] = {from->area.x - to->area.x, from->area.y - to->area.y};
    qd_cell_map map;
    for (int axis = 0; axis < 2; axis++) {
        map.scale[axis] = (float)(sides[axis] * densities[axis]);
        map.offset[axis] = (float)((shifts[axis] + sides[axis] / 2) * densities[axis] - 0.5);
    }
    return map;
}

static float place_along(qd_cell_map map, int axis, int index, int count)
{
    return qd_least(qd_most(map.scale[axis] * (float)index + map.offset[axis], 0),
                    (float)count - 1);
}

void qd_sample_cells(const float *values, const qd_cell_grid *to, qd_cell_map map, int y, int count,
                     float *row)
{
    const float v = place_along(map, 1, y, to->rows);
    const float down = v - (float)(int)v;
    const float *upper = values + (int)v * to->columns;
    const float *lower = values + qd_min((int)v + 1, to->rows - 1) * to->columns;
    for (int x = 0; x < count; x++) {
        const float u = place_along(map, 0, x, to->columns);
        const int left = (int)u;
        const int right = qd_min(left + 1, to->columns - 1);
        const float first = upper[left] + down * (lower[left] - upper[left]);
        const float second = upper[right] + down * (lower[right] - upper[right]);
        row[x] = first + (u - (float)left) * (second - first);
    }
}

/* One of the chamfer distance's two sweeps: forward for a direction of 1, and back for -1. */
static void sweep(const uint8_t *mask, const qd_cell_grid *cells, int direction, float *distances)
{
    const int width = cells->columns;
    const int steps[] = {direction, direction * width, direction * (width + 1),
                         direction * (width - 1)};
    int cell = direction > 0 ? 0 : qd_grid_cells(cells) - 1;
    for (int y = 0; y < cells->rows; y++) {
        for (int x = 0; x < width; x++, cell += direction) {
            const bool exists[] = {x > 0, y > 0, x > 0 && y > 0, x + 1 < width && y > 0};
            float least = distances[cell];
            for (int n = 0; n < 4; n++) {
                const int other = exists[n] ? cell - steps[n] : cell;
                const float beyond = mask[other] == mask[cell] ? distances[other] : -0.5F;
                least = qd_least(least, beyond + (n < 2 ? 1 : 1.4F));
            }
            distances[cell] = least;
        }
    }
}

void qd_signed_distances(const uint8_t *mask, const qd_cell_grid *cells, float *distances)
{
    const int count = qd_grid_cells(cells);
    for (int cell = 0; cell < count; cell++)
        distances[cell] = QD_MAX_SIDE;
    sweep(mask, cells, 1, distances);
    sweep(mask, cells, -1, distances);
    for (int cell = 0; cell < count; cell++)
        distances[cell] *= mask[cell] ? 1 : -1;
}

qd_box qd_box_grown(qd_box box, int margin)
{
    return (qd_box){box.x - margin, box.y - margin, box.width + 2 * margin,
                    box.height + 2 * margin};
}

qd_box qd_box_overlap(qd_box one, qd_box other)
{
    const int x = qd_max(one.x, other.x);
    const int y = qd_max(one.y, other.y);
    const int width = qd_min(one.x + one.width, other.x + other.width) - x;
    const int height = qd_min(one.y + one.height, other.y + other.height) - y;
    return width > 0 && height > 0 ? (qd_box){x, y, width, height} : (qd_box){0};
}

qd_box qd_box_union(qd_box one, qd_box other)
{
    if (one.width == 0 || other.width == 0)
        return one.width ? one : other;
    const int x = qd_min(one.x, other.x);
    const int y = qd_min(one.y, other.y);
    return (qd_box){x, y, qd_max(one.x + one.width, other.x + other.width) - x,
                    qd_max(one.y + one.height, other.y + other.height) - y};
}
