/* The steps on the CPU. A thread takes a whole level or strip, which fits its cache. */
#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "methods/vertebrae/steps.h"
#include "solvers/stencil/stencil.h"

typedef struct plane {
    int width, height;
    float *values;
} plane;

QD_INLINE float *row_near(plane of, int y)
{
    return of.values + (size_t)qd_min(qd_max(y, 0), of.height - 1) * (size_t)of.width;
}

static plane plane_of(const qd_frame *level)
{
    return (plane){level->image.width, level->image.height, level->image.data};
}

/* ---- Shrinking ------------------------------------------------------------------------------ */

/* A cell covers `from` units and a pixel `to`, so that overlaps are whole numbers. */
QD_INLINE float share_of(int pixel, int cell, int from, int to)
{
    return (float)qd_max(
               qd_min((pixel + 1) * to, (cell + 1) * from) - qd_max(pixel * to, cell * from), 0) /
           (float)from;
}

/* `shares` has a row for each pixel that a cell can touch, from its first on. */
typedef struct columns {
    int taps;
    int *first;
    float *shares;
} columns;

QD_VECTORISED static void shrink_row(const qd_frame *from, bool is_picture, const columns *across,
                                     plane to, int y, float *restrict sums)
{
    const int width = from->image.width;
    const int height = from->image.height;
    float *luma = sums + width + across->taps;
    memset(sums, 0, (size_t)(width + across->taps) * sizeof *sums);
    for (int v = y * height / to.height; v * to.height < (y + 1) * height; v++) {
        if (is_picture)
            qd_load_luma(from, v, luma);
        const float *row = is_picture ? luma : qd_frame_row(from, v);
        const float share = share_of(v, y, height, to.height);
#pragma omp simd
        for (int x = 0; x < width; x++)
            sums[x] += share * row[x];
    }
    float *out = memset(row_near(to, y), 0, (size_t)to.width * sizeof *out);
    for (int n = 0; n < across->taps; n++) {
#pragma omp simd
        for (int x = 0; x < to.width; x++)
            out[x] += across->shares[n * to.width + x] * sums[across->first[x] + n];
    }
}

static bool shrink(const qd_frame *from, bool is_picture, const qd_frame *level)
{
    const plane to = plane_of(level);
    const int width = from->image.width;
    const int taps = qd_divide_up(width, to.width) + (width % to.width > 0);
    const columns across = {taps, calloc((size_t)to.width, sizeof(int)),
                            calloc((size_t)taps * (size_t)to.width, sizeof(float))};
    bool has_memory = across.first && across.shares;
    for (int x = 0; has_memory && x < to.width; x++) {
        across.first[x] = x * width / to.width;
        for (int n = 0; n < taps; n++)
            across.shares[n * to.width + x] = share_of(across.first[x] + n, x, width, to.width);
    }
    bool is_done = true;
#pragma omp parallel reduction(&& : is_done) if (from->image.height > 500)
    {
        float *sums = malloc((size_t)(2 * width + taps) * sizeof *sums);
        is_done = has_memory && sums;
#pragma omp for
        for (int y = 0; y < to.height; y++)
            if (is_done)
                shrink_row(from, is_picture, &across, to, y, sums);
        free(sums);
    }
    free(across.first);
    free(across.shares);
    return is_done;
}

/* ---- Gradients ------------------------------------------------------------------------------ */

/* One block, which starts at `across`. */
typedef struct gradients {
    plane across, down, lengths;
    float *line; /* with QD_STRIP_WINDOW to spare at each end */
} gradients;

QD_INLINE void repeat_ends(float *line, int width, int margin)
{
    for (int n = 1; n <= margin; n++) {
        line[-n] = line[0];
        line[width - 1 + n] = line[width - 1];
    }
}

QD_INLINE void mean_down(plane of, int y, int radius, float *restrict means)
{
    const float *rows[2 * QD_STRIP_WINDOW + 1];
    for (int n = 0; n <= 2 * radius; n++)
        rows[n] = row_near(of, y + n - radius);
#pragma omp simd
    for (int x = 0; x < of.width; x++) {
        float sum = 0;
#pragma GCC unroll 17
        for (int n = 0; n <= 2 * radius; n++)
            sum += rows[n][x];
        means[x] = sum * (1.0F / (float)(2 * radius + 1));
    }
}

QD_INLINE void sobel_at(const float *const rows[3], int left, int x, int right, float *across,
                        float *down)
{
    across[x] = ((rows[0][right] - rows[0][left]) + 2 * (rows[1][right] - rows[1][left]) +
                 (rows[2][right] - rows[2][left])) /
                8;
    down[x] = ((rows[2][left] - rows[0][left]) + 2 * (rows[2][x] - rows[0][x]) +
               (rows[2][right] - rows[0][right])) /
              8;
}

QD_INLINE void sobel_row(plane of, int y, const gradients *found)
{
    const float *const rows[] = {row_near(of, y - 1), row_near(of, y), row_near(of, y + 1)};
    float *across = row_near(found->across, y);
    float *down = row_near(found->down, y);
    float *lengths = row_near(found->lengths, y);
    sobel_at(rows, 0, 0, 1, across, down);
    sobel_at(rows, of.width - 2, of.width - 1, of.width - 1, across, down);
#pragma omp simd
    for (int x = 1; x < of.width - 1; x++)
        sobel_at(rows, x - 1, x, x + 1, across, down);
#pragma omp simd
    for (int x = 0; x < of.width; x++)
        lengths[x] = sqrtf(across[x] * across[x] + down[x] * down[x]);
}

/* As glsl/vertebrae/normalise.frag. */
QD_INLINE void find_gradients(plane of, int radius, const gradients *found)
{
    float *line = found->line;
    for (int y = 0; y < of.height; y++)
        sobel_row(of, y, found);
    for (int y = 0; y < of.height; y++) {
        const float *lengths = row_near(found->lengths, y);
        float *across = row_near(found->across, y);
        float *down = row_near(found->down, y);
        mean_down(found->lengths, y, radius, line);
        repeat_ends(line, of.width, radius);
#pragma omp simd
        for (int x = 0; x < of.width; x++) {
            float sum = 0;
#pragma GCC unroll 17
            for (int n = -radius; n <= radius; n++)
                sum += line[x + n];
            const float gain =
                1 / (sum * (1.0F / (float)(2 * radius + 1)) + 0.5F * lengths[x] + 0.02F);
            across[x] *= gain;
            down[x] *= gain;
        }
    }
}

static gradients new_gradients(int width, int height)
{
    const size_t size = (size_t)width * (size_t)height;
    float *block = malloc((3 * size + (size_t)width + 2 * QD_STRIP_WINDOW) * sizeof *block);
    if (!block)
        return (gradients){0};
    return (gradients){{width, height, block},
                       {width, height, block + size},
                       {width, height, block + 2 * size},
                       block + 3 * size + QD_STRIP_WINDOW};
}

/* ---- Ridges --------------------------------------------------------------------------------- */

/* How strong a thin line is that runs across the narrowest ridge. */
QD_INLINE void find_bars(plane down, int y, float *line, float *bars)
{
    const float *above = row_near(down, y - 1);
    const float *below = row_near(down, y + 1);
#pragma omp simd
    for (int x = 0; x < down.width; x++)
        line[x] = below[x] - above[x];
    repeat_ends(line, down.width, QD_RIDGE_NARROWEST);
#pragma omp simd
    for (int x = 0; x < down.width; x++) {
        float sum = 0;
#pragma GCC unroll 9
        for (int n = -QD_RIDGE_NARROWEST; n <= QD_RIDGE_NARROWEST; n++)
            sum += line[x + n];
        bars[x] = fabsf(sum) / (2 * QD_RIDGE_NARROWEST + 1);
    }
}

/* As glsl/vertebrae/sides.frag, for one lean. */
QD_INLINE void find_sides(const gradients *found, int y, int lean, float *restrict sides)
{
    const int width = found->across.width;
    const float cosine = lean ? QD_LEAN_COSINE : 1;
    const float sine = (float)lean * QD_LEAN_COSINE / 2;
    memset(sides - QD_RIDGE_WIDEST, 0, (size_t)(width + 2 * QD_RIDGE_WIDEST) * sizeof *sides);
    for (int n = -QD_RIDGE_WINDOW; n <= QD_RIDGE_WINDOW; n++) {
        const int shift = lean * n / 2;
        const float *across = row_near(found->across, y + n);
        const float *down = row_near(found->down, y + n);
        const int end = width - qd_max(shift, 0);
#pragma omp simd
        for (int x = qd_max(-shift, 0); x < end; x++)
            sides[x] += cosine * across[x + shift] - sine * down[x + shift];
    }
}

QD_INLINE void score_ridges(const gradients *found, int y, float *restrict room, float *scores)
{
    const int width = found->across.width;
    float *bright = room;
    float *dark = room + width;
    float *sides = found->line;
    for (int x = 0; x < 2 * width; x++)
        room[x] = -INFINITY;
    for (int lean = -1; lean <= 1; lean++) {
        find_sides(found, y, lean, sides);
        for (int half = QD_RIDGE_NARROWEST; half <= QD_RIDGE_WIDEST; half++) {
#pragma omp simd
            for (int x = 0; x < width; x++) {
                bright[x] = qd_most(bright[x], qd_least(sides[x - half], -sides[x + half]));
                dark[x] = qd_most(dark[x], qd_least(-sides[x - half], sides[x + half]));
            }
        }
    }
    float *bars = found->line;
    mean_down(found->lengths, y, QD_RIDGE_WINDOW, bars);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        scores[2 * x] = bright[x] * (1.0F / (2 * QD_RIDGE_WINDOW + 1)) + QD_BAR_WEIGHT * bars[x];
        scores[2 * x + 1] = dark[x] * (1.0F / (2 * QD_RIDGE_WINDOW + 1)) + QD_BAR_WEIGHT * bars[x];
    }
}

QD_VECTORISED static bool find_ridges(plane level, float *scores)
{
    _Static_assert(QD_RIDGE_WIDEST <= QD_STRIP_WINDOW, "the line has room for the widest ridge");
    const gradients found = new_gradients(level.width, level.height);
    float *room = malloc(2 * (size_t)level.width * sizeof *room);
    const bool has_memory = found.line && room;
    if (has_memory) {
        find_gradients(level, QD_RIDGE_WINDOW, &found);
        for (int y = 0; y < level.height; y++) /* the bars take the place of the lengths */
            find_bars(found.down, y, found.line, row_near(found.lengths, y));
        for (int y = 0; y < level.height; y++)
            score_ridges(&found, y, room, scores + 2 * y * level.width);
    }
    free(found.across.values);
    free(room);
    return has_memory;
}

static bool ridges(const qd_frame *levels, int count, float *const *scores)
{
    bool is_done = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_done)
    for (int i = 0; i < count; i++)
        is_done = find_ridges(plane_of(&levels[i]), scores[i]) && is_done;
    return is_done;
}

/* ---- Strips --------------------------------------------------------------------------------- */

QD_INLINE void straighten_row(plane level, qd_strip_row row, float polarity, int middle, float *out)
{
    const float *values = level.values;
#pragma omp simd
    for (int u = 0; u <= 2 * middle; u++) {
        const float x =
            qd_least(qd_most(row.x + (float)(u - middle) * row.dx, 0), (float)(level.width - 1));
        const float y =
            qd_least(qd_most(row.y + (float)(u - middle) * row.dy, 0), (float)(level.height - 1));
        const int left = qd_min((int)x, level.width - 2);
        const int top = qd_min((int)y, level.height - 2);
        const int i = top * level.width + left;
        const int j = i + level.width;
        const float above = values[i] + (x - (float)left) * (values[i + 1] - values[i]);
        const float below = values[j] + (x - (float)left) * (values[j + 1] - values[j]);
        out[u] = polarity * (above + (y - (float)top) * (below - above));
    }
}

QD_INLINE float mean_of_bands(const float *middle, int first, int end)
{
    float sum = 0;
    for (int u = first; u < end; u++)
        sum += middle[-u] + middle[u];
    return sum / (float)(2 * (end - first));
}

/* Each column is laid out in a line, so that the sums run along the spine. `room` has one for that,
 * with its margins, and one for each tilt. */
QD_INLINE void find_profiles(plane down, float *room, float *profiles)
{
    enum { MARGIN = 6 }; /* beyond the steepest tilt at the end of a plate */
    const int rows = down.height;
    float *column = room + MARGIN;
    float *sums = memset(column + rows + MARGIN, 0, (size_t)(QD_TILTS * rows) * sizeof *sums);
    for (int u = -QD_PLATE_HALF; u <= QD_PLATE_HALF; u++) {
        for (int y = 0; y < rows; y++)
            column[y] = down.values[y * down.width + 2 * QD_DISC_HALF + u];
        repeat_ends(column, rows, MARGIN);
        for (int tilt = 0; tilt < QD_TILTS; tilt++) {
            const float shift = (float)((2 * tilt + 1 - QD_TILTS) * u) * (QD_TILT_STEP / 2);
            const float part = shift - floorf(shift);
            const float *from = column + (int)floorf(shift);
#pragma omp simd
            for (int y = 0; y < rows; y++)
                sums[tilt * rows + y] += from[y] + part * (from[y + 1] - from[y]);
        }
    }
    for (int y = 0; y < rows; y++, profiles += QD_PROFILE_COLUMNS) {
        const float *middle = row_near(down, y) + 2 * QD_DISC_HALF;
        for (int tilt = 0; tilt < QD_TILTS; tilt++)
            profiles[tilt] = sums[tilt * rows + y] / (2 * QD_PLATE_HALF + 1);
        profiles[QD_PEDICLES] = mean_of_bands(middle, QD_PEDICLE_FIRST, QD_PEDICLE_END);
        profiles[QD_RIBS] = mean_of_bands(middle, QD_RIB_FIRST, QD_RIB_END);
    }
}

QD_WIDELY_VECTORISED static bool measure_strip(const qd_strip *strip, bool wants_walls)
{
    plane straight = {4 * strip->half + 1, strip->count};
    straight.values = malloc((size_t)(straight.width * straight.height) * sizeof(float));
    const gradients found = new_gradients(straight.width, straight.height);
    const bool has_memory = straight.values && found.line;
    if (has_memory) {
        for (int y = 0; y < strip->count; y++)
            straighten_row(plane_of(strip->level), strip->rows[y], strip->polarity, 2 * strip->half,
                           row_near(straight, y));
        find_gradients(straight, QD_STRIP_WINDOW, &found);
        for (int y = 0; wants_walls && y < strip->count; y += QD_WALL_STRIDE)
            mean_down(found.across, y, QD_STRIP_WINDOW,
                      strip->measured + y / QD_WALL_STRIDE * QD_WALL_COLUMNS);
        if (!wants_walls)
            find_profiles(found.down, straight.values, strip->measured);
    }
    free(straight.values);
    free(found.across.values);
    return has_memory;
}

static bool measure(const qd_strip *strips, int count, bool wants_walls)
{
    bool is_done = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_done)
    for (int i = 0; i < count; i++)
        is_done = measure_strip(&strips[i], wants_walls) && is_done;
    return is_done;
}

static bool walls(const qd_strip *strips, int count)
{
    return measure(strips, count, true);
}

static bool profiles(const qd_strip *strips, int count)
{
    return measure(strips, count, false);
}

const qd_vertebrae_steps qd_vertebrae_cpu = {shrink, ridges, walls, profiles};
