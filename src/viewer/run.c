#include "viewer/run.h"

#include <stdlib.h>

/* A run takes at least this many frames, if it has the iterations. */
enum { FRAMES_IN_A_RUN = 150 };

qd_status run_start(run *self, qd_context *context, const inputs *given, const settings *chosen)
{
    run_end(self);
    self->method = chosen->mode->method;
    self->is_warm = given->previous != NULL;
    return self->method->create(context, given, &chosen->params, &self->job);
}

void run_end(run *self)
{
    qd_job_destroy(self->job);
    free(self->shown.lines);
    *self = (run){.shown_view = -1};
}

bool run_is_going(const run *self)
{
    return self->job && qd_job_report(self->job)->stop == QD_STOP_NONE;
}

static qd_status record_energy(run *self)
{
    if (self->point_count == MAX_POINTS) {
        self->point_count /= 2;
        for (int i = 0; i < self->point_count; i++)
            self->points[i] = self->points[2 * i];
    }
    const qd_report *report = qd_job_report(self->job);
    point *latest = &self->points[self->point_count++];
    *latest = (point){.iteration = report->iterations, .stage = report->stage};
    return self->job->kind->energy ? qd_job_energy(self->job, &latest->energy) : QD_OK;
}

qd_status run_advance(run *self, double seconds)
{
    const qd_report *report = qd_job_report(self->job);
    const qd_report before = *report;
    const double deadline = qd_now() + seconds;
    self->shown_view = -1;
    double gained;
    do {
        const double fraction = report->fraction;
        QD_TRY(qd_job_step(self->job));
        gained = report->fraction - fraction;
    } while (run_is_going(self) && qd_now() < deadline && gained > 0 &&
             report->fraction - before.fraction < 1.0 / FRAMES_IN_A_RUN);
    self->step_seconds =
        (report->seconds - before.seconds) / (report->iterations - before.iterations);
    return record_energy(self);
}

qd_status run_next_frame(run *self, qd_context *context, const qd_image *frame,
                         const settings *chosen, double seconds)
{
    const double deadline = qd_now() + seconds;
    const method *same = self->method;
    qd_job *job = NULL;
    QD_TRY(same->follow ? same->follow(self->job, frame, &job)
                        : same->create(context, &(inputs){frame}, &chosen->params, &job));
    if (job == self->job) {
        self->shown_view = -1;
        return QD_OK;
    }
    run_end(self);
    self->method = same;
    self->job = job;
    while (run_is_going(self) && (self->point_count == 0 || qd_now() < deadline))
        QD_TRY(run_advance(self, 0));
    return QD_OK;
}

qd_status run_present(run *self, int view)
{
    /* Before the first iteration there is nothing to show but the photo. */
    if (!self->job || self->shown_view == view ||
        (run_is_going(self) && !self->is_warm && qd_job_report(self->job)->iterations == 0))
        return QD_OK;
    self->shown_view = view;
    free(self->shown.lines);
    self->shown = (result){0};
    return self->method->present(self->job, view, &self->shown);
}
