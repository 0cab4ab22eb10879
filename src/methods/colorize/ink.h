/* What is paper and what is ink, in line art. */
#ifndef QD_METHODS_COLORIZE_INK_H
#define QD_METHODS_COLORIZE_INK_H

#include "methods/colorize/clusters.h"

typedef struct qd_ink {
    qd_colour paper; /* from 0 to 1 */
    /* The share of the paper's light that full ink takes away; 0 if the lines are all in alpha. */
    float darkness;
} qd_ink;

qd_ink qd_measure_ink(const qd_image *art);

/* How much of a pixel of that colour, from 0 to 1, is ink and not paper, whatever its alpha. */
float qd_ink_cover(const qd_ink *ink, qd_colour colour);

/* The same of a pixel, with its alpha. */
float qd_ink_at(const qd_ink *ink, const qd_image *art, int x, int y);

/* Whether the pixel has enough ink to hold a fill back. */
bool qd_is_line(const qd_ink *ink, const qd_image *art, int x, int y);

#endif
