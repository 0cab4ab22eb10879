/* Opening a context's device. */
#ifndef QD_SCHEDULE_DEVICE_H
#define QD_SCHEDULE_DEVICE_H

#include "core/context.h"

/* As qd_context_create(), on gl:INDEX. */
qd_status qd_context_on_gl(int index, qd_context **context);

/* Turns a context that is on the CPU into one of QD_DEVICE_AUTO. */
void qd_context_try_gl(qd_context *context);

/* A clock that stands still while shaders compile. */
double qd_compute_clock(const qd_context *context);

#endif
