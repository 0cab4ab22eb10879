/* Making the views' final outputs in the background.
 *
 * Matting a large photo takes seconds, and the next stroke must not wait for it. So a thread runs a
 * job of its own on a copy of the inputs, while the window shows the hard mask. */
#ifndef QD_VIEWER_FINAL_OUTPUTS_H
#define QD_VIEWER_FINAL_OUTPUTS_H

#include "viewer/run.h"

typedef struct final_outputs final_outputs;

/* NULL when out of memory. */
final_outputs *final_outputs_create(const qd_context_params *device);
void final_outputs_destroy(final_outputs *self);

/* Says that the inputs have changed, so that what is being made is of no use. */
void final_outputs_forget(final_outputs *self);

/* Moves the work on, for a run on those inputs that has ended and awaits its final outputs. With
 * `waits`, it waits for the thread, and for no pause. Errors go to `context`. */
qd_status final_outputs_update(final_outputs *self, qd_context *context, run *ended,
                               const inputs *given, bool waits);

#endif
