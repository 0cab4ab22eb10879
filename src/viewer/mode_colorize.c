/* Colorization in the viewer. */
#include "viewer/mode.h"

static const double betas[] = {0, 10, 25, 50, 100, 200, 400, 800};

static qd_status create(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job)
{
    qd_colorize_params own = params->colorize;
    own.start = given->previous;
    return qd_colorize_create(context, given->image, given->strokes, &own, job);
}

static void shorten(qd_any_params *params)
{
    params->colorize.iterations = 1;
    params->colorize.seed = 0;
    params->colorize.beta = 1;
}

static qd_status present(qd_job *job, int view, result *shown)
{
    shown->look = view;
    return qd_colorize_picture_texture(job, &shown->texture);
}

const method colorize_method = {
    .command = "colorize",
    .table = &qd_colorize_table,
    .shader = "viewer/colours.frag",
    .paints = true,
    /* Each stroke builds the factor anew, on the CPU whatever the device. */
    .most_pixels = {1 << 19, 1 << 19},
    .views = {"with strokes", "result alone", "strokes alone"}, /* as in the shader */
    .knobs = {{"beta", "Edge strength β", "[ ]", '[', ']', betas, QD_COUNT(betas)}},
    .create = create,
    .shorten = shorten,
    .present = present,
};
