#include "methods/segment/gaussian.h"

#include <math.h>

#include "core/model.h"

void qd_prepare_means(const qd_classes *classes, const qd_pixels *pixels, qd_gaussian *prepared)
{
    for (int k = 0; k < classes->model.count; k++) {
        prepared[k] = (qd_gaussian){.constant = classes->empty[k] ? QD_FORBIDDEN : 0};
        for (int c = 0; c < pixels->channels.count; c++)
            prepared[k].mean[c] =
                (float)qd_value_sample(&pixels->channels, c, classes->model.classes[k].mean[c]);
    }
}

/* Returns a bound on |W d| over all samples. */
static double whiten(const qd_normal *one, const qd_pixels *pixels, qd_gaussian *prepared)
{
    qd_square lower;
    if (!qd_class_factor(one, pixels->channels.count, lower))
        return INFINITY;
    qd_square inverse = {{0}};
    double half_log_determinant = 0;
    double bound = 0;
    for (int i = 0; i < pixels->channels.count; i++) {
        half_log_determinant += log(lower[i][i]);
        for (int j = 0; j <= i; j++) {
            /* Solves L W = f I, where f changes the units and carries the energy's half. */
            double rest = i == j ? pixels->channels.scale[j] * sqrt(0.5) : 0;
            for (int n = j; n < i; n++)
                rest -= lower[i][n] * inverse[n][j];
            inverse[i][j] = rest / lower[i][i];
            bound += fabs(inverse[i][j]) * (fabs((double)prepared->mean[j]) + 65535);
            prepared->whitening[qd_triangle_index(i, j)] = (float)inverse[i][j];
        }
    }
    prepared->constant = (float)half_log_determinant;
    return bound;
}

bool qd_prepare_gaussians(const qd_classes *classes, const qd_pixels *pixels, qd_gaussian *prepared)
{
    qd_prepare_means(classes, pixels, prepared);
    bool fits = true;
    for (int k = 0; k < classes->model.count; k++)
        if (!classes->empty[k])
            fits &= whiten(&classes->model.classes[k], pixels, &prepared[k]) < 1e13;
    return fits;
}

float qd_distance_cost(const qd_gaussian *gaussian, qd_site site)
{
    const float *whitening = gaussian->whitening;
    float cost = 0;
    /* The diagonal is 0 only beyond the channels. */
    for (int i = 0; i < QD_MAX_COMPONENTS && whitening[i] != 0; whitening += ++i) {
        float white = 0;
        for (int j = 0; j <= i; j++)
            white += whitening[j] * ((float)site.samples[j] - gaussian->mean[j]);
        cost += white * white;
    }
    return cost;
}

int qd_likeliest_class(const qd_gaussian *gaussians, int count, qd_site site)
{
    int likeliest = 0;
    float least = INFINITY;
    for (int k = 0; k < count; k++) {
        const float cost = gaussians[k].constant + qd_distance_cost(&gaussians[k], site);
        likeliest = cost < least ? k : likeliest;
        least = qd_least(cost, least);
    }
    return likeliest;
}

/* In steps of the first channel. */
static double distance(const qd_channels *channels, const double *a, const double *b)
{
    double length = 0;
    for (int c = 0; c < channels->count; c++)
        length = hypot(length, (a[c] - b[c]) * (channels->scale[0] / channels->scale[c]));
    return length;
}

static double span_of_means(const qd_classes *classes, const qd_channels *channels)
{
    const qd_normal *all = classes->model.classes;
    double span = 0;
    for (int k = 0; k < classes->model.count; k++)
        for (int other = 0; other < k; other++)
            if (!classes->empty[k] && !classes->empty[other])
                span = fmax(span, distance(channels, all[k].mean, all[other].mean));
    return span;
}

double qd_update_means(qd_classes *classes, const qd_pixels *pixels, const qd_moments *moments)
{
    qd_gaussian centres[QD_MAX_CLASSES];
    qd_prepare_means(classes, pixels, centres);
    double longest = 0;
    for (int k = 0; k < classes->model.count; k++) {
        qd_normal *one = &classes->model.classes[k];
        const qd_normal before = *one;
        classes->sizes[k] = moments[k].count;
        classes->empty[k] = moments[k].count == 0;
        for (int c = 0; !classes->empty[k] && c < pixels->channels.count; c++) {
            const double sample = centres[k].mean[c] + moments[k].sums[c] / moments[k].count;
            one->mean[c] = qd_sample_value(&pixels->channels, c, sample);
        }
        longest = fmax(longest, distance(&pixels->channels, before.mean, one->mean));
    }
    const double span = span_of_means(classes, &pixels->channels);
    return span > 0 ? longest / span : 0;
}

static void update_covariance(qd_normal *one, const qd_channels *channels,
                              const qd_moments *moments, const double *level_steps)
{
    const double n = fmax(moments->count, 1);
    const double *scale = channels->scale;
    /* The float sums are good to about a millionth of their size. In a 16-bit image that can be
     * more than the rounding's variance. */
    double squares = 0;
    double ridges[QD_MAX_COMPONENTS];
    for (int i = 0; i < channels->count; i++)
        squares += moments->products[qd_triangle_index(i, i)];
    for (int i = 0; i < channels->count; i++) {
        ridges[i] = fmax(level_steps[i] * level_steps[i] / 12,
                         2e-6 * (squares / n) * (scale[i] * scale[i]));
        for (int j = 0; j <= i; j++) {
            const double spread = moments->products[qd_triangle_index(i, j)] -
                                  moments->sums[i] * moments->sums[j] / n;
            one->covariance[i][j] = one->covariance[j][i] =
                scale[i] * scale[j] * spread / n + (i == j) * ridges[i];
        }
    }
    qd_square lower;
    for (int tries = 0; tries < 20 && !qd_class_factor(one, channels->count, lower); tries++)
        for (int i = 0; i < channels->count; i++)
            one->covariance[i][i] += ldexp(ridges[i], tries);
}

void qd_update_covariances(qd_classes *classes, const qd_pixels *pixels, const qd_moments *moments,
                           const double *level_steps)
{
    for (int k = 0; k < classes->model.count; k++)
        update_covariance(&classes->model.classes[k], &pixels->channels, &moments[k], level_steps);
}

void qd_pool_covariances(qd_classes *classes, double weight)
{
    qd_mixture *model = &classes->model;
    for (int entry = 0; entry < model->channels * model->channels; entry++) {
        const int i = entry / model->channels;
        const int j = entry % model->channels;
        double sum = 0;
        double total = 0;
        for (int k = 0; k < model->count; k++) {
            sum += classes->sizes[k] * model->classes[k].covariance[i][j];
            total += classes->sizes[k];
        }
        for (int k = 0; total > 0 && k < model->count; k++) {
            const double kept = classes->sizes[k] / (classes->sizes[k] + weight);
            double *value = &model->classes[k].covariance[i][j];
            *value = kept * *value + (1 - kept) * sum / total;
        }
    }
}

double qd_half_log_determinant(const qd_normal *one, int channels, qd_square lower)
{
    qd_class_factor(one, channels, lower);
    double sum = 0;
    for (int i = 0; i < channels; i++)
        sum += log(lower[i][i]);
    return sum;
}

double qd_whiten(qd_square lower, int channels, const double *d, double *w)
{
    double length = 0;
    for (int i = 0; i < channels; i++) {
        w[i] = d[i];
        for (int j = 0; j < i; j++)
            w[i] -= lower[i][j] * w[j];
        w[i] /= lower[i][i];
        length += w[i] * w[i];
    }
    return length;
}

/* Whether `other` is 1.5 deviations of `one` away, and in no direction twice as wide. */
static bool is_apart_and_no_wider(const qd_normal *one, const qd_normal *other, int channels)
{
    qd_square lower;
    qd_square others;
    double d[QD_MAX_COMPONENTS];
    double w[QD_MAX_COMPONENTS];
    bool holds = qd_class_factor(one, channels, lower) && qd_class_factor(other, channels, others);
    for (int j = 0; holds && j < channels; j++) {
        for (int i = 0; i < channels; i++)
            d[i] = others[i][j];
        holds = qd_whiten(lower, channels, d, w) < 4;
    }
    for (int i = 0; i < channels; i++)
        d[i] = one->mean[i] - other->mean[i];
    return holds && qd_whiten(lower, channels, d, w) > 2.25;
}

bool qd_differ_only_in_mean(const qd_classes *classes)
{
    const qd_mixture *model = &classes->model;
    for (int k = 0; k < model->count; k++)
        for (int other = 0; other < model->count; other++)
            if (k != other && !classes->empty[k] && !classes->empty[other] &&
                !is_apart_and_no_wider(&model->classes[k], &model->classes[other], model->channels))
                return false;
    return true;
}
