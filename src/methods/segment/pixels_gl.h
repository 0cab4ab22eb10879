/* What pixels.c does from memory, for an image that is only in its `source` texture. */
#ifndef QD_METHODS_SEGMENT_PIXELS_GL_H
#define QD_METHODS_SEGMENT_PIXELS_GL_H

#include "methods/segment/pixels.h"

/* Of the pixels that take part. The range is only that of a float image. */
typedef struct qd_pixel_summary {
    float low, high;
    bool has_colour;
} qd_pixel_summary;

qd_pixel_summary qd_pixels_gl_summary(const qd_pixels *pixels);

/* Makes the thresholds, from the offset and the scale. */
qd_status qd_pixels_gl_tabulate(qd_context *context, qd_pixels *pixels);

/* This one can do without `source`, once the lattice has its textures. */
void qd_pixels_gl_gather(const qd_pixels *pixels, const qd_voxel *voxels, int count,
                         qd_site *sites);

/* Says of each sample whether the rows that are `row_step` apart have it. */
void qd_pixels_gl_mark_levels(const qd_pixels *pixels, int row_step,
                              bool present[QD_SAMPLE_LEVELS]);

/* Into the lattice's textures of samples and labels. */
void qd_pixels_gl_pack(const qd_pixels *pixels);

#endif
