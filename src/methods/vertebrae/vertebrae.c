/* Ridges at every scale and of both polarities are the candidates. The strongest are straightened,
 * centred between their side walls, and searched for a chain of discs. The best chain wins. */
#include "methods/vertebrae/vertebrae.h"

#include <math.h>
#include <stdlib.h>

#include "methods/vertebrae/discs.h"
#include "methods/vertebrae/paths.h"
#include "methods/vertebrae/steps.h"
#include "solvers/colour/colour.h"

/* The sides of levels, in pixels. A ridge is about RIDGE_WIDTH wide on the level that suits it. */
enum { TALLEST = 1100, WIDEST = 2200, TALLEST_SEARCHED = 400, SHORTEST = 32, RIDGE_WIDTH = 12 };
enum { RIDGES_PER_LEVEL = 4, FEWEST_VERTEBRAE = 4 };

typedef struct candidate {
    qd_curve curve;
    float polarity;
    double strength;
    qd_spine spine;
} candidate;

typedef struct search {
    qd_gl *gl;
    const qd_vertebrae_steps *steps;
    const qd_image *picture;
    qd_frame levels[QD_MAX_LEVELS]; /* each has half the pixels of the one before */
    int level_count;
    candidate candidates[QD_MAX_LEVELS * RIDGES_PER_LEVEL];
    bool has_hues;
    int count; /* of those that are still in the running */
} search;

/* After a failure of the device, what was read back means nothing. */
static bool has_failed(const search *self)
{
    return self->gl && qd_gl_status(self->gl) != QD_OK;
}

/* An X-ray is grey or tinted, so that its red and its blue follow its green. */
static bool look_for_hues(search *self, const qd_frame *picture)
{
    enum { SIDE = 16, CELLS = SIDE * SIDE, LEAST_DEVIATION = 4 };
    if (picture->image.channels < 3)
        return true;
    qd_frame small = {0};
    float cells[CELLS][4] = {0};
    if (!qd_frame_reserve(&small, self->gl, (qd_image){SIDE, SIDE, 4, QD_F32}))
        return false;
    qd_frame_thumbnail(picture, &small);
    qd_frame_get(&small, *cells);
    qd_frame_clear(&small);
    double means[3] = {0};
    double variances[3] = {0};
    double with_green[3] = {0};
    for (int i = 0; i < 3 * CELLS; i++)
        means[i % 3] += cells[i / 3][i % 3] / CELLS;
    for (int i = 0; i < 3 * CELLS; i++) {
        const double off = cells[i / 3][i % 3] - means[i % 3];
        variances[i % 3] += off * off / CELLS;
        with_green[i % 3] += off * (cells[i / 3][1] - means[1]) / CELLS;
    }
    double unexplained = 0;
    for (int c = 0; c < 3; c += 2)
        unexplained += variances[c] - with_green[c] * with_green[c] / (variances[1] + 1e-6);
    self->has_hues = unexplained > LEAST_DEVIATION * LEAST_DEVIATION;
    return true;
}

static bool build_levels(search *self, const qd_frame *picture)
{
    const double aspect = (double)self->picture->width / self->picture->height;
    const double tallest = fmin(qd_min(self->picture->height, TALLEST), WIDEST / aspect);
    for (int i = 0; i < QD_MAX_LEVELS; i++) {
        const double height = tallest * pow(0.5, i / 2.0);
        const qd_image shape = {(int)lround(height * aspect), (int)lround(height), 1, QD_F32};
        if (shape.height < SHORTEST || shape.width < RIDGE_WIDTH + 2)
            break;
        const qd_frame *finer = i == 0 ? picture : &self->levels[qd_max(i - 2, 0)];
        if (!qd_frame_reserve(&self->levels[self->level_count++], self->gl, shape) ||
            !self->steps->shrink(finer, i == 0, &self->levels[i]))
            return false;
    }
    return true;
}

static double rescale(double place, int from, int to)
{
    return (place + 0.5) * to / from - 0.5;
}

/* The best and the second best of each polarity. */
static bool follow_ridges(const qd_image *picture, const qd_image *level, float *scores,
                          candidate *found)
{
    for (int n = 0; n < RIDGES_PER_LEVEL; n++) {
        found[n].polarity = n % 2 ? -1 : 1;
        if (!qd_follow_ridge(scores + n % 2, level->width, level->height, &found[n].curve,
                             &found[n].strength))
            return false;
        for (int y = 0; y < level->height; y++) {
            double *knot = found[n].curve.knots[y];
            knot[QD_KNOT_X] = rescale(knot[QD_KNOT_X], level->width, picture->width);
            knot[QD_KNOT_Y] = rescale(y, level->height, picture->height);
            knot[QD_KNOT_SCALE] = (double)RIDGE_WIDTH * picture->height / level->height;
        }
    }
    return true;
}

static int by_strength(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    return (a->strength < b->strength) - (a->strength > b->strength);
}

static bool find_candidates(search *self)
{
    const qd_frame *levels = self->levels;
    int count = self->level_count;
    for (; count > 0 && levels->image.height > TALLEST_SEARCHED; count--)
        levels++;
    float *scores[QD_MAX_LEVELS] = {0};
    bool is_done = true;
    for (int i = 0; i < count; i++) {
        scores[i] = malloc(2 * (size_t)levels[i].image.height * levels[i].image.stride);
        is_done = is_done && scores[i];
    }
    is_done = is_done && self->steps->ridges(levels, count, scores);
    const int usable = is_done && !has_failed(self) ? count : 0;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_done)
    for (int i = 0; i < usable; i++)
        is_done = follow_ridges(self->picture, &levels[i].image, scores[i],
                                self->candidates + i * RIDGES_PER_LEVEL) &&
                  is_done;
    for (int i = 0; i < count; i++)
        free(scores[i]);
    qsort(self->candidates, (size_t)usable * RIDGES_PER_LEVEL, sizeof(candidate), by_strength);
    while (self->count < QD_MAX_STRIPS && self->candidates[self->count].strength > 0)
        self->count++;
    return is_done;
}

/* The coarsest level that has about a pixel for each of the strip's. */
static const qd_frame *level_for(const search *self, const qd_curve *curve, int half)
{
    double pixel = 0;
    for (int i = 0; i < curve->count; i++)
        pixel += curve->knots[i][QD_KNOT_SCALE] / (2 * half * curve->count);
    int level = self->level_count - 1;
    while (level > 0 && self->levels[level].image.height * pixel < 0.7 * self->picture->height)
        level--;
    return &self->levels[level];
}

static bool lay_strip(const search *self, candidate *one, bool is_for_walls, qd_strip *strip)
{
    const int half = is_for_walls ? QD_WALL_HALF : QD_DISC_HALF;
    qd_curve *curve = &one->curve;
    if (!qd_curve_resample(curve, 2 * half, is_for_walls ? 0 : QD_UNSEEN_ROWS))
        return false;
    const int columns = is_for_walls ? QD_WALL_COLUMNS : QD_PROFILE_COLUMNS;
    *strip = (qd_strip){level_for(self, curve, half),
                        one->polarity,
                        half,
                        curve->count,
                        calloc((size_t)curve->count, sizeof *strip->rows),
                        malloc((size_t)(curve->count * columns) * sizeof(float))};
    const qd_image *picture = self->picture;
    const qd_image *level = &strip->level->image;
    for (int i = 0; strip->rows && i < curve->count; i++) {
        const double *knot = curve->knots[i];
        const double tilt = qd_curve_tilt(curve, i);
        const double pixel = knot[QD_KNOT_SCALE] / (2 * half);
        strip->rows[i] =
            (qd_strip_row){(float)rescale(knot[QD_KNOT_X], picture->width, level->width),
                           (float)rescale(knot[QD_KNOT_Y], picture->height, level->height),
                           (float)(pixel * cos(tilt) * level->width / picture->width),
                           (float)(pixel * sin(tilt) * level->height / picture->height)};
    }
    return strip->rows && strip->measured;
}

/* Straightens each candidate, and finds its walls or its discs. */
static bool examine(search *self, bool is_for_walls)
{
    qd_strip strips[QD_MAX_STRIPS] = {0};
    bool is_done = true;
    for (int i = 0; is_done && i < self->count; i++)
        is_done = lay_strip(self, &self->candidates[i], is_for_walls, &strips[i]);
    is_done =
        is_done && (is_for_walls ? self->steps->walls : self->steps->profiles)(strips, self->count);
    const int usable = is_done && !has_failed(self) ? self->count : 0;
#pragma omp parallel for schedule(dynamic) reduction(&& : is_done)
    for (int i = 0; i < usable; i++) {
        candidate *one = &self->candidates[i];
        is_done = (is_for_walls ? qd_follow_walls(strips[i].measured, &one->curve)
                                : qd_chain_discs(strips[i].measured, &one->curve, &one->spine)) &&
                  is_done;
    }
    for (int i = 0; i < self->count; i++) {
        free(strips[i].rows);
        free(strips[i].measured);
    }
    self->count = usable;
    return is_done;
}

static double cobb_angle(const qd_spine *spine)
{
    float largest = 0;
    for (int i = 0; i < spine->count; i++)
        for (int j = 0; j < i; j++)
            largest = fmaxf(largest, fabsf(spine->vertebrae[i].angle - spine->vertebrae[j].angle));
    return largest;
}

/* A whole spine should win over its clearest part. */
static double merit(const qd_spine *spine)
{
    return spine->count
               ? spine->score *
                     sqrtf(fabsf(spine->vertebrae[spine->count - 1].y - spine->vertebrae->y))
               : 0;
}

static void take_best(search *self, double threshold, qd_spine *spine)
{
    qd_spine *best = spine;
    for (int i = 0; i < self->count; i++) {
        qd_spine *one = &self->candidates[i].spine;
        if (one->count >= FEWEST_VERTEBRAE && merit(one) > merit(best))
            best = one;
    }
    best->score *= self->has_hues ? 0.6 : 1;
    spine->score = best->score;
    if (best != spine && best->score >= threshold) {
        *spine = *best;
        *best = (qd_spine){0};
        spine->cobb_angle = cobb_angle(spine);
    }
}

bool qd_find_spine(qd_gl *gl, const qd_frame *picture, double threshold, qd_spine *spine)
{
    search self = {gl, gl ? &qd_vertebrae_gl : &qd_vertebrae_cpu, &picture->image};
    *spine = (qd_spine){0};
    const bool is_done = look_for_hues(&self, picture) && build_levels(&self, picture) &&
                         find_candidates(&self) && examine(&self, true) && examine(&self, false);
    if (is_done)
        take_best(&self, threshold, spine);
    for (int i = 0; i < QD_COUNT(self.candidates); i++) {
        qd_curve_free(&self.candidates[i].curve);
        qd_spine_free(&self.candidates[i].spine);
    }
    for (int i = 0; i < self.level_count; i++)
        qd_frame_clear(&self.levels[i]);
    return is_done;
}

void qd_spine_free(qd_spine *spine)
{
    if (!spine)
        return;
    free(spine->vertebrae);
    *spine = (qd_spine){0};
}
