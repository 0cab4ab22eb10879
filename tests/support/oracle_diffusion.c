#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "support/oracle_retrieval.h"

static int ascending(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

/* Each item's mean distance to its 3 k nearest, leaving out the largest of the matrix. */
static void find_scales(const float *distances, int count, const int *lists, int k, double *scales)
{
    double *sorted = calloc((size_t)count, sizeof *sorted);
    double largest = 0;
    int known = 0;
    for (int i = 0; i < count * count; i++)
        largest = fmax(largest, distances[i]);
    for (int i = 0; i < count; i++) {
        double sum = 0;
        int counted = 0;
        for (int c = 1; c <= 3 * k && c < count; c++) {
            const double distance = distances[i * count + lists[i * count + c]];
            sum += distance < largest ? distance : 0;
            counted += distance < largest;
        }
        scales[i] = sum > 0 ? sum / counted : 0;
        if (sum > 0)
            sorted[known++] = scales[i];
    }
    qsort(sorted, (size_t)known, sizeof *sorted, ascending);
    const double median = known > 0 ? sorted[(known - 1) / 2] : largest > 0 ? largest : 1;
    for (int i = 0; i < count; i++)
        scales[i] = scales[i] > 0 ? fmin(fmax(scales[i], median / 8), median * 8) : median;
    free(sorted);
}

void oracle_roots(const float *distances, int count, const int *lists, int k, float *roots)
{
    double *scales = calloc((size_t)count, sizeof *scales);
    find_scales(distances, count, lists, k, scales);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            const double there = distances[i * count + j] / scales[i];
            const double back = distances[j * count + i] / scales[j];
            const double both = fmax(there, back) < 1e4 ? sqrt(there * back) : fmin(there, back);
            roots[i * count + j] = i == j ? 0 : (float)sqrt(both);
        }
    free(scales);
}

static int rank_of(const float *row, const int *list, int listed, int item)
{
    int rank = 1;
    while (rank <= listed && row[list[rank]] < row[item])
        rank++;
    return rank;
}

/* Row i of W, whose entry c is for item list[c]. Entry 0 is for the item itself. */
static void weigh(const oracle_graph *graph, int i, double *weights)
{
    const int count = graph->count;
    const int listed = qd_min(3 * graph->k, count - 1);
    const float *row = graph->distances + i * count;
    const int *list = graph->lists + i * count;
    double sum = 0;
    for (int c = 1; c <= qd_min(2 * graph->k, count - 1); c++) {
        const int j = list[c];
        const int there = rank_of(row, list, listed, j);
        const int back = rank_of(graph->distances + j * count, graph->lists + j * count, listed, i);
        if (row[j] < row[list[listed]] && row[j] < (graph->round == 1 ? 1e2 : 1e6))
            weights[c] = exp(-2 * sqrt(there * back) / graph->k) * (there * back == 1 ? 2 : 1);
        sum += weights[c];
    }
    weights[0] = sum > 0 ? 0 : 1;
    for (int c = 0; c <= 2 * graph->k; c++)
        weights[c] *= graph->alpha / (sum > 0 ? sum : 1);
}

/* S = transpose(W (S + I)) */
static void spread(const oracle_graph *graph, const double *weights, float *s, float *spare)
{
    const int count = graph->count;
    const int width = 2 * graph->k + 1;
    memset(spare, 0, (size_t)count * (size_t)count * sizeof *spare);
    for (int i = 0; i < count; i++)
        s[i * count + i] += 1;
    for (int i = 0; i < count; i++)
        for (int c = 0; c < qd_min(width, count); c++)
            for (int l = 0; l < count; l++)
                spare[i * count + l] +=
                    (float)weights[i * width + c] * s[graph->lists[i * count + c] * count + l];
    for (int i = 0; i < count; i++)
        for (int l = 0; l < count; l++)
            s[l * count + i] = spare[i * count + l];
}

void oracle_diffuse(const oracle_graph *graph, const float *roots, float *out)
{
    const int count = graph->count;
    const int width = 2 * graph->k + 1;
    double *weights = calloc((size_t)count * (size_t)width, sizeof *weights);
    float *s = calloc((size_t)count * (size_t)count, sizeof *s);
    for (int i = 0; i < count; i++)
        weigh(graph, i, weights + i * width);
    for (int step = 0; step < 16; step++)
        spread(graph, weights, s, out);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            const double affinity = (s[i * count + j] + s[j * count + i]) / 2 /
                                    sqrt((double)s[i * count + i] * s[j * count + j]);
            out[i * count + j] = (float)(roots[i * count + j] / (affinity + 1e-4));
        }
    free(weights);
    free(s);
}

void oracle_diffusion(float *distances, int count, int *lists, int k, double alpha, int rounds)
{
    float *roots = calloc((size_t)count * (size_t)count, sizeof *roots);
    oracle_roots(distances, count, lists, k, roots);
    oracle_sort(roots, count, lists);
    for (int round = 1; round <= rounds; round++) {
        const oracle_graph graph = {round == 1 ? roots : distances, lists, count, k, round, alpha};
        oracle_diffuse(&graph, roots, distances);
        oracle_sort(distances, count, lists);
    }
    free(roots);
}
