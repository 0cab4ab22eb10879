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
    LOOK_CUTOUT_HINTS,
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

/* The output of a run that has ended, or NULL. */
static inline const char *view_output(const mode_view *view)
{
    return view->final_output ? view->final_output : view->output;
}

/* A parameter that a key turns on and off. A mode's switches exclude each other. */
typedef struct mode_switch {
    int key;
    const char *param, *label;
} mode_switch;

/* What a mode's strokes mean. Each picture has strokes of each kind. */
typedef enum painting { PAINTS_NOTHING, PAINTS_COLOURS, PAINTS_HINTS, PAINTINGS } painting;

typedef enum tool_action { TOOL_BRUSH, TOOL_ERASER, TOOL_BOX, TOOL_EYEDROPPER } tool_action;

typedef struct tool {
    int key;
    const char *label;
    tool_action action;
    uint32_t colour; /* of a brush; 0 for the one that the user has chosen */
} tool;

enum { ARROW_KNOB, BRACKET_KNOB, KNOBS };
enum { MAX_VIEWS = 8, MAX_FIXED = 2, MAX_WARMUP = 10, MAX_SWITCHES = 2, MAX_TOOLS = 6 };
enum { NUMBERED_MODES = 10 };

typedef struct mode {
    int key;          /* or 0 */
    const char *name; /* for --mode, and in the names of saved files */
    const char *title, *method;
    qd_setting fixed[MAX_FIXED]; /* the parameters that make it this mode */
    const char *points_method;   /* runs beside the mode's, and gives the views' points; or NULL */
    const char *stage;           /* replaces the report's, or NULL */
    const char *short_title;     /* for the panel's list, or NULL */
    bool needs_video;
    bool takes_pair;    /* its second input, or frame, is the second file of a pair in the list */
    bool defers_finals; /* its views' final outputs are made in the background */
    painting paints;
    /* Of a mode that paints: the method's input and output, the viewer's flag, and the suffix of
     * the strokes' file. */
    const char *strokes;
    tool tools[MAX_TOOLS];
    mode_switch switches[MAX_SWITCHES];
    int most_pixels[2]; /* of a preview that stays lively: on a software renderer, and on a GPU */
    mode_view views[MAX_VIEWS];
    knob knobs[KNOBS];
    /* These cut a run down to the few iterations that use all of its shaders, and fix the
     * parameters that have no bearing on those. */
    qd_setting warmup[MAX_WARMUP];
} mode;

/* The numbered modes, a plain one for each other method that makes a picture of a picture, the
 * cut-out, and last those that take a pair. To be freed; NULL when out of memory. */
mode *modes_create(int *count);

/* The first view that has the same final output as that one. */
int first_with_final_output(const mode *self, int view);

/* The output that is a job's picture, or NULL. */
const qd_port *picture_output(const qd_method *method);

#endif
