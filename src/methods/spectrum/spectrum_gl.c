/* A picture's spectrum in shaders. */
#include <stdlib.h>

#include "core/array.h"
#include "methods/spectrum/spectrum.h"

/* Sums or maxima of a texture of one layer, as one texel. */
static qd_texture *reduce(qd_gl *gl, const qd_texture *terms, float is_maximum)
{
    qd_texture *total = qd_gl_texture(gl, QD_RGBA32F, 1, 1, 0);
    qd_gl_reduce(gl, terms, QD_FLOATS(is_maximum, is_maximum, is_maximum, is_maximum), total, 0);
    return total;
}

static bool transform(qd_spectrum_state *self, const qd_frame *picture)
{
    qd_gl *gl = picture->gl;
    qd_texture *samples = qd_gl_texture(gl, QD_RGBA32F, self->width, self->height, 1);
    qd_gl_run(gl, &(qd_pass){.shader = "spectrum/samples.frag",
                             .inputs = {{"image", picture->texture}},
                             .uniforms = {{"channels", &picture->image.channels},
                                          {"fullScale",
                                           QD_FLOATS((float)qd_full_scale(picture->image.sample))}},
                             .target = samples});
    qd_texture *sums = reduce(gl, samples, 0);
    for (int first = 0; first < self->channels; first += 2) {
        qd_texture *plane = qd_gl_texture(gl, QD_RGBA32F, self->width, self->height, 0);
        qd_gl_run(gl, &(qd_pass){.shader = "spectrum/centre.frag",
                                 .inputs = {{"samples", samples}, {"sums", sums}},
                                 .uniforms = {{"first", &first}},
                                 .target = plane});
        qd_fft_plane_gl(&self->across, &self->down, &plane);
        self->planes[first / 2] = qd_gl_texture(gl, QD_RGBA32F, self->width, self->height, 0);
        qd_gl_run(gl, &(qd_pass){.shader = "spectrum/restore.frag",
                                 .inputs = {{"plane", plane}, {"sums", sums}},
                                 .uniforms = {{"first", &first}},
                                 .target = self->planes[first / 2]});
        qd_gl_release(gl, plane);
    }
    qd_gl_release(gl, sums);
    qd_gl_release(gl, samples);
    return true;
}

static bool read_values(const qd_spectrum_state *self, qd_complex *values)
{
    const size_t pixels = (size_t)self->width * (size_t)self->height;
    qd_complex(*texels)[2] = calloc(pixels, sizeof *texels);
    if (!texels)
        return false;
    for (int c = 0; c < self->channels; c++) {
        if (c % 2 == 0)
            qd_gl_read(self->across.gl, self->planes[c / 2], 0, texels, 0);
        for (size_t i = 0; i < pixels; i++)
            values[i * (size_t)self->channels + (size_t)c] = texels[i][c % 2];
    }
    free(texels);
    return true;
}

static void paint(const qd_spectrum_state *self, const qd_frame *magnitude)
{
    qd_gl *gl = magnitude->gl;
    qd_texture *sizes = qd_gl_texture(gl, QD_RGBA32F, self->width, self->height, 1);
    qd_gl_run(gl, &(qd_pass){.shader = "spectrum/magnitude.frag",
                             .inputs = {{"redGreen", self->planes[0]},
                                        {"blue", self->planes[self->channels / 2]}},
                             .uniforms = {{"channels", &self->channels}, {"level", &self->level}},
                             .target = sizes});
    qd_texture *largest = reduce(gl, sizes, 1);
    qd_gl_run(gl, &(qd_pass){.shader = "spectrum/paint.frag",
                             .inputs = {{"magnitudes", sizes}, {"largest", largest}},
                             .target = magnitude->texture});
    qd_gl_release(gl, largest);
    qd_gl_release(gl, sizes);
}

const qd_spectrum_steps qd_spectrum_gl = {transform, read_values, paint};
