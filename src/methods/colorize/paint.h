/* Finding the paint on a copy of a colour photo or of line art. */
#ifndef QD_METHODS_COLORIZE_PAINT_H
#define QD_METHODS_COLORIZE_PAINT_H

#include "quadrille.h"

/* As qd_find_marks() does for a copy, but with each stroke in one flat colour. */
qd_status qd_find_paint(qd_context *context, const qd_image *image, const qd_image *copy,
                        const qd_colorize_params *params, qd_image *layer);

#endif
