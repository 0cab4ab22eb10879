/* Gathering colours into a few clusters, in one pass. */
#ifndef QD_METHODS_COLORIZE_CLUSTERS_H
#define QD_METHODS_COLORIZE_CLUSTERS_H

#include <math.h>

#include "core/image.h"

/* RGB on the 0-255 scale, or any other three coordinates. */
typedef struct qd_colour {
    float c[3];
} qd_colour;

static inline qd_colour qd_colour_at(const qd_image *image, int x, int y)
{
    qd_colour colour;
    for (int c = 0; c < 3; c++)
        colour.c[c] = (float)qd_image_get(image, x, y, c % qd_colour_channels(image));
    return colour;
}

/* As it looks on a white page. */
static inline qd_colour qd_colour_on_white(const qd_image *image, int x, int y)
{
    qd_colour colour = qd_colour_at(image, x, y);
    const float opacity = qd_opacity(image, x, y);
    for (int c = 0; c < 3; c++)
        colour.c[c] = opacity * colour.c[c] + (1 - opacity) * 255;
    return colour;
}

static inline float qd_colour_distance(qd_colour a, qd_colour b)
{
    float sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (a.c[c] - b.c[c]) * (a.c[c] - b.c[c]);
    return sqrtf(sum);
}

enum { QD_MAX_CLUSTERS = 256 };

typedef struct qd_clusters {
    float radius;
    int count;
    qd_colour means[QD_MAX_CLUSTERS];
    int sizes[QD_MAX_CLUSTERS];
} qd_clusters;

/* The cluster whose mean is nearest, or -1 if none is within the radius. */
int qd_clusters_find(const qd_clusters *self, qd_colour colour);

/* Adds the colour to that cluster, or to a new one. It is left out if there is no room for one. */
void qd_clusters_add(qd_clusters *self, qd_colour colour);

/* Puts the largest first. */
void qd_clusters_sort(qd_clusters *self);

#endif
