/* A volume, or a picture with any bands, and the slice of it that is on show. */
#ifndef QD_VIEWER_SLICER_H
#define QD_VIEWER_SLICER_H

#include "core/raster.h"

enum { AXIS_X, AXIS_Y, AXIS_Z, AXES };

/* It starts zeroed, and is empty while the array is. */
typedef struct slicer {
    qd_array array;
    qd_raster raster;
    double nodata, sides[AXES];
    bool runs_upward;         /* its indices, as NIfTI's do */
    int axis;                 /* that the slices are stacked along */
    int places[AXES];         /* of the slice on show, for each choice of that */
    int band;                 /* on show in grey; or -1 for three in colour */
    int bands[3];             /* that are shown as red, green and blue */
    double lows[3], highs[3]; /* their black and their white */
    /* The work is done on every `step`-th voxel of a large one, which keeps each iteration short.
     */
    int step;
    qd_array reduced; /* a view, which points into `layout` */
    int64_t layout[2][QD_MAX_DIMENSIONS];
} slicer;

/* `spacing` may be NULL. Its sides above 0 replace those of the metadata. */
qd_status slicer_open(slicer *self, qd_context *context, const char *path,
                      const qd_load_params *params, const double *spacing, qd_metadata **metadata);

/* The array to work on, with at most so many voxels. It lasts until the slicer moves in memory. */
const qd_array *slicer_reduce(slicer *self, double most_voxels);

int slicer_length(const slicer *self, int axis);

/* Each says whether that has changed the slice on show. */
bool slicer_move(slicer *self, int slices);
bool slicer_next_axis(slicer *self);
bool slicer_next_band(slicer *self);

/* The slice in 8 bits, with square pixels. */
qd_status slicer_draw(const slicer *self, qd_context *context, qd_image *image);

/* The same part of a result of the reduced array, which has one band. */
qd_status slicer_cut(const slicer *self, qd_context *context, const qd_array *result,
                     qd_image *image);

/* From 0 to 1, of a value of the band that the channel shows. */
static inline double slicer_level(const slicer *self, int channel, double value)
{
    return (value - self->lows[channel]) / (self->highs[channel] - self->lows[channel]);
}

#endif
