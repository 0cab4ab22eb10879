/* The classes: estimating them from sums, and preparing them for the back ends. */
#ifndef QD_METHODS_SEGMENT_GAUSSIAN_H
#define QD_METHODS_SEGMENT_GAUSSIAN_H

#include "methods/segment/pixels.h"

/* A class's sums of d = y - mean, in sample units. */
typedef struct qd_moments {
    double count, sums[QD_MAX_COMPONENTS];
    double products[QD_TRIANGLE];
} qd_moments;

typedef struct qd_classes {
    qd_mixture model;
    double sizes[QD_MAX_CLASSES]; /* in sites, at the last estimate */
    bool empty[QD_MAX_CLASSES];   /* such a class is never chosen again */
    bool share_covariance;
} qd_classes;

static inline int qd_live_classes(const qd_classes *classes)
{
    int count = 0;
    for (int k = 0; k < classes->model.count; k++)
        count += !classes->empty[k];
    return count;
}

/* For K-means and for sums: the means alone. */
void qd_prepare_means(const qd_classes *classes, const qd_pixels *pixels, qd_gaussian *prepared);

/* False if an energy on this image could overflow a float. */
bool qd_prepare_gaussians(const qd_classes *classes, const qd_pixels *pixels,
                          qd_gaussian *prepared);

/* What a site pays for being so far from the class's mean: its cost, less the constant. */
float qd_distance_cost(const qd_gaussian *gaussian, qd_site site);

/* The class that costs the site least, neighbours aside. */
int qd_likeliest_class(const qd_gaussian *gaussians, int count, qd_site site);

/* Returns the longest move of a mean, as a share of the span of all the means. */
double qd_update_means(qd_classes *classes, const qd_pixels *pixels, const qd_moments *moments);

/* Adds the variance of rounding to levels `level_steps` apart, which keeps them invertible. */
void qd_update_covariances(qd_classes *classes, const qd_pixels *pixels, const qd_moments *moments,
                           const double *level_steps);

/* Moves each covariance toward that of all classes together, as if `weight` more sites had it. */
void qd_pool_covariances(qd_classes *classes, double weight);

/* Whether the classes' means lie apart, and their deviations within a factor of two. */
bool qd_differ_only_in_mean(const qd_classes *classes);

/* ln|C| / 2, and the factor of C. */
double qd_half_log_determinant(const qd_normal *one, int channels, qd_square lower);

/* Solves L w = d. Returns |w|^2. */
double qd_whiten(qd_square lower, int channels, const double *d, double *w);

#endif
