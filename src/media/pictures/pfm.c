/* The portable float map: grey or RGB floats, from the bottom row up. The sign of the header's
 * scale gives the byte order. Its size is not applied, since Middlebury's disparities are in pixels
 * whatever it says. */
#include <ctype.h>
#include <endian.h>
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/image.h"
#include "core/simd.h"
#include "media/pictures/codecs.h"

bool qd_is_pfm(const qd_source *file)
{
    unsigned char magic[3];
    return qd_source_read(file, 0, magic, 3) && magic[0] == 'P' && tolower(magic[1]) == 'f' &&
           isspace(magic[2]);
}

/* The width, the height and the scale. One character, or a Windows line ending, follows them. */
static bool read_numbers(FILE *stream, double numbers[3])
{
    const locale_t before = qd_use_c_locale();
    bool is_read = true;
    for (int i = 0; is_read && i < 3; i++) {
        char word[64];
        char *end = word;
        if (fscanf(stream, "%63s", word) == 1)
            numbers[i] = strtod(word, &end);
        is_read = end != word && *end == '\0' && isfinite(numbers[i]) &&
                  (i == 2 || (numbers[i] == floor(numbers[i]) && fabs(numbers[i]) < 1e15));
    }
    qd_restore_locale(before);
    const int separator = getc(stream);
    return is_read && isspace(separator) && (separator != '\r' || getc(stream) == '\n');
}

qd_status qd_read_pfm(qd_reading *reading)
{
    qd_context *context = reading->context;
    FILE *stream = reading->file->stream;
    const int channels = qd_source_has(reading->file, 0, "PF") ? 3 : 1;
    double numbers[3];
    if (fseek(stream, 2, SEEK_SET) != 0 || !read_numbers(stream, numbers))
        return feof(stream) ? qd_cut_short(context)
                            : qd_fail(context, QD_ERROR_FORMAT, "the PFM header is damaged");
    QD_TRY(qd_check_size(context, (int64_t)numbers[0], (int64_t)numbers[1]));
    const size_t count = (size_t)numbers[0] * (size_t)channels;
    if (reading->file->size / sizeof(float) / count < (size_t)numbers[1])
        return qd_cut_short(context);
    qd_image *image = &reading->image;
    QD_TRY(qd_image_create(context, (int)numbers[0], (int)numbers[1], channels, QD_F32, image));
    for (int y = image->height - 1; y >= 0; y--) {
        uint32_t *row = qd_image_row(image, y);
        if (fread(row, sizeof *row, count, stream) != count)
            return qd_cut_short(context);
        for (size_t i = 0; i < count; i++)
            row[i] = signbit(numbers[2]) ? le32toh(row[i]) : be32toh(row[i]);
    }
    return QD_OK;
}

/* Whole samples run from 0 to 1. No-data is infinity, as Middlebury's tools expect. */
qd_status qd_write_pfm(qd_context *context, FILE *stream, const void *picture)
{
    (void)context;
    const qd_image *image = &((const qd_picture *)picture)->image;
    fprintf(stream, "P%c\n%d %d\n-1\n", image->channels == 1 ? 'f' : 'F', image->width,
            image->height);
    for (int y = image->height - 1; y >= 0; y--) {
        for (int i = 0; i < image->width * image->channels; i++) {
            const int x = i / image->channels;
            const int channel = i % image->channels;
            const double value = image->sample == QD_F32 ? qd_stored_sample(image, x, y, channel)
                                                         : qd_image_get(image, x, y, channel) / 255;
            const uint32_t bits = htole32(qd_bits_of(isnan(value) ? INFINITY : (float)value));
            fwrite_unlocked(&bits, sizeof bits, 1, stream);
        }
    }
    return QD_OK;
}
