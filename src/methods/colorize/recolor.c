/* Recolouring a colour photo.
 *
 * The first round solves for the share of paint, which is 1 at coloured strokes, and 0 at white
 * ones and wherever no stroke reaches (reach.c). The second spreads the strokes' chroma with the
 * same weights, so dividing it by the share leaves a blend of the coloured strokes alone. It is
 * taken relative to their mean, so that strokes of one colour leave nothing to solve.
 */
#include <stdlib.h>

#include "methods/colorize/colorize.h"
#include "methods/colorize/reach.h"
#include "methods/colorize/yiq.h"

/* With even weights the share would fade from the stroke outwards. Weak ones at the fringe have it
 * fall there instead. */
static const float FRINGE_WEIGHT = 1e-4F;
static const float TINT_SCALE = 0.4F; /* so that `beta` holds about as firmly as it does on luma */
static const float DRAIN = 20;        /* a whole picture's ground, in edges, at the most doubt */

static float weight(const qd_colorization *self, const qd_reach *reach, int one, int other)
{
    const float step = qd_colour_distance(reach->tints[one], reach->tints[other]);
    const float likeness = expf(-fminf(TINT_SCALE * (float)self->params.beta * step, 80));
    const bool is_within = reach->zones[one] == QD_WITHIN && reach->zones[other] == QD_WITHIN;
    return fmaxf(likeness, (float)self->params.least_weight) * (is_within ? 1 : FRINGE_WEIGHT);
}

static void fill_pixel(qd_colorization *self, const qd_image *photo, const qd_reach *reach, int x,
                       int y)
{
    const qd_grid *grid = &self->grid;
    const qd_image *start = self->params.start;
    const int at = y * grid->width + x;
    const int i = y * grid->stride + x;
    const bool is_coloured = qd_is_coloured_mark(&self->layer, x, y);
    const bool is_mark = qd_is_visible(&self->layer, x, y) || reach->zones[at] == QD_BEYOND;
    const bool was_painted =
        start && qd_colour_distance(qd_colour_at(start, x, y), qd_colour_at(photo, x, y)) > 2;
    grid->guide[i] = is_mark ? -1 : 1;
    grid->values[2 * i] = (is_mark ? is_coloured : was_painted) ? 1 : 0;
    if (x + 1 < grid->width)
        grid->right[i] = weight(self, reach, at, at + 1);
    if (y + 1 < grid->height)
        grid->down[i] = weight(self, reach, at, at + grid->width);
}

/* The flood can slip through a neck into a background of much the same colour. Doubtful pixels
 * drain the share, in proportion to their own edges, so a large area behind a neck gets none. */
static void fill_ground(const qd_grid *grid, const float *doubts)
{
    const float drain = DRAIN / (float)grid->width / (float)grid->height;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++) {
            const qd_cross around = qd_cross_at(grid, i);
            const float *w = around.weights;
            const float doubt = doubts[y * grid->width + x];
            grid->ground[i] = drain * doubt * doubt * doubt * (w[0] + w[1] + w[2] + w[3]) / 4;
        }
    }
}

/* Returns how many marks are coloured. */
static int find_mean_chroma(qd_colorization *self)
{
    const qd_image *layer = &self->layer;
    qd_yiq sum = {0};
    int count = 0;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            if (qd_is_coloured_mark(layer, x, y)) {
                sum.i += qd_yiq_at(layer, x, y).i;
                sum.q += qd_yiq_at(layer, x, y).q;
                count++;
            }
        }
    }
    self->mean_chroma[0] = (float)(sum.i / 255 / qd_max(count, 1));
    self->mean_chroma[1] = (float)(sum.q / 255 / qd_max(count, 1));
    return count;
}

static qd_status plan(qd_colorization *self, const qd_image *photo)
{
    qd_reach reach;
    self->grid.ground = qd_grid_array(&self->grid, 1);
    const bool found = qd_reach_find(photo, &self->layer, &reach) && self->grid.ground;
    if (found) {
#pragma omp parallel for
        for (int y = 0; y < photo->height; y++)
            for (int x = 0; x < photo->width; x++)
                fill_pixel(self, photo, &reach, x, y);
        fill_ground(&self->grid, reach.doubts);
    }
    qd_reach_free(&reach);
    self->grid.least_weight = (float)self->params.least_weight * FRINGE_WEIGHT;
    self->rounds = 2;
    if (find_mean_chroma(self) == 0 && self->marked > 0)
        qd_notice(self->job.context, "every mark is white, so the photo is unchanged");
    return qd_job_done(&self->job, found);
}

static void load_chroma(qd_colorization *self)
{
    const qd_grid *grid = &self->grid;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++) {
            const bool is_coloured = qd_is_coloured_mark(&self->layer, x, y);
            const qd_yiq paint = qd_yiq_at(&self->layer, x, y);
            grid->values[2 * i] = is_coloured ? (float)(paint.i / 255) - self->mean_chroma[0] : 0;
            grid->values[2 * i + 1] =
                is_coloured ? (float)(paint.q / 255) - self->mean_chroma[1] : 0;
        }
    }
}

/* Gives up chroma until the colour fits in RGB. Clipping would shift its hue and its luma. */
static void fit_to_rgb(qd_yiq colour, double rgb[3])
{
    qd_yiq_to_rgb((qd_yiq){0, colour.i, colour.q}, rgb);
    const double above = fmax(fmax(rgb[0], rgb[1]), fmax(rgb[2], 1e-6));
    const double below = fmax(fmax(-rgb[0], -rgb[1]), fmax(-rgb[2], 1e-6));
    const double kept = qd_clamp(fmin((1 - colour.y) / above, colour.y / below), 0, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = colour.y + kept * rgb[c];
}

/* A small share changes nothing, and a large one counts in full. glsl/colorize/recolor.frag has the
 * same. */
static bool paint(const qd_colorization *self, qd_tally tally, const float values[2], int x, int y,
                  double rgba[4])
{
    (void)x;
    (void)y;
    const bool has_chroma = self->round > 0;
    const double share = has_chroma ? tally.sum : values[0];
    const double ramp = qd_clamp((share - 0.25) / 0.4, 0, 1);
    if (ramp == 0)
        return false;
    const double amount = ramp * ramp * (3 - 2 * ramp);
    double painted[3];
    fit_to_rgb((qd_yiq){qd_luma(rgba[0], rgba[1], rgba[2]),
                        self->mean_chroma[0] + (has_chroma ? values[0] / share : 0),
                        self->mean_chroma[1] + (has_chroma ? values[1] / share : 0)},
               painted);
    for (int c = 0; c < 3; c++)
        rgba[c] += amount * (painted[c] - rgba[c]);
    return true;
}

const qd_colorize_mode qd_recolor_mode = {plan, load_chroma, paint, "colorize/recolor.frag"};
