/* Checking, making and converting arrays in memory. */
#ifndef QD_CORE_ARRAY_H
#define QD_CORE_ARRAY_H

#include <stdbool.h>

#include "quadrille.h"

enum { QD_MAX_DIMENSIONS = 4 };

#define QD_SHAPE(...) ((const int64_t[]){__VA_ARGS__})

static inline bool qd_is_image_kind(qd_kind kind)
{
    return kind <= QD_KIND_FIELD;
}

size_t qd_array_count(const qd_array *array);
int64_t qd_array_stride(const qd_array *array, int dimension); /* in bytes */

/* Samples count in row order. They need not be aligned. */
double qd_array_value(const qd_array *array, size_t index);

/* Whether a caller's array can be read. `role` names it in the error. */
qd_status qd_check_array(qd_context *context, const qd_array *array, const char *role);

/* Makes an array for qd_array_free() round packed `data` from malloc(), and takes that over even on
 * failure. NULL data is out of memory. */
qd_status qd_array_adopt(qd_context *context, void *data, qd_sample sample, int dimensions,
                         const int64_t *shape, qd_array *array);

/* These hold doubles. A table starts as zeros. */
qd_status qd_table_create(qd_context *context, int rows, int columns, qd_array *table);
qd_status qd_scalar_create(qd_context *context, double value, qd_array *scalar);

/* An array in the image's memory, with no dimension for one channel. It points into `layout`,
 * which has two rows. (Declared as [2][3], it draws a false warning from GCC 11.) */
qd_array qd_image_as_array(const qd_image *image, int64_t (*layout)[3]);

/* The values packed, as floats, doubles or their own type. It is `array` itself if that is so
 * already; otherwise its data is a copy, for free(). */
qd_status qd_array_pack(qd_context *context, const qd_array *array, qd_sample sample,
                        qd_array *packed);

/* What stands for white, or for certainty, in that type. */
double qd_full_scale(qd_sample sample);

/* Likewise the array as an image. Labels keep their values, and a picture its white. */
qd_status qd_array_as_image(qd_context *context, const qd_array *array, bool is_labels,
                            const char *role, qd_image *image);

#endif
