/* Stereo in the plainest serial C. */
#ifndef TESTS_ORACLE_STEREO_H
#define TESTS_ORACLE_STEREO_H

#include "quadrille.h"

/* Of opaque 8-bit pictures with the same channels, for a range that is given and lies within their
 * width. Fills in a disparity and a byte for each pixel. */
void oracle_stereo(const qd_image *left, const qd_image *right, const qd_stereo_params *params,
                   float *disparity, uint8_t *failed);

#endif
