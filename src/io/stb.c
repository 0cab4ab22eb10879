/* The formats that go through stb. */
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "io/codecs.h"

enum { JPEG_QUALITY = 95 };

/* stb decodes half a BMP, GIF or TGA without complaint; only its reads show the overrun. */
typedef struct reader {
    qd_bytes file;
    size_t position;
    const char *lookahead; /* stb's own buffer, which it may ask to fill beyond the end */
    bool overran;
} reader;

static int read_bytes(void *user, char *data, int wanted)
{
    reader *self = user;
    if (!self->lookahead)
        self->lookahead = data;
    const size_t left = self->position < self->file.size ? self->file.size - self->position : 0;
    const size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    if (count > 0)
        memcpy(data, self->file.data + self->position, count);
    self->position += count;
    self->overran |= data == self->lookahead ? count == 0 : count < (size_t)wanted;
    return (int)count;
}

static void skip_bytes(void *user, int count)
{
    ((reader *)user)->position += (size_t)count;
}

static int at_end(void *user)
{
    const reader *self = user;
    return self->position >= self->file.size;
}

qd_status qd_read_stb(qd_context *context, qd_bytes file, qd_image *image)
{
    const stbi_uc *bytes = (const stbi_uc *)file.data;
    qd_image read = {0};
    if (!stbi_info_from_memory(bytes, (int)file.size, &read.width, &read.height, &read.channels))
        return qd_fail(context, QD_ERROR_FORMAT,
                       "not a PNG, JPEG, BMP, GIF, TGA or PNM picture, or one that is damaged "
                       "or of a rare kind, such as run-length BMP");
    /* A BMP stored top row first states a negative height. */
    QD_TRY(qd_check_size(context, read.width, read.height < 0 ? -read.height : read.height));

    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    reader source = {.file = file};
    read.sample = stbi_is_16_bit_from_memory(bytes, (int)file.size) ? QD_U16 : QD_U8;
    if (read.sample == QD_U16)
        read.data = stbi_load_16_from_callbacks(&callbacks, &source, &read.width, &read.height,
                                                &read.channels, 0);
    else
        read.data = stbi_load_from_callbacks(&callbacks, &source, &read.width, &read.height,
                                             &read.channels, 0);
    if (source.overran) {
        stbi_image_free(read.data);
        return qd_fail(context, QD_ERROR_FORMAT, "the file is cut short");
    }
    if (!read.data && strcmp(stbi_failure_reason(), "outofmem") == 0)
        return qd_out_of_memory(context);
    if (!read.data)
        return qd_fail(context, QD_ERROR_FORMAT, "the picture is damaged or of a rare kind (%s)",
                       stbi_failure_reason());
    read.stride = (size_t)read.width * qd_pixel_size(&read);
    *image = read;
    return QD_OK;
}

static void write_bytes(void *stream, void *data, int size)
{
    fwrite(data, 1, (size_t)size, stream);
}

qd_status qd_write_jpeg(qd_context *context, FILE *stream, const void *content)
{
    const qd_image *image = content;
    if (!stbi_write_jpg_to_func(write_bytes, stream, image->width, image->height, image->channels,
                                image->data, JPEG_QUALITY))
        return qd_fail(context, QD_ERROR_FILE, "cannot encode JPEG");
    return QD_OK;
}

qd_status qd_write_bmp(qd_context *context, FILE *stream, const void *content)
{
    const qd_image *image = content;
    if (!stbi_write_bmp_to_func(write_bytes, stream, image->width, image->height, image->channels,
                                image->data))
        return qd_fail(context, QD_ERROR_FILE, "cannot encode BMP");
    return QD_OK;
}
