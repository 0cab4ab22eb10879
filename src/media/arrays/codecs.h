/* The formats that hold volumes and bands. */
#ifndef QD_MEDIA_ARRAYS_CODECS_H
#define QD_MEDIA_ARRAYS_CODECS_H

#include "core/raster.h"
#include "media/pictures/codecs.h"

/* A packed array with its bands last, and a view of it. */
typedef struct qd_stack {
    qd_array array;
    qd_raster raster;
} qd_stack;

/* A reader checks the size before it allocates, and leaves the array to be freed. */
qd_status qd_read_nifti(qd_reading *reading, qd_stack *stack);
qd_status qd_read_tiff_stack(qd_reading *reading, qd_stack *stack);

/* Whether it has more channels than a picture, in its pixels or as pages. */
bool qd_tiff_has_bands(const qd_source *file, bool wants_alpha);

/* The content of these qd_write_fns. */
typedef struct qd_stack_content {
    qd_raster raster;     /* packed; for TIFF, of a picture's sample types */
    qd_metadata metadata; /* that holds for it */
    bool is_compressed;   /* for NIfTI */
} qd_stack_content;

qd_status qd_write_nifti(qd_context *context, FILE *stream, const void *content);
qd_status qd_write_tiff_stack(qd_context *context, FILE *stream, const void *content);

/* One slice of a raster, and one band of it unless `band` is negative. */
static inline qd_raster qd_slice_of(const qd_raster *raster, int z, int band)
{
    qd_raster slice = *raster;
    slice.extent.depth = 1;
    slice.bands = band < 0 ? raster->bands : 1;
    slice.data = qd_raster_place(raster, (qd_voxel){0, 0, z}, band < 0 ? 0 : band);
    return slice;
}

#endif
