#include "core/bands.h"

#include <limits.h>

#include "core/context.h"
#include "core/image.h"

static qd_status view_volume(qd_context *context, const qd_array *array, qd_order order,
                             const char *role, qd_bands *bands)
{
    qd_raster view;
    if (array->dimensions < 3)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s of a volume need a depth, a height and a width", role);
    QD_TRY(qd_array_as_raster(context, array, order, role, &view));
    *bands = (qd_bands){view.extent.width,
                        view.extent.height,
                        view.bands,
                        array->dimensions == 3,
                        (size_t)view.x_step / sizeof(float),
                        (size_t)view.band_step / sizeof(float),
                        array->data,
                        view.extent.depth,
                        true};
    return QD_OK;
}

qd_status qd_array_as_bands(qd_context *context, const qd_array *array, qd_order order,
                            const char *role, qd_bands *bands)
{
    if (order.is_volume)
        return view_volume(context, array, order, role, bands);
    const bool is_batch = array->dimensions == 4 && array->shape[0] == 1;
    const int dimensions = array->dimensions - is_batch;
    const int64_t *shape = array->shape + is_batch;
    if (dimensions == 4)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s have 4 dimensions, as a batch of %lld has; give one picture's, or a "
                       "volume's with --volume",
                       role, (long long)shape[0]);
    if (dimensions < 2)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the %s have %s, and need a height and a width too", role,
                       dimensions == 1 ? "one dimension" : "no dimensions");
    const int first = dimensions == 3 && order.channels_first;
    const int64_t count = dimensions == 2 ? 1 : shape[first ? 0 : 2];
    QD_TRY(qd_check_size(context, shape[first + 1], shape[first]));
    *bands = (qd_bands){(int)shape[first + 1],
                        (int)shape[first],
                        count < INT_MAX ? (int)count : INT_MAX,
                        dimensions == 2,
                        first ? 1 : (size_t)count,
                        first ? (size_t)(shape[1] * shape[2]) : 1,
                        array->data,
                        1};
    return QD_OK;
}
