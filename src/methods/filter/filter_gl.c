/* The filters in shaders. */
#include "core/image.h"
#include "methods/filter/filter.h"

enum { RUN = 8 }; /* as in runs.glsl */

void qd_blur_gl(qd_gl *gl, const qd_frame *in, const qd_blur *blur, qd_texture *out)
{
    const int channels = in->image.channels;
    const qd_format floats = channels == 1 ? QD_R32F : channels == 2 ? QD_RG32F : QD_RGBA32F;
    qd_texture *across = qd_gl_texture(gl, floats, qd_divide_up(out->width, RUN), out->height, RUN);
    qd_texture *down =
        qd_gl_texture(gl, out->format, out->width, qd_divide_up(out->height, RUN), RUN);
    qd_pass pass = {.shader = "filter/blur.frag",
                    .inputs = {{"image", in->texture}},
                    .uniforms = {{"channels", &channels},
                                 {"radius", &blur->radius},
                                 {"falloff", &blur->falloff},
                                 {"scale", blur->weights}},
                    .target = across,
                    .fetches = 2 * blur->radius + RUN};
    qd_gl_run(gl, &pass);
    pass.defines = "#define DOWN\n";
    pass.inputs[0] = (qd_sampler){"across", across};
    pass.target = down;
    qd_gl_run(gl, &pass);
    qd_gl_run(gl, &(qd_pass){
                      .shader = "filter/blur_end.frag", .inputs = {{"runs", down}}, .target = out});
    qd_gl_release(gl, down);
    qd_gl_release(gl, across);
}

void qd_correlate_gl(qd_gl *gl, const qd_frame *in, const qd_filter_params *params, qd_texture *out)
{
    qd_texture *kernel = qd_gl_image(gl, params->kernel);
    qd_gl_run(gl, &(qd_pass){.shader = "filter/correlate.frag",
                             .inputs = {{"image", in->texture}, {"kernel", kernel}},
                             .uniforms = {{"channels", &in->image.channels},
                                          {"gain", QD_FLOATS((float)params->gain)},
                                          {"offset", QD_FLOATS((float)params->offset / 255)}},
                             .target = out,
                             .fetches = 2 * params->kernel->width * params->kernel->height});
    qd_gl_release(gl, kernel);
}

/* A byte of the median at each pass, which keeps a fragment's loops within bounds. */
static void bisect(qd_gl *gl, const qd_frame *in, int radius, qd_texture *out)
{
    const int bytes = (int)qd_sample_size(in->image.sample);
    qd_pingpong found = {qd_gl_texture(gl, QD_RGBA32UI, 1, 1, 0)}; /* the first pass ignores it */
    for (int byte = bytes - 1; byte >= 0; byte--) {
        found.back = qd_gl_texture(gl, QD_RGBA32UI, out->width, out->height, 0);
        qd_gl_run(gl,
                  &(qd_pass){.shader = "filter/median_byte.frag",
                             .inputs = {{"image", in->texture}, {"found", found.front}},
                             .uniforms = {{"bytes", &bytes}, {"byte", &byte}, {"radius", &radius}},
                             .target = found.back,
                             .fetches = 32 * radius * radius});
        qd_gl_release(gl, found.front);
        found.front = found.back;
    }
    qd_gl_run(gl, &(qd_pass){.shader = "filter/median_end.frag",
                             .inputs = {{"found", found.front}},
                             .uniforms = {{"bytes", &bytes}},
                             .target = out});
    qd_gl_release(gl, found.front);
}

void qd_median_gl(qd_gl *gl, const qd_frame *in, int radius, qd_texture *out)
{
    if (radius == 0)
        qd_gl_copy(gl, in->texture, out, (qd_rows){0, out->height});
    else if (radius > 2)
        bisect(gl, in, radius, out);
    else
        qd_gl_run(gl,
                  &(qd_pass){.shader = "filter/median.frag",
                             .defines = radius == 1 ? "#define RADIUS 1\n" : "#define RADIUS 2\n",
                             .inputs = {{"image", in->texture}},
                             .target = out});
}

/* From the counts to where each level goes: along the rows of 256 levels, then down them. */
static qd_texture *plan_moves(qd_gl *gl, const qd_texture *counts, int rows)
{
    qd_texture *running = qd_gl_texture(gl, QD_RG32UI, 256, rows, 0);
    qd_texture *moves = qd_gl_texture(gl, QD_R32F, 256, rows, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "filter/accumulate.frag",
                             .inputs = {{"counts", counts}},
                             .uniforms = {{"rows", &rows}},
                             .target = running});
    qd_gl_run(gl, &(qd_pass){.shader = "filter/moves.frag",
                             .inputs = {{"running", running}},
                             .target = moves});
    qd_gl_release(gl, running);
    return moves;
}

void qd_equalize_gl(qd_gl *gl, const qd_frame *in, qd_texture *out)
{
    const int rows = qd_level_count(in->image.sample) / 256;
    const int pixels = out->width * out->height;
    /* A float counts up to 2^24, so each so many pixels have a histogram of their own. */
    qd_texture *counts = qd_gl_texture(gl, QD_R32F, 256, rows * qd_divide_up(pixels, 1 << 24), 0);
    const qd_levels levels = qd_counted_levels(in);
    qd_pass pass = {.shader = "filter/histogram.frag",
                    .inputs = {{"image", in->texture}},
                    .uniforms = {{"channels", &in->image.channels},
                                 {"levels", QD_FLOATS(levels.black, levels.white)},
                                 {"rows", &rows}},
                    .target = counts,
                    .points = pixels};
    qd_gl_fill(gl, counts, 0);
    qd_gl_run(gl, &pass);
    qd_texture *moves = plan_moves(gl, counts, rows);
    pass.shader = "filter/equalize.frag";
    pass.inputs[1] = (qd_sampler){"moves", moves};
    pass.target = out;
    pass.points = 0;
    qd_gl_run(gl, &pass);
    qd_gl_release(gl, moves);
    qd_gl_release(gl, counts);
}
