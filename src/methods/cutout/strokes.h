/* Strokes as people save them, and as a cut takes them: a byte for each pixel, 0 or a qd_stroke. */
#ifndef QD_METHODS_CUTOUT_STROKES_H
#define QD_METHODS_CUTOUT_STROKES_H

#include "engine/frame.h"

/* From a layer or a painted copy, both in memory. `box` gets the yellow rectangle, or no width. */
qd_status qd_find_strokes(qd_context *context, const qd_frame *photo, const qd_image *painted,
                          qd_image *strokes, qd_box *box);

/* The way back, to a layer of that size. `strokes` may be empty, and the box may have no width. */
qd_status qd_strokes_layer(qd_context *context, const qd_image *strokes, qd_box box, int width,
                           int height, qd_image *layer);

/* A round brush, through points that are pairs of x and y. */
void qd_paint_stroke(const qd_image *strokes, qd_stroke kind, const double *points, int count,
                     double radius);

#endif
