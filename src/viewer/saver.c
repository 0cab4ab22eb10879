#include "viewer/saver.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "media/arrays/array_file.h"
#include "media/arrays/nifti.h"
#include "media/pictures/metadata.h"
#include "media/pictures/picture.h"
#include "viewer/embedded.h"
#include "viewer/run.h"
#include "viewer/worker.h"

typedef struct task {
    qd_image image, picture;
    qd_image layer;   /* of strokes, or empty */
    qd_array painted; /* in place of the picture, for an input that is an array */
    bool is_array;    /* then it is read again, which spares a copy while the task waits */
    reading_flags loading;
    qd_metadata metadata;
    settings settings;
    const char *input; /* outlives the saver; NULL for the sample */
    int frame;
    char stem[PATH_MAX / 2], path[PATH_MAX];
    qd_status status;
    char *command;
    struct task *next;
} task;

/* While the thread runs, only it touches the first task, `context` and `sample_path`. */
struct saver {
    qd_context_params device;
    qd_context *context; /* kept for its compiled shaders */
    qd_drafts *drafts;
    char sample_path[PATH_MAX];
    task *queue, *ended;
    worker thread;
    atomic_bool cancelled;
    atomic_int percent;
};

saver *saver_create(const qd_context_params *device, qd_drafts *drafts)
{
    saver *self = calloc(1, sizeof *self);
    if (self) {
        self->drafts = drafts;
        self->device = *device;
        self->device.log = NULL; /* the caller's log need not be safe for threads */
    }
    return self;
}

static int note_progress(void *user, qd_job *job)
{
    saver *self = user;
    self->percent = (int)(100 * qd_job_report(job)->fraction);
    return self->cancelled;
}

static qd_status compute(saver *self, task *work)
{
    run full = {0};
    qd_array array = {0};
    if (work->is_array)
        QD_TRY(qd_array_load(self->context, &work->input, 1, &work->loading.params, &array, NULL));
    const inputs given = {&work->image, &work->layer, .metadata = &work->metadata,
                          work->is_array ? &array : NULL};
    qd_status status = run_start(&full, self->context, &given, &work->settings);
    qd_array_free(&array);
    if (status == QD_OK)
        status = qd_job_run(full.job, note_progress, self);
    if (status == QD_OK)
        status = work->is_array ? qd_job_output_array(full.job, NULL, &work->painted)
                                : qd_job_picture(full.job, &work->picture);
    run_end(&full);
    return status;
}

static qd_status write_new(saver *self, const task *work, const char *suffix, const qd_port *port,
                           const qd_image *picture, char *path)
{
    char stem[PATH_MAX];
    snprintf(stem, sizeof stem, "%s-%s", work->stem, suffix);
    const qd_save_params params = {sizeof params, &work->metadata, port, QD_JPEG_QUALITY,
                                   .stretch = 1};
    return qd_image_write_new(self->context, self->drafts, stem, picture, &params, path);
}

static qd_status write_result(saver *self, task *work)
{
    const qd_port *port = picture_output(work->settings.method);
    const char *name = work->settings.mode->name;
    if (!work->is_array)
        return write_new(self, work, name, port, &work->picture, work->path);
    char wanted[PATH_MAX];
    snprintf(wanted, sizeof wanted, "%s-%s.%s", work->stem, name,
             work->metadata.nifti.data ? "nii.gz" : "tif");
    const qd_save_params params = {sizeof params, &work->metadata, port, QD_JPEG_QUALITY,
                                   .volume = work->metadata.is_volume};
    return qd_array_write_new(self->context, self->drafts, wanted, &work->painted, &params,
                              work->path);
}

static qd_status write_inputs(saver *self, const task *work, char *marks_path)
{
    static const qd_port layer_port = {.kind = QD_KIND_LAYER, .is_map = 1};
    /* A command needs a file to read, so the sample is written out too, once. */
    const qd_bytes sample = {(char *)embedded_sample, embedded_sample_size};
    if (!work->input && !self->sample_path[0])
        QD_TRY(qd_write_new_file(self->context, self->drafts, "sample", ".png", qd_write_bytes,
                                 &sample, self->sample_path));
    return work->layer.data ? write_new(self, work, "marks", &layer_port, &work->layer, marks_path)
                            : QD_OK;
}

static qd_status save(saver *self, task *work)
{
    /* Strokes cannot be computed again, so they go first. */
    char marks_path[PATH_MAX];
    QD_TRY(write_inputs(self, work, marks_path));
    const char *input = work->input ? work->input : self->sample_path;
    QD_TRY(qd_name_file(self->context, input, compute(self, work)));
    QD_TRY(write_result(self, work));
    work->command = settings_command(&work->settings, &self->device, &work->loading, input,
                                     work->frame, work->layer.data ? marks_path : NULL, work->path);
    return work->command ? QD_OK : qd_out_of_memory(self->context);
}

static void save_first(void *user)
{
    saver *self = user;
    self->queue->status = self->context ? QD_OK : qd_context_create(&self->device, &self->context);
    if (self->queue->status == QD_OK)
        self->queue->status = save(self, self->queue);
}

static void free_tasks(task *work)
{
    while (work) {
        task *next = work->next;
        qd_image_free(&work->image);
        qd_image_free(&work->picture);
        qd_image_free(&work->layer);
        qd_array_free(&work->painted);
        qd_metadata_clear(&work->metadata);
        free(work->command);
        free(work);
        work = next;
    }
}

static void describe_task(task *work, const source *picture, const settings *chosen)
{
    work->settings = *chosen;
    work->input = picture->path;
    work->is_array = picture->volume.array.data != NULL;
    work->loading = picture->loading;
    if (picture->decoder || !picture->path) /* neither is read with it */
        work->loading.params.nodata = NULL;
    work->frame = picture->decoder ? picture->frame : -1;
    const char *name = source_name(picture);
    const char *dot = qd_extension_of(name);
    snprintf(work->stem, sizeof work->stem, "%.*s",
             (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name)), name);
}

qd_status saver_add(saver *self, qd_context *context, const source *picture, const strokes *painted,
                    const settings *chosen)
{
    if (!picture_output(chosen->method)->flag)
        return qd_fail(context, QD_ERROR_ARGUMENT, "no command writes this picture");
    if (picture->volume.array.data && !qd_method_input(chosen->method, 0)->takes_volumes)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "of volumes and bands, only a segmentation is saved");
    task *work = calloc(1, sizeof *work);
    if (!work)
        return qd_out_of_memory(context);
    const qd_image *image = &picture->image;
    qd_status status = qd_image_copy(context, image, &work->image);
    if (status == QD_OK && picture->metadata &&
        !qd_metadata_copy(picture->metadata, &work->metadata))
        status = qd_out_of_memory(context);
    if (status == QD_OK && chosen->mode->paints)
        status = strokes_draw(context, painted, image, 1, &work->layer);
    if (status == QD_OK && work->layer.data && !has_marks(&work->layer))
        status = qd_fail(context, QD_ERROR_ARGUMENT, "paint some strokes first");
    if (status != QD_OK) {
        free_tasks(work);
        return status;
    }
    describe_task(work, picture, chosen);
    task **last = &self->queue;
    while (*last)
        last = &(*last)->next;
    *last = work;
    return QD_OK;
}

bool saver_poll(saver *self, saved *outcome)
{
    free_tasks(self->ended);
    self->ended = NULL;
    if (self->queue && !self->thread.running) {
        self->percent = 0;
        if (!worker_start(&self->thread, save_first, self))
            self->queue->status = qd_fail(self->context, QD_ERROR_MEMORY, "cannot start a thread");
    }
    if (!self->queue || worker_is_busy(&self->thread))
        return false;
    task *work = self->ended = self->queue;
    self->queue = work->next;
    work->next = NULL;
    *outcome = (saved){work->status, work->path,
                       work->status == QD_OK ? work->command : qd_context_error(self->context)};
    return true;
}

bool saver_is_busy(const saver *self)
{
    return self->queue != NULL;
}

double saver_fraction(const saver *self)
{
    return self->thread.running ? self->percent / 100.0 : 0;
}

void saver_cancel(saver *self)
{
    self->cancelled = true;
}

void saver_destroy(saver *self)
{
    if (!self)
        return;
    saver_cancel(self);
    worker_wait(&self->thread);
    free_tasks(self->queue);
    free_tasks(self->ended);
    qd_context_destroy(self->context);
    free(self);
}
