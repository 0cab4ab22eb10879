#include "methods/segment/components.h"

#include <math.h>
#include <stdlib.h>

#include "solvers/potts/presence.h"

enum { SAMPLE = 8192, ROUNDS = 100 };

typedef struct study {
    const qd_raster *values;
    const qd_lattice *lattice;
    qd_voxel voxels[SAMPLE];
    int count;
    float *deviations;  /* bands x SAMPLE, from each band's mean and in its noise */
    double *covariance; /* bands x bands */
} study;

static double value_at(const study *self, qd_voxel at, int band)
{
    return qd_raster_value(self->values, qd_voxel_sum(self->lattice->origin, at), band);
}

/* A band that is smooth, as heights are, has almost no noise, and would outweigh all others. */
static const double MOST_SIGNAL_TO_NOISE = 2;

/* Returns the band's noise. */
static double study_band(const study *self, int band)
{
    double values[SAMPLE];
    double mean = 0;
    double squares = 0;
    int pairs = 0;
    for (int i = 0; i < self->count; i++) {
        const int n = 2 * (i & 1); /* to the right, or down */
        mean += values[i] = value_at(self, self->voxels[i], band);
        if (qd_neighbour_label(self->lattice, self->voxels[i], n) == QD_VOID)
            continue;
        const qd_voxel other = qd_neighbour_of(self->lattice, self->voxels[i], n);
        squares += pow(value_at(self, other, band) - values[i], 2);
        pairs++;
    }
    mean /= qd_max(self->count, 1);
    double variance = 0;
    for (int i = 0; i < self->count; i++)
        variance += pow(values[i] - mean, 2) / self->count;
    const double found =
        fmax(sqrt(squares / qd_max(pairs, 1)), sqrt(variance) / MOST_SIGNAL_TO_NOISE);
    const double noise = found > 1e-12 * fabs(mean) ? found : mean != 0 ? fabs(mean) : 1;
    for (int i = 0; self->deviations && i < self->count; i++)
        self->deviations[band * SAMPLE + i] = (float)((values[i] - mean) / noise);
    return noise;
}

/* Its lanes fix the order of the additions. */
QD_VECTORISED static double product_of(const float *one, const float *other)
{
    enum { LANES = 16 };
    double sums[LANES] = {0};
    for (int i = 0; i < SAMPLE; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += one[i + lane] * (double)other[i + lane];
    for (int lane = 1; lane < LANES; lane++)
        sums[0] += sums[lane];
    return sums[0];
}

static double dot(const double *one, const double *other, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += one[i] * other[i];
    return sum;
}

/* Makes vector c a unit at right angles to those before; twice, since rounding undoes the first. */
static void orthonormalise(double vectors[][QD_MAX_BANDS], int c, int bands)
{
    for (int other = 0; other < 2 * c; other++) {
        const double share = dot(vectors[c], vectors[other % c], bands);
        for (int band = 0; band < bands; band++)
            vectors[c][band] -= share * vectors[other % c][band];
    }
    const double length = sqrt(dot(vectors[c], vectors[c], bands));
    for (int band = 0; length > 0 && band < bands; band++)
        vectors[c][band] /= length;
}

/* By orthogonal iteration. Adding the vector itself keeps it alive where the rank runs out. */
static void find_eigenvectors(const double *matrix, int bands, int count,
                              double vectors[][QD_MAX_BANDS])
{
    qd_random random = {0};
    for (int c = 0; c < count; c++)
        for (int band = 0; band < bands; band++)
            vectors[c][band] = qd_random_unit(&random) - 0.5;
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp parallel for if (bands > 64)
        for (int c = 0; c < count; c++) {
            double next[QD_MAX_BANDS];
            for (int band = 0; band < bands; band++)
                next[band] = vectors[c][band] + dot(matrix + band * bands, vectors[c], bands);
            memcpy(vectors[c], next, (size_t)bands * sizeof *next);
        }
        for (int c = 0; c < count; c++)
            orthonormalise(vectors, c, bands);
    }
}

static void project(const study *self, int components, const double *noise,
                    qd_band_weights *projection)
{
    const int bands = projection->bands = self->values->bands;
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < bands; i++)
        for (int j = 0; j <= i; j++)
            self->covariance[i * bands + j] = self->covariance[j * bands + i] =
                product_of(self->deviations + i * SAMPLE, self->deviations + j * SAMPLE);
    find_eigenvectors(self->covariance, bands, components, projection->weights);
    for (int c = 0; c < components; c++) {
        double sum = 0; /* brighter is more */
        for (int band = 0; band < bands; band++)
            sum += projection->weights[c][band];
        for (int band = 0; band < bands; band++)
            projection->weights[c][band] /= copysign(noise[band], sum);
    }
}

bool qd_study_bands(const qd_raster *values, const qd_lattice *lattice, size_t present,
                    int components, double *noise, qd_band_weights *projection)
{
    const size_t bands = (size_t)values->bands;
    study *self = calloc(1, sizeof *self);
    if (!self)
        return false;
    self->values = values;
    self->lattice = lattice;
    self->deviations = components > 0 ? calloc(bands * SAMPLE, sizeof(float)) : NULL;
    self->covariance = components > 0 ? calloc(bands * bands, sizeof(double)) : NULL;
    const bool has_memory = components == 0 || (self->deviations && self->covariance);
    self->count = qd_lattice_draw(lattice, present, &(qd_random){0}, SAMPLE, self->voxels);
#pragma omp parallel for
    for (int band = 0; band < values->bands; band++)
        noise[band] = study_band(self, band);
    if (has_memory && components > 0)
        project(self, components, noise, projection);
    free(self->covariance);
    free(self->deviations);
    free(self);
    return has_memory;
}
