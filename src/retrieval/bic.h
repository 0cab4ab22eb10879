/* Counting a frame's colours for BIC. */
#ifndef QD_RETRIEVAL_BIC_H
#define QD_RETRIEVAL_BIC_H

#include "frame/frame.h"

enum { QD_BIC_BINS = 128 };

/* Adds to the counts, on OpenGL if the frame is there. False when out of memory. */
bool qd_bic_count(const qd_frame *frame, int64_t counts[QD_BIC_BINS]);

#endif
