/* A cut's steps on the CPU. The functions mirror the shaders of the same names. */
#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "solvers/cut/steps.h"
#include "solvers/slic/lab.h"

/* The pixel of a sample, where the samples of all cells are counted along a side. */
static int sampled_pixel(int sample, int samples, int first, int pixels)
{
    return first + (int)(((float)sample + 0.5F) * ((float)pixels / (float)samples));
}

QD_INLINE void add_pixel(const qd_frame *photo, int x, int y, float sum[4])
{
    const qd_image *image = &photo->image;
    const float gain = 1 / (photo->levels.white - photo->levels.black);
    const float alpha = qd_opacity(image, x, y);
    for (int c = 0; c < 3; c++) {
        const float stored =
            (float)qd_image_get(image, x, y, image->channels < 3 ? 0 : c) * (1.0F / 255);
        sum[c] += alpha * qd_saturate((stored - photo->levels.black) * gain);
    }
    sum[3] += alpha;
}

/* Into a float image without alpha, and the opacities into the level's colours. */
static void average_row(const qd_frame *photo, int samples, const qd_cut_level *level, int row,
                        float *means)
{
    const qd_cell_grid *cells = &level->cells;
    const qd_box area = cells->area;
    for (int column = 0; column < cells->columns; column++) {
        float sum[4] = {0};
        for (int v = row * samples; v < (row + 1) * samples; v++) {
            const int y = sampled_pixel(v, cells->rows * samples, area.y, area.height);
            for (int u = column * samples; u < (column + 1) * samples; u++)
                add_pixel(photo, sampled_pixel(u, cells->columns * samples, area.x, area.width), y,
                          sum);
        }
        for (int c = 0; c < 3; c++)
            means[3 * column + c] = sum[c] / qd_most(sum[3], 1e-6F);
        qd_frame_row(&level->colours, row)[4 * column + 3] = sum[3] / (float)(samples * samples);
    }
}

static bool shrink(const qd_frame *photo, int samples, const qd_cut_level *level)
{
    const qd_cell_grid *cells = &level->cells;
    const int count = qd_grid_cells(cells);
    float *means = calloc((size_t)count, 6 * sizeof *means);
    if (!means)
        return false;
#pragma omp parallel for
    for (int row = 0; row < cells->rows; row++)
        average_row(photo, samples, level, row, means + 3 * row * cells->columns);
    float *const lab[] = {means + 3 * count, means + 4 * count, means + 5 * count};
    qd_image_to_lab(&(qd_image){cells->columns, cells->rows, 3, QD_F32,
                                .stride = (size_t)cells->columns * sizeof(float[3]), .data = means},
                    QD_NOMINAL_LEVELS, lab);
    float *colours = level->colours.image.data;
    for (int cell = 0; cell < count; cell++)
        for (int c = 0; c < 3; c++)
            colours[4 * cell + c] = (c == 0 ? QD_LIGHTNESS_WEIGHT : 1) * lab[c][cell];
    free(means);
    return true;
}

QD_INLINE float colour_cost(const qd_colour_mixture *mixture, const float *colour)
{
    float least = QD_MOST_COLOUR_COST;
#pragma GCC unroll 8
    for (int k = 0; k < QD_COLOUR_COMPONENTS; k++) {
        const struct qd_colour_component *one = &mixture->components[k];
        const float *w = one->whitening;
        const float d[] = {colour[0] - one->mean[0], colour[1] - one->mean[1],
                           colour[2] - one->mean[2]};
        const float u[] = {w[0] * d[0], w[1] * d[0] + w[2] * d[1],
                           w[3] * d[0] + w[4] * d[1] + w[5] * d[2]};
        least = qd_least(least, one->constant + u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    }
    return least;
}

QD_VECTORISED static void colour_odds(const qd_colour_mixture *restrict mixtures,
                                      const float *restrict colours, int count,
                                      float *restrict odds)
{
    for (int i = 0; i < count; i++) {
        const float ratio =
            colour_cost(mixtures, colours + 4 * i) - colour_cost(mixtures + 1, colours + 4 * i);
        odds[i] = qd_least(qd_most(ratio, -QD_MOST_COLOUR_ODDS), QD_MOST_COLOUR_ODDS);
    }
}

static void smooth(const qd_cut_level *level, const float *posteriors, float (*smoothed)[4])
{
    const qd_cell_grid *cells = &level->cells;
    const float(*colours)[4] = level->colours.image.data;
#pragma omp parallel for
    for (int y = 0; y < cells->rows; y++) {
        for (int x = 0; x < cells->columns; x++) {
            for (int n = 0; n < 9; n++) {
                const int u = qd_min(qd_max(x + n % 3 - 1, 0), cells->columns - 1);
                const int v = qd_min(qd_max(y + n / 3 - 1, 0), cells->rows - 1);
                const int other = v * cells->columns + u;
                const float weight = (n % 3 == 1 ? 0.4F : 0.3F) * (n / 3 == 1 ? 0.4F : 0.3F);
                for (int c = 0; c < 4; c++)
                    smoothed[y * cells->columns + x][c] +=
                        weight * (c < 3 ? colours[other][c] : posteriors[other]);
            }
        }
    }
}

static float step_cost(const qd_geodesic_steps *terms, const float *one, const float *other)
{
    float square = 0;
    for (int c = 0; c < 3; c++)
        square += (one[c] - other[c]) * (one[c] - other[c]);
    return terms->length + qd_most(sqrtf(square) - terms->noise, 0) +
           terms->posterior * fabsf(one[3] - other[3]);
}

static void relax(qd_geodesics *to, const qd_geodesics *from, float step)
{
    *to = (qd_geodesics){
        qd_least(to->keep, from->keep + step), qd_least(to->remove, from->remove + step),
        qd_least(to->outside, from->outside + step), qd_least(to->rim, from->rim + step)};
}

/* Both ways along the rows or the columns. `steps` has the cost of coming to each cell from the one
 * that is `apart` before it. */
static void sweep(const float *steps, int apart, int count, qd_geodesics *distances)
{
    for (int cell = apart; cell < count; cell++)
        relax(&distances[cell], &distances[cell - apart], steps[cell]);
    for (int cell = count - 1; cell >= apart; cell--)
        relax(&distances[cell - apart], &distances[cell], steps[cell]);
}

static bool measure_distances(const qd_cut_level *level, const qd_geodesic_steps *terms,
                              qd_geodesics *distances)
{
    const int columns = level->cells.columns;
    const int count = qd_grid_cells(&level->cells);
    const uint8_t *marks = level->marks.image.data;
    float *across = calloc((size_t)count, 6 * sizeof *across);
    if (!across)
        return false;
    float *down = across + count;
    float(*smoothed)[4] = (float(*)[4])(down + count);
    colour_odds(terms->mixtures, level->colours.image.data, count, across);
    for (int cell = 0; cell < count; cell++)
        across[cell] = 1 / (1 + expf(across[cell]));
    smooth(level, across, smoothed);
    for (int i = 0; i < count; i++) {
        across[i] = i % columns ? step_cost(terms, smoothed[i], smoothed[i - 1]) : QD_FAR;
        down[i] = i >= columns ? step_cost(terms, smoothed[i], smoothed[i - columns]) : QD_FAR;
        distances[i] = (qd_geodesics){
            marks[i] == QD_STROKE_KEEP ? 0 : QD_FAR, marks[i] == QD_STROKE_REMOVE ? 0 : QD_FAR,
            marks[i] == QD_OUTSIDE_BOX ? 0 : QD_FAR, qd_is_on_rim(&level->cells, i) ? 0 : QD_FAR};
    }
    for (int cycle = 0; cycle < terms->cycles; cycle++) {
        sweep(across, 1, count, distances);
        sweep(down, columns, count, distances);
    }
    free(across);
    return true;
}

static void cost_row(const qd_cut_level *level, const qd_cut_costs *costs, int y, float *odds,
                     float *bias)
{
    const qd_lattice *lattice = &level->lattice;
    const int columns = level->cells.columns;
    const uint8_t *marks = qd_image_row(&level->marks.image, y);
    const qd_voxel_row removing = qd_row_of_voxels(lattice, &lattice->costs, y, 0);
    const qd_voxel_row keeping = qd_row_of_voxels(lattice, &lattice->costs, y, 1);
    if (costs->colour_weight > 0)
        colour_odds(costs->mixtures, qd_frame_row(&level->colours, y), columns, odds);
    qd_sample_cells(costs->bias, costs->bias_cells, qd_map_cells(&level->cells, costs->bias_cells),
                    y, columns, bias);
    for (int x = 0; x < columns; x++) {
        const float cost = !marks[x]                    ? costs->colour_weight * odds[x] + bias[x]
                           : marks[x] == QD_STROKE_KEEP ? -costs->mark_cost
                                                        : costs->mark_cost;
        QD_IN_ROW(float, removing, x) = qd_most(-cost, 0);
        QD_IN_ROW(float, keeping, x) = qd_most(cost, 0);
    }
}

static bool set_costs(const qd_cut_level *level, const qd_cut_costs *costs)
{
    const int columns = level->cells.columns;
    float *room = calloc((size_t)qd_grid_cells(&level->cells), 2 * sizeof *room);
    if (!room)
        return false;
#pragma omp parallel for
    for (int y = 0; y < level->cells.rows; y++)
        cost_row(level, costs, y, room + 2 * y * columns, room + (2 * y + 1) * columns);
    free(room);
    return true;
}

const qd_cut_steps qd_cut_cpu_steps = {shrink, measure_distances, set_costs};
