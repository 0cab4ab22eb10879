/* The pyramid and dense flow in shaders. */
#include "solvers/pyramid/steps.h"

static void halve(const qd_frame *fine, const qd_frame *coarse)
{
    qd_gl_run(fine->gl, &(qd_pass){.shader = "pyramid/halve.frag",
                                   .inputs = {{"fine", fine->texture}},
                                   .target = coarse->texture});
}

static bool highpass(const qd_frame *plane, const qd_blur *window, const qd_frame *detail)
{
    qd_texture *across =
        qd_gl_texture(plane->gl, QD_R32F, plane->image.width, plane->image.height, 0);
    for (int down = 0; down < 2; down++)
        qd_gl_run(plane->gl, &(qd_pass){.shader = "pyramid/highpass.frag",
                                        .inputs = {{"luma", plane->texture},
                                                   {"blurred", down ? across : plane->texture}},
                                        .uniforms = {{"down", &down},
                                                     {"radius", &window->radius},
                                                     {"falloff", &window->falloff}},
                                        .target = down ? detail->texture : across});
    qd_gl_release(plane->gl, across);
    return true;
}

static void enlarge(const qd_frame *coarse, const qd_frame *flow)
{
    qd_gl_run(flow->gl, &(qd_pass){.shader = "pyramid/enlarge.frag",
                                   .inputs = {{"coarse", coarse->texture}},
                                   .target = flow->texture});
}

static bool refine(const qd_frame *before, const qd_frame *after, const qd_flow_params *params,
                   const qd_frame *flow, const qd_frame *spare)
{
    qd_gl *gl = flow->gl;
    const qd_blur window = qd_flow_window(params);
    const float damping = (float)params->damping;
    qd_pingpong products =
        qd_gl_pingpong(gl, QD_RGBA32UI, flow->image.width, flow->image.height, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "pyramid/warp.frag",
                             .inputs = {{"before", before->texture},
                                        {"after", after->texture},
                                        {"flow", flow->texture}},
                             .uniforms = {{"margin", QD_INTS(qd_blind_margin(flow))}},
                             .target = spare->texture});
    qd_gl_run(gl, &(qd_pass){.shader = "pyramid/products.frag",
                             .inputs = {{"warped", spare->texture}, {"flow", flow->texture}},
                             .uniforms = {{"damping", &damping}},
                             .target = products.front});
    for (int down = 0; down < 2; down++)
        qd_gl_run(gl, &(qd_pass){.shader = down ? "pyramid/solve.frag" : "pyramid/gather.frag",
                                 .inputs = {{"products", down ? products.back : products.front}},
                                 .uniforms = {{"radius", &window.radius},
                                              {"falloff", &window.falloff},
                                              {"damping", &damping}},
                                 .target = down ? flow->texture : products.back,
                                 .fetches = 2 * window.radius});
    qd_gl_release_pingpong(gl, &products);
    for (int down = 1; down >= 0; down--)
        qd_gl_run(gl, &(qd_pass){.shader = "pyramid/median.frag",
                                 .inputs = {{"flow", down ? flow->texture : spare->texture}},
                                 .uniforms = {{"direction", QD_INTS(!down, down)}},
                                 .target = down ? spare->texture : flow->texture});
    return true;
}

const qd_pyramid_steps qd_pyramid_gl_steps = {halve, highpass, enlarge, refine};
