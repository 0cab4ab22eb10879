#include "engine/job.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

qd_status qd_job_check(const qd_job *job, const qd_description *description, const void *result)
{
    if (!job)
        return QD_ERROR_ARGUMENT;
    if (description && job->description != description)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the job belongs to another method");
    if (!result)
        return qd_null_result(job->context);
    if (job->failure != QD_OK)
        return qd_fail(job->context, job->failure, "the job has already failed");
    return QD_OK;
}

void qd_job_resume(qd_job *job)
{
    job->outer_threads = qd_limit_threads(job->context);
    if (job->gl)
        qd_gl_enter(job->gl);
}

qd_status qd_job_enter(qd_job *job, const qd_description *description, const void *result)
{
    QD_TRY(qd_job_check(job, description, result));
    if (job->feeds == 0)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the job has not been fed a frame");
    qd_job_resume(job);
    return QD_OK;
}

qd_status qd_job_leave(qd_job *job, qd_status status)
{
    omp_set_num_threads(job->outer_threads);
    if (job->gl && job->failure == QD_OK)
        job->failure = qd_gl_status(job->gl);
    if (job->gl)
        qd_gl_leave(job->gl);
    return job->failure != QD_OK ? job->failure : status;
}

void qd_job_start_clock(qd_job *job)
{
    qd_stopwatch_start(&job->clock, job->gl);
}

void qd_job_stop_clock(qd_job *job)
{
    qd_stopwatch_stop(&job->clock, job->gl);
    job->report.seconds = job->clock.seconds;
}

static void settle_clock(qd_job *job)
{
    qd_stopwatch_settle(&job->clock, job->gl);
    job->report.seconds = job->clock.seconds;
}

/* Leaves the parameters as they were given, too. */
void qd_job_clear(qd_job *job)
{
    const qd_description *method = job->description;
    if (method->clear)
        method->clear(job);
    qd_frame_clear(&job->result);
    memset(job + 1, 0, method->job_size - sizeof *job);
    memcpy((char *)job + method->params_offset, job->params, method->table.size);
}

qd_status qd_job_new(qd_context *context, const qd_description *description, const void *params,
                     qd_job **job)
{
    if (!job)
        return qd_null_result(context);
    *job = NULL;
    QD_TRY(qd_check_context(context));
    qd_job *self = calloc(1, description->job_size + description->table.size);
    if (!self)
        return qd_out_of_memory(context);
    self->params = (char *)self + description->job_size;
    const qd_status status = qd_params_import(context, &description->table, params, self->params);
    if (status != QD_OK) {
        free(self);
        return status;
    }
    memcpy((char *)self + description->params_offset, self->params, description->table.size);
    self->description = description;
    self->context = qd_context_retain(context);
    self->expected_feeds = 1;
    self->report = (qd_report){context->gl ? QD_DEVICE_GL : QD_DEVICE_CPU,
                               context->gl ? qd_gl_renderer(context->gl) : context->cpu_name,
                               description->method.name,
                               .fraction = 1,
                               .stop = QD_STOP_COMPLETED,
                               .lower_bound = -INFINITY};
    *job = self;
    return QD_OK;
}

static qd_status apply_setting(qd_context *context, const qd_description *description,
                               qd_setting setting, void *params, uint64_t *named)
{
    if (!setting.name || !setting.value)
        return qd_null_argument(context);
    const int index = qd_param_index(&description->table, setting.name);
    if (index < 0)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s has no parameter '%s'",
                       description->method.name, setting.name);
    *named |= UINT64_C(1) << index;
    if (qd_param_parse(&description->table.params[index], setting.value, params))
        return QD_OK;
    char allowed[QD_PARAM_TEXT];
    qd_param_describe(&description->table.params[index], allowed);
    return qd_fail(context, QD_ERROR_ARGUMENT, "%s must be %s, not '%s'", setting.name, allowed,
                   setting.value);
}

qd_status qd_job_create(qd_context *context, const qd_method *method, qd_preset preset,
                        const qd_setting *settings, int count, qd_job **job)
{
    if (job)
        *job = NULL;
    if (!method)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the method is NULL: there is none of that name");
    if ((!settings && count > 0) || (unsigned)preset > QD_PRESET_PAPER)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the settings are NULL, or %d is not a preset",
                       (int)preset);
    const qd_description *description = qd_description_of(method);
    void *params = malloc(description->table.size);
    qd_status status = params ? QD_OK : qd_out_of_memory(context);
    qd_params_defaults(&description->table, params, description->table.size, preset);
    uint64_t named = 0;
    for (int i = 0; status == QD_OK && i < count; i++)
        status = apply_setting(context, description, settings[i], params, &named);
    if (status == QD_OK)
        status = qd_job_new(context, description, params, job);
    if (status == QD_OK)
        (*job)->named = named;
    free(params);
    return status;
}

bool qd_job_has_setting(const qd_job *job, const char *name)
{
    return job->named >> qd_param_index(&job->description->table, name) & 1;
}

void qd_job_check_step(qd_job *job, qd_status status)
{
    job->failure = status;
    if (status != QD_OK)
        job->report.stop = QD_STOP_LIMIT;
}

static void step(qd_job *job)
{
    job->report.iterations++;
    job->description->step(job);
}

qd_status qd_job_step(qd_job *job)
{
    if (qd_job_check(job, NULL, job) == QD_OK && !job->description->step)
        return QD_OK;
    QD_TRY(qd_job_enter(job, NULL, job));
    qd_job_start_clock(job);
    if (job->report.stop == QD_STOP_NONE)
        step(job);
    qd_job_stop_clock(job);
    return qd_job_leave(job, QD_OK);
}

/* Does one iteration, and more while there is time. */
static qd_status iterate(qd_job *job, double seconds)
{
    const double deadline = qd_now() + seconds;
    qd_job_resume(job);
    qd_job_start_clock(job);
    do
        step(job);
    while (job->report.stop == QD_STOP_NONE && qd_now() < deadline &&
           (!job->gl || qd_gl_status(job->gl) == QD_OK));
    qd_job_stop_clock(job);
    if (job->report.stop != QD_STOP_NONE)
        settle_clock(job);
    return qd_job_leave(job, QD_OK);
}

/* The job is left for the callback, so that it has the caller's own OpenGL context and state. */
qd_status qd_job_run(qd_job *job, qd_progress_fn progress, void *user)
{
    QD_TRY(qd_job_check(job, NULL, job));
    if (job->feeds == 0)
        return qd_job_step(job); /* for its error, if the method iterates */
    while (job->report.stop == QD_STOP_NONE) {
        QD_TRY(iterate(job, progress ? 0 : INFINITY));
        const bool is_cancelled = progress && progress(user, job) != 0;
        QD_TRY(job->failure);
        if (is_cancelled)
            return qd_fail(job->context, QD_CANCELLED, "cancelled");
    }
    return QD_OK;
}

qd_status qd_job_run_for(qd_job *job, double seconds)
{
    QD_TRY(qd_job_check(job, NULL, job));
    const bool is_running = job->feeds > 0 && job->report.stop == QD_STOP_NONE;
    return is_running ? iterate(job, seconds) : qd_job_run(job, NULL, NULL);
}

qd_status qd_job_wait(qd_job *job)
{
    QD_TRY(qd_job_check(job, NULL, job));
    qd_job_resume(job);
    settle_clock(job);
    return qd_job_leave(job, QD_OK);
}

void qd_job_size(const qd_job *job, int *width, int *height)
{
    if (width)
        *width = job ? job->width : 0;
    if (height)
        *height = job ? job->height : 0;
}

int qd_job_depth(const qd_job *job)
{
    return job ? job->depth : 0;
}

void qd_job_set_extent(qd_job *job, qd_extent extent, bool is_volume)
{
    job->width = extent.width;
    job->height = extent.height;
    job->depth = is_volume ? extent.depth : 0;
}

const qd_report *qd_job_report(const qd_job *job)
{
    return job ? &job->report : NULL;
}

qd_status qd_job_energy(qd_job *job, double *energy)
{
    if (qd_job_check(job, NULL, energy) == QD_OK && !job->description->energy)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "this method has no energy");
    QD_TRY(qd_job_enter(job, NULL, energy));
    *energy = job->description->energy(job);
    return qd_job_leave(job, QD_OK);
}

qd_status qd_job_review(qd_job *job)
{
    QD_TRY(qd_job_enter(job, NULL, job));
    if (job->description->review)
        job->description->review(job);
    return qd_job_leave(job, QD_OK);
}

void qd_job_destroy(qd_job *job)
{
    if (!job)
        return;
    qd_job_resume(job);
    qd_job_clear(job);
    qd_frame_clear(&job->input);
    qd_frame_clear(&job->first);
    qd_frame_clear(&job->nodata.mask);
    qd_stopwatch_free(&job->clock, job->gl);
    if (job->gl)
        qd_gl_delete_buffer(job->gl, &job->upload);
    qd_job_leave(job, QD_OK);
    qd_context_destroy(job->second);
    qd_context_release(job->context);
    free(job);
}
