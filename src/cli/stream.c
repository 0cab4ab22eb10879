/* Two frames take turns. While the device works on one, the other's result is collected. */
#include "cli/stream.h"

typedef struct pipeline {
    footage *film;
    frame_step step;
    const void *params;
    qd_frame *frames[2];
    qd_frame *pending; /* computed, and not yet written; or NULL */
    double seconds;
} pipeline;

static qd_status submit(pipeline *self, qd_frame *frame, const qd_image *image)
{
    const double start = qd_compute_clock(self->film->context);
    QD_TRY(qd_frame_write(frame, image));
    QD_TRY(self->step(frame, self->params));
    if (self->film->is_moving)
        QD_TRY(qd_frame_prefetch(frame));
    self->seconds += qd_compute_clock(self->film->context) - start;
    return QD_OK;
}

static qd_status collect(pipeline *self)
{
    if (!self->pending)
        return QD_OK;
    const double start = qd_compute_clock(self->film->context);
    qd_image result;
    QD_TRY(qd_frame_read(self->pending, &result));
    self->seconds += qd_compute_clock(self->film->context) - start;
    self->pending = NULL;
    if (self->film->asked->options[0])
        return footage_put(self->film, 0, &result);
    qd_image_free(&result);
    return QD_OK;
}

static qd_status pump(pipeline *self)
{
    footage *film = self->film;
    for (int i = 0; i < 2; i++)
        QD_TRY(qd_frame_create(film->context, &self->frames[i]));
    for (int turn = 0;; turn = !turn) {
        if (!footage_is_ready(film)) /* a live stream's result must not wait for its next frame */
            QD_TRY(collect(self));
        qd_image image;
        QD_TRY(footage_next(film, &image));
        if (!image.data)
            return collect(self);
        const qd_status status = submit(self, self->frames[turn], &image);
        qd_image_free(&image);
        QD_TRY(qd_name_file(film->context, film->asked->operands[0], status));
        QD_TRY(collect(self));
        self->pending = self->frames[turn];
    }
}

qd_status stream_frames(footage *film, frame_step step, const void *params, json_t *report)
{
    pipeline self = {film, step, params};
    const qd_status status = pump(&self);
    describe_frames(film->context, qd_frame_device(self.frames[0]), self.seconds, report);
    qd_frame_destroy(self.frames[0]);
    qd_frame_destroy(self.frames[1]);
    return status;
}
