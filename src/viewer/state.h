/* What the user has chosen. Input changes it, and the app then catches up with it. */
#ifndef QD_VIEWER_STATE_H
#define QD_VIEWER_STATE_H

#include "viewer/camera.h"
#include "viewer/settings.h"
#include "viewer/source.h"
#include "viewer/strokes.h"
#include "viewer/viewer.h"

typedef enum drag { DRAG_NONE, DRAG_PICTURE, DRAG_DIVIDER, DRAG_STROKE } drag;

/* A file of the list. Its strokes are kept while others are on show. */
typedef struct entry {
    char *path;
    strokes painted;
} entry;

typedef struct viewer_state {
    const viewer_options *options;
    qd_context *context;

    entry *files;
    int file_count, file_index;
    source source;
    int source_serial; /* rises with each picture that opens */

    strokes sample_strokes;
    brush brush;

    mode *modes;
    int mode_count;
    settings settings;
    settings *remembered; /* of the methods not on show, each at its first mode's index */
    int view;
    bool paused, split, help;
    double divider; /* the split's place across the viewport, from 0 to 1 */
    camera camera;
    double pointer[2];
    double notches; /* of the wheel, short of a slice */
    drag dragging;

    struct {
        char headline[512], detail[2048];
        bool is_error;
    } message;

    /* Asked for, and not yet done. */
    bool wants_restart, wants_frame, wants_quit;
    bool strokes_changed, strokes_moved; /* since the last frame, and since the last restart */
    int wanted_steps;
    struct saver *saver;
} viewer_state;

/* Opens the first of the files that can be read, or else the sample. Needs freeing either way. */
qd_status state_start(viewer_state *self, qd_context *context, const viewer_options *options);
void state_free(viewer_state *self);

/* Adds files to the list, and opens the first of them that can be read. */
void state_add_files(viewer_state *self, int count, const char *const *paths);

/* Moves through the list. A bad file leaves its message, and the picture as it was. */
void state_next_file(viewer_state *self, int direction);

/* Whether a video has frames still to play in this mode. */
bool state_has_frames(const viewer_state *self);

/* Takes a video that has ended back to its start, if it can be opened again. */
void state_rewind(viewer_state *self);

/* Whether the mode works on the whole of a volume or on all its bands, and not on the slice. */
bool state_works_on_array(const viewer_state *self);

/* Call it with what a move of the slicer returns. */
void state_show_slice(viewer_state *self, bool has_changed);

/* Those of the picture on show. */
strokes *state_strokes(viewer_state *self);

void state_choose_mode(viewer_state *self, const mode *chosen);

/* It stays until the next key. */
void state_tell(viewer_state *self, bool is_error, const char *headline, const char *detail);

#endif
