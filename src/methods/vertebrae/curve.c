#include "methods/vertebrae/curve.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric.h"

bool qd_curve_create(qd_curve *self, int count)
{
    *self = (qd_curve){count, calloc((size_t)count, sizeof *self->knots)};
    return self->knots;
}

void qd_curve_free(qd_curve *self)
{
    free(self->knots);
    *self = (qd_curve){0};
}

bool qd_curve_smooth(const qd_curve *self, qd_knot_field field, double sigma)
{
    const int radius = (int)(3 * sigma);
    double *weights = calloc((size_t)radius + 1 + (size_t)self->count, sizeof *weights);
    if (!weights)
        return false;
    double *values = weights + radius + 1;
    for (int n = 0; n <= radius; n++)
        weights[n] = exp(-n * n / (2 * sigma * sigma));
    for (int i = 0; i < self->count; i++)
        values[i] = self->knots[i][field];
    for (int i = 0; i < self->count; i++) {
        double moments[3] = {0};
        double sums[2] = {0};
        for (int n = qd_max(-radius, -i); n <= radius && i + n < self->count; n++) {
            const double weight = weights[abs(n)];
            moments[0] += weight;
            moments[1] += weight * n;
            moments[2] += weight * n * n;
            sums[0] += weight * values[i + n];
            sums[1] += weight * n * values[i + n];
        }
        self->knots[i][field] = (moments[2] * sums[0] - moments[1] * sums[1]) /
                                (moments[2] * moments[0] - moments[1] * moments[1]);
    }
    free(weights);
    return true;
}

/* From a knot to the next, in widths of the spine. */
static double span(const qd_curve *self, int knot)
{
    const double *a = self->knots[knot];
    const double *b = self->knots[knot + 1];
    const double dx = b[QD_KNOT_X] - a[QD_KNOT_X];
    const double dy = b[QD_KNOT_Y] - a[QD_KNOT_Y];
    return 2 * sqrt(dx * dx + dy * dy) / (a[QD_KNOT_SCALE] + b[QD_KNOT_SCALE]);
}

bool qd_curve_resample(qd_curve *self, int per_width, int extra)
{
    double length = 0;
    for (int i = 0; i + 1 < self->count; i++)
        length += span(self, i);
    qd_curve even;
    if (!qd_curve_create(&even, (int)(length * per_width + 0.5) + 1 + 2 * extra))
        return false;
    int knot = 0;
    double start = 0;
    double step = span(self, 0);
    for (int i = 0; i < even.count; i++) {
        const double place = (double)(i - extra) / per_width;
        while (place > start + step && knot + 2 < self->count) {
            start += step;
            step = span(self, ++knot);
        }
        const double part = (place - start) / step;
        const double *a = self->knots[knot];
        const double *b = self->knots[knot + 1];
        for (int f = 0; f < QD_KNOT_FIELDS; f++)
            even.knots[i][f] =
                a[f] + (f <= QD_KNOT_Y ? part : qd_clamp(part, 0, 1)) * (b[f] - a[f]);
    }
    qd_curve_free(self);
    *self = even;
    return true;
}

double qd_curve_tilt(const qd_curve *self, int knot)
{
    const double *a = self->knots[qd_max(knot - 4, 0)];
    const double *b = self->knots[qd_min(knot + 4, self->count - 1)];
    return atan2(a[QD_KNOT_X] - b[QD_KNOT_X], b[QD_KNOT_Y] - a[QD_KNOT_Y]);
}
