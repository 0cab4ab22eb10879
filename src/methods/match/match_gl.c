/* The scores in shaders. These have no doubles, and in float a sum of squares less a squared sum is
 * noise on a nearly flat window. So a window's moments are merged from those of its parts, by
 * differences alone, as in Chan, Golub and LeVeque's pairwise update.
 *
 * For the FFT, the four channels of a texel hold a group of 2x2 tiles. */
#include <math.h>
#include <stdlib.h>

#include "core/array.h"
#include "methods/match/match.h"

enum { MOST_PARTS = 128 /* as in merge.frag */, SHORT_LINE = 16, MOST_TAPS = 1 << 14 };

/* Parts of one size on their way into a texture of moments. */
typedef struct merger {
    qd_gl *gl;
    int width, height; /* of the result */
    int stride[2];     /* in the parts, from one of its texels to the next */
    const qd_texture *parts;
    int part_pixels;
    int offsets[MOST_PARTS][2];
    int count;
    qd_texture *merged;
    int merged_pixels;
} merger;

static qd_texture *flush(merger *self)
{
    if (self->count == 0)
        return self->merged;
    qd_texture *target = qd_gl_texture(self->gl, QD_RGBA32F, self->width, self->height, 0);
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "match/merge.frag",
                         .inputs = {{"parts", self->parts},
                                    {"earlier", self->merged ? self->merged : self->parts}},
                         .uniforms = {{"offsets", self->offsets},
                                      {"count", &self->count},
                                      {"stride", self->stride},
                                      {"partPixels", QD_FLOATS((float)self->part_pixels)},
                                      {"earlierPixels", QD_FLOATS((float)self->merged_pixels)}},
                         .target = target,
                         .fetches = self->count});
    qd_gl_release(self->gl, self->merged);
    self->merged = target;
    self->merged_pixels += self->count * self->part_pixels;
    self->count = 0;
    return target;
}

static void use_parts(merger *self, const qd_texture *parts, int pixels)
{
    flush(self);
    self->parts = parts;
    self->part_pixels = pixels;
}

/* So many parts, `gap` apart along an axis, from (x, y) on. */
static void add_parts(merger *self, int x, int y, int axis, int count, int gap)
{
    for (int i = 0; i < count; i++) {
        self->offsets[self->count][0] = x;
        self->offsets[self->count][1] = y;
        self->offsets[self->count++][axis] += i * gap;
        if (self->count == MOST_PARTS)
            flush(self);
    }
}

/* The moments of `count` neighbours along an axis, from every `stride`th part on. */
static qd_texture *merge_neighbours(merger into, const qd_texture *parts, int pixels, int axis,
                                    int count)
{
    use_parts(&into, parts, pixels);
    add_parts(&into, 0, 0, axis, count, 1);
    return flush(&into);
}

/* The same for a stride of 1, in about twice the root of as many fetches: by way of blocks. */
static qd_texture *merge_line(merger into, const qd_texture *parts, int pixels, int axis, int count)
{
    if (!parts || count <= SHORT_LINE)
        return merge_neighbours(into, parts, pixels, axis, count);
    const int side = (int)sqrt(count);
    qd_texture *blocks = merge_neighbours((merger){into.gl, parts->width, parts->height, {1, 1}},
                                          parts, pixels, axis, side);
    const int covered = count - count % side;
    use_parts(&into, blocks, pixels * side);
    add_parts(&into, 0, 0, axis, count / side, side);
    use_parts(&into, parts, pixels);
    add_parts(&into, axis ? 0 : covered, axis ? covered : 0, axis, count % side, 1);
    qd_gl_release(into.gl, blocks);
    return flush(&into);
}

/* Adds the whole blocks in each run of the template's opaque pixels, or the pixels beyond them. */
static void add_runs(merger *self, const qd_match_template *template, int side, bool as_blocks)
{
    for (int y = 0; y < template->height; y++) {
        for (int x = 0, run = 0; x <= template->width; x++) {
            if (x < template->width && template->weights[y * template->width + x][3] != 0) {
                run++;
                continue;
            }
            if (as_blocks)
                add_parts(self, x - run, y, 0, run / side, side);
            else
                add_parts(self, x - run % side, y, 0, run % side, 1);
            run = 0;
        }
    }
}

static qd_texture *measure_windows(const qd_matcher *self, const qd_texture *values)
{
    const qd_match_template *template = &self->template;
    merger windows = {self->gl, self->across.places, self->down.places, {1, 1}};
    merger lines = {self->gl, values->width, values->height, {1, 1}};
    qd_texture *parts;
    if (template->pixels == template->width * template->height) {
        parts = merge_line(lines, values, 1, 0, template->width);
        windows.merged = merge_line(windows, parts, template->width, 1, template->height);
    } else {
        const int side = (int)sqrt(template->width);
        parts = merge_neighbours(lines, values, 1, 0, side);
        use_parts(&windows, parts, side);
        add_runs(&windows, template, side, true);
        use_parts(&windows, values, 1);
        add_runs(&windows, template, side, false);
        flush(&windows);
    }
    qd_gl_release(self->gl, parts);
    return windows.merged;
}

static qd_texture *measure_tiles(const qd_matcher *self, const qd_texture *values)
{
    const qd_match_axis *across = &self->across;
    const qd_match_axis *down = &self->down;
    qd_texture *lines =
        merge_neighbours((merger){self->gl, across->tiles, values->height, {across->step, 1}},
                         values, 1, 0, across->tile);
    qd_texture *tiles =
        merge_neighbours((merger){self->gl, across->tiles, down->tiles, {1, down->step}}, lines,
                         across->tile, 1, down->tile);
    qd_gl_release(self->gl, lines);
    return tiles;
}

/* llvmpipe ends a shader's loops after 65,535 turns, so a pass takes only so many weights. */
static qd_texture *correlate_directly(const qd_matcher *self, const qd_texture *values,
                                      const qd_texture *windows)
{
    const qd_match_template *template = &self->template;
    const int rows = qd_max(MOST_TAPS / (template->width + 1), 1);
    qd_texture *sums = NULL;
    for (int top = 0; top < template->height; top += rows) {
        const int end = qd_min(top + rows, template->height);
        qd_texture *target =
            qd_gl_texture(self->gl, QD_R32F, self->across.places, self->down.places, 0);
        qd_gl_run(self->gl, &(qd_pass){.shader = "match/correlate.frag",
                                       .inputs = {{"values", values},
                                                  {"weights", self->textures[0]},
                                                  {"windows", windows},
                                                  {"earlier", sums ? sums : windows}},
                                       .uniforms = {{"rows", QD_INTS(top, end)}},
                                       .target = target,
                                       .fetches = 2 * (end - top) * template->width});
        qd_gl_release(self->gl, sums);
        sums = target;
    }
    return sums;
}

/* Gives the conjugates of the correlations. */
static qd_texture *correlate_by_fft(const qd_matcher *self, const qd_texture *values,
                                    const qd_texture *tiles)
{
    qd_gl *gl = self->gl;
    const int side[] = {self->across.tile, self->down.tile};
    const int width = qd_divide_up(self->across.tiles, 2) * side[0];
    const int height = qd_divide_up(self->down.tiles, 2) * side[1];
    qd_texture *sums = NULL;
    for (int c = 0; c < self->template.channels; c++) {
        qd_texture *plane = qd_gl_texture(gl, QD_RGBA32F, width, height, 0);
        qd_gl_run(gl,
                  &(qd_pass){.shader = "match/pack.frag",
                             .inputs = {{"values", values}, {"tiles", tiles}},
                             .uniforms = {{"tileSide", side},
                                          {"tileStep", QD_INTS(self->across.step, self->down.step)},
                                          {"channel", &c}},
                             .target = plane});
        qd_fft_plane_gl(&self->across.fft, &self->down.fft, &plane);
        qd_texture *target = qd_gl_texture(gl, QD_RGBA32F, width, height, 0);
        qd_gl_run(gl, &(qd_pass){.shader = "match/product.frag",
                                 .inputs = {{"spectra", plane},
                                            {"templateSpectrum", self->textures[c]},
                                            {"earlier", sums ? sums : plane}},
                                 .uniforms = {{"channel", &c}},
                                 .target = target});
        qd_gl_release(gl, plane);
        qd_gl_release(gl, sums);
        sums = target;
    }
    qd_fft_plane_gl(&self->across.fft, &self->down.fft, &sums);
    return sums;
}

static bool score(const qd_matcher *self, const qd_frame *picture, qd_match_scale scale,
                  const qd_frame *scores)
{
    qd_gl *gl = self->gl;
    const qd_image *shape = &picture->image;
    qd_texture *values = qd_gl_texture(gl, QD_RGBA32F, shape->width, shape->height, 0);
    if (!values)
        return true; /* the engine has the failure */
    qd_gl_run(gl,
              &(qd_pass){.shader = "match/values.frag",
                         .inputs = {{"image", picture->texture}},
                         .uniforms = {{"channels", &shape->channels},
                                      {"fullScale", QD_FLOATS((float)qd_full_scale(shape->sample))},
                                      {"compared", &self->template.channels},
                                      {"offset", &scale.offset},
                                      {"gain", &scale.gain}},
                         .target = values});
    qd_texture *windows = measure_windows(self, values);
    qd_texture *tiles = self->is_direct ? NULL : measure_tiles(self, values);
    qd_texture *sums = self->is_direct ? correlate_directly(self, values, windows)
                                       : correlate_by_fft(self, values, tiles);
    qd_gl_run(gl, &(qd_pass){.shader = "match/normalise.frag",
                             .inputs = {{"sums", sums},
                                        {"windows", windows},
                                        {"tiles", tiles ? tiles : windows}},
                             .uniforms = {{"isTiled", QD_INTS(!self->is_direct)},
                                          {"tileSide", QD_INTS(self->across.tile, self->down.tile)},
                                          {"tileStep", QD_INTS(self->across.step, self->down.step)},
                                          {"pixels", QD_FLOATS((float)self->template.pixels)},
                                          {"flatShare", QD_FLOATS(QD_FLAT_SHARE)}},
                             .target = scores->texture});
    qd_gl_release(gl, sums);
    qd_gl_release(gl, tiles);
    qd_gl_release(gl, windows);
    qd_gl_release(gl, values);
    return true;
}

static bool prepare(qd_matcher *self)
{
    const qd_match_template *template = &self->template;
    if (self->is_direct) {
        self->textures[0] =
            qd_gl_texture(self->gl, QD_RGBA32F, template->width, template->height, 0);
        qd_gl_upload(self->gl, self->textures[0], 0, template->weights, 0);
        return true;
    }
    const int width = self->across.tile;
    const int height = self->down.tile;
    float(*padded)[4] = calloc((size_t)width * (size_t)height, sizeof *padded);
    if (!padded)
        return false;
    for (int c = 0; c < template->channels; c++) {
        for (int y = 0; y < template->height; y++)
            for (int x = 0; x < template->width; x++)
                padded[y * width + x][0] =
                    template->weights[y * template->width + x][c] / ((float)width * (float)height);
        self->textures[c] = qd_gl_texture(self->gl, QD_RGBA32F, width, height, 0);
        qd_gl_upload(self->gl, self->textures[c], 0, padded, 0);
        qd_fft_plane_gl(&self->across.fft, &self->down.fft, &self->textures[c]);
    }
    free(padded);
    return true;
}

static void find_peaks(const qd_matcher *self, const qd_frame *scores, qd_match_peak *peaks)
{
    qd_texture *cells = qd_gl_texture(self->gl, QD_RGBA32F, qd_match_cells(&self->across),
                                      qd_match_cells(&self->down), 0);
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "match/peaks.frag",
                         .inputs = {{"scores", scores->texture}},
                         .uniforms = {{"cell", QD_INTS(self->across.cell, self->down.cell)}},
                         .target = cells,
                         .fetches = 4 * self->across.cell * self->down.cell});
    qd_gl_read(self->gl, cells, 0, peaks, 0);
    qd_gl_release(self->gl, cells);
}

const qd_match_steps qd_match_gl = {{2, 2}, 1.2, prepare, score, find_peaks};
