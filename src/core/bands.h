/* Arrays with several values for each pixel, in either of the usual orders. */
#ifndef QD_CORE_BANDS_H
#define QD_CORE_BANDS_H

#include <stddef.h>

#include "core/raster.h"

/* A view of packed floats. */
typedef struct qd_bands {
    int width, height, count;
    bool is_flat; /* the array has no dimension for its one band */
    size_t pixel_step, band_step;
    float *values;
    int depth;
    bool is_volume;
} qd_bands;

/* The array is height x width x bands, or bands x height x width, or height x width. A batch of one
 * may come before those, and a volume has its depth before its height. `role` names it in the
 * error.
 */
qd_status qd_array_as_bands(qd_context *context, const qd_array *array, qd_order order,
                            const char *role, qd_bands *bands);

static inline float *qd_band_value(const qd_bands *bands, int x, int y, int band)
{
    return bands->values + ((size_t)y * (size_t)bands->width + (size_t)x) * bands->pixel_step +
           (size_t)band * bands->band_step;
}

static inline qd_extent qd_bands_extent(const qd_bands *bands)
{
    return (qd_extent){bands->width, bands->height, bands->depth};
}

static inline float *qd_band_voxel(const qd_bands *bands, qd_voxel at, int band)
{
    return qd_band_value(bands, at.x, at.z * bands->height + at.y, band);
}

/* The shape that the array has if it is read in the other order. */
static inline qd_bands qd_other_order(const qd_bands *bands, bool channels_first)
{
    return channels_first ? (qd_bands){bands->height, bands->count, bands->width}
                          : (qd_bands){bands->count, bands->width, bands->height};
}

/* The end of an error about the shape: the other order may be meant. */
static inline const char *qd_order_hint(bool channels_first)
{
    return channels_first ? "with --channels-first they come first"
                          : "they come last, unless --channels-first is given";
}

#endif
