/* A flood from all coloured strokes at once, in which each pixel is held to the tints under the
 * stroke that reaches it. Comparing neighbours instead would let a blurred edge through. */
#include "methods/colorize/reach.h"

#include <stdlib.h>

#include "core/memory.h"
#include "methods/colorize/strokes.h"
#include "methods/colorize/yiq.h"

/* Distances from the nearest tint under the stroke: within its region, and at the fringe. */
static const float LIKE = 0.14F, UNLIKE = 0.3F;

enum { MOST_TINTS = 12 };

/* The tints under one stroke. */
typedef struct swatch {
    int count;
    qd_colour tints[MOST_TINTS];
} swatch;

typedef struct flood {
    const qd_image *layer;
    const qd_reach *reach;
    swatch *swatches;
    int *owners; /* the stroke that has reached each pixel */
    int *queue, length;
} flood;

bool qd_is_coloured_mark(const qd_image *layer, int x, int y)
{
    if (!qd_is_visible(layer, x, y))
        return false;
    const qd_yiq colour = qd_yiq_at(layer, x, y);
    return colour.y < 235 || hypot(colour.i, colour.q) > 10;
}

/* Shading scales luma and chroma alike, so chroma counts relative to both. Luma counts the less,
 * the more vivid the colour: it is all that tells white from black. */
static qd_colour tint_at(const qd_image *photo, int x, int y)
{
    const qd_yiq colour = qd_yiq_at(photo, x, y);
    const double light = fmax(colour.y, 0) + 30; /* the offset quiets the noise of shadows */
    const double chroma = sqrt(colour.i * colour.i + colour.q * colour.q);
    const double scale = light / 2 + chroma;
    const double greyness = fmax(1 - 1.3 * chroma / scale, 0.2);
    return (qd_colour){{(float)(colour.i / scale), (float)(colour.q / scale),
                        (float)(0.3 * greyness * log(light / 130))}};
}

/* Leaves out the rare tints, such as where the stroke slipped over an edge. */
static swatch take_swatch(const qd_colour *tints, const int *pixels, int size)
{
    qd_clusters found = {LIKE / 2};
    for (int n = 0; n < size; n++)
        qd_clusters_add(&found, tints[pixels[n]]);
    qd_clusters_sort(&found);
    swatch taken = {0};
    for (int covered = 0; taken.count < qd_min(found.count, MOST_TINTS) && covered < 0.9 * size;
         taken.count++) {
        taken.tints[taken.count] = found.means[taken.count];
        covered += found.sizes[taken.count];
    }
    return taken;
}

static void enter(flood *self, int at, int owner, qd_zone zone)
{
    if (self->reach->zones[at] != QD_BEYOND)
        return;
    const swatch *under = &self->swatches[owner];
    float distance = INFINITY;
    for (int k = 0; k < under->count; k++)
        distance = fminf(distance, qd_colour_distance(under->tints[k], self->reach->tints[at]));
    if (distance >= (zone == QD_WITHIN ? LIKE : UNLIKE))
        return;
    self->reach->zones[at] = (uint8_t)zone;
    self->reach->doubts[at] = fminf(distance / LIKE, 1);
    self->owners[at] = owner;
    self->queue[self->length++] = at;
}

/* Goes on from every pixel in the queue, for at most so many steps. */
static void spread(flood *self, qd_zone zone, int steps)
{
    const int width = self->layer->width;
    const int size = width * self->layer->height;
    for (int n = 0, step = 0; n < self->length && step < steps; step++) {
        for (const int end = self->length; n < end; n++) {
            const int at = self->queue[n];
            const int around[] = {at - width, at % width > 0 ? at - 1 : -1,
                                  at % width + 1 < width ? at + 1 : -1, at + width};
            for (int k = 0; k < 4; k++)
                if (around[k] >= 0 && around[k] < size)
                    enter(self, around[k], self->owners[at], zone);
        }
    }
}

/* The edge of a region blends into whatever lies beyond, so any colour may be at its fringe. */
static void add_rim(const flood *self)
{
    const int width = self->layer->width;
    for (int n = 0; n < self->length; n++) {
        const int x = self->queue[n] % width;
        const int y = self->queue[n] / width;
        for (int v = qd_max(y - 1, 0); v <= qd_min(y + 1, self->layer->height - 1); v++)
            for (int u = qd_max(x - 1, 0); u <= qd_min(x + 1, width - 1); u++)
                if (self->reach->zones[v * width + u] == QD_BEYOND)
                    self->reach->zones[v * width + u] = QD_FRINGE;
    }
}

static void run(flood *self, const qd_strokes *strokes)
{
    const qd_image *layer = self->layer;
    for (int s = 0; s < strokes->count; s++) {
        const int *pixels = strokes->pixels + strokes->starts[s];
        const int size = strokes->starts[s + 1] - strokes->starts[s];
        self->swatches[s] = take_swatch(self->reach->tints, pixels, size);
        for (int n = 0; n < size; n++)
            enter(self, pixels[n], s, QD_WITHIN);
    }
    spread(self, QD_WITHIN, layer->width * layer->height);
    spread(self, QD_FRINGE, 2 + qd_max(layer->width, layer->height) / 50);
    add_rim(self);
}

bool qd_reach_find(const qd_image *photo, const qd_image *layer, qd_reach *reach)
{
    const size_t size = (size_t)photo->width * (size_t)photo->height;
    *reach = (qd_reach){qd_large_array(size, sizeof(qd_colour)), qd_large_array(size, 1),
                        qd_large_array(size, sizeof(float))};
    qd_strokes strokes;
    const bool found = qd_strokes_find(layer, qd_is_coloured_mark, &strokes);
    flood work = {layer, reach, calloc((size_t)strokes.count + 1, sizeof(swatch)),
                  qd_large_array(size, sizeof(int)), qd_large_array(size, sizeof(int))};
    const bool allocated = found && reach->tints && reach->zones && reach->doubts &&
                           work.swatches && work.owners && work.queue;
    if (allocated) {
#pragma omp parallel for
        for (int y = 0; y < photo->height; y++)
            for (int x = 0; x < photo->width; x++)
                reach->tints[y * photo->width + x] = tint_at(photo, x, y);
        run(&work, &strokes);
    }
    qd_strokes_free(&strokes);
    free(work.swatches);
    free(work.owners);
    free(work.queue);
    return allocated;
}

void qd_reach_free(qd_reach *reach)
{
    free(reach->tints);
    free(reach->zones);
    free(reach->doubts);
    *reach = (qd_reach){0};
}
