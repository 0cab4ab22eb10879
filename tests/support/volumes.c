#include "support/volumes.h"

#include <math.h>
#include <stdlib.h>

volume blank_volume(int width, int height, int depth, int bands, qd_sample sample)
{
    volume made = {
        .raster = {{width, height, qd_max(depth, 1)}, bands, depth > 0, .sample = sample}};
    assert_ok(qd_raster_create(context, &made.raster, &made.array));
    return made;
}

size_t voxels_in(const volume *self)
{
    return qd_extent_count(self->raster.extent);
}

qd_voxel voxel_of(const volume *self, size_t index)
{
    const size_t width = (size_t)self->raster.extent.width;
    return qd_voxel_in_row(self->raster.extent, (int)(index % width), (int)(index / width));
}

void set_value(const volume *self, size_t index, double value)
{
    void *data = self->array.data;
    const double whole = round(value);
    if (self->array.sample == QD_F32)
        ((float *)data)[index] = (float)value;
    else if (self->array.sample == QD_F64)
        ((double *)data)[index] = value;
    else if (self->array.sample == QD_I16)
        ((int16_t *)data)[index] = (int16_t)qd_clamp(whole, INT16_MIN, INT16_MAX);
    else if (self->array.sample == QD_U16)
        ((uint16_t *)data)[index] = (uint16_t)qd_clamp(whole, 0, UINT16_MAX);
    else
        ((uint8_t *)data)[index] = (uint8_t)qd_clamp(whole, 0, UINT8_MAX);
}

volume cell_labels(int width, int height, int depth, int classes, int across, qd_random *random)
{
    enum { MOST_CELLS = 256 };
    volume made = blank_volume(width, height, depth, 1, QD_U8);
    const double wanted = (double)voxels_in(&made) / pow(across, depth > 1 ? 3 : 2);
    const int cells = (int)qd_clamp(wanted, classes, MOST_CELLS);
    qd_voxel centres[MOST_CELLS];
    for (int i = 0; i < cells; i++)
        centres[i] = voxel_of(&made, qd_random_below(random, (uint32_t)voxels_in(&made)));
    for (size_t index = 0; index < voxels_in(&made); index++) {
        const qd_voxel at = voxel_of(&made, index);
        int least = INT32_MAX;
        for (int i = 0; i < cells; i++) {
            const int d[] = {at.x - centres[i].x, at.y - centres[i].y, at.z - centres[i].z};
            const int distance = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            if (distance < least)
                ((uint8_t *)made.array.data)[index] = (uint8_t)(i % classes);
            least = qd_min(distance, least);
        }
    }
    return made;
}

double random_normal(qd_random *random)
{
    const double radius = sqrt(-2 * log1p(-qd_random_unit(random)));
    return radius * cos(2 * M_PI * qd_random_unit(random));
}

volume noisy_bands(const volume *labels, int bands, qd_sample sample, const double *means,
                   double deviation, qd_random *random)
{
    const qd_extent extent = labels->raster.extent;
    volume made = blank_volume(extent.width, extent.height,
                               labels->raster.is_volume ? extent.depth : 0, bands, sample);
    size_t place = 0;
    for (size_t i = 0; i < voxels_in(labels); i++)
        for (int band = 0; band < bands; band++)
            set_value(&made, place++,
                      means[((uint8_t *)labels->array.data)[i] * bands + band] +
                          deviation * random_normal(random));
    return made;
}

qd_job *segmented(const volume *input, qd_segment_params params)
{
    qd_job *job;
    params.volume = input->raster.is_volume;
    assert_ok(qd_segment_create_array(context, &input->array, &params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    return job;
}

qd_array output_of(qd_job *job, const char *name)
{
    qd_array output;
    assert_ok(qd_job_output_array(job, name, &output));
    return output;
}

double share_right(qd_job *job, const volume *truth)
{
    qd_array labels = output_of(job, "labels");
    assert_int_equal(labels.dimensions, truth->array.dimensions);
    assert_int_equal(qd_array_count(&labels), voxels_in(truth));
    double right = 0;
    for (size_t i = 0; i < voxels_in(truth); i++)
        right += ((uint8_t *)labels.data)[i] == ((uint8_t *)truth->array.data)[i];
    qd_array_free(&labels);
    return right / (double)voxels_in(truth);
}
