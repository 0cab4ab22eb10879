#include "methods/vertebrae/paths.h"

#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "methods/vertebrae/steps.h"

#define NEVER (-1e9F)

/* ---- Ridges --------------------------------------------------------------------------------- */

#define RIDGE_STEP_COST 0.1F
#define CLEAR_RIDGE 0.35

/* `totals` has a column more on each side, and a row of zeros first. */
QD_VECTORISED static void add_up_ridges(const float *scores, int width, int height, float *totals)
{
    for (int y = 0; y < height; y++, scores += 2 * width, totals += width + 2) {
        float *next = totals + width + 2;
        next[0] = next[width + 1] = NEVER;
#pragma omp simd
        for (int x = 0; x < width; x++)
            next[x + 1] = scores[2 * x] + qd_most(totals[x + 1], qd_most(totals[x], totals[x + 2]) -
                                                                     RIDGE_STEP_COST);
    }
}

static int greatest(const float *values, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

/* -1, 0 or 1: toward the best of a total and its two neighbours. */
static int best_move(const float *total)
{
    const int move = total[1] > total[-1] ? 1 : -1;
    return total[move] - RIDGE_STEP_COST > *total ? move : 0;
}

bool qd_follow_ridge(float *scores, int width, int height, qd_curve *curve, double *strength)
{
    float *totals = calloc((size_t)(width + 2) * (size_t)(height + 1), sizeof *totals);
    if (!totals || !qd_curve_create(curve, height)) {
        free(totals);
        return false;
    }
    add_up_ridges(scores, width, height, totals);
    int x = greatest(totals + height * (width + 2) + 1, width);
    double run = 0;
    *strength = 0;
    for (int y = height - 1; y >= 0; y--) {
        float *row = scores + 2 * y * width;
        curve->knots[y][QD_KNOT_X] = x;
        curve->knots[y][QD_KNOT_Y] = y;
        run = fmax(run + row[2 * x] - CLEAR_RIDGE, 0);
        *strength = fmax(*strength, run);
        for (int u = qd_max(x - QD_RIDGE_NARROWEST, 0); u <= x + QD_RIDGE_NARROWEST && u < width;
             u++)
            row[2 * u] = qd_least(row[2 * u], 0);
        x += best_move(totals + y * (width + 2) + 1 + x);
    }
    *strength /= pow(height, 0.7); /* so that levels compare */
    free(totals);
    return qd_curve_smooth(curve, QD_KNOT_X, 5);
}

/* ---- Walls ---------------------------------------------------------------------------------- */

/* A state is a shift of the middle and a half width. A row's totals have a border of NEVER. */
enum { MOST_SHIFT = 8, SHIFTS = 2 * MOST_SHIFT + 1, NARROWEST = 9, HALVES = 16 };
enum { PITCH = HALVES + 2, STATES = (SHIFTS + 2) * PITCH };

#define SHIFT_COST 0.05F
#define WIDEN_COST 0.06F
#define NARROW_COST 0.3F /* a spine widens downward */
#define ODD_WIDTH_COST 0.15

/* The weaker wall counts three times as much as the stronger. */
QD_INLINE float wall_score(const float *row, int shift, int half)
{
    const float left = row[2 * QD_WALL_HALF + shift - half];
    const float right = -row[2 * QD_WALL_HALF + shift + half];
    return 0.75F * qd_least(left, right) + 0.25F * qd_most(left, right);
}

/* The mean of the strongest edges that face the two walls from outside, as in a grid. */
static float clutter(const float *row, int shift, int half)
{
    float left = 0;
    float right = 0;
    for (int reach = half + 1; reach <= half + QD_WALL_HALF; reach++) {
        left = qd_most(left, -row[qd_max(2 * QD_WALL_HALF + shift - reach, 0)]);
        right = qd_most(right, row[qd_min(2 * QD_WALL_HALF + shift + reach, QD_WALL_COLUMNS - 1)]);
    }
    return (left + right) / 2;
}

/* `totals` starts with a row of zeros. */
QD_VECTORISED static void add_up_walls(const float *walls, int rows, float *totals)
{
    float prior[HALVES];
    float widened[STATES];
    for (int h = 0; h < HALVES; h++)
        prior[h] = (float)(ODD_WIDTH_COST * pow(log((double)(NARROWEST + h) / QD_WALL_HALF), 2));
    for (int y = 0; y < rows; y++, walls += QD_WALL_COLUMNS, totals += STATES) {
        float *next = totals + STATES;
        for (int i = 0; i < STATES; i++)
            next[i] = NEVER;
        for (int i = 1; i < STATES - 1; i++)
            widened[i] = qd_most(totals[i],
                                 qd_most(totals[i - 1] - WIDEN_COST, totals[i + 1] - NARROW_COST));
        for (int s = 0; s < SHIFTS; s++) {
            const int first = (s + 1) * PITCH + 1;
            const float *from = widened + first;
#pragma omp simd
            for (int h = 0; h < HALVES; h++)
                next[first + h] =
                    qd_most(from[h], qd_most(from[h - PITCH], from[h + PITCH]) - SHIFT_COST) +
                    wall_score(walls, s - MOST_SHIFT, NARROWEST + h) - prior[h];
        }
    }
}

static int state_before(const float *totals, int state)
{
    static const float costs[] = {WIDEN_COST, 0, NARROW_COST};
    int best = state;
    float most = totals[state];
    for (int shift = -1; shift <= 1; shift++) {
        for (int half = -1; half <= 1; half++) {
            const int before = state + shift * PITCH + half;
            const float total = totals[before] - costs[half + 1] - (shift ? SHIFT_COST : 0);
            if (total > most) {
                most = total;
                best = before;
            }
        }
    }
    return best;
}

bool qd_follow_walls(const float *walls, qd_curve *curve)
{
    const int rows = qd_divide_up(curve->count, QD_WALL_STRIDE);
    float *totals = calloc((size_t)(rows + 1) * STATES, sizeof *totals);
    qd_curve moved;
    if (!totals || !qd_curve_create(&moved, rows)) {
        free(totals);
        return false;
    }
    add_up_walls(walls, rows, totals);
    int state = greatest(totals + rows * STATES, STATES);
    for (int y = rows - 1; y >= 0; y--) {
        const int shift = state / PITCH - 1 - MOST_SHIFT;
        const int half = state % PITCH - 1 + NARROWEST;
        const double *old = curve->knots[y * QD_WALL_STRIDE];
        const double tilt = qd_curve_tilt(curve, y * QD_WALL_STRIDE);
        const double pixel = old[QD_KNOT_SCALE] / (2 * QD_WALL_HALF);
        double *knot = moved.knots[y];
        knot[QD_KNOT_X] = old[QD_KNOT_X] + shift * pixel * cos(tilt);
        knot[QD_KNOT_Y] = old[QD_KNOT_Y] + shift * pixel * sin(tilt);
        knot[QD_KNOT_SCALE] = knot[QD_KNOT_WIDTH] = 2 * half * pixel;
        knot[QD_KNOT_WALLS] = wall_score(walls + y * QD_WALL_COLUMNS, shift, half);
        knot[QD_KNOT_CLUTTER] = clutter(walls + y * QD_WALL_COLUMNS, shift, half);
        state = state_before(totals + y * STATES, state);
    }
    free(totals);
    qd_curve_free(curve);
    *curve = moved;
    return qd_curve_smooth(curve, QD_KNOT_X, 3) && qd_curve_smooth(curve, QD_KNOT_Y, 3) &&
           qd_curve_smooth(curve, QD_KNOT_SCALE, 15);
}
