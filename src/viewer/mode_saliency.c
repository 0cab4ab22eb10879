/* Saliency in the viewer. */
#include "viewer/input.h"
#include "viewer/mode.h"

/* The pipeline's order, begun where there is something to watch. */
enum { SOLUTION, CUTOUT, SUPERPIXELS, GRAPH, CONTROL };

static const double counts[] = {50, 100, 200, 300, 450, 600, 1000, 2000};
static const double lambdas[] = {0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5};

static qd_status create(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job)
{
    return qd_saliency_create(context, given->image, &params->saliency, job);
}

static void shorten(qd_any_params *params)
{
    params->saliency.slic_iterations = params->saliency.iterations = 1;
    params->saliency.lambda = 1;
}

static qd_status present(qd_job *job, int view, result *shown)
{
    if (view == SUPERPIXELS) {
        shown->shader = "viewer/labels.frag";
        shown->look = LOOK_OUTLINES;
        return qd_saliency_superpixels_texture(job, &shown->texture);
    }
    shown->look = view == CUTOUT ? LOOK_CUTOUT : view == GRAPH ? LOOK_DIMMED : LOOK_GREY;
    if (view == GRAPH)
        return qd_saliency_graph(job, &shown->lines, &shown->line_count);
    if (view == CONTROL)
        return qd_saliency_control_texture(job, &shown->texture);
    /* The mask is a segmentation of its own, too slow for every frame: until the end, the map cuts.
     */
    if (view == CUTOUT && qd_job_report(job)->stop != QD_STOP_NONE)
        return qd_saliency_mask_texture(job, &shown->texture);
    return qd_saliency_map_texture(job, &shown->texture);
}

const method saliency_method = {
    .command = "saliency",
    .table = &qd_saliency_table,
    .shader = "viewer/map.frag",
    .most_pixels = {1 << 19, 1 << 22},
    .views = {[SOLUTION] = "solution",
              [CUTOUT] = "cut-out",
              [SUPERPIXELS] = "superpixels",
              [GRAPH] = "graph",
              [CONTROL] = "control map"},
    .knobs = {{"superpixels", "Superpixels", "↓ ↑", KEY_DOWN, KEY_UP, counts, QD_COUNT(counts)},
              {"lambda", "Fidelity λ", "[ ]", '[', ']', lambdas, QD_COUNT(lambdas)}},
    .create = create,
    .shorten = shorten,
    .afterwards = qd_saliency_mask,
    .present = present,
};
