#include "methods/segment/shading.h"

#include <math.h>
#include <stdlib.h>

enum {
    PROBES = 16384,
    STEPS_ACROSS = 24, /* a gradient is measured over this share of a side */
    REWEIGHTINGS = 12
};

/* The gradients' gain is taken only where it lowers the entropy by this much. Between a volume's
 * tissues borders are gradual, and pass for light, so there it takes more. */
static const double ENTROPY_MARGIN = 0.02, VOLUME_ENTROPY_MARGIN = 0.2;

/* Normal equations, of which only the lower triangle is summed. */
typedef struct least_squares {
    int terms;
    double matrix[QD_MAX_TERMS][QD_MAX_TERMS], right[QD_MAX_TERMS];
} least_squares;

/* An equation that the terms' sum is `target`, given as its weight and that times the target. */
static void add_equation(least_squares *self, const double *terms, double weight, double weighted)
{
    for (int i = 0; i < self->terms; i++) {
        self->right[i] += weighted * terms[i];
        for (int j = 0; j <= i; j++)
            self->matrix[i][j] += weight * terms[i] * terms[j];
    }
}

/* By Cholesky's method. A term that the equations leave open keeps the value that it has. */
static void solve(least_squares *self, double *values)
{
    double(*lower)[QD_MAX_TERMS] = self->matrix;
    double ridge = 1e-300;
    for (int i = 0; i < self->terms; i++)
        ridge += 1e-9 * lower[i][i];
    for (int i = 0; i < self->terms; i++) {
        lower[i][i] += ridge;
        values[i] = self->right[i] + ridge * values[i];
        for (int j = 0; j <= i; j++) {
            for (int n = 0; n < j; n++)
                lower[i][j] -= lower[i][n] * lower[j][n];
            lower[i][j] = i == j ? sqrt(lower[i][j]) : lower[i][j] / lower[j][j];
            values[i] -= j < i ? lower[i][j] * values[j] : 0;
        }
        values[i] /= lower[i][i];
    }
    for (int i = self->terms - 1; i >= 0; i--) {
        for (int j = i + 1; j < self->terms; j++)
            values[i] -= lower[j][i] * values[j];
        values[i] /= lower[i][i];
    }
}

static double sum_terms(const qd_gain *gain, const double *terms)
{
    double sum = 0;
    for (int i = 0; i < gain->terms; i++)
        sum += gain->coefficients[i] * terms[i];
    return sum;
}

/* Makes the solution the gain, with a mean of 1, unless it makes no sense. Returns the RMS change.
 */
static double take_gain(const qd_shading *self, least_squares *equations, qd_gain *gain)
{
    qd_gain next = *gain;
    solve(equations, next.coefficients);
    const double mean = sum_terms(&next, self->mean_terms);
    if (!(mean > 1e-3 && mean < 1e3))
        return 0;
    for (int i = 0; i < next.terms; i++)
        next.coefficients[i] /= mean;
    const int count = qd_min(self->count, 256);
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += pow(qd_gain_at(&next, self->probes[i]) - qd_gain_at(gain, self->probes[i]), 2);
    *gain = next;
    return sqrt(squares / count);
}

/* Of the 3x3 pixels round a voxel; not finite if they have none. */
static double log_brightness(const qd_pixels *pixels, qd_voxel centre)
{
    double sums[QD_MAX_COMPONENTS] = {0};
    int count = 0;
    for (int i = 0; i < 9; i++) {
        const qd_voxel at = qd_voxel_sum(centre, (qd_voxel){i % 3 - 1, i / 3 - 1});
        const qd_site site = qd_is_inside(pixels->lattice.extent, at)
                                 ? qd_pixels_observed(pixels, at)
                                 : (qd_site){0};
        for (int c = 0; site.takes_part && c < pixels->channels.count; c++)
            sums[c] += (float)site.samples[c] - qd_zero_sample(pixels, c);
        count += site.takes_part != 0;
    }
    double squares = 0;
    for (int c = 0; c < pixels->channels.count; c++)
        squares += sums[c] * sums[c];
    return count > 0 ? log(sqrt(squares) / count) : NAN;
}

/* From one place to another a little further along an axis. */
typedef struct gradient {
    double terms[QD_MAX_TERMS]; /* how much each rises */
    double rise;                /* of the log brightness */
} gradient;

static bool measure_gradient(const qd_pixels *pixels, qd_voxel from, int axis, gradient *found)
{
    const qd_extent extent = pixels->lattice.extent;
    const int sides[] = {extent.width, extent.height, extent.depth};
    const int step = qd_max(sides[axis] / STEPS_ACROSS, 3);
    const qd_voxel to =
        qd_voxel_sum(from, (qd_voxel){step * (axis == 0), step * (axis == 1), step * (axis == 2)});
    double terms[QD_MAX_TERMS];
    qd_gain_terms(&pixels->gain, from, terms);
    qd_gain_terms(&pixels->gain, to, found->terms);
    for (int i = 0; i < pixels->gain.terms; i++)
        found->terms[i] -= terms[i];
    found->rise = log_brightness(pixels, to) - log_brightness(pixels, from);
    return isfinite(found->rise);
}

/* One round with Tukey's weights, which give a gradient across a border none. Their reach goes
 * by the geometric mean of the misfits, which a few large ones hardly move. */
static void refit_logarithm(const gradient *gradients, int count, qd_gain *logarithm)
{
    least_squares equations = {logarithm->terms};
    double logs = 0;
    for (int i = 0; i < count; i++)
        logs += log(fabs(gradients[i].rise - sum_terms(logarithm, gradients[i].terms)) + 1e-4);
    const double reach = 4 * exp(logs / qd_max(count, 1));
    for (const gradient *one = gradients; one < gradients + count; one++) {
        const double misfit = (one->rise - sum_terms(logarithm, one->terms)) / reach;
        const double weight = pow(fmax(1 - misfit * misfit, 0), 2);
        add_equation(&equations, one->terms, weight, weight * one->rise);
    }
    solve(&equations, logarithm->coefficients);
}

static void fit_exponential(const qd_shading *self, const qd_gain *logarithm, qd_gain *gain)
{
    least_squares equations = {gain->terms};
    for (int i = 0; i < self->count; i++) {
        double terms[QD_MAX_TERMS];
        qd_gain_terms(gain, self->probes[i], terms);
        const double wanted = exp(qd_clamp(sum_terms(logarithm, terms), -5, 5));
        add_equation(&equations, terms, 1 / (wanted * wanted), 1 / wanted); /* a relative error */
    }
    take_gain(self, &equations, gain);
}

/* Of the log brightness with that gain divided out. Even light makes the histogram's peaks sharp.
 */
static double entropy_of(const qd_shading *self, const qd_pixels *pixels, const qd_gain *gain)
{
    enum { BINS_AN_E_FOLD = 100, BINS = 14 * BINS_AN_E_FOLD };
    int counts[BINS] = {0};
    for (const qd_voxel *at = self->probes; at < self->probes + self->count; at++) {
        const double level = log_brightness(pixels, *at) - logf(qd_gain_at(gain, *at));
        counts[(int)qd_clamp(level * BINS_AN_E_FOLD, 0, BINS - 1)]++;
    }
    double sum = 0;
    for (int bin = 0; bin < BINS; bin++)
        sum -= counts[bin] > 0 ? counts[bin] * log((double)counts[bin] / self->count) : 0;
    return sum / self->count;
}

bool qd_shading_start(qd_shading *self, qd_pixels *pixels, qd_random *random)
{
    qd_gain *gain = &pixels->gain;
    gradient *gradients = malloc(PROBES * sizeof *gradients);
    self->probes = malloc(PROBES * sizeof *self->probes);
    if (!gradients || !self->probes) {
        free(gradients);
        return false;
    }
    self->count = qd_lattice_draw(&pixels->lattice, pixels->present, random, PROBES, self->probes);
    int count = 0;
    for (int i = 0; i < self->count; i++) {
        double terms[QD_MAX_TERMS];
        qd_gain_terms(gain, self->probes[i], terms);
        for (int term = 0; term < gain->terms; term++)
            self->mean_terms[term] += terms[term] / self->count;
        count += measure_gradient(pixels, self->probes[i], i % (gain->extent.depth > 1 ? 3 : 2),
                                  &gradients[count]);
    }
    qd_gain logarithm = *gain;
    logarithm.coefficients[0] = 0;
    for (int round = 0; round < REWEIGHTINGS; round++)
        refit_logarithm(gradients, count, &logarithm);
    free(gradients);
    qd_gain fitted = *gain;
    fit_exponential(self, &logarithm, &fitted);
    self->is_strong = entropy_of(self, pixels, &fitted) <
                      entropy_of(self, pixels, gain) -
                          (gain->extent.depth > 1 ? VOLUME_ENTROPY_MARGIN : ENTROPY_MARGIN);
    if (self->is_strong)
        *gain = fitted;
    return true;
}

/* A pixel y of a class with mean m and whitening W asks that gain * W m be W y. All have the same W
 * here, or the narrowest class alone would say what the light is. */
double qd_shading_refit(const qd_shading *self, qd_pixels *pixels, const qd_classes *classes)
{
    qd_gaussian gaussians[QD_MAX_CLASSES];
    least_squares equations = {pixels->gain.terms};
    qd_classes pooled = *classes;
    qd_pool_covariances(&pooled, INFINITY);
    qd_prepare_gaussians(&pooled, pixels, gaussians);
    for (const qd_voxel *at = self->probes; at < self->probes + self->count; at++) {
        const qd_gaussian *own =
            &gaussians[*qd_voxel_label(&pixels->lattice, *at) % QD_MAX_CLASSES];
        const qd_site site = qd_pixels_observed(pixels, *at);
        double weight = 0;
        double weighted = 0;
        for (int i = 0; i < pixels->channels.count; i++) {
            double mean = 0;
            double value = 0;
            for (int j = 0; j <= i; j++) {
                const double entry = own->whitening[qd_triangle_index(i, j)];
                mean += entry * (own->mean[j] - qd_zero_sample(pixels, j));
                value += entry * ((float)site.samples[j] - qd_zero_sample(pixels, j));
            }
            weight += mean * mean;
            weighted += mean * value;
        }
        double terms[QD_MAX_TERMS];
        qd_gain_terms(&pixels->gain, *at, terms);
        add_equation(&equations, terms, weight, weighted);
    }
    return take_gain(self, &equations, &pixels->gain);
}
