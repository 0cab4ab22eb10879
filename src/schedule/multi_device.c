/* One video on several OpenGL devices. Each has a job, which is fed a horizontal strip of each
 * frame, overlapping as far as a result can depend, or whole frames in turn. */
#include <stdlib.h>
#include <string.h>

#include "engine/job.h"

enum { MAX_DEVICES = 32 };

struct qd_multi_device {
    qd_context *context; /* that gets the errors */
    int count;
    qd_job *shares[MAX_DEVICES];
    qd_job *finisher; /* on the first device, for a method that has a last step */
    qd_report reports[MAX_DEVICES];
    const qd_input *others; /* during a feed */
    int other_count;
    qd_image first;  /* the size of the first frame */
    qd_frame latest; /* for a method that compares whole frames, with the levels of all so far */
};

static qd_status create_share(const qd_job *job, qd_context *context, qd_role role, qd_job **share)
{
    const qd_status status = qd_job_new(context, job->description, job->params, share);
    if (status != QD_OK)
        return qd_fail(job->context, status, "%s", qd_context_error(context));
    (*share)->role = role;
    (*share)->named = job->named;
    return QD_OK;
}

static qd_status create_shares(qd_multi_device *self, const qd_job *job, const int *gl_indices)
{
    for (int i = 0; i < self->count; i++) {
        qd_context *context;
        qd_context_on_gl(gl_indices[i], &context);
        const qd_status status = create_share(job, context, QD_ROLE_SHARE, &self->shares[i]);
        qd_context_destroy(context); /* its job keeps it */
        QD_TRY(status);
        self->reports[i] = self->shares[i]->report;
    }
    return create_share(job, self->shares[0]->context, QD_ROLE_FINISH, &self->finisher);
}

qd_status qd_multi_device_create(qd_job *job, const int *gl_indices, int count,
                                 qd_multi_device **devices)
{
    if (!devices || !gl_indices)
        return qd_null_argument(job ? job->context : NULL);
    *devices = NULL;
    QD_TRY(qd_job_check(job, NULL, job));
    if (!job->description->sharing.reach || count < 1 || count > MAX_DEVICES)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "%d devices cannot share %s", count,
                       job->description->method.name);
    qd_multi_device *self = calloc(1, sizeof *self);
    if (!self)
        return qd_out_of_memory(job->context);
    *self = (qd_multi_device){qd_context_retain(job->context), count};
    const qd_status status = create_shares(self, job, gl_indices);
    if (status == QD_OK)
        *devices = self;
    else
        qd_multi_device_destroy(self);
    return status;
}

void qd_multi_device_destroy(qd_multi_device *devices)
{
    if (!devices)
        return;
    qd_job_destroy(devices->finisher);
    for (int i = 0; i < devices->count; i++)
        qd_job_destroy(devices->shares[i]);
    qd_frame_clear(&devices->latest);
    qd_context_release(devices->context);
    free(devices);
}

const qd_report *qd_multi_device_report(const qd_multi_device *devices, int index)
{
    return devices && index >= 0 && index < devices->count ? &devices->reports[index] : NULL;
}

/* The part is fed as a frame, which carries the levels of the whole picture. */
static qd_status feed_share(const qd_multi_device *self, qd_job *job, qd_frame part)
{
    part.context = job->context;
    qd_input inputs[QD_MAX_PORTS] = {{job->description->inputs[0].port.name, .frame = &part}};
    for (int i = 0; i < self->other_count; i++)
        inputs[i + 1] = self->others[i];
    return qd_job_feed_inputs(job, inputs, 1 + self->other_count);
}

/* Unless `before` is NULL, the job starts again from that frame, if there is one. */
static qd_status do_share(const qd_multi_device *self, qd_job *job, const qd_frame *before,
                          qd_frame part, qd_image *result)
{
    if (before) {
        qd_job_resume(job);
        qd_job_clear(job);
        job->feeds = 0;
        QD_TRY(qd_job_leave(job, QD_OK));
    }
    if (before && before->image.data)
        QD_TRY(feed_share(self, job, *before));
    QD_TRY(feed_share(self, job, part));
    return qd_job_image(job, NULL, job->description->sharing.output, result);
}

static qd_status fail_as(const qd_multi_device *self, const qd_job *job, qd_status status)
{
    return status == QD_OK ? QD_OK
                           : qd_fail(self->context, status, "gl:%d: %s",
                                     qd_max(job->context->params.gl_index, 0), job->context->error);
}

/* Each share has a thread of its own, which spends its time waiting for the device. */
static qd_status share_out(const qd_multi_device *self, const qd_frame *before,
                           const qd_frame *parts, int count, qd_image *results)
{
    qd_status statuses[MAX_DEVICES];
#pragma omp parallel for num_threads(count)
    for (int i = 0; i < count; i++)
        statuses[i] =
            do_share(self, self->shares[i], before ? &before[i] : NULL, parts[i], &results[i]);
    for (int i = 0; i < count; i++)
        QD_TRY(fail_as(self, self->shares[i], statuses[i]));
    return QD_OK;
}

static qd_status in_strips(const qd_multi_device *self, const qd_image *frame, int reach,
                           qd_image *whole)
{
    const int count = qd_min(self->count, frame->height);
    qd_frame strips[MAX_DEVICES] = {qd_frame_of(frame)};
    qd_image results[MAX_DEVICES] = {{0}};
    int tops[MAX_DEVICES];
    for (int i = count - 1; i >= 0; i--) {
        const int end = qd_min(frame->height * (i + 1) / count + reach, frame->height);
        tops[i] = qd_max(frame->height * i / count - reach, 0);
        strips[i] = strips[0];
        strips[i].image = qd_image_part(frame, 0, tops[i], frame->width, end - tops[i]);
    }
    qd_status status = share_out(self, NULL, strips, count, results);
    if (status == QD_OK)
        status = qd_image_create(self->context, frame->width, frame->height, results[0].channels,
                                 results[0].sample, whole);
    for (int i = 0; i < count; i++) {
        for (int y = frame->height * i / count;
             status == QD_OK && y < frame->height * (i + 1) / count; y++)
            memcpy(qd_image_row(whole, y), qd_image_row(&results[i], y - tops[i]), whole->stride);
        qd_image_free(&results[i]);
    }
    return status;
}

static qd_status in_turns(qd_multi_device *self, const qd_image *frames, int count,
                          qd_image *results)
{
    const bool compares = self->finisher->description->method.feeding == QD_FEEDING_SEQUENCE;
    qd_frame parts[1 + MAX_DEVICES] = {qd_frame_view(&self->latest)};
    for (int i = 1; i <= count; i++) {
        parts[i] = qd_frame_of(&frames[i - 1]);
        if (compares && parts[i - 1].image.data)
            parts[i].levels = qd_levels_join(parts[i].levels, parts[i - 1].levels);
    }
    QD_TRY(share_out(self, compares ? parts : NULL, parts + 1, count, results));
    return compares ? qd_frame_take(self->context, &self->latest, &parts[count]) : QD_OK;
}

static qd_status finish(const qd_multi_device *self, qd_image *picture)
{
    const qd_status status = qd_job_feed(self->finisher, picture);
    qd_image_free(picture);
    return fail_as(self, self->finisher,
                   status == QD_OK ? qd_job_picture(self->finisher, picture) : status);
}

static qd_status find_reach(const qd_multi_device *self, int *reach)
{
    const qd_job *job = self->finisher;
    const qd_method *method = &job->description->method;
    qd_value values[QD_MAX_PORTS] = {{{{0}}}};
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < self->other_count; i++) {
        const int index = qd_input_index(method, self->others[i].name);
        status = index > 0 && !values[index].is_given
                     ? qd_value_import(self->context, qd_method_input(method, index),
                                       &self->others[i], (qd_order){0}, &values[index])
                     : qd_fail(self->context, QD_ERROR_ARGUMENT, "%s has no such further input",
                               method->name);
    }
    *reach = job->description->sharing.reach(job->params, values);
    for (int i = 0; i < QD_MAX_PORTS; i++)
        qd_value_release(&values[i]);
    return status;
}

static qd_status check_frame(qd_multi_device *self, const qd_image *frame)
{
    QD_TRY(qd_check_image(self->context, frame, "frame"));
    if (self->first.width == 0)
        self->first = (qd_image){frame->width, frame->height};
    return qd_check_frame_size(self->finisher->description, self->context, frame, self->first.width,
                               self->first.height);
}

static qd_status make_pictures(qd_multi_device *self, const qd_image *frames, int count,
                               qd_image *pictures)
{
    int reach;
    QD_TRY(find_reach(self, &reach));
    for (int i = 0; i < count; i++)
        QD_TRY(check_frame(self, &frames[i]));
    if (reach == QD_WHOLE_FRAMES)
        QD_TRY(in_turns(self, frames, count, pictures));
    for (int i = 0; i < count; i++) {
        if (reach != QD_WHOLE_FRAMES)
            QD_TRY(in_strips(self, &frames[i], reach, &pictures[i]));
        if (self->finisher->description->sharing.has_last_step)
            QD_TRY(finish(self, &pictures[i]));
    }
    return QD_OK;
}

qd_status qd_multi_device_feed(qd_multi_device *devices, const qd_image *frames, int count,
                               const qd_input *others, int other_count, qd_image *pictures)
{
    if (!devices || !frames || !pictures || (!others && other_count > 0))
        return qd_null_argument(devices ? devices->context : NULL);
    if (count < 1 || count > devices->count)
        return qd_fail(devices->context, QD_ERROR_ARGUMENT,
                       "%d devices take 1 to as many frames, not %d", devices->count, count);
    memset(pictures, 0, (size_t)count * sizeof *pictures);
    devices->others = others;
    devices->other_count = qd_max(other_count, 0);
    const qd_status status = make_pictures(devices, frames, count, pictures);
    for (int i = 0; status != QD_OK && i < count; i++)
        qd_image_free(&pictures[i]);
    for (int i = 0; i < devices->count; i++) {
        devices->reports[i] = devices->shares[i]->report;
        devices->reports[i].seconds += devices->finisher->report.seconds;
    }
    return status;
}
