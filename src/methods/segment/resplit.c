#include "methods/segment/resplit.h"

#include <math.h>

#include "core/model.h"

/* The Bhattacharyya distance of like Gaussians whose means are one deviation apart. */
static const double TWINS = 0.125;
/* A class with less of the image than this is too poorly known to split. */
static const double SMALL_SHARE = 0.02;

static double bhattacharyya(const qd_normal *a, const qd_normal *b, int channels)
{
    qd_normal both = {0};
    for (int i = 0; i < channels; i++)
        for (int j = 0; j < channels; j++)
            both.covariance[i][j] = (a->covariance[i][j] + b->covariance[i][j]) / 2;
    qd_square lower;
    double distance = -qd_half_log_determinant(a, channels, lower) / 2;
    distance -= qd_half_log_determinant(b, channels, lower) / 2;
    distance += qd_half_log_determinant(&both, channels, lower);
    double d[QD_MAX_COMPONENTS];
    double white[QD_MAX_COMPONENTS];
    for (int i = 0; i < channels; i++)
        d[i] = a->mean[i] - b->mean[i];
    return distance + qd_whiten(lower, channels, d, white) / 8;
}

/* -1 if every class is needed. */
static int find_spare(const qd_classes *classes)
{
    const qd_mixture *model = &classes->model;
    int spare = -1;
    double closest = TWINS;
    for (int k = 0; k < model->count; k++) {
        if (classes->empty[k])
            return k;
        for (int other = 0; other < k; other++) {
            const double distance =
                bhattacharyya(&model->classes[k], &model->classes[other], model->channels);
            if (distance < closest) {
                closest = distance;
                spare = classes->sizes[k] < classes->sizes[other] ? k : other;
            }
        }
    }
    return spare;
}

int qd_least_needed_class(const qd_classes *classes, double *loss)
{
    const qd_mixture *model = &classes->model;
    int least = 0;
    *loss = INFINITY;
    for (int k = 0; k < model->count; k++) {
        for (int other = 0; other < model->count; other++) {
            if (other == k || classes->empty[other])
                continue;
            const double rise =
                classes->empty[k]
                    ? 0
                    : classes->sizes[k] * bhattacharyya(&model->classes[k], &model->classes[other],
                                                        model->channels);
            least = rise < *loss ? k : least;
            *loss = fmin(rise, *loss);
        }
    }
    return least;
}

static int find_widest(const qd_classes *classes, int spare)
{
    double total = 0;
    for (int k = 0; k < classes->model.count; k++)
        total += classes->sizes[k];
    int widest = -1;
    double most = 0;
    for (int k = 0; k < classes->model.count; k++) {
        double variance = 0;
        for (int c = 0; c < classes->model.channels; c++)
            variance += classes->model.classes[k].covariance[c][c];
        if (k != spare && classes->sizes[k] >= SMALL_SHARE * total && variance > most) {
            most = variance;
            widest = k;
        }
    }
    return widest;
}

/* The two halves lie half a deviation to either side, along the channel that varies most, and take
 * the other channels with them as far as those correlate. */
static void split(qd_normal *one, qd_normal *half, int channels)
{
    int most = 0;
    for (int c = 1; c < channels; c++)
        if (one->covariance[c][c] > one->covariance[most][most])
            most = c;
    *half = *one;
    for (int c = 0; c < channels; c++) {
        const double shift = one->covariance[most][c] / sqrt(one->covariance[most][most]) / 2;
        one->mean[c] -= shift;
        half->mean[c] += shift;
    }
}

bool qd_resplit(qd_classes *classes)
{
    const int spare = find_spare(classes);
    const int widest = spare >= 0 ? find_widest(classes, spare) : -1;
    if (widest < 0)
        return false;
    qd_mixture *model = &classes->model;
    split(&model->classes[widest], &model->classes[spare], model->channels);
    classes->empty[spare] = false;
    return true;
}
