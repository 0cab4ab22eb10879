/* A slip is small beside the stroke's main part, and beside the region that it enters. So a stroke
 * that is drawn through several regions, large or small, still fills them all. */
#include "methods/colorize/slips.h"

#include <stdlib.h>

#include "core/memory.h"
#include "methods/colorize/strokes.h"

enum { OF_STROKE = 6, OF_REGION = 50 }; /* a slip is less than one part in so many */

typedef struct census {
    const qd_image *layer;
    const int *names;
    int *areas, *counts; /* by region: all its pixels, and those of one stroke */
} census;

static qd_colour colour_of(const census *self, int at)
{
    return qd_colour_at(self->layer, at % self->layer->width, at / self->layer->width);
}

/* Counts the stroke's pixels. Returns one in the region that has most, or -1 if all are on lines.
 */
static int find_main_part(const census *self, const int *pixels, int size)
{
    int found = -1;
    int most = 0;
    for (int n = 0; n < size; n++) {
        const int name = self->names[pixels[n]];
        if (name != QD_ON_LINE && ++self->counts[name] > most) {
            most = self->counts[name];
            found = pixels[n];
        }
    }
    return found;
}

static bool trim(const census *self, const int *pixels, int size)
{
    const int main_part = find_main_part(self, pixels, size);
    bool had_any = false;
    for (int n = 0; n < size; n++) {
        const int at = pixels[n];
        const int name = self->names[at];
        if (name == QD_ON_LINE ||
            self->counts[name] >= self->counts[self->names[main_part]] / OF_STROKE ||
            self->counts[name] >= self->areas[name] / OF_REGION ||
            qd_colour_distance(colour_of(self, at), colour_of(self, main_part)) > 0)
            continue;
        qd_clear_mark(self->layer, at % self->layer->width, at / self->layer->width);
        had_any = true;
    }
    for (int n = 0; n < size; n++)
        if (self->names[pixels[n]] != QD_ON_LINE)
            self->counts[self->names[pixels[n]]] = 0;
    return had_any;
}

bool qd_remove_slips(const qd_image *layer, const qd_regions *regions, bool *had_any)
{
    const int size = layer->width * layer->height;
    const census work = {layer, regions->names, qd_large_array((size_t)size, sizeof(int)),
                         qd_large_array((size_t)size, sizeof(int))};
    qd_strokes strokes;
    const bool allocated =
        qd_strokes_find(layer, qd_is_visible, &strokes) && work.areas && work.counts;
    *had_any = false;
    for (int at = 0; allocated && at < size; at++)
        if (work.names[at] != QD_ON_LINE)
            work.areas[work.names[at]]++;
    for (int s = 0; allocated && s < strokes.count; s++)
        *had_any |= trim(&work, strokes.pixels + strokes.starts[s],
                         strokes.starts[s + 1] - strokes.starts[s]);
    qd_strokes_free(&strokes);
    free(work.areas);
    free(work.counts);
    return allocated;
}
