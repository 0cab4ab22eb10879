/* Whether the marks for `recolor` or `flat` are a painted copy, and one that can be read. */
#ifndef QD_METHODS_COLORIZE_COPIES_H
#define QD_METHODS_COLORIZE_COPIES_H

#include <stdbool.h>

#include "quadrille.h"

/* Whether the marks repeat much of the image, as a copy does even if it has transparent pixels. */
bool qd_repeats_image(const qd_image *image, const qd_image *marks);

/* Fails if the differences from the image are not paint. */
qd_status qd_check_copy(qd_context *context, const qd_image *image, const qd_image *copy,
                        const qd_colorize_params *params);

#endif
