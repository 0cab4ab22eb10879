/* Saving pictures: choosing the format. */
#include <omp.h>
#include <string.h>
#include <strings.h>

#include "core/context.h"
#include "core/image.h"
#include "core/params.h"
#include "engine/context.h"
#include "media/pictures/fit.h"
#include "media/pictures/picture.h"

static const qd_picture_format formats[] = {
    {{".png"}, qd_write_png, QD_U16, .has_alpha = true, .has_photo_tags = true},
    {{".tif", ".tiff"},
     qd_write_tiff,
     QD_F32,
     .has_alpha = true,
     .has_photo_tags = true,
     .has_map_tags = true},
    {{".jpg", ".jpeg"}, qd_write_jpeg, QD_U8, .is_lossy = true, .has_photo_tags = true},
    {{".bmp"}, qd_write_bmp, QD_U8, .colours = 3, .has_alpha = true},
    {{".npy"}, qd_write_npy_picture, QD_F32, .has_alpha = true},
    {{".pfm"}, qd_write_pfm, QD_F32},
    {{".pnm"}, qd_write_pnm, QD_U16, .colours = 0},
    {{".pgm"}, qd_write_pnm, QD_U16, .colours = 1},
    {{".ppm"}, qd_write_pnm, QD_U16, .colours = 3},
};

static const qd_picture_format *find_format(const char *path)
{
    const char *extension = strcmp(path, QD_STANDARD_OUTPUT) == 0 ? ".png" : strrchr(path, '.');
    for (int i = 0; extension && i < QD_COUNT(formats); i++)
        for (int j = 0; j < 2 && formats[i].extensions[j]; j++)
            if (strcasecmp(extension, formats[i].extensions[j]) == 0)
                return &formats[i];
    return NULL;
}

qd_status qd_check_picture_name(qd_context *context, const char *path, qd_need need)
{
    const qd_picture_format *found = find_format(path);
    if (!found)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "%s: the name must end in .png, .tif, .jpg, .bmp, .npy, .pfm, .pnm, .pgm or "
                       ".ppm",
                       path);
    if (need == QD_NEED_ALPHA && !found->has_alpha)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: this format has no transparency; use .png",
                       path);
    if (need == QD_NEED_16_BITS && found->deepest == QD_U8)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: this format has only 8 bits; use .png",
                       path);
    if (need != QD_NEED_NOTHING && found->write == qd_write_pfm)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: PFM holds no whole numbers; use .png",
                       path);
    if (need != QD_NEED_NOTHING && found->is_lossy)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: JPEG would change the values; use .png",
                       path);
    return QD_OK;
}

qd_status qd_check_fixed_point_name(qd_context *context, const char *path)
{
    QD_TRY(qd_check_picture_name(context, path, QD_NEED_NOTHING));
    return find_format(path)->deepest == QD_U8
               ? qd_fail(context, QD_ERROR_ARGUMENT,
                         "%s: this format has only 8 bits; use .png, .pfm or .npy, or --draw for "
                         "colours",
                         path)
               : QD_OK;
}

void qd_save_defaults(qd_save_params *params, size_t size)
{
    const qd_save_params defaults = {size, .quality = QD_JPEG_QUALITY};
    if (params)
        memcpy(params, &defaults, size < sizeof defaults ? size : sizeof defaults);
}

static qd_status prepare(qd_context *context, const char *path, const qd_picture_format *format,
                         const qd_image *image, const qd_save_params *given, qd_fitted *fitted)
{
    qd_save_params params;
    qd_save_defaults(&params, sizeof params);
    QD_TRY(qd_params_overlay(context, given, &params, sizeof params));
    if (params.quality < 1 || params.quality > 100)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the quality must be from 1 to 100, not %d",
                       params.quality);
    if (params.port && params.port->fixed_point && format->deepest == QD_U8)
        return qd_check_fixed_point_name(context, path);
    return qd_fit(context, path, format, image, &params, fitted);
}

qd_status qd_image_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_image *image, const qd_save_params *params)
{
    if (!path)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the file's name is NULL");
    QD_TRY(qd_check_image(context, image, "image"));
    QD_TRY(qd_check_picture_name(context, path, QD_NEED_NOTHING));
    const qd_picture_format *format = find_format(path);
    qd_fitted fitted = {0};
    qd_status status = prepare(context, path, format, image, params, &fitted);
    if (status == QD_OK)
        status = qd_write_file(context, drafts, path, format->write, &fitted.picture);
    qd_fitted_free(&fitted);
    return status;
}

qd_status qd_image_write_new(qd_context *context, qd_drafts *drafts, const char *stem,
                             const qd_image *image, const qd_save_params *params, char *path)
{
    qd_fitted fitted = {0};
    qd_status status = prepare(context, stem, find_format(".png"), image, params, &fitted);
    if (status == QD_OK)
        status =
            qd_write_new_file(context, drafts, stem, ".png", qd_write_png, &fitted.picture, path);
    qd_fitted_free(&fitted);
    return status;
}

qd_status qd_image_save_with(qd_context *context, const char *path, const qd_image *image,
                             const qd_save_params *params)
{
    const int threads = qd_limit_threads(context);
    const qd_status status = qd_image_write(context, NULL, path, image, params);
    omp_set_num_threads(threads);
    return status;
}

qd_status qd_image_save(qd_context *context, const char *path, const qd_image *image)
{
    return qd_image_save_with(context, path, image, NULL);
}
