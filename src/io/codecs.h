/* The picture formats. Writers are qd_write_fns whose content is a qd_image. */
#ifndef QD_IO_CODECS_H
#define QD_IO_CODECS_H

#include <stdbool.h>

#include "io/file.h"

/* Reads the next PBM, PGM, PPM or PAM picture of a stream. */
qd_status qd_read_pnm(qd_context *context, FILE *stream, qd_image *image);
/* PNG, JPEG, BMP, GIF or TGA. */
qd_status qd_read_stb(qd_context *context, qd_bytes file, qd_image *image);

qd_status qd_write_png(qd_context *context, FILE *stream, const void *image);  /* no floats */
qd_status qd_write_tiff(qd_context *context, FILE *stream, const void *image); /* any image */
qd_status qd_write_pnm(qd_context *context, FILE *stream, const void *image);  /* nor alpha */
qd_status qd_write_jpeg(qd_context *context, FILE *stream, const void *image); /* packed bytes */
qd_status qd_write_bmp(qd_context *context, FILE *stream, const void *image);  /* packed bytes */

/* What a picture needs of its format. The last two include exactness. */
typedef enum qd_need { QD_NEED_NOTHING, QD_NEED_EXACT, QD_NEED_ALPHA, QD_NEED_16_BITS } qd_need;

/* Fails as qd_image_save() would for the extension, or if the format falls short. */
qd_status qd_check_picture_name(qd_context *context, const char *path, qd_need need);

/* Decodes a picture file that is in memory. */
qd_status qd_image_decode(qd_context *context, qd_bytes file, qd_image *image);

#endif
