/* Edges and corners in the viewer. They are not iterative, so a job of one step stands for them. */
#include <stdlib.h>

#include "viewer/input.h"
#include "viewer/mode.h"

enum { BOTH, EDGES, CORNERS };

static const double alphas[] = {0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3};
static const double highs[] = {10, 15, 20, 30, 40, 50, 70, 100, 150};

typedef struct features {
    qd_job job;
    qd_edges_params params;
    qd_frame *frame; /* the image, and then its edges */
    qd_corner_list corners;
} features;

static qd_status open_nothing(qd_job *job)
{
    job->report.stage = "Deriche";
    return QD_OK;
}

/* The engine keeps any failure for the job. */
static void step(qd_job *job)
{
    features *self = (features *)job;
    if (qd_corners_frame(self->frame, NULL, &self->corners) == QD_OK)
        qd_edges_frame(self->frame, &self->params, self->frame);
    job->report.stop = QD_STOP_COMPLETED;
    job->report.fraction = 1;
}

static qd_status read_edges(qd_job *job, qd_image *picture)
{
    return qd_frame_read(((features *)job)->frame, picture);
}

static void free_job(qd_job *job)
{
    features *self = (features *)job;
    qd_frame_destroy(self->frame);
    qd_corner_list_free(&self->corners);
    free(self);
}

static const qd_job_kind kind = {open_nothing, NULL, step, NULL, read_edges, free_job};

static qd_status set_up(features *self, const qd_image *image, const qd_edges_params *params)
{
    const double began = qd_now();
    self->params = *params;
    QD_TRY(qd_frame_create(self->job.context, &self->frame));
    QD_TRY(qd_frame_write(self->frame, image));
    return qd_job_open(&self->job, began);
}

static qd_status create(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job)
{
    QD_TRY(qd_job_create(context, &kind, sizeof(features), job));
    return qd_job_keep(job, set_up((features *)*job, given->image, &params->edges));
}

static void shorten(qd_any_params *params)
{
    qd_edges_defaults(&params->edges, sizeof params->edges, QD_PRESET_BEST);
}

static void keep_ratio(qd_any_params *params)
{
    params->edges.low = params->edges.high / 2;
}

static qd_status present(qd_job *job, int view, result *shown)
{
    const features *self = (features *)job;
    shown->look = view == EDGES ? LOOK_LINES : LOOK_DIMMED;
    const int count = view == EDGES ? 0 : self->corners.count;
    shown->lines = calloc((size_t)count + 1, sizeof *shown->lines);
    if (!shown->lines)
        return qd_out_of_memory(job->context);
    for (const qd_corner *each = self->corners.corners; shown->line_count < count; each++)
        shown->lines[shown->line_count++] = (qd_line){each->x, each->y, each->x, each->y, 1};
    return view == CORNERS ? QD_OK : qd_frame_texture(self->frame, &shown->texture);
}

const method edges_method = {
    .command = "edges",
    .table = &qd_edges_table,
    .shader = "viewer/map.frag",
    .most_pixels = {1 << 21, 1 << 24},
    .views = {[BOTH] = "edges and corners", [EDGES] = "edges", [CORNERS] = "corners"},
    .knobs = {{"high", "Threshold", "↓ ↑", KEY_DOWN, KEY_UP, highs, QD_COUNT(highs), keep_ratio},
              {"alpha", "Sharpness α", "[ ]", '[', ']', alphas, QD_COUNT(alphas)}},
    .create = create,
    .shorten = shorten,
    .present = present,
};
