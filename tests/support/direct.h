/* Colorization by a plain banded Cholesky solve in double. It shares no code with the solver. */
#ifndef TESTS_DIRECT_H
#define TESTS_DIRECT_H

#include "quadrille.h"

/* The marks are the opaque pixels of an RGBA layer. Returns float RGB, clipped, and the energy. */
qd_image colorize_directly(const qd_image *gray, const qd_image *layer, double beta,
                           double *energy);

#endif
