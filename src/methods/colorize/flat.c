/* Flat fills for line art, by a random walker.
 *
 * Each colour's share is 1 at its own strokes, and 0 at the others and in the regions that have no
 * stroke (regions.c). A round solves for two colours, and what all of them leave is the paper's
 * share. A pixel takes the colour with the largest. Lines conduct almost nothing, and least where
 * they are darkest, so two fills meet under the middle of a line and leave no halo.
 */
#include <stdlib.h>

#include "core/memory.h"
#include "methods/colorize/colorize.h"
#include "methods/colorize/slips.h"

/* The weights of edges through full ink, and through the faintest or across a closed gap. */
static const float INK_WEIGHT = 1e-8F, FAINT_WEIGHT = 1e-6F;

static float weight(const qd_ink *ink, const qd_image *art, const qd_regions *regions, int one,
                    int other)
{
    if (regions->names[one] != QD_ON_LINE && regions->names[one] == regions->names[other])
        return 1;
    const float cover = fmaxf(qd_ink_at(ink, art, one % art->width, one / art->width),
                              qd_ink_at(ink, art, other % art->width, other / art->width));
    return FAINT_WEIGHT * powf(INK_WEIGHT / FAINT_WEIGHT, cover);
}

static qd_status gather_palette(qd_colorization *self)
{
    const qd_image *layer = &self->layer;
    self->palette.radius = 1;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            if (!qd_is_visible(layer, x, y))
                continue;
            qd_clusters_add(&self->palette, qd_colour_at(layer, x, y));
            if (qd_clusters_find(&self->palette, qd_colour_at(layer, x, y)) < 0)
                return qd_fail(self->job.context, QD_ERROR_ARGUMENT,
                               "the strokes have more than the %d colours that flat fills can have",
                               QD_MAX_CLUSTERS);
        }
    }
    return QD_OK;
}

/* Returns whether the pixel has a stroke that counts. One on a line would fill both sides. */
static bool fill_pixel(qd_colorization *self, const qd_image *art, const qd_regions *regions, int x,
                       int y)
{
    const qd_grid *grid = &self->grid;
    const int at = y * grid->width + x;
    const int i = y * grid->stride + x;
    const int name = regions->names[at];
    const bool is_stroke = name != QD_ON_LINE && qd_is_visible(&self->layer, x, y);
    const bool is_paper = name != QD_ON_LINE && !regions->has_stroke[name];
    const qd_image *source = is_stroke ? &self->layer : is_paper ? NULL : self->params.start;
    grid->guide[i] = is_stroke || is_paper ? -1 : 1;
    self->first_colours[i] =
        (int16_t)(source ? qd_clusters_find(&self->palette, qd_colour_at(source, x, y)) : -1);
    if (x + 1 < grid->width)
        grid->right[i] = weight(&self->ink, art, regions, at, at + 1);
    if (y + 1 < grid->height)
        grid->down[i] = weight(&self->ink, art, regions, at, at + grid->width);
    return is_stroke;
}

static void load_colours(qd_colorization *self)
{
    const qd_grid *grid = &self->grid;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++)
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++)
            for (int c = 0; c < 2; c++)
                grid->values[2 * i + c] = self->first_colours[i] == 2 * self->round + c ? 1 : 0;
}

/* Returns how many pixels have strokes that count. */
static int fill_pixels(qd_colorization *self, const qd_image *art, const qd_regions *regions)
{
    int strokes = 0;
#pragma omp parallel for reduction(+ : strokes)
    for (int y = 0; y < self->grid.height; y++)
        for (int x = 0; x < self->grid.width; x++)
            strokes += fill_pixel(self, art, regions, x, y);
    return strokes;
}

/* Strokes have a say in where regions part, so without the slips those are found again. */
static bool find_regions(const qd_colorization *self, const qd_image *art, qd_regions *regions)
{
    bool had_slips;
    if (!qd_regions_find(art, &self->ink, &self->layer, regions) ||
        !qd_remove_slips(&self->layer, regions, &had_slips))
        return false;
    if (!had_slips)
        return true;
    qd_regions_free(regions);
    return qd_regions_find(art, &self->ink, &self->layer, regions);
}

static qd_status plan(qd_colorization *self, const qd_image *art)
{
    qd_job *job = &self->job;
    QD_TRY(qd_job_about_input(job, QD_COLORIZE_MARKS, gather_palette(self)));
    self->ink = qd_measure_ink(art);
    self->first_colours = qd_large_array((size_t)qd_grid_size(&self->grid), sizeof(int16_t));
    qd_regions regions;
    const bool found = find_regions(self, art, &regions) && self->first_colours;
    const int strokes = found ? fill_pixels(self, art, &regions) : 0;
    qd_regions_free(&regions);
    QD_TRY(qd_job_done(job, found));
    if (strokes == 0 && self->marked > 0) {
        qd_notice(job->context, "every mark lies on a line or on solid ink, so nothing is filled");
        for (int i = 0; i < qd_grid_size(&self->grid); i++) {
            self->grid.guide[i] = -fabsf(self->grid.guide[i]);
            self->first_colours[i] = -1;
        }
    }
    self->grid.least_weight = INK_WEIGHT;
    self->rounds = qd_divide_up(self->palette.count, 2);
    load_colours(self);
    return QD_OK;
}

/* The fill takes the place of the paper, and of any transparency, under the ink.
 * glsl/colorize/flat.frag has the same. */
static bool paint(const qd_colorization *self, qd_tally tally, const float values[2], int x, int y,
                  double rgba[4])
{
    tally = qd_tally_add(tally, values, self->round);
    if (tally.largest <= 0 || 1 - tally.sum > tally.largest + QD_TIE)
        return false;
    qd_colour own;
    qd_colour fill;
    for (int c = 0; c < 3; c++) {
        own.c[c] = (float)qd_clamp(rgba[c], 0, 1);
        fill.c[c] = self->palette.means[(int)tally.winner].c[c] / 255;
    }
    const qd_colour inked = qd_replace_paper(&self->ink, own, fill, x, y);
    for (int c = 0; c < 3; c++)
        rgba[c] = fill.c[c] + rgba[3] * (inked.c[c] - fill.c[c]);
    rgba[3] = 1;
    return true;
}

const qd_colorize_mode qd_flat_mode = {plan, load_colours, paint, "colorize/flat.frag"};
