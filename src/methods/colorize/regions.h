/* The regions between the lines of line art, with small gaps in the lines closed. */
#ifndef QD_METHODS_COLORIZE_REGIONS_H
#define QD_METHODS_COLORIZE_REGIONS_H

#include "methods/colorize/ink.h"

enum { QD_ON_LINE = -1 };

/* Both arrays are indexed by pixel, at y * width + x. A region is named by one of its pixels. */
typedef struct qd_regions {
    int *names;       /* of each pixel's region, or QD_ON_LINE */
    bool *has_stroke; /* by name */
} qd_regions;

/* False when out of memory. Needs freeing either way. */
bool qd_regions_find(const qd_image *art, const qd_ink *ink, const qd_image *layer,
                     qd_regions *regions);
void qd_regions_free(qd_regions *regions);

#endif
