/* What the user has chosen. Input changes it, and the app then catches up with it. */
#ifndef QD_VIEWER_STATE_H
#define QD_VIEWER_STATE_H

#include "viewer/buttons.h"
#include "viewer/colour.h"
#include "viewer/settings.h"
#include "viewer/source.h"
#include "viewer/strokes.h"
#include "viewer/viewer.h"

typedef enum drag {
    DRAG_NONE,
    DRAG_PICTURE,
    DRAG_DIVIDER,
    DRAG_STROKE,
    DRAG_BOX,
    DRAG_EYEDROPPER,
    DRAG_SHADE, /* this and the next are in the colour picker */
    DRAG_HUE
} drag;

typedef enum question { ASKS_NOTHING, ASKS_TO_SAVE, ASKS_ABOUT_DROP } question;

/* A file of the list. Its strokes are kept while others are on show. */
typedef struct entry {
    char *path;       /* NULL for the sample */
    strokes *painted; /* one for each kind of painting; they never move in memory */
} entry;

typedef struct brush {
    int tool;      /* among the mode's */
    int main_tool; /* that the eraser and the eyedropper give way to */
    int size;      /* across, in layout units: on the screen it stays the same at any zoom */
    hsv colour;
    int swatch; /* of the palette, that was chosen last */
} brush;

/* A box that is being dragged, as two opposite corners in the picture's pixels. */
typedef struct box_drag {
    double fixed[2], moving[2];
    bool moves[2]; /* along each axis */
} box_drag;

typedef struct viewer_state {
    const viewer_options *options;
    qd_context *context;

    entry *files;
    int file_count, file_index;
    int picture_count; /* among the files, up to two */
    source source;
    source second;     /* of the pair, in a mode that takes one; or empty */
    int source_serial; /* rises with each picture that opens */

    entry sample;
    brush brush;
    box_drag box_drag;
    hsv backdrop; /* behind a cut-out, in place of the chequerboard */
    bool has_backdrop;

    mode *modes;
    /* Those that take a pair are listed once there are two pictures, or if one is asked for. */
    int mode_count, all_mode_count;
    settings settings;
    settings *remembered; /* of the methods not on show, each at its first mode's index */
    int view;
    bool paused, split, help, shows_picker;
    double divider; /* the split's place across the viewport, from 0 to 1 */
    camera camera;
    double pointer[2], sampled_at[2]; /* the second is the eyedropper's */
    double notches;                   /* of the wheel, short of a slice */
    drag dragging;
    bool holds_shift, holds_control;
    buttons clickable;

    question question;
    char dropped[PATH_MAX]; /* the file that it is about */
    bool is_scripted;       /* then quitting asks nothing: the script has the strokes */

    struct {
        char headline[512], detail[2048];
        bool is_error;
    } message;

    /* Asked for, and not yet done. */
    bool wants_restart, wants_frame, wants_quit, wants_sample;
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

/* In a mode that takes a pair, the files of the list go in twos. This shows the first of the pair
 * that the list is at, and loads the second, which stays empty if the list ends before it. In any
 * other mode it frees the second. */
qd_status state_open_pair(viewer_state *self);

/* Whether a video has frames still to play in this mode. */
bool state_has_frames(const viewer_state *self);

/* Takes a video that has ended back to its start, if it can be opened again. */
void state_rewind(viewer_state *self);

/* Whether the mode works on the whole of a volume or on all its bands, and not on the slice. */
bool state_works_on_array(const viewer_state *self);

/* Call it with what a move of the slicer returns. */
void state_show_slice(viewer_state *self, bool has_changed);

/* Of the list, or the sample's at -1. */
const entry *state_entry(const viewer_state *self, int index);

/* Those of the picture and the mode on show. */
strokes *state_strokes(const viewer_state *self);

/* The mode that paints so. */
const mode *state_painter(const viewer_state *self, painting kind);

/* Those on show, or as they were left. The mode's method must have been on show. */
const settings *state_settings(viewer_state *self, const mode *wanted);

/* Takes up the box if the mode has one and nothing is painted, and otherwise the brush. */
void state_reset_tool(viewer_state *self);

box state_dragged_box(const viewer_state *self);
bool state_shows_cutout(const viewer_state *self);

void state_choose_mode(viewer_state *self, const mode *chosen);

/* It stays until the next key. */
void state_tell(viewer_state *self, bool is_error, const char *headline, const char *detail);

#endif
