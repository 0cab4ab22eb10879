/* NumPy's .npy files. */
#ifndef QD_MEDIA_ARRAYS_NPY_H
#define QD_MEDIA_ARRAYS_NPY_H

#include "platform/input.h"

#define QD_NPY_MAGIC "\x93NUMPY"
enum { QD_NPY_FIRST_BYTE = 0x93 };

/* An array of numbers or booleans, in either byte order and either layout. float16 becomes floats.
 * The stream has `size` bytes. */
qd_status qd_read_npy(qd_context *context, FILE *stream, size_t size, qd_array *array);

/* Its type and its shape alone, which goes into `shape`. */
qd_status qd_peek_npy(qd_context *context, FILE *stream, int64_t shape[4], qd_array *array);

/* A square of float32 or float64, with no copy beside it. Free it even after a failure. */
qd_status qd_read_npy_matrix(qd_context *context, FILE *stream, qd_matrix *matrix);

/* For an array of that type and shape, whose packed values are to follow. */
void qd_write_npy_header(FILE *stream, const qd_array *like);

/* The array is packed. */
void qd_write_npy(FILE *stream, const qd_array *array);

/* Packed floats, height x width x pairs of a real and an imaginary part, as complex64. One pair has
 * no dimension of its own. */
void qd_write_complex_npy(FILE *stream, const qd_array *pairs);

/* By its extension. */
bool qd_is_npy_name(const char *path);

#endif
