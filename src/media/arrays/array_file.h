/* Loading and saving volumes and bands, beyond what quadrille.h offers. */
#ifndef QD_MEDIA_ARRAYS_ARRAY_FILE_H
#define QD_MEDIA_ARRAYS_ARRAY_FILE_H

#include "platform/output.h"

/* Whether it holds more than a picture can: it is NIfTI, or has more channels. A pipe cannot be
 * looked into, and does not. */
bool qd_looks_like_array(const char *path, bool wants_alpha);

/* As qd_array_load(), from one open file. The metadata is always made. */
qd_status qd_array_read(qd_context *context, const qd_source *file, const qd_load_params *params,
                        qd_array *array, qd_metadata **metadata);

/* Gives a notice unless two files have their pixels in the same places. */
void qd_mention_disagreement(qd_context *context, const char *path, const qd_metadata *metadata,
                             const qd_metadata *first);

/* Replaces such an array by a part of each slice, given as x, y, width and height. */
qd_status qd_array_crop(qd_context *context, const int box[4], qd_array *array,
                        qd_metadata *metadata);

/* Fails as qd_array_save() would for a volume of that name. */
qd_status qd_check_volume_name(qd_context *context, const char *path);

/* As qd_array_save(), but among `drafts` unless that is NULL. */
qd_status qd_array_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_array *array, const qd_save_params *params);

/* Likewise as qd_write_new_file() does, for a name that a volume can go to. */
qd_status qd_array_write_new(qd_context *context, qd_drafts *drafts, const char *wanted,
                             const qd_array *array, const qd_save_params *params, char *path);

#endif
