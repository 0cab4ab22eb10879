/* A bounded sample of a large image, for estimating its classes: small tiles from all over it, side
 * by side in a lattice of their own, with void between them. Tiles, unlike single pixels, keep the
 * neighbours that ICE needs. A volume's go through a few slices.
 *
 * Tiles can miss a small object, so far more single pixels, the probes, are kept to look for one.
 */
#ifndef QD_METHODS_SEGMENT_MOSAIC_H
#define QD_METHODS_SEGMENT_MOSAIC_H

#include "methods/segment/pixels.h"

typedef struct qd_mosaic {
    qd_lattice lattice;
    int tiles;       /* 0 if there is no mosaic */
    int replaced;    /* how many of them */
    qd_site *probes; /* only those that take part */
    qd_voxel *places;
    int probe_count;
} qd_mosaic;

/* Makes one of about so many pixels in each slice, unless the image has less than twice as many.
 * False when out of memory; it needs freeing even then. */
bool qd_mosaic_create(const qd_pixels *pixels, double size, qd_mosaic *mosaic);
void qd_mosaic_free(qd_mosaic *mosaic);

/* Replaces a tile by the one round that probe. The labels are then undefined. */
void qd_mosaic_include(qd_mosaic *mosaic, const qd_pixels *pixels, int probe);

/* The mosaic's sites that a probe stands for. */
double qd_mosaic_probe_weight(const qd_mosaic *mosaic);

#endif
