#include "core/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "core/memory.h"

size_t qd_array_count(const qd_array *array)
{
    size_t count = 1;
    for (int d = 0; d < array->dimensions; d++)
        count *= (size_t)array->shape[d];
    return count;
}

qd_status qd_check_array(qd_context *context, const qd_array *array, const char *role)
{
    if (array->dimensions < 0 || array->dimensions > QD_MAX_DIMENSIONS)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s has %d dimensions, and can have up to %d", role, array->dimensions,
                       QD_MAX_DIMENSIONS);
    if (!array->data || (array->dimensions > 0 && !array->shape))
        return qd_fail(context, QD_ERROR_ARGUMENT, "the %s has no data or no shape", role);
    if ((unsigned)array->sample > QD_U64)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%d is not a sample type", (int)array->sample);
    double count = 1;
    for (int d = 0; d < array->dimensions; d++)
        count *= fmax((double)array->shape[d], 0);
    if (count < 1 || count > 0x1p40)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the %s has %s values", role,
                       count < 1 ? "no" : "too many");
    return QD_OK;
}

int64_t qd_array_stride(const qd_array *array, int dimension)
{
    int64_t packed = (int64_t)qd_sample_size(array->sample);
    for (int d = dimension + 1; d < array->dimensions; d++)
        packed *= array->shape[d];
    return array->strides ? array->strides[dimension] : packed;
}

qd_status qd_array_adopt(qd_context *context, void *data, qd_sample sample, int dimensions,
                         const int64_t *shape, qd_array *array)
{
    int64_t *layout = data ? calloc(2 * QD_MAX_DIMENSIONS, sizeof *layout) : NULL;
    if (!layout) {
        free(data);
        return qd_out_of_memory(context);
    }
    const qd_array packed = {dimensions, sample, shape};
    for (int d = 0; d < dimensions; d++) {
        layout[d] = shape[d];
        layout[QD_MAX_DIMENSIONS + d] = qd_array_stride(&packed, d);
    }
    *array = (qd_array){dimensions, sample, layout, layout + QD_MAX_DIMENSIONS, data};
    return QD_OK;
}

qd_status qd_table_create(qd_context *context, int rows, int columns, qd_array *table)
{
    double *values = calloc((size_t)rows * (size_t)columns + 1, sizeof *values);
    return qd_array_adopt(context, values, QD_F64, 2, QD_SHAPE(rows, columns), table);
}

qd_status qd_scalar_create(qd_context *context, double value, qd_array *scalar)
{
    QD_TRY(qd_array_adopt(context, malloc(sizeof value), QD_F64, 0, NULL, scalar));
    *(double *)scalar->data = value;
    return QD_OK;
}

void qd_array_free(qd_array *array)
{
    if (!array)
        return;
    free(array->data);
    free((void *)array->shape);
    *array = (qd_array){0};
}

qd_array qd_image_as_array(const qd_image *image, int64_t (*layout)[3])
{
    const int64_t size = (int64_t)qd_sample_size(image->sample);
    const int64_t filled[2][3] = {{image->height, image->width, image->channels},
                                  {(int64_t)image->stride, size * image->channels, size}};
    memcpy(layout, filled, sizeof filled);
    return (qd_array){2 + (image->channels > 1), image->sample, layout[0], layout[1], image->data};
}

/* Whether the dimensions from `first` on are packed, and all samples are aligned. */
static bool is_packed_from(const qd_array *array, int first)
{
    const qd_array packed = {array->dimensions, array->sample, array->shape};
    uintptr_t offsets = (uintptr_t)array->data;
    for (int d = 0; d < array->dimensions; d++) {
        offsets |= (uintptr_t)qd_array_stride(array, d);
        if (d >= first && array->shape[d] > 1 &&
            qd_array_stride(array, d) != qd_array_stride(&packed, d))
            return false;
    }
    return offsets % qd_sample_size(array->sample) == 0;
}

static const char *place_of(const qd_array *array, size_t index)
{
    const char *place = array->data;
    for (int d = array->dimensions - 1; d >= 0; index /= (size_t)array->shape[d--])
        place += (int64_t)(index % (size_t)array->shape[d]) * qd_array_stride(array, d);
    return place;
}

double qd_array_value(const qd_array *array, size_t index)
{
    const size_t size = qd_sample_size(array->sample);
    union {
        uint64_t bits; /* the low bytes come first */
        float single;
        double real;
    } stored = {0};
    memcpy(&stored, place_of(array, index), size);
    if (array->sample == QD_F32 || array->sample == QD_F64)
        return array->sample == QD_F32 ? stored.single : stored.real;
    if (array->sample < QD_I8 || array->sample > QD_I64)
        return array->sample == QD_BOOL ? stored.bits != 0 : (double)stored.bits;
    const size_t unused = 64 - 8 * size;
    return (double)((int64_t)(stored.bits << unused) >> unused);
}

/* A packed copy, times `gain`; or NULL. `misfit` says whether a value is no byte, and had to be. */
static void *convert(const qd_array *array, qd_sample sample, double gain, bool *misfit)
{
    const size_t count = qd_array_count(array);
    void *copy = qd_large_array(count, qd_sample_size(sample));
    const size_t size = qd_sample_size(sample);
    bool fits = true;
#pragma omp parallel for reduction(&& : fits)
    for (size_t i = 0; i < (copy ? count : 0); i++) {
        const double value = gain * qd_array_value(array, i);
        if (sample == array->sample && gain == 1)
            memcpy((char *)copy + i * size, place_of(array, i), size);
        else if (sample == QD_F64)
            ((double *)copy)[i] = value;
        else if (sample == QD_F32)
            ((float *)copy)[i] = (float)value;
        else if (sample == QD_U16)
            ((uint16_t *)copy)[i] = (uint16_t)value;
        else
            fits &= (((uint8_t *)copy)[i] = (uint8_t)qd_clamp(value, 0, 255)) == value;
    }
    *misfit = !fits;
    return copy;
}

qd_status qd_array_pack(qd_context *context, const qd_array *array, qd_sample sample,
                        qd_array *packed)
{
    *packed = (qd_array){array->dimensions, sample, array->shape, NULL, array->data};
    if (array->sample != sample || !is_packed_from(array, 0))
        packed->data = convert(array, sample, 1, &(bool){false});
    return packed->data ? QD_OK : qd_out_of_memory(context);
}

double qd_full_scale(qd_sample sample)
{
    const int bits = 8 * (int)qd_sample_size(sample) - (sample >= QD_I8 && sample <= QD_I64);
    return sample >= QD_F32 && sample <= QD_BOOL ? 1 : ldexp(1, bits) - 1;
}

/* From a picture's samples to those of the image that holds it. */
static double gain_of(qd_sample sample)
{
    return sample == QD_BOOL ? 255 : sample < QD_BOOL ? 1 : 1 / qd_full_scale(sample);
}

qd_status qd_array_as_image(qd_context *context, const qd_array *array, bool is_labels,
                            const char *role, qd_image *image)
{
    const int64_t channels = array->dimensions == 3 ? array->shape[2] : array->dimensions == 2;
    if (channels < 1 || channels > 4)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s must be height x width, or height x width x up to 4 channels", role);
    QD_TRY(qd_check_size(context, array->shape[1], array->shape[0]));
    const qd_sample sample = is_labels || array->sample == QD_BOOL ? QD_U8
                             : array->sample <= QD_F32             ? array->sample
                                                                   : QD_F32;
    *image = (qd_image){(int)array->shape[1],
                        (int)array->shape[0],
                        (int)channels,
                        sample,
                        (size_t)qd_array_stride(array, 0),
                        array->data};
    const size_t row = (size_t)image->width * qd_pixel_size(image);
    if (sample == array->sample && is_packed_from(array, 1) &&
        qd_array_stride(array, 0) >= (int64_t)row)
        return QD_OK;
    bool misfit;
    image->stride = row;
    image->data = convert(array, sample, is_labels ? 1 : gain_of(array->sample), &misfit);
    if (!misfit)
        return image->data ? QD_OK : qd_out_of_memory(context);
    qd_image_free(image);
    return qd_fail(context, QD_ERROR_ARGUMENT, "the %s must hold whole numbers from 0 to 255",
                   role);
}
