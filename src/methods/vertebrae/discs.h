/* The discs along a straightened spine, and the vertebrae between them. */
#ifndef QD_METHODS_VERTEBRAE_DISCS_H
#define QD_METHODS_VERTEBRAE_DISCS_H

#include "methods/vertebrae/curve.h"
#include "quadrille.h"

/* A curve goes on for so many knots beyond the picture, where a disc may lie unseen. */
enum { QD_UNSEEN_ROWS = 14 };

/* The curve has a knot for each profile. Fills in all of the spine but its Cobb angle, and returns
 * false when out of memory. */
bool qd_chain_discs(const float *profiles, const qd_curve *curve, qd_spine *spine);

#endif
