#include "methods/colorize/strokes.h"

#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"

/* Adds all that is joined to pixels[first], and returns the new end of the list. */
static int follow(const qd_image *layer, bool *waiting, int *pixels, int first)
{
    const int width = layer->width;
    int end = first + 1;
    for (int n = first; n < end; n++) {
        const int x = pixels[n] % width;
        const int y = pixels[n] / width;
        for (int v = qd_max(y - 1, 0); v <= qd_min(y + 1, layer->height - 1); v++) {
            for (int u = qd_max(x - 1, 0); u <= qd_min(x + 1, width - 1); u++) {
                if (waiting[v * width + u])
                    pixels[end++] = v * width + u;
                waiting[v * width + u] = false;
            }
        }
    }
    return end;
}

bool qd_strokes_find(const qd_image *layer, qd_stroke_test *belongs, qd_strokes *strokes)
{
    const int size = layer->width * layer->height;
    bool *waiting = qd_large_array((size_t)size, sizeof *waiting);
    *strokes = (qd_strokes){0, qd_large_array((size_t)size + 1, sizeof(int)),
                            qd_large_array((size_t)size, sizeof(int))};
    const bool allocated = waiting && strokes->starts && strokes->pixels;
    for (int y = 0; allocated && y < layer->height; y++)
        for (int x = 0; x < layer->width; x++)
            waiting[y * layer->width + x] = belongs(layer, x, y);
    for (int at = 0; allocated && at < size; at++) {
        if (!waiting[at])
            continue;
        const int first = strokes->starts[strokes->count++];
        waiting[at] = false;
        strokes->pixels[first] = at;
        strokes->starts[strokes->count] = follow(layer, waiting, strokes->pixels, first);
    }
    free(waiting);
    return allocated;
}

void qd_strokes_free(qd_strokes *strokes)
{
    free(strokes->starts);
    free(strokes->pixels);
    *strokes = (qd_strokes){0};
}

typedef struct stroke {
    const qd_image *layer;
    const int *pixels;
    int size;
} stroke;

static qd_colour sample_of(stroke one, int n)
{
    return qd_colour_at(one.layer, one.pixels[n] % one.layer->width,
                        one.pixels[n] / one.layer->width);
}

/* Whether the marks all around that one are of its colour, as those of a blend are not. */
static bool is_solid(stroke one, int n, float noise)
{
    const qd_image *layer = one.layer;
    const int x = one.pixels[n] % layer->width;
    const int y = one.pixels[n] / layer->width;
    const qd_colour own = sample_of(one, n);
    for (int v = qd_max(y - 1, 0); v <= qd_min(y + 1, layer->height - 1); v++)
        for (int u = qd_max(x - 1, 0); u <= qd_min(x + 1, layer->width - 1); u++)
            if (qd_is_visible(layer, u, v) &&
                qd_colour_distance(qd_colour_at(layer, u, v), own) > noise)
                return false;
    return true;
}

/* A cluster is paint if it is the largest, or stands apart from the larger ones and is more than a
 * fringe. */
static void pick_paints(stroke one, const qd_clusters *found, bool *is_paint)
{
    enum { LEAST_SOLID = 12, SHARE = 10 };
    int solid[QD_MAX_CLUSTERS] = {0};
    for (int n = 0; n < one.size; n++) {
        const int k = qd_clusters_find(found, sample_of(one, n));
        if (k > 0)
            solid[k] += is_solid(one, n, found->radius);
    }
    for (int k = 0; k < found->count; k++) {
        is_paint[k] = k == 0 || solid[k] >= LEAST_SOLID ||
                      (solid[k] > 0 && found->sizes[k] >= one.size / SHARE);
        for (int larger = 0; larger < k && is_paint[k]; larger++)
            is_paint[k] =
                !is_paint[larger] ||
                qd_colour_distance(found->means[k], found->means[larger]) > 2 * found->radius;
    }
}

/* NULL unmarks the pixel. */
static void repaint(stroke one, int n, const qd_colour *paint)
{
    const int x = one.pixels[n] % one.layer->width;
    const int y = one.pixels[n] / one.layer->width;
    if (paint)
        qd_set_mark(one.layer, x, y, *paint);
    else
        qd_clear_mark(one.layer, x, y);
}

/* `paints` has those of the earlier strokes, so that one paint gets one colour everywhere. */
static void flatten(stroke one, qd_clusters *paints)
{
    qd_clusters found = {paints->radius};
    for (int n = 0; n < one.size; n++)
        qd_clusters_add(&found, sample_of(one, n));
    qd_clusters_sort(&found);
    bool is_paint[QD_MAX_CLUSTERS] = {0};
    pick_paints(one, &found, is_paint);
    const qd_colour *colours[QD_MAX_CLUSTERS] = {0};
    for (int k = 0; k < found.count; k++) {
        if (!is_paint[k])
            continue;
        const int known = qd_clusters_find(paints, found.means[k]);
        if (known < 0)
            qd_clusters_add(paints, found.means[k]);
        colours[k] = known < 0 ? &found.means[k] : &paints->means[known];
    }
    for (int n = 0; n < one.size; n++) {
        const int k = qd_clusters_find(&found, sample_of(one, n));
        repaint(one, n, k < 0 ? NULL : colours[k]);
    }
}

qd_status qd_flatten_strokes(qd_context *context, const qd_image *layer, float noise,
                             int least_size)
{
    qd_strokes strokes;
    qd_clusters paints = {noise};
    const bool found = qd_strokes_find(layer, qd_is_visible, &strokes);
    for (int s = 0; s < strokes.count; s++) {
        const stroke one = {layer, strokes.pixels + strokes.starts[s],
                            strokes.starts[s + 1] - strokes.starts[s]};
        if (one.size >= least_size)
            flatten(one, &paints);
        for (int n = 0; one.size < least_size && n < one.size; n++)
            repaint(one, n, NULL);
    }
    qd_strokes_free(&strokes);
    return found ? QD_OK : qd_out_of_memory(context);
}
