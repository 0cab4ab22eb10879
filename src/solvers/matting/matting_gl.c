/* Matting's steps as shader passes, with a fragment for each entry of the band. */
#include <stdlib.h>

#include "solvers/matting/steps.h"

typedef struct state {
    qd_texture *entries, *lines;
    qd_texture *sampled; /* four layers: the first `alphas`, and then the first `sides` */
    qd_pingpong alphas;  /* two layers: the colours with the next start, and the terms */
    qd_pingpong sides;   /* two layers: the object's colour with alpha, and the background's */
    bool has_alphas, has_sides;
} state;

static void run(const qd_matting *self, const char *shader, float momentum, qd_texture *target)
{
    const state *all = self->state;
    qd_gl_run(self->gl,
              &(qd_pass){.shader = shader,
                         .inputs = {{"entries", all->entries},
                                    {"lines", all->lines},
                                    {"alphas", all->has_alphas ? all->alphas.front : all->sampled},
                                    {"sides", all->has_sides ? all->sides.front : all->sampled},
                                    {"image", self->photo->texture},
                                    {"trimap", self->trimap->texture}},
                         .uniforms = {{"channels", &self->photo->image.channels},
                                      {"levels", &self->photo->levels},
                                      {"count", &self->band.count},
                                      {"firstSide", QD_INTS(all->has_sides ? 0 : 2)},
                                      {"momentum", &momentum}},
                         .target = target,
                         .fetches = target == all->sampled ? 256 : 0});
}

static bool open_band(qd_matting *self)
{
    qd_gl *gl = self->gl;
    const int rows = qd_band_room(&self->band) / QD_BAND_FOLD;
    state *all = self->state = malloc(sizeof *all);
    if (!all)
        return false;
    *all = (state){qd_gl_texture(gl, QD_RGBA32UI, QD_BAND_FOLD, rows, 0),
                   qd_gl_texture(gl, QD_RGBA32F, QD_BAND_FOLD, rows, 0),
                   qd_gl_texture(gl, QD_RGBA32F, QD_BAND_FOLD, rows, 4),
                   qd_gl_pingpong(gl, QD_RGBA32F, QD_BAND_FOLD, rows, 2),
                   qd_gl_pingpong(gl, QD_RGBA32F, QD_BAND_FOLD, rows, 2)};
    qd_gl_upload_list(gl, all->entries, self->band.entries, (size_t)self->band.count);
    run(self, "matting/sample.frag", 0, all->sampled);
    return true;
}

static void descend(qd_matting *self, float momentum)
{
    state *all = self->state;
    run(self, "matting/fit_line.frag", 0, all->lines);
    run(self, "matting/step_alpha.frag", momentum, all->alphas.back);
    qd_swap(&all->alphas);
    all->has_alphas = true;
}

static void unmix(qd_matting *self)
{
    state *all = self->state;
    run(self, "matting/unmix.frag", 0, all->sides.back);
    qd_swap(&all->sides);
    all->has_sides = true;
}

static void read_band(qd_matting *self, float (*colours)[4])
{
    qd_gl_read(self->gl, ((state *)self->state)->sides.front, 0, colours, 0);
}

static void close_band(qd_matting *self)
{
    state *all = self->state;
    if (!all)
        return;
    qd_gl_release(self->gl, all->entries);
    qd_gl_release(self->gl, all->lines);
    qd_gl_release(self->gl, all->sampled);
    qd_gl_release_pingpong(self->gl, &all->alphas);
    qd_gl_release_pingpong(self->gl, &all->sides);
    free(all);
}

const qd_matting_steps qd_matting_gl_steps = {open_band, descend, unmix, read_band, close_band};
