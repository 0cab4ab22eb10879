/* marks.c goes by the change of chroma, which on a colour photo says more of the photo than of the
 * stroke, and is nothing for white or black paint. Here a change is a distance in RGB, and a pixel
 * is at a stroke's core unless paint nearby would have changed it more. The rim of a white stroke
 * must not count: it would be a stroke of a pale colour. */
#include "methods/colorize/paint.h"

#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"
#include "methods/colorize/reach.h"
#include "methods/colorize/strokes.h"
#include "methods/colorize/yiq.h"

typedef struct rule {
    int margin, window; /* radii: within which all must have changed, and of the search for paint */
    float change;       /* the least that counts, in levels */
    float core;         /* the least share of the change that paint nearby would make */
    float noise;        /* these two are for qd_flatten_strokes() */
    int least_size;
    bool is_lossy;
} rule;

static const rule LOSSLESS = {0, 2, 8, 0.95F, 6, 1}, JPEG = {1, 3, 20, 0.8F, 16, 6, true};

static const qd_colour WHITE = {{255, 255, 255}};

typedef struct comparison {
    const qd_image *image, *copy;
    float *changes;
    bool *is_painted;
} comparison;

static bool has_holes(const qd_image *image)
{
    for (int y = 0; qd_has_alpha(image) && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!qd_is_visible(image, x, y))
                return true;
    return false;
}

/* A copy may have been put on white. If it has kept its holes, white paint shows by filling them.
 */
static void measure(const comparison *self)
{
    const qd_image *copy = self->copy;
    const bool keeps_alpha = has_holes(copy);
#pragma omp parallel for
    for (int y = 0; y < copy->height; y++) {
        for (int x = 0; x < copy->width; x++) {
            const float opacity = qd_opacity(copy, x, y);
            const float filled = keeps_alpha ? opacity - qd_opacity(self->image, x, y) : 0;
            const float change = qd_colour_distance(qd_colour_on_white(self->image, x, y),
                                                    qd_colour_on_white(copy, x, y));
            self->changes[y * copy->width + x] = opacity > 0.5F ? fmaxf(change, 255 * filled) : 0;
        }
    }
}

/* JPEG leaves faint changes all over, where a brush leaves them only along its rim. */
static bool is_noisy(const comparison *self)
{
    int faint = 0;
    int strong = 0;
    for (int at = 0; at < self->copy->width * self->copy->height; at++) {
        faint += self->changes[at] > 1.5F && self->changes[at] <= LOSSLESS.change;
        strong += self->changes[at] > LOSSLESS.change;
    }
    return faint > strong / 2;
}

static bool has_changed(const comparison *self, rule by, int x, int y)
{
    const int width = self->copy->width;
    for (int v = qd_max(y - by.margin, 0); v <= qd_min(y + by.margin, self->copy->height - 1); v++)
        for (int u = qd_max(x - by.margin, 0); u <= qd_min(x + by.margin, width - 1); u++)
            if (self->changes[v * width + u] <= by.change)
                return false;
    return true;
}

/* JPEG keeps luma, but smears chroma across the picture's own edges. */
static bool is_smear(const comparison *self, int x, int y)
{
    enum { SPAN = 3 };
    const qd_image *image = self->image;
    const qd_yiq before = qd_yiq_at(image, x, y);
    const qd_yiq after = qd_yiq_at(self->copy, x, y);
    if (fabs(after.y - before.y) > JPEG.change)
        return false;
    double contrast = 0;
    for (int v = qd_max(y - SPAN, 0); v <= qd_min(y + SPAN, image->height - 1); v++) {
        for (int u = qd_max(x - SPAN, 0); u <= qd_min(x + SPAN, image->width - 1); u++) {
            const qd_yiq near = qd_yiq_at(image, u, v);
            contrast = fmax(contrast, hypot(near.i - before.i, near.q - before.q));
        }
    }
    return hypot(after.i - before.i, after.q - before.q) < contrast;
}

static bool is_core(const comparison *self, rule by, int x, int y)
{
    const int width = self->copy->width;
    const qd_colour before = qd_colour_on_white(self->image, x, y);
    const float own = self->changes[y * width + x];
    for (int v = qd_max(y - by.window, 0); v <= qd_min(y + by.window, self->copy->height - 1); v++)
        for (int u = qd_max(x - by.window, 0); u <= qd_min(x + by.window, width - 1); u++)
            if (self->is_painted[v * width + u] &&
                by.core * qd_colour_distance(before, qd_colour_on_white(self->copy, u, v)) > own)
                return false;
    return true;
}

/* JPEG smears the photo's chroma into a thin white stroke, which would then paint and not keep. */
static qd_colour paint_at(const comparison *self, rule by, int x, int y)
{
    const qd_yiq before = qd_yiq_at(self->image, x, y);
    const qd_yiq after = qd_yiq_at(self->copy, x, y);
    const double chroma = hypot(before.i, before.q);
    if (by.is_lossy && after.y > 230 && chroma > JPEG.change) {
        const double share =
            qd_clamp((after.i * before.i + after.q * before.q) / (chroma * chroma), 0, 0.5);
        if (hypot(after.i - share * before.i, after.q - share * before.q) < 12)
            return WHITE;
    }
    return qd_colour_at(self->copy, x, y);
}

static void mark_cores(const comparison *self, rule by, const qd_image *layer)
{
#pragma omp parallel for
    for (int y = 0; y < layer->height; y++)
        for (int x = 0; x < layer->width; x++)
            self->is_painted[y * layer->width + x] =
                has_changed(self, by, x, y) && !(by.is_lossy && is_smear(self, x, y));
#pragma omp parallel for
    for (int y = 0; y < layer->height; y++)
        for (int x = 0; x < layer->width; x++)
            if (self->is_painted[y * layer->width + x] && is_core(self, by, x, y))
                qd_set_mark(layer, x, y, paint_at(self, by, x, y));
}

/* Marks a painted pixel as its neighbour is marked, if that paint accounts for most of its change.
 */
static void join_mark(const comparison *self, const qd_image *layer, int x, int y)
{
    const qd_colour before = qd_colour_on_white(self->image, x, y);
    const qd_colour after = qd_colour_on_white(self->copy, x, y);
    for (int v = qd_max(y - 1, 0); v <= qd_min(y + 1, layer->height - 1); v++) {
        for (int u = qd_max(x - 1, 0); u <= qd_min(x + 1, layer->width - 1); u++) {
            const qd_colour paint = qd_colour_at(layer, u, v);
            if (qd_is_visible(layer, u, v) &&
                3 * qd_colour_distance(after, paint) < qd_colour_distance(before, paint)) {
                qd_set_mark(layer, x, y, paint);
                return;
            }
        }
    }
}

/* Noise leaves a stroke's core in pieces. One sweep forwards and one back join them up. */
static void grow_marks(const comparison *self, const qd_image *layer)
{
    const int size = layer->width * layer->height;
    for (int n = 0; n < 2 * size; n++) {
        const int at = n < size ? n : 2 * size - 1 - n;
        if (self->is_painted[at] && !qd_is_visible(layer, at % layer->width, at / layer->width))
            join_mark(self, layer, at % layer->width, at / layer->width);
    }
}

/* Whether thin white over the image would give the copy's colour. JPEG hides whether paint is flat,
 * so there the white must be mostly opaque, or grey paint on black would pass. */
static bool is_whitened(const comparison *self, rule by, int x, int y)
{
    const qd_colour before = qd_colour_on_white(self->image, x, y);
    const qd_colour after = qd_colour_on_white(self->copy, x, y);
    const float share =
        self->changes[y * self->copy->width + x] / fmaxf(qd_colour_distance(before, WHITE), 1);
    qd_colour blend;
    for (int c = 0; c < 3; c++)
        blend.c[c] = before.c[c] + share * (255 - before.c[c]);
    return qd_colour_distance(blend, after) < 10 && (!by.is_lossy || share > 0.5F);
}

/* For each colour of a layer: at how many marks the copy has just that, and is whitened. */
typedef struct census {
    qd_clusters paints;
    int exact[QD_MAX_CLUSTERS], whitened[QD_MAX_CLUSTERS];
} census;

static void take_census(const comparison *self, rule by, const qd_image *layer, census *found)
{
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            if (!qd_is_visible(layer, x, y))
                continue;
            const qd_colour paint = qd_colour_at(layer, x, y);
            qd_clusters_add(&found->paints, paint);
            const int k = qd_clusters_find(&found->paints, paint);
            if (k < 0)
                continue;
            found->exact[k] += qd_colour_distance(paint, qd_colour_at(self->copy, x, y)) < 1.5F;
            found->whitened[k] += is_whitened(self, by, x, y);
        }
    }
}

/* The image shows through a soft or translucent brush. That only shifts a colour, but it would turn
 * a white stroke, which keeps, into one that paints. Returns the notice that is due, or NULL. */
static const char *settle_thin_paint(const comparison *self, rule by, bool white_keeps,
                                     const qd_image *layer)
{
    census found = {{1}};
    take_census(self, by, layer, &found);
    const char *notice = NULL;
    for (int at = 0; at < layer->width * layer->height; at++) {
        const int x = at % layer->width;
        const int y = at / layer->width;
        const int k = qd_is_visible(layer, x, y)
                          ? qd_clusters_find(&found.paints, qd_colour_at(layer, x, y))
                          : -1;
        if (k < 0 || found.exact[k] > found.paints.sizes[k] / 4 ||
            (white_keeps && !qd_is_coloured_mark(layer, x, y)))
            continue;
        if (white_keeps && found.whitened[k] > 0.75 * found.paints.sizes[k]) {
            qd_set_mark(layer, x, y, WHITE);
            notice = "a stroke that only pales the photo is taken for soft white, which keeps its "
                     "colours; a layer gives the paint exactly";
        } else if (!by.is_lossy && !notice) {
            notice = "the image shows through a soft stroke and shifts its colour; a hard, opaque "
                     "brush or a layer gives the paint exactly";
        }
    }
    return notice;
}

static qd_status find_strokes(qd_context *context, const comparison *self,
                              const qd_colorize_params *params, const qd_image *layer)
{
    measure(self);
    const qd_marks kind = params->marks;
    const bool is_lossy = kind == QD_MARKS_JPEG || (kind == QD_MARKS_AUTO && is_noisy(self));
    const rule by = is_lossy ? JPEG : LOSSLESS;
    mark_cores(self, by, layer);
    /* The second turn gives one colour to the pieces that the first has joined. */
    for (int turn = 0; turn < 2; turn++) {
        QD_TRY(qd_flatten_strokes(context, layer, by.noise, by.least_size));
        grow_marks(self, layer);
    }
    const char *notice = settle_thin_paint(self, by, params->recolor, layer);
    if (notice)
        qd_notice(context, "%s", notice);
    if (is_lossy && params->flat)
        qd_notice(context, "the copy was saved with loss, so fills can be a few levels off the "
                           "paint; a layer gives it exactly");
    return QD_OK;
}

qd_status qd_find_paint(qd_context *context, const qd_image *image, const qd_image *copy,
                        const qd_colorize_params *params, qd_image *layer)
{
    QD_TRY(qd_image_create(context, copy->width, copy->height, 4, copy->sample, layer));
    const size_t pixels = (size_t)copy->width * (size_t)copy->height;
    const comparison found = {image, copy, qd_large_array(pixels, sizeof(float)),
                              qd_large_array(pixels, sizeof(bool))};
    const qd_status status = found.changes && found.is_painted
                                 ? find_strokes(context, &found, params, layer)
                                 : qd_out_of_memory(context);
    free(found.changes);
    free(found.is_painted);
    return status;
}
