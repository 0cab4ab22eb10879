#include "media/pictures/metadata.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "media/arrays/nifti.h"

bool qd_bytes_set(qd_bytes *bytes, const void *data, size_t size)
{
    char *copy = size > 0 ? calloc(size + 1, 1) : NULL;
    if (copy)
        memcpy(copy, data, size);
    else if (size > 0)
        return false;
    free(bytes->data);
    *bytes = (qd_bytes){copy, size};
    return true;
}

/* Replaces borrowed bytes by a copy, or by none when out of memory. */
static bool own(qd_bytes *bytes)
{
    const qd_bytes borrowed = *bytes;
    *bytes = (qd_bytes){0};
    return !borrowed.data || qd_bytes_set(bytes, borrowed.data, borrowed.size);
}

bool qd_metadata_copy(const qd_metadata *self, qd_metadata *copy)
{
    *copy = *self;
    bool had_memory = own(&copy->profile);
    had_memory &= own(&copy->exif);
    had_memory &= own(&copy->nifti);
    for (int i = 0; i < QD_GEO_TAGS; i++)
        had_memory &= own(&copy->geo[i]);
    return had_memory;
}

static void drop(qd_bytes *bytes)
{
    free(bytes->data);
    *bytes = (qd_bytes){0};
}

void qd_metadata_strip(qd_metadata *metadata)
{
    if (!metadata)
        return;
    drop(&metadata->profile);
    drop(&metadata->exif);
    drop(&metadata->nifti);
    for (int i = 0; i < QD_GEO_TAGS; i++)
        drop(&metadata->geo[i]);
    metadata->resolution = (qd_resolution){0};
}

void qd_metadata_clear(qd_metadata *self)
{
    qd_metadata_strip(self);
    *self = (qd_metadata){0};
}

void qd_metadata_destroy(qd_metadata *metadata)
{
    qd_metadata_strip(metadata);
    free(metadata);
}

int qd_metadata_pages(const qd_metadata *metadata)
{
    return metadata ? metadata->pages : 0;
}

unsigned qd_metadata_flags(const qd_metadata *metadata)
{
    if (!metadata)
        return 0;
    return (metadata->is_lossy ? QD_INPUT_LOSSY : 0) |
           (metadata->is_masked || metadata->has_plain_alpha ? QD_INPUT_MASKED : 0) |
           (metadata->is_signed ? QD_INPUT_SIGNED : 0) |
           (metadata->is_volume ? QD_INPUT_VOLUME : 0) | (metadata->is_array ? QD_INPUT_BANDS : 0);
}

void qd_metadata_spacing(const qd_metadata *metadata, double *sides)
{
    for (int axis = 0; sides && axis < 3; axis++)
        sides[axis] = metadata && metadata->sides[axis] > 0 ? metadata->sides[axis] : 1;
}

void qd_metadata_set_sides(qd_metadata *self, const double sides[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (sides[axis] > 0)
            self->sides[axis] = sides[axis];
}

double qd_metadata_nodata(const qd_metadata *metadata)
{
    return metadata && metadata->is_array && metadata->has_nodata ? metadata->nodata : NAN;
}

bool qd_metadata_agree(const qd_metadata *self, const qd_metadata *other)
{
    for (qd_geo_tag tag = QD_GEO_SCALE; tag <= QD_GEO_TRANSFORM; tag++) {
        const double *ours = (const double *)(void *)self->geo[tag].data;
        const double *theirs = (const double *)(void *)other->geo[tag].data;
        const size_t size = self->geo[tag].size;
        for (size_t i = 0; size == other->geo[tag].size && i < size / sizeof(double); i++)
            if (fabs(ours[i] - theirs[i]) > 1e-7 * fabs(ours[i]) + 1e-3 * self->sides[0])
                return false;
    }
    return !self->nifti.data || !other->nifti.data || qd_nifti_agree(self->nifti, other->nifti);
}

bool qd_metadata_is_placed(const qd_metadata *self)
{
    return self->geo[QD_GEO_TIEPOINTS].data || self->geo[QD_GEO_TRANSFORM].data ||
           self->geo[QD_GEO_POLYNOMIALS].data;
}

/* NULL unless the tag has at least that many. */
static double *doubles_of(const qd_metadata *self, qd_geo_tag tag, size_t least)
{
    return self->geo[tag].size >= least * sizeof(double) ? (void *)self->geo[tag].data : NULL;
}

/* A tiepoint is a column, a row and a layer, and then their place. A lone one stays on its pixel,
 * since many readers take that to be the corner. */
static void move_tiepoints(const qd_metadata *self, int x, int y)
{
    double *points = doubles_of(self, QD_GEO_TIEPOINTS, 6);
    const double *scale = doubles_of(self, QD_GEO_SCALE, 2);
    const size_t count = self->geo[QD_GEO_TIEPOINTS].size / sizeof(double[6]);
    for (size_t i = 0; points && i < count; i++) {
        if (scale && count == 1) {
            points[3] += x * scale[0];
            points[4] -= y * scale[1];
        } else {
            points[6 * i] -= x;
            points[6 * i + 1] -= y;
        }
    }
}

void qd_metadata_crop(qd_metadata *metadata, int x, int y, int width, int height)
{
    enum { ROW_OFFSET = 2, COLUMN_OFFSET };
    if (!metadata)
        return;
    metadata->shape.width = width;
    metadata->shape.height = height;
    move_tiepoints(metadata, x, y);
    if (metadata->nifti.data)
        qd_nifti_crop(metadata->nifti, x, y);
    double *matrix = doubles_of(metadata, QD_GEO_TRANSFORM, 16);
    for (int row = 0; matrix && row < 3; row++)
        matrix[4 * row + 3] += matrix[4 * row] * x + matrix[4 * row + 1] * y;
    double *polynomials = doubles_of(metadata, QD_GEO_POLYNOMIALS, 4);
    if (polynomials) {
        polynomials[ROW_OFFSET] -= y;
        polynomials[COLUMN_OFFSET] -= x;
    }
}

double qd_pixels_per_metre(const qd_resolution *resolution, double pixels)
{
    static const struct {
        const char *name;
        double metres;
    } named[] = {{"nm", 1e-9},       {"micron", 1e-6}, {"microns", 1e-6}, {"um", 1e-6},
                 {"\\u00B5m", 1e-6}, {"mm", 1e-3},     {"m", 1}};
    if (resolution->unit != QD_UNIT_NONE)
        return pixels / (resolution->unit == QD_UNIT_INCH ? 0.0254 : 0.01);
    for (int i = 0; i < QD_COUNT(named); i++)
        if (strcmp(resolution->unit_name, named[i].name) == 0)
            return pixels / named[i].metres;
    return 0;
}
