/* A query's distances on the CPU, with an item in each lane. */
#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "methods/distances/query.h"

enum { LANES = 16 };

static const qd_window WHOLE = {0, 0, QD_GRID, QD_GRID},
                       SMALL = {0, 0, QD_SMALL_GRID, QD_SMALL_GRID};

/* The query's slopes for a window. */
typedef struct query_slopes {
    float slopes[QD_CELLS][2];
    float squares;
} query_slopes;

typedef struct item_slopes {
    float slopes[QD_CELLS][2][LANES];
    float squares[QD_CELLS][LANES]; /* summed over all slopes above and left of each cell */
} item_slopes;

/* As slopes.glsl. Neighbouring cells are `step` values apart, and so are the two results. */
QD_INLINE float find_slopes(const float *cell, int step, float *slopes)
{
    const float falling = cell[(QD_GRID + 1) * step] - cell[0];
    const float rising = cell[QD_GRID * step] - cell[step];
    const float scale = 1 / (sqrtf(falling * falling + rising * rising) + QD_SOFTNESS);
    slopes[0] = falling * scale;
    slopes[step] = rising * scale;
    return slopes[0] * slopes[0] + slopes[step] * slopes[step];
}

/* The item's windows of one size share a template. */
static bool has_new_template(const qd_query *self, int window)
{
    return window >= self->item_windows ||
           self->windows[window].left + self->windows[window].top == 0;
}

static void make_template(const float *cells, qd_window from, qd_window onto, query_slopes *made)
{
    float shrunk[QD_CELLS] = {0};
    for (int x = 0; x < onto.width; x++) {
        float column[QD_GRID];
        for (int y = 0; y < from.height; y++)
            column[y] = qd_mean_of_part(cells + (from.top + y) * QD_GRID + from.left, from.width, x,
                                        onto.width);
        for (int y = 0; y < onto.height; y++)
            shrunk[y * QD_GRID + x] = qd_mean_of_part(column, from.height, y, onto.height);
    }
    made->squares = QD_TINY;
    for (int y = 0; y < onto.height - 1; y++)
        for (int x = 0; x < onto.width - 1; x++)
            made->squares +=
                find_slopes(shrunk + y * QD_GRID + x, 1, made->slopes[y * QD_GRID + x]);
}

/* Shrinks rows to the small grid's width, and turns them into columns, as describe/shrink.frag. */
QD_INLINE void shrink_rows(const float *restrict cells, int rows, float *restrict turned)
{
    memset(turned, 0, sizeof(float[QD_CELLS][LANES]));
    for (int part = 0; part < QD_SMALL_GRID; part++) {
        for (int x = part * QD_GRID / QD_SMALL_GRID; x * QD_SMALL_GRID < (part + 1) * QD_GRID;
             x++) {
            const float weight = (float)(qd_min((x + 1) * QD_SMALL_GRID, (part + 1) * QD_GRID) -
                                         qd_max(x * QD_SMALL_GRID, part * QD_GRID)) /
                                 QD_GRID;
            for (int y = 0; y < rows; y++)
#pragma omp simd
                for (int lane = 0; lane < LANES; lane++)
                    turned[(part * QD_GRID + y) * LANES + lane] +=
                        weight * cells[(y * QD_GRID + x) * LANES + lane];
        }
    }
}

QD_INLINE void find_item_slopes(const float *restrict cells, int side, item_slopes *restrict items)
{
    memset(items->squares, 0, sizeof items->squares);
    for (int y = 0; y < side - 1; y++) {
        float row[LANES] = {0};
        for (int i = y * QD_GRID; i < y * QD_GRID + side - 1; i++) {
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                row[lane] +=
                    find_slopes(cells + i * LANES + lane, LANES, (float *)items->slopes[i] + lane);
                items->squares[i + QD_GRID + 1][lane] = items->squares[i + 1][lane] + row[lane];
            }
        }
    }
}

QD_INLINE void match_window(const query_slopes *wanted, const item_slopes *items, qd_window window,
                            float least[LANES])
{
    const int corner = window.top * QD_GRID + window.left;
    const int right = window.width - 1;
    const int bottom = (window.height - 1) * QD_GRID;
    float falling[LANES] = {0};
    float rising[LANES] = {0};
    for (int row = 0; row < bottom; row += QD_GRID) {
        for (int i = row; i < row + right; i++) {
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                falling[lane] += wanted->slopes[i][0] * items->slopes[corner + i][0][lane];
                rising[lane] += wanted->slopes[i][1] * items->slopes[corner + i][1][lane];
            }
        }
    }
    const float(*sums)[LANES] = items->squares + corner;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const float own =
            (sums[bottom + right][lane] - sums[bottom][lane]) - (sums[right][lane] - sums[0][lane]);
        least[lane] =
            qd_least(least[lane], 1 - 2 * (falling[lane] + rising[lane]) / (wanted->squares + own));
    }
}

QD_INLINE void match(const qd_query *self, const query_slopes *wanted, const float *cells,
                     float least[LANES])
{
    _Alignas(64) item_slopes items;
    find_item_slopes(cells, QD_GRID, &items);
    for (int i = 0; i < self->item_windows; i++) {
        wanted += i > 0 && has_new_template(self, i);
        match_window(wanted, &items, self->windows[i], least);
    }
    float turned[QD_CELLS * LANES];
    float small[QD_CELLS * LANES];
    shrink_rows(cells, QD_GRID, turned);
    shrink_rows(turned, QD_SMALL_GRID, small);
    find_item_slopes(small, QD_SMALL_GRID, &items);
    for (int i = self->item_windows; i < self->window_count; i++)
        match_window(++wanted, &items, SMALL, least);
}

/* As query.frag. */
QD_VECTORISED static void compare_group(const qd_query *self, const query_slopes *templates,
                                        const float *group, float *restrict distances)
{
    float least[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        distances[lane] = 0;
        least[lane] = QD_UNRELATED;
    }
    for (int n = 0; n < self->compared; n++)
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            distances[lane] += fabsf(group[n * LANES + lane] - self->query[n]);
    if (self->window_count == 0)
        return;
    match(self, templates, group + QD_DESCRIPTOR_LENGTH * LANES, least);
    for (int lane = 0; lane < LANES; lane++) {
        const float ratio = qd_most(least[lane], 0) / QD_UNRELATED;
        const float share = ratio * ratio * ratio;
        distances[lane] = distances[lane] * (QD_COLOUR_SHARE + (1 - QD_COLOUR_SHARE) * share) +
                          QD_PENALTY * share;
    }
}

bool qd_query_on_cpu(const qd_query *self, float *distances)
{
    query_slopes *templates = calloc((size_t)self->window_count + 1, sizeof *templates);
    if (!templates)
        return false;
    for (int i = 0, made = 0; i < self->window_count; i++)
        if (has_new_template(self, i))
            make_template(self->query + QD_DESCRIPTOR_LENGTH,
                          i < self->item_windows ? WHOLE : self->windows[i],
                          i < self->item_windows ? self->windows[i] : SMALL, &templates[made++]);
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory)
    {
        float *group = malloc((size_t)self->length * LANES * sizeof *group);
        had_memory = group != NULL;
#pragma omp for
        for (int first = 0; first < self->count; first += LANES) {
            if (!group)
                continue;
            float found[LANES];
            qd_interleave_items(self, first, LANES, group);
            compare_group(self, templates, group, found);
            memcpy(distances + first, found,
                   (size_t)qd_min(LANES, self->count - first) * sizeof *found);
        }
        free(group);
    }
    free(templates);
    return had_memory;
}
