/* What a back end does for stereo.c. Costs are whole numbers, and disparities multiples of 1/256,
 * so both back ends give the same result. glsl/stereo/model.glsl has the same constants. */
#ifndef QD_METHODS_STEREO_STEPS_H
#define QD_METHODS_STEREO_STEPS_H

#include "methods/stereo/stereo.h"

enum {
    QD_STEREO_WHITE = 1020, /* of a picture's channel: a byte's values, with two more bits */

    QD_STEREO_BLOCK = 8,   /* the side of a square of pixels that share their candidates */
    QD_STEREO_WINDOW = 16, /* consecutive labels, from a multiple of four */
    QD_STEREO_CANDIDATES = 2 * QD_STEREO_WINDOW,
    QD_STEREO_SEGMENT = 4, /* blocks that share a path */
    QD_STEREO_LEAD_IN = 1, /* blocks before the segment, where that path starts */

    /* Where each part of the matching cost saturates. Chroma counts a quarter. */
    QD_STEREO_CENSUS_LIMIT = 20,
    QD_STEREO_GRADIENT_LIMIT = 10,
    QD_STEREO_CHROMA_LIMIT = 16,
    QD_STEREO_OUTSIDE_COST = 20, /* of a match beyond the other picture's border */
    QD_STEREO_MOST_COST = 47,    /* so that a cost and the highest penalty fit in a byte */

    /* The contrast, of 255, at which a jump costs least, which is an eighth of its full penalty. */
    QD_STEREO_FULL_CONTRAST = 24,

    QD_STEREO_FILL_REACH = 1024,    /* pixels along a row, each way */
    QD_STEREO_MEDIAN_STRIDE = 3,    /* between its five samples */
    QD_STEREO_MEDIAN_CONTRAST = 40, /* at which a sample's weight is least */
    QD_STEREO_MEAN_STRIDE = 2,      /* between its seven */

    QD_STEREO_FIT_RADIUS = 3,   /* of the window that corrects a fraction */
    QD_STEREO_FIT_DAMPING = 200 /* which leaves a plain window's as it is */
};

typedef enum qd_axis { QD_ALONG_ROWS, QD_ALONG_COLUMNS } qd_axis;

/* The work on one level of the pyramid. */
typedef struct qd_matching {
    qd_gl *gl;
    const qd_stereo_params *params;
    const qd_stereo_level *level;
    int width, height;
    int first, count;          /* of the level's disparities */
    qd_frame coarse[QD_VIEWS]; /* the disparities of the level above; empty at the top */
    qd_frame chosen[QD_VIEWS]; /* those of least energy, before the check */
    qd_stereo_buffer features[QD_VIEWS];
    qd_stereo_buffer windows, beliefs; /* of one view at a time */
} qd_matching;

/* A step reserves the buffer that it fills, and returns false when the CPU is out of memory. Frames
 * are reserved for it. */
typedef struct qd_stereo_steps {
    bool (*load)(qd_gl *gl, const qd_frame *frame, bool as_grey, qd_stereo_level *level, int view);
    bool (*halve)(qd_gl *gl, const qd_stereo_level *fine, qd_stereo_level *coarse, int view);
    bool (*describe)(qd_matching *self, int view);      /* fills `features` */
    bool (*place_windows)(qd_matching *self, int view); /* `windows` */
    bool (*sweep_rows)(qd_matching *self, int view);    /* `beliefs` */
    bool (*sweep_columns)(qd_matching *self, int view); /* `chosen` */
    /* Marks the pixels that the other view contradicts, and fills them from the farther side. */
    bool (*check)(const qd_matching *self, int view, const qd_disparity_map *map);
    bool (*median)(const qd_matching *self, int view, qd_axis axis, const qd_frame *from,
                   const qd_frame *to);
    bool (*mean)(qd_axis axis, const qd_frame *from, const qd_frame *to);
    bool (*refine)(const qd_matching *self, qd_disparity_map *map); /* the left view's fractions */
} qd_stereo_steps;

extern const qd_stereo_steps qd_stereo_gl_steps, qd_stereo_cpu_steps;

/* Which way a view's matches lie in the other. */
static inline int qd_match_direction(int view)
{
    return view == QD_LEFT ? -1 : 1;
}

static inline int qd_stereo_blocks(int pixels)
{
    return qd_divide_up(pixels, QD_STEREO_BLOCK);
}

#endif
