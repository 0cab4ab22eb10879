/* Picture files that the library cannot write itself. Images are packed 8-bit RGB, unless said. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include <tiffio.h>

#include "core/random.h"
#include "quadrille.h"

/* RGBA too. */
void save_webp(const char *path, const qd_image *image);
void save_tga(const char *path, const qd_image *image);

/* Of one pixel, which is red in the first frame. */
void save_gif(const char *path, int frames);

/* Adds an EXIF block to a JPEG or a PNG. */
void add_orientation(const char *path, int orientation);

/* Starts a.tif. */
TIFF *begin_tiff(const char *mode, int width, int height, int samples, int bits, int photometric);

/* Gives it GDAL's tag. */
void set_nodata_tag(TIFF *tiff, const char *value);

/* Writes the data, if any, as one strip, and closes it. */
void end_tiff(TIFF *tiff, void *data, size_t size);

/* `rest` is the header's dictionary after the type. Version 2 has a longer length than 1. */
void save_npy(const char *path, int version, const char *type, const char *rest, const void *data,
              size_t size);

/* Writes a copy of the file as "mutant", with a few bytes changed, and now and then cut. */
void save_mutant(const char *path, qd_random *random);

/* A context that leaves its last notice in `notice`. */
qd_context *listening_context(char notice[256]);

#endif
