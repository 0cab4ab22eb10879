/* Re-ranking on the CPU. Each pass is as the shader of its name. */
#include <math.h>

#include "core/memory.h"
#include "core/simd.h"
#include "retrieval/steps.h"

enum { TILE = 16 };

static bool open_data(qd_rerank_data *self)
{
    const size_t size = qd_pitch(self->count) * qd_pitch(self->count);
    self->rows = qd_large_array(size, sizeof(float));
    self->squares = qd_large_array(size, sizeof(float));
    return self->rows && self->squares;
}

static float *strip_at(qd_rerank_data *self, int first)
{
    return self->rows + (size_t)first * qd_pitch(self->count);
}

static void leave_in_place(qd_rerank_data *self, int first)
{
    (void)self;
    (void)first;
}

QD_VECTORISED static void update(const qd_rerank_data *self, int item, int k)
{
    const size_t pitch = qd_pitch(self->count);
    const float *restrict own = self->rows + (size_t)item * pitch;
    float *restrict out = self->squares + (size_t)item * pitch;
    const int *neighbours = qd_neighbours_of(self, item);
    const float shares[] = {1.0F / (float)k, qd_context_share(k)};
    for (size_t left = 0; left < pitch; left += TILE) {
        float context[TILE] = {0};
        for (int c = 0; c < k; c++) {
            const float *theirs = self->rows + (size_t)neighbours[c] * pitch + left;
#pragma omp simd
            for (int l = 0; l < TILE; l++)
                context[l] += (float)(k - c) * theirs[l];
        }
#pragma omp simd
        for (size_t l = 0; l < TILE; l++) {
            const float across = own[left + l] * shares[0];
            const float down = context[l] * shares[1];
            out[left + l] = across * across + down * down;
        }
    }
}

/* A row of tiles. */
QD_VECTORISED static void symmetrise(const qd_rerank_data *self, size_t top)
{
    const size_t pitch = qd_pitch(self->count);
    const float *restrict squares = self->squares;
    float *restrict out = self->rows;
    for (size_t left = 0; left < (size_t)self->count; left += TILE) {
        float tile[TILE * TILE];
        float back[TILE][TILE];
        for (size_t x = 0; x < TILE; x++)
            memcpy(tile + x * TILE, squares + (left + x) * pitch + top, sizeof back[0]);
        for (int x = 0; x < TILE; x++)
            for (int y = 0; y < TILE; y++)
                back[y][x] = tile[x * TILE + y];
        for (size_t y = 0; y < TILE; y++) {
            const size_t at = (top + y) * pitch + left;
#pragma omp simd
            for (size_t x = 0; x < TILE; x++)
                out[at + x] = sqrtf(qd_least(squares[at + x], back[y][x]));
        }
    }
    for (size_t y = top; y < top + TILE; y++)
        out[y * pitch + y] = 0;
}

static void do_round(qd_rerank_data *self, int k)
{
#pragma omp parallel for
    for (int item = 0; item < self->count; item++)
        update(self, item, k);
#pragma omp parallel for
    for (int top = 0; top < self->count; top += TILE)
        symmetrise(self, (size_t)top);
}

const qd_rerank_steps qd_rerank_cpu_steps = {open_data, strip_at, leave_in_place, leave_in_place,
                                             do_round};
