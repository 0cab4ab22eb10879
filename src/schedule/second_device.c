/* One picture on two OpenGL devices. The method divides the work itself. */
#include "engine/job.h"

qd_status qd_job_share_channels(qd_job *job, int gl_index)
{
    QD_TRY(qd_job_check(job, NULL, job));
    qd_context *context = job->context;
    if (!job->description->shares_channels)
        return qd_fail(context, QD_ERROR_ARGUMENT, "two devices cannot share the channels of %s",
                       job->description->method.name);
    if (job->has_device || job->second || context->params.device != QD_DEVICE_GL)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "a second device is named once, before the first feed, to a job whose "
                       "context has QD_DEVICE_GL");
    qd_context *second;
    qd_status status = qd_context_on_gl(gl_index, &second);
    if (status != QD_OK) {
        status = qd_fail(context, status, "%s", qd_context_error(second));
        qd_context_destroy(second);
        return status;
    }
    job->second = second;
    job->report.second_renderer = qd_gl_renderer(second->gl);
    return QD_OK;
}
