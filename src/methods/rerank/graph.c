#include "methods/rerank/graph.h"

#include <math.h>
#include <stdlib.h>

#include "core/simd.h"

/* A scale stays within this factor of the median, so that neither a crowd of near duplicates nor a
 * stand-in for infinity can make a near item seem far, or a far one near. */
static const float SCALE_RANGE = 8;

static int listed(const qd_rerank_data *self)
{
    return self->neighbours.length - 1;
}

/* The largest distance may stand for infinity, so it does not count. 0 if none does. */
static float mean_distance(const qd_rerank_data *self, int item, float largest)
{
    const float *distances = qd_nearest_of(self, item);
    double sum = 0;
    int counted = 0;
    for (; counted < listed(self) && distances[counted] < largest; counted++)
        sum += distances[counted];
    return counted > 0 ? (float)(sum / counted) : 0;
}

static int descending(const void *one, const void *other)
{
    const float a = *(const float *)one;
    const float b = *(const float *)other;
    return (a < b) - (a > b);
}

/* Of those above 0, or else `fallback`. It reorders them. */
static float median_scale(float *scales, int count, float fallback)
{
    qsort(scales, (size_t)count, sizeof *scales, descending);
    while (count > 0 && scales[count - 1] == 0)
        count--;
    return count > 0 ? scales[count / 2] : fallback;
}

void qd_find_factors(qd_rerank_data *self, float largest)
{
    for (int item = 0; item < self->count; item++)
        self->factors[item] = mean_distance(self, item, largest);
    const double median = median_scale(self->factors, self->count, largest > 0 ? largest : 1);
    for (int item = 0; item < self->count; item++) {
        const double mean = mean_distance(self, item, largest);
        const double scale = fmin(fmax(mean, median / SCALE_RANGE), median * SCALE_RANGE);
        self->factors[item] = (float)(1 / sqrt(sqrt(mean > 0 ? scale : median)));
    }
}

/* From 1, in the owner's list; ties share the best. The item itself is passed over, since a GPU
 * may round a distance and its mirror image differently. */
QD_VECTORISED static int rank_in(const qd_rerank_data *self, int owner, int item, float distance)
{
    const float *distances = qd_nearest_of(self, owner);
    const int *others = qd_neighbours_of(self, owner);
    int rank = 1;
    for (int c = 0; c < listed(self); c++)
        rank += (distances[c] < distance) & (others[c] != item);
    return rank;
}

/* Returns their sum. Those that tie with the end of the list are no nearer than items outside it,
 * and get none. */
static double weigh_row(const qd_rerank_data *self, int item, int k, float far, float *weights)
{
    const float *distances = qd_nearest_of(self, item);
    const float limit = qd_least(far, distances[listed(self) - 1]);
    double sum = 0;
    for (int c = 0; c < self->links; c++) {
        const int other = qd_neighbours_of(self, item)[c];
        const int product =
            rank_in(self, item, other, distances[c]) * rank_in(self, other, item, distances[c]);
        const double weight = (product == 1 ? 2 : 1) * exp(-2 * sqrt(product) / k);
        weights[c] = distances[c] < limit ? (float)weight : 0;
        sum += weights[c];
    }
    return sum;
}

void qd_weigh_links(qd_rerank_data *self, const qd_rerank_params *params, bool is_first_round)
{
    const float far = is_first_round ? QD_FAR_ROOT : QD_FAR_ROOT / QD_LEAST_AFFINITY;
#pragma omp parallel for
    for (int item = 0; item < self->count; item++) {
        float *weights = self->weights + (size_t)item * (size_t)self->links;
        const double sum = weigh_row(self, item, params->neighbors, far, weights);
        for (int c = 0; sum > 0 && c < self->links; c++)
            weights[c] = (float)(weights[c] * params->alpha / sum);
    }
    for (int item = 0; item < self->count; item++) {
        float *first = self->weights + (size_t)item * (size_t)self->links;
        if (*first == 0) {
            *first = (float)params->alpha;
            qd_ranks_list(&self->neighbours, item)[1] = item;
        }
    }
}
