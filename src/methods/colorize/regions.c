/* A watershed of the clearance, which is a pixel's distance from the lines. Regions grow from the
 * clearest pixels outwards, and merge where they meet, unless that is at a gap: a short passage
 * that is much narrower than both. A corridor or a sharp corner is no wider beyond, so it merges.
 */
#include "methods/colorize/regions.h"

#include <stdlib.h>

#include "core/memory.h"

enum { STRAIGHT = 5, DIAGONAL = 7 }; /* the lengths of steps, in the units of clearance */
enum { FARTHEST = 60000 };
enum { SPECK = 4 }; /* the most pixels of a pocket that antialiasing cuts off in a sharp corner */

typedef struct watershed {
    int width, height;
    int gap;      /* the clearance in the middle of the widest gap that is closed */
    int *parents; /* a forest, whose roots are their regions' clearest pixels */
    bool *has_stroke;
    uint16_t *clearances;
    int *order; /* of the pixels, from the clearest */
} watershed;

/* The border counts as a line, so that a line which stops just short of it still divides. */
static int clearance_at(const watershed *self, int x, int y)
{
    const bool is_inside = x >= 0 && y >= 0 && x < self->width && y < self->height;
    return is_inside ? self->clearances[y * self->width + x] : 0;
}

/* Half of a chamfer distance transform: forwards if `way` is 1, and backwards if it is -1. */
static void sweep(const watershed *self, int way)
{
    for (int y = way > 0 ? 0 : self->height - 1; y >= 0 && y < self->height; y += way) {
        for (int x = way > 0 ? 0 : self->width - 1; x >= 0 && x < self->width; x += way) {
            const int straight =
                qd_min(clearance_at(self, x - way, y), clearance_at(self, x, y - way));
            const int diagonal =
                qd_min(clearance_at(self, x - 1, y - way), clearance_at(self, x + 1, y - way));
            uint16_t *own = &self->clearances[y * self->width + x];
            *own = (uint16_t)qd_min(*own, qd_min(straight + STRAIGHT, diagonal + DIAGONAL));
        }
    }
}

static bool sort_pixels(const watershed *self)
{
    const int size = self->width * self->height;
    int *places = calloc(FARTHEST + 2, sizeof *places);
    if (!places)
        return false;
    for (int at = 0; at < size; at++)
        places[FARTHEST - self->clearances[at] + 1]++;
    for (int n = 0; n <= FARTHEST; n++)
        places[n + 1] += places[n];
    for (int at = 0; at < size; at++)
        self->order[places[FARTHEST - self->clearances[at]]++] = at;
    free(places);
    return true;
}

static int root_of(const watershed *self, int at)
{
    while (self->parents[at] != at)
        at = self->parents[at] = self->parents[self->parents[at]];
    return at;
}

/* Whether either region widens right beside the passage, as it does past the end of a line. Between
 * two curves that come close, it widens slowly. */
static bool opens_at_once(const watershed *self, int one, int other, int at)
{
    const int passage = self->clearances[at];
    const int radius = qd_max(2 * passage / STRAIGHT + 3, 9); /* past the ends of a thick line */
    const int x = at % self->width;
    const int y = at / self->width;
    for (int v = qd_max(y - radius, 0); v <= qd_min(y + radius, self->height - 1); v++) {
        for (int u = qd_max(x - radius, 0); u <= qd_min(x + radius, self->width - 1); u++) {
            const int near = v * self->width + u;
            if (4 * self->clearances[near] >= 7 * passage &&
                (root_of(self, near) == one || root_of(self, near) == other))
                return true;
        }
    }
    return false;
}

/* Two regions that both have strokes stay apart at a neck of any width. */
static void meet(const watershed *self, int one, int other, int at)
{
    const int passage = self->clearances[at];
    const int wider = self->clearances[one] >= self->clearances[other] ? one : other;
    const int narrower = one + other - wider;
    const int room = self->clearances[narrower];
    const bool is_gap = passage <= self->gap && 3 * passage + STRAIGHT < 2 * room &&
                        opens_at_once(self, one, other, at);
    const bool is_neck = 6 * passage + STRAIGHT < 5 * room;
    if (is_gap || (is_neck && self->has_stroke[one] && self->has_stroke[other]))
        return;
    self->parents[narrower] = wider;
    self->has_stroke[wider] |= self->has_stroke[narrower];
}

/* The pixel joins the region of its clearest neighbour, or starts one. */
static void grow(const watershed *self, int at)
{
    const int width = self->width;
    const int around[] = {at - width, at % width > 0 ? at - 1 : -1,
                          at % width + 1 < width ? at + 1 : -1, at + width};
    int taken[4];
    int count = 0;
    int clearest = at;
    for (int k = 0; k < 4; k++) {
        const int next = around[k];
        if (next < 0 || next >= width * self->height || self->parents[next] == QD_ON_LINE)
            continue;
        if (count == 0 || self->clearances[next] > self->clearances[clearest])
            clearest = next;
        taken[count++] = next;
    }
    self->parents[at] = count > 0 ? root_of(self, clearest) : at;
    self->has_stroke[self->parents[at]] |= self->has_stroke[at];
    for (int k = 0; k < count; k++)
        if (root_of(self, at) != root_of(self, taken[k]))
            meet(self, root_of(self, at), root_of(self, taken[k]), at);
}

/* Specks become part of the line, so that they take the colour beside them. */
static void name_pixels(const watershed *self)
{
    const int size = self->width * self->height;
    int *areas = self->order;
    for (int at = 0; at < size; at++)
        areas[at] = 0;
    for (int at = 0; at < size; at++)
        if (self->parents[at] != QD_ON_LINE)
            areas[self->parents[at] = root_of(self, at)]++;
    for (int at = 0; at < size; at++) {
        const int name = self->parents[at];
        if (name != QD_ON_LINE && areas[name] <= SPECK && !self->has_stroke[name])
            self->parents[at] = QD_ON_LINE;
    }
}

static bool divide(const watershed *self, const qd_image *art, const qd_ink *ink,
                   const qd_image *layer)
{
#pragma omp parallel for
    for (int y = 0; y < art->height; y++) {
        for (int x = 0, at = y * art->width; x < art->width; x++, at++) {
            self->clearances[at] = qd_is_line(ink, art, x, y) ? 0 : FARTHEST;
            self->has_stroke[at] = qd_is_visible(layer, x, y);
            self->parents[at] = QD_ON_LINE; /* until a region grows over it */
        }
    }
    sweep(self, 1);
    sweep(self, -1);
    if (!sort_pixels(self))
        return false;
    for (int n = 0; n < art->width * art->height && self->clearances[self->order[n]] > 0; n++)
        grow(self, self->order[n]);
    name_pixels(self);
    return true;
}

bool qd_regions_find(const qd_image *art, const qd_ink *ink, const qd_image *layer,
                     qd_regions *regions)
{
    const size_t size = (size_t)art->width * (size_t)art->height;
    const int widest_gap = qd_max(10, qd_max(art->width, art->height) / 100);
    *regions = (qd_regions){qd_large_array(size, sizeof(int)), qd_large_array(size, sizeof(bool))};
    const watershed work = {art->width,
                            art->height,
                            STRAIGHT * (widest_gap + 1) / 2,
                            regions->names,
                            regions->has_stroke,
                            qd_large_array(size, sizeof(uint16_t)),
                            qd_large_array(size, sizeof(int))};
    const bool done = work.parents && work.has_stroke && work.clearances && work.order &&
                      divide(&work, art, ink, layer);
    free(work.clearances);
    free(work.order);
    return done;
}

void qd_regions_free(qd_regions *regions)
{
    free(regions->names);
    free(regions->has_stroke);
    *regions = (qd_regions){0};
}
