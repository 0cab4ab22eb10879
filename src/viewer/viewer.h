/* The viewer, as the command starts it.
 *
 * Inside, input.c turns keys and the pointer into changes of the state (state.h), run.c keeps a job
 * going that matches the state, and viewport.c and overlay.h draw both. app.c ties those together
 * for the two hosts: a real window (window.c) and an offscreen replay (replay.c). */
#ifndef QD_VIEWER_VIEWER_H
#define QD_VIEWER_VIEWER_H

#include "core/params.h"
#include "platform/output.h"

typedef struct viewer_options {
    const char *const *files;
    int file_count;
    qd_preset preset;
    qd_setting settings[QD_MAX_PARAMS]; /* segmentation's, to start with */
    int setting_count;
    const char *mode;            /* the name of the first; NULL leaves it to the rest */
    const char *marks, *strokes; /* of the first picture: colorization's, the cut-out's; or NULL */
    const double *box;           /* the cut-out's x, y, width and height; or NULL */
    bool recolor, flat;          /* colorization's switches */
    const double *nodata, *spacing; /* or NULL; a side of 0 stays the file's */
    qd_context_params device;       /* for replays, and for saving */
    qd_drafts *drafts;              /* where a file is listed while it is being saved */
    int width, height;              /* in units that `scale` turns into pixels */
    double scale;                   /* 0 follows the screen */
    /* Hears of each save: its files, in words that lead to the command; and that, or NULL. */
    void (*on_saved)(void *user, const char *files, const char *command);
    /* Hears of the last run, as the viewer closes. */
    void (*on_close)(void *user, const char *mode, const qd_report *report);
    void *user;
} viewer_options;

/* Failures go to `errors`, a context that is used for nothing else. */
qd_status viewer_open_window(qd_context *errors, const viewer_options *options);

/* Plays `keys` with no window. `screenshot` receives the last frame. */
qd_status viewer_replay(qd_context *errors, const viewer_options *options, const char *keys,
                        qd_image *screenshot);

/* These two need no OpenGL. */
qd_status viewer_check_mode(qd_context *errors, const char *name);
qd_status viewer_check_keys(qd_context *errors, const char *keys);

#endif
