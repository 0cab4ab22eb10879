/* The steps of tracking, in shaders. */
#include "methods/track/steps.h"

void qd_follow_gl(const qd_frame *before, const qd_frame *after, int level,
                  const qd_track_params *params, int count, const qd_frame *points,
                  const qd_frame *moved)
{
    qd_gl_run(points->gl,
              &(qd_pass){.shader = "track/follow.frag",
                         .inputs = {{"before", before->texture},
                                    {"after", after->texture},
                                    {"points", points->texture}},
                         .uniforms = {{"scale", QD_FLOATS((float)(1 << level))},
                                      {"margin", QD_INTS(qd_blind_margin(before))},
                                      {"count", &count},
                                      {"radius", &params->radius},
                                      {"iterations", &params->iterations}},
                         .target = moved->texture,
                         .rows = {0, qd_divide_up(count, points->image.width)},
                         .fetches = 20 * params->radius * params->radius * params->iterations});
}

void qd_capture_gl(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                   const qd_frame *templates)
{
    qd_gl_run(poses->gl,
              &(qd_pass){.shader = "track/capture.frag",
                         .inputs = {{"picture", picture->texture}, {"poses", poses->texture}},
                         .uniforms = {{"scale", QD_FLOATS((float)(1 << level))},
                                      {"margin", QD_INTS(qd_blind_margin(picture))},
                                      {"reach", &reach}},
                         .target = templates->texture});
}

void qd_align_gl(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                 const qd_frame *templates, const qd_frame *fits)
{
    qd_gl_run(poses->gl, &(qd_pass){.shader = "track/align.frag",
                                    .inputs = {{"picture", picture->texture},
                                               {"poses", poses->texture},
                                               {"templates", templates->texture}},
                                    .uniforms = {{"scale", QD_FLOATS((float)(1 << level))},
                                                 {"margin", QD_INTS(qd_blind_margin(picture))},
                                                 {"reach", &reach}},
                                    .target = fits->texture,
                                    .fetches = 360 * reach * reach});
}
