/* What ImageJ, OME and Python's tifffile say of a TIFF in its first page's description. */
#ifndef QD_MEDIA_PICTURES_TIFF_DESCRIPTION_H
#define QD_MEDIA_PICTURES_TIFF_DESCRIPTION_H

#include "media/pictures/codecs.h"
#include "media/pictures/tiff_stream.h"

/* The number that a text begins with, in any locale; NaN if there is none. */
double qd_tiff_number(const char *text);

/* The unit of the metadata's resolution, and its sides. */
void qd_tiff_read_calibration(TIFF *tiff, qd_metadata *metadata);

qd_page_axes qd_tiff_read_axes(TIFF *tiff);

/* As ImageJ does, for a stack whose channels take turns. */
void qd_tiff_describe_stack(TIFF *tiff, int channels, int slices, const qd_metadata *metadata);

#endif
