/* Grey and RGB keep their depth and their values. The rest, which is palettes, YCbCr, CMYK and
 * CIELAB, goes through libtiff's own conversion to 8-bit RGB. */
#include "media/pictures/tiff_pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/raster.h"
#include "core/simd.h"
#include "media/pictures/nodata_value.h"

typedef struct layout {
    uint32_t width, height, block_width, block_height; /* a block is a strip or a tile */
    uint16_t bits, format, samples, photometric, planar, alpha;
    int colours;
    int alpha_sample; /* which of a pixel's samples it is */
    double absent;    /* the stored value of a block that the file leaves out */
} layout;

static layout describe(TIFF *tiff, bool wants_alpha)
{
    layout page = {.photometric = PHOTOMETRIC_MINISBLACK};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &page.planar);
    page.colours = page.photometric == PHOTOMETRIC_RGB ? 3 : 1;
    uint16_t extras = 0;
    const uint16_t *kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    for (int i = 0; wants_alpha && i < extras && !page.alpha; i++) {
        page.alpha = kinds[i];
        page.alpha_sample = qd_max(page.samples - extras + i, page.colours);
    }
    page.block_width = page.width;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &page.block_height);
    page.block_height = page.block_height < page.height ? page.block_height : page.height;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &page.block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &page.block_height);
    }
    return page;
}

static float from_half(uint64_t half)
{
    const int exponent = (int)(half >> 10 & 31);
    const float fraction = (float)(half & 1023);
    const float size = exponent == 0   ? ldexpf(fraction, -24)
                       : exponent < 31 ? ldexpf(fraction + 1024, exponent - 25)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return half >> 15 ? -size : size;
}

/* libtiff leaves whole words in the machine's order, and packs the rest from the top bit down. */
static uint64_t word_at(const uint8_t *row, size_t index, unsigned bits)
{
    switch (bits) {
    case 8:
        return row[index];
    case 16:
        return ((const uint16_t *)row)[index];
    case 32:
        return ((const uint32_t *)row)[index];
    case 64:
        return ((const uint64_t *)row)[index];
    default:
        break;
    }
    uint64_t word = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        word = word << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return word;
}

/* On the 0-255 scale. Under 8 bits, integers fill that scale. Up to 16 they keep their values, with
 * signed ones shifted up by half of 8 or 16 bits. Wider ones keep their values as floats. */
static double value_of(const layout *page, uint64_t word)
{
    const uint64_t sign = page->format == SAMPLEFORMAT_INT ? (uint64_t)1 << (page->bits - 1) : 0;
    if (page->format != SAMPLEFORMAT_IEEEFP && page->bits <= 8)
        return 255.0 * (double)(word ^ sign) / ((1 << page->bits) - 1);
    if (page->format != SAMPLEFORMAT_IEEEFP && page->bits <= 16)
        return (double)((word ^ sign) + (sign ? 32768 - sign : 0)) / 257;
    if (page->format != SAMPLEFORMAT_IEEEFP)
        return 255 * (sign ? (double)(int64_t)((word ^ sign) - sign) : (double)word);
    double wide;
    memcpy(&wide, &word, sizeof wide);
    return 255 * (page->bits == 16   ? from_half(word)
                  : page->bits == 32 ? qd_float_of((uint32_t)word)
                                     : wide);
}

static int sample_of(const layout *page, int channel)
{
    return channel < page->colours ? channel : page->alpha_sample;
}

/* `plane` is the one channel that the block holds, or -1 for all. */
static void place_block(const layout *page, const uint8_t *block, int plane, const qd_image *part)
{
    const size_t samples = plane < 0 ? page->samples : 1;
    const size_t stride = (page->block_width * samples * page->bits + 7) / 8;
    const bool is_ours =
        plane < 0 && page->samples == part->channels &&
        page->bits == 8 * qd_sample_size(part->sample) &&
        page->format == (part->sample == QD_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    for (int y = 0; y < part->height; y++, block += stride) {
        if (is_ours)
            memcpy(qd_image_row(part, y), block, (size_t)part->width * qd_pixel_size(part));
        for (int x = 0; !is_ours && x < part->width; x++) {
            for (int c = 0; c < (plane < 0 ? part->channels : 1); c++) {
                const size_t index = (size_t)x * samples + (size_t)sample_of(page, c);
                const uint64_t word = word_at(block, index, page->bits);
                qd_image_set(part, x, y, plane < 0 ? c : plane, value_of(page, word));
            }
        }
    }
}

static void place_absent_block(const layout *page, int plane, const qd_image *part)
{
    for (int y = 0; y < part->height; y++)
        for (int x = 0; x < part->width; x++)
            for (int c = 0; c < page->colours; c++)
                if (plane < 0 || plane == c)
                    qd_store_sample(part, x, y, c, page->absent);
}

/* GDAL leaves out the blocks that hold nothing. */
static bool is_absent(TIFF *tiff, uint32_t block)
{
    int failed = 0;
    return TIFFGetStrileByteCountWithErr(tiff, block, &failed) == 0 && !failed &&
           TIFFGetStrileOffset(tiff, block) == 0;
}

static bool read_plane(TIFF *tiff, const layout *page, int plane, void *block,
                       const qd_image *image)
{
    const uint16_t sample = (uint16_t)sample_of(page, qd_max(plane, 0));
    const bool is_tiled = TIFFIsTiled(tiff);
    for (uint32_t y = 0; y < page->height; y += page->block_height) {
        for (uint32_t x = 0; x < page->width; x += page->block_width) {
            const uint32_t number = is_tiled ? TIFFComputeTile(tiff, x, y, 0, sample)
                                             : TIFFComputeStrip(tiff, y, sample);
            const qd_image part =
                qd_image_part(image, (int)x, (int)y, (int)fmin(page->block_width, page->width - x),
                              (int)fmin(page->block_height, page->height - y));
            if (is_absent(tiff, number))
                place_absent_block(page, plane, &part);
            else if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, block,
                                                                             -1) > 0)
                place_block(page, block, plane, &part);
            else
                return false;
        }
    }
    return true;
}

/* Makes white the greatest value, alpha a share, and colours independent of it. */
static void straighten(const layout *page, const qd_image *image)
{
    const bool inverted = page->photometric == PHOTOMETRIC_MINISWHITE;
    const bool premultiplied = page->alpha == EXTRASAMPLE_ASSOCALPHA;
    const bool counts = page->format != SAMPLEFORMAT_IEEEFP && page->bits > 8 && page->bits != 16;
    const double full = counts ? value_of(page, UINT64_MAX >> (64 - page->bits)) : 255;
    const double white = page->bits < 16 ? full : 255;
    const bool counts_alpha = page->alpha && counts && page->format != SAMPLEFORMAT_INT;
    for (int y = 0; (inverted || premultiplied || counts_alpha) && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (counts_alpha)
                qd_image_set(image, x, y, page->colours,
                             255 * qd_image_get(image, x, y, page->colours) / full);
            const double alpha = premultiplied ? qd_opacity(image, x, y) : 1;
            for (int c = 0; c < page->colours && alpha > 0; c++) {
                const double value = qd_image_get(image, x, y, c) / alpha;
                qd_image_set(image, x, y, c, inverted ? white - value : value);
            }
        }
    }
}

static qd_status check_samples(qd_context *context, const layout *page)
{
    const bool is_word = page->bits == 16 || page->bits == 32 || page->bits == 64;
    const bool fits = page->format == SAMPLEFORMAT_IEEEFP
                          ? is_word
                          : page->format <= SAMPLEFORMAT_VOID && (is_word || page->bits < 16);
    if (!fits || page->bits == 0 || page->samples < page->colours ||
        (page->alpha && page->alpha_sample >= page->samples))
        return qd_fail(context, QD_ERROR_FORMAT,
                       "TIFF with %d samples of %d bits in sample format %d cannot be read",
                       page->samples, page->bits, page->format);
    return qd_check_size(context, page->block_width, page->block_height);
}

static qd_status create_image(qd_context *context, const layout *page, qd_image *image)
{
    QD_TRY(check_samples(context, page));
    const bool is_real = page->format == SAMPLEFORMAT_IEEEFP || page->bits > 16;
    const qd_sample whole = page->bits > 8 ? QD_U16 : QD_U8;
    const int channels = page->colours + (page->alpha != 0);
    QD_TRY(qd_check_raster_size(context, page->width, page->height, 1, channels));
    *image = (qd_image){(int)page->width, (int)page->height, channels, is_real ? QD_F32 : whole};
    image->stride = page->width * qd_pixel_size(image);
    image->data = qd_large_array(page->height, image->stride);
    return image->data ? QD_OK : qd_out_of_memory(context);
}

static size_t block_size(TIFF *tiff)
{
    return (size_t)(TIFFIsTiled(tiff) ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
}

static qd_status read_samples(qd_context *context, TIFF *tiff, const layout *page,
                              const qd_image *image)
{
    void *block = calloc(1, 1 + block_size(tiff));
    if (!block)
        return qd_out_of_memory(context);
    const bool separate = page->planar == PLANARCONFIG_SEPARATE;
    bool read = true;
    for (int plane = 0; read && plane < (separate ? image->channels : 1); plane++)
        read = read_plane(tiff, page, separate ? plane : -1, block, image);
    free(block);
    if (read)
        straighten(page, image);
    return read ? QD_OK : qd_fail(context, QD_ERROR_FORMAT, "the TIFF is damaged");
}

static qd_status read_converted(qd_context *context, TIFF *tiff, const layout *page,
                                qd_image *image)
{
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    QD_TRY(qd_image_create(context, (int)page->width, (int)page->height, 3, QD_U8, image));
    const size_t pixels = (size_t)page->width * page->height;
    uint32_t *packed = malloc(pixels * sizeof *packed);
    if (!packed)
        return qd_out_of_memory(context);
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    const bool read =
        TIFFReadRGBAImageOriented(tiff, page->width, page->height, packed, orientation, 1);
    uint8_t *rgb = image->data;
    for (size_t i = 0; read && i < 3 * pixels; i++)
        rgb[i] = (uint8_t)(packed[i / 3] >> 8 * (i % 3));
    free(packed);
    return read ? QD_OK
                : qd_fail(context, QD_ERROR_FORMAT, "the TIFF is damaged or of a rare kind");
}

/* A cut-out is mostly opaque where it is not hidden. A channel of measurements hardly ever is. */
static bool has_doubtful_alpha(const qd_image *image)
{
    enum { STEP = 3 };
    int all = 0;
    int faint = 0;
    int partial = 0;
    int opaque = 0;
    for (int y = 0; y < image->height; y += STEP) {
        for (int x = 0; x < image->width; x += STEP, all++) {
            const double alpha = qd_image_get(image, x, y, image->channels - 1);
            faint += alpha < 192;
            partial += alpha > 0 && alpha != 255;
            opaque += alpha == 255;
        }
    }
    return faint > all / 4 && partial > opaque;
}

/* From 2^24 on, floats hold only some of the integers. */
static bool has_rounded_integers(const layout *page, const qd_image *image, double nodata)
{
    if (page->format == SAMPLEFORMAT_IEEEFP || page->bits <= 16)
        return false;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            for (int c = 0; c < page->colours; c++) {
                const double value = qd_stored_sample(image, x, y, c);
                if (fabs(value) >= 0x1p24 && value != nodata)
                    return true;
            }
        }
    }
    return false;
}

/* The no-data value in the units of the image, which differ from the file's under 8 bits. */
static double scaled(const layout *page, double nodata)
{
    return page->bits < 8 ? round(nodata * 255 / ((1 << page->bits) - 1)) : nodata;
}

static qd_status read_plain(qd_reading *reading, TIFF *tiff, layout page, const double *nodata)
{
    qd_image *image = &reading->image;
    qd_metadata *metadata = &reading->metadata;
    QD_TRY(create_image(reading->context, &page, image));
    metadata->is_signed =
        page.format == SAMPLEFORMAT_INT && page.bits >= 8 && image->sample != QD_F32;
    if (!nodata || !qd_set_nodata(metadata, image, scaled(&page, *nodata)))
        page.absent = metadata->is_signed ? 1 << (8 * qd_sample_size(image->sample) - 1) : 0;
    else
        page.absent = metadata->nodata;
    QD_TRY(read_samples(reading->context, tiff, &page, image));
    if (page.samples > image->channels)
        qd_remark(reading, page.colours == 1 ? "only the first channel is read"
                                             : "only the red, green and blue channels are read");
    if (has_rounded_integers(&page, image, page.absent))
        qd_remark(reading, "integers beyond 16,777,216 are rounded to 32-bit floats");
    if (page.alpha && has_doubtful_alpha(image))
        qd_remark(reading, "the channel that it tags as alpha hides much of the picture; if that "
                           "is data, pass --no-alpha");
    return QD_OK;
}

/* A palette's no-data value is an entry's number, and others may have that entry's colour. */
static qd_status hide_entry(qd_reading *reading, TIFF *tiff, layout page, double entry)
{
    qd_image entries = {0};
    page.alpha = 0;
    page.absent = qd_clamp(scaled(&page, entry), 0, 255);
    qd_status status = create_image(reading->context, &page, &entries);
    if (status == QD_OK)
        status = read_samples(reading->context, tiff, &page, &entries);
    if (status == QD_OK)
        status = qd_image_set_channels(reading->context, &reading->image, 4);
    for (int y = 0; status == QD_OK && y < entries.height; y++)
        for (int x = 0; x < entries.width; x++)
            if (qd_stored_sample(&entries, x, y, 0) == scaled(&page, entry))
                qd_image_set(&reading->image, x, y, 3, 0);
    qd_image_free(&entries);
    return status;
}

/* Decoders clear all of a block that they fail on. Of these, LZW packs best, by under 4096 to 1. */
static bool is_too_short(TIFF *tiff, size_t file_size)
{
    uint16_t kind = COMPRESSION_NONE;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &kind);
    const bool is_bounded = kind == COMPRESSION_NONE || kind == COMPRESSION_PACKBITS ||
                            kind == COMPRESSION_LZW || kind == COMPRESSION_ADOBE_DEFLATE ||
                            kind == COMPRESSION_DEFLATE;
    return is_bounded && !is_absent(tiff, 0) && block_size(tiff) / 4096 > file_size;
}

qd_status qd_read_tiff_pixels(qd_reading *reading, TIFF *tiff, const double *nodata)
{
    layout page = describe(tiff, !reading->params.no_alpha && !reading->wants_bands);
    if (reading->wants_bands && page.photometric <= PHOTOMETRIC_RGB)
        page.colours = qd_max(page.samples, page.colours);
    QD_TRY(qd_check_size(reading->context, page.width, page.height));
    if (is_too_short(tiff, reading->file->size))
        return qd_cut_short(reading->context);
    if (page.photometric <= PHOTOMETRIC_RGB)
        return read_plain(reading, tiff, page, nodata);
    QD_TRY(read_converted(reading->context, tiff, &page, &reading->image));
    if (page.alpha)
        qd_remark(reading, "transparency is read only from grey and RGB TIFF");
    if (nodata && page.photometric == PHOTOMETRIC_PALETTE)
        return reading->params.nodata ? QD_OK : hide_entry(reading, tiff, page, *nodata);
    if (nodata)
        qd_set_nodata(&reading->metadata, &reading->image, *nodata);
    return QD_OK;
}

bool qd_tiff_has_spare_samples(TIFF *tiff, bool wants_alpha)
{
    const layout page = describe(tiff, wants_alpha);
    return page.photometric <= PHOTOMETRIC_RGB && page.samples > page.colours + (page.alpha != 0);
}
