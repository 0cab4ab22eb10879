/* What libpng does for PNG: writing, since stb has no 16 bits, and reading the metadata. */
#include <math.h>
#include <png.h>

#include "core/context.h"
#include "core/image.h"
#include "media/pictures/codecs.h"
#include "media/pictures/exif.h"

static void on_error(png_structp png, png_const_charp message)
{
    qd_set_error(png_get_error_ptr(png), "cannot encode PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* With no unit that PNG can count in, only the pixels' shape is kept. */
static void set_resolution(png_structp png, png_infop info, const qd_resolution *resolution)
{
    const double x = round(qd_pixels_per_metre(resolution, resolution->x));
    const double y = round(qd_pixels_per_metre(resolution, resolution->y));
    const double larger = fmax(resolution->x, resolution->y);
    if (fmin(x, y) >= 1 && fmax(x, y) <= PNG_UINT_31_MAX)
        png_set_pHYs(png, info, (png_uint_32)x, (png_uint_32)y, PNG_RESOLUTION_METER);
    else if (resolution->x != resolution->y)
        png_set_pHYs(png, info, (png_uint_32)lround(1e6 * resolution->x / larger),
                     (png_uint_32)lround(1e6 * resolution->y / larger), PNG_RESOLUTION_UNKNOWN);
}

static void set_metadata(png_structp png, png_infop info, const qd_metadata *metadata)
{
    const png_uint_16 key = (png_uint_16)(metadata->is_masked ? metadata->nodata : 0);
    png_set_benign_errors(png, 1);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    if (metadata->profile.data)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     (png_const_bytep)metadata->profile.data, (png_uint_32)metadata->profile.size);
    if (metadata->exif.data)
        png_set_eXIf_1(png, info, (png_uint_32)(metadata->exif.size - QD_EXIF_PREFIX),
                       (png_bytep)metadata->exif.data + QD_EXIF_PREFIX);
    if (metadata->is_masked)
        png_set_tRNS(png, info, NULL, 1, &(png_color_16){0, key, key, key, key});
    set_resolution(png, info, &metadata->resolution);
}

static void encode(png_structp png, png_infop info, FILE *stream, const qd_picture *picture)
{
    const qd_image *image = &picture->image;
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    png_init_io(png, stream);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
                 image->sample == QD_U16 ? 16 : 8, types[image->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* libpng's defaults would take longer than the analysis did. */
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, 1);
    set_metadata(png, info, &picture->metadata);
    png_write_info(png, info);
    png_set_swap(png);
    for (int y = 0; y < image->height; y++)
        png_write_row(png, qd_image_row(image, y));
    png_write_end(png, NULL);
}

static qd_status try_to_encode(png_structp png, png_infop info, FILE *stream,
                               const qd_picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return QD_ERROR_FILE;
    encode(png, info, stream, picture);
    return QD_OK;
}

qd_status qd_write_png(qd_context *context, FILE *stream, const void *picture)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, context, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const qd_status status =
        info ? try_to_encode(png, info, stream, picture) : qd_out_of_memory(context);
    png_destroy_write_struct(&png, &info);
    return status;
}

/* Metadata that libpng refuses leaves the pixels to stb's judgement. */
static bool try_to_read_header(png_structp png, png_infop info, FILE *stream)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    rewind(stream);
    png_init_io(png, stream);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_read_info(png, info);
    return true;
}

static bool copy_metadata(png_structp png, png_infop info, qd_metadata *metadata)
{
    png_uint_32 x;
    png_uint_32 y;
    int unit;
    if (png_get_pHYs(png, info, &x, &y, &unit) && x > 0 && y > 0)
        metadata->resolution = unit == PNG_RESOLUTION_METER
                                   ? (qd_resolution){x / 100.0, y / 100.0, QD_UNIT_CENTIMETRE}
                                   : (qd_resolution){x, y, QD_UNIT_NONE};
    png_bytep profile;
    png_uint_32 size;
    return !png_get_iCCP(png, info, &(png_charp){NULL}, &(int){0}, &profile, &size) ||
           qd_bytes_set(&metadata->profile, profile, size);
}

qd_status qd_read_png_metadata(qd_reading *reading)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const bool had_memory = info && (!try_to_read_header(png, info, reading->file->stream) ||
                                     copy_metadata(png, info, &reading->metadata));
    png_destroy_read_struct(&png, &info, NULL);
    return had_memory ? QD_OK : qd_out_of_memory(reading->context);
}
