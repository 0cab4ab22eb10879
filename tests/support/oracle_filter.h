/* The image primitives as the plainest serial loops. Values are on the 0-255 scale. */
#ifndef TESTS_ORACLE_FILTER_H
#define TESTS_ORACLE_FILTER_H

#include "quadrille.h"

/* One sample of the filtered image, not yet rounded. Equalisation is for integer samples. */
double oracle_filtered(const qd_image *image, const qd_filter_params *params, int x, int y,
                       int channel);

/* The rest take packed 8-bit grey, and fill packed planes. They are the benchmarks' plain C too. */

/* By the recursion of Deriche's paper. */
void oracle_deriche(const qd_image *grey, double alpha, float *across, float *down);

/* With hysteresis, but not thinned. */
void oracle_edges(const qd_image *grey, const qd_edges_params *params, uint8_t *edges);

/* The measure where it has a peak, and 0 elsewhere. */
void oracle_corners(const qd_image *grey, const qd_corners_params *params, float *peaks);

#endif
