/* Writing TIFF. */
#include <tiffio.h>

#include "core/context.h"
#include "core/image.h"
#include "io/codecs.h"

/* These report success whatever happens, because libtiff would print the failure. The stream's
 * error flag keeps it for the caller. */
static tmsize_t write_bytes(thandle_t stream, void *data, tmsize_t size)
{
    fwrite(data, 1, (size_t)size, stream);
    return size;
}

static toff_t seek(thandle_t stream, toff_t offset, int whence)
{
    fseeko(stream, (off_t)offset, whence);
    return whence == SEEK_SET ? offset : (toff_t)ftello(stream);
}

static tmsize_t read_nothing(thandle_t stream, void *data, tmsize_t size)
{
    (void)stream;
    (void)data;
    (void)size;
    return 0;
}

static int stay_open(thandle_t stream)
{
    (void)stream;
    return 0;
}

static toff_t no_size(thandle_t stream)
{
    (void)stream;
    return 0;
}

static void describe(TIFF *tiff, const qd_image *image)
{
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image->channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * (int)qd_sample_size(image->sample));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 image->sample == QD_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 image->channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0));
    if (qd_has_alpha(image))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (const uint16_t[]){EXTRASAMPLE_UNASSALPHA});
}

qd_status qd_write_tiff(qd_context *context, FILE *stream, const void *content)
{
    const qd_image *image = content;
    if (ftello(stream) < 0)
        return qd_fail(context, QD_ERROR_FILE, "TIFF cannot be written to a pipe");
    TIFF *tiff = TIFFClientOpen("", "w", stream, read_nothing, write_bytes, seek, stay_open,
                                no_size, NULL, NULL);
    if (!tiff)
        return qd_out_of_memory(context);
    describe(tiff, image);
    bool written = true;
    for (int y = 0; written && y < image->height; y++)
        written = TIFFWriteScanline(tiff, qd_image_row(image, y), (uint32_t)y, 0) == 1;
    written = written && TIFFFlush(tiff);
    TIFFClose(tiff);
    return written ? QD_OK : qd_fail(context, QD_ERROR_FILE, "cannot encode TIFF");
}
