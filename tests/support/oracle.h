/* Markovian segmentation as the plainest serial loops, in double. It shares no code with the
 * library. The tests take it for the truth, and the benchmarks for the paper's software version. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct oracle {
    int width, height, channels;
    float *pixels; /* 0-255 */
    uint8_t *labels, *before;
    const float *prior; /* or NULL */
    double beta;
    qd_model model;
    double inverse[QD_MAX_CLASSES][3][3], half_log_determinant[QD_MAX_CLASSES];
    uint64_t random;
} oracle;

/* The image is grey or RGB, of 8 or 16 bits. Labels start at 0. */
oracle *oracle_create(const qd_image *image, const qd_model *model, double beta);
void oracle_destroy(oracle *self);

void oracle_set_labels(oracle *self, const qd_image *labels);

/* The energy of each class at one site, given `labels` around it. */
void oracle_local_energies(const oracle *self, const uint8_t *labels, int x, int y,
                           double *energies);
double oracle_energy(const oracle *self);

double oracle_squared_distance(const oracle *self, int site, int k);
void oracle_nearest(oracle *self);

/* Fits the means, and the covariances plus 1/12 if asked, to the labels. */
void oracle_estimate(oracle *self, bool covariances);

/* All sites at once, from the labels before. Temperature 0 is ICM. */
void oracle_sweep(oracle *self, double temperature);

#endif
