/* A matte's pictures: the trimap's known pixels, and the soft ones that were read back. */
#include "core/context.h"
#include "core/raster.h"
#include "solvers/matting/matting.h"

/* Into the last channel. The unknown pixels get the photo's alpha for now. */
static void paste_known(const qd_matte *self, const qd_image *photo, const qd_image *out)
{
    const double full = qd_full_scale(out->sample);
#pragma omp parallel for
    for (int y = 0; y < out->height; y++) {
        const uint8_t *values = qd_image_row(&self->trimap, y);
        for (int x = 0; x < out->width; x++) {
            if (values[x] != QD_KNOWN_OUT && qd_has_alpha(photo))
                qd_image_set(out, x, y, out->channels - 1, 255.0 * qd_opacity(photo, x, y));
            else
                qd_store_sample(out, x, y, out->channels - 1, values[x] == QD_KNOWN_OUT ? 0 : full);
        }
    }
}

static void paste_alpha(const qd_matte *self, const qd_image *photo, const qd_image *out)
{
    paste_known(self, photo, out);
    for (const qd_soft_pixel *soft = self->soft; soft < self->soft + self->count; soft++)
        qd_image_set(out, soft->x, soft->y, out->channels - 1,
                     255.0 * soft->colour[3] * qd_opacity(photo, soft->x, soft->y));
}

qd_status qd_matte_mask(qd_context *context, const qd_matte *self, const qd_image *photo,
                        qd_image *mask)
{
    QD_TRY(qd_image_copy(context, &self->trimap, mask));
    for (const qd_soft_pixel *soft = self->soft; soft < self->soft + self->count; soft++)
        qd_store_sample(mask, soft->x, soft->y, 0, soft->colour[3] >= 0.5F ? 255 : 0);
    for (int y = 0; qd_has_alpha(photo) && y < photo->height; y++)
        for (int x = 0; x < photo->width; x++)
            if (!qd_is_visible(photo, x, y))
                qd_store_sample(mask, x, y, 0, 0);
    return QD_OK;
}

qd_status qd_matte_alpha(qd_context *context, const qd_matte *self, const qd_image *photo,
                         qd_image *alpha)
{
    QD_TRY(qd_image_create(context, photo->width, photo->height, 1, photo->sample, alpha));
    paste_alpha(self, photo, alpha);
    return QD_OK;
}

/* Only the pixels that are partly transparent change their colour. */
qd_status qd_matte_object(qd_context *context, const qd_matte *self, const qd_frame *photo,
                          qd_frame *object)
{
    const qd_image *out = &object->image;
    const qd_levels levels = object->levels = photo->levels;
    QD_TRY(qd_image_convert(context, &photo->image, 4, photo->image.sample, &object->image));
    paste_alpha(self, &photo->image, out);
    for (const qd_soft_pixel *soft = self->soft; soft < self->soft + self->count; soft++) {
        if (soft->colour[3] >= 0.998F || !qd_is_visible(out, soft->x, soft->y))
            continue;
        for (int c = 0; c < 3; c++)
            qd_image_set(out, soft->x, soft->y, c,
                         255 * (levels.black +
                                (levels.white - levels.black) * qd_clamp(soft->colour[c], 0, 1)));
    }
    return QD_OK;
}
