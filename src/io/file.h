/* Reading whole files, and writing them so that they appear whole or not at all. */
#ifndef QD_IO_FILE_H
#define QD_IO_FILE_H

#include <stdio.h>

#include "quadrille.h"

typedef struct qd_bytes {
    char *data; /* to be freed with free() */
    size_t size;
} qd_bytes;

qd_status qd_read_file(qd_context *context, const char *path, qd_bytes *bytes);

/* Need not check its writes: the stream's error flag is checked afterwards. */
typedef qd_status (*qd_write_fn)(qd_context *context, FILE *stream, const void *content);

/* Writes beside `path`, then renames. */
qd_status qd_write_file(qd_context *context, const char *path, qd_write_fn write,
                        const void *content);

/* Likewise, but never over an existing file: to STEM.EXT, or else STEM-2.EXT, and so on. `path`
 * has room for PATH_MAX bytes, and receives the name on success. */
qd_status qd_write_new_file(qd_context *context, const char *stem, const char *extension,
                            qd_write_fn write, const void *content, char *path);

/* A qd_write_fn for a qd_bytes. */
qd_status qd_write_bytes(qd_context *context, FILE *stream, const void *bytes);

/* Fails as qd_write_file() would for want of a folder or a permission, but writes nothing. */
qd_status qd_check_writable(qd_context *context, const char *path);

/* Puts the file's name before the context's error, if `status` is a failure. */
qd_status qd_name_file(qd_context *context, const char *path, qd_status status);

#endif
