#include "support/oracle_vertebrae.h"

#include <stdbool.h>

#include "support/oracle_plane.h"

#define NEVER (-1e9)

/* ---- Planes --------------------------------------------------------------------------------- */

static plane shrunk(plane of, int width, int height)
{
    const plane made = new_plane(width, height);
    const double wide = (double)of.width / width;
    const double tall = (double)of.height / height;
    EACH_SITE (made)
        for (int v = (int)(y * tall); v < (y + 1) * tall; v++)
            for (int u = (int)(x * wide); u < (x + 1) * wide; u++)
                *at(made, x, y) +=
                    *at(of, u, v) * (fmin(u + 1, (x + 1) * wide) - fmax(u, x * wide)) *
                    (fmin(v + 1, (y + 1) * tall) - fmax(v, y * tall)) / (wide * tall);
    return made;
}

static plane mean_along(plane of, int dx, int dy, int radius)
{
    const plane made = new_plane(of.width, of.height);
    EACH_SITE (of) {
        double sum = 0;
        for (int n = -radius; n <= radius; n++)
            sum += *at(of, x + n * dx, y + n * dy);
        *at(made, x, y) = sum / (2 * radius + 1);
    }
    return made;
}

/* Sobel's, across and down, over their mean length nearby. */
static void find_gradients(plane of, int radius, plane found[2])
{
    const plane lengths = new_plane(of.width, of.height);
    found[0] = new_plane(of.width, of.height);
    found[1] = new_plane(of.width, of.height);
    EACH_SITE (of) {
        const double across =
            (slope(of, x, y - 1, 1, 0) + 2 * slope(of, x, y, 1, 0) + slope(of, x, y + 1, 1, 0)) / 4;
        const double down =
            (slope(of, x - 1, y, 0, 1) + 2 * slope(of, x, y, 0, 1) + slope(of, x + 1, y, 0, 1)) / 4;
        *at(found[0], x, y) = across;
        *at(found[1], x, y) = down;
        *at(lengths, x, y) = sqrt(across * across + down * down);
    }
    plane means = mean_along(lengths, 0, 1, radius);
    replace(&means, mean_along(means, 1, 0, radius));
    EACH_SITE (of)
        for (int i = 0; i < 2; i++)
            *at(found[i], x, y) /= *at(means, x, y) + *at(lengths, x, y) / 2 + 0.02;
    free_planes((plane[]){lengths, means}, 2);
}

static double or_zero(plane of, int x, int y)
{
    return x >= 0 && x < of.width ? *at(of, x, y) : 0;
}

/* For bright bone and for dark. */
static void find_ridges(plane level, plane scores[2])
{
    plane gradient[2];
    plane sides[3];
    find_gradients(level, 4, gradient);
    for (int lean = -1; lean <= 1; lean++) {
        const double angle = atan(lean / 2.0);
        const double normal[] = {cos(angle), -sin(angle)};
        sides[lean + 1] = new_plane(level.width, level.height);
        EACH_SITE (level)
            for (int n = -4; n <= 4; n++)
                for (int i = 0; i < 2; i++)
                    *at(sides[lean + 1], x, y) +=
                        normal[i] * or_zero(gradient[i], x + lean * n / 2, y + n) / 9;
    }
    plane bars = new_plane(level.width, level.height);
    EACH_SITE (level) {
        double sum = 0;
        for (int n = -4; n <= 4; n++)
            sum += 2 * slope(gradient[1], x + n, y, 0, 1);
        *at(bars, x, y) = fabs(sum) / 9;
    }
    replace(&bars, mean_along(bars, 0, 1, 4));
    for (int i = 0, sign = 1; i < 2; i++, sign = -1) {
        scores[i] = new_plane(level.width, level.height);
        EACH_SITE (level) {
            double best = NEVER;
            for (int lean = 0; lean < 3; lean++)
                for (int half = 4; half <= 8; half++)
                    best = fmax(best, fmin(sign * or_zero(sides[lean], x - half, y),
                                           -sign * or_zero(sides[lean], x + half, y)));
            *at(scores[i], x, y) = best + 0.4 * *at(bars, x, y);
        }
    }
    free_planes((plane[]){gradient[0], gradient[1], sides[0], sides[1], sides[2], bars}, 6);
}

/* ---- Curves, as planes with a row for each knot --------------------------------------------- */

enum { X, Y, SCALE, WIDTH, WALLS, CLUTTER, FIELDS };

/* By a line that is fitted round each knot. */
static void smooth(plane curve, int field, int sigma)
{
    const plane made = new_plane(1, curve.height);
    for (int y = 0; y < curve.height; y++) {
        double sums[5] = {0};
        for (int n = -3 * sigma; n <= 3 * sigma; n++) {
            const double weight =
                y + n < 0 || y + n >= curve.height ? 0 : exp(-0.5 * n * n / (sigma * sigma));
            const double value = *at(curve, field, y + n);
            const double terms[] = {1, n, n * n, value, n * value};
            for (int i = 0; i < 5; i++)
                sums[i] += weight * terms[i];
        }
        made.values[y] =
            (sums[2] * sums[3] - sums[1] * sums[4]) / (sums[2] * sums[0] - sums[1] * sums[1]);
    }
    for (int y = 0; y < curve.height; y++)
        *at(curve, field, y) = made.values[y];
    free(made.values);
}

static plane resampled(plane curve, int per_width, int extra)
{
    const plane way = new_plane(1, curve.height);
    for (int y = 1; y < curve.height; y++) {
        const double *a = at(curve, 0, y - 1);
        const double *b = at(curve, 0, y);
        way.values[y] = way.values[y - 1] +
                        per_width * hypot(b[X] - a[X], b[Y] - a[Y]) * 2 / (a[SCALE] + b[SCALE]);
    }
    const plane made = new_plane(FIELDS, (int)lround(*at(way, 0, way.height)) + 1 + 2 * extra);
    int knot = 0;
    EACH_SITE (made) {
        while (knot + 2 < curve.height && y - extra > way.values[knot + 1])
            knot++;
        const double part =
            (y - extra - *at(way, 0, knot)) / (*at(way, 0, knot + 1) - *at(way, 0, knot));
        *at(made, x, y) = *at(curve, x, knot) + (x <= Y ? part : clamp(part, 0, 1)) *
                                                    (*at(curve, x, knot + 1) - *at(curve, x, knot));
    }
    free(way.values);
    return made;
}

static double tilt_at(plane curve, int y)
{
    return atan2(-slope(curve, X, y, 0, 4), slope(curve, Y, y, 0, 4));
}

static double mean_of(plane curve, int field, int top, int bottom)
{
    double sum = 0;
    for (int y = top; y <= bottom; y++)
        sum += *at(curve, field, y);
    return sum / (bottom - top + 1);
}

typedef struct candidate {
    plane curve;
    int polarity;
    double strength;
} candidate;

typedef struct pyramid {
    plane picture, levels[12];
    int count;
} pyramid;

/* The gradients of a strip along the curve. */
static void straighten(const pyramid *all, candidate one, int half, plane gradient[2])
{
    const double pixel = mean_of(one.curve, SCALE, 0, one.curve.height - 1) / (2 * half);
    plane level = all->levels[0];
    for (int i = 1; i < all->count; i++)
        level = all->levels[i].height * pixel >= 0.7 * all->picture.height ? all->levels[i] : level;
    const plane strip = new_plane(4 * half + 1, one.curve.height);
    for (int y = 0; y < strip.height; y++) {
        const double *knot = at(one.curve, 0, y);
        const double dx = knot[SCALE] / (2 * half) * cos(tilt_at(one.curve, y));
        const double dy = knot[SCALE] / (2 * half) * sin(tilt_at(one.curve, y));
        for (int u = -2 * half; u <= 2 * half; u++)
            *at(strip, u + 2 * half, y) =
                one.polarity *
                bilinear(level, (knot[X] + u * dx + 0.5) * level.width / all->picture.width - 0.5,
                         (knot[Y] + u * dy + 0.5) * level.height / all->picture.height - 0.5);
    }
    find_gradients(strip, 8, gradient);
    free(strip.values);
}

/* ---- Paths ---------------------------------------------------------------------------------- */

static int greatest(const double *values, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

/* It lowers the scores along its path. */
static candidate follow_ridge(plane picture, plane scores, int polarity)
{
    const plane totals = new_plane(scores.width, scores.height + 1);
    const plane moves = new_plane(scores.width, scores.height);
    EACH_SITE (scores) {
        const double ways[] = {*at(totals, x, y), *at(totals, x - 1, y) - 0.1,
                               *at(totals, x + 1, y) - 0.1};
        const int way = greatest(ways, 3);
        *at(moves, x, y) = way == 1 ? -1 : way == 2;
        *at(totals, x, y + 1) = *at(scores, x, y) + ways[way];
    }
    candidate found = {new_plane(FIELDS, scores.height), polarity};
    int x = greatest(at(totals, 0, scores.height), scores.width);
    double run = 0;
    for (int y = scores.height - 1; y >= 0; y--) {
        *at(found.curve, X, y) = (x + 0.5) * picture.width / scores.width - 0.5;
        *at(found.curve, Y, y) = (y + 0.5) * picture.height / scores.height - 0.5;
        *at(found.curve, SCALE, y) = 12.0 * picture.height / scores.height;
        run = fmax(run + *at(scores, x, y) - 0.35, 0);
        found.strength = fmax(found.strength, run / pow(scores.height, 0.7));
        for (int u = x - 4; u <= x + 4; u++)
            *at(scores, u, y) = fmin(*at(scores, u, y), 0);
        x += (int)*at(moves, x, y);
    }
    smooth(found.curve, X, 5);
    free_planes((plane[]){totals, moves}, 2);
    return found;
}

/* A state is 16 times the middle's column, from 24, and the half width, from 9. */
enum { STATES = 17 * 16 };

static double wall_score(plane walls, int state, int y)
{
    const double left = *at(walls, 24 + state / 16 - (9 + state % 16), y);
    const double right = -*at(walls, 24 + state / 16 + (9 + state % 16), y);
    return (3 * fmin(left, right) + fmax(left, right)) / 4;
}

static double best_before(const double *totals, int state, double *before)
{
    double best = totals[state];
    *before = state;
    for (int middle = state / 16 - 1; middle <= state / 16 + 1; middle++) {
        for (int half = state % 16 - 1; half <= state % 16 + 1; half++) {
            if (middle < 0 || middle > 16 || half < 0 || half > 15)
                continue;
            const double total = totals[16 * middle + half] - 0.05 * (middle != state / 16) -
                                 0.06 * (half < state % 16) - 0.3 * (half > state % 16);
            *before = total > best ? 16 * middle + half : *before;
            best = fmax(best, total);
        }
    }
    return best;
}

static plane between_walls(plane curve, plane across)
{
    const plane walls = mean_along(across, 0, 1, 8);
    const plane made = new_plane(FIELDS, (curve.height + 3) / 4);
    const plane totals = new_plane(STATES, made.height + 1);
    const plane before = new_plane(STATES, made.height);
    double prior[16];
    for (int half = 0; half < 16; half++)
        prior[half] = 0.15 * pow(log((9 + half) / 16.0), 2);
    EACH_SITE (before)
        *at(totals, x, y + 1) = best_before(at(totals, 0, y), x, at(before, x, y)) +
                                wall_score(walls, x, 4 * y) - prior[x % 16];
    int state = greatest(at(totals, 0, made.height), STATES);
    for (int y = made.height - 1; y >= 0; y--) {
        const double *old = at(curve, 0, 4 * y);
        const int shift = state / 16 - 8;
        const int half = state % 16 + 9;
        double *knot = at(made, 0, y);
        knot[X] = old[X] + shift * old[SCALE] / 32 * cos(tilt_at(curve, 4 * y));
        knot[Y] = old[Y] + shift * old[SCALE] / 32 * sin(tilt_at(curve, 4 * y));
        knot[SCALE] = knot[WIDTH] = half * old[SCALE] / 16;
        knot[WALLS] = wall_score(walls, state, 4 * y);
        for (int side = -1; side <= 1; side += 2) {
            double strongest = 0;
            for (int reach = half + 1; reach <= half + 16; reach++)
                strongest = fmax(strongest, side * *at(walls, 32 + shift + side * reach, 4 * y));
            knot[CLUTTER] += strongest / 2;
        }
        state = (int)*at(before, state, y);
    }
    smooth(made, X, 3);
    smooth(made, Y, 3);
    smooth(made, SCALE, 15);
    free_planes((plane[]){walls, totals, before}, 3);
    return made;
}

/* ---- Discs ---------------------------------------------------------------------------------- */

enum { PEDICLES = 9, RIBS, COLUMNS };
enum { SCORE, UPPER, LOWER, DISC_FIELDS }; /* the last two are the rows of the end plates */

static plane profiles_of(plane down)
{
    const plane made = new_plane(COLUMNS, down.height);
    for (int y = 0; y < down.height; y++) {
        for (int tilt = 0; tilt < 9; tilt++)
            for (int u = -17; u <= 17; u++)
                *at(made, tilt, y) += bilinear(down, 48 + u, y + 0.06 * (tilt - 4) * u) / 35;
        for (int u = 14; u < 24; u++)
            *at(made, PEDICLES, y) += (*at(down, 48 - u, y) + *at(down, 48 + u, y)) / 20;
        for (int u = 28; u < 44; u++)
            *at(made, RIBS, y) += (*at(down, 48 - u, y) + *at(down, 48 + u, y)) / 32;
    }
    return made;
}

static plane discs_of(plane profiles)
{
    const plane made = new_plane(DISC_FIELDS, profiles.height);
    for (int y = 0; y < made.height; y++) {
        double *disc = at(made, 0, y);
        disc[SCORE] = NEVER;
        for (int gap = 2; gap <= 8; gap++) {
            const int upper = y - gap / 2;
            for (int tilt = 0; tilt < 9; tilt++) {
                const double a = -*at(profiles, tilt, upper);
                const double b = *at(profiles, tilt, upper + gap);
                const double score =
                    0.8 * fmin(a, b) + 0.2 * fmax(a, b) - 0.006 * (tilt - 4) * (tilt - 4);
                if (score > disc[SCORE]) {
                    disc[SCORE] = score;
                    disc[UPPER] = upper;
                    disc[LOWER] = upper + gap;
                }
            }
        }
        for (int n = -2; n <= 2; n++)
            disc[SCORE] -= 0.08 * (slope(profiles, PEDICLES, y + 8 + n, 0, 5) +
                                   slope(profiles, RIBS, y + 2 + n, 0, 7));
    }
    const plane means = mean_along(made, 0, 1, 24);
    for (int y = 0; y < made.height; y++)
        *at(made, SCORE, y) =
            y < 14 || y >= made.height - 14 ? 0.05 : *at(made, SCORE, y) - *at(means, SCORE, y);
    free(means.values);
    return made;
}

/* The rows of the best chain, from the bottom up. Pitches count from 19. */
static int chain_of(plane curve, plane discs, int *rows)
{
    const plane totals = new_plane(32, curve.height);
    const plane before = new_plane(32, curve.height);
    double logs[32];
    for (int pitch = 0; pitch < 32; pitch++)
        logs[pitch] = log((19 + pitch) / 33.0);
    EACH_SITE (totals) {
        const int above = y - 19 - x;
        double best = *at(discs, SCORE, above);
        *at(before, x, y) = -1;
        for (int pitch = 0; above >= 0 && pitch < 32; pitch++) {
            const double total = *at(totals, pitch, above) - 5 * pow(logs[pitch] - logs[x], 2);
            *at(before, x, y) = total > best ? pitch : *at(before, x, y);
            best = fmax(best, total);
        }
        *at(totals, x, y) =
            above < 0 ? NEVER
                      : best + *at(discs, SCORE, y) - 0.1 - 0.7 * pow(logs[x], 2) +
                            0.01 * (y - above) * (mean_of(curve, WALLS, above + 1, y) - 0.1);
    }
    const int last = greatest(totals.values, 32 * totals.height);
    int count = 1;
    rows[0] = last / 32;
    for (int pitch = last % 32; pitch >= 0 && rows[count - 1] >= 19; count++) {
        rows[count] = rows[count - 1] - 19 - pitch;
        pitch = (int)*at(before, pitch, rows[count - 1]);
    }
    free_planes((plane[]){totals, before}, 2);
    return count;
}

/* The run of vertebrae that most exceeds half their mean clarity. */
static const int *trimmed(plane curve, plane discs, const int *rows, int *count)
{
    const plane sums = new_plane(1, *count);
    for (int i = 1; i < *count; i++)
        sums.values[i] = sums.values[i - 1] + mean_of(curve, WALLS, rows[i], rows[i - 1]) +
                         (*at(discs, SCORE, rows[i]) + *at(discs, SCORE, rows[i - 1])) / 2;
    const int *kept = rows;
    double best = 0;
    for (int last = 1; last < sums.height; last++) {
        for (int first = 0; first < last; first++) {
            const double excess =
                sums.values[last] - sums.values[first] -
                *at(sums, 0, sums.height) / 2 * (last - first) / (sums.height - 1);
            kept = excess > best ? rows + first : kept;
            *count = excess > best ? last - first + 1 : *count;
            best = fmax(best, excess);
        }
    }
    free(sums.values);
    return kept;
}

static double plates_at(plane profiles, plane discs, int column, int row)
{
    return *at(profiles, column, (int)*at(discs, LOWER, row)) -
           *at(profiles, column, (int)*at(discs, UPPER, row));
}

static double degrees_at(plane curve, plane profiles, plane discs, int row)
{
    double sum = 0;
    double total = 0;
    for (int tilt = -4; tilt <= 4; tilt++) {
        const double weight =
            exp(15 * (plates_at(profiles, discs, tilt + 4, row) - 0.006 * tilt * tilt));
        sum += weight * tilt;
        total += weight;
    }
    return (tilt_at(curve, row) + atan(0.06 * sum / total)) * 180 / M_PI;
}

static qd_spine spine_along(plane curve, plane down)
{
    const plane profiles = profiles_of(down);
    const plane discs = discs_of(profiles);
    int *all = calloc((size_t)curve.height, sizeof *all);
    int count = chain_of(curve, discs, all);
    const int *rows = trimmed(curve, discs, trimmed(curve, discs, all, &count), &count);
    qd_spine spine = {count - 1, calloc((size_t)count, sizeof(qd_vertebra))};
    for (int i = 0; i < spine.count; i++) {
        const int *below = rows + count - 2 - i;
        const int top = (int)*at(discs, LOWER, below[1]);
        const int bottom = (int)*at(discs, UPPER, below[0]);
        const int middle = (top + bottom) / 2;
        double lower = degrees_at(curve, profiles, discs, below[0]);
        double upper = degrees_at(curve, profiles, discs, below[1]);
        lower = i == spine.count - 1 ? clamp(lower, upper - 7, upper + 7) : lower;
        upper = i == 0 ? clamp(upper, lower - 7, lower + 7) : upper;
        spine.vertebrae[i] = (qd_vertebra){(float)bilinear(curve, X, (top + bottom) / 2.0),
                                           (float)bilinear(curve, Y, (top + bottom) / 2.0),
                                           (float)mean_of(curve, WIDTH, top, bottom),
                                           (float)((bottom - top) * *at(curve, SCALE, middle) / 48),
                                           (float)(lower + upper) / 2};
        for (int j = 0; j < i; j++)
            spine.cobb_angle =
                fmax(spine.cobb_angle, fabsf(spine.vertebrae[i].angle - spine.vertebrae[j].angle));
    }
    double inside = 0;
    double beside = 0;
    for (int i = 0; i < count; i++) {
        inside += *at(discs, SCORE, rows[i]) / count;
        beside += plates_at(profiles, discs, RIBS, rows[i]) / count;
    }
    const double walls = mean_of(curve, WALLS, rows[count - 1], *rows) - 0.35 -
                         1.5 * fmax(mean_of(curve, CLUTTER, rows[count - 1], *rows) - 0.35, 0);
    spine.score = sqrt(fmax(inside - 0.2 - 2 * fmax(beside - 0.1, 0), 0) * fmax(walls, 0) *
                       clamp(66 - 2 * count, 0, fmin(count, 18)));
    free_planes((plane[]){profiles, discs}, 2);
    free(all);
    return spine;
}

/* ---- The whole ------------------------------------------------------------------------------ */

static pyramid pyramid_of(const qd_image *xray)
{
    pyramid made = {new_plane(xray->width, xray->height)};
    EACH_SITE (made.picture)
        *at(made.picture, x, y) = colour(xray, x, y, 0);
    const double aspect = (double)xray->width / xray->height;
    for (; made.count < 12; made.count++) {
        const double height =
            fmin(fmin(xray->height, 1100), 2200 / aspect) * pow(0.5, made.count / 2.0);
        if (height < 31.5 || height * aspect < 13.5)
            break;
        made.levels[made.count] = shrunk(
            made.count == 0 ? made.picture : made.levels[made.count > 1 ? made.count - 2 : 0],
            (int)lround(height * aspect), (int)lround(height));
    }
    return made;
}

static qd_spine examine(const pyramid *all, candidate *one)
{
    plane gradient[2];
    replace(&one->curve, resampled(one->curve, 32, 0));
    straighten(all, *one, 16, gradient);
    replace(&one->curve, between_walls(one->curve, gradient[0]));
    free_planes(gradient, 2);
    replace(&one->curve, resampled(one->curve, 48, 14));
    straighten(all, *one, 24, gradient);
    const qd_spine spine = spine_along(one->curve, gradient[1]);
    free_planes(gradient, 2);
    return spine;
}

static double merit(const qd_spine *spine)
{
    return spine->count < 4
               ? 0
               : spine->score *
                     sqrtf(fabsf(spine->vertebrae[spine->count - 1].y - spine->vertebrae->y));
}

void oracle_vertebrae(const qd_image *xray, qd_spine *best)
{
    const pyramid all = pyramid_of(xray);
    candidate candidates[48] = {0};
    double strengths[48] = {0};
    for (int i = 0; i < all.count; i++) {
        if (all.levels[i].height > 400)
            continue;
        plane scores[2];
        find_ridges(all.levels[i], scores);
        for (int n = 4 * i; n < 4 * i + 4; n++) {
            candidates[n] = follow_ridge(all.picture, scores[n % 2], n % 2 ? -1 : 1);
            strengths[n] = candidates[n].strength;
        }
        free_planes(scores, 2);
    }
    *best = (qd_spine){0};
    for (int turn = 0; turn < 12 && strengths[greatest(strengths, 48)] > 0; turn++) {
        const int n = greatest(strengths, 48);
        const qd_spine spine = examine(&all, &candidates[n]);
        const bool is_better = merit(&spine) > merit(best);
        free(is_better ? best->vertebrae : spine.vertebrae);
        *best = is_better ? spine : *best;
        strengths[n] = 0;
    }
    for (int n = 0; n < 48; n++)
        free(candidates[n].curve.values);
    free_planes(all.levels, all.count);
    free(all.picture.values);
}
