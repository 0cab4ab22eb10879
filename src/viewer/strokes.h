/* What is painted on a picture, as a list of edits that can be undone and redone. */
#ifndef QD_VIEWER_STROKES_H
#define QD_VIEWER_STROKES_H

#include <stdbool.h>

#include "viewer/camera.h"

typedef enum edit_kind {
    EDIT_PAINT, /* this and the next are points of a stroke */
    EDIT_ERASE,
    EDIT_BOX,    /* sets the cut-out's box */
    EDIT_REPLACE /* puts a layer and a box, which may both be empty, in place of all before it */
} edit_kind;

/* Lengths are in the picture's pixels. */
typedef struct edit {
    edit_kind kind;
    bool continues; /* the stroke of the edit before it, and is undone with that */
    double x, y, radius;
    uint32_t colour; /* 0xRRGGBB */
    box bounds;      /* in whole pixels, within the picture; empty for no box */
    qd_image layer;  /* 8-bit RGBA */
    int serial;      /* given by strokes_add(), and never used again */
} edit;

/* Starts zeroed. */
typedef struct strokes {
    edit *edits;
    int count, total, room; /* those from `count` up to `total` are undone */
    int last_serial, saved_serial;
    int width, height; /* of the picture */
} strokes;

/* Takes over the edit's layer, and forgets what was undone. False when out of memory. */
bool strokes_add(strokes *self, const qd_image *picture, edit next);

/* Each is false if there is nothing to undo or redo. */
bool strokes_undo(strokes *self);
bool strokes_redo(strokes *self);
void strokes_free(strokes *self);

/* Tells each state of the strokes from all others; 0 before the first edit. */
int strokes_serial(const strokes *self);

/* The index of the first edit that still has an effect. */
int strokes_first(const strokes *self);

box strokes_box(const strokes *self);
bool strokes_are_empty(const strokes *self);
bool strokes_are_unsaved(const strokes *self);

#endif
