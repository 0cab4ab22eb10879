#include "viewer/source.h"

#include <limits.h>
#include <string.h>

#include "media/arrays/array_file.h"
#include "media/pictures/picture.h"
#include "media/video/video.h"
#include "viewer/embedded.h"

enum { LONGEST_PREVIEW_SIDE = 8192 };

/* On paper or on transparency. */
static double ink_at(const qd_image *image, int x, int y)
{
    return qd_opacity(image, x, y) * (255 - qd_image_get(image, x, y, image->channels >= 3));
}

static const void *pick_pixel(const source *self, int left, int top)
{
    const qd_image *image = &self->image;
    const int right = qd_min(left + self->step, image->width);
    const int bottom = qd_min(top + self->step, image->height);
    int picked_x = qd_min(left + self->step / 2, right - 1);
    int picked_y = qd_min(top + self->step / 2, bottom - 1);
    for (int y = top; self->keeps_lines && y < bottom; y++) {
        for (int x = left; x < right; x++) {
            if (ink_at(image, x, y) > ink_at(image, picked_x, picked_y)) {
                picked_x = x;
                picked_y = y;
            }
        }
    }
    return qd_image_part(image, picked_x, picked_y, 1, 1).data;
}

/* Pixels are picked, not averaged: averaging would remove the noise that the classes describe. */
qd_status source_reduce(qd_context *context, int most_pixels, bool keeps_lines, source *self)
{
    const qd_image *image = &self->image;
    int width = image->width;
    int height = image->height;
    int step = 1;
    while (width * height > most_pixels || qd_max(width, height) > LONGEST_PREVIEW_SIDE) {
        step++;
        width = qd_divide_up(image->width, step);
        height = qd_divide_up(image->height, step);
    }
    if (step == self->step && keeps_lines == self->keeps_lines)
        return QD_OK;
    self->keeps_lines = keeps_lines;
    qd_image_free(&self->reduced);
    self->step = 1;
    if (step == 1)
        return QD_OK;
    QD_TRY(qd_image_create(context, width, height, image->channels, image->sample, &self->reduced));
    self->step = step;
    const size_t size = qd_pixel_size(image);
    for (int y = 0; y < height; y++) {
        char *to = qd_image_row(&self->reduced, y);
        for (int x = 0; x < width; x++)
            memcpy(to + (size_t)x * size, pick_pixel(self, x * step, y * step), size);
    }
    return QD_OK;
}

qd_status source_advance(source *self)
{
    qd_image next;
    const qd_status status = qd_decoder_next(self->decoder, &next);
    self->has_ended = !next.data;
    if (self->has_ended)
        return status;
    qd_image_free(&self->image);
    qd_image_free(&self->reduced);
    self->image = next;
    self->step = 1;
    self->frame++;
    return QD_OK;
}

static qd_status load_video(qd_context *context, source *self)
{
    self->frame = -1;
    qd_status status = qd_decoder_open(context, self->path, 0, INT_MAX, 0, &self->decoder);
    if (status == QD_OK)
        status = source_advance(self);
    if (status != QD_OK)
        source_free(self);
    return status;
}

qd_status source_reslice(qd_context *context, source *self)
{
    qd_image slice;
    QD_TRY(slicer_draw(&self->volume, context, &slice));
    qd_image_free(&self->image);
    qd_image_free(&self->reduced);
    self->image = slice;
    self->step = 1;
    return QD_OK;
}

static qd_status load_array(qd_context *context, source *self)
{
    qd_status status = slicer_open(&self->volume, context, self->path, &self->loading.params,
                                   self->loading.spacing, &self->metadata);
    if (status == QD_OK)
        status = source_reslice(context, self);
    if (status != QD_OK)
        source_free(self);
    return status;
}

qd_status source_load(qd_context *context, const char *path, reading_flags loading, source *loaded)
{
    *loaded = (source){.path = path, .loading = loading, .step = 1};
    const qd_bytes sample = {(char *)embedded_sample, embedded_sample_size};
    if (path && qd_looks_like_video(path))
        QD_TRY(load_video(context, loaded));
    else if (path && (loading.params.volume || loading.params.channels_first ||
                      qd_looks_like_array(path, true)))
        QD_TRY(load_array(context, loaded));
    else
        QD_TRY(path ? qd_image_load_with(context, path, &loading.params, &loaded->image,
                                         &loaded->metadata)
                    : qd_image_decode(context, sample, &loaded->image, &loaded->metadata));
    loaded->levels = qd_image_levels(&loaded->image);
    return QD_OK;
}

void source_free(source *self)
{
    qd_decoder_close(self->decoder);
    self->decoder = NULL;
    qd_metadata_destroy(self->metadata);
    self->metadata = NULL;
    qd_array_free(&self->volume.array);
    qd_image_free(&self->image);
    qd_image_free(&self->reduced);
}

const qd_image *source_preview(const source *self)
{
    return self->step > 1 ? &self->reduced : &self->image;
}

const char *source_name(const source *self)
{
    if (!self->path)
        return "sample.png";
    const char *slash = strrchr(self->path, '/');
    return slash ? slash + 1 : self->path;
}
