#include "viewer/run.h"

#include <math.h>

#include "core/context.h"
#include "core/numeric.h"
#include "viewer/stroke_layer.h"

/* A run takes at least this many frames, if it has the iterations. */
enum { FRAMES_IN_A_RUN = 150 };

static void copy_report(run *self)
{
    self->report = *qd_job_report(self->job);
    if (self->settings.mode->stage)
        self->report.stage = self->settings.mode->stage;
    self->shown_view = NULL;
}

static qd_status feed_image(run *self, const inputs *given)
{
    const box *bounds = &given->bounds;
    const qd_array numbers = {1, QD_F64, QD_SHAPE(4), NULL,
                              (double[]){bounds->x, bounds->y, bounds->width, bounds->height}};
    qd_input all[5] = {{qd_method_input(self->settings.method, 0)->name, given->image,
                        .flags = QD_INPUT_FOLLOWS | qd_metadata_flags(given->metadata)}};
    int count = 1;
    if (self->settings.mode->paints && has_marks(given->strokes))
        all[count++] = (qd_input){self->settings.mode->strokes, given->strokes};
    if (self->settings.mode->takes_pair && self->settings.method->feeding == QD_FEEDING_SEQUENCE) {
        QD_TRY(qd_job_feed_inputs(self->job, all, 1));
        all[0].image = given->second;
    } else if (self->settings.mode->takes_pair) {
        all[count++] = (qd_input){qd_method_input(self->settings.method, 1)->name, given->second};
    }
    if (given->previous)
        all[count++] = (qd_input){"start", given->previous};
    if (bounds->width > 0)
        all[count++] = (qd_input){"box", .array = &numbers};
    return qd_job_feed_inputs(self->job, all, count);
}

static qd_status feed_array(run *self, const inputs *given)
{
    double sides[3];
    double nodata = qd_metadata_nodata(given->metadata);
    qd_metadata_spacing(given->metadata, sides);
    const qd_input all[] = {{qd_method_input(self->settings.method, 0)->name, .array = given->array,
                             qd_metadata_flags(given->metadata)},
                            {"spacing", .array = &(qd_array){1, QD_F64, QD_SHAPE(3), NULL, sides}},
                            {"nodata", .array = &(qd_array){0, QD_F64, NULL, NULL, &nodata}}};
    return qd_job_feed_inputs(self->job, all, QD_COUNT(all));
}

static void free_finals(run *self)
{
    for (int i = 0; i < MAX_VIEWS; i++)
        qd_image_free(&self->finals[i]);
}

void run_take_finals(run *self, qd_image finals[MAX_VIEWS])
{
    for (int i = 0; i < MAX_VIEWS; i++) {
        self->finals[i] = finals[i];
        finals[i] = (qd_image){0};
    }
    self->awaits_finals = false;
    self->shown_view = NULL;
}

qd_status run_feed(run *self, const inputs *given)
{
    free_finals(self);
    self->awaits_finals = self->settings.mode->defers_finals;
    self->sample_count = 0;
    QD_TRY((given->array ? feed_array : feed_image)(self, given));
    copy_report(self);
    /* A picture that is made in one go appears at the first step, so that a pause holds it too. */
    if (!qd_method_can(self->settings.method, QD_ITERATES) && !self->settings.mode->needs_video)
        self->report = (qd_report){self->report.device, self->report.renderer, self->report.stage,
                                   .lower_bound = -INFINITY};
    return self->points_job ? qd_job_feed(self->points_job, given->image) : QD_OK;
}

qd_status run_start(run *self, qd_context *context, const inputs *given, const settings *chosen)
{
    run_end(self);
    self->settings = settings_in_view(chosen, given->view);
    self->is_warm = given->previous != NULL;
    self->is_on_array = given->array != NULL;
    self->is_elsewhere = given->elsewhere != NULL;
    qd_setting moved[QD_MAX_PARAMS];
    QD_TRY(qd_frame_create(context, &self->frame));
    context = given->elsewhere ? given->elsewhere : context;
    QD_TRY(qd_job_create(context, self->settings.method, self->settings.preset, moved,
                         settings_list(&self->settings, moved), &self->job));
    if (self->settings.mode->points_method)
        QD_TRY(qd_job_create(context, qd_method_find(self->settings.mode->points_method),
                             QD_PRESET_BEST, NULL, 0, &self->points_job));
    return run_feed(self, given);
}

static void clear_result(result *shown)
{
    qd_array_free(&shown->model);
    qd_array_free(&shown->points);
    qd_array_free(&shown->graph);
    qd_array_free(&shown->whole);
    *shown = (result){0};
}

void run_end(run *self)
{
    qd_job_destroy(self->job);
    qd_job_destroy(self->points_job);
    qd_frame_destroy(self->frame);
    clear_result(&self->shown);
    free_finals(self);
    *self = (run){0};
}

bool run_is_going(const run *self)
{
    return self->job && self->report.stop == QD_STOP_NONE;
}

static qd_status record_energy(run *self)
{
    if (self->sample_count == MAX_SAMPLES) {
        self->sample_count /= 2;
        for (int i = 0; i < self->sample_count; i++)
            self->samples[i] = self->samples[2 * i];
    }
    energy_sample *latest = &self->samples[self->sample_count++];
    *latest = (energy_sample){.iteration = self->report.iterations,
                              .bound = self->report.lower_bound,
                              .stage = self->report.stage};
    return qd_method_can(self->settings.method, QD_HAS_ENERGY)
               ? qd_job_energy(self->job, &latest->energy)
               : QD_OK;
}

qd_status run_advance(run *self, double seconds)
{
    const qd_report *report = qd_job_report(self->job);
    const qd_report before = self->report;
    const double deadline = qd_now() + seconds;
    double gained;
    do {
        const double fraction = report->fraction;
        QD_TRY(qd_job_step(self->job));
        gained = report->fraction - fraction;
    } while (report->stop == QD_STOP_NONE && qd_now() < deadline && gained > 0 &&
             report->fraction - before.fraction < 1.0 / FRAMES_IN_A_RUN);
    QD_TRY(qd_job_wait(self->job));
    copy_report(self);
    self->step_seconds =
        (report->seconds - before.seconds) / (report->iterations - before.iterations);
    return record_energy(self);
}

qd_status run_next_frame(run *self, const qd_image *frame, double seconds)
{
    const double deadline = qd_now() + seconds;
    QD_TRY(run_feed(self, &(inputs){frame}));
    while (run_is_going(self) && (self->sample_count == 0 || qd_now() < deadline))
        QD_TRY(run_advance(self, 0));
    return QD_OK;
}

static qd_status show_frame(run *self)
{
    self->shown.shape = qd_frame_shape(self->frame);
    return qd_frame_texture(self->frame, &self->shown.texture);
}

/* Takes the image over. */
static qd_status show_image(run *self, qd_image *image)
{
    const qd_status status = qd_frame_write(self->frame, image);
    qd_image_free(image);
    return status == QD_OK ? show_frame(self) : status;
}

static qd_status show_output(run *self, const char *output)
{
    if (self->is_on_array)
        return qd_job_output_array(self->job, output, &self->shown.whole);
    if (!self->is_elsewhere) {
        QD_TRY(qd_job_output_frame(self->job, output, self->frame));
        return show_frame(self);
    }
    qd_image image;
    QD_TRY(qd_job_output_image(self->job, output, &image));
    return show_image(self, &image);
}

qd_status run_present(run *self, int view)
{
    const mode_view *wanted = self->job ? &self->settings.mode->views[view] : NULL;
    /* Before the first iteration there is nothing to show but the photo. */
    if (!wanted || self->shown_view == wanted ||
        (run_is_going(self) && !self->is_warm && self->report.iterations == 0))
        return QD_OK;
    self->shown_view = wanted;
    result *shown = &self->shown;
    clear_result(shown);
    shown->look = wanted->look;
    if (wanted->model)
        QD_TRY(qd_job_output_array(self->job, wanted->model, &shown->model));
    if (wanted->points)
        QD_TRY(qd_job_output_array(self->points_job, wanted->points, &shown->points));
    if (wanted->graph)
        QD_TRY(qd_job_output_array(self->job, wanted->graph, &shown->graph));
    if (wanted->final_output && self->settings.mode->defers_finals && !self->awaits_finals) {
        QD_TRY(qd_frame_write(self->frame,
                              &self->finals[first_with_final_output(self->settings.mode, view)]));
        return show_frame(self);
    }
    const char *output =
        run_is_going(self) || self->awaits_finals ? wanted->output : view_output(wanted);
    return output ? show_output(self, output) : QD_OK;
}

qd_status run_present_slice(run *self, qd_context *context, const slicer *volume, int serial)
{
    if (!self->shown.whole.data || self->shown.slice_serial == serial)
        return QD_OK;
    self->shown.slice_serial = serial;
    qd_image slice;
    QD_TRY(slicer_cut(volume, context, &self->shown.whole, &slice));
    return show_image(self, &slice);
}
