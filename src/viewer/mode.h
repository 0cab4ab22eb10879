/* The viewer's modes. A method brings one file that fills in a `method`, and rows in modes.c. */
#ifndef QD_VIEWER_MODE_H
#define QD_VIEWER_MODE_H

#include "frontend.h"

/* A parameter that a pair of keys steps through. */
typedef struct knob {
    const char *param, *label, *hint;
    int less, more;      /* the keys */
    const double *stops; /* rising; NULL steps by 1 */
    int stop_count;
    void (*adjust)(qd_any_params *params); /* moves others along with it; or NULL */
} knob;

enum { LOOK_CLASSES, LOOK_OUTLINES = 2 }; /* of viewer/labels.frag */
enum {
    LOOK_GREY,
    LOOK_CUTOUT,
    LOOK_DIMMED,
    LOOK_LINES,
    LOOK_COLOURS,
    LOOK_PHOTO
}; /* of viewer/map.frag */

/* A job's current result, ready to draw. */
typedef struct result {
    unsigned texture;   /* the job's own */
    const char *shader; /* NULL for the method's usual one */
    int look;           /* which of the shader's ways to draw */
    qd_line *lines;     /* over the picture; to be freed */
    int line_count;
    int colour_count;
    float colours[QD_MAX_CLASSES][3]; /* 0-1, also shown as the legend */
    bool stretched;                   /* whether the colours follow the photo's display range */
} result;

/* What a job starts from. */
typedef struct inputs {
    const qd_image *image;
    const qd_image *strokes;  /* an RGBA layer, for a method that paints */
    const qd_image *previous; /* its last result on this image, or NULL */
    int view;
} inputs;

enum { MAX_KNOBS = 3, MAX_VIEWS = 6, MAX_MODES = 9 };

typedef struct method {
    const char *command;
    const qd_param_table *table;
    const char *shader; /* draws a result; it includes viewer/frame.glsl */
    bool paints;        /* whether the mouse paints strokes for it */
    /* Each view is then a command of its own, whose result is no single picture to save. */
    bool needs_video;
    /* The most pixels of a preview, on a software renderer and on a GPU: few enough to keep the
     * window lively. */
    int most_pixels[2];
    const char *views[MAX_VIEWS];
    knob knobs[MAX_KNOBS];
    qd_status (*create)(qd_context *context, const inputs *given, const qd_any_params *params,
                        qd_job **job);
    /* For a video's next frame, if it goes on from the last, which it may give back; or NULL. */
    qd_status (*follow)(qd_job *last, const qd_image *frame, qd_job **job);
    /* Cuts a run down to the few iterations that use all of its shaders, and clears the
     * parameters that have no bearing on those. */
    void (*shorten)(qd_any_params *params);
    /* A further result with shaders of its own, to rehearse; or NULL. */
    qd_status (*afterwards)(qd_job *job, qd_image *image);
    /* `shown` starts zeroed. */
    qd_status (*present)(qd_job *job, int view, result *shown);
} method;

typedef struct mode {
    const char *name; /* in the names of saved files */
    const char *title;
    const method *method;
    const char *fixed[2][2]; /* the parameters that make it this mode, with their values */
} mode;

/* Key 1 chooses the first. */
extern const mode modes[];
extern const int mode_count;

extern const method segment_method, colorize_method, saliency_method, edges_method, motion_method;

#endif
