/* The work on pixels, which each back end does in its own way. */
#ifndef QD_METHODS_VERTEBRAE_STEPS_H
#define QD_METHODS_VERTEBRAE_STEPS_H

#include "engine/frame.h"

/* Lengths are in pixels of the level or the strip. glsl/vertebrae/sizes.glsl has the same. */
enum {
    QD_RIDGE_WINDOW = 4, /* the radius of the means on a level */
    QD_RIDGE_NARROWEST = 4,
    QD_RIDGE_WIDEST = 8, /* half widths */
    QD_STRIP_WINDOW = 8,
    QD_WALL_HALF = 16, /* half the spine's width, in a strip that is twice as wide as the spine */
    QD_WALL_COLUMNS = 4 * QD_WALL_HALF + 1,
    QD_WALL_STRIDE = 4,
    QD_DISC_HALF = 24, /* the same for the strip in which discs are sought */
    QD_PLATE_HALF = 17,
    QD_PEDICLE_FIRST = 14,
    QD_PEDICLE_END = 24,
    QD_RIB_FIRST = 28,
    QD_RIB_END = 44,
    QD_TILTS = 9
};

enum { QD_MAX_LEVELS = 12, QD_MAX_STRIPS = 12 };

#define QD_LEAN_COSINE 0.894427F /* of a ridge that leans by half a column a row */
#define QD_BAR_WEIGHT 0.4F
#define QD_TILT_STEP 0.06F /* in rows a column */

/* The columns of a profile. Each is a mean of the gradient along the spine: first across its middle
 * at each tilt, and then over two bands on both sides. */
enum { QD_PEDICLES = QD_TILTS, QD_RIBS, QD_PROFILE_COLUMNS };

/* In pixels of a level: a row's middle, and the way from one column to the next. */
typedef struct qd_strip_row {
    float x, y, dx, dy;
} qd_strip_row;

/* A part of a level, straightened. */
typedef struct qd_strip {
    const qd_frame *level;
    float polarity; /* 1 if bone is bright, and -1 if it is dark */
    int half, count;
    qd_strip_row *rows;
    float *measured; /* the caller's room for what a step finds */
} qd_strip;

/* Gradients are divided by their mean length nearby. The steps return false when out of memory. */
typedef struct qd_vertebrae_steps {
    /* Fills a level with means over areas of the picture's luma, or of a finer level. */
    bool (*shrink)(const qd_frame *from, bool is_picture, const qd_frame *level);
    /* Two values for each pixel of each level: how well it lies between the two sides of a bright
     * band, and of a dark one. Thin bars across the band add to both. */
    bool (*ridges)(const qd_frame *levels, int count, float *const *scores);
    /* For every QD_WALL_STRIDE'th row, the gradient across the strip, averaged along it. */
    bool (*walls)(const qd_strip *strips, int count);
    /* A profile for each row. */
    bool (*profiles)(const qd_strip *strips, int count);
} qd_vertebrae_steps;

extern const qd_vertebrae_steps qd_vertebrae_cpu, qd_vertebrae_gl;

#endif
