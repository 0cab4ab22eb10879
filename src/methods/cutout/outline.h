/* A rectangle that a person has drawn, in 8-bit grey where each kind of paint has a value. */
#ifndef QD_METHODS_CUTOUT_OUTLINE_H
#define QD_METHODS_CUTOUT_OUTLINE_H

#include "quadrille.h"

/* Its outer extent; of no width if the pixels of that value are no rectangle's outline. */
qd_box qd_find_outline(const qd_image *kinds, uint8_t value);

/* Zeroes other paint along that outline, unless it goes on away from it. */
void qd_clear_specks_by(qd_box box, uint8_t value, const qd_image *kinds);

#endif
