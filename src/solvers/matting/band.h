/* The pixels that matting works on, as a list: the unknown ones, and those within two of them. */
#ifndef QD_SOLVERS_MATTING_BAND_H
#define QD_SOLVERS_MATTING_BAND_H

#include <stdbool.h>

#include "quadrille.h"

/* The values of a trimap. An unknown pixel's says which side of the mask it is on. */
enum { QD_KNOWN_OUT = 0, QD_UNKNOWN_OUT = 127, QD_UNKNOWN_IN = 128, QD_KNOWN_IN = 255 };

static inline bool qd_is_unknown(uint8_t value)
{
    return value != QD_KNOWN_OUT && value != QD_KNOWN_IN;
}

/* The list is in raster order, so a pixel's left and right neighbours are next to it, wherever they
 * are needed. glsl/matting/band.glsl reads the same layout. */
typedef struct qd_band_entry {
    uint16_t x, y;
    uint32_t above, below; /* places in the list; the entry's own if there is no such pixel */
    uint16_t value;        /* of the trimap */
    uint8_t has_window;    /* 1 if its 3x3 window is in the list and holds an unknown pixel */
    uint8_t windows;       /* that hold it, if it is unknown */
} qd_band_entry;

/* The first and the last entry are padding. */
typedef struct qd_band {
    qd_band_entry *entries;
    int count;
    int depth; /* the most steps along a row or a column from an unknown pixel to a known one */
} qd_band;

/* Of the rows from `first` up to `end`. False when out of memory; free the entries either way. */
bool qd_band_create(const qd_image *trimap, int first, int end, qd_band *band);

#endif
