/* Taking a job's outputs as images, frames and arrays. */
#include <stdlib.h>
#include <string.h>

#include "engine/job.h"

static qd_status make(qd_job *job, const qd_output_port *output, qd_value *value)
{
    if (!qd_job_may_ask(job, (int)(output - job->description->outputs)))
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the output '%s' was forgone",
                       output->port.name);
    if (output->make)
        return output->make(job, value);
    value->frame = job->is_one_call ? job->result : qd_frame_view(&job->result);
    job->result.borrows_image |= job->is_one_call;
    job->result.borrows_texture |= job->is_one_call;
    return QD_OK;
}

/* An image goes into `frame`, and into memory unless that is a caller's. Anything else goes into
 * `array`, which may be NULL for an image. */
static qd_status take(qd_job *job, int index, qd_frame *frame, qd_array *array)
{
    const qd_output_port *output = &job->description->outputs[index];
    qd_value value = {.frame.levels = QD_NOMINAL_LEVELS,
                      .wants_texture = job->gl && frame->context && !frame->avoids_gl};
    if (output->is_timed)
        qd_job_start_clock(job);
    qd_status status = make(job, output, &value);
    if (status == QD_OK && job->gl)
        status = qd_gl_status(job->gl);
    if (status == QD_OK)
        status = qd_nodata_restore(job->context, &job->nodata, &output->port, &value.frame);
    if (status == QD_OK && value.frame.texture && !value.wants_texture)
        status = qd_frame_download(job->context, &value.frame);
    if (status == QD_OK && value.model)
        status = qd_band_model_classes(job->context, value.model, &value.array);
    if (status == QD_OK && value.array.data && !array)
        status = qd_fail(job->context, QD_ERROR_ARGUMENT,
                         "the output '%s' has slices or bands, so it is an array, not an image",
                         output->port.name);
    if (status == QD_OK && !value.array.data)
        status = qd_frame_take(job->context, frame, &value.frame);
    if (output->is_timed)
        qd_job_stop_clock(job);
    qd_value_release(&value);
    if (status == QD_OK && array)
        *array = value.array;
    else
        qd_array_free(&value.array);
    return status;
}

static qd_status take_image(qd_job *job, const qd_description *description, int output,
                            qd_frame *frame)
{
    if (!frame)
        return qd_job_check(job, description, NULL); /* for its error */
    QD_TRY(qd_job_enter(job, description, frame));
    const qd_port *port = &job->description->outputs[output].port;
    if (!qd_is_image_kind(port->kind))
        return qd_job_leave(job, qd_fail(job->context, QD_ERROR_ARGUMENT,
                                         "the output '%s' is an array, not an image", port->name));
    return qd_job_leave(job, take(job, output, frame, NULL));
}

qd_status qd_job_image(qd_job *job, const qd_description *description, int output, qd_image *image)
{
    qd_frame frame = {0};
    const qd_status status = take_image(job, description, output, image ? &frame : NULL);
    if (status != QD_OK)
        qd_frame_clear(&frame);
    if (image)
        *image = frame.image;
    return status;
}

qd_status qd_job_array(qd_job *job, const qd_description *description, int output, qd_array *array)
{
    if (!array)
        return qd_job_check(job, description, NULL); /* for its error */
    *array = (qd_array){0};
    QD_TRY(qd_job_enter(job, description, array));
    qd_frame frame = {0};
    qd_status status = qd_job_leave(job, take(job, output, &frame, array));
    if (frame.image.data) {
        int64_t layout[2][3];
        const qd_array view = qd_image_as_array(&frame.image, layout);
        const qd_status adopted = qd_array_adopt(job->context, view.data, view.sample,
                                                 view.dimensions, view.shape, array);
        status = status == QD_OK ? adopted : status;
    }
    if (status != QD_OK)
        qd_array_free(array);
    return status;
}

/* By its name or, if that is NULL, the first that is a picture of some kind. */
static qd_status find_output(const qd_job *job, const char *name, int *index)
{
    QD_TRY(qd_job_check(job, NULL, job));
    const qd_method *method = &job->description->method;
    const qd_port *port;
    for (*index = 0; (port = qd_method_output(method, *index)); ++*index)
        if (name ? strcmp(port->name, name) == 0 : port->kind <= QD_KIND_LAYER)
            return QD_OK;
    return name ? qd_fail(job->context, QD_ERROR_ARGUMENT, "%s has no output '%s'", method->name,
                          name)
                : qd_fail(job->context, QD_ERROR_ARGUMENT, "this method has no picture");
}

qd_status qd_job_output_image(qd_job *job, const char *name, qd_image *image)
{
    int index;
    if (image)
        *image = (qd_image){0};
    QD_TRY(find_output(job, name, &index));
    return qd_job_image(job, NULL, index, image);
}

qd_status qd_job_picture(qd_job *job, qd_image *picture)
{
    return qd_job_output_image(job, NULL, picture);
}

qd_status qd_job_output_array(qd_job *job, const char *name, qd_array *array)
{
    int index;
    if (array)
        *array = (qd_array){0};
    QD_TRY(find_output(job, name, &index));
    return qd_job_array(job, NULL, index, array);
}

qd_status qd_job_output_frame(qd_job *job, const char *name, qd_frame *frame)
{
    int index;
    QD_TRY(find_output(job, name, &index));
    if (frame && frame->context != job->context)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the frames belong to different contexts");
    return take_image(job, NULL, index, frame);
}

qd_status qd_job_output_model(qd_job *job, const char *name, qd_band_model **model)
{
    int index;
    if (!model)
        return qd_job_check(job, NULL, NULL); /* for its error */
    *model = NULL;
    QD_TRY(find_output(job, name, &index));
    const qd_output_port *output = &job->description->outputs[index];
    if (output->port.kind != QD_KIND_MODEL)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the output '%s' is no model",
                       output->port.name);
    QD_TRY(qd_job_enter(job, NULL, model));
    qd_value value = {0};
    const qd_status status = qd_job_leave(job, make(job, output, &value));
    if (status == QD_OK)
        *model = value.model;
    else
        qd_value_release(&value);
    return status;
}

qd_status qd_job_skip_output(qd_job *job, const char *output)
{
    int index;
    QD_TRY(find_output(job, output, &index));
    job->forgone |= 1U << index;
    return QD_OK;
}

qd_status qd_job_seek(qd_job *job, double at)
{
    QD_TRY(qd_job_enter(job, NULL, job));
    qd_status status = QD_OK;
    if (!job->description->seek)
        status = qd_fail(job->context, QD_ERROR_ARGUMENT, "%s has no results between frames",
                         job->description->method.name);
    else if (!(at >= 0 && at <= 1))
        status =
            qd_fail(job->context, QD_ERROR_ARGUMENT, "the time must be from 0 to 1, not %g", at);
    else
        job->description->seek(job, at);
    return qd_job_leave(job, status);
}

qd_status qd_job_texture(qd_job *job, const qd_description *description,
                         const qd_texture *(*draw)(qd_job *job), unsigned *texture)
{
    QD_TRY(qd_job_check(job, description, texture));
    QD_TRY(qd_check_adopted(job->context));
    QD_TRY(qd_job_enter(job, description, texture));
    const qd_texture *drawn = draw(job);
    *texture = drawn ? drawn->name : 0;
    return qd_job_leave(job, QD_OK);
}

qd_status qd_job_complete(qd_job *job, qd_status started, qd_progress_fn progress, void *user,
                          qd_image *first, qd_image *second)
{
    qd_image made[2] = {{0}};
    qd_status status = started == QD_OK ? qd_job_run(job, progress, user) : started;
    if (status == QD_OK && job->description->method.must_converge)
        status = qd_job_review(job);
    if (status == QD_OK && first)
        status = qd_job_image(job, NULL, 0, &made[0]);
    if (status == QD_OK && second)
        status = qd_job_image(job, NULL, 1, &made[1]);
    if (status != QD_OK)
        qd_image_free(&made[0]);
    qd_job_destroy(job);
    if (first)
        *first = made[0];
    if (second)
        *second = made[1];
    return status;
}

qd_status qd_job_apply(qd_context *context, const qd_description *description, const void *params,
                       const qd_input *inputs, int count, qd_image *image, qd_frame *frame)
{
    if (!image && !frame)
        return qd_null_result(context);
    qd_job *job = NULL;
    qd_status status = qd_job_once(context, description, params, inputs, count, &job);
    if (status == QD_OK && frame)
        status = qd_job_output_frame(job, NULL, frame);
    return qd_job_complete(job, status, NULL, NULL, image, NULL);
}
