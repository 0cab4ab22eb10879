/* The outputs that have a number for each pixel: how sure its class is, and how it is lit. */
#include <math.h>

#include "methods/segment/outputs.h"
#include "solvers/potts/probabilities.h"

static qd_raster floats_for(const qd_lattice *lattice, int bands)
{
    return (qd_raster){lattice->whole, bands, lattice->is_volume, .sample = QD_F32};
}

/* Each class's probability or, without a numbering, that of the pixel's own class. */
static void copy_row(const qd_lattice *lattice, const qd_planes *planes,
                     const qd_numbering *numbering, const qd_raster *map, int row)
{
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    const qd_voxel_row values = qd_row_of_voxels(lattice, planes, row, 0);
    float *to = qd_raster_place(
        map, qd_voxel_sum(lattice->origin, qd_voxel_in_row(lattice->extent, 0, row)), 0);
    for (int x = 0; x < lattice->extent.width; x++, to += map->bands) {
        const int own = QD_IN_ROW(uint8_t, labels, x);
        const float *from = &QD_IN_ROW(float, values, x);
        for (int i = 0; own != QD_VOID && i < map->bands; i++)
            to[i] = from[(numbering ? numbering->labels[i] : own) * qd_plane_stride(lattice)];
    }
}

static qd_status copy_probabilities(qd_segmentation *self, const qd_numbering *numbering,
                                    const qd_raster *map)
{
    qd_lattice *lattice = qd_segmentation_costs(self, qd_segmentation_lattice(self));
    qd_planes planes = {0};
    const bool has_memory = qd_lattice_probabilities(lattice, self->params.beta, &planes);
#pragma omp parallel for
    for (int row = 0; row < (has_memory ? qd_extent_rows(lattice->extent) : 0); row++)
        copy_row(lattice, &planes, numbering, map, row);
    qd_planes_free(lattice, &planes);
    return qd_job_done(&self->job, has_memory);
}

qd_status qd_segmentation_probabilities(qd_job *job, qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    const qd_numbering numbering = qd_segmentation_numbering(self);
    qd_raster map = floats_for(&self->pixels.lattice, numbering.count);
    QD_TRY(qd_raster_create(job->context, &map, &out->array));
    return copy_probabilities(self, &numbering, &map);
}

qd_status qd_segmentation_confidence(qd_job *job, qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_raster map = floats_for(&self->pixels.lattice, 1);
    QD_TRY(qd_value_create(job->context, &map, out));
    return copy_probabilities(self, NULL, &map);
}

/* Along a row of the whole input. Beyond the box that it was fitted in, it is as on the box's side.
 */
static void read_gains(const qd_pixels *pixels, qd_voxel first, int count, float *gains)
{
    const qd_voxel origin = pixels->lattice.origin;
    const qd_extent box = pixels->lattice.extent;
    float powers[QD_MAX_SHADING + 1];
    qd_gain_along_row(&pixels->gain,
                      (qd_voxel){0, qd_min(qd_max(first.y - origin.y, 0), box.height - 1),
                                 qd_min(qd_max(first.z - origin.z, 0), box.depth - 1)},
                      powers);
    for (int i = 0; i < count; i++)
        gains[i] = qd_gain_in_row(&pixels->gain, powers,
                                  qd_min(qd_max(first.x + i - origin.x, 0), box.width - 1));
}

qd_status qd_segmentation_field(qd_job *job, qd_value *out)
{
    const qd_pixels *pixels = &((qd_segmentation *)job)->pixels;
    qd_raster map = floats_for(&pixels->lattice, 1);
    QD_TRY(qd_value_create(job->context, &map, out));
#pragma omp parallel for
    for (int row = 0; row < qd_extent_rows(map.extent); row++) {
        const qd_voxel first = qd_voxel_in_row(map.extent, 0, row);
        read_gains(pixels, first, map.extent.width, qd_raster_place(&map, first, 0));
    }
    return QD_OK;
}

/* Into floats, or into a picture's integers, which it is rounded and clipped to. */
static void store(const qd_raster *to, qd_voxel at, int band, double value)
{
    const qd_image sample = {1, 1, 1, to->sample, .data = qd_raster_place(to, at, band)};
    qd_store_sample(&sample, 0, 0, 0,
                    to->sample == QD_F32 ? value
                                         : qd_clamp(value + 0.5, 0, qd_full_scale(to->sample)));
}

static void correct_row(const qd_segmentation *self, const qd_raster *input, const qd_raster *to,
                        int row)
{
    for (int x = 0; x < input->extent.width; x += QD_CHUNK) {
        const qd_voxel first = qd_voxel_in_row(input->extent, x, row);
        const int count = qd_min(QD_CHUNK, input->extent.width - x);
        float gains[QD_CHUNK];
        double values[QD_CHUNK];
        uint8_t has_data[QD_CHUNK];
        read_gains(&self->pixels, first, count, gains);
        qd_raster_find_data(input, self->nodata, first, count, has_data);
        for (int band = 0; band < input->bands + input->has_alpha; band++) {
            const bool is_alpha = band == input->bands;
            qd_raster_read(input, first, band, count, values);
            for (int i = 0; i < count; i++)
                store(to, qd_voxel_sum(first, (qd_voxel){i}), band,
                      is_alpha ? values[i]
                               : values[i] / (has_data[i] ? gains[i] : 1) - input->offset);
        }
    }
}

qd_status qd_segmentation_corrected(qd_job *job, qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_raster input;
    QD_TRY(qd_segmentation_input(self, &input));
    qd_raster corrected = input;
    corrected.sample = self->is_picture ? input.sample : QD_F32;
    QD_TRY(qd_value_create(job->context, &corrected, out));
#pragma omp parallel for
    for (int row = 0; row < qd_extent_rows(input.extent); row++)
        correct_row(self, &input, &corrected, row);
    if (out->frame.image.data)
        out->frame.levels = qd_image_levels(&out->frame.image);
    return QD_OK;
}
