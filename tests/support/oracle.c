#include "support/oracle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void invert_covariances(oracle *self)
{
    for (int k = 0; k < self->model.count; k++) {
        double(*c)[3] = self->model.classes[k].covariance;
        double(*inverse)[3] = self->inverse[k];
        double determinant = c[0][0];
        inverse[0][0] = 1;
        if (self->channels == 3) {
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++)
                    inverse[j][i] = c[(i + 1) % 3][(j + 1) % 3] * c[(i + 2) % 3][(j + 2) % 3] -
                                    c[(i + 1) % 3][(j + 2) % 3] * c[(i + 2) % 3][(j + 1) % 3];
            determinant =
                c[0][0] * inverse[0][0] + c[0][1] * inverse[1][0] + c[0][2] * inverse[2][0];
        }
        for (int i = 0; i < self->channels; i++)
            for (int j = 0; j < self->channels; j++)
                inverse[i][j] /= determinant;
        self->half_log_determinant[k] = log(determinant) / 2;
    }
}

oracle *oracle_create(const qd_image *image, const qd_model *model, double beta)
{
    const size_t sites = (size_t)image->width * (size_t)image->height;
    oracle *self = malloc(sizeof *self);
    *self = (oracle){.width = image->width,
                     .height = image->height,
                     .channels = image->channels,
                     .pixels = malloc(sites * (size_t)image->channels * sizeof(float)),
                     .labels = calloc(sites, 1),
                     .before = calloc(sites, 1),
                     .beta = beta,
                     .model = *model,
                     .random = 1};
    float *pixel = self->pixels;
    for (int y = 0; y < image->height; y++) {
        const void *row = (const char *)image->data + (size_t)y * image->stride;
        for (int i = 0; i < image->width * image->channels; i++)
            *pixel++ = image->sample == QD_U8 ? (float)((const uint8_t *)row)[i]
                                              : (float)((const uint16_t *)row)[i] / 257;
    }
    invert_covariances(self);
    return self;
}

void oracle_destroy(oracle *self)
{
    free(self->pixels);
    free(self->labels);
    free(self->before);
    free(self);
}

void oracle_set_labels(oracle *self, const qd_image *labels)
{
    memcpy(self->labels, labels->data, (size_t)self->width * (size_t)self->height);
}

static inline double data_term(const oracle *self, int site, int k)
{
    const float *pixel = &self->pixels[site * self->channels];
    const double *mean = self->model.classes[k].mean;
    const double(*inverse)[3] = self->inverse[k];
    const double r = pixel[0] - mean[0];
    double form = inverse[0][0] * r * r;
    if (self->channels == 3) {
        const double g = pixel[1] - mean[1];
        const double b = pixel[2] - mean[2];
        form += inverse[1][1] * g * g + inverse[2][2] * b * b +
                2 * (inverse[0][1] * r * g + inverse[0][2] * r * b + inverse[1][2] * g * b);
    }
    const double energy = self->half_log_determinant[k] + form / 2;
    return self->prior ? energy + self->prior[site * self->model.count + k] : energy;
}

void oracle_local_energies(const oracle *self, const uint8_t *labels, int x, int y,
                           double *energies)
{
    uint8_t agreeing[QD_MAX_CLASSES] = {0};
    for (int v = y > 0 ? y - 1 : y; v <= y + 1 && v < self->height; v++)
        for (int u = x > 0 ? x - 1 : x; u <= x + 1 && u < self->width; u++)
            if ((u != x || v != y) && labels[v * self->width + u] != QD_NO_LABEL)
                agreeing[labels[v * self->width + u]]++;
    /* Up to a constant, a neighbour that agrees is beta off. */
    for (int k = 0; k < self->model.count; k++)
        energies[k] = data_term(self, y * self->width + x, k) - self->beta * agreeing[k];
}

static bool differs(const oracle *self, int label, int x, int y)
{
    if (x < 0 || x >= self->width || y >= self->height)
        return false;
    const int other = self->labels[y * self->width + x];
    return other != QD_NO_LABEL && other != label;
}

double oracle_energy(const oracle *self)
{
    double energy = 0;
    for (int y = 0; y < self->height; y++) {
        for (int x = 0; x < self->width; x++) {
            const int k = self->labels[y * self->width + x];
            if (k != QD_NO_LABEL)
                energy +=
                    data_term(self, y * self->width + x, k) +
                    self->beta * (differs(self, k, x + 1, y) + differs(self, k, x, y + 1) +
                                  differs(self, k, x - 1, y + 1) + differs(self, k, x + 1, y + 1));
        }
    }
    return energy;
}

double oracle_squared_distance(const oracle *self, int site, int k)
{
    double sum = 0;
    for (int c = 0; c < self->channels; c++) {
        const double d = self->pixels[site * self->channels + c] - self->model.classes[k].mean[c];
        sum += d * d;
    }
    return sum;
}

void oracle_nearest(oracle *self)
{
    for (int site = 0; site < self->width * self->height; site++) {
        double least = INFINITY;
        int best = 0;
        for (int k = 0; k < self->model.count; k++) {
            const double distance = oracle_squared_distance(self, site, k);
            if (distance < least) {
                least = distance;
                best = k;
            }
        }
        self->labels[site] = (uint8_t)best;
    }
}

static void finish_class(qd_class *gaussian, const qd_class *sums, double n, int channels,
                         bool covariances)
{
    for (int i = 0; i < channels; i++)
        gaussian->mean[i] = sums->mean[i] / n;
    for (int i = 0; covariances && i < channels; i++)
        for (int j = 0; j <= i; j++)
            gaussian->covariance[i][j] = gaussian->covariance[j][i] =
                sums->covariance[i][j] / n - gaussian->mean[i] * gaussian->mean[j] +
                (i == j) / 12.0;
}

void oracle_estimate(oracle *self, bool covariances)
{
    qd_class sums[QD_MAX_CLASSES] = {0};
    double counts[QD_MAX_CLASSES] = {0};
    for (int site = 0; site < self->width * self->height; site++) {
        const int k = self->labels[site];
        const float *pixel = &self->pixels[site * self->channels];
        if (k == QD_NO_LABEL)
            continue;
        counts[k]++;
        for (int i = 0; i < self->channels; i++) {
            sums[k].mean[i] += pixel[i];
            for (int j = 0; covariances && j <= i; j++)
                sums[k].covariance[i][j] += (double)pixel[i] * pixel[j];
        }
    }
    for (int k = 0; k < self->model.count; k++)
        if (counts[k] > 0)
            finish_class(&self->model.classes[k], &sums[k], counts[k], self->channels, covariances);
    invert_covariances(self);
}

static int cheapest(const double *energies, int count)
{
    int best = 0;
    for (int k = 1; k < count; k++)
        if (energies[k] < energies[best])
            best = k;
    return best;
}

static int draw(oracle *self, const double *energies, double temperature)
{
    const double least = energies[cheapest(energies, self->model.count)];
    double passed[QD_MAX_CLASSES];
    double total = 0;
    for (int k = 0; k < self->model.count; k++) {
        /* Below this, expf() takes a slow path to a weight that cannot matter. */
        const float exponent = (float)((least - energies[k]) / temperature);
        total += exponent > -80 ? expf(exponent) : 0;
        passed[k] = total;
    }
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    const double mark = total * (double)(self->random >> 11) * 0x1p-53;
    for (int k = 0; k < self->model.count; k++)
        if (passed[k] > mark)
            return k;
    return self->model.count - 1;
}

void oracle_sweep(oracle *self, double temperature)
{
    memcpy(self->before, self->labels, (size_t)self->width * (size_t)self->height);
    double energies[QD_MAX_CLASSES] = {0};
    for (int y = 0; y < self->height; y++) {
        for (int x = 0; x < self->width; x++) {
            oracle_local_energies(self, self->before, x, y, energies);
            self->labels[y * self->width + x] =
                (uint8_t)(temperature > 0 ? draw(self, energies, temperature)
                                          : cheapest(energies, self->model.count));
        }
    }
}
