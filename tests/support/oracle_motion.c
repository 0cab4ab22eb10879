#include "support/oracle_motion.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/oracle_plane.h"

/* ---- Pyramids ------------------------------------------------------------------------------- */

/* Each level is the luma less its local mean. */
typedef struct pyramid {
    int count;
    plane levels[16];
} pyramid;

static pyramid pyramid_of(const qd_image *frame)
{
    pyramid made = {0};
    plane luma = luma_of(frame);
    for (bool is_last = false; !is_last; replace(&luma, halved(luma))) {
        const plane detail = blurred(luma, 2, 5);
        EACH_SITE (luma)
            *at(detail, x, y) = *at(luma, x, y) - *at(detail, x, y);
        made.levels[made.count++] = detail;
        is_last = luma.width < 16 || luma.height < 16;
    }
    free(luma.values);
    return made;
}

/* Whether a place is far enough from the border to count, give or take `slack`. */
static bool is_inside(plane level, double x, double y, double slack)
{
    const double margin = fmin(floor(fmin(level.width, level.height) / 16), 4) - slack;
    return fmin(x, y) >= margin && x <= level.width - 1 - margin && y <= level.height - 1 - margin;
}

/* ---- Dense flow ----------------------------------------------------------------------------- */

/* The normal equations: a symmetric matrix, and the right-hand side. */
enum { XX, XY, YY, X, Y, TERMS };

static void solve(const double sums[TERMS], double damping, double *u, double *v)
{
    const double xx = sums[XX] + damping;
    const double yy = sums[YY] + damping;
    const double determinant = xx * yy - sums[XY] * sums[XY];
    *u = (yy * sums[X] - sums[XY] * sums[Y]) / determinant;
    *v = (xx * sums[Y] - sums[XY] * sums[X]) / determinant;
}

static void fill_products(plane before, plane after, const plane flow[2], double damping,
                          const plane products[TERMS])
{
    const plane mean = new_plane(before.width, before.height);
    EACH_SITE (mean) {
        const double warped = bicubic(after, x + *at(flow[0], x, y), y + *at(flow[1], x, y));
        *at(mean, x, y) = (*at(before, x, y) + warped) / 2;
    }
    EACH_SITE (mean) {
        const double u = *at(flow[0], x, y);
        const double v = *at(flow[1], x, y);
        const double gx = slope(mean, x, y, 1, 0);
        const double gy = slope(mean, x, y, 0, 1);
        const double error = 2 * (*at(mean, x, y) - *at(before, x, y));
        const bool counts = is_inside(before, x, y, 0) && is_inside(after, x + u, y + v, 0.5);
        const double weight =
            counts / (sqrt(1 + error * error / 9) * (1 + (gx * gx + gy * gy) / 25));
        *at(products[XX], x, y) = weight * gx * gx;
        *at(products[XY], x, y) = weight * gx * gy;
        *at(products[YY], x, y) = weight * gy * gy;
        *at(products[X], x, y) = weight * gx * (gx * u + gy * v - error) + damping * u;
        *at(products[Y], x, y) = weight * gy * (gx * u + gy * v - error) + damping * v;
    }
    free(mean.values);
}

static void refine(plane before, plane after, const qd_flow_params *params, plane flow[2])
{
    plane products[TERMS];
    for (int t = 0; t < TERMS; t++)
        products[t] = new_plane(before.width, before.height);
    fill_products(before, after, flow, params->damping, products);
    for (int t = 0; t < TERMS; t++)
        replace(&products[t], blurred(products[t], params->sigma, (int)lround(2 * params->sigma)));
    EACH_SITE (before) {
        double sums[TERMS];
        for (int t = 0; t < TERMS; t++)
            sums[t] = *at(products[t], x, y);
        solve(sums, params->damping, at(flow[0], x, y), at(flow[1], x, y));
    }
    for (int c = 0; c < 2; c++) {
        replace(&flow[c], median_along(flow[c], 0, 1));
        replace(&flow[c], median_along(flow[c], 1, 0));
    }
    free_planes(products, TERMS);
}

/* Goes from the coarsest level to the finest that has at most `most_pixels`, and returns that. */
static int find_flow(const pyramid *before, const pyramid *after, const qd_flow_params *params,
                     int most_pixels, plane flow[2])
{
    flow[0] = new_plane(1, 1);
    flow[1] = new_plane(1, 1);
    int level = before->count - 1;
    for (; level >= 0; level--) {
        const int pixels = before->levels[level].width * before->levels[level].height;
        if (pixels > most_pixels)
            break;
        for (int c = 0; c < 2; c++)
            replace(&flow[c], enlarged(flow[c], before->levels[level]));
        for (int i = 0; i < (pixels <= 8192 ? 3 : 1) * params->iterations; i++)
            refine(before->levels[level], after->levels[level], params, flow);
    }
    return level + 1;
}

void oracle_flow(const qd_image *before, const qd_image *after, const qd_flow_params *params,
                 double *field)
{
    const pyramid from = pyramid_of(before);
    const pyramid to = pyramid_of(after);
    plane flow[2];
    find_flow(&from, &to, params, INT_MAX, flow);
    for (int i = 0; i < 2 * before->width * before->height; i++)
        field[i] = flow[i % 2].values[i / 2];
    free_planes(flow, 2);
    free_planes(from.levels, from.count);
    free_planes(to.levels, to.count);
}

/* ---- Tracks --------------------------------------------------------------------------------- */

/* One step of Lucas-Kanade on the window round (cx, cy). Returns the step's length. */
static double correct(plane before, plane after, double cx, double cy, int radius, double shift[2])
{
    double sums[TERMS] = {0};
    for (int y = (int)floor(cy + 0.5) - radius; y <= (int)floor(cy + 0.5) + radius; y++) {
        for (int x = (int)floor(cx + 0.5) - radius; x <= (int)floor(cx + 0.5) + radius; x++) {
            const double left = x + floor(shift[0]);
            const double top = y + floor(shift[1]);
            if (!is_inside(before, x, y, 0) || !is_inside(after, left, top, 0) ||
                !is_inside(after, left + 1, top + 1, 0))
                continue;
            const double gx = slope(before, x, y, 1, 0);
            const double gy = slope(before, x, y, 0, 1);
            const double error = bilinear(after, x + shift[0], y + shift[1]) - *at(before, x, y);
            const double weight = exp(-2 * pow(hypot(x - cx, y - cy) / radius, 2)) /
                                  (sqrt(1 + error * error / 9) * (1 + (gx * gx + gy * gy) / 100));
            sums[XX] += weight * gx * gx;
            sums[XY] += weight * gx * gy;
            sums[YY] += weight * gy * gy;
            sums[X] -= weight * gx * error;
            sums[Y] -= weight * gy * error;
        }
    }
    double u;
    double v;
    solve(sums, 1, &u, &v);
    shift[0] += clamp(u, -2, 2);
    shift[1] += clamp(v, -2, 2);
    return hypot(u, v);
}

static oracle_point followed(const pyramid *from, const pyramid *to, const qd_track_params *params,
                             oracle_point point)
{
    double shift[2] = {0, 0};
    for (int level = from->count - 1; level >= 0; level--) {
        const double x = (point.x + 0.5) / (1 << level) - 0.5;
        const double y = (point.y + 0.5) / (1 << level) - 0.5;
        shift[0] *= 2;
        shift[1] *= 2;
        for (int i = 0; i < params->iterations; i++)
            if (correct(from->levels[level], to->levels[level], x, y, params->radius, shift) < 0.01)
                break;
    }
    return (oracle_point){point.x + shift[0], point.y + shift[1]};
}

void oracle_track(const qd_image *before, const qd_image *after, const qd_track_params *params,
                  oracle_point *points, int count)
{
    const pyramid from = pyramid_of(before);
    const pyramid to = pyramid_of(after);
    for (int i = 0; i < count; i++) {
        oracle_point moved = followed(&from, &to, params, points[i]);
        const oracle_point back = followed(&to, &from, params, moved);
        moved.is_lost = !is_inside(to.levels[0], moved.x, moved.y, 0) ||
                        hypot(back.x - points[i].x, back.y - points[i].y) > params->max_error;
        points[i] = moved;
    }
    free_planes(from.levels, from.count);
    free_planes(to.levels, to.count);
}

/* ---- Silhouettes ---------------------------------------------------------------------------- */

typedef struct gaussian {
    double mean[3], variance, weight;
} gaussian;

static double mean_square(const double one[3], const double other[3])
{
    double sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (one[c] - other[c]) * (one[c] - other[c]);
    return sum / 3;
}

/* Learns from frame `n`, and says whether its colour stood out before that. */
static bool update_mixture(gaussian mixture[3], const double seen[3], int n,
                           const qd_silhouette_params *params)
{
    gaussian *match = NULL;
    gaussian *lightest = mixture;
    double heaviest = 0;
    for (gaussian *one = mixture; one < mixture + 3; one++) {
        if (one->weight > (match ? match->weight : 0) &&
            mean_square(seen, one->mean) < pow(params->deviations, 2) * one->variance)
            match = one;
        lightest = one->weight < lightest->weight ? one : lightest;
        heaviest = fmax(heaviest, one->weight);
    }
    const bool stands_out = (match ? match->weight : 0) < fmin(0.3, heaviest);
    const double rate = fmax(params->rate, 1.0 / (n + 1));
    for (gaussian *one = mixture; one < mixture + 3; one++)
        one->weight += rate * ((one == match) - one->weight);
    if (!match) {
        *lightest = (gaussian){{seen[0], seen[1], seen[2]}, 50, rate};
        return stands_out;
    }
    const double pull = fmax(rate / match->weight, 0.05);
    match->variance += fmin(pull, 0.2) * (mean_square(seen, match->mean) - match->variance);
    match->variance = clamp(match->variance, 12, 64);
    for (int c = 0; c < 3; c++)
        match->mean[c] += pull * (seen[c] - match->mean[c]);
    return stands_out;
}

/* Spreads `value` over a square: 255 dilates, and 0 erodes. */
static plane spread(plane mask, double value, int radius)
{
    const plane made = new_plane(mask.width, mask.height);
    EACH_SITE (mask) {
        bool is_near = false;
        for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++)
                is_near |= *at(mask, x + dx, y + dy) == value;
        *at(made, x, y) = is_near ? value : 255 - value;
    }
    return made;
}

static bool is_foreground(oracle_clip clip, int n, int x, int y, gaussian mixture[3],
                          const qd_silhouette_params *params)
{
    double seen[3];
    double last[3];
    for (int c = 0; c < 3; c++) {
        seen[c] = colour(&clip.frames[n], x, y, c);
        last[c] = colour(&clip.frames[n > 0 ? n - 1 : 0], x, y, c);
    }
    return params->background == QD_BACKGROUND_MIXTURE
               ? update_mixture(mixture, seen, n, params)
               : sqrt(mean_square(seen, last)) > params->threshold + 0.001;
}

void oracle_silhouettes(oracle_clip clip, const qd_silhouette_params *params, uint8_t *masks)
{
    plane mask = new_plane(clip.frames->width, clip.frames->height);
    gaussian(*mixtures)[3] = calloc((size_t)mask.width * (size_t)mask.height, sizeof *mixtures);
    for (int n = 0; n < clip.count; n++) {
        EACH_SITE (mask)
            *at(mask, x, y) =
                255 * is_foreground(clip, n, x, y, mixtures[y * mask.width + x], params);
        replace(&mask, spread(mask, 0, params->opening));
        replace(&mask, spread(mask, 255, params->opening));
        replace(&mask, spread(mask, 255, params->closing));
        replace(&mask, spread(mask, 0, params->closing));
        EACH_SITE (mask)
            *masks++ = (uint8_t)*at(mask, x, y);
    }
    free(mixtures);
    free(mask.values);
}

/* ---- Events --------------------------------------------------------------------------------- */

enum { DIRECTIONS = 8 };

typedef struct region {
    double recent[DIRECTIONS][5], speeds[DIRECTIONS], fastest[DIRECTIONS];
    double traffic, surprise;
    bool is_boxed;
} region;

typedef struct grid {
    int columns, rows, count;
    int flow_width;
    region *regions;
} grid;

typedef struct box {
    int left, top, right, bottom; /* the last two are just outside */
} box;

static box bounds_of(const grid *self, int r, int width, int height)
{
    const int column = r % self->columns;
    const int row = r / self->columns;
    return (box){column * width / self->columns, row * height / self->rows,
                 (column + 1) * width / self->columns, (row + 1) * height / self->rows};
}

static bool are_adjacent(const grid *self, int r, int s)
{
    return abs(r % self->columns - s % self->columns) <= 1 &&
           abs(r / self->columns - s / self->columns) <= 1;
}

/* The mean of fourth powers, in which a pixel counts as far as it changed. */
static double speed_in(box part, plane before, plane after, const plane flow[2], double angle)
{
    double sum = 0;
    for (int y = part.top; y < part.bottom; y++) {
        for (int x = part.left; x < part.right; x++) {
            const double along = cos(angle) * *at(flow[0], x, y) + sin(angle) * *at(flow[1], x, y);
            const double change = pow(*at(after, x, y) - *at(before, x, y), 2);
            sum += change / (change + 64) * pow(fmax(along, 0), 4);
        }
    }
    return pow(sum / ((part.right - part.left) * (part.bottom - part.top)), 0.25);
}

/* Each speed is the median of the last five frames'. A clip begins at rest. */
static void measure(grid *self, oracle_clip clip, int n)
{
    static const qd_flow_params params = {.sigma = 2.5, .damping = 0.2, .iterations = 4};
    const pyramid from = pyramid_of(&clip.frames[n > 0 ? n - 1 : 0]);
    const pyramid to = pyramid_of(&clip.frames[n]);
    plane flow[2];
    const int level = find_flow(&from, &to, &params, 160000, flow);
    self->flow_width = flow[0].width;
    for (int r = 0; r < self->count; r++) {
        region *own = &self->regions[r];
        const box part = bounds_of(self, r, flow[0].width, flow[0].height);
        if (n == 0)
            memset(own->recent, 0, sizeof own->recent);
        for (int d = 0; d < DIRECTIONS; d++) {
            own->recent[d][n % 5] =
                speed_in(part, from.levels[level], to.levels[level], flow, d * M_PI / 4);
            own->speeds[d] = median_of_five(own->recent[d]);
        }
    }
    free_planes(flow, 2);
    free_planes(from.levels, from.count);
    free_planes(to.levels, to.count);
}

static void learn(region *own)
{
    double drift = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        own->fastest[d] = fmax(own->fastest[d], own->speeds[d]);
        drift = fmax(drift, own->speeds[d] - own->speeds[(d + DIRECTIONS / 2) % DIRECTIONS]);
    }
    own->traffic += drift;
}

static double surprise_of(const grid *self, int r)
{
    const double passes = self->regions[r].traffic * self->columns / self->flow_width;
    const double doubt = 1 / (1 + pow(passes / 1.4, 2));
    double normal[DIRECTIONS] = {0};
    double fastest_of_all = 0;
    for (int s = 0; s < self->count; s++) {
        for (int d = 0; d < DIRECTIONS; d++) {
            const double fastest = self->regions[s].fastest[d];
            normal[d] = fmax(normal[d], (are_adjacent(self, r, s) ? 1 : doubt) * fastest);
            fastest_of_all = fmax(fastest_of_all, fastest);
        }
    }
    double surprise = 0;
    for (int d = 0; d < DIRECTIONS; d++)
        surprise = fmax(surprise, self->regions[r].speeds[d] /
                                      (1.2 * normal[d] + 0.1 * fastest_of_all + 0.2));
    return surprise;
}

/* Round the peak, and the regions above `least` that are connected to it. */
static box box_round(const grid *self, int peak, double least, const qd_image *frame)
{
    box all = bounds_of(self, peak, frame->width, frame->height);
    for (int r = 0; r < self->count; r++)
        self->regions[r].is_boxed = r == peak;
    for (int i = 0; i < self->count * self->count * self->count; i++) {
        const int from = i / self->count % self->count;
        const int to = i % self->count;
        if (!self->regions[from].is_boxed || !are_adjacent(self, from, to) ||
            self->regions[to].surprise <= least)
            continue;
        const box part = bounds_of(self, to, frame->width, frame->height);
        all = (box){(int)fmin(all.left, part.left), (int)fmin(all.top, part.top),
                    (int)fmax(all.right, part.right), (int)fmax(all.bottom, part.bottom)};
        self->regions[to].is_boxed = true;
    }
    return all;
}

static qd_event judge(const grid *self, double threshold, const qd_image *frame)
{
    int peak = 0;
    for (int r = 0; r < self->count; r++) {
        self->regions[r].surprise = surprise_of(self, r);
        peak = self->regions[r].surprise > self->regions[peak].surprise ? r : peak;
    }
    const double score = self->regions[peak].surprise;
    if (score <= threshold)
        return (qd_event){score};
    const box all = box_round(self, peak, fmax(threshold, 0.6 * score), frame);
    return (qd_event){score, 1, all.left, all.top, all.right - all.left, all.bottom - all.top};
}

void oracle_events(oracle_clip normal, oracle_clip watched, const qd_events_params *params,
                   qd_event *events)
{
    const qd_image *frame = normal.frames;
    const double side = sqrt((double)frame->width * frame->height / params->regions);
    grid self = {(int)lround(frame->width / side), (int)lround(frame->height / side)};
    self.count = self.columns * self.rows;
    self.regions = calloc((size_t)self.count, sizeof *self.regions);
    for (int n = 0; n < normal.count; n++) {
        measure(&self, normal, n);
        for (int r = 0; r < self.count; r++)
            learn(&self.regions[r]);
    }
    for (int n = 0; n < watched.count; n++) {
        measure(&self, watched, n);
        events[n] = judge(&self, params->threshold, frame);
    }
    free(self.regions);
}
