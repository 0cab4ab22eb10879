/* The formats that go through stb. */
#include <errno.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "media/pictures/codecs.h"
#include "media/pictures/picture.h"
#include "media/pictures/probe.h"

/* stb decodes half a BMP or TGA without complaint; only its reads show the overrun. */
typedef struct reader {
    const qd_source *file;
    size_t position;
    const char *lookahead; /* stb's own buffer, which it may ask to fill beyond the end */
    bool overran;
} reader;

static int read_bytes(void *user, char *data, int wanted)
{
    reader *self = user;
    if (!self->lookahead)
        self->lookahead = data;
    const size_t left = self->position < self->file->size ? self->file->size - self->position : 0;
    const size_t count =
        fread(data, 1, (size_t)wanted < left ? (size_t)wanted : left, self->file->stream);
    self->position += count;
    self->overran |= data == self->lookahead ? count == 0 : count < (size_t)wanted;
    return (int)count;
}

static void skip_bytes(void *user, int count)
{
    reader *self = user;
    self->position += (size_t)count;
    fseeko(self->file->stream, count, SEEK_CUR);
}

static int at_end(void *user)
{
    const reader *self = user;
    return self->position >= self->file->size;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};

/* From memory, because stb cannot go back in a stream after it has tried a wrong format. */
static qd_status read_shape(qd_context *context, const qd_source *file, qd_image *shape)
{
    enum { HEAD = 16 << 20 }; /* a PNG's metadata may come before its transparent colour */
    const size_t size = file->size < HEAD ? file->size : HEAD;
    stbi_uc *head = malloc(size);
    if (!head)
        return qd_out_of_memory(context);
    const bool known =
        qd_source_read(file, 0, head, size) &&
        stbi_info_from_memory(head, (int)size, &shape->width, &shape->height, &shape->channels);
    shape->sample = known && stbi_is_16_bit_from_memory(head, (int)size) ? QD_U16 : QD_U8;
    free(head);
    if (!known)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "not a PNG, JPEG, TIFF, WebP, BMP, GIF, TGA or PNM picture, or one that is "
                       "damaged or of a rare kind");
    /* A BMP stored top row first states a negative height. */
    QD_TRY(qd_check_size(context, shape->width, llabs(shape->height)));
    /* stb would make up all the missing pixels. TGA's runs have 64 to a byte at most. */
    const bool packs_better = qd_source_has(file, 0, "\x89PNG") || qd_source_has(file, 0, "GIF8");
    const size_t pixels = (size_t)shape->width * (size_t)abs(shape->height);
    return packs_better || pixels / 64 <= file->size ? QD_OK : qd_cut_short(context);
}

qd_status qd_read_stb(qd_reading *reading)
{
    qd_context *context = reading->context;
    const qd_source *file = reading->file;
    qd_image *image = &reading->image;
    QD_TRY(qd_probe(reading));
    QD_TRY(read_shape(context, file, image));
    reader source = {file};
    rewind(file->stream);
    errno = 0; /* some of stb's failed allocations leave the reason of an earlier failure */
    if (image->sample == QD_U16)
        image->data = stbi_load_16_from_callbacks(&callbacks, &source, &image->width,
                                                  &image->height, &image->channels, 0);
    else
        image->data = stbi_load_from_callbacks(&callbacks, &source, &image->width, &image->height,
                                               &image->channels, 0);
    image->stride = (size_t)image->width * qd_pixel_size(image);
    if (source.overran)
        return qd_cut_short(context);
    if (!image->data && (errno == ENOMEM || strcmp(stbi_failure_reason(), "outofmem") == 0))
        return qd_out_of_memory(context);
    if (!image->data)
        return qd_fail(context, QD_ERROR_FORMAT, "the picture is damaged or of a rare kind (%s)",
                       stbi_failure_reason());
    return QD_OK;
}

static void write_bytes(void *stream, void *data, int size)
{
    fwrite(data, 1, (size_t)size, stream);
}

qd_status qd_write_bmp(qd_context *context, FILE *stream, const void *content)
{
    const qd_image *image = &((const qd_picture *)content)->image;
    if (!stbi_write_bmp_to_func(write_bytes, stream, image->width, image->height, image->channels,
                                image->data))
        return qd_fail(context, QD_ERROR_FILE, "cannot encode BMP");
    return QD_OK;
}

double qd_guess_pixels(const char *path)
{
    int width;
    int height;
    return qd_is_plain_file(path) && stbi_info(path, &width, &height, NULL) ? (double)width * height
                                                                            : 0;
}
