#include "cli/drive.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/interrupt.h"
#include "cli/messages.h"

typedef struct watcher {
    const job_command *method;
    progress_bar bar;
    FILE *trace;    /* or NULL */
    json_t *stages; /* iterations of each */
} watcher;

static int watch(void *user, qd_job *job)
{
    watcher *self = user;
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

void describe_job(const qd_report *job, json_t *report)
{
    static const char *const stops[] = {[QD_STOP_NONE] = "running",
                                        [QD_STOP_CONVERGED] = "converged",
                                        [QD_STOP_COMPLETED] = "completed",
                                        [QD_STOP_LIMIT] = "limit"};
    json_object_update_new(
        report, json_pack("{ss ss sf si ss}", "device", job->device == QD_DEVICE_CPU ? "cpu" : "gl",
                          "renderer", job->renderer, "seconds", job->seconds, "iterations",
                          job->iterations, "stop", stops[job->stop]));
}

static qd_status drive(qd_context *context, const request *asked, const job_command *method,
                       qd_job *job, json_t *report)
{
    /* The trace waits in memory, so that an interrupted run leaves no file behind. */
    qd_bytes trace = {0};
    watcher self = {.method = method, .bar = progress_start(asked->common[COMMON_QUIET] != NULL)};
    if (method->trace_path) {
        self.trace = open_memstream(&trace.data, &trace.size);
        if (!self.trace)
            return qd_out_of_memory(context);
        static const char *const columns[] = {[TRACE_TEMPERATURE] = "temperature,",
                                              [TRACE_RESIDUAL] = "residual,",
                                              [TRACE_ENERGY] = ""};
        fprintf(self.trace, "iteration,stage,%senergy\n", columns[method->traced]);
    }
    self.stages = json_object();
    qd_status status = qd_job_run(job, watch, &self);
    progress_end(&self.bar);
    describe_job(qd_job_report(job), report);
    json_object_set_new(report, "stages", self.stages);
    if (self.trace && fclose(self.trace) != 0)
        status = qd_out_of_memory(context);
    if (self.trace && status == QD_OK)
        status = qd_write_file(context, method->trace_path, qd_write_bytes, &trace);
    free(trace.data);
    return status;
}

int finish_command(const request *asked, qd_context *context, qd_status status, json_t *report)
{
    if (status == QD_OK && asked->common[COMMON_JSON]) {
        json_dumpf(report, stdout, JSON_REAL_PRECISION(12));
        if (putchar('\n') == EOF || fflush(stdout) != 0)
            status = qd_fail_to(context, "write", QD_STANDARD_OUTPUT, errno);
    }
    if (status == QD_OK)
        status = publish_outputs(context);
    if (status != QD_OK)
        say("%s", qd_context_error(context));
    json_decref(report);
    return status == QD_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

static qd_status report_energy(qd_job *job, json_t *report)
{
    double energy;
    QD_TRY(qd_job_energy(job, &energy));
    json_object_set_new(report, "energy", json_real(energy));
    return QD_OK;
}

static qd_status do_job(qd_context *context, const request *asked, const job_command *method,
                        qd_job **job, json_t *report)
{
    qd_image image;
    QD_TRY(qd_image_load(context, asked->operands[0], &image));
    /* On a large picture the set-up takes a while, and has no iterations to count. */
    progress_bar bar = progress_start(asked->common[COMMON_QUIET] != NULL);
    if (image.width * image.height > 1 << 20)
        progress_announce(&bar, "preparing");
    const qd_status created = method->create(context, asked, &image, job);
    progress_end(&bar);
    qd_image_free(&image);
    QD_TRY(created);
    QD_TRY(drive(context, asked, method, *job, report));
    if (asked->common[COMMON_JSON])
        QD_TRY(report_energy(*job, report));
    QD_TRY(method->deliver(context, asked, *job, report));
    /* Making a result can be part of the computing. */
    json_object_set_new(report, "seconds", json_real(qd_job_report(*job)->seconds));
    return QD_OK;
}

int run_job(const request *asked, const job_command *method)
{
    qd_context *context;
    qd_job *job = NULL;
    json_t *report = json_object();
    qd_status status = qd_context_create(&asked->device, &context);
    if (status == QD_OK) {
        context->drafts = &command_drafts;
        status = do_job(context, asked, method, &job, report);
    }
    const int exit_status = finish_command(asked, context, status, report);
    qd_job_destroy(job);
    qd_context_destroy(context);
    return exit_status;
}
