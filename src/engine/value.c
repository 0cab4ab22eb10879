#include "engine/value.h"

#include <stdlib.h>

static qd_status import_image(qd_context *context, const qd_port *port, const qd_array *array,
                              qd_value *value)
{
    qd_image image;
    QD_TRY(qd_array_as_image(context, array, port->kind == QD_KIND_LABELS, port->name, &image));
    value->frame = qd_frame_of(&image);
    value->frame.borrows_image = image.data == array->data;
    return QD_OK;
}

static qd_status import_numbers(qd_context *context, const qd_port *port, const qd_array *array,
                                qd_value *value)
{
    const bool holds_doubles = port->kind >= QD_KIND_MODEL;
    QD_TRY(qd_array_pack(context, array, holds_doubles ? QD_F64 : QD_F32, &value->array));
    value->given_as = array->sample;
    value->copy = value->array.data == array->data ? NULL : value->array.data;
    return QD_OK;
}

/* From an array, which is on the 0-255 scale, or else from a model. */
static qd_status import_model(qd_context *context, const qd_input *input, qd_value *value)
{
    if (!input->array && !input->model)
        return qd_fail(context, QD_ERROR_ARGUMENT, "a model cannot be given as an image");
    QD_TRY(qd_band_model_new(context, &value->model));
    if (input->model)
        *value->model = *input->model;
    else
        QD_TRY(qd_mixture_from_array(context, input->array, &value->model->mixture));
    return qd_check_model(context, value->model);
}

/* Whether an array at a port that takes volumes would lose anything as an image. */
static bool is_beyond_image(const qd_port *port, const qd_input *input, qd_order order)
{
    const qd_array *array = input->array;
    return port->kind != QD_KIND_PICTURE || input->flags & QD_INPUT_BANDS || order.is_volume ||
           order.channels_first || array->dimensions > 3 || array->sample > QD_BOOL ||
           (array->dimensions == 3 && array->shape[2] > 4);
}

static qd_status import_array(qd_context *context, const qd_port *port, const qd_input *input,
                              qd_order order, qd_value *value)
{
    const bool says_order = input->flags & (QD_INPUT_BANDS | QD_INPUT_VOLUME);
    value->order = says_order ? (qd_order){input->flags & QD_INPUT_VOLUME} : order;
    if (!qd_is_image_kind(port->kind))
        return import_numbers(context, port, input->array, value);
    if (port->takes_volumes && is_beyond_image(port, input, value->order)) {
        value->array = *input->array;
        if (!says_order && port->kind == QD_KIND_PICTURE &&
            qd_has_doubtful_bands(input->array, order))
            qd_notice(context, "the %s: " QD_DOUBTFUL_BANDS, port->name);
        return QD_OK;
    }
    if (input->flags & QD_INPUT_VOLUME)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the %s cannot be a volume", port->name);
    return import_image(context, port, input->array, value);
}

qd_status qd_value_import(qd_context *context, const qd_port *port, const qd_input *input,
                          qd_order order, qd_value *value)
{
    *value = (qd_value){.is_given = true,
                        .is_lossy = input->flags & QD_INPUT_LOSSY,
                        .follows = input->flags & QD_INPUT_FOLLOWS,
                        .is_masked = input->flags & QD_INPUT_MASKED,
                        .is_signed = input->flags & QD_INPUT_SIGNED};
    const bool is_model = port->kind == QD_KIND_MODEL;
    const int given = (input->image != NULL) + (input->frame != NULL) + (input->array != NULL) +
                      (is_model && input->model);
    if (given > 1)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s must be one of an image, a frame and an array", port->name);
    if (given == 0)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the %s has no data", port->name);
    if (input->array)
        QD_TRY(qd_check_array(context, input->array, port->name));
    if (is_model)
        return import_model(context, input, value);
    if (input->array)
        return import_array(context, port, input, order, value);
    if (input->frame && input->frame->context != context)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the frames belong to different contexts");
    QD_TRY(input->frame ? qd_frame_check(input->frame, value)
                        : qd_check_image(context, input->image, port->name));
    value->frame = input->frame ? qd_frame_view(input->frame) : qd_frame_of(input->image);
    if (qd_is_image_kind(port->kind))
        return QD_OK;
    QD_TRY(qd_frame_download(context, &value->frame));
    const qd_array numbers = qd_image_as_array(&value->frame.image, value->layout);
    return import_numbers(context, port, &numbers, value);
}

void qd_value_release(qd_value *value)
{
    qd_frame_clear(&value->frame);
    free(value->copy);
    value->copy = NULL;
    qd_band_model_destroy(value->model);
    value->model = NULL;
}

qd_status qd_value_as_raster(qd_context *context, const qd_value *value, const char *role,
                             qd_raster *raster)
{
    if (value->array.data)
        return qd_array_as_raster(context, &value->array, value->order, role, raster);
    *raster = qd_image_as_raster(&value->frame.image);
    if (value->is_signed && raster->sample != QD_F32)
        raster->offset = -(qd_full_scale(raster->sample) + 1) / 2;
    return QD_OK;
}

qd_status qd_value_as_map(qd_context *context, const qd_value *value, const char *role,
                          qd_extent extent, qd_raster *raster)
{
    char sizes[2][QD_EXTENT_TEXT];
    /* A map has one band, so its shape alone says whether it has slices. */
    qd_value map = *value;
    map.order =
        (qd_order){map.array.dimensions == 4 ||
                   (map.array.dimensions == 3 && (value->order.is_volume || extent.depth > 1))};
    QD_TRY(qd_value_as_raster(context, &map, role, raster));
    if (!value->is_given || qd_same_extent(raster->extent, extent))
        return QD_OK;
    return qd_fail(context, QD_ERROR_ARGUMENT, "the %s is %s, and must be %s as the input is", role,
                   qd_extent_text(raster->extent, sizes[0]), qd_extent_text(extent, sizes[1]));
}

qd_status qd_value_as_spacing(qd_context *context, const qd_value *value, double sides[3])
{
    const size_t count = value->is_given ? qd_array_count(&value->array) : 0;
    bool is_sound = count == 0 || count == 2 || count == 3;
    for (size_t axis = 0; axis < 3; axis++) {
        sides[axis] = axis < count ? ((const double *)value->array.data)[axis] : 1;
        is_sound &= qd_is_sound_side(sides[axis]);
    }
    return is_sound ? QD_OK
                    : qd_fail(context, QD_ERROR_ARGUMENT,
                              "the spacing must be two or three lengths above 0");
}

qd_status qd_value_create(qd_context *context, qd_raster *raster, qd_value *value)
{
    if (raster->is_volume || (raster->bands != 1 && raster->bands != 3))
        return qd_raster_create(context, raster, &value->array);
    QD_TRY(qd_image_create(context, raster->extent.width, raster->extent.height,
                           raster->bands + raster->has_alpha, raster->sample, &value->frame.image));
    *raster = qd_image_as_raster(&value->frame.image);
    return QD_OK;
}
