/* Writing TIFF, with Deflate, which Python's readers have without a plug-in. */
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "media/arrays/codecs.h"
#include "media/pictures/nodata_value.h"
#include "media/pictures/tiff_description.h"
#include "media/pictures/tiff_exif.h"
#include "media/pictures/tiff_stream.h"
#include "media/pictures/tiff_tags.h"

static int strip_height(const qd_image *image)
{
    enum { STRIP_BYTES = 1 << 18 };
    return qd_min(qd_divide_up(STRIP_BYTES, (int)image->stride), image->height);
}

static void describe(TIFF *tiff, const qd_picture *picture)
{
    const qd_image *image = &picture->image;
    const int whole = picture->metadata.is_signed ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)qd_sample_size(image->sample));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, image->sample == QD_F32 ? SAMPLEFORMAT_IEEEFP : whole);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 image->channels >= 3 && !picture->has_bands ? PHOTOMETRIC_RGB
                                                             : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 1);
    if (image->sample != QD_F32) /* the predictor for floats would need a plug-in */
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, strip_height(image));
    if (picture->has_bands)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, image->channels - 1,
                     (const uint16_t[QD_MAX_BANDS]){0});
    else if (qd_has_alpha(image))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (const uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    qd_tiff_write_tags(tiff, &picture->metadata);
    if (picture->metadata.has_nodata)
        qd_tiff_write_nodata(tiff, qd_file_nodata(&picture->metadata, image->sample));
}

/* libtiff may change a strip as it encodes it, so it gets a copy. */
static bool write_strips(TIFF *tiff, const qd_picture *picture, uint8_t *strip)
{
    const qd_image *image = &picture->image;
    const size_t sample_size = qd_sample_size(image->sample);
    const int height = strip_height(image);
    for (int y = 0; y < image->height; y += height) {
        const size_t size = (size_t)qd_min(height, image->height - y) * image->stride;
        memcpy(strip, qd_image_row(image, y), size);
        for (size_t i = sample_size - 1; picture->metadata.is_signed && i < size; i += sample_size)
            strip[i] ^= 0x80;
        if (TIFFWriteEncodedStrip(tiff, (uint32_t)(y / height), strip, (tmsize_t)size) < 0)
            return false;
    }
    return true;
}

static qd_status open_file(qd_context *context, qd_tiff_stream *file, double size, TIFF **tiff)
{
    if (ftello(file->stream) < 0)
        return qd_fail(context, QD_ERROR_FILE, "TIFF cannot be written to a pipe");
    *tiff = qd_tiff_open(file, size > 4e9 ? "wl8" : "wl");
    return *tiff ? QD_OK
                 : qd_fail(context, QD_ERROR_FILE, "cannot encode TIFF: %s", file->complaint);
}

static qd_status close_file(qd_context *context, const qd_tiff_stream *file, TIFF *tiff,
                            bool had_memory, bool is_written)
{
    TIFFClose(tiff);
    if (!had_memory)
        return qd_out_of_memory(context);
    return is_written ? QD_OK
                      : qd_fail(context, QD_ERROR_FILE, "cannot encode TIFF: %s", file->complaint);
}

qd_status qd_write_tiff(qd_context *context, FILE *stream, const void *content)
{
    const qd_picture *picture = content;
    const qd_bytes exif = picture->metadata.exif;
    qd_tiff_stream file = {stream};
    TIFF *tiff;
    QD_TRY(open_file(context, &file, 0, &tiff));
    uint8_t *strip = malloc((size_t)strip_height(&picture->image) * picture->image.stride);
    const bool had_memory = strip && (!exif.data || qd_tiff_write_exif(tiff, stream, exif));
    describe(tiff, picture);
    const bool is_written = had_memory && write_strips(tiff, picture, strip) && TIFFFlush(tiff);
    free(strip);
    return close_file(context, &file, tiff, had_memory, is_written);
}

/* A volume's bands are pages, as ImageJ has them, and a picture's are samples, as GDAL has them. */
static qd_picture page_for(const qd_stack_content *content)
{
    const qd_raster *all = &content->raster;
    const bool is_colour = all->bands == 3 && all->sample == QD_U8;
    qd_picture page = {{all->extent.width, all->extent.height,
                        all->is_volume && !is_colour ? 1 : all->bands, all->sample},
                       content->metadata};
    page.image.stride = (size_t)page.image.width * qd_pixel_size(&page.image);
    page.has_bands = page.image.channels > 1 && !is_colour;
    return page;
}

static bool write_pages(TIFF *tiff, const qd_raster *all, const qd_picture *page, uint8_t *strip)
{
    const int channels = all->bands / page->image.channels;
    qd_raster room = qd_image_as_raster(&page->image);
    room.has_alpha = false;
    for (int i = 0; i < channels * all->extent.depth; i++) {
        const qd_raster slice = qd_slice_of(all, i / channels, channels > 1 ? i % channels : -1);
        qd_raster_copy(&slice, &room, 0);
        describe(tiff, page);
        if (all->is_volume && i == 0)
            qd_tiff_describe_stack(tiff, channels, all->extent.depth, &page->metadata);
        else if (all->is_volume)
            TIFFUnsetField(tiff, TIFFTAG_IMAGEDESCRIPTION);
        if (!write_strips(tiff, page, strip) || !TIFFWriteDirectory(tiff))
            return false;
    }
    return true;
}

qd_status qd_write_tiff_stack(qd_context *context, FILE *stream, const void *content)
{
    const qd_raster *all = &((const qd_stack_content *)content)->raster;
    qd_tiff_stream file = {stream};
    TIFF *tiff;
    QD_TRY(open_file(context, &file, (double)qd_extent_count(all->extent) * (double)all->x_step,
                     &tiff));
    qd_picture page = page_for(content);
    page.image.data = malloc((size_t)page.image.height * page.image.stride);
    uint8_t *strip = malloc((size_t)strip_height(&page.image) * page.image.stride);
    const bool had_memory = strip && page.image.data;
    const bool is_written = had_memory && write_pages(tiff, all, &page, strip);
    free(strip);
    free(page.image.data);
    return close_file(context, &file, tiff, had_memory, is_written);
}
