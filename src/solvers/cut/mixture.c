/* The components come from Orchard and Bouman's splitting: the most spread cluster is cut across
 * its main axis, again and again. That needs no random start. */
#include "solvers/cut/mixture.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 1500 };
static const double LEAST_VARIANCE = 4; /* added along each axis, so that flat colours have one */

typedef struct cluster {
    float (*colours)[3];
    int count;
    double mean[3], covariance[3][3];
} cluster;

/* At even steps along the summed weights. Returns how many. */
static int draw_samples(const float *colours, const float *weights, int count, float samples[][3])
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i] * colours[4 * i + 3];
    int drawn = 0;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += weights[i] * colours[4 * i + 3];
        while (drawn < SAMPLES && sum * SAMPLES > (drawn + 0.5) * total)
            memcpy(samples[drawn++], colours + 4 * i, sizeof *samples);
    }
    return drawn;
}

static cluster measure(float (*colours)[3], int count)
{
    cluster self = {colours, count};
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            self.mean[c] += (double)colours[i][c] / count;
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            for (int d = 0; d < 3; d++)
                self.covariance[c][d] +=
                    (colours[i][c] - self.mean[c]) * (colours[i][d] - self.mean[d]) / count;
    return self;
}

static double spread(const cluster *self)
{
    return self->covariance[0][0] + self->covariance[1][1] + self->covariance[2][2];
}

/* By power iteration, from the column of the largest variance. */
static void find_main_axis(const cluster *self, double axis[3])
{
    int widest = 0;
    for (int c = 1; c < 3; c++)
        widest = self->covariance[c][c] > self->covariance[widest][widest] ? c : widest;
    memcpy(axis, self->covariance[widest], sizeof(double[3]));
    for (int round = 0; round < 12; round++) {
        double next[3] = {0};
        for (int c = 0; c < 3; c++)
            for (int d = 0; d < 3; d++)
                next[c] += self->covariance[c][d] * axis[d] / spread(self);
        memcpy(axis, next, sizeof next);
    }
}

/* Returns the second half. */
static cluster split(cluster *self)
{
    double axis[3];
    find_main_axis(self, axis);
    int first = 0;
    for (int i = 0; i < self->count; i++) {
        float colour[3];
        memcpy(colour, self->colours[i], sizeof colour);
        double along = 0;
        for (int c = 0; c < 3; c++)
            along += axis[c] * (colour[c] - self->mean[c]);
        if (along > 0) {
            memmove(self->colours[i], self->colours[first], sizeof colour);
            memcpy(self->colours[first++], colour, sizeof colour);
        }
    }
    const cluster second = measure(self->colours + first, self->count - first);
    *self = measure(self->colours, first);
    return second;
}

/* W is the inverse of the covariance's Cholesky factor, over the square root of 2. */
static struct qd_colour_component component_of(const cluster *self)
{
    if (self->count == 0)
        return (struct qd_colour_component){.constant = QD_MOST_COLOUR_COST};
    const double(*v)[3] = self->covariance;
    const double a = sqrt(v[0][0] + LEAST_VARIANCE);
    const double b = v[1][0] / a;
    const double c = sqrt(v[1][1] + LEAST_VARIANCE - b * b);
    const double d = v[2][0] / a;
    const double e = (v[2][1] - b * d) / c;
    const double f = sqrt(v[2][2] + LEAST_VARIANCE - d * d - e * e);
    const double inverse[] = {1 / a,        -b / (a * c), 1 / c, (b * e - c * d) / (a * c * f),
                              -e / (c * f), 1 / f};
    struct qd_colour_component made = {.constant = (float)log(a * c * f * SAMPLES / self->count)};
    for (int i = 0; i < 3; i++)
        made.mean[i] = (float)self->mean[i];
    for (int i = 0; i < 6; i++)
        made.whitening[i] = (float)(inverse[i] * M_SQRT1_2);
    return made;
}

qd_colour_mixture qd_fit_colours(const float *colours, const float *weights, int count)
{
    float samples[SAMPLES][3];
    cluster clusters[QD_COLOUR_COMPONENTS] = {
        measure(samples, draw_samples(colours, weights, count, samples))};
    for (int made = 1; made < QD_COLOUR_COMPONENTS; made++) {
        cluster *widest = clusters;
        for (int k = 1; k < made; k++)
            widest = spread(&clusters[k]) > spread(widest) ? &clusters[k] : widest;
        if (spread(widest) > LEAST_VARIANCE / 4)
            clusters[made] = split(widest);
    }
    qd_colour_mixture mixture;
    for (int k = 0; k < QD_COLOUR_COMPONENTS; k++)
        mixture.components[k] = component_of(&clusters[k]);
    return mixture;
}
