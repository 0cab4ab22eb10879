/* zlib's own streams take a descriptor, which a file that came through a pipe no longer has. */
#include "platform/gzip.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS };

typedef struct filter {
    FILE *packed;
    z_stream z;
    bool is_between_members;
    unsigned char buffer[1 << 16];
} filter;

static ssize_t read_some(void *cookie, char *data, size_t size)
{
    filter *self = cookie;
    z_stream *z = &self->z;
    z->next_out = (Bytef *)data;
    z->avail_out = (uInt)(size < INT_MAX ? size : INT_MAX);
    while (z->next_out == (Bytef *)data) {
        if (z->avail_in == 0) {
            z->next_in = self->buffer;
            z->avail_in = (uInt)fread(self->buffer, 1, sizeof self->buffer, self->packed);
        }
        if (self->is_between_members && (z->avail_in == 0 || *z->next_in == 0))
            return 0;
        const int result = inflate(z, Z_NO_FLUSH);
        self->is_between_members = result == Z_STREAM_END;
        if (self->is_between_members ? inflateReset(z) != Z_OK : result != Z_OK)
            return -1;
    }
    return z->next_out - (Bytef *)data;
}

static int end_reading(void *cookie)
{
    inflateEnd(&((filter *)cookie)->z);
    free(cookie);
    return 0;
}

/* The other stream keeps any error of its own. */
static void pack(filter *self, int flush)
{
    do {
        self->z.next_out = self->buffer;
        self->z.avail_out = sizeof self->buffer;
        deflate(&self->z, flush);
        fwrite(self->buffer, 1, sizeof self->buffer - self->z.avail_out, self->packed);
    } while (self->z.avail_out == 0);
}

static ssize_t write_some(void *cookie, const char *data, size_t size)
{
    filter *self = cookie;
    for (size_t done = 0; done < size; done += INT_MAX) {
        self->z.next_in = (Bytef *)data + done;
        self->z.avail_in = (uInt)(size - done < INT_MAX ? size - done : INT_MAX);
        pack(self, Z_NO_FLUSH);
    }
    return (ssize_t)size;
}

static int end_writing(void *cookie)
{
    pack(cookie, Z_FINISH);
    deflateEnd(&((filter *)cookie)->z);
    free(cookie);
    return 0;
}

static FILE *open_filter(FILE *packed, const char *mode, cookie_io_functions_t calls)
{
    filter *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->packed = packed;
    const int result = calls.read ? inflateInit2(&self->z, GZIP_WINDOW)
                                  : deflateInit2(&self->z, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, 8,
                                                 Z_DEFAULT_STRATEGY);
    FILE *stream = result == Z_OK ? fopencookie(self, mode, calls) : NULL;
    if (!stream) {
        (calls.read ? inflateEnd : deflateEnd)(&self->z);
        free(self);
    }
    return stream;
}

FILE *qd_gzip_reader(FILE *packed)
{
    return open_filter(packed, "r", (cookie_io_functions_t){read_some, .close = end_reading});
}

FILE *qd_gzip_writer(FILE *packed)
{
    return open_filter(packed, "w",
                       (cookie_io_functions_t){NULL, write_some, .close = end_writing});
}
