/* Pictures and volumes with any number of bands, of any sample type and strides. */
#ifndef QD_CORE_RASTER_H
#define QD_CORE_RASTER_H

#include "core/array.h"

typedef struct qd_extent {
    int width, height, depth;
} qd_extent;

typedef struct qd_voxel {
    int x, y, z;
} qd_voxel;

/* A view; it is empty if `data` is NULL. */
typedef struct qd_raster {
    qd_extent extent;
    int bands;
    bool is_volume; /* even with one slice */
    bool has_alpha; /* as one more band, after the others */
    qd_sample sample;
    double offset; /* added to each stored value of the bands */
    char *data;
    int64_t x_step, y_step, z_step, band_step; /* in bytes */
} qd_raster;

enum {
    QD_CHUNK = 256,     /* the most values that are read at once */
    QD_EXTENT_TEXT = 48 /* room for any extent in words */
};

static inline int qd_extent_rows(qd_extent extent)
{
    return extent.height * extent.depth;
}

static inline size_t qd_extent_count(qd_extent extent)
{
    return (size_t)extent.width * (size_t)extent.height * (size_t)extent.depth;
}

static inline bool qd_same_extent(qd_extent one, qd_extent other)
{
    return one.width == other.width && one.height == other.height && one.depth == other.depth;
}

static inline bool qd_is_inside(qd_extent extent, qd_voxel at)
{
    return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < extent.width && at.y < extent.height &&
           at.z < extent.depth;
}

/* Rows count through all the slices. */
static inline qd_voxel qd_voxel_in_row(qd_extent extent, int x, int row)
{
    return (qd_voxel){x, row % extent.height, row / extent.height};
}

static inline qd_voxel qd_voxel_sum(qd_voxel one, qd_voxel other)
{
    return (qd_voxel){one.x + other.x, one.y + other.y, one.z + other.z};
}

static inline size_t qd_voxel_index(qd_extent extent, qd_voxel at)
{
    return ((size_t)at.z * (size_t)extent.height + (size_t)at.y) * (size_t)extent.width +
           (size_t)at.x;
}

static inline void *qd_raster_place(const qd_raster *raster, qd_voxel at, int band)
{
    return raster->data + at.x * raster->x_step + at.y * raster->y_step + at.z * raster->z_step +
           band * raster->band_step;
}

/* Of a voxel. Within these bounds, the ratio of two sides is a float. */
static inline bool qd_is_sound_side(double side)
{
    return side >= 1e-15 && side <= 1e15;
}

/* As WIDTHxHEIGHT, or xDEPTH too. Returns `text`. */
const char *qd_extent_text(qd_extent extent, char text[QD_EXTENT_TEXT]);

/* Refuses what is beyond the limits in quadrille.h. */
qd_status qd_check_raster_size(qd_context *context, int64_t width, int64_t height, int64_t depth,
                               int64_t bands);

/* How an array's dimensions are meant. */
typedef struct qd_order {
    bool is_volume, channels_first;
} qd_order;

/* The array is [depth x] height x width, with any bands last or first. `role` names it in errors.
 */
qd_status qd_array_as_raster(qd_context *context, const qd_array *array, qd_order order,
                             const char *role, qd_raster *raster);
qd_raster qd_image_as_raster(const qd_image *image);

/* Zeros in an array of that raster's extent, bands and type: bands last, if there are several. The
 * raster becomes a view of it. */
qd_status qd_raster_create(qd_context *context, qd_raster *raster, qd_array *array);

/* Likewise a copy of the raster, with its alpha. */
qd_status qd_raster_keep(qd_context *context, qd_raster *raster, qd_array *array);

/* Into a raster of the same extent and type, whose bands from `first_band` on take those of `from`.
 */
void qd_raster_copy(const qd_raster *from, const qd_raster *to, int first_band);

/* Along a row, from `first` on. */
void qd_raster_read(const qd_raster *raster, qd_voxel first, int band, int count, double *values);
double qd_raster_value(const qd_raster *raster, qd_voxel at, int band);

/* Likewise whether each holds data: it is not transparent, is finite, and lacks the no-data value,
 * which may be NaN. Unsigned bands are often 0 one at a time, so there all must have the value. */
void qd_raster_find_data(const qd_raster *raster, double nodata, qd_voxel first, int count,
                         uint8_t *has_data);

/* Whether an array has so many bands that it is more likely a volume, or has its channels first. */
static inline bool qd_has_doubtful_bands(const qd_array *array, qd_order order)
{
    const int64_t *shape = array->shape;
    return array->dimensions == 3 && !order.is_volume && !order.channels_first &&
           shape[2] > QD_MAX_COMPONENTS && (shape[2] >= shape[0] || shape[2] >= shape[1]);
}

#define QD_DOUBTFUL_BANDS "its last dimension is read as bands; see --volume and --channels-first"

#endif
