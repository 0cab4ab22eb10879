#include "core/raster.h"

#include <math.h>
#include <stdio.h>

#include "core/context.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/simd.h"

const char *qd_extent_text(qd_extent extent, char text[QD_EXTENT_TEXT])
{
    if (extent.depth > 1)
        snprintf(text, QD_EXTENT_TEXT, "%dx%dx%d", extent.width, extent.height, extent.depth);
    else
        snprintf(text, QD_EXTENT_TEXT, "%dx%d", extent.width, extent.height);
    return text;
}

qd_status qd_check_raster_size(qd_context *context, int64_t width, int64_t height, int64_t depth,
                               int64_t bands)
{
    const double voxels = (double)width * (double)height * (double)depth;
    /* Work is done on rows of a multiple of 64, so very narrow volumes count as wider. */
    const double padded = fmax((double)width, 32) * ((double)height + 2) * (double)depth;
    if (depth == 1)
        QD_TRY(qd_check_size(context, width, height));
    else if (fmin(fmin((double)width, (double)height), (double)depth) < 1 ||
             fmax(fmax((double)width, (double)height), (double)depth) > QD_MAX_SIDE ||
             voxels > QD_MAX_VOXELS || padded > 1.5 * QD_MAX_VOXELS)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "a volume of %lldx%lldx%lld is beyond the limits: %d voxels, and 1 to %d on "
                       "a side",
                       (long long)width, (long long)height, (long long)depth, QD_MAX_VOXELS,
                       QD_MAX_SIDE);
    if (bands < 1 || bands > QD_MAX_BANDS)
        return qd_fail(context, QD_ERROR_ARGUMENT, "it has %lld bands, and the limit is %d",
                       (long long)bands, QD_MAX_BANDS);
    if (voxels * (double)bands > (double)QD_MAX_VALUES)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "it has %.0f values in all its bands, and the limit is %lld",
                       voxels * (double)bands, (long long)QD_MAX_VALUES);
    return QD_OK;
}

qd_status qd_array_as_raster(qd_context *context, const qd_array *array, qd_order order,
                             const char *role, qd_raster *raster)
{
    const int axes = 2 + order.is_volume;
    const bool has_bands = array->dimensions == axes + 1;
    if (array->dimensions != axes && !has_bands)
        return qd_fail(
            context, QD_ERROR_ARGUMENT,
            "the %s has %d dimension%s, and must be %sheight x width, with any bands %s%s", role,
            array->dimensions, array->dimensions == 1 ? "" : "s", order.is_volume ? "depth x " : "",
            order.channels_first ? "first" : "last",
            array->dimensions == 4 ? "; a volume needs --volume" : "");
    const int x = axes - 1 + (has_bands && order.channels_first);
    const int band = order.channels_first ? 0 : axes;
    const int64_t depth = order.is_volume ? array->shape[x - 2] : 1;
    const int64_t bands = has_bands ? array->shape[band] : 1;
    QD_TRY(qd_check_raster_size(context, array->shape[x], array->shape[x - 1], depth, bands));
    *raster = (qd_raster){{(int)array->shape[x], (int)array->shape[x - 1], (int)depth},
                          (int)bands,
                          order.is_volume,
                          .sample = array->sample,
                          .data = array->data,
                          qd_array_stride(array, x),
                          qd_array_stride(array, x - 1),
                          order.is_volume ? qd_array_stride(array, x - 2) : 0,
                          has_bands ? qd_array_stride(array, band) : 0};
    return QD_OK;
}

qd_raster qd_image_as_raster(const qd_image *image)
{
    return (qd_raster){{image->width, image->height, 1},
                       qd_colour_channels(image),
                       .has_alpha = qd_has_alpha(image),
                       image->sample,
                       .data = image->data,
                       (int64_t)qd_pixel_size(image),
                       (int64_t)image->stride,
                       .band_step = (int64_t)qd_sample_size(image->sample)};
}

qd_status qd_raster_create(qd_context *context, qd_raster *raster, qd_array *array)
{
    const qd_extent extent = raster->extent;
    const int bands = raster->bands + raster->has_alpha;
    const int64_t shape[] = {extent.depth, extent.height, extent.width, bands};
    raster->band_step = (int64_t)qd_sample_size(raster->sample);
    raster->x_step = raster->band_step * bands;
    raster->y_step = raster->x_step * extent.width;
    raster->z_step = raster->y_step * extent.height;
    raster->data = qd_large_array(qd_extent_count(extent), (size_t)raster->x_step);
    return qd_array_adopt(context, raster->data, raster->sample,
                          2 + raster->is_volume + (bands > 1), shape + !raster->is_volume, array);
}

QD_INLINE void copy_samples(const char *from, int64_t from_step, char *to, int64_t to_step,
                            int count, size_t size)
{
    for (int i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

void qd_raster_copy(const qd_raster *from, const qd_raster *to, int first_band)
{
    const int64_t size = (int64_t)qd_sample_size(from->sample);
    const int width = from->extent.width;
    const int bands = from->bands + (from->has_alpha && to->has_alpha);
    const bool is_alike = from->x_step == bands * size && to->x_step == bands * size &&
                          (bands == 1 || (from->band_step == size && to->band_step == size));
#pragma omp parallel for if (qd_extent_count(from->extent) > 1 << 18)
    for (int row = 0; row < qd_extent_rows(from->extent); row++) {
        const qd_voxel first = qd_voxel_in_row(from->extent, 0, row);
        for (int band = 0; band < (is_alike ? 1 : bands); band++) {
            const char *source = qd_raster_place(from, first, band);
            char *target = qd_raster_place(to, first, first_band + band);
            if (is_alike)
                memcpy(target, source, (size_t)(width * from->x_step));
            else if (size == 2) /* constant sizes spare a call for each sample */
                copy_samples(source, from->x_step, target, to->x_step, width, 2);
            else if (size == 4)
                copy_samples(source, from->x_step, target, to->x_step, width, 4);
            else
                copy_samples(source, from->x_step, target, to->x_step, width, (size_t)size);
        }
    }
}

qd_status qd_raster_keep(qd_context *context, qd_raster *raster, qd_array *array)
{
    const qd_raster given = *raster;
    QD_TRY(qd_raster_create(context, raster, array));
    qd_raster_copy(&given, raster, 0);
    return QD_OK;
}

/* Samples need not be aligned. */
#define READ_AS(type)                                    \
    for (int i = 0; i < count; i++) {                    \
        type stored;                                     \
        memcpy(&stored, from + i * step, sizeof stored); \
        values[i] = (double)stored + offset;             \
    }                                                    \
    break

// NOLINTNEXTLINE(readability-function-size,readability-function-cognitive-complexity): one table
QD_INLINE void read_samples(qd_sample sample, const char *from, int64_t step, double offset,
                            int count, double *values)
{
    // clang-format off
    switch (sample) {
    case QD_U8: case QD_BOOL: READ_AS(uint8_t);
    case QD_U16: READ_AS(uint16_t);
    case QD_U32: READ_AS(uint32_t);
    case QD_U64: READ_AS(uint64_t);
    case QD_I8: READ_AS(int8_t);
    case QD_I16: READ_AS(int16_t);
    case QD_I32: READ_AS(int32_t);
    case QD_I64: READ_AS(int64_t);
    case QD_F32: READ_AS(float);
    default: READ_AS(double);
    }
    // clang-format on
}

QD_VECTORISED void qd_raster_read(const qd_raster *raster, qd_voxel first, int band, int count,
                                  double *values)
{
    read_samples(raster->sample, qd_raster_place(raster, first, band), raster->x_step,
                 band < raster->bands ? raster->offset : 0, count, values);
}

double qd_raster_value(const qd_raster *raster, qd_voxel at, int band)
{
    double value = 0;
    qd_raster_read(raster, at, band, 1, &value);
    return value;
}

QD_VECTORISED void qd_raster_find_data(const qd_raster *raster, double nodata, qd_voxel first,
                                       int count, uint8_t *has_data)
{
    const bool is_real = raster->sample == QD_F32 || raster->sample == QD_F64;
    const bool needs_all = raster->sample <= QD_U16 && raster->offset == 0 && !isnan(nodata);
    const double value = raster->sample == QD_F32 && fabs(nodata) < 3.5e38 ? (float)nodata : nodata;
    const double slack = fabs(value) > 3.4e38 ? 1e-4 * fabs(value) : 0; /* it is printed roughly */
    double values[QD_CHUNK];
    memset(has_data, !needs_all, (size_t)count);
    for (int band = 0; (is_real || !isnan(nodata)) && band < raster->bands; band++) {
        qd_raster_read(raster, first, band, count, values);
        for (int i = 0; needs_all && i < count; i++)
            has_data[i] |= values[i] != value;
        for (int i = 0; !needs_all && i < count; i++)
            has_data[i] &= !(fabs(values[i] - value) <= slack) & (fabs(values[i]) < 1e39);
    }
    if (!raster->has_alpha)
        return;
    qd_raster_read(raster, first, raster->bands, count, values);
    for (int i = 0; i < count; i++)
        has_data[i] &= values[i] > 0;
}
