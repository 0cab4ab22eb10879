/* Compiling shaders without freezing the window.
 *
 * Drivers compile on the thread that draws, for a second or more at a time. But they also keep the
 * results on disk. So before a run starts, a thread rehearses a few iterations of it in a headless
 * context, and the window's context then finds the shaders ready. It needs the real picture: what
 * llvmpipe compiles depends on the sizes of the textures. */
#ifndef QD_VIEWER_REHEARSAL_H
#define QD_VIEWER_REHEARSAL_H

#include "viewer/settings.h"

typedef struct rehearsal rehearsal;

/* NULL when out of memory. */
rehearsal *rehearsal_create(const qd_context_params *device);
void rehearsal_destroy(rehearsal *self);

/* Only while it is not busy. Copies the inputs, and does nothing if a like run was rehearsed
 * lately. A rehearsal that fails costs nothing but its help. */
void rehearsal_begin(rehearsal *self, const settings *chosen, const inputs *given);
bool rehearsal_is_busy(rehearsal *self);

/* Ends the current one after its next iteration. */
void rehearsal_cancel(rehearsal *self);

#endif
