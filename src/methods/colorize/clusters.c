#include "methods/colorize/clusters.h"

int qd_clusters_find(const qd_clusters *self, qd_colour colour)
{
    int nearest = -1;
    float least = self->radius;
    for (int k = 0; k < self->count; k++) {
        const float distance = qd_colour_distance(self->means[k], colour);
        if (distance < least) {
            least = distance;
            nearest = k;
        }
    }
    return nearest;
}

void qd_clusters_add(qd_clusters *self, qd_colour colour)
{
    const int k = qd_clusters_find(self, colour);
    if (k >= 0) {
        self->sizes[k]++;
        for (int c = 0; c < 3; c++)
            self->means[k].c[c] += (colour.c[c] - self->means[k].c[c]) / (float)self->sizes[k];
    } else if (self->count < QD_MAX_CLUSTERS) {
        self->means[self->count] = colour;
        self->sizes[self->count++] = 1;
    }
}

void qd_clusters_sort(qd_clusters *self)
{
    for (int k = 1; k < self->count; k++) {
        const qd_colour mean = self->means[k];
        const int size = self->sizes[k];
        int place = k;
        for (; place > 0 && self->sizes[place - 1] < size; place--) {
            self->means[place] = self->means[place - 1];
            self->sizes[place] = self->sizes[place - 1];
        }
        self->means[place] = mean;
        self->sizes[place] = size;
    }
}
