#include "viewer/saver.h"

#include <stdlib.h>
#include <string.h>

#include "viewer/save_task.h"
#include "viewer/stroke_layer.h"
#include "viewer/worker.h"

/* While the thread runs, only it touches the first task, and what is not atomic in `tools`. */
struct saver {
    save_tools tools;
    save_task *queue, *ended;
    worker thread;
};

saver *saver_create(const qd_context_params *device, qd_drafts *drafts)
{
    saver *self = calloc(1, sizeof *self);
    if (self) {
        self->tools.drafts = drafts;
        self->tools.device = *device;
        self->tools.device.log = NULL; /* the caller's log need not be safe for threads */
    }
    return self;
}

static void free_tasks(save_task *work)
{
    while (work) {
        save_task *next = work->next;
        qd_image_free(&work->image);
        qd_image_free(&work->second);
        qd_image_free(&work->layer);
        qd_metadata_clear(&work->metadata);
        free(work->command);
        free(work);
        work = next;
    }
}

/* Frees the task instead, after a failure to fill it in. */
static qd_status enqueue(saver *self, save_task *work, qd_status status)
{
    if (status != QD_OK) {
        free_tasks(work);
        return status;
    }
    if (work->layer.data)
        work->painted->saved_serial = strokes_serial(work->painted);
    if (!self->queue)
        self->tools.cancelled = false;
    save_task **last = &self->queue;
    while (*last)
        last = &(*last)->next;
    *last = work;
    return QD_OK;
}

static save_kind kind_of(const save_request *asked)
{
    if (asked->chosen->mode->needs_video)
        return SAVE_VIDEO;
    if (!asked->picture->volume.array.data)
        return SAVE_PICTURE;
    return qd_method_input(asked->chosen->method, 0)->takes_volumes ? SAVE_ARRAY : SAVE_SLICE;
}

static qd_status copy_strokes(qd_context *context, save_task *work)
{
    const painting kind = work->settings.mode->paints;
    if (kind && !strokes_are_empty(work->painted))
        QD_TRY(strokes_draw(context, work->painted, &work->image, &work->layer));
    if (kind == PAINTS_COLOURS && !has_marks(&work->layer))
        return qd_fail(context, QD_ERROR_ARGUMENT, "paint some strokes first");
    return QD_OK;
}

static qd_status copy_second(qd_context *context, const source *second, save_task *work)
{
    if (!second->image.data)
        return qd_fail(context, QD_ERROR_ARGUMENT, "this mode needs a second picture");
    work->second_input = second->path;
    return qd_image_copy(context, &second->image, &work->second);
}

static qd_status copy_inputs(qd_context *context, const save_request *asked, save_task *work)
{
    const source *picture = asked->picture;
    if (work->settings.mode->takes_pair)
        QD_TRY(copy_second(context, asked->second, work));
    if (work->kind == SAVE_VIDEO && !picture->decoder)
        return qd_fail(context, QD_ERROR_ARGUMENT, "this mode needs a video");
    if (work->kind == SAVE_VIDEO && strcmp(picture->path, QD_STANDARD_INPUT) == 0)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "this mode reads the video again to save it, so it needs a file");
    QD_TRY(qd_image_copy(context, &picture->image, &work->image));
    if (picture->metadata && work->kind != SAVE_SLICE &&
        !qd_metadata_copy(picture->metadata, &work->metadata))
        return qd_out_of_memory(context);
    return copy_strokes(context, work);
}

qd_status saver_add(saver *self, qd_context *context, const save_request *asked)
{
    const source *picture = asked->picture;
    save_task *work = malloc(sizeof *work);
    if (!work)
        return qd_out_of_memory(context);
    *work = (save_task){kind_of(asked),
                        picture->path,
                        picture->decoder ? picture->frame : -1,
                        picture->loading,
                        .painted = asked->painted,
                        *asked->chosen,
                        asked->view,
                        {&asked->chosen->mode->views[asked->view], picture->levels,
                         asked->backdrop != NULL, asked->backdrop ? *asked->backdrop : 0}};
    if (picture->decoder || !picture->path) /* neither is read with it */
        work->loading.params.nodata = NULL;
    return enqueue(self, work, copy_inputs(context, asked, work));
}

qd_status saver_add_strokes(saver *self, qd_context *context, const char *input,
                            const settings *chosen, strokes *painted)
{
    save_task *work = malloc(sizeof *work);
    if (!work)
        return qd_out_of_memory(context);
    *work = (save_task){SAVE_STROKES, input, .painted = painted, *chosen};
    const qd_image size = {painted->width, painted->height};
    return enqueue(self, work, strokes_draw(context, painted, &size, &work->layer));
}

static void save_first(void *user)
{
    saver *self = user;
    self->queue->status = save_task_run(self->queue, &self->tools);
}

static void describe_files(const save_task *work, char *text, size_t size)
{
    const bool has_both = work->path[0] && work->view_path[0];
    const char *ending = !work->command ? ""
                         : has_both     ? "; this command writes the second:"
                                        : "; this command writes the same:";
    if (work->kind == SAVE_STROKES)
        snprintf(text, size, "%s; this command opens it again:", work->strokes_path);
    else
        snprintf(text, size, "%s%s%s%s", work->view_path, has_both ? ", as on show, and " : "",
                 work->path, ending);
}

bool saver_poll(saver *self, saved *outcome)
{
    free_tasks(self->ended);
    self->ended = NULL;
    if (self->queue && !self->thread.running) {
        self->tools.percent = 0;
        if (!worker_start(&self->thread, save_first, self))
            self->queue->status =
                qd_fail(self->tools.context, QD_ERROR_MEMORY, "cannot start a thread");
    }
    if (!self->queue || worker_is_busy(&self->thread))
        return false;
    save_task *work = self->ended = self->queue;
    self->queue = work->next;
    work->next = NULL;
    *outcome =
        (saved){work->status, work->layer.data && !work->strokes_path[0], .command = work->command};
    if (outcome->lost_strokes)
        work->painted->saved_serial = 0;
    if (work->status == QD_OK)
        describe_files(work, outcome->text, sizeof outcome->text);
    else
        snprintf(outcome->text, sizeof outcome->text, "%s", qd_context_error(self->tools.context));
    return true;
}

bool saver_is_busy(const saver *self)
{
    return self->queue != NULL;
}

double saver_fraction(const saver *self)
{
    return self->thread.running ? self->tools.percent / 100.0 : 0;
}

void saver_cancel(saver *self)
{
    self->tools.cancelled = true;
}

void saver_destroy(saver *self)
{
    if (!self)
        return;
    saver_cancel(self);
    worker_wait(&self->thread);
    free_tasks(self->queue);
    free_tasks(self->ended);
    qd_context_destroy(self->tools.context);
    free(self);
}
