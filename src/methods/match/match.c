/* Template matching by normalised cross-correlation, as in Lewis, "Fast normalized
 * cross-correlation" (1995). With sums over the template's opaque pixels and over the channels, and
 * each channel less its own mean in the template T and in the window I:
 *
 *     score = sum T I / sqrt(sum T^2 sum I^2)
 *
 * T has no mean, so the numerator is a plain correlation. It is taken directly, or by FFT on
 * overlapping tiles, whichever costs less. T is real, so a transform takes one tile as its real
 * part and another as its imaginary part. Each tile is centred first, which keeps the rounding
 * errors to those of its own contrast. */
#include "methods/match/match.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELL = 8, DIRECT_STEP = 128, FEW_PLACES = 4096 };

static const qd_match_steps *steps_of(const qd_matcher *self)
{
    return self->gl ? &qd_match_gl : &qd_match_cpu;
}

/* False, with zeros, if the pixel is transparent. */
static bool read_pixel(const qd_image *image, int index, int channels, double colour[3])
{
    const int x = index % image->width;
    const int y = index / image->width;
    const bool is_opaque = qd_opacity(image, x, y) >= 0.5F;
    for (int c = 0; c < 3; c++)
        colour[c] =
            is_opaque && c < qd_colour_channels(image) ? qd_stored_sample(image, x, y, c) : 0;
    if (channels < qd_colour_channels(image))
        colour[0] = (float)qd_luma(colour[0], colour[1], colour[2]);
    return is_opaque;
}

static bool normalise(const qd_image *image, int channels, qd_match_template *out)
{
    const int count = image->width * image->height;
    *out = (qd_match_template){image->width, image->height, channels,
                               .weights = calloc((size_t)count, sizeof *out->weights)};
    double means[3] = {0};
    double squares = 0;
    double colour[3];
    for (int i = 0; i < count; i++) { /* Welford's update, which is exact on a flat template */
        if (!read_pixel(image, i, channels, colour))
            continue;
        out->pixels++;
        for (int c = 0; c < channels; c++) {
            const double step = colour[c] - means[c];
            means[c] += step / out->pixels;
            squares += step * (colour[c] - means[c]);
        }
    }
    out->is_flat = !(squares > 0);
    const double gain = out->is_flat ? 0 : 1 / sqrt(squares);
    for (int i = 0; out->weights && i < count; i++) {
        out->weights[i][3] = read_pixel(image, i, channels, colour);
        for (int c = 0; c < channels; c++)
            out->weights[i][c] = (float)(out->weights[i][3] * (colour[c] - means[c]) * gain);
    }
    return out->weights != NULL;
}

static bool are_alike(const qd_match_template *a, const qd_match_template *b)
{
    const size_t size = (size_t)a->width * (size_t)a->height * sizeof *a->weights;
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           memcmp((const char *)a->weights, (const char *)b->weights, size) == 0;
}

static void cut(qd_match_axis *self, int side, int tile)
{
    self->tile = tile;
    self->step = tile - side + 1;
    self->tiles = qd_divide_up(self->places, self->step);
}

/* The pixels that are transformed along this axis. */
static double extent_of(const qd_match_axis *self, int group)
{
    return (double)qd_divide_up(self->tiles, group) * group * self->tile;
}

/* A small tile wastes more on the overlap. A large one takes more passes, and leaves the cache. */
static void cut_for_fft(qd_match_axis *self, int side, int group)
{
    double least = INFINITY;
    int best = 0;
    for (int strips = qd_divide_up(side, QD_FFT_LANES); !best || self->tiles > 1; strips++) {
        strips = qd_fft_fast_length(strips);
        cut(self, side, strips * QD_FFT_LANES);
        const double cost = extent_of(self, group) * (log2(self->tile) + 10 + self->tile / 100.0);
        best = cost < least ? self->tile : best;
        least = fmin(cost, least);
    }
    cut(self, side, best);
}

static bool is_direct_faster(const qd_matcher *self)
{
    const qd_match_steps *steps = steps_of(self);
    const qd_match_template *template = &self->template;
    /* Few places leave vector lanes and a GPU's cores idle. */
    const double places =
        fmax(fmax(self->across.places, 64) * self->down.places, self->gl ? FEW_PLACES : 0);
    const double taps = (double)template->width * template->height;
    const double pixels =
        extent_of(&self->across, steps->group[0]) * extent_of(&self->down, steps->group[1]);
    /* A fragment takes all channels at once. */
    return steps->tap_cost * places * taps * (self->gl ? 1 : template->channels) <
           pixels * (template->channels + 1) * log2((double)self->across.tile * self->down.tile);
}

static bool plan(qd_matcher *self, const qd_match_params *params)
{
    const qd_match_steps *steps = steps_of(self);
    qd_match_axis *axes[] = {&self->across, &self->down};
    const int sides[] = {self->template.width, self->template.height};
    for (int i = 0; i < 2; i++) {
        cut_for_fft(axes[i], sides[i], steps->group[i]);
        /* Any two places in a cell overlap too much to be two matches. */
        axes[i]->cell = (int)qd_clamp(sides[i] * (1 - sqrt(params->overlap)), 1, MOST_CELL);
    }
    self->is_direct = params->correlation == QD_CORRELATION_AUTO
                          ? is_direct_faster(self)
                          : params->correlation == QD_CORRELATION_DIRECT;
    for (int i = 0; i < 2; i++) {
        if (self->is_direct)
            cut(axes[i], sides[i], sides[i] - 1 + qd_min(DIRECT_STEP, axes[i]->places));
        else if (!qd_fft_create(&axes[i]->fft, self->gl, axes[i]->tile,
                                qd_divide_up(axes[i]->tiles, steps->group[i])))
            return false;
    }
    return self->template.is_flat || steps->prepare(self);
}

bool qd_matcher_prepare(qd_matcher *self, qd_gl *gl, const qd_image *picture,
                        const qd_image *template, const qd_match_params *params)
{
    qd_matcher wanted = {gl, .across.places = picture->width - template->width + 1,
                         .down.places = picture->height - template->height + 1};
    if (!normalise(template, qd_min(qd_colour_channels(picture), qd_colour_channels(template)),
                   &wanted.template))
        return false;
    if (self->across.places == wanted.across.places && self->down.places == wanted.down.places &&
        are_alike(&self->template, &wanted.template)) {
        qd_matcher_free(&wanted);
        return true;
    }
    qd_matcher_free(self);
    *self = wanted;
    return plan(self, params);
}

void qd_matcher_free(qd_matcher *self)
{
    for (int c = 0; c < 3; c++) {
        free(self->spectra[c]);
        if (self->gl)
            qd_gl_release(self->gl, self->textures[c]);
    }
    qd_fft_free(&self->across.fft);
    qd_fft_free(&self->down.fft);
    free(self->template.weights);
    *self = (qd_matcher){0};
}

/* The offset is whole for whole samples, and the gain a power of 2, so neither adds rounding. */
static qd_match_scale scale_of(const qd_frame *picture)
{
    const qd_levels levels = picture->levels;
    const float nearest_zero = (float)qd_clamp(0, levels.black, levels.white);
    if (picture->image.sample != QD_F32)
        return (qd_match_scale){roundf(65535 * nearest_zero), 1};
    return (qd_match_scale){nearest_zero, ldexpf(1, -ilogb((double)levels.white - levels.black))};
}

bool qd_matcher_score(const qd_matcher *self, const qd_frame *picture, qd_frame *scores)
{
    const qd_image shape = {self->across.places, self->down.places, 1, QD_F32};
    if (self->template.is_flat)
        return qd_frame_zeros(scores, self->gl, shape.width, shape.height, 1);
    return qd_frame_reserve(scores, self->gl, shape) &&
           steps_of(self)->score(self, picture, scale_of(picture), scores);
}
