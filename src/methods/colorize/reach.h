/* How far the strokes on a colour photo may reach: over the colours that they lie on. */
#ifndef QD_METHODS_COLORIZE_REACH_H
#define QD_METHODS_COLORIZE_REACH_H

#include "methods/colorize/clusters.h"

typedef enum qd_zone {
    QD_BEYOND, /* out of reach */
    QD_FRINGE, /* where the region's border may be */
    QD_WITHIN  /* joined to a stroke through colours like those under it */
} qd_zone;

/* A value of each for every pixel, at y * width + x. */
typedef struct qd_reach {
    qd_colour *tints; /* the photo's colours, in coordinates that shading moves little */
    uint8_t *zones;
    float *doubts; /* from 0 for a tint that lies under the stroke, to 1 at the fringe */
} qd_reach;

/* Whether the pixel has a mark that is not white. */
bool qd_is_coloured_mark(const qd_image *layer, int x, int y);

/* False when out of memory. Needs freeing either way. */
bool qd_reach_find(const qd_image *photo, const qd_image *layer, qd_reach *reach);
void qd_reach_free(qd_reach *reach);

#endif
