/* Motion in the viewer. Each view is a method of its own, behind a job that shows its pictures. */
#include <stdlib.h>

#include "viewer/input.h"
#include "viewer/mode.h"

enum { SILHOUETTE, TRACKS, FLOW };

static const double deviations[] = {2, 2.5, 3, 3.5, 4, 5, 7, 10};

typedef struct showing {
    qd_job job;
    qd_job *fed;
    qd_frame *frame; /* its latest picture */
} showing;

static qd_status make_picture(qd_job *job, qd_image *picture)
{
    return qd_job_picture(((showing *)job)->fed, picture);
}

static void free_job(qd_job *job)
{
    qd_job_destroy(((showing *)job)->fed);
    qd_frame_destroy(((showing *)job)->frame);
    free(job);
}

static const qd_job_kind kind = {.picture = make_picture, .free = free_job};

static qd_status follow(qd_job *last, const qd_image *frame, qd_job **job)
{
    qd_job *fed = ((showing *)last)->fed;
    *job = last;
    QD_TRY(qd_job_feed(fed, frame));
    last->report = *qd_job_report(fed);
    return QD_OK;
}

static qd_status set_up(showing *self, const inputs *given, const qd_silhouette_params *params)
{
    qd_context *context = self->job.context;
    QD_TRY(qd_frame_create(context, &self->frame));
    QD_TRY(given->view == TRACKS ? qd_track_create(context, NULL, &self->fed)
           : given->view == FLOW ? qd_flow_create(context, NULL, &self->fed)
                                 : qd_silhouette_create(context, params, &self->fed));
    return follow(&self->job, given->image, &(qd_job *){NULL});
}

static qd_status create(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job)
{
    QD_TRY(qd_job_create(context, &kind, sizeof(showing), job));
    return qd_job_keep(job, set_up((showing *)*job, given, &params->silhouette));
}

static void shorten(qd_any_params *params)
{
    params->silhouette.deviations = 1;
}

static qd_status present(qd_job *job, int view, result *shown)
{
    qd_frame *frame = ((showing *)job)->frame;
    qd_image picture;
    QD_TRY(qd_job_picture(job, &picture));
    const qd_status status = qd_frame_write(frame, &picture);
    qd_image_free(&picture);
    shown->look = view == SILHOUETTE ? LOOK_DIMMED : view == TRACKS ? LOOK_PHOTO : LOOK_COLOURS;
    return status == QD_OK ? qd_frame_texture(frame, &shown->texture) : status;
}

const method motion_method = {
    .command = "silhouette",
    .table = &qd_silhouette_table,
    .shader = "viewer/map.frag",
    .needs_video = true,
    .most_pixels = {1 << 18, 1 << 21},
    .views = {[SILHOUETTE] = "silhouette", [TRACKS] = "track", [FLOW] = "flow"},
    .knobs = {{"deviations", "Deviations", "↓ ↑", KEY_DOWN, KEY_UP, deviations,
               QD_COUNT(deviations)}},
    .create = create,
    .follow = follow,
    .shorten = shorten,
    .present = present,
};
