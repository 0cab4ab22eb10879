/* Counting a frame's colours for BIC. */
#ifndef QD_METHODS_DESCRIBE_BIC_H
#define QD_METHODS_DESCRIBE_BIC_H

#include "engine/frame.h"

enum { QD_BIC_BINS = 128 };

/* Adds to the counts, on `gl` or, if that is NULL, on the CPU. False when out of memory. */
bool qd_bic_count(const qd_gl *gl, const qd_frame *frame, int64_t counts[QD_BIC_BINS]);

/* A copy of a photo's or a video's descriptor. */
qd_status qd_descriptor_array(qd_context *context, const float *descriptor, int length,
                              qd_array *array);

#endif
