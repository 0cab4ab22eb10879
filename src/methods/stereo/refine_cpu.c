/* The last correction of the fractions, on the CPU. glsl/stereo/residuals.frag has the formula. */
#include <stdlib.h>

#include "core/memory.h"
#include "methods/stereo/stereo_cpu.h"

enum { RADIUS = QD_STEREO_FIT_RADIUS };

/* A row has its numerators and then its denominators, each with a margin of RADIUS. */
static int32_t *terms_at(const qd_matching *self, int32_t *terms, int y, int part)
{
    const size_t row = (size_t)qd_min(qd_max(y, 0), self->height - 1);
    return terms + (2 * row + (size_t)part) * (size_t)(self->width + 2 * RADIUS) + RADIUS;
}

QD_INLINE int within(int value, int limit)
{
    return qd_min(qd_max(value, -limit), limit);
}

static void find_terms(const qd_matching *self, const qd_disparity_map *map, int y, int32_t *terms)
{
    const int last = self->width - 1;
    const int first = self->first;
    const float *disparities = qd_frame_row(&map->disparity, y);
    const uint8_t *failed = qd_image_row(&map->failed.image, y);
    const uint8_t *own = qd_feature_row(self, QD_LEFT, y, QD_GRADIENT);
    const uint8_t *mirrored = qd_feature_row(self, QD_RIGHT, y, QD_GRADIENT);
    int32_t *numerators = terms_at(self, terms, y, 0);
    int32_t *denominators = terms_at(self, terms, y, 1);
    for (int x = 1; x < last; x++) {
        const int steps = (int)(256 * disparities[x]) - 256 * first;
        const int match = last - x + first + (steps >> 8);
        if (failed[x] || match < 0 || match >= last)
            continue;
        for (int plane = 0; plane <= last + 1; plane += last + 1) {
            const uint8_t *a = own + plane + x;
            const uint8_t *b = mirrored + plane + match;
            const int residual =
                within((256 * (a[0] - b[0]) - (steps & 255) * (b[1] - b[0]) + 32) >> 6, 127);
            const int slope = within(a[-1] - a[1], 63);
            numerators[x] += residual * slope;
            denominators[x] += 2 * slope * slope + residual * residual;
        }
    }
}

/* `sums` has room for a row of the terms. */
QD_VECTORISED static void correct_row(const qd_matching *self, int32_t *terms, int y,
                                      int32_t *restrict sums, float *restrict disparities)
{
    const int width = self->width;
    const int pitch = width + 2 * RADIUS;
    const int32_t *rows[2 * RADIUS + 1];
    for (int i = 0; i <= 2 * RADIUS; i++)
        rows[i] = terms_at(self, terms, y - RADIUS + i, 0) - RADIUS;
    for (int x = 0; x < 2 * pitch; x++) {
        int32_t sum = 0;
        for (int i = 0; i <= 2 * RADIUS; i++)
            sum += rows[i][x];
        sums[x] = sum;
    }
    const float first = (float)self->first;
    const float last = (float)(self->first + self->count - 1);
    for (int x = 0; x < width; x++) {
        int32_t numerator = 0;
        int32_t denominator = QD_STEREO_FIT_DAMPING;
        for (int i = 0; i <= 2 * RADIUS; i++) {
            numerator += sums[x + i];
            denominator += sums[pitch + x + i];
        }
        const int steps = (int)((512.0 * numerator + 257.0 * denominator) / (2.0 * denominator));
        disparities[x] =
            qd_least(qd_most(disparities[x] + (float)(steps - 128) / 256, first), last);
    }
}

bool qd_stereo_refine_cpu(const qd_matching *self, qd_disparity_map *map)
{
    const size_t row_size = 2 * (size_t)(self->width + 2 * RADIUS) * sizeof(int32_t);
    int32_t *terms = qd_large_array((size_t)self->height, row_size);
    if (!terms)
        return false;
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory)
    {
        int32_t *sums = malloc(row_size);
        had_memory = sums != NULL;
#pragma omp for
        for (int y = 0; y < self->height; y++)
            find_terms(self, map, y, terms);
#pragma omp for
        for (int y = 0; y < self->height; y++)
            if (sums)
                correct_row(self, terms, y, sums, qd_frame_row(&map->disparity, y));
        free(sums);
    }
    free(terms);
    return had_memory;
}
