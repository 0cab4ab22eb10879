/* Reading TIFF: finding the page. */
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "media/pictures/tiff_description.h"
#include "media/pictures/tiff_exif.h"
#include "media/pictures/tiff_pixels.h"
#include "media/pictures/tiff_tags.h"

/* Thumbnails, masks and the levels of a pyramid are not pages. */
static uint32_t kind_of(TIFF *tiff)
{
    uint32_t kind = 0;
    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Raw files begin with a preview, and keep the sensor's data in a directory below it. */
static bool is_camera_raw(TIFF *tiff)
{
    uint16_t photometric = 0;
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    return photometric == PHOTOMETRIC_CFA ||
           TIFFGetField(tiff, TIFFTAG_DNGVERSION, &(uint8_t *){NULL}) ||
           (kind_of(tiff) == FILETYPE_REDUCEDIMAGE &&
            TIFFGetField(tiff, TIFFTAG_SUBIFD, &(uint16_t){0}, &(uint64_t *){NULL}));
}

/* The room doubles whenever the count is a power of two. False when out of memory. */
static bool add_page(qd_page_list *pages, uint64_t offset)
{
    const size_t count = (size_t)pages->count;
    if ((count & (count - 1)) == 0) {
        uint64_t *grown = reallocarray(pages->offsets, 2 * count + 1, sizeof *grown);
        if (!grown)
            return false;
        pages->offsets = grown;
    }
    pages->offsets[pages->count++] = offset;
    return true;
}

/* A file with nothing but a reduced picture has that as its page. False when out of memory. */
static bool list_pages(qd_reading *reading, TIFF *tiff)
{
    const uint64_t first = TIFFCurrentDirOffset(tiff);
    do {
        if (kind_of(tiff) == 0 && !add_page(reading->pages, TIFFCurrentDirOffset(tiff)))
            return false;
        if (kind_of(tiff) == FILETYPE_MASK && reading->pages->count == 1)
            qd_remark(reading, "its mask is not read");
    } while (TIFFReadDirectory(tiff));
    return reading->pages->count > 0 || add_page(reading->pages, first);
}

static qd_status find_page(qd_reading *reading, TIFF *tiff, uint64_t *offset)
{
    if (reading->pages->count == 0 && !list_pages(reading, tiff))
        return qd_out_of_memory(reading->context);
    const int wanted = reading->params.page;
    const int pages = reading->metadata.pages = reading->pages->count;
    if (wanted >= pages)
        return qd_fail(reading->context, QD_ERROR_ARGUMENT,
                       "it has no frame %d: its pages count from 0 to %d", wanted, pages - 1);
    if (wanted < 0 && pages > 1)
        qd_remark(reading, "only the first page is read; segment reads all with --volume");
    *offset = reading->pages->offsets[wanted < 0 ? 0 : wanted];
    return QD_OK;
}

/* ImageJ saves a stack beyond 4 GB as one page, with the others' pixels after it. */
static bool is_stack(TIFF *tiff)
{
    const char *text = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    return strstr(text, "ImageJ=") == text && strstr(text, "\nimages=") &&
           !strstr(text, "\nimages=1\n") && TIFFLastDirectory(tiff);
}

/* Often only the first page of a stack has the tags. */
static qd_status read_first_tags(qd_reading *reading, TIFF *tiff)
{
    if (is_camera_raw(tiff))
        return qd_camera_raw(reading->context);
    if (reading->wants_bands)
        reading->axes = qd_tiff_read_axes(tiff);
    else if (is_stack(tiff))
        qd_remark(reading, "only the first image of this ImageJ stack is read");
    uint32_t depth = 1;
    if (TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth) && depth > 1)
        qd_remark(reading, "only the first slice of a volumetric page is read; save them as pages");
    if (qd_tiff_has_scale(tiff))
        qd_remark(reading, "GDAL's scale and offset are neither applied nor carried along");
    return qd_tiff_read_tags(tiff, &reading->metadata) ? QD_OK : qd_out_of_memory(reading->context);
}

static qd_status read_page(qd_reading *reading, TIFF *tiff)
{
    qd_metadata *metadata = &reading->metadata;
    if (!qd_tiff_read_tags(tiff, metadata) || !qd_tiff_read_exif(reading, tiff))
        return qd_out_of_memory(reading->context);
    uint16_t orientation = ORIENTATION_TOPLEFT;
    if (!qd_metadata_is_placed(metadata)) /* a map's coordinates are those of its stored rows */
        TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    reading->orientation = orientation;
    double nodata;
    return qd_read_tiff_pixels(reading, tiff, qd_tiff_read_nodata(tiff, &nodata) ? &nodata : NULL);
}

static qd_status read_file(qd_reading *reading, qd_tiff_stream *stream, TIFF **tiff)
{
    uint64_t offset = 0;
    *tiff = qd_tiff_open(stream, "rm");
    if (*tiff) {
        QD_TRY(read_first_tags(reading, *tiff));
        QD_TRY(find_page(reading, *tiff, &offset));
        *tiff = qd_tiff_reopen_at(stream, *tiff, offset);
    }
    return *tiff ? read_page(reading, *tiff)
                 : qd_fail(reading->context, QD_ERROR_FORMAT, "the TIFF is damaged");
}

qd_status qd_read_tiff(qd_reading *reading)
{
    qd_context *context = reading->context;
    qd_tiff_stream stream = {reading->file->stream, reading->file->size};
    rewind(stream.stream);
    TIFF *tiff;
    const qd_status status = read_file(reading, &stream, &tiff);
    if (tiff)
        TIFFClose(tiff);
    if (stream.overran && status != QD_ERROR_ARGUMENT)
        return qd_cut_short(context);
    if (status == QD_ERROR_FORMAT && stream.complaint[0])
        qd_set_error(context, "%s (%s)", qd_context_error(context), stream.complaint);
    return status;
}
