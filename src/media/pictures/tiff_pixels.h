/* The pixels of a TIFF's current page. */
#ifndef QD_MEDIA_PICTURES_TIFF_PIXELS_H
#define QD_MEDIA_PICTURES_TIFF_PIXELS_H

#include "media/pictures/codecs.h"
#include "media/pictures/tiff_stream.h"

/* Also finds whether they are signed, and takes the no-data value, unless that is NULL. */
qd_status qd_read_tiff_pixels(qd_reading *reading, TIFF *tiff, const double *nodata);

/* Whether its pixels have more samples than a picture's colours and alpha. */
bool qd_tiff_has_spare_samples(TIFF *tiff, bool wants_alpha);

#endif
