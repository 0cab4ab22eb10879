/* Reading HEIC and AVIF. libheif and its codecs are large, so it is loaded only for such a file. */
#include "core/context.h"
#include "media/pictures/codecs.h"

#if QUADRILLE_HEIF

#include <libheif/heif.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "media/pictures/exif.h"
#include "platform/library.h"

#define HEIF_FUNCTIONS(X)                               \
    X(heif_context_alloc)                               \
    X(heif_context_free)                                \
    X(heif_context_read_from_memory_without_copy)       \
    X(heif_context_get_number_of_top_level_images)      \
    X(heif_context_get_primary_image_handle)            \
    X(heif_image_handle_release)                        \
    X(heif_image_handle_get_width)                      \
    X(heif_image_handle_get_height)                     \
    X(heif_image_handle_has_alpha_channel)              \
    X(heif_image_handle_is_premultiplied_alpha)         \
    X(heif_image_handle_get_luma_bits_per_pixel)        \
    X(heif_image_handle_get_raw_color_profile_size)     \
    X(heif_image_handle_get_raw_color_profile)          \
    X(heif_image_handle_get_nclx_color_profile)         \
    X(heif_nclx_color_profile_free)                     \
    X(heif_image_handle_get_list_of_metadata_block_IDs) \
    X(heif_image_handle_get_metadata_size)              \
    X(heif_image_handle_get_metadata)                   \
    X(heif_decode_image)                                \
    X(heif_image_get_width)                             \
    X(heif_image_get_height)                            \
    X(heif_image_get_plane_readonly)                    \
    X(heif_image_release)

typedef struct decoder {
    struct {
        HEIF_FUNCTIONS(QD_FUNCTION_FIELD)
    } lib;
    qd_reading *reading;
    void *bytes;
    struct heif_context *file;
    struct heif_image_handle *handle;
    struct heif_image *decoded;
} decoder;

static qd_status check(const decoder *self, struct heif_error error)
{
    if (error.code == heif_error_Ok)
        return QD_OK;
    const bool lacks_codec = error.subcode == heif_suberror_Unsupported_codec;
    return qd_fail(self->reading->context, QD_ERROR_FORMAT, "%s (%.*s)",
                   lacks_codec ? "this libheif has no decoder for it; install its plug-ins"
                               : "the HEIC or AVIF picture is damaged or of a rare kind",
                   (int)strcspn(error.message, "\n"), error.message);
}

/* The block begins with the distance to its TIFF header. False when out of memory. */
static bool read_exif(const decoder *self)
{
    heif_item_id id;
    if (self->lib.heif_image_handle_get_list_of_metadata_block_IDs(self->handle, "Exif", &id, 1) <
        1)
        return true;
    const size_t size = self->lib.heif_image_handle_get_metadata_size(self->handle, id);
    uint8_t *block = calloc(size + 4, 1);
    if (!block)
        return false;
    self->lib.heif_image_handle_get_metadata(self->handle, id, block);
    const size_t start = 4 + (size_t)(block[2] << 8 | block[3]);
    const bool had_memory =
        start >= size || qd_exif_set(&self->reading->metadata.exif, block + start, size - start);
    free(block);
    return had_memory;
}

/* A colour space can also be named by numbers, which none of the formats that we write can hold. */
static void check_named_colours(const decoder *self)
{
    struct heif_color_profile_nclx *named = NULL;
    self->lib.heif_image_handle_get_nclx_color_profile(self->handle, &named);
    if (!named)
        return;
    if (named->color_primaries >= heif_color_primaries_ITU_R_BT_2020_2_and_2100_0 ||
        named->transfer_characteristics >= heif_transfer_characteristic_ITU_R_BT_2100_0_PQ)
        qd_remark(self->reading, "it is wide-gamut or HDR with no ICC profile, so outputs will "
                                 "not say so, and will look pale");
    self->lib.heif_nclx_color_profile_free(named);
}

static bool read_profile(const decoder *self)
{
    const size_t size = self->lib.heif_image_handle_get_raw_color_profile_size(self->handle);
    void *profile = size > 0 ? calloc(size, 1) : NULL;
    self->reading->metadata.profile = (qd_bytes){profile, profile ? size : 0};
    if (profile)
        self->lib.heif_image_handle_get_raw_color_profile(self->handle, profile);
    else
        check_named_colours(self);
    return profile || size == 0;
}

/* 10 and 12 bits are a photo's, not a sensor's counts, so they fill the 16. */
static qd_status copy_pixels(const decoder *self, int channels, int bits)
{
    qd_image *image = &self->reading->image;
    int stride;
    const uint8_t *rows =
        self->lib.heif_image_get_plane_readonly(self->decoded, heif_channel_interleaved, &stride);
    QD_TRY(qd_image_create(self->reading->context,
                           self->lib.heif_image_get_width(self->decoded, heif_channel_interleaved),
                           self->lib.heif_image_get_height(self->decoded, heif_channel_interleaved),
                           channels, bits > 8 ? QD_U16 : QD_U8, image));
    for (int y = 0; y < image->height; y++) {
        uint16_t *words =
            memcpy(qd_image_row(image, y), rows + (ptrdiff_t)y * stride, image->stride);
        for (int i = 0; bits > 8 && i < image->width * channels; i++)
            words[i] = (uint16_t)(words[i] << (16 - bits) | words[i] >> (2 * bits - 16));
    }
    return QD_OK;
}

static void divide_by_alpha(const qd_image *image)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const double alpha = qd_opacity(image, x, y);
            for (int c = 0; c < 3 && alpha > 0; c++)
                qd_image_set(image, x, y, c, qd_image_get(image, x, y, c) / alpha);
        }
    }
}

static qd_status decode_primary(decoder *self)
{
    static const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    QD_TRY(check(self, self->lib.heif_context_get_primary_image_handle(self->file, &self->handle)));
    QD_TRY(qd_check_size(self->reading->context,
                         self->lib.heif_image_handle_get_width(self->handle),
                         self->lib.heif_image_handle_get_height(self->handle)));
    const int bits = qd_min(self->lib.heif_image_handle_get_luma_bits_per_pixel(self->handle), 16);
    const bool has_alpha = self->lib.heif_image_handle_has_alpha_channel(self->handle);
    QD_TRY(
        check(self, self->lib.heif_decode_image(self->handle, &self->decoded, heif_colorspace_RGB,
                                                layouts[bits > 8][has_alpha], NULL)));
    QD_TRY(copy_pixels(self, 3 + has_alpha, bits));
    if (has_alpha && self->lib.heif_image_handle_is_premultiplied_alpha(self->handle))
        divide_by_alpha(&self->reading->image);
    return QD_OK;
}

static qd_status decode(decoder *self)
{
    qd_reading *reading = self->reading;
    const size_t size = reading->file->size;
    self->bytes = malloc(size);
    if (!self->bytes || !self->file)
        return qd_out_of_memory(reading->context);
    if (!qd_source_read(reading->file, 0, self->bytes, size))
        return qd_cut_short(reading->context);
    QD_TRY(check(self, self->lib.heif_context_read_from_memory_without_copy(self->file, self->bytes,
                                                                            size, NULL)));
    QD_TRY(decode_primary(self));
    if (self->lib.heif_context_get_number_of_top_level_images(self->file) > 1)
        qd_remark(reading, "only its main picture is read");
    reading->orientation = 1; /* libheif has turned it, and EXIF only repeats how */
    reading->metadata.is_lossy = true;
    return read_exif(self) && read_profile(self) ? QD_OK : qd_out_of_memory(reading->context);
}

qd_status qd_read_heif(qd_reading *reading)
{
    static const char *const names[] = {HEIF_FUNCTIONS(QD_FUNCTION_NAME) NULL};
    decoder self = {.reading = reading};
    if (qd_load_functions(reading->context, "libheif.so.1", names, &self.lib) != QD_OK)
        return qd_fail(reading->context, QD_ERROR_FORMAT, "HEIC and AVIF need libheif: %s",
                       qd_context_error(reading->context));
    self.file = self.lib.heif_context_alloc();
    const qd_status status = decode(&self);
    if (self.decoded)
        self.lib.heif_image_release(self.decoded);
    if (self.handle)
        self.lib.heif_image_handle_release(self.handle);
    self.lib.heif_context_free(self.file);
    free(self.bytes);
    return status;
}

#else

qd_status qd_read_heif(qd_reading *reading)
{
    return qd_fail(reading->context, QD_ERROR_FORMAT,
                   "HEIC and AVIF need libheif, and this build was made without it");
}

#endif
