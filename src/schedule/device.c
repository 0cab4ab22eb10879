/* Creating a context, which is choosing the device that it works on. */
#include "schedule/device.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/params.h"
#include "gl/gl.h"

void qd_context_defaults(qd_context_params *params, size_t size)
{
    const qd_context_params defaults = {.size = size, .device = QD_DEVICE_AUTO, .gl_index = -1};
    if (!params)
        return;
    memset(params, 0, size);
    memcpy(params, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static qd_status open_headless(qd_context *context)
{
    if (context->params.gl_index >= 0)
        return qd_gl_open(context, context->params.gl_index, &context->gl);
    qd_status status = qd_gl_open(context, 0, &context->gl);
    for (int index = 1; status != QD_OK && index < qd_gl_device_count(); index++)
        status = qd_gl_open(context, index, &context->gl);
    return status;
}

void qd_context_try_gl(qd_context *context)
{
    context->params.device = QD_DEVICE_AUTO;
    if (open_headless(context) != QD_OK)
        qd_notice(context, "%s; using the CPU", context->error);
}

static qd_status open_device(qd_context *context)
{
    switch (context->params.device) {
    case QD_DEVICE_AUTO:
        qd_context_try_gl(context);
        return QD_OK;
    case QD_DEVICE_GL:
        return open_headless(context);
    case QD_DEVICE_CPU:
        return QD_OK;
    case QD_DEVICE_CURRENT_GL:
        return qd_gl_adopt(context, &context->gl);
    }
    return qd_fail(context, QD_ERROR_ARGUMENT, "%d is not a device", (int)context->params.device);
}

qd_status qd_context_create(const qd_context_params *params, qd_context **context)
{
    if (!context)
        return QD_ERROR_ARGUMENT;
    qd_context *made = calloc(1, sizeof *made);
    *context = made;
    if (!made)
        return QD_ERROR_MEMORY;
    const int threads = omp_get_max_threads();
    snprintf(made->cpu_name, sizeof made->cpu_name, "CPU, %d thread%s", threads,
             threads == 1 ? "" : "s");
    qd_context_defaults(&made->params, sizeof made->params);
    made->failure = qd_params_overlay(made, params, &made->params, sizeof made->params);
    if (made->failure == QD_OK)
        made->failure = open_device(made);
    return made->failure;
}

qd_status qd_context_on_gl(int index, qd_context **context)
{
    return qd_context_create(&(qd_context_params){sizeof(qd_context_params), QD_DEVICE_GL, index},
                             context);
}

double qd_compute_clock(const qd_context *context)
{
    return qd_now() - (context->gl ? qd_gl_compile_seconds(context->gl) : 0);
}

void qd_context_destroy(qd_context *context)
{
    if (context)
        qd_gl_close(context->gl);
    free(context);
}
