/* The steps in shaders. Each starts all its passes before its first read, so that it waits once. */
#include "methods/vertebrae/steps.h"
#include "solvers/colour/colour.h"

static bool shrink(const qd_frame *from, bool is_picture, const qd_frame *level)
{
    qd_gl *gl = level->gl;
    qd_texture *luma = is_picture ? qd_luma_gl(gl, from) : NULL;
    const int across = from->image.height / level->image.height + 1;
    qd_gl_run(gl,
              &(qd_pass){.shader = "vertebrae/shrink.frag",
                         .inputs = {{"values", is_picture ? luma : from->texture}},
                         .uniforms = {{"size", QD_INTS(level->image.width, level->image.height)}},
                         .target = level->texture,
                         .fetches = across * across});
    qd_gl_release(gl, luma);
    return true;
}

/* A new texture, drawn from one that is then released. */
static qd_texture *replace(qd_gl *gl, qd_texture *values, const char *shader, qd_format format,
                           const int size[2], int radius)
{
    qd_texture *made = qd_gl_texture(gl, format, size[0], size[1], 0);
    qd_gl_run(gl, &(qd_pass){.shader = shader,
                             .inputs = {{"values", values}},
                             .uniforms = {{"radius", &radius}},
                             .target = made});
    qd_gl_release(gl, values);
    return made;
}

static qd_texture *gradients(qd_gl *gl, const qd_texture *values, const int size[2], int radius)
{
    qd_texture *made = qd_gl_texture(gl, QD_RGBA32F, size[0], size[1], 0);
    qd_gl_run(gl, &(qd_pass){.shader = "vertebrae/sobel.frag",
                             .inputs = {{"values", values}},
                             .target = made});
    made = replace(gl, made, "vertebrae/lengths.frag", QD_RGBA32F, size, radius);
    return replace(gl, made, "vertebrae/normalise.frag", QD_RG32F, size, radius);
}

static bool ridges(const qd_frame *levels, int count, float *const *scores)
{
    qd_texture *found[QD_MAX_LEVELS];
    for (int i = 0; i < count; i++) {
        qd_gl *gl = levels[i].gl;
        const int size[] = {levels[i].image.width, levels[i].image.height};
        found[i] = gradients(gl, levels[i].texture, size, QD_RIDGE_WINDOW);
        found[i] = replace(gl, found[i], "vertebrae/bars.frag", QD_RGBA32F, size, 0);
        found[i] = replace(gl, found[i], "vertebrae/sides.frag", QD_RGBA32F, size, 0);
        found[i] = replace(gl, found[i], "vertebrae/ridges.frag", QD_RG32F, size, 0);
    }
    for (int i = 0; i < count; i++) {
        qd_gl_read(levels[i].gl, found[i], 0, scores[i], 0);
        qd_gl_release(levels[i].gl, found[i]);
    }
    return true;
}

static qd_texture *strip_gradients(const qd_strip *strip)
{
    qd_gl *gl = strip->level->gl;
    const int size[] = {4 * strip->half + 1, strip->count};
    qd_texture *rows = qd_gl_texture(gl, QD_RGBA32F, 1, strip->count, 0);
    qd_texture *straight = qd_gl_texture(gl, QD_R32F, size[0], size[1], 0);
    qd_gl_upload(gl, rows, 0, strip->rows, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "vertebrae/straighten.frag",
                             .inputs = {{"level", strip->level->texture}, {"rows", rows}},
                             .uniforms = {{"middle", QD_INTS(2 * strip->half)},
                                          {"polarity", &strip->polarity}},
                             .target = straight});
    qd_texture *made = gradients(gl, straight, size, QD_STRIP_WINDOW);
    qd_gl_release(gl, straight);
    qd_gl_release(gl, rows);
    return made;
}

static bool measure(const qd_strip *strips, int count, const char *shader, int columns, int stride)
{
    qd_texture *found[QD_MAX_STRIPS];
    for (int i = 0; i < count; i++)
        found[i] = replace(strips[i].level->gl, strip_gradients(&strips[i]), shader, QD_R32F,
                           QD_INTS(columns, qd_divide_up(strips[i].count, stride)), 0);
    for (int i = 0; i < count; i++) {
        qd_gl_read(strips[i].level->gl, found[i], 0, strips[i].measured, 0);
        qd_gl_release(strips[i].level->gl, found[i]);
    }
    return true;
}

static bool walls(const qd_strip *strips, int count)
{
    return measure(strips, count, "vertebrae/walls.frag", QD_WALL_COLUMNS, QD_WALL_STRIDE);
}

static bool profiles(const qd_strip *strips, int count)
{
    return measure(strips, count, "vertebrae/profiles.frag", QD_PROFILE_COLUMNS, 1);
}

const qd_vertebrae_steps qd_vertebrae_gl = {shrink, ridges, walls, profiles};
