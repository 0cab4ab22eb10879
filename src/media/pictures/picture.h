/* Loading and saving pictures, beyond what quadrille.h offers. */
#ifndef QD_MEDIA_PICTURES_PICTURE_H
#define QD_MEDIA_PICTURES_PICTURE_H

#include "platform/input.h"
#include "platform/output.h"

enum { QD_JPEG_QUALITY = 95 };

/* As qd_image_load_with(), of a file that is in memory. */
qd_status qd_image_decode(qd_context *context, qd_bytes file, qd_image *image,
                          qd_metadata **metadata);

/* As qd_image_load_with(), from an open file. */
qd_status qd_image_read(qd_context *context, const qd_source *file, const qd_load_params *params,
                        qd_image *image, qd_metadata **metadata);

/* Where a TIFF's pages are. It starts empty, and `offsets` is to be freed with free(). */
typedef struct qd_page_list {
    uint64_t *offsets;
    int count;
} qd_page_list;

/* As qd_image_load_with(). The first call fills `pages`, which saves later calls on the same file a
 * walk through all of it. */
qd_status qd_image_load_page(qd_context *context, const char *path, const qd_load_params *params,
                             qd_page_list *pages, qd_image *image, qd_metadata **metadata);

/* Gives a notice of each part of the metadata that a video of such frames loses. */
void qd_mention_video_losses(qd_context *context, const char *path, const qd_image *frame,
                             const qd_save_params *params);

/* As qd_image_save_with(), but among `drafts` unless that is NULL. */
qd_status qd_image_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_image *image, const qd_save_params *params);

/* Writes a PNG as qd_write_new_file() does. */
qd_status qd_image_write_new(qd_context *context, qd_drafts *drafts, const char *stem,
                             const qd_image *image, const qd_save_params *params, char *path);

/* By its first bytes, which tell all formats but TGA. */
bool qd_looks_like_picture(const char *path);
bool qd_looks_like_tiff(const char *path);
bool qd_is_tiff(const qd_source *file);

/* Its pixels by its header, or 0 if that takes more than a glance. */
double qd_guess_pixels(const char *path);

/* What a picture needs of its format. The last two include exactness. */
typedef enum qd_need { QD_NEED_NOTHING, QD_NEED_EXACT, QD_NEED_ALPHA, QD_NEED_16_BITS } qd_need;

/* Fails as qd_image_save() would for the extension, or if the format falls short. */
qd_status qd_check_picture_name(qd_context *context, const char *path, qd_need need);

/* Likewise for an output with a `fixed_point`, which needs floats or 16 bits. */
qd_status qd_check_fixed_point_name(qd_context *context, const char *path);

#endif
