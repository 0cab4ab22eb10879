/* A mixture of Gaussians on patches of 3x3 pixels, each of one class.
 *
 * Nine pixels tell classes apart that one cannot: those that differ in spread alone, and a small
 * one in the tail of a large one. A patch's cost is linear in its sums, so EM on a thousand of them
 * takes a fraction of a millisecond. */
#ifndef QD_METHODS_SEGMENT_PATCHES_H
#define QD_METHODS_SEGMENT_PATCHES_H

#include "methods/segment/gaussian.h"

enum { QD_PATCH_SUMS = 1 + QD_MAX_COMPONENTS + QD_TRIANGLE };

/* The count, the sums of the channels, and the triangle of the sums of their products. */
typedef struct qd_patch {
    double sums[QD_PATCH_SUMS];
} qd_patch;

/* A patch in the terms of a component. */
typedef struct qd_white_patch {
    double mean[QD_MAX_COMPONENTS]; /* about the component's, in its deviations */
    double spread;                  /* the variance within it, as a share of the component's */
} qd_white_patch;

typedef struct qd_patches {
    qd_patch *list;        /* with room for as many again */
    qd_white_patch *white; /* room for each */
    int count, channels;
    double centre[QD_MAX_COMPONENTS]; /* on the working scale; sums and means are about it */
    double ridges[QD_MAX_COMPONENTS];
} qd_patches;

typedef struct qd_component {
    qd_normal normal;
    qd_patch members; /* the sums of its patches, each by its share */
    double patches;
    double rates[QD_PATCH_SUMS]; /* a patch costs its sums times these */
} qd_component;

/* Leaves out the patches that the classes show to lie on a border. With `takes_few` it draws only
 * enough to tell noise from a smooth picture. False when out of memory; it needs freeing even then.
 */
bool qd_patches_draw(qd_patches *self, const qd_pixels *pixels, const qd_classes *classes,
                     const double *level_steps, bool takes_few, qd_random *random);
void qd_patches_free(qd_patches *self);

/* Of one of the classes, with an even share. */
qd_component qd_component_of(const qd_patches *self, const qd_normal *normal);

void qd_component_add(const qd_patches *self, qd_component *one, const qd_patch *patch,
                      double share);

/* Fits it to its members. Returns what they cost. */
double qd_component_fit(const qd_patches *self, qd_component *one);

/* The component that is likeliest for the patch. */
int qd_patch_choice(const qd_patches *self, const qd_patch *patch, const qd_component *components,
                    int count);

/* Shares the patches out among the components, and returns minus their log likelihood. */
double qd_patches_share(const qd_patches *self, qd_component *components, int count);

/* So many rounds of EM, and then that again. */
double qd_patches_fit(const qd_patches *self, qd_component *components, int count, int rounds);

/* `lower` is the factor of the component's covariance. */
qd_white_patch qd_patch_whiten(const qd_patches *self, const qd_patch *patch,
                               const qd_component *one, qd_square lower);

#endif
