/* Drawing findings over a picture. */
#ifndef QD_CORE_SKETCH_H
#define QD_CORE_SKETCH_H

#include "core/levels.h"
#include "core/line.h"

typedef struct qd_sketch {
    qd_image picture; /* the caller's to free */
    qd_levels levels;
    double unit; /* of a mark's size, in pixels: more on a large picture */
} qd_sketch;

#define QD_RED ((const double[]){1, 0.15, 0.15})
#define QD_YELLOW ((const double[]){1, 0.93, 0.2})

/* Copies the image, in colour. */
qd_status qd_sketch_start(qd_context *context, const qd_image *image, qd_sketch *sketch);

/* `radius` is in units, and 0 gives a dot. A dark rim shows it on anything. */
void qd_sketch_ring(const qd_sketch *sketch, float x, float y, double radius,
                    const double colour[3]);

/* It has no rim, and is as opaque as it is strong. */
void qd_sketch_line(const qd_sketch *sketch, qd_line line, const double colour[3]);

#endif
