/* Labels to start from: for every pixel, or for a few strokes that the classes are learnt from. */
#ifndef QD_METHODS_SEGMENT_START_H
#define QD_METHODS_SEGMENT_START_H

#include "methods/segment/gaussian.h"

typedef struct qd_stroke_pixel {
    qd_voxel at; /* in the lattice */
    int label;
} qd_stroke_pixel;

/* It starts zeroed, and `strokes` is to be freed. */
typedef struct qd_start {
    int classes;                     /* 0 if there is no start */
    uint8_t numbers[QD_MAX_CLASSES]; /* that callers know them by */
    qd_stroke_pixel *strokes;        /* NULL if every pixel has a label */
    size_t stroke_pixels;
    bool is_mostly_zero; /* so that 0 may have been meant as no label */
    bool has_lost_class; /* whose strokes are all on pixels that take no part */
} qd_start;

/* Of so many classes, each known by its own number. */
qd_start qd_plain_start(int classes);

/* Gives the lattice's sites the labels of an 8-bit grey map, where QD_NO_LABEL counts as 0. */
qd_status qd_lay_start(qd_context *context, const qd_raster *map, qd_lattice *lattice);

typedef struct qd_start_rule {
    int unlabeled;
    int classes;                /* that there must be; or 0 */
    const qd_band_model *model; /* or NULL; with one, the map need not have them all */
} qd_start_rule;

/* Likewise for a map in which each value or colour is a class, and some pixels may have none. */
qd_status qd_start_read(qd_context *context, const qd_raster *map, qd_start_rule rule,
                        qd_lattice *lattice, qd_start *start);

/* Adds to the lattice's costs, which are in memory, so that the strokes keep their labels. */
void qd_pin_strokes(const qd_start *start, const qd_lattice *lattice);

void qd_learn_from_strokes(const qd_start *start, const qd_pixels *pixels,
                           const double *level_steps, qd_covariance covariance,
                           qd_classes *classes);

#endif
