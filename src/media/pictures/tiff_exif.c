/* libtiff would turn the fractions into floats and drop the tags that it does not know, and libexif
 * sees only a file's first 64 kB. So the entries are copied as bytes. */
#include "media/pictures/tiff_exif.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "media/pictures/exif.h"

enum {
    HEADER = 8,
    ENTRY = 12
}; /* an entry is a tag, a format, a count, and a value or its offset */

enum { MOST_ENTRIES = 512 };

/* What the page itself says of the photo. */
static const ExifTag texts[] = {EXIF_TAG_IMAGE_DESCRIPTION, EXIF_TAG_MAKE,   EXIF_TAG_MODEL,
                                EXIF_TAG_DATE_TIME,         EXIF_TAG_ARTIST, EXIF_TAG_COPYRIGHT};

static const struct {
    ExifTag pointer;
    ExifIfd directory;
} directories[] = {{EXIF_TAG_EXIF_IFD_POINTER, EXIF_IFD_EXIF},
                   {EXIF_TAG_GPS_INFO_IFD_POINTER, EXIF_IFD_GPS}};

/* The new entry's data, which is zeroed; or NULL when out of memory. */
static void *add_entry(ExifContent *directory, ExifTag tag, ExifFormat format, size_t count)
{
    const size_t size = count * exif_format_get_size(format);
    ExifEntry *entry = exif_content_get_entry(directory, tag) ? NULL : exif_entry_new();
    void *data = entry ? calloc(size + 1, 1) : NULL;
    if (data) {
        *entry = (ExifEntry){tag, format, count, data, (unsigned)size, .priv = entry->priv};
        exif_content_add_entry(directory, entry);
    }
    exif_entry_unref(entry);
    return data;
}

/* A maker's note is full of offsets into its own file, so it cannot move. */
static void copy_entry(const qd_source *file, size_t at, ExifByteOrder order, ExifContent *to)
{
    uint8_t entry[ENTRY];
    if (!qd_source_read(file, at, entry, ENTRY))
        return;
    const ExifTag tag = exif_get_short(entry, order);
    const ExifFormat format = exif_get_short(entry + 2, order);
    const size_t count = exif_get_long(entry + 4, order);
    const size_t size = count * exif_format_get_size(format);
    if (size == 0 || size > QD_LONGEST_EXIF / 4 || tag == EXIF_TAG_MAKER_NOTE ||
        tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER)
        return;
    void *data = add_entry(to, tag, format, count);
    if (data)
        qd_source_read(file, size > 4 ? exif_get_long(entry + 8, order) : at + 8, data, size);
}

/* False for one with far more entries than EXIF has tags. They could all share one long value. */
static bool copy_directory(const qd_source *file, size_t at, ExifByteOrder order, ExifContent *to)
{
    uint8_t count[2] = {0};
    qd_source_read(file, at, count, sizeof count);
    if (exif_get_short(count, order) > MOST_ENTRIES)
        return false;
    for (size_t i = 0; i < exif_get_short(count, order); i++)
        copy_entry(file, at + sizeof count + i * ENTRY, order, to);
    return true;
}

/* Programs state a file's layout in its description, as XML, JSON or KEY=VALUE. That would mislead
 * the readers of another file. */
static bool is_caption(const char *text)
{
    return !strchr("<{", *text) && text[strcspn(text, " =")] != '=' &&
           strstr(text, "Aperio") != text && strlen(text) < QD_LONGEST_EXIF / 4;
}

static void copy_text(TIFF *tiff, ExifTag tag, ExifContent *to)
{
    const char *text;
    if (!TIFFGetField(tiff, tag, &text) || (tag == EXIF_TAG_IMAGE_DESCRIPTION && !is_caption(text)))
        return;
    char *copy = add_entry(to, tag, EXIF_FORMAT_ASCII, strlen(text) + 1);
    if (copy)
        memcpy(copy, text, strlen(text) + 1);
}

bool qd_tiff_read_exif(qd_reading *reading, TIFF *tiff)
{
    const qd_source *file = reading->file;
    ExifData *data = qd_exif_parse((qd_bytes){0});
    if (!data)
        return false;
    const ExifByteOrder order =
        TIFFIsBigEndian(tiff) ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL;
    const bool is_big = qd_source_has(file, order == EXIF_BYTE_ORDER_INTEL ? 2 : 3, "+");
    exif_data_set_byte_order(data, order);
    for (int i = 0; i < QD_COUNT(texts); i++)
        copy_text(tiff, texts[i], data->ifd[EXIF_IFD_0]);
    uint64_t offset;
    for (int i = 0; !is_big && i < QD_COUNT(directories); i++)
        if (TIFFGetField(tiff, directories[i].pointer, &offset) &&
            !copy_directory(file, offset, order, data->ifd[directories[i].directory]))
            qd_remark(reading, "some of its EXIF is damaged, and is left out");
    const bool is_empty = data->ifd[EXIF_IFD_0]->count + data->ifd[EXIF_IFD_EXIF]->count +
                              data->ifd[EXIF_IFD_GPS]->count ==
                          0;
    const bool had_memory = is_empty || qd_exif_pack(data, &reading->metadata.exif);
    exif_data_unref(data);
    return had_memory;
}

/* A block is itself a TIFF. Laid right after the file's header, all its offsets hold. */
static void write_block(TIFF *tiff, FILE *stream, const uint8_t *block, size_t size)
{
    const ExifByteOrder order = EXIF_BYTE_ORDER_INTEL;
    fseeko(stream, HEADER, SEEK_SET);
    fwrite(block + HEADER, 1, size - HEADER, stream);
    for (size_t n = 0; n < exif_get_short(block + HEADER, order); n++) {
        const uint8_t *entry = block + HEADER + 2 + n * ENTRY;
        for (int i = 0; i < QD_COUNT(directories); i++)
            if (exif_get_short(entry, order) == directories[i].pointer)
                TIFFSetField(tiff, directories[i].pointer,
                             (uint64_t)exif_get_long(entry + 8, order));
    }
}

bool qd_tiff_write_exif(TIFF *tiff, FILE *stream, qd_bytes exif)
{
    ExifData *data = qd_exif_parse(exif);
    if (!data)
        return false;
    for (int i = 0; i < QD_COUNT(texts); i++) {
        const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], texts[i]);
        char *text = entry && entry->data ? strndup((const char *)entry->data, entry->size) : NULL;
        if (text)
            TIFFSetField(tiff, texts[i], text);
        free(text);
    }
    exif_data_set_byte_order(data, EXIF_BYTE_ORDER_INTEL);
    qd_bytes block;
    const bool is_packed = qd_exif_pack(data, &block);
    if (is_packed)
        write_block(tiff, stream, (uint8_t *)block.data + QD_EXIF_PREFIX,
                    block.size - QD_EXIF_PREFIX);
    free(block.data);
    exif_data_unref(data);
    return is_packed;
}
