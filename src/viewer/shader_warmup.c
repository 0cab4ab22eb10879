#include "viewer/shader_warmup.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/hash.h"
#include "core/image.h"
#include "viewer/worker.h"

enum { REMEMBERED = 64 };

/* While the thread runs, only it touches anything but `cancelled`. */
struct shader_warmup {
    qd_context_params device;
    qd_context *context;
    settings shortened;
    int view;
    uint64_t key, done[REMEMBERED]; /* hashes of what decides which shaders a run compiles */
    int done_count;
    qd_image image, strokes;
    worker thread;
    atomic_bool cancelled;
};

shader_warmup *shader_warmup_create(const qd_context_params *device)
{
    shader_warmup *self = calloc(1, sizeof *self);
    if (self) {
        self->device = *device;
        self->device.device = QD_DEVICE_GL;
        self->device.log = NULL;
    }
    return self;
}

/* The energy has shaders too. */
static int after_iteration(void *user, qd_job *job)
{
    double energy;
    qd_job_energy(job, &energy);
    return ((shader_warmup *)user)->cancelled;
}

static void warm_up(void *user)
{
    shader_warmup *self = user;
    const settings *chosen = &self->shortened;
    if (!self->context)
        qd_context_create(&self->device, &self->context);
    run trial = {0};
    const inputs given = {&self->image, &self->strokes, .view = self->view, .second = &self->image};
    if (run_start(&trial, self->context, &given, chosen) == QD_OK &&
        qd_job_run(trial.job, after_iteration, self) == QD_OK)
        self->done[self->done_count++ % REMEMBERED] = self->key;
    for (int i = 0; i < MAX_VIEWS && !self->cancelled; i++) {
        const mode_view *view = &chosen->mode->views[i];
        if (!view->output || view->method != chosen->mode->views[given.view].method)
            continue;
        qd_job_output_frame(trial.job, view->output, trial.frame);
        if (view->final_output && !chosen->mode->defers_finals)
            qd_job_output_frame(trial.job, view->final_output, trial.frame);
    }
    run_end(&trial);
    qd_image_free(&self->image);
    qd_image_free(&self->strokes);
}

void shader_warmup_begin(shader_warmup *self, const settings *chosen, const inputs *given)
{
    const qd_image *image = given->image;
    self->shortened = *chosen;
    self->view = given->view;
    settings_apply(&self->shortened, chosen->mode->warmup, MAX_WARMUP);
    char run_name[128];
    snprintf(run_name, sizeof run_name, "%s %d %dx%dx%d", chosen->mode->name, given->view,
             image->width, image->height, image->channels);
    self->key = qd_hash_text(QD_HASH_START, run_name);
    self->key = qd_hash(self->key, self->shortened.values, sizeof self->shortened.values);
    for (int i = 0; i < qd_min(self->done_count, REMEMBERED); i++)
        if (self->done[i] == self->key)
            return;
    /* Without its copies, the job is refused and the thread ends. */
    qd_image_copy(NULL, image, &self->image);
    if (given->strokes->data)
        qd_image_copy(NULL, given->strokes, &self->strokes);
    self->cancelled = false;
    if (!worker_start(&self->thread, warm_up, self)) {
        qd_image_free(&self->image);
        qd_image_free(&self->strokes);
    }
}

bool shader_warmup_is_busy(shader_warmup *self)
{
    return worker_is_busy(&self->thread);
}

void shader_warmup_cancel(shader_warmup *self)
{
    self->cancelled = true;
}

void shader_warmup_destroy(shader_warmup *self)
{
    if (!self)
        return;
    shader_warmup_cancel(self);
    worker_wait(&self->thread);
    qd_context_destroy(self->context);
    free(self);
}
