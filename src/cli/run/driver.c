#include "cli/run/driver.h"

#include <math.h>
#include <string.h>

#include "cli/run/inputs.h"
#include "cli/run/interrupt.h"
#include "cli/run/outputs.h"
#include "cli/run/run.h"
#include "cli/run/writers.h"

typedef struct driver {
    qd_context *context;
    const request *asked;
    const qd_method *method;
    qd_job *job;
    qd_multi_device *devices; /* which do the job's work, if there are several */
    media_source source;
    input_files inputs;
    writers outputs;
    progress_bar bar; /* of the iterations, unless the source is a video */
    FILE *trace;      /* or NULL */
    json_t *stages;   /* the iterations of each */
    int iterations;
    bool is_partial; /* the video was cut off, and --keep-partial keeps the rest */
} driver;

/* Puts the name of the input's file before the error. */
static qd_status name_faulty_file(const driver *self, const media_source *source, qd_status status)
{
    const char *other =
        inputs_path(&self->inputs, self->asked, qd_job_report(self->job)->faulty_input);
    return qd_name_file(self->context, other ? other : media_path(source), status);
}

static qd_status feed_clip(const driver *self, media_source *clip, const char *name)
{
    for (;;) {
        qd_image frame;
        QD_TRY(media_next(clip, &frame));
        if (!frame.data)
            return QD_OK;
        qd_job_expect_feeds(self->job, media_length(self->source.is_moving ? &self->source : clip));
        const qd_status status = qd_job_feed_inputs(
            self->job, &(qd_input){name, &frame, .flags = qd_metadata_flags(clip->metadata)}, 1);
        qd_image_free(&frame);
        QD_TRY(name_faulty_file(self, clip, status));
    }
}

/* A clip to learn from is read as a request of its own, with the same crop. */
static qd_status feed_beforehand(const driver *self, int index)
{
    const option *flag = &self->asked->command->options[index];
    const char *path = self->asked->options[index];
    request asked = *self->asked;
    asked.operands = &path;
    asked.operand_count = 1;
    asked.common[COMMON_FRAMES] = ":"; /* so that it is taken as a video */
    memset(asked.options, 0, sizeof asked.options);
    parse_frames(flag[1].name, self->asked->options[index + 1], &asked.frames);
    media_source clip;
    qd_status status = media_open(&clip, self->context, &asked);
    if (status == QD_OK)
        status = feed_clip(self, &clip, flag->port->name);
    media_close(&clip);
    return status;
}

static qd_status open_trace(driver *self, int index)
{
    const char *traced = self->method->traced;
    QD_TRY(writer_stream(&self->outputs, index, &self->trace));
    fprintf(self->trace, "iteration,stage,%s%senergy%s\n", traced ? traced : "", traced ? "," : "",
            self->asked->common[COMMON_TIMES] ? ",seconds" : "");
    return QD_OK;
}

static qd_status forgo_unnamed_outputs(const driver *self)
{
    const option *options = self->asked->command->options;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (options[i].kind >= OPTION_OUTPUT && options[i].port && !self->asked->options[i] &&
            options[i].port != options[0].drawn && options[i].port->kind < QD_KIND_COUNT)
            QD_TRY(qd_job_skip_output(self->job, options[i].port->name));
    return QD_OK;
}

/* Whether each device has a job of its own, with a context of its own. */
static bool shares_frames(const request *asked)
{
    return asked->device_count > 1 && asked->command->sharing == SHARES_FRAMES;
}

static qd_status share_frames(driver *self)
{
    const request *asked = self->asked;
    if (asked->common[COMMON_NODATA])
        return qd_fail(self->context, QD_ERROR_ARGUMENT, "--nodata takes one device");
    const option *options = asked->command->options;
    for (int i = 1; i < MAX_OPTIONS; i++) /* the devices give one picture */
        if (is_output(asked, i) && options[i].port != options[0].drawn)
            return qd_fail(self->context, QD_ERROR_ARGUMENT, "--%s takes one device",
                           options[i].name);
    if (!self->source.is_moving)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "%s: several devices share a video, not pictures; name one "
                       "device, or use `quadrille batch` for many pictures",
                       asked->operands[0]);
    return qd_multi_device_create(self->job, asked->devices, asked->device_count, &self->devices);
}

static qd_status prepare(driver *self)
{
    const request *asked = self->asked;
    QD_TRY(media_open(&self->source, self->context, asked));
    QD_TRY(writers_open(&self->outputs));
    QD_TRY(request_job(self->context, asked, &self->job));
    self->bar = progress_start(self->source.is_moving || asked->common[COMMON_QUIET]);
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *flag = &asked->command->options[i];
        if (flag->kind == OPTION_INPUT && flag->port->presence == QD_BEFOREHAND)
            QD_TRY(feed_beforehand(self, i));
        else if (flag->kind == OPTION_TRACE && asked->options[i])
            QD_TRY(open_trace(self, i));
    }
    if (shares_frames(asked))
        return share_frames(self);
    if (asked->device_count > 1)
        QD_TRY(qd_job_share_channels(self->job, asked->devices[1]));
    return forgo_unnamed_outputs(self);
}

static int watch(void *user, qd_job *job)
{
    driver *self = user;
    const qd_report *report = qd_job_report(job);
    const json_int_t before = json_integer_value(json_object_get(self->stages, report->stage));
    json_object_set_new(self->stages, report->stage, json_integer(before + 1));
    self->iterations++;
    progress_update(&self->bar, report);
    double energy;
    if (!self->trace || qd_job_energy(job, &energy) != QD_OK)
        return 0;
    fprintf(self->trace, "%d,%s,", report->iterations, report->stage);
    if (self->method->traced)
        fprintf(self->trace, "%.6g,",
                strcmp(self->method->traced, "residual") == 0 ? report->residual
                                                              : report->temperature);
    fprintf(self->trace, "%.12g", energy);
    if (self->asked->common[COMMON_TIMES] && qd_job_wait(job) == QD_OK)
        fprintf(self->trace, ",%.6f", report->seconds);
    fputc('\n', self->trace);
    return 0;
}

/* The inputs are let go as soon as the job has them, since it may need the memory. */
static qd_status work_alone(driver *self, qd_image *frame)
{
    /* On a large picture the set-up takes a while, and has no iterations to count. */
    if (frame->width * frame->height > 1 << 20)
        progress_announce(&self->bar, "preparing");
    if (frame->data)
        self->inputs.list[0] =
            (qd_input){qd_method_input(self->method, 0)->name, frame,
                       .flags = QD_INPUT_FOLLOWS | qd_metadata_flags(self->source.metadata)};
    qd_job_expect_feeds(self->job, media_length(&self->source));
    qd_status status =
        name_faulty_file(self, &self->source, inputs_feed(&self->inputs, &self->source, self->job));
    progress_end(&self->bar);
    qd_image_free(frame);
    if (!self->source.is_moving && !self->asked->command->compares_frames)
        inputs_free(&self->inputs);
    if (status == QD_OK)
        status = qd_job_run(self->job, watch, self);
    progress_end(&self->bar);
    return status == QD_OK ? write_frame(&self->outputs, self->job) : status;
}

static qd_status work_together(driver *self, const qd_image *frames, int count)
{
    qd_image pictures[MAX_DEVICES];
    QD_TRY(
        name_faulty_file(self, &self->source,
                         qd_multi_device_feed(self->devices, frames, count, self->inputs.list + 1,
                                              self->inputs.count, pictures)));
    qd_status status = QD_OK;
    for (int i = 0; i < count; i++) {
        status = status == QD_OK ? write_everywhere(&self->outputs, &pictures[i]) : status;
        qd_image_free(&pictures[i]);
    }
    return status;
}

/* With --keep-partial, damage and interruptions end a video that has given a result. */
static qd_status next_frame(driver *self, qd_image *frame)
{
    media_source *source = &self->source;
    const bool can_keep = self->asked->common[COMMON_KEEP_PARTIAL] && source->is_moving &&
                          source->count > self->asked->command->compares_frames;
    if (self->is_partial)
        return QD_OK;
    if (can_keep && !was_interrupted())
        stop_on_interruption(source->decoder);
    const qd_status status = source->pages && was_interrupted() ? QD_OK : media_next(source, frame);
    self->is_partial = can_keep && !frame->data && (status != QD_OK || was_interrupted());
    if (!self->is_partial)
        return status;
    say("%s; keeping the first %d frames", was_interrupted() ? "interrupted" : self->context->error,
        source->count);
    return QD_OK;
}

/* Takes a frame for each device. `count` is 0 at the end. */
static qd_status take_turn(driver *self, qd_image *frames, int *count)
{
    const bool is_first = self->source.count == 0;
    if (!qd_decoder_is_ready(self->source.decoder)) /* a live stream's result must not wait */
        QD_TRY(write_pending(&self->outputs));
    for (*count = 0; *count < (self->devices ? self->asked->device_count : 1); ++*count) {
        QD_TRY(next_frame(self, &frames[*count]));
        if (!frames[*count].data)
            break;
    }
    if (*count == 0)
        return QD_OK;
    if (is_first)
        QD_TRY(inputs_load(&self->inputs, &self->source));
    return self->devices ? work_together(self, frames, *count) : work_alone(self, frames);
}

static void describe_devices(const driver *self, json_t *report)
{
    qd_report slowest = *qd_multi_device_report(self->devices, 0);
    json_t *renderers = json_array();
    for (const qd_report *share;
         (share = qd_multi_device_report(self->devices, (int)json_array_size(renderers)));) {
        slowest.seconds = fmax(slowest.seconds, share->seconds);
        json_array_append_new(renderers, json_string(share->renderer));
    }
    describe_work(&slowest, report);
    json_object_set_new(report, "renderers", renderers);
}

/* A wrong result is worth a line even under --quiet. */
static qd_status review(const driver *self)
{
    const notice_style usual = notices;
    notices =
        (notice_style){usual.is_quiet && !self->method->must_converge, media_path(&self->source)};
    const qd_status status = qd_job_review(self->job);
    notices = usual;
    return status;
}

static qd_status conclude(driver *self, json_t *report)
{
    QD_TRY(write_rest(&self->outputs, self->job));
    QD_TRY(review(self));
    QD_TRY(qd_job_wait(self->job));
    qd_report whole = *qd_job_report(self->job);
    whole.iterations = self->iterations;
    const bool iterates = qd_method_can(self->method, QD_ITERATES);
    (iterates ? describe_job : describe_work)(&whole, report);
    if (iterates)
        json_object_set(report, "stages", self->stages);
    if (whole.second_renderer)
        json_object_set_new(report, "renderers",
                            json_pack("[ss]", whole.renderer, whole.second_renderer));
    if (!self->asked->common[COMMON_JSON] || !qd_method_can(self->method, QD_HAS_ENERGY))
        return QD_OK;
    double energy;
    QD_TRY(qd_job_energy(self->job, &energy));
    json_object_set_new(report, "energy", json_real(energy));
    return QD_OK;
}

static qd_status work_on_array(driver *self)
{
    QD_TRY(inputs_load(&self->inputs, &self->source));
    /* 0.1.0 read any TIFF as a picture, and the models that it made of one must still apply. */
    qd_image picture = {0};
    if (inputs_have_narrower_model(&self->inputs))
        QD_TRY(media_drop_bands(&self->source, &picture));
    if (picture.data)
        return work_alone(self, &picture);
    const qd_input *first = self->inputs.list;
    const bool is_volume = first->flags & QD_INPUT_VOLUME;
    if (is_volume && first->array->shape[0] > 1) /* before the work, and not after it */
        QD_TRY(check_volume_outputs(self->context, self->asked));
    self->source.count = 1;
    QD_TRY(work_alone(self, &(qd_image){0}));
    qd_job_size(self->job, &self->source.width, &self->source.height);
    self->source.depth = qd_job_depth(self->job);
    return QD_OK;
}

static qd_status drive(driver *self, json_t *report)
{
    QD_TRY(prepare(self));
    if (self->source.is_array)
        QD_TRY(work_on_array(self));
    for (int count = !self->source.is_array; count > 0;) {
        qd_image frames[MAX_DEVICES] = {{0}};
        const qd_status status = take_turn(self, frames, &count);
        for (int i = 0; i < MAX_DEVICES; i++)
            qd_image_free(&frames[i]);
        QD_TRY(status);
    }
    progress_end(&self->source.bar);
    if (self->asked->command->compares_frames && self->source.count < 2)
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "%s: motion needs a video, and this is one picture",
                       media_path(&self->source));
    if (!self->is_partial)
        QD_TRY(inputs_check_end(&self->source));
    if (self->devices)
        describe_devices(self, report);
    return self->devices ? QD_OK : conclude(self, report);
}

static qd_status work(qd_context *context, const request *asked, json_t *report)
{
    driver self = {context, asked, asked->command->method, .stages = json_object()};
    self.outputs = (writers){&self.source, report};
    const qd_status status = writers_close(&self.outputs, drive(&self, report));
    json_object_update_new(
        report, json_pack("{si si}", "width", self.source.width, "height", self.source.height));
    if (self.source.depth > 0)
        json_object_set_new(report, "depth", json_integer(self.source.depth));
    if (self.source.decoder || self.source.pages)
        json_object_set_new(report, "frames", json_integer(self.source.count));
    if (self.is_partial)
        json_object_set_new(report, "partial", json_true());
    die_on_interruption();
    qd_multi_device_destroy(self.devices);
    qd_job_destroy(self.job);
    inputs_free(&self.inputs);
    media_close(&self.source);
    json_decref(self.stages);
    return status;
}

int run_method(const request *asked)
{
    request own = *asked;
    own.device.stays_current = 1;
    own.device.device = shares_frames(asked) ? QD_DEVICE_CPU : asked->device.device;
    return run_in_context(&own, work);
}
