#include "cli/feed.h"

#include "cli/outputs.h"

typedef struct feeder {
    footage *film;
    const feed_command *method;
    qd_job *job;
    FILE *table;
    json_t *report;
} feeder;

static qd_status put_pictures(const feeder *self)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!is_pictorial(self->film->asked, i))
            continue;
        qd_image picture;
        QD_TRY(qd_job_picture(self->job, &picture));
        QD_TRY(footage_put(self->film, i, &picture));
    }
    return QD_OK;
}

/* Takes the frame over. */
static qd_status feed_frame(const feeder *self, qd_image *frame)
{
    footage *film = self->film;
    const qd_status status = qd_job_feed(self->job, frame);
    qd_image_free(frame);
    QD_TRY(qd_name_file(film->context, footage_name(film), status));
    if (self->table && self->method->heading && film->count == 1)
        fprintf(self->table, "%s\n", self->method->heading);
    if (self->method->after_frame)
        QD_TRY(self->method->after_frame(film, self->job, self->table, self->report));
    if (self->table)
        fflush(self->table); /* for whoever reads a live stream's */
    return film->is_moving ? put_pictures(self) : QD_OK;
}

static qd_status feed_all(feeder *self)
{
    footage *film = self->film;
    QD_TRY(self->method->create(film, &self->job));
    while (!self->table || !ferror(self->table)) {
        qd_image frame;
        QD_TRY(footage_next(film, &frame));
        if (!frame.data)
            break;
        QD_TRY(feed_frame(self, &frame));
    }
    if (film->count < 2 && !(self->table && ferror(self->table)))
        return qd_name_file(film->context, footage_name(film),
                            qd_fail(film->context, QD_ERROR_ARGUMENT,
                                    "motion needs a video, and this is one picture"));
    if (!film->is_moving)
        QD_TRY(put_pictures(self));
    const qd_report *done = qd_job_report(self->job);
    describe_work(done->device, done->renderer, done->seconds, self->report);
    return self->method->after_all
               ? self->method->after_all(film, self->job, self->table, self->report)
               : QD_OK;
}

static qd_status work(footage *film, const void *method, json_t *report)
{
    qd_context *context = film->context;
    const char *path = film->asked->options[0];
    feeder self = {film, method, .report = report};
    if (path && !is_pictorial(film->asked, 0))
        QD_TRY(qd_draft_open(context, context->drafts, path, &self.table));
    const qd_status status = feed_all(&self);
    qd_job_destroy(self.job);
    if (self.table)
        QD_TRY(qd_draft_close(context, path, self.table));
    return status;
}

int run_fed(const request *asked, const feed_command *method)
{
    return run_on_footage(asked, work, method);
}
