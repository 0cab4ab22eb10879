/* Planes of doubles, which the oracles of motion work on. */
#ifndef TESTS_ORACLE_PLANE_H
#define TESTS_ORACLE_PLANE_H

#include <math.h>
#include <stdlib.h>

#include "quadrille.h"

#define EACH_SITE(of)                     \
    for (int y = 0; y < (of).height; y++) \
        for (int x = 0; x < (of).width; x++)

typedef struct plane {
    int width, height;
    double *values;
} plane;

static inline plane new_plane(int width, int height)
{
    return (plane){width, height, calloc((size_t)width * (size_t)height, sizeof(double))};
}

static inline double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* Beyond its border, a plane repeats its last pixel. */
static inline double *at(plane of, int x, int y)
{
    x = x < 0 ? 0 : x < of.width ? x : of.width - 1;
    y = y < 0 ? 0 : y < of.height ? y : of.height - 1;
    return &of.values[y * of.width + x];
}

static inline void replace(plane *old, plane by)
{
    free(old->values);
    *old = by;
}

static inline double bilinear(plane of, double x, double y)
{
    double sum = 0;
    for (int v = (int)floor(y); v <= (int)floor(y) + 1; v++)
        for (int u = (int)floor(x); u <= (int)floor(x) + 1; u++)
            sum += (1 - fabs(u - x)) * (1 - fabs(v - y)) * *at(of, u, v);
    return sum;
}

static inline double catmull_rom(double distance)
{
    const double t = fabs(distance);
    return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : ((-0.5 * t + 2.5) * t - 4) * t + 2;
}

static inline double bicubic(plane of, double x, double y)
{
    x = clamp(x, 0, of.width - 1);
    y = clamp(y, 0, of.height - 1);
    double sum = 0;
    for (int v = (int)y - 1; v <= (int)y + 2; v++)
        for (int u = (int)x - 1; u <= (int)x + 2; u++)
            sum += catmull_rom(u - x) * catmull_rom(v - y) * *at(of, u, v);
    return sum;
}

static inline double slope(plane of, int x, int y, int dx, int dy)
{
    return (*at(of, x + dx, y + dy) - *at(of, x - dx, y - dy)) / 2;
}

static inline plane blurred_along(plane of, int dx, int dy, double sigma, int radius)
{
    const plane made = new_plane(of.width, of.height);
    double total = 0;
    for (int n = -radius; n <= radius; n++)
        total += exp(-n * n / (2 * sigma * sigma));
    for (int n = -radius; n <= radius; n++) {
        const double weight = exp(-n * n / (2 * sigma * sigma)) / total;
        EACH_SITE (of)
            *at(made, x, y) += weight * *at(of, x + n * dx, y + n * dy);
    }
    return made;
}

static inline plane blurred(plane of, double sigma, int radius)
{
    plane made = blurred_along(of, 1, 0, sigma, radius);
    replace(&made, blurred_along(made, 0, 1, sigma, radius));
    return made;
}

static inline double median_of_five(const double values[5])
{
    double sorted[5];
    for (int i = 0; i < 5; i++) {
        int place = i;
        for (; place > 0 && sorted[place - 1] > values[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = values[i];
    }
    return sorted[2];
}

/* Over a mid-grey ground. */
static inline double colour(const qd_image *frame, int x, int y, int channel)
{
    const uint8_t *pixel =
        (const uint8_t *)frame->data + (size_t)y * frame->stride + x * frame->channels;
    const double alpha = frame->channels % 2 ? 1 : pixel[frame->channels - 1] / 255.0;
    return 127.5 + alpha * (pixel[frame->channels < 3 ? 0 : channel] - 127.5);
}

static inline plane halved(plane fine)
{
    static const double weights[] = {1, 3, 3, 1};
    const plane made = new_plane((fine.width + 1) / 2, (fine.height + 1) / 2);
    EACH_SITE (made)
        for (int v = 0; v < 4; v++)
            for (int u = 0; u < 4; u++)
                *at(made, x, y) +=
                    weights[u] * weights[v] / 64 * *at(fine, 2 * x + u - 1, 2 * y + v - 1);
    return made;
}

static inline plane luma_of(const qd_image *frame)
{
    const plane luma = new_plane(frame->width, frame->height);
    EACH_SITE (luma)
        *at(luma, x, y) = 0.299 * colour(frame, x, y, 0) + 0.587 * colour(frame, x, y, 1) +
                          0.114 * colour(frame, x, y, 2);
    return luma;
}

static inline void free_planes(const plane *planes, int count)
{
    for (int i = 0; i < count; i++)
        free(planes[i].values);
}

static inline plane median_along(plane of, int dx, int dy)
{
    const plane made = new_plane(of.width, of.height);
    EACH_SITE (of) {
        double line[5];
        for (int n = -2; n <= 2; n++)
            line[n + 2] = *at(of, x + n * dx, y + n * dy);
        *at(made, x, y) = median_of_five(line);
    }
    return made;
}

static inline plane enlarged(plane coarse, plane level)
{
    const plane made = new_plane(level.width, level.height);
    EACH_SITE (made)
        *at(made, x, y) = 2 * bilinear(coarse, (x - 0.5) / 2, (y - 0.5) / 2);
    return made;
}

#endif
