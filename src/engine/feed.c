/* Feeding a job: checking its inputs, choosing its device, and falling back to the CPU. */
#include <math.h>
#include <omp.h>
#include <string.h>

#include "engine/job.h"

/* One feed. */
typedef struct feeding {
    qd_job *job;
    qd_value values[QD_MAX_PORTS];
    int count;
    int port;        /* the first that is given */
    qd_frame *frame; /* the caller's, if that port got one */
} feeding;

qd_status qd_job_about_input(qd_job *job, int input, qd_status status)
{
    if (status != QD_OK && !job->report.faulty_input)
        job->report.faulty_input = job->description->inputs[input].port.name;
    return status;
}

static bool compares_frames(const qd_job *job)
{
    return job->description->method.feeding == QD_FEEDING_SEQUENCE;
}

/* Whether this feed's result depends on the last one's. */
static bool goes_on(const feeding *self)
{
    const qd_job *job = self->job;
    return job->feeds > 0 &&
           (compares_frames(job) || (job->description->follows_frames && self->values->follows));
}

/* A method says how its arrays are meant by switches of these names. */
static bool is_switched_on(const qd_job *job, const char *name)
{
    const qd_param_table *table = &job->description->table;
    const int index = qd_param_index(table, name);
    return index >= 0 && *(const int *)((const char *)job->params + table->params[index].offset);
}

static qd_status import(feeding *self, const qd_input *input)
{
    qd_job *job = self->job;
    const qd_method *method = &job->description->method;
    const int index = qd_input_index(method, input->name);
    if (index < 0 || self->values[index].is_given)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "%s has no%s input '%s'", method->name,
                       index < 0 ? "" : " second", input->name ? input->name : "");
    if (index <= self->port) {
        self->port = index;
        self->frame = input->frame;
    }
    const qd_order order = {is_switched_on(job, "volume"), is_switched_on(job, "channels-first")};
    return qd_job_about_input(job, index,
                              qd_value_import(job->context, qd_method_input(method, index), input,
                                              order, &self->values[index]));
}

static qd_status check_presence(const feeding *self)
{
    const qd_job *job = self->job;
    const qd_port *port;
    for (int i = 0; (port = qd_method_input(&job->description->method, i)); i++)
        if (port->presence == QD_BEFOREHAND && self->values[i].is_given)
            return self->count == 1 ? QD_OK
                                    : qd_fail(job->context, QD_ERROR_ARGUMENT,
                                              "the input '%s' is fed alone", port->name);
    for (int i = 0; (port = qd_method_input(&job->description->method, i)); i++)
        if (port->presence == QD_REQUIRED && !self->values[i].is_given)
            return qd_fail(job->context, QD_ERROR_ARGUMENT, "the %s has no data", port->name);
    return QD_OK;
}

qd_status qd_check_frame_size(const qd_description *description, qd_context *context,
                              const qd_image *frame, int width, int height)
{
    if (description->method.feeding != QD_FEEDING_SEQUENCE ||
        (frame->width == width && frame->height == height))
        return QD_OK;
    return qd_fail(context, QD_ERROR_ARGUMENT,
                   "this frame is %dx%d, and the first was %dx%d; their sizes must match",
                   frame->width, frame->height, width, height);
}

static void use_device(qd_job *job, qd_gl *gl)
{
    job->gl = gl;
    job->has_device = true;
    job->report.device = gl ? QD_DEVICE_GL : QD_DEVICE_CPU;
    job->report.renderer = gl ? qd_gl_renderer(gl) : job->context->cpu_name;
    job->report.reason = job->reason[0] ? job->reason : NULL;
}

void qd_job_join(qd_job *job, const qd_job *other)
{
    memcpy(job->reason, other->reason, sizeof job->reason);
    use_device(job, other->gl);
}

void qd_job_expect_feeds(qd_job *job, int feeds)
{
    if (job)
        job->expected_feeds = qd_max(feeds, 1);
}

static qd_gl *choose_device(const feeding *self)
{
    qd_job *job = self->job;
    const qd_description *method = job->description;
    const qd_value *first = &self->values[self->port];
    if (self->frame && self->frame->avoids_gl)
        return NULL;
    const double size = first->array.data
                            ? (double)qd_array_count(&first->array)
                            : (double)first->frame.image.width * first->frame.image.height;
    const double cost = method->cost ? method->cost(job->params, self->values) : 1;
    return qd_context_gl_for(job->context,
                             (qd_workload){&method->method, size * cost, job->expected_feeds,
                                           first->frame.texture != NULL},
                             job->reason);
}

/* The job remembers where its first input had none. */
static qd_status hide_nodata(feeding *self, int index, bool is_in_texture)
{
    qd_job *job = self->job;
    const qd_kind kind = job->description->inputs[index].port.kind;
    if (kind != QD_KIND_PICTURE && kind != QD_KIND_LAYER)
        return QD_OK;
    qd_nodata other = {0};
    const qd_status status =
        qd_nodata_hide(job->context, is_in_texture ? job->gl : NULL, job->description,
                       &self->values[index], index == self->port ? &job->nodata : &other);
    qd_frame_clear(&other.mask);
    return status;
}

/* Brings each image to the side where the method reads it. */
static qd_status place(feeding *self)
{
    qd_job *job = self->job;
    for (int i = 0; i < QD_MAX_PORTS; i++) {
        qd_frame *frame = &self->values[i].frame;
        if (frame->image.width == 0 || self->values[i].array.data)
            continue;
        const qd_side side = job->gl ? job->description->inputs[i].side : QD_IN_MEMORY;
        /* A pixel buffer is used from the second feed on: only a video repays its cost. */
        qd_gl_buffer *via = i == self->port && job->feeds > 0 ? &job->upload : NULL;
        if (side == QD_IN_MEMORY)
            QD_TRY(qd_frame_download(job->context, frame));
        else if (side == QD_IN_TEXTURE)
            qd_frame_upload(frame, job->gl, via);
        QD_TRY(hide_nodata(self, i, side == QD_IN_TEXTURE || !frame->image.data));
    }
    return job->gl ? qd_gl_status(job->gl) : QD_OK;
}

static qd_status keep_input(qd_job *job, const qd_frame *frame, qd_frame *kept)
{
    qd_frame view = qd_frame_view(frame);
    if (!job->is_one_call || !(frame->image.data ? frame->borrows_image : frame->borrows_texture))
        return qd_frame_take(job->context, kept, &view);
    *kept = view.image.data ? (qd_frame){view.image, .levels = view.levels, .borrows_image = true}
                            : view;
    return QD_OK;
}

static qd_status hand_over(feeding *self)
{
    qd_job *job = self->job;
    const qd_description *method = job->description;
    qd_frame *frame = &self->values[self->port].frame;
    if (job->feeds > 0 && !goes_on(self) && !method->reuses_work)
        qd_job_clear(job);
    if (!goes_on(self))
        job->input_count = self->count;
    qd_frame_clear(&job->nodata.mask);
    QD_TRY(place(self));
    if (compares_frames(job) && job->feeds > 0)
        frame->levels = qd_levels_join(frame->levels, job->levels);
    job->levels = frame->levels;
    qd_job_set_extent(job, (qd_extent){frame->image.width, frame->image.height}, false);
    if (method->keeps_input)
        QD_TRY(keep_input(job, frame, &job->input));
    if (method->step)
        job->report =
            (qd_report){job->report.device,       job->report.renderer,
                        method->method.name,      .reason = job->report.reason,
                        .lower_bound = -INFINITY, .second_renderer = job->report.second_renderer};
    return method->feed(job, self->values);
}

/* The inputs stay as they were given, in case the CPU has to take over. */
static qd_status hand_over_views(feeding views)
{
    for (int i = 0; i < QD_MAX_PORTS; i++)
        views.values[i].frame = qd_frame_view(&views.values[i].frame);
    const qd_status status = hand_over(&views);
    for (int i = 0; i < QD_MAX_PORTS; i++)
        qd_frame_clear(&views.values[i].frame);
    return status;
}

/* A job that starts afresh is as good as new after refusing its inputs. One that compares frames
 * refuses a frame before it changes anything. Any other failure is for good. */
static qd_status feed_once(feeding *self)
{
    qd_job *job = self->job;
    const bool has_history = goes_on(self);
    qd_job_resume(job);
    qd_job_start_clock(job);
    const qd_status status = hand_over_views(*self);
    qd_job_stop_clock(job);
    const bool has_failed = status != QD_OK || (job->gl && qd_gl_status(job->gl) != QD_OK);

    if (has_failed && !has_history) {
        qd_job_clear(job);
        job->feeds = 0;
    }
    job->feeds += !has_failed;
    if (!job->description->step)
        job->report.iterations = job->feeds;
    const qd_status left = qd_job_leave(job, status);
    if (has_history && !(compares_frames(job) && left == QD_ERROR_ARGUMENT))
        job->failure = left;
    return left;
}

static void leave_gl(feeding *self)
{
    qd_job *job = self->job;
    qd_job_resume(job);
    qd_job_clear(job);
    qd_stopwatch_free(&job->clock, job->gl);
    qd_gl_delete_buffer(job->gl, &job->upload);
    qd_job_leave(job, QD_OK);
    job->failure = QD_OK;
    job->feeds = 0;
    job->report.faulty_input = NULL;
    use_device(job, NULL);
    if (self->frame)
        self->frame->avoids_gl = true;
}

/* A method that compares frames has all its textures by the second. So the first is kept until
 * then, and the CPU can start again from it. */
static qd_status feed_or_fall_back(feeding *self)
{
    qd_job *job = self->job;
    const int history = compares_frames(job) ? job->feeds : 0;
    if (compares_frames(job) && history == 0 && job->gl && qd_context_may_fall_back(job->context)) {
        QD_TRY(keep_input(job, &self->values[self->port].frame, &job->first));
        job->first_port = self->port;
    }
    /* Starting afresh would lose an input that only an earlier feed had, such as a model. */
    const bool can_restart = history <= 1 && !(goes_on(self) && self->count < job->input_count);
    const qd_status status = feed_once(self);
    if (!job->gl || job->failure == QD_OK || status == QD_ERROR_ARGUMENT || !can_restart ||
        !qd_context_falls_back(job->context))
        return status;
    leave_gl(self);
    if (history == 1) {
        feeding again = {job, .count = 1, .port = job->first_port};
        again.values[again.port] = (qd_value){qd_frame_view(&job->first), .is_given = true};
        job->failure = feed_once(&again);
        qd_value_release(&again.values[again.port]);
        QD_TRY(job->failure);
    }
    return feed_once(self);
}

static qd_status feed(feeding *self, const qd_input *inputs)
{
    qd_job *job = self->job;
    for (int i = 0; i < self->count; i++)
        QD_TRY(import(self, &inputs[i]));
    QD_TRY(check_presence(self));
    if (job->feeds > 0)
        QD_TRY(qd_job_about_input(job, self->port,
                                  qd_check_frame_size(job->description, job->context,
                                                      &self->values[self->port].frame.image,
                                                      job->width, job->height)));
    if (!job->has_device)
        use_device(job, choose_device(self));
    return qd_job_about_input(job, self->port, feed_or_fall_back(self));
}

qd_status qd_job_feed_inputs(qd_job *job, const qd_input *inputs, int count)
{
    if (!job)
        return QD_ERROR_ARGUMENT;
    QD_TRY(qd_job_check(job, NULL, job));
    if (!inputs && count > 0)
        return qd_null_argument(job->context);
    job->report.faulty_input = NULL;
    feeding self = {job, .count = count, .port = QD_MAX_PORTS};
    const int threads = qd_limit_threads(job->context);
    const qd_status status = feed(&self, inputs);
    omp_set_num_threads(threads);
    for (int i = 0; i < QD_MAX_PORTS; i++)
        qd_value_release(&self.values[i]);
    if (job->feeds > 1)
        qd_frame_clear(&job->first);
    return status;
}

qd_status qd_job_feed(qd_job *job, const qd_image *frame)
{
    const qd_input input = {job ? job->description->inputs[0].port.name : NULL, frame,
                            .flags = QD_INPUT_FOLLOWS};
    return qd_job_feed_inputs(job, &input, 1);
}

qd_status qd_job_start(qd_job **job, const qd_input *inputs, int count)
{
    qd_input given[QD_MAX_PORTS];
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (inputs[i].image || inputs[i].frame || inputs[i].array || inputs[i].model)
            given[kept++] = inputs[i];
    const qd_status status = qd_job_feed_inputs(*job, given, kept);
    if (status != QD_OK) {
        qd_job_destroy(*job);
        *job = NULL;
    }
    return status;
}

qd_status qd_job_once(qd_context *context, const qd_description *description, const void *params,
                      const qd_input *inputs, int count, qd_job **job)
{
    QD_TRY(qd_job_new(context, description, params, job));
    (*job)->is_one_call = true;
    return qd_job_start(job, inputs, count);
}
