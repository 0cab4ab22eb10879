/* The viewer without its window: what both hosts drive. The host's OpenGL context is current. */
#ifndef QD_VIEWER_APP_H
#define QD_VIEWER_APP_H

#include "viewer/canvas.h"
#include "viewer/final_outputs.h"
#include "viewer/shader_warmup.h"
#include "viewer/stroke_layer.h"
#include "viewer/viewport.h"

typedef struct app {
    qd_context *context; /* adopts the host's */
    qd_context
        *cpu; /* for the modes that paint or take a pair, if OpenGL is in software; or NULL */
    viewer_state state;
    shader_warmup *shader_warmup; /* NULL unless the host adds one, which the app then owns */
    enum { STARTED, TO_WARM_UP, WARMING_UP } start;
    double restarted_at, frame_shown_at;
    run running;
    final_outputs *finals;
    viewport picture;
    canvas *pad;
    int run_serial;     /* the source_serial of the picture that the run is on */
    stroke_layer layer; /* in a mode that paints */
    bool save_failed, run_failed;
} app;

/* Needs closing even after a failure. */
qd_status app_open(app *self, const viewer_options *options);

/* Passes `status` on, with its sentence in `errors`. A success becomes a failure if none of the
 * user's files could be opened, or a save or the last run failed. */
qd_status app_close(app *self, qd_status status, qd_context *errors);

/* Catches up with the state, and iterates for up to `seconds`. */
void app_update(app *self, double seconds);

bool app_is_iterating(const app *self);
bool app_is_saving(const app *self);

/* Into the bound framebuffer. */
qd_status app_draw(app *self);

/* As input_button(), but first lists the buttons anew if a frame is due: a click may come before
 * the frame that shows what the last key opened. */
void app_button(app *self, bool primary, bool pressed);

void app_title(const app *self, char *title, size_t size);

#endif
