/* Seeded volumes and bands, and jobs on them. */
#ifndef TESTS_VOLUMES_H
#define TESTS_VOLUMES_H

#include "core/raster.h"
#include "support/segmenting.h"

/* A packed array and a view of it. */
typedef struct volume {
    qd_array array;
    qd_raster raster;
} volume;

/* Zeros. It is a picture's array if `depth` is 0. */
volume blank_volume(int width, int height, int depth, int bands, qd_sample sample);

size_t voxels_in(const volume *self);
qd_voxel voxel_of(const volume *self, size_t index);

/* Bands count fastest. Integers are rounded and clipped. */
void set_value(const volume *self, size_t index, double value);

/* Labels in Voronoi cells about `across` voxels wide, with each class in turn. */
volume cell_labels(int width, int height, int depth, int classes, int across, qd_random *random);

/* Each class's means, of which there is a row of `bands` for each, under Gaussian noise. */
volume noisy_bands(const volume *labels, int bands, qd_sample sample, const double *means,
                   double deviation, qd_random *random);

double random_normal(qd_random *random);

/* Run to the end, with `volume` set by the input. */
qd_job *segmented(const volume *input, qd_segment_params params);

qd_array output_of(qd_job *job, const char *name);

/* The share of the job's labels that are those. */
double share_right(qd_job *job, const volume *truth);

#endif
