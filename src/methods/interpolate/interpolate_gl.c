/* In-between frames in shaders. */
#include "methods/interpolate/steps.h"

static void take_colours(const qd_frame *frame, const qd_frame *colours)
{
    qd_gl_run(colours->gl, &(qd_pass){.shader = "interpolate/colours.frag",
                                      .inputs = {{"image", frame->texture}},
                                      .uniforms = {{"channels", &frame->image.channels}},
                                      .target = colours->texture});
}

static void find_visible(const qd_frame *flows, const qd_frame *visible)
{
    qd_gl_run(flows->gl, &(qd_pass){.shader = "interpolate/visible.frag",
                                    .inputs = {{"flows", flows->texture}},
                                    .target = visible->texture});
}

static void splat(const qd_between *between, const qd_frame *sums)
{
    qd_gl_run(sums->gl, &(qd_pass){.shader = "interpolate/splat.frag",
                                   .inputs = {{"flows", between->flows->texture},
                                              {"visible", between->visible->texture}},
                                   .uniforms = {{"at", &between->at}},
                                   .target = sums->texture,
                                   .points = 2 * sums->image.width * sums->image.height});
}

static void blend(const qd_between *between, const qd_frame *sums, const qd_frame *picture)
{
    qd_gl_run(picture->gl, &(qd_pass){.shader = "interpolate/blend.frag",
                                      .inputs = {{"first", between->colours[0].texture},
                                                 {"second", between->colours[1].texture},
                                                 {"flows", between->flows->texture},
                                                 {"visible", between->visible->texture},
                                                 {"sums", sums->texture}},
                                      .uniforms = {{"at", &between->at},
                                                   {"range", &between->range},
                                                   {"channels", &picture->image.channels}},
                                      .target = picture->texture});
}

static void copy(const qd_frame *colours, const qd_frame *picture)
{
    qd_gl_run(picture->gl, &(qd_pass){.shader = "interpolate/copy.frag",
                                      .inputs = {{"colours", colours->texture}},
                                      .uniforms = {{"channels", &picture->image.channels}},
                                      .target = picture->texture});
}

const qd_interpolate_steps qd_interpolate_gl_steps = {take_colours, find_visible, splat, blend,
                                                      copy};
