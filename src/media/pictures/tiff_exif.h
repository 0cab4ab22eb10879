/* EXIF in a TIFF, which has no block of it, but tags and directories among its own. */
#ifndef QD_MEDIA_PICTURES_TIFF_EXIF_H
#define QD_MEDIA_PICTURES_TIFF_EXIF_H

#include "media/pictures/codecs.h"
#include "media/pictures/tiff_stream.h"

/* Of the current page. False when out of memory. */
bool qd_tiff_read_exif(qd_reading *reading, TIFF *tiff);

/* Call it on a little-endian TIFF of which only the header is written. False when out of memory. */
bool qd_tiff_write_exif(TIFF *tiff, FILE *stream, qd_bytes exif);

#endif
