/* Disparity as a picture. */
#ifndef QD_METHODS_STEREO_COLOURS_H
#define QD_METHODS_STEREO_COLOURS_H

#include "methods/stereo/stereo.h"

/* Fills 8-bit RGB on the disparity's device: blue at the start of the range, and red at its end.
 * A NULL range is that of the disparities, without the outermost hundredth at each end. */
void qd_paint_disparity(const qd_frame *disparity, const qd_disparity_range *range,
                        const qd_frame *picture);

#endif
