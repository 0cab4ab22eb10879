#include "methods/segment/gain.h"

#include <string.h>

_Static_assert(QD_MAX_SHADING == 4, "qd_gain_in_row() has that many powers");

qd_gain qd_even_gain(int degree, qd_extent extent)
{
    const int flat = (degree + 1) * (degree + 2) / 2;
    return (qd_gain){degree, extent.depth > 1 ? flat * (degree + 3) / 3 : flat, extent, {1}};
}

void qd_gain_terms(const qd_gain *self, qd_voxel at, double terms[QD_MAX_TERMS])
{
    const double u = qd_gain_coordinate(at.x, self->extent.width);
    const double v = qd_gain_coordinate(at.y, self->extent.height);
    const double w = qd_gain_coordinate(at.z, self->extent.depth);
    double by_z = 1;
    for (int k = 0, term = 0; term < self->terms; k++, by_z *= w) {
        double by_y = by_z;
        for (int j = 0; j + k <= self->degree; j++, by_y *= v) {
            double by_x = by_y;
            for (int i = 0; i + j + k <= self->degree; i++, by_x *= u)
                terms[term++] = by_x;
        }
    }
}

void qd_gain_along_row(const qd_gain *self, qd_voxel at, float powers[QD_MAX_SHADING + 1])
{
    const double v = qd_gain_coordinate(at.y, self->extent.height);
    const double w = qd_gain_coordinate(at.z, self->extent.depth);
    double by_z = 1;
    memset(powers, 0, sizeof(float[QD_MAX_SHADING + 1]));
    for (int k = 0, term = 0; term < self->terms; k++, by_z *= w) {
        double by_y = by_z;
        for (int j = 0; j + k <= self->degree; j++, by_y *= v)
            for (int i = 0; i + j + k <= self->degree; i++)
                powers[i] += (float)(by_y * self->coefficients[term++]);
    }
}

float qd_gain_at(const qd_gain *self, qd_voxel at)
{
    float powers[QD_MAX_SHADING + 1];
    qd_gain_along_row(self, at, powers);
    return qd_gain_in_row(self, powers, at.x);
}
