/* A thread that does one piece of work at a time, while the window looks in on it. */
#ifndef QD_VIEWER_WORKER_H
#define QD_VIEWER_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts zeroed. */
typedef struct worker {
    void (*work)(void *user);
    void *user;
    pthread_t thread;
    bool running; /* from its start until the window has seen it end */
    atomic_bool finished;
} worker;

/* Only while it is not running. False if no thread can be had. */
bool worker_start(worker *self, void (*work)(void *user), void *user);

/* Once this is false, what the work wrote is safe to read. */
bool worker_is_busy(worker *self);
void worker_wait(worker *self);

#endif
