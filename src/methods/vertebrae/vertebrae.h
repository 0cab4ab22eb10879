/* Finds the vertebrae in a front X-ray of a spine, at any scale and of either polarity. */
#ifndef QD_METHODS_VERTEBRAE_VERTEBRAE_H
#define QD_METHODS_VERTEBRAE_VERTEBRAE_H

#include "engine/frame.h"

/* On `gl` or, if that is NULL, on the CPU. Under the threshold, the spine has only its score. False
 * when the CPU is out of memory. */
bool qd_find_spine(qd_gl *gl, const qd_frame *picture, double threshold, qd_spine *spine);

#endif
