/* What `recolor` and `flat` share, on both back ends: the tally of their rounds, and laying the
 * result over the input, whose other pixels stay exactly as they are. */
#include <stdlib.h>

#include "core/memory.h"
#include "methods/colorize/colorize.h"

static void upload_palette(qd_colorization *self)
{
    float texels[QD_MAX_CLUSTERS][4] = {{0}};
    for (int k = 0; k < self->palette.count; k++)
        for (int c = 0; c < 3; c++)
            texels[k][c] = self->palette.means[k].c[c] / 255;
    self->overlay.palette = qd_gl_texture(self->job.gl, QD_RGBA32F, QD_MAX_CLUSTERS, 1, 0);
    qd_gl_upload(self->job.gl, self->overlay.palette, 0, texels, 0);
}

qd_status qd_overlay_open(qd_colorization *self, const qd_image *input)
{
    qd_overlay *overlay = &self->overlay;
    qd_job *job = &self->job;
    overlay->channels = input->channels;
    if (!job->gl) {
        overlay->tallies = qd_large_array((size_t)qd_grid_size(&self->grid), sizeof(qd_tally));
        QD_TRY(qd_job_done(job, overlay->tallies != NULL));
        return qd_image_copy(job->context, input, &overlay->input);
    }
    overlay->input_texture = qd_gl_image(job->gl, input);
    overlay->tally_textures = qd_gl_pingpong(job->gl, QD_RGBA32F, input->width, input->height, 0);
    qd_gl_fill(job->gl, overlay->tally_textures.front, 0);
    upload_palette(self);
    return QD_OK;
}

void qd_overlay_close(qd_colorization *self)
{
    qd_overlay *overlay = &self->overlay;
    free(overlay->tallies);
    qd_image_free(&overlay->input);
    qd_gl_release(self->job.gl, overlay->input_texture);
    qd_gl_release(self->job.gl, overlay->palette);
    qd_gl_release_pingpong(self->job.gl, &overlay->tally_textures);
    *overlay = (qd_overlay){0};
}

void qd_overlay_tally(qd_colorization *self)
{
    qd_overlay *overlay = &self->overlay;
    const qd_laplace_solution solution = qd_laplace_solution_of(&self->solver);
    if (self->job.gl) {
        qd_gl_run(self->job.gl, &(qd_pass){.shader = "colorize/tally.frag",
                                           .inputs = {{"state", solution.state},
                                                      {"tallies", overlay->tally_textures.front}},
                                           .uniforms = {{"roundsDone", &self->round}},
                                           .target = overlay->tally_textures.back});
        qd_swap(&overlay->tally_textures);
        return;
    }
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(&self->grid); i++)
        overlay->tallies[i] =
            qd_tally_add(overlay->tallies[i], solution.values + 2 * i, self->round);
}

void qd_overlay_draw(qd_colorization *self, qd_levels levels, qd_texture *target)
{
    const qd_overlay *overlay = &self->overlay;
    const qd_levels own = self->levels;
    const bool rescales = levels.black != own.black || levels.white != own.white;
    qd_gl_run(self->job.gl,
              &(qd_pass){.shader = self->mode->shader,
                         .inputs = {{"state", qd_laplace_solution_of(&self->solver).state},
                                    {"tallies", overlay->tally_textures.front},
                                    {"image", overlay->input_texture},
                                    {"palette", overlay->palette}},
                         .uniforms = {{"roundsDone", &self->round},
                                      {"channels", &overlay->channels},
                                      {"inputLevels", QD_FLOATS(own.black, own.white)},
                                      {"levels", QD_FLOATS(levels.black, levels.white)},
                                      {"rescales", QD_INTS(rescales)},
                                      {"meanChroma", self->mean_chroma},
                                      {"paper", self->ink.paper.c},
                                      {"lightSlope", self->ink.light},
                                      {"lightCurve", self->ink.light + 3},
                                      {"drawingSize", self->ink.size},
                                      {"grain", &self->ink.grain},
                                      {"pole", &self->ink.pole},
                                      {"strength", &self->ink.strength}},
                         .target = target});
}

static void paint_pixel(const qd_colorization *self, const float *values, const qd_image *picture,
                        int x, int y)
{
    const qd_image *input = &self->overlay.input;
    const int i = y * self->grid.stride + x;
    const int colours = qd_colour_channels(input);
    const double black = self->levels.black;
    const double span = self->levels.white - black;
    double rgba[4] = {0, 0, 0, qd_opacity(input, x, y)};
    for (int c = 0; c < 3; c++)
        rgba[c] = (qd_image_get(input, x, y, c % colours) / 255 - black) / span;
    const bool changes =
        self->mode->paint(self, self->overlay.tallies[i], values + 2 * i, x, y, rgba);
    for (int c = 0; c < picture->channels; c++) {
        if (changes)
            qd_image_set(picture, x, y, c, 255 * (c < 3 ? black + span * rgba[c] : rgba[c]));
        else
            qd_store_sample(picture, x, y, c,
                            qd_stored_sample(input, x, y, c < 3 ? c % colours : colours));
    }
}

void qd_overlay_paint(qd_colorization *self, const qd_image *picture)
{
    const float *values = qd_laplace_solution_of(&self->solver).values;
#pragma omp parallel for
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            paint_pixel(self, values, picture, x, y);
}
