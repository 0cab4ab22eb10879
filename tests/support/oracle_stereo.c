#include "support/oracle_stereo.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "core/image.h"

enum { BLOCK = 8, WINDOW = 16, CANDIDATES = 32, SEGMENT = 32, LEAD_IN = 8, MOST_COST = 47 };

typedef struct point {
    int x, y;
} point;

typedef struct picture {
    int width, height;
    int (*rgb)[3]; /* from 0 to 1020 */
} picture;

typedef struct features {
    uint32_t census;
    int gradient[2], chroma[2];
} features;

typedef int candidates[CANDIDATES];

/* One view of one level. */
typedef struct view {
    const qd_stereo_params *params;
    picture own;
    int direction; /* of its matches */
    int first, count;
    float *coarse; /* or NULL */
    features *described;
    point *windows; /* of each pixel: the first labels of the far and the near one */
    float *chosen;
} view;

static int clamp(int value, int low, int high)
{
    return qd_min(qd_max(value, low), high);
}

static int index_of(picture in, int x, int y)
{
    return clamp(y, 0, in.height - 1) * in.width + clamp(x, 0, in.width - 1);
}

static void *for_each_pixel(picture in, size_t size)
{
    return calloc((size_t)qd_max(in.width * in.height, 1), size);
}

static picture half_size(picture in)
{
    return (picture){(in.width + 1) / 2, (in.height + 1) / 2};
}

static picture halve(picture fine)
{
    picture coarse = half_size(fine);
    coarse.rgb = for_each_pixel(coarse, sizeof *coarse.rgb);
    for (int i = 0; i < coarse.width * coarse.height * 3; i++) {
        const int x = i / 3 % coarse.width;
        const int y = i / 3 / coarse.width;
        int sum = 2;
        for (int n = 0; n < 4; n++)
            sum += fine.rgb[index_of(fine, 2 * x + n % 2, 2 * y + n / 2)][i % 3];
        coarse.rgb[i / 3][i % 3] = sum / 4;
    }
    return coarse;
}

static int luma(picture in, int x, int y)
{
    const int *rgb = in.rgb[index_of(in, x, y)];
    return rgb[0] + 2 * rgb[1] + rgb[2];
}

static int signed_byte(double value)
{
    return clamp((int)floor(value + 0.5), -128, 127);
}

static features describe(picture in, int x, int y)
{
    features found = {0};
    for (int dy = -3; dy <= 3; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (dx != 0 || abs(dy) == 1 || abs(dy) == 2)
                found.census = 2 * found.census + (luma(in, x + dx, y + dy) < luma(in, x, y));
    int sobel[2] = {0, 0};
    for (int i = -1; i <= 1; i++) {
        sobel[0] += (2 - abs(i)) * (luma(in, x + 1, y + i) - luma(in, x - 1, y + i));
        sobel[1] += (2 - abs(i)) * (luma(in, x + i, y + 1) - luma(in, x + i, y - 1));
    }
    const int *rgb = in.rgb[index_of(in, x, y)];
    for (int i = 0; i < 2; i++) {
        found.gradient[i] = signed_byte(sobel[i] / 64.0);
        found.chroma[i] = signed_byte((rgb[2 * i] - rgb[1]) / 8.0);
    }
    return found;
}

static int jump_penalty(const view *self, point a, point b)
{
    const picture in = self->own;
    int contrast = 0;
    for (int c = 0; c < 3; c++) {
        int difference = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                difference += (2 - abs(dx)) * (2 - abs(dy)) *
                              (in.rgb[index_of(in, a.x + dx, a.y + dy)][c] -
                               in.rgb[index_of(in, b.x + dx, b.y + dy)][c]);
        contrast = qd_max(contrast, abs(difference) / 64);
    }
    return self->params->jump_penalty * qd_max(24 - contrast, 3) / 24;
}

static int coarse_label(const view *self, int x, int y)
{
    const double disparity = 2 * self->coarse[index_of(half_size(self->own), x, y)];
    return clamp((int)floor(disparity + 0.5) - self->first, 0, self->count - 1);
}

static int down_to_four(double label)
{
    return 4 * (int)floor(label / 4);
}

/* Spends the votes of those whom the winner holds. */
static int elect(const int labels[64], int votes[64])
{
    int best = 0;
    int most = 0;
    for (int i = 0; i < 64; i++) {
        const int window = down_to_four(labels[i] - 6);
        int total = 0;
        for (int j = 0; j < 64 && votes[i] > 0; j++)
            total += labels[j] >= window + 2 && labels[j] < window + 14 ? votes[j] : 0;
        if (total > most) {
            most = total;
            best = window;
        }
    }
    for (int i = 0; i < 64; i++)
        votes[i] = labels[i] >= best + 2 && labels[i] < best + 14 ? 0 : votes[i];
    return best;
}

static point place_windows(const view *self, int column, int row)
{
    if (self->count <= CANDIDATES)
        return (point){0, WINDOW};
    int labels[64];
    int votes[64];
    int low = INT_MAX;
    int high = 0;
    for (int i = 0; i < 64; i++) {
        const point offset = {i % 8 - 2, i / 8 - 2};
        labels[i] = coarse_label(self, 4 * column + offset.x, 4 * row + offset.y);
        votes[i] = offset.x >= 0 && offset.x < 4 && offset.y >= 0 && offset.y < 4 ? 3 : 1;
        low = qd_min(low, labels[i]);
        high = qd_max(high, labels[i]);
    }
    point wanted = {down_to_four((low + high) / 2.0 - 14), 0};
    if (high - low > 22) {
        const int one = elect(labels, votes);
        const int other = elect(labels, votes);
        wanted = abs(one - other) >= WINDOW ? (point){qd_min(one, other), qd_max(one, other)}
                                            : (point){down_to_four((one + other) / 2.0 - 8), 0};
    }
    const int end = down_to_four(self->count + 3);
    const int far = clamp(wanted.x, 0, end - CANDIDATES);
    return (point){far, clamp(wanted.y, far + WINDOW, end - WINDOW)};
}

static int label_of(const view *self, int pixel, int candidate)
{
    const point windows = self->windows[pixel];
    return (candidate < WINDOW ? windows.x : windows.y) + candidate % WINDOW;
}

static int matching_cost(const view *self, const view *other, int pixel, int label)
{
    const int shift = self->direction * (self->first + label);
    const int x = pixel % self->own.width + shift;
    if (label >= self->count)
        return MOST_COST;
    if (x < 0 || x >= self->own.width)
        return 20;
    const features a = self->described[pixel];
    const features b = other->described[pixel + shift];
    const int gradient = abs(a.gradient[0] - b.gradient[0]) + abs(a.gradient[1] - b.gradient[1]);
    const int chroma = abs(a.chroma[0] - b.chroma[0]) + abs(a.chroma[1] - b.chroma[1]);
    return qd_min(__builtin_popcount(a.census ^ b.census), 20) + qd_min(gradient, 10) +
           qd_min(chroma, 16) / 4;
}

/* Replaces the message that came to one pixel by that which goes on to the next. */
static void pass_on(const view *self, point from, point to, const int *costs, candidates message)
{
    const int sender = index_of(self->own, from.x, from.y);
    const int receiver = index_of(self->own, to.x, to.y);
    const int jump = jump_penalty(self, from, to);
    candidates totals;
    int least = INT_MAX;
    for (int i = 0; i < CANDIDATES; i++) {
        totals[i] = message[i] + costs[i];
        least = qd_min(least, totals[i]);
    }
    for (int i = 0; i < CANDIDATES; i++) {
        const int label = label_of(self, receiver, i);
        int same = -1; /* the sender's candidate with that label */
        for (int j = 0; j < CANDIDATES; j += WINDOW)
            if (label >= label_of(self, sender, j) && label < label_of(self, sender, j) + WINDOW)
                same = j + label - label_of(self, sender, j);
        message[i] = jump;
        for (int j = qd_max(same - 1, 0); same >= 0 && j <= same + 1 && j < CANDIDATES; j++) {
            const int gap = abs(label_of(self, sender, j) - label);
            if (gap <= 1)
                message[i] =
                    qd_min(message[i], totals[j] - least + gap * self->params->step_penalty);
        }
    }
}

/* Adds one path's messages to the beliefs of the segment that starts at `corner`. */
static void follow_path(const view *self, point corner, point axis, int direction,
                        candidates *costs, candidates *beliefs)
{
    const int last = axis.x ? self->own.width - 1 : self->own.height - 1;
    const int low = axis.x ? corner.x : corner.y;
    const int start = clamp(direction > 0 ? low - LEAD_IN : low + SEGMENT - 1 + LEAD_IN, 0, last);
    const int end = direction > 0 ? qd_min(low + SEGMENT - 1, last) : low;
    point at = {axis.x ? start : corner.x, axis.y ? start : corner.y};
    candidates message = {0};
    for (int i = 0; self->coarse && start > 0 && start < last && i < CANDIDATES; i++) {
        const int gap = abs(label_of(self, index_of(self->own, at.x, at.y), i) -
                            coarse_label(self, at.x / 2, at.y / 2));
        message[i] = clamp((gap - 1) * self->params->step_penalty, 0, self->params->jump_penalty);
    }
    for (int place = start; place != end + direction; place += direction) {
        const int pixel = index_of(self->own, at.x, at.y);
        for (int i = 0; place >= low && place < low + SEGMENT && i < CANDIDATES; i++)
            beliefs[pixel][i] = qd_min(beliefs[pixel][i] + message[i], 255);
        const point next = {at.x + direction * axis.x, at.y + direction * axis.y};
        pass_on(self, at, next, costs[pixel], message);
        at = next;
    }
}

static void sweep(const view *self, point axis, candidates *costs, candidates *beliefs)
{
    for (int i = 0; i < self->own.width * self->own.height * CANDIDATES; i++)
        beliefs[i / CANDIDATES][i % CANDIDATES] = costs[i / CANDIDATES][i % CANDIDATES];
    for (int y = 0; y < self->own.height; y += axis.y ? SEGMENT : 1)
        for (int x = 0; x < self->own.width; x += axis.x ? SEGMENT : 1)
            for (int direction = -1; direction <= 1; direction += 2)
                follow_path(self, (point){x, y}, axis, direction, costs, beliefs);
}

static float choose(const view *self, int pixel, const int *beliefs)
{
    int best = 0;
    for (int i = 0; i < CANDIDATES; i++)
        if (label_of(self, pixel, i) < self->count && beliefs[i] < beliefs[best])
            best = i;
    const int label = label_of(self, pixel, best);
    if (best == 0 || best == CANDIDATES - 1 || label == self->count - 1 ||
        label_of(self, pixel, best + 1) - label_of(self, pixel, best - 1) != 2)
        return (float)(self->first + label);
    const int lean = beliefs[best - 1] - beliefs[best + 1];
    const int slope = qd_max(beliefs[best - 1], beliefs[best + 1]) - beliefs[best] -
                      2 * self->params->step_penalty;
    return (float)(self->first + label +
                   floor(128.0 * lean / qd_max(slope, qd_max(abs(lean), 1))) / 256);
}

static void minimise(view *self, const view *other)
{
    const int width = self->own.width;
    const int pixels = width * self->own.height;
    candidates *costs = for_each_pixel(self->own, sizeof *costs);
    candidates *beliefs = for_each_pixel(self->own, sizeof *beliefs);
    for (int p = 0; p < pixels; p++) {
        const point block = {p % width / BLOCK, p / width / BLOCK};
        const int corner = index_of(self->own, block.x * BLOCK, block.y * BLOCK);
        self->windows[p] =
            p == corner ? place_windows(self, block.x, block.y) : self->windows[corner];
        for (int i = 0; i < CANDIDATES; i++)
            costs[p][i] = matching_cost(self, other, p, label_of(self, p, i));
    }
    sweep(self, (point){1, 0}, costs, beliefs);
    for (int p = 0; p < pixels; p++) {
        int least = INT_MAX;
        for (int i = 0; i < CANDIDATES; i++)
            least = qd_min(least, beliefs[p][i]);
        for (int i = 0; i < CANDIDATES; i++)
            costs[p][i] = qd_min((beliefs[p][i] - least) / 2 + costs[p][i] / 4, MOST_COST);
    }
    sweep(self, (point){0, 1}, costs, beliefs);
    for (int p = 0; p < pixels; p++)
        self->chosen[p] = choose(self, p, beliefs[p]);
    free(costs);
    free(beliefs);
}

static void check_and_fill(const view *self, const view *other, float *disparity, uint8_t *failed)
{
    const int width = self->own.width;
    for (int p = 0; p < width * self->own.height; p++) {
        const int shift = self->direction * (int)floor(self->chosen[p] + 0.5);
        const bool is_inside = p % width + shift >= 0 && p % width + shift < width;
        failed[p] = is_inside && fabsf(other->chosen[p + shift] - self->chosen[p]) <=
                                     (float)self->params->max_error
                        ? 0
                        : 255;
    }
    for (int p = 0; p < width * self->own.height; p++) {
        float farther = INFINITY;
        for (int direction = -1; direction <= 1; direction += 2) {
            for (int i = 0; abs(i) <= 1024 && p % width + i >= 0 && p % width + i < width;
                 i += direction) {
                if (!failed[p + i]) {
                    farther = fminf(farther, self->chosen[p + i]);
                    break;
                }
            }
        }
        disparity[p] = isinf(farther) ? self->chosen[p] : farther;
    }
}

static float median_at(picture in, const float *disparity, point at, point axis)
{
    const int *middle = in.rgb[index_of(in, at.x, at.y)];
    float values[5];
    int weights[5];
    int total = 0;
    for (int i = 0; i < 5; i++) {
        const int p = index_of(in, at.x + 3 * (i - 2) * axis.x, at.y + 3 * (i - 2) * axis.y);
        int contrast = 0;
        for (int c = 0; c < 3; c++)
            contrast = qd_max(contrast, abs(in.rgb[p][c] - middle[c]) / 4);
        values[i] = disparity[p];
        weights[i] = qd_max(40 - contrast, 1);
        total += weights[i];
    }
    for (int spent = 0;;) {
        int lowest = 0;
        for (int i = 0; i < 5; i++)
            lowest = values[i] < values[lowest] ? i : lowest;
        spent += weights[lowest];
        if (2 * spent >= total)
            return values[lowest];
        values[lowest] = INFINITY;
    }
}

static float mean_at(picture in, const float *disparity, point at, point axis)
{
    double sum = 0;
    int count = 0;
    for (int i = -6; i <= 6; i += 2) {
        const float value = disparity[index_of(in, at.x + i * axis.x, at.y + i * axis.y)];
        if (fabsf(value - disparity[index_of(in, at.x, at.y)]) <= 1) {
            sum += value;
            count++;
        }
    }
    return (float)(floor(256 * sum / count + 0.5) / 256);
}

static void smooth(picture in, float *disparity)
{
    float *spare = for_each_pixel(in, sizeof *spare);
    for (int turn = 0; turn < 4; turn++)
        for (int p = 0; p < in.width * in.height; p++)
            (turn % 2 ? disparity : spare)[p] = (turn < 2 ? median_at : mean_at)(
                in, turn % 2 ? spare : disparity, (point){p % in.width, p / in.width},
                (point){1 - turn % 2, turn % 2});
    free(spare);
}

/* Adds a pixel's terms to the numerator and the denominator of a Gauss-Newton step. */
static void add_terms(const view views[2], int pixel, double disparity, double sums[2])
{
    const int width = views->own.width;
    const int whole = (int)floor(disparity);
    const int x = pixel % width;
    for (int i = 0; i < 2 && x > 0 && x < width - 1 && x - whole > 0 && x - whole < width; i++) {
        const features *own = &views[0].described[pixel];
        const features *match = &views[1].described[pixel - whole];
        const double between =
            match->gradient[i] + (disparity - whole) * (match[-1].gradient[i] - match->gradient[i]);
        const double residual =
            clamp((int)floor(4 * (own->gradient[i] - between) + 0.5), -127, 127) / 4.0;
        const double slope = clamp(own[-1].gradient[i] - own[1].gradient[i], -63, 63) / 2.0;
        sums[0] += residual * slope;
        sums[1] += slope * slope + 2 * residual * residual;
    }
}

static void refine(const view views[2], const uint8_t *failed, float *disparity)
{
    const picture in = views->own;
    float *refined = for_each_pixel(in, sizeof *refined);
    for (int p = 0; p < in.width * in.height; p++) {
        double sums[2] = {0, 25};
        for (int i = 0; i < 49; i++) {
            const int near = index_of(in, p % in.width + i % 7 - 3, p / in.width + i / 7 - 3);
            if (!failed[near])
                add_terms(views, near, disparity[near], sums);
        }
        refined[p] = (float)qd_clamp(disparity[p] + floor(256 * sums[0] / sums[1] + 0.5) / 256,
                                     views->first, views->first + views->count - 1);
    }
    for (int p = 0; p < in.width * in.height; p++)
        disparity[p] = refined[p];
    free(refined);
}

/* Replaces each view's coarser disparities, which may be NULL, and leaves the left one's mask. */
static void match_level(const picture pair[2], const qd_stereo_params *params, int first, int last,
                        bool is_finest, float *disparities[2], uint8_t *failed)
{
    const picture size = pair[0];
    view views[2];
    for (int v = 0; v < 2; v++) {
        views[v] = (view){params,
                          pair[v],
                          2 * v - 1,
                          first,
                          last - first + 1,
                          disparities[v],
                          for_each_pixel(size, sizeof(features)),
                          for_each_pixel(size, sizeof(point)),
                          for_each_pixel(size, sizeof(float))};
        for (int p = 0; p < size.width * size.height; p++)
            views[v].described[p] = describe(pair[v], p % size.width, p / size.width);
    }
    for (int v = 0; v < 2; v++)
        minimise(&views[v], &views[!v]);
    for (int v = 1; v >= 0; v--) {
        free(disparities[v]);
        disparities[v] = for_each_pixel(size, sizeof(float));
        check_and_fill(&views[v], &views[!v], disparities[v], failed);
        smooth(pair[v], disparities[v]);
    }
    if (is_finest)
        refine(views, failed, disparities[0]);
    for (int v = 0; v < 2; v++) {
        free(views[v].described);
        free(views[v].windows);
        free(views[v].chosen);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): a call for each level */
static void match_pyramid(const picture pair[2], const qd_stereo_params *params, int level,
                          int side, float *disparities[2], uint8_t *failed)
{
    const int first = (int)floor(ldexp(params->min_disparity, -level));
    const int last = (int)ceil(ldexp(params->min_disparity + params->disparities - 1, -level));
    if ((level < 2 && side >= 32 << level) || last - first >= CANDIDATES) {
        const picture halved[] = {halve(pair[0]), halve(pair[1])};
        match_pyramid(halved, params, level + 1, side, disparities, failed);
        free(halved[0].rgb);
        free(halved[1].rgb);
    }
    match_level(pair, params, first, last, level == 0, disparities, failed);
}

static picture picture_of(const qd_image *image)
{
    picture made = {image->width, image->height};
    made.rgb = for_each_pixel(made, sizeof *made.rgb);
    for (int i = 0; i < made.width * made.height * 3; i++)
        made.rgb[i / 3][i % 3] = 4 * (int)qd_image_get(image, i / 3 % made.width,
                                                       i / 3 / made.width, i % 3 % image->channels);
    return made;
}

void oracle_stereo(const qd_image *left, const qd_image *right, const qd_stereo_params *params,
                   float *disparity, uint8_t *failed)
{
    const picture pair[] = {picture_of(left), picture_of(right)};
    float *disparities[2] = {NULL, NULL};
    match_pyramid(pair, params, 0, qd_min(left->width, left->height), disparities, failed);
    free(pair[0].rgb);
    free(pair[1].rgb);
    for (int p = 0; p < left->width * left->height; p++)
        disparity[p] = disparities[0][p];
    free(disparities[0]);
    free(disparities[1]);
}
