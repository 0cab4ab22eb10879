/* Stereo in shaders. Nothing is read back, and no pass follows a line for more than 32 pixels. */
#include "methods/stereo/steps.h"

enum {
    WINDOWS = QD_STEREO_CANDIDATES / QD_STEREO_WINDOW
}; /* each is a layer, of a texel a pixel */

static qd_texture *renew(qd_gl *gl, qd_stereo_buffer *buffer, qd_format format, int width,
                         int height, int layers)
{
    qd_gl_release(gl, buffer->texture);
    return buffer->texture = qd_gl_texture(gl, format, width, height, layers);
}

static bool load(qd_gl *gl, const qd_frame *frame, bool as_grey, qd_stereo_level *level, int view)
{
    qd_texture *picture =
        renew(gl, &level->pictures[view], QD_R32UI, level->width, level->height, 0);
    qd_gl_run(
        gl, &(qd_pass){.shader = "stereo/load.frag",
                       .inputs = {{"image", frame->texture}},
                       .uniforms = {{"channels", &frame->image.channels},
                                    {"levels", QD_FLOATS(frame->levels.black, frame->levels.white)},
                                    {"asGrey", QD_INTS(as_grey)}},
                       .target = picture});
    return true;
}

static bool halve(qd_gl *gl, const qd_stereo_level *fine, qd_stereo_level *coarse, int view)
{
    qd_texture *picture =
        renew(gl, &coarse->pictures[view], QD_R32UI, coarse->width, coarse->height, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "stereo/halve.frag",
                             .inputs = {{"picture", fine->pictures[view].texture}},
                             .target = picture});
    return true;
}

static bool describe(qd_matching *self, int view)
{
    qd_texture *features =
        renew(self->gl, &self->features[view], QD_RGBA32UI, self->width, self->height, 0);
    qd_gl_run(self->gl, &(qd_pass){.shader = "stereo/describe.frag",
                                   .inputs = {{"picture", self->level->pictures[view].texture}},
                                   .uniforms = {{"jumpPenalty", &self->params->jump_penalty}},
                                   .target = features});
    return true;
}

/* At the top there is none, but the shaders need a texture of floats to leave alone. */
static const qd_texture *coarse_or_any(const qd_matching *self, int view)
{
    return self->coarse[view].texture ? self->coarse[view].texture : self->chosen[view].texture;
}

static bool place_windows(qd_matching *self, int view)
{
    qd_texture *windows = renew(self->gl, &self->windows, QD_RG32UI, qd_stereo_blocks(self->width),
                                qd_stereo_blocks(self->height), 0);
    qd_gl_run(self->gl, &(qd_pass){.shader = "stereo/windows.frag",
                                   .inputs = {{"coarse", coarse_or_any(self, view)}},
                                   .uniforms = {{"first", &self->first}, {"count", &self->count}},
                                   .target = windows});
    return true;
}

/* One pass follows the paths and keeps the messages that enter each block. In the next, each pixel
 * brings those of its block to itself. */
static void sweep(const qd_matching *self, int view, qd_axis axis, const qd_texture *costs,
                  qd_texture *target)
{
    const bool is_row = axis == QD_ALONG_ROWS;
    const int paths =
        qd_divide_up(qd_stereo_blocks(is_row ? self->width : self->height), QD_STEREO_SEGMENT);
    qd_texture *entering[2];
    int direction = 1;
    qd_pass pass = {.shader = "stereo/paths.frag",
                    .inputs = {{"costs", costs},
                               {"features", self->features[view].texture},
                               {"windows", self->windows.texture},
                               {"coarse", coarse_or_any(self, view)}},
                    .uniforms = {{"direction", &direction},
                                 {"axis", QD_INTS(is_row, !is_row)},
                                 {"first", &self->first},
                                 {"count", &self->count},
                                 {"hasCoarse", QD_INTS(self->coarse[view].texture != NULL)},
                                 {"stepPenalty", &self->params->step_penalty},
                                 {"jumpPenalty", &self->params->jump_penalty}}};
    for (int i = 0; i < 2; i++, direction = -direction) {
        pass.target = entering[i] =
            qd_gl_texture(self->gl, QD_RGBA32UI, is_row ? paths : self->width,
                          is_row ? self->height : paths, QD_STEREO_SEGMENT * WINDOWS);
        qd_gl_run(self->gl, &pass);
    }
    pass.shader = is_row ? "stereo/believe.frag" : "stereo/choose.frag";
    pass.inputs[3] = (qd_sampler){"forward", entering[0]};
    pass.inputs[4] = (qd_sampler){"backward", entering[1]};
    pass.target = target;
    qd_gl_run(self->gl, &pass);
    qd_gl_release(self->gl, entering[0]);
    qd_gl_release(self->gl, entering[1]);
}

static bool sweep_rows(qd_matching *self, int view)
{
    qd_texture *costs = qd_gl_texture(self->gl, QD_RGBA32UI, self->width, self->height, WINDOWS);
    qd_gl_run(self->gl, &(qd_pass){.shader = "stereo/match.frag",
                                   .inputs = {{"own", self->features[view].texture},
                                              {"other", self->features[!view].texture},
                                              {"windows", self->windows.texture}},
                                   .uniforms = {{"first", &self->first},
                                                {"count", &self->count},
                                                {"direction", QD_INTS(qd_match_direction(view))}},
                                   .target = costs});
    sweep(self, view, QD_ALONG_ROWS, costs,
          renew(self->gl, &self->beliefs, QD_RGBA32UI, self->width, self->height, WINDOWS));
    qd_gl_release(self->gl, costs);
    return true;
}

static bool sweep_columns(qd_matching *self, int view)
{
    sweep(self, view, QD_ALONG_COLUMNS, self->beliefs.texture, self->chosen[view].texture);
    return true;
}

static bool check(const qd_matching *self, int view, const qd_disparity_map *map)
{
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "stereo/check.frag",
                         .inputs = {{"own", self->chosen[view].texture},
                                    {"other", self->chosen[!view].texture}},
                         .uniforms = {{"direction", QD_INTS(qd_match_direction(view))},
                                      {"tolerance", QD_FLOATS((float)self->params->max_error)}},
                         .target = map->failed.texture});
    qd_gl_run(self->gl, &(qd_pass){.shader = "stereo/fill.frag",
                                   .inputs = {{"disparity", self->chosen[view].texture},
                                              {"failed", map->failed.texture}},
                                   .target = map->disparity.texture});
    return true;
}

static bool median(const qd_matching *self, int view, qd_axis axis, const qd_frame *from,
                   const qd_frame *to)
{
    const bool is_row = axis == QD_ALONG_ROWS;
    qd_gl_run(self->gl, &(qd_pass){.shader = "stereo/median.frag",
                                   .inputs = {{"disparity", from->texture},
                                              {"picture", self->level->pictures[view].texture}},
                                   .uniforms = {{"axis", QD_INTS(is_row, !is_row)}},
                                   .target = to->texture});
    return true;
}

static bool mean(qd_axis axis, const qd_frame *from, const qd_frame *to)
{
    const bool is_row = axis == QD_ALONG_ROWS;
    qd_gl_run(to->gl, &(qd_pass){.shader = "stereo/mean.frag",
                                 .inputs = {{"disparity", from->texture}},
                                 .uniforms = {{"axis", QD_INTS(is_row, !is_row)}},
                                 .target = to->texture});
    return true;
}

static bool refine(const qd_matching *self, qd_disparity_map *map)
{
    qd_gl *gl = self->gl;
    qd_pingpong terms = qd_gl_pingpong(gl, QD_RG32F, self->width, self->height, 0);
    qd_frame corrected = {0};
    qd_frame_reserve(&corrected, gl, map->disparity.image);
    qd_gl_run(gl, &(qd_pass){.shader = "stereo/residuals.frag",
                             .inputs = {{"own", self->features[QD_LEFT].texture},
                                        {"other", self->features[QD_RIGHT].texture},
                                        {"disparity", map->disparity.texture},
                                        {"failed", map->failed.texture}},
                             .target = terms.front});
    for (int is_row = 0; is_row < 2; is_row++)
        qd_gl_run(gl, &(qd_pass){.shader = "stereo/correct.frag",
                                 .inputs = {{"terms", is_row ? terms.back : terms.front},
                                            {"disparity", map->disparity.texture}},
                                 .uniforms = {{"axis", QD_INTS(is_row, !is_row)},
                                              {"first", &self->first},
                                              {"count", &self->count}},
                                 .target = is_row ? corrected.texture : terms.back});
    qd_frame_swap(&map->disparity, &corrected);
    qd_frame_clear(&corrected);
    qd_gl_release_pingpong(gl, &terms);
    return true;
}

const qd_stereo_steps qd_stereo_gl_steps = {
    load, halve, describe, place_windows, sweep_rows, sweep_columns, check, median, mean, refine};
