/* The viewer's modes, as data: which method runs, what is shown of it, and what the keys change. */
#ifndef QD_VIEWER_MODE_H
#define QD_VIEWER_MODE_H

#include <stdbool.h>

#include "quadrille.h"

/* A parameter that a pair of keys steps through. */
typedef struct knob {
    const char *param, *label;
    const double *stops; /* NULL for round numbers */
    int stop_count;
    const char *half; /* a parameter that is kept at half of this one, or NULL */
} knob;

/* How an output is drawn. glsl/viewer/frame.glsl has the same list. */
typedef enum look {
    LOOK_COLOURS,
    LOOK_PHOTO,
    LOOK_LAYER,
    LOOK_FIELD,
    LOOK_CUTOUT,
    LOOK_DIMMED,
    LOOK_LINES,
    LOOK_COLORIZED,
    LOOK_STROKES,
    LOOK_DOUBT,
    LOOK_CLASS_MEANS, /* from here on, the output holds labels */
    LOOK_CLASS_HUES,
    LOOK_OUTLINES
} look;

/* Each string but the title may be NULL. */
typedef struct mode_view {
    const char *title, *output;
    look look;
    const char *model;          /* the output whose classes make the legend */
    const char *points, *graph; /* tables that are drawn over the picture */
    const char *final_output;   /* replaces `output` once the run ends: it is slow to make */
    const char *method;         /* runs, with its defaults, in place of the mode's */
} mode_view;

enum { ARROW_KNOB, BRACKET_KNOB, KNOBS };
enum { MAX_VIEWS = 8, MAX_FIXED = 2, MAX_WARMUP = 10, NUMBERED_MODES = 10 };

/* The key of each numbered mode. */
#define MODE_KEYS "123456789B"

typedef struct mode {
    const char *name; /* in the names of saved files */
    const char *title, *method;
    qd_setting fixed[MAX_FIXED]; /* the parameters that make it this mode */
    const char *points_method;   /* runs beside the mode's, and gives the views' points; or NULL */
    const char *stage;           /* replaces the report's, or NULL */
    bool paints;                 /* whether the mouse paints strokes for it */
    /* Of the command, if the mode needs a video and so has no single picture to save; or NULL. */
    const char *video_arguments;
    int most_pixels[2]; /* of a preview that stays lively: on a software renderer, and on a GPU */
    mode_view views[MAX_VIEWS];
    knob knobs[KNOBS];
    /* These cut a run down to the few iterations that use all of its shaders, and fix the
     * parameters that have no bearing on those. */
    qd_setting warmup[MAX_WARMUP];
} mode;

/* The numbered modes, and then a plain one for each other method that makes a picture of a
 * picture. To be freed; NULL when out of memory. */
mode *modes_create(int *count);

/* The output that is a job's picture, or NULL. */
const qd_port *picture_output(const qd_method *method);

#endif
