/* One save: what it needs, and the work, which runs on the saver's thread.
 *
 * It writes up to three files. The strokes come first, since they cannot be computed again. The
 * result, STEM-MODE, is an output that a command can write. The view, STEM-MODE-view.png, is what
 * is on show, if the result is not that. */
#ifndef QD_VIEWER_SAVE_TASK_H
#define QD_VIEWER_SAVE_TASK_H

#include <stdatomic.h>

#include "media/pictures/metadata.h"
#include "platform/output.h"
#include "viewer/drawing.h"
#include "viewer/strokes.h"

typedef enum save_kind {
    SAVE_PICTURE, /* or a video's frame */
    SAVE_SLICE,   /* likewise, but no command reads it */
    SAVE_ARRAY,   /* it is read again, which spares a copy while the task waits */
    SAVE_VIDEO,   /* all of it, for a method that compares frames */
    SAVE_STROKES  /* alone */
} save_kind;

typedef struct save_task {
    save_kind kind;
    const char *input; /* outlives the saver; NULL for the sample */
    int frame;         /* on show, or -1 for a picture */
    reading_flags loading;
    qd_image image;
    qd_metadata metadata;
    const char *second_input; /* of a pair, or NULL; it outlives the saver too */
    qd_image second;
    qd_image layer;   /* of strokes, or empty */
    strokes *painted; /* that the layer is of, for the window's thread alone */
    settings settings;
    int view;
    drawing drawn;

    qd_status status;
    /* Each stays empty unless that file is written. */
    char strokes_path[PATH_MAX], path[PATH_MAX], view_path[PATH_MAX];
    char *command; /* that writes the result, or opens the strokes again; or NULL */
    struct save_task *next;
} save_task;

/* What all tasks share. */
typedef struct save_tools {
    qd_context_params device;
    qd_context *context; /* kept for its compiled shaders */
    qd_drafts *drafts;
    char sample_path[PATH_MAX];
    atomic_bool cancelled;
    atomic_int percent;
} save_tools;

qd_status save_task_run(save_task *self, save_tools *tools);

/* The output that is the result, or NULL if no command writes one. */
const qd_port *save_task_port(const save_task *self);

/* The input's name without folder and extension, a dash, and the two parts of a suffix. */
void save_task_name(const save_task *self, const char *suffix, const char *ending,
                    char name[PATH_MAX]);

/* Writes the view. That discards any other draft, so none may be open. */
qd_status save_task_view(save_task *self, save_tools *tools, const qd_image *picture);

/* The work of SAVE_VIDEO. */
qd_status save_video(save_task *self, save_tools *tools);

#endif
