/* The peaks of the scores on the CPU. glsl/match/peaks.frag does the same. */
#include <math.h>

#include "core/simd.h"
#include "methods/match/match.h"

enum { SPAN = 256 };

/* Mirrored at the ends, so that a peak on the border stays on it. */
static int neighbour(int place, int step, int count)
{
    return place + step >= 0 && place + step < count ? place + step
                                                     : qd_min(qd_max(place - step, 0), count - 1);
}

/* The summit of a quadric through the 3x3 scores, or else of a parabola along each axis. No score
 * is above 1, so it moves only as far as that allows, and an exact copy stays on its pixel. */
static void find_summit(const qd_frame *scores, int x, int y, qd_match_peak *peak)
{
    float s[9];
    for (int i = 0; i < 9; i++)
        s[i] = qd_frame_row(
            scores, neighbour(y, i / 3 - 1,
                              scores->image.height))[neighbour(x, i % 3 - 1, scores->image.width)];
    const float slope_x = (s[5] - s[3]) / 2;
    const float slope_y = (s[7] - s[1]) / 2;
    const float xx = qd_most(2 * s[4] - s[3] - s[5], 1e-9F);
    const float yy = qd_most(2 * s[4] - s[1] - s[7], 1e-9F);
    const float xy = ((s[2] - s[0]) + (s[6] - s[8])) / 4;
    const float determinant = qd_most(xx * yy - xy * xy, 1e-20F);
    float right = (yy * slope_x - xy * slope_y) / determinant;
    float down = (xx * slope_y - xy * slope_x) / determinant;
    if (qd_most(fabsf(right), fabsf(down)) >= 1) {
        right = slope_x / xx;
        down = slope_y / yy;
    }
    const float rise = qd_most((right * slope_x + down * slope_y) / 2, 1e-20F);
    const float share = sqrtf(qd_saturate((0.999998F - s[4]) / rise));
    peak->right = share * right;
    peak->down = share * down;
}

/* The best peak so far in each of some columns, and its row. */
typedef struct columns {
    int first, count;
    float scores[SPAN];
    int rows[SPAN];
} columns;

QD_VECTORISED static void search_row(const qd_frame *scores, int y, columns *restrict best)
{
    const float *above = qd_frame_near(scores, best->first, y - 1);
    const float *row = qd_frame_near(scores, best->first, y);
    const float *below = qd_frame_near(scores, best->first, y + 1);
    const int count = best->count;
    float most[SPAN + 2] = {0};
    const int end = count + (best->first + count < scores->image.width);
    for (int i = -(best->first > 0); i < end; i++)
        most[i + 1] = qd_most(qd_most(above[i], below[i]), row[i]);
    for (int i = 0; i < count; i++) {
        const float highest = qd_most(qd_most(most[i], most[i + 1]), most[i + 2]);
        const float peak = row[i] >= highest ? row[i] : 0;
        best->rows[i] = peak > best->scores[i] ? y : best->rows[i];
        best->scores[i] = qd_most(peak, best->scores[i]);
    }
}

/* Of equal peaks, the first in row order wins. */
static qd_match_peak best_in_cell(const qd_matcher *self, const qd_frame *scores,
                                  const columns *best, int first)
{
    int chosen = first;
    for (int i = first + 1; i < qd_min(first + self->across.cell, best->count); i++)
        if (best->scores[i] > best->scores[chosen] ||
            (best->scores[i] == best->scores[chosen] && best->rows[i] < best->rows[chosen]))
            chosen = i;
    const int y = best->rows[chosen];
    qd_match_peak peak = {best->scores[chosen],
                          (float)(y % self->down.cell * self->across.cell + chosen - first)};
    if (peak.score > 0)
        find_summit(scores, best->first + chosen, y, &peak);
    return peak;
}

void qd_match_peaks_cpu(const qd_matcher *self, const qd_frame *scores, qd_match_peak *peaks)
{
    const int span = SPAN - SPAN % self->across.cell;
#pragma omp parallel for
    for (int row = 0; row < qd_match_cells(&self->down); row++) {
        qd_match_peak *next = peaks + row * qd_match_cells(&self->across);
        const int top = row * self->down.cell;
        for (int first = 0; first < self->across.places; first += span) {
            columns best = {first, qd_min(span, self->across.places - first)};
            for (int y = top; y < qd_min(top + self->down.cell, self->down.places); y++)
                search_row(scores, y, &best);
            for (int i = 0; i < best.count; i += self->across.cell)
                *next++ = best_in_cell(self, scores, &best, i);
        }
    }
}
