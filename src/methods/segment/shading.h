/* Estimating the gain of uneven light, by least squares on a sample of the pixels. */
#ifndef QD_METHODS_SEGMENT_SHADING_H
#define QD_METHODS_SEGMENT_SHADING_H

#include "methods/segment/gaussian.h"

/* It starts zeroed, and `probes` is to be freed. */
typedef struct qd_shading {
    qd_voxel *probes;
    int count;
    double mean_terms[QD_MAX_TERMS]; /* over those */
    bool is_strong;                  /* so the first gain is not even */
} qd_shading;

/* Draws the sample, and gives the pixels their first gain, with no classes: the one whose logarithm
 * has the picture's gradients, but for those at borders, if that clearly evens the light. False
 * when out of memory. */
bool qd_shading_start(qd_shading *self, qd_pixels *pixels, qd_random *random);

/* Fits the gain to the classes and to the labels in memory. Returns its RMS change. */
double qd_shading_refit(const qd_shading *self, qd_pixels *pixels, const qd_classes *classes);

#endif
