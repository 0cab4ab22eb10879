#include "viewer/final_outputs.h"

#include <stdlib.h>
#include <unistd.h>

#include "media/pictures/metadata.h"
#include "viewer/worker.h"

/* Matting cannot be interrupted, and slows the strokes that come during it. So it begins only after
 * a pause, which grows with the picture as the matting does. */
static const double PAUSE_PER_PIXEL = 0.06e-6;

/* While the thread runs, only it touches what is between `context` and `status`. */
struct final_outputs {
    qd_context_params device;
    qd_context *context;
    settings settings;
    inputs given;
    qd_image image, strokes, made[MAX_VIEWS];
    qd_metadata metadata;
    qd_status status;
    worker thread;
    atomic_bool is_current; /* the work that was begun last is for the present inputs */
    double asked_at;        /* for those; 0 until then */
};

final_outputs *final_outputs_create(const qd_context_params *device)
{
    final_outputs *self = calloc(1, sizeof *self);
    if (self) {
        self->device = *device;
        self->device.log = NULL; /* the caller's log need not be safe for threads */
    }
    return self;
}

static void free_copies(final_outputs *self)
{
    qd_image_free(&self->image);
    qd_image_free(&self->strokes);
    qd_metadata_clear(&self->metadata);
    self->metadata = (qd_metadata){0};
    for (int i = 0; i < MAX_VIEWS; i++)
        qd_image_free(&self->made[i]);
}

static int is_of_no_use(void *user, qd_job *job)
{
    (void)job;
    return !((final_outputs *)user)->is_current;
}

static qd_status make_all(final_outputs *self, run *own)
{
    if (!self->context)
        QD_TRY(qd_context_create(&self->device, &self->context));
    QD_TRY(run_start(own, self->context, &self->given, &self->settings));
    QD_TRY(qd_job_run(own->job, is_of_no_use, self));
    const mode *shown = self->settings.mode;
    for (int i = 0; i < MAX_VIEWS && self->is_current; i++)
        if (shown->views[i].final_output && first_with_final_output(shown, i) == i)
            QD_TRY(qd_job_output_image(own->job, shown->views[i].final_output, &self->made[i]));
    return QD_OK;
}

static void work(void *user)
{
    final_outputs *self = user;
    (void)!nice(10); /* on Linux, of this thread and its helpers alone: strokes come first */
    run own = {0};
    self->status = make_all(self, &own);
    run_end(&own);
}

static qd_status begin(final_outputs *self, qd_context *context, const run *ended,
                       const inputs *given)
{
    free_copies(self);
    QD_TRY(qd_image_copy(context, given->image, &self->image));
    QD_TRY(qd_image_copy(context, given->strokes, &self->strokes));
    if (given->metadata && !qd_metadata_copy(given->metadata, &self->metadata))
        return qd_out_of_memory(context);
    self->settings = ended->settings;
    self->given = (inputs){&self->image, &self->strokes, .metadata = &self->metadata,
                           .bounds = given->bounds};
    self->is_current = true;
    if (!worker_start(&self->thread, work, self))
        return qd_fail(context, QD_ERROR_MEMORY, "cannot start a thread");
    return QD_OK;
}

void final_outputs_forget(final_outputs *self)
{
    self->is_current = false;
    self->asked_at = 0;
}

qd_status final_outputs_update(final_outputs *self, qd_context *context, run *ended,
                               const inputs *given, bool waits)
{
    const double pause = PAUSE_PER_PIXEL * given->image->width * given->image->height;
    self->asked_at = self->asked_at > 0 ? self->asked_at : qd_now();
    if (waits)
        worker_wait(&self->thread);
    if (worker_is_busy(&self->thread))
        return QD_OK;
    if (!self->is_current)
        return waits || qd_now() >= self->asked_at + pause ? begin(self, context, ended, given)
                                                           : QD_OK;
    if (self->status != QD_OK)
        return qd_fail(context, self->status, "%s", qd_context_error(self->context));
    run_take_finals(ended, self->made);
    free_copies(self);
    return QD_OK;
}

void final_outputs_destroy(final_outputs *self)
{
    if (!self)
        return;
    final_outputs_forget(self);
    worker_wait(&self->thread);
    free_copies(self);
    qd_context_destroy(self->context);
    free(self);
}
