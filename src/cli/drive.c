#include "cli/drive.h"

typedef struct driver {
    footage *film;
    const job_command *method;
    qd_job *job;
    progress_bar bar; /* of the one job, unless the film is moving */
    FILE *trace;      /* or NULL */
    json_t *stages;   /* iterations of each */
    int iterations;
    double seconds;
} driver;

static int watch(void *user, qd_job *job)
{
    driver *self = user;
    const qd_report *report = qd_job_report(job);
    const json_int_t before = json_integer_value(json_object_get(self->stages, report->stage));
    json_object_set_new(self->stages, report->stage, json_integer(before + 1));
    progress_update(&self->bar, report);
    double energy;
    if (!self->trace || qd_job_energy(job, &energy) != QD_OK)
        return 0;
    fprintf(self->trace, "%d,%s,", report->iterations, report->stage);
    if (self->method->traced != TRACE_ENERGY)
        fprintf(self->trace, "%.6g,",
                self->method->traced == TRACE_RESIDUAL ? report->residual : report->temperature);
    fprintf(self->trace, "%.12g\n", energy);
    return 0;
}

static qd_status run_traced(driver *self)
{
    static const char *const columns[] = {
        [TRACE_TEMPERATURE] = "temperature,", [TRACE_RESIDUAL] = "residual,", [TRACE_ENERGY] = ""};
    qd_context *context = self->film->context;
    const request *asked = self->film->asked;
    const char *path = NULL;
    for (int i = 0; i < MAX_OPTIONS; i++)
        path = asked->command->options[i].kind == OPTION_TRACE ? asked->options[i] : path;
    if (path) {
        QD_TRY(qd_draft_open(context, context->drafts, path, &self->trace));
        fprintf(self->trace, "iteration,stage,%senergy\n", columns[self->method->traced]);
    }
    const qd_status status = qd_job_run(self->job, watch, self);
    progress_end(&self->bar);
    if (path)
        QD_TRY(qd_draft_close(context, path, self->trace));
    return status;
}

/* Takes the frame over. */
static qd_status start_job(driver *self, qd_image *frame)
{
    const footage *film = self->film;
    /* On a large picture the set-up takes a while, and has no iterations to count. */
    if (frame->width * frame->height > 1 << 20)
        progress_announce(&self->bar, "preparing");
    qd_job *last = self->job;
    const qd_status status =
        last && self->method->follow
            ? qd_name_file(film->context, film->asked->operands[0],
                           self->method->follow(last, frame, &self->job))
            : self->method->create(film->context, film->asked, frame, &self->job);
    if (last != self->job)
        qd_job_destroy(last);
    progress_end(&self->bar);
    qd_image_free(frame);
    return status;
}

static qd_status do_frame(driver *self, qd_image *frame)
{
    QD_TRY(start_job(self, frame));
    QD_TRY(run_traced(self));
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!self->method->pictures[i] || !self->film->asked->options[i])
            continue;
        qd_image picture;
        QD_TRY(self->method->pictures[i](self->job, &picture));
        QD_TRY(footage_put(self->film, i, &picture));
    }
    /* Only now, since making a result can be part of the computing. */
    self->seconds += qd_job_report(self->job)->seconds;
    self->iterations += qd_job_report(self->job)->iterations;
    return QD_OK;
}

static qd_status do_frames(driver *self, json_t *report)
{
    qd_image frame;
    QD_TRY(footage_next(self->film, &frame));
    do {
        QD_TRY(do_frame(self, &frame));
        QD_TRY(footage_next(self->film, &frame));
    } while (frame.data);
    progress_end(&self->film->bar);
    qd_report whole = *qd_job_report(self->job);
    whole.seconds = self->seconds;
    whole.iterations = self->iterations;
    describe_job(&whole, report);
    json_object_set(report, "stages", self->stages);
    if (self->film->asked->common[COMMON_JSON]) {
        double energy;
        QD_TRY(qd_job_energy(self->job, &energy));
        json_object_set_new(report, "energy", json_real(energy));
    }
    return self->method->conclude(self->film->context, self->film->asked, self->job, report);
}

static qd_status drive(footage *film, const void *method, json_t *report)
{
    driver self = {film, method, .stages = json_object(),
                   .bar = progress_start(film->is_moving || film->asked->common[COMMON_QUIET])};
    const qd_status status = do_frames(&self, report);
    qd_job_destroy(self.job);
    json_decref(self.stages);
    return status;
}

int run_job(const request *asked, const job_command *method)
{
    return run_on_footage(asked, drive, method);
}
