#include "viewer/slicer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "core/random.h"
#include "media/pictures/metadata.h"

enum { DRAWS = 16384, LONGEST_STRETCHED_SIDE = 2048 };

static int by_value(const void *one, const void *other)
{
    return (*(const float *)one > *(const float *)other) -
           (*(const float *)one < *(const float *)other);
}

static bool has_data(const slicer *self, qd_voxel at)
{
    uint8_t has;
    qd_raster_find_data(&self->raster, self->nodata, at, 1, &has);
    return has;
}

/* Black and white are percentiles of the whole array, so that all slices are shown alike. */
static void measure_channel(slicer *self, int channel)
{
    const qd_extent extent = self->raster.extent;
    float values[DRAWS];
    qd_random random = {0};
    size_t count = 0;
    for (int i = 0; i < DRAWS; i++) {
        const int x = (int)qd_random_below(&random, (uint32_t)extent.width);
        const qd_voxel at = qd_voxel_in_row(
            extent, x, (int)qd_random_below(&random, (uint32_t)qd_extent_rows(extent)));
        if (has_data(self, at))
            values[count++] = (float)qd_raster_value(&self->raster, at, self->bands[channel]);
    }
    qsort(values, count, sizeof *values, by_value);
    const double low = count > 0 ? values[count / 500] : 0;
    const double high = count > 0 ? values[count - 1 - count / 500] : 0;
    self->lows[channel] = low;
    self->highs[channel] = high > low ? high : low + fmax(fabs(low), 1);
}

/* Of many bands, which mostly run from short waves to long, the longest are shown as red. */
static void choose_bands(slicer *self)
{
    const int count = self->raster.bands;
    for (int c = 0; c < 3; c++) {
        self->bands[c] = self->band >= 0 ? self->band
                         : count <= 3    ? c % count
                                         : (5 - 2 * c) * count / 6;
        measure_channel(self, c);
    }
}

qd_status slicer_open(slicer *self, qd_context *context, const char *path,
                      const qd_load_params *params, const double *spacing, qd_metadata **metadata)
{
    QD_TRY(qd_array_load(context, &path, 1, params, &self->array, metadata));
    QD_TRY(qd_array_as_raster(context, &self->array, (qd_order){(*metadata)->is_volume}, "array",
                              &self->raster));
    self->nodata = qd_metadata_nodata(*metadata);
    if (spacing)
        qd_metadata_set_sides(*metadata, spacing);
    qd_metadata_spacing(*metadata, self->sides);
    self->runs_upward = (*metadata)->nifti.data != NULL;
    self->axis = AXIS_Z;
    for (int axis = 0; axis < AXES; axis++)
        self->places[axis] = slicer_length(self, axis) / 2;
    self->band = self->raster.bands > 1 ? -1 : 0;
    self->step = 1;
    choose_bands(self);
    return QD_OK;
}

const qd_array *slicer_reduce(slicer *self, double most_voxels)
{
    const int axes = 2 + self->raster.is_volume;
    const double excess = (double)qd_extent_count(self->raster.extent) / most_voxels;
    self->step = qd_max((int)ceil(pow(excess, self->raster.extent.depth > 1 ? 1.0 / 3 : 0.5)), 1);
    for (int d = 0; d < self->array.dimensions; d++) {
        const int step = d < axes ? self->step : 1;
        self->layout[0][d] = qd_divide_up((int)self->array.shape[d], step);
        self->layout[1][d] = qd_array_stride(&self->array, d) * step;
    }
    self->reduced = (qd_array){self->array.dimensions, self->array.sample, self->layout[0],
                               self->layout[1], self->array.data};
    return &self->reduced;
}

int slicer_length(const slicer *self, int axis)
{
    const qd_extent extent = self->raster.extent;
    return axis == AXIS_X ? extent.width : axis == AXIS_Y ? extent.height : extent.depth;
}

bool slicer_move(slicer *self, int slices)
{
    int *place = &self->places[self->axis];
    const int before = *place;
    *place = qd_max(qd_min(before + slices, slicer_length(self, self->axis) - 1), 0);
    return self->raster.extent.depth > 1 && *place != before;
}

bool slicer_next_axis(slicer *self)
{
    if (self->raster.extent.depth > 1)
        self->axis = (self->axis + AXES - 1) % AXES;
    return self->raster.extent.depth > 1;
}

bool slicer_next_band(slicer *self)
{
    if (self->raster.bands < 2)
        return false;
    self->band = self->band + 1 < self->raster.bands ? self->band + 1 : -1;
    choose_bands(self);
    return true;
}

/* The axes that run across and down the picture, and its size. */
typedef struct plane {
    int axes[2], sizes[2];
} plane;

static plane plane_of(const slicer *self)
{
    plane found = {
        {self->axis == AXIS_X ? AXIS_Y : AXIS_X, self->axis == AXIS_Z ? AXIS_Y : AXIS_Z}};
    const double least = fmin(self->sides[found.axes[0]], self->sides[found.axes[1]]);
    for (int i = 0; i < 2; i++) {
        const int length = slicer_length(self, found.axes[i]);
        const double stretched = round(length * self->sides[found.axes[i]] / least);
        found.sizes[i] = qd_max((int)fmin(stretched, LONGEST_STRETCHED_SIDE), length);
    }
    return found;
}

static qd_voxel voxel_at(const slicer *self, const plane *shown, int x, int y)
{
    const int pixel[] = {x, self->runs_upward ? shown->sizes[1] - 1 - y : y};
    int at[AXES];
    at[self->axis] = self->places[self->axis];
    for (int i = 0; i < 2; i++)
        at[shown->axes[i]] =
            (int)((pixel[i] + 0.5) * slicer_length(self, shown->axes[i]) / shown->sizes[i]);
    return (qd_voxel){at[AXIS_X], at[AXIS_Y], at[AXIS_Z]};
}

qd_status slicer_draw(const slicer *self, qd_context *context, qd_image *image)
{
    const plane shown = plane_of(self);
    QD_TRY(qd_image_create(context, shown.sizes[0], shown.sizes[1], self->band < 0 ? 3 : 1, QD_U8,
                           image));
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const qd_voxel at = voxel_at(self, &shown, x, y);
            for (int c = 0, end = has_data(self, at) ? image->channels : 0; c < end; c++)
                qd_image_set(
                    image, x, y, c,
                    255 *
                        slicer_level(self, c, qd_raster_value(&self->raster, at, self->bands[c])));
        }
    }
    return QD_OK;
}

qd_status slicer_cut(const slicer *self, qd_context *context, const qd_array *result,
                     qd_image *image)
{
    const plane shown = plane_of(self);
    const int step = self->step;
    qd_raster all;
    QD_TRY(qd_array_as_raster(context, result, (qd_order){self->raster.is_volume}, "result", &all));
    QD_TRY(qd_image_create(context, shown.sizes[0], shown.sizes[1], 1, all.sample, image));
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const qd_voxel at = voxel_at(self, &shown, x, y);
            memcpy(qd_image_part(image, x, y, 1, 1).data,
                   qd_raster_place(&all, (qd_voxel){at.x / step, at.y / step, at.z / step}, 0),
                   qd_sample_size(all.sample));
        }
    }
    return QD_OK;
}
