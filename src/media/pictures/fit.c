#include "media/pictures/fit.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/levels.h"
#include "core/nodata.h"
#include "media/pictures/exif.h"
#include "media/pictures/nodata_value.h"

void qd_fitted_free(qd_fitted *self)
{
    if (self->owns_image)
        qd_image_free(&self->picture.image);
    free(self->picture.metadata.exif.data);
}

static void replace_image(qd_fitted *self, qd_image image)
{
    if (self->owns_image)
        qd_image_free(&self->picture.image);
    self->picture.image = image;
    self->owns_image = true;
}

static bool is_in_own_values(const qd_port *port)
{
    return !port ||
           (!port->is_map && (port->kind == QD_KIND_PICTURE || port->kind == QD_KIND_LAYER));
}

/* The metadata that holds for this image, but for its EXIF. */
static qd_metadata select_metadata(const qd_metadata *source, const qd_port *port,
                                   const qd_image *image)
{
    qd_metadata kept = *source;
    kept.exif = (qd_bytes){0};
    if (!is_in_own_values(port))
        kept.profile = (qd_bytes){0};
    if (!is_in_own_values(port) || image->sample != source->shape.sample)
        kept.has_nodata = kept.is_masked = kept.is_signed = kept.has_subsampled_chroma = false;
    if (port && port->kind == QD_KIND_LAYER &&
        image->sample != QD_F32) /* its alpha has a meaning */
        kept.has_nodata = kept.is_masked = false;
    kept.is_masked &= qd_has_alpha(image);
    return kept;
}

/* A profile is for grey, RGB or inks, and wrong for the others. */
static void check_profile(qd_context *context, const char *path, qd_picture *picture)
{
    enum { SPACE = 16, HEADER = 128 };
    qd_bytes *profile = &picture->metadata.profile;
    const bool is_grey = picture->image.channels < 3;
    if (!profile->data || (profile->size > HEADER &&
                           memcmp(profile->data + SPACE, is_grey ? "GRAY" : "RGB ", 4) == 0))
        return;
    qd_notice(context, "%s: the colour profile is not one for %s, and is left out", path,
              is_grey ? "grey" : "RGB");
    *profile = (qd_bytes){0};
}

static void mention_losses(qd_context *context, const char *path, const qd_picture_format *format,
                           qd_picture *picture)
{
    qd_metadata *metadata = &picture->metadata;
    const bool is_resized = picture->image.width != metadata->shape.width ||
                            picture->image.height != metadata->shape.height;
    if (qd_metadata_is_placed(metadata) && (is_resized || !format->has_map_tags)) {
        qd_notice(context, "%s: the map coordinates are left out; %s", path,
                  is_resized ? "they are for another size" : "TIFF would keep them");
        memset(metadata->geo, 0, sizeof metadata->geo);
    }
    if (metadata->is_signed && !format->has_map_tags)
        qd_notice(context,
                  "%s: signed values are shifted up by half their range; TIFF would keep them",
                  path);
    if (!format->has_photo_tags && (metadata->profile.data || metadata->exif.data))
        qd_notice(context, "%s: this format has no colour profile or EXIF; PNG would keep them",
                  path);
    else
        check_profile(context, path, picture);
}

void qd_mention_video_losses(qd_context *context, const char *path, const qd_image *frame,
                             const qd_save_params *params)
{
    qd_picture picture = {*frame, select_metadata(params->metadata, params->port, frame)};
    if (is_in_own_values(params->port))
        picture.metadata.exif = params->metadata->exif;
    mention_losses(context, path, &(qd_picture_format){0}, &picture);
    if (picture.metadata.has_nodata)
        qd_notice(context, "%s: the no-data value is not tagged; TIFF would keep the tag", path);
}

/* No-data in floats becomes transparent. */
static qd_status remove_floats(qd_context *context, qd_fitted *self, bool stretches)
{
    const qd_image *image = &self->picture.image;
    const qd_levels levels = qd_image_levels(image);
    const qd_levels range = stretches ? qd_image_range(image, levels) : QD_NOMINAL_LEVELS;
    qd_image whole;
    self->picture.metadata.has_nodata = false;
    if (!stretches && !levels.has_nodata)
        return QD_OK;
    const int channels = levels.has_nodata ? qd_colour_channels(image) + 1 : image->channels;
    QD_TRY(qd_image_convert(context, image, channels, QD_U16, &whole));
    for (int y = 0; levels.has_nodata && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!qd_is_finite_pixel(image, x, y))
                qd_image_set(&whole, x, y, channels - 1, 0);
    if (range.white > range.black && (range.black <= -0.5 / 255 || range.white >= 255.5 / 255)) {
        qd_notice(context,
                  "values from %g to %g are stretched from black to white; TIFF would keep them",
                  (double)range.black, (double)range.white);
        qd_image_stretch(image, range, &whole);
    }
    replace_image(self, whole);
    return QD_OK;
}

/* As in the KITTI benchmark's files, 0 stands for no value. */
static qd_status make_fixed_point(qd_context *context, const char *path, int scale, qd_fitted *self)
{
    const qd_image *image = &self->picture.image;
    qd_image whole;
    QD_TRY(qd_image_create(context, image->width, image->height, 1, QD_U16, &whole));
    int lost = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const double value = round(scale * qd_stored_sample(image, x, y, 0));
            const bool fits = value >= 0 && value <= UINT16_MAX;
            lost += !fits && isfinite(value);
            qd_store_sample(&whole, x, y, 0, fits ? value : 0);
        }
    }
    if (lost > 0)
        qd_notice(
            context,
            "%s: 16 bits hold values from 0 to under %d, so %d outside that are written as 0; "
            ".pfm or .npy would keep them",
            path, (UINT16_MAX + 1) / scale, lost);
    self->picture.metadata.has_nodata = false;
    replace_image(self, whole);
    return QD_OK;
}

static qd_status put_nodata_back(qd_context *context, const qd_picture_format *format,
                                 qd_fitted *self)
{
    const qd_image *image = &self->picture.image;
    qd_metadata *metadata = &self->picture.metadata;
    if (image->sample == QD_F32 && !metadata->has_nodata && qd_image_levels(image).has_nodata)
        qd_set_nodata(metadata, image, NAN);
    if (!metadata->has_nodata || (!metadata->is_masked && !format->has_map_tags))
        return QD_OK;
    qd_image encoded;
    QD_TRY(qd_encode_nodata(context, metadata, image, &encoded));
    replace_image(self, encoded);
    return QD_OK;
}

static qd_status convert(qd_context *context, const qd_picture_format *to, qd_fitted *self)
{
    const qd_image *image = &self->picture.image;
    const int channels = (to->colours ? to->colours : qd_colour_channels(image)) +
                         (to->has_alpha && qd_has_alpha(image));
    const qd_sample sample = image->sample < to->deepest ? image->sample : to->deepest;
    if (channels == image->channels && sample == image->sample &&
        image->stride == (size_t)image->width * qd_pixel_size(image))
        return QD_OK;
    qd_image converted;
    QD_TRY(qd_image_convert(context, image, channels, sample, &converted));
    replace_image(self, converted);
    return QD_OK;
}

qd_status qd_fit(qd_context *context, const char *path, const qd_picture_format *format,
                 const qd_image *image, const qd_save_params *params, qd_fitted *fitted)
{
    const qd_metadata *source = params->metadata ? params->metadata : &(qd_metadata){0};
    const qd_port *port = params->port;
    qd_metadata *metadata = &fitted->picture.metadata;
    *fitted = (qd_fitted){{*image, select_metadata(source, port, image), params->quality}};
    if (is_in_own_values(port) && !qd_exif_renew(source, image, &metadata->exif))
        return qd_out_of_memory(context);
    if (image->sample == QD_F32 && format->deepest != QD_F32)
        QD_TRY(port && port->fixed_point
                   ? make_fixed_point(context, path, port->fixed_point, fitted)
                   : remove_floats(context, fitted, params->stretch));
    QD_TRY(put_nodata_back(context, format, fitted));
    if (port && port->nodata && (source->has_nodata || qd_metadata_is_placed(source)))
        qd_set_nodata(metadata, image, port->nodata);
    QD_TRY(convert(context, format, fitted));
    mention_losses(context, path, format, &fitted->picture);
    return QD_OK;
}
