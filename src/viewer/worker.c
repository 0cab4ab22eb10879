#include "viewer/worker.h"

static void *run_work(void *opaque)
{
    worker *self = opaque;
    self->work(self->user);
    self->finished = true;
    return NULL;
}

bool worker_start(worker *self, void (*work)(void *user), void *user)
{
    self->work = work;
    self->user = user;
    self->finished = false;
    self->running = pthread_create(&self->thread, NULL, run_work, self) == 0;
    return self->running;
}

bool worker_is_busy(worker *self)
{
    if (self->finished)
        worker_wait(self);
    return self->running;
}

void worker_wait(worker *self)
{
    if (self->running)
        pthread_join(self->thread, NULL);
    self->running = false;
}
