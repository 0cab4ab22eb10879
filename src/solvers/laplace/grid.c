#include "solvers/laplace/grid.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

static size_t margin(const qd_grid *grid, int values)
{
    return (size_t)grid->stride * (size_t)values;
}

float *qd_grid_array(const qd_grid *grid, int values)
{
    float *array = qd_large_array((size_t)grid->height + 2, margin(grid, values) * sizeof *array);
    return array ? array + margin(grid, values) : NULL;
}

void qd_grid_free_array(const qd_grid *grid, float *array, int values)
{
    if (array)
        free(array - margin(grid, values));
}

/* glsl/laplace/grid.glsl has the same. */
static float weight(float a, float b, float beta, float least)
{
    if (b == 0)
        return 0;
    const float exponent = -beta * fabsf(fabsf(a) - fabsf(b));
    const float value = exponent > -80 ? expf(exponent) : 0;
    return value > least ? value : least;
}

void qd_grid_weigh(qd_grid *grid, float beta, float least_weight)
{
    grid->beta = beta;
    grid->least_weight = least_weight;
    const float *guide = grid->guide;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++) {
            if (x + 1 < grid->width)
                grid->right[i] = weight(guide[i], guide[i + 1], beta, least_weight);
            grid->down[i] = weight(guide[i], guide[i + grid->stride], beta, least_weight);
        }
    }
}

bool qd_grid_create(int width, int height, qd_grid *grid)
{
    *grid = (qd_grid){width, height, width + width % 2};
    grid->guide = qd_grid_array(grid, 1);
    grid->right = qd_grid_array(grid, 1);
    grid->down = qd_grid_array(grid, 1);
    grid->values = qd_grid_array(grid, 2);
    return grid->guide && grid->right && grid->down && grid->values;
}

void qd_grid_free(qd_grid *grid)
{
    qd_grid_free_array(grid, grid->guide, 1);
    qd_grid_free_array(grid, grid->right, 1);
    qd_grid_free_array(grid, grid->down, 1);
    qd_grid_free_array(grid, grid->values, 2);
    qd_grid_free_array(grid, grid->ground, 1);
    grid->ground = grid->guide = grid->right = grid->down = grid->values = NULL;
}

void qd_grid_load(const qd_grid *grid, double lengths[2])
{
    double squares[2] = {0};
    for (int i = 0; i < qd_grid_size(grid); i++) {
        const qd_cross around = qd_cross_at(grid, i);
        for (int c = 0; grid->guide[i] > 0 && c < 2; c++) {
            double pull = 0;
            for (int n = 0; n < 4; n++)
                if (grid->guide[around.pixels[n]] < 0)
                    pull += (double)around.weights[n] * grid->values[2 * around.pixels[n] + c];
            squares[c] += pull * pull;
        }
    }
    lengths[0] = sqrt(squares[0]);
    lengths[1] = sqrt(squares[1]);
}
