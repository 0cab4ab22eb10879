/* Telling the user why much of a pair did not match. */
#ifndef QD_METHODS_STEREO_REVIEW_H
#define QD_METHODS_STEREO_REVIEW_H

#include "methods/stereo/stereo.h"

/* Of a mask that is in memory. */
double qd_count_failed(const qd_frame *failed);

/* Gives a notice if the range is plainly too small, the pictures are swapped, or they are no pair.
 * `mask` is that of the result for that range, in memory. */
void qd_review_disparity(qd_context *context, qd_stereo_pair *pair, const qd_stereo_params *params,
                         qd_disparity_range range, const qd_frame *mask);

#endif
