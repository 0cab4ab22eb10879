/* Uneven light, as a polynomial that multiplies every value. Its coordinates run from -1 to 1
 * across the lattice's box. */
#ifndef QD_METHODS_SEGMENT_GAIN_H
#define QD_METHODS_SEGMENT_GAIN_H

#include "core/raster.h"

enum { QD_MAX_TERMS = (QD_MAX_SHADING + 1) * (QD_MAX_SHADING + 2) * (QD_MAX_SHADING + 3) / 6 };

/* glsl/segment/correct.frag has the same. */
#define QD_LEAST_GAIN 0.05F

typedef struct qd_gain {
    int degree; /* 0 for none */
    int terms;
    qd_extent extent;
    /* Of x^i y^j z^k, with i changing fastest and k slowest. One slice has no terms with z. */
    double coefficients[QD_MAX_TERMS];
} qd_gain;

/* 1 everywhere. */
qd_gain qd_even_gain(int degree, qd_extent extent);

/* Of a pixel, along a side of that length. */
static inline float qd_gain_coordinate(int place, int side)
{
    return (float)(2 * place + 1 - side) / (float)side;
}

/* The value of each term, without its coefficient. */
void qd_gain_terms(const qd_gain *self, qd_voxel at, double terms[QD_MAX_TERMS]);

/* The polynomial in x alone, along the row of that voxel. */
void qd_gain_along_row(const qd_gain *self, qd_voxel at, float powers[QD_MAX_SHADING + 1]);

static inline float qd_gain_in_row(const qd_gain *self, const float powers[QD_MAX_SHADING + 1],
                                   int x)
{
    const float u = qd_gain_coordinate(x, self->extent.width);
    const float gain =
        powers[0] + u * (powers[1] + u * (powers[2] + u * (powers[3] + u * powers[4])));
    return gain > QD_LEAST_GAIN ? gain : QD_LEAST_GAIN;
}

float qd_gain_at(const qd_gain *self, qd_voxel at);

#endif
