/* The command line's mode, strokes and box. */
#ifndef QD_VIEWER_STARTUP_H
#define QD_VIEWER_STARTUP_H

#include "viewer/state.h"

/* Once the first picture is open. Fails if the strokes or the box do not suit it. */
qd_status follow_options(viewer_state *state);

#endif
