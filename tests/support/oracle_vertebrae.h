/* The search for vertebrae in plain, serial C, in doubles. */
#ifndef TESTS_ORACLE_VERTEBRAE_H
#define TESTS_ORACLE_VERTEBRAE_H

#include "quadrille.h"

/* The best chain in an 8-bit grey picture, whatever its score. qd_spine_free() releases it. */
void oracle_vertebrae(const qd_image *xray, qd_spine *best);

#endif
