/* Re-ranking on the CPU. Each pass is as the shader of its name. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/numeric.h"
#include "core/simd.h"
#include "methods/rerank/steps.h"

enum { TILE = 16 };

static bool open_data(qd_rerank_data *self)
{
    const size_t size = qd_pitch(self->count) * qd_pitch(self->count);
    self->rows = qd_large_array(size, sizeof(float));
    self->squares = qd_large_array(size, sizeof(float));
    const size_t band = qd_pitch(self->count) * sizeof(float[TILE]);
    if (self->links > 0) /* aligned, so that a row of a band is one line of the cache */
        self->bands = aligned_alloc(sizeof(float[TILE]), band * (size_t)self->threads);
    return self->rows && self->squares && (self->bands || self->links == 0);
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
    memset(out, 0, pitch * sizeof *out);
    for (int c = 0; c < k; c++) {
        const float *restrict theirs = self->rows + (size_t)neighbours[c] * pitch;
        for (size_t l = 0; l < pitch; l++)
            out[l] += (float)(k - c) * theirs[l];
    }
    for (size_t l = 0; l < pitch; l++) {
        const float across = own[l] * shares[0];
        const float down = out[l] * shares[1];
        out[l] = across * across + down * down;
    }
}

QD_INLINE void transpose(const float *restrict from, size_t pitch, float *restrict to)
{
    float tile[TILE * TILE];
    for (size_t y = 0; y < TILE; y++)
        memcpy(tile + y * TILE, from + y * pitch, sizeof(float[TILE]));
    for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
            to[x * TILE + y] = tile[y * TILE + x];
}

/* In place: a row of tiles from the diagonal on, and their mirror images. */
QD_VECTORISED static void symmetrise(float *squares, int count, size_t top)
{
    const size_t pitch = qd_pitch(count);
    for (size_t left = top; left < (size_t)count; left += TILE) {
        float *there = squares + top * pitch + left;
        float *back = squares + left * pitch + top;
        float tile[TILE * TILE];
        transpose(back, pitch, tile);
        for (size_t y = 0; y < TILE; y++)
#pragma omp simd
            for (size_t x = 0; x < TILE; x++)
                there[y * pitch + x] = sqrtf(qd_least(there[y * pitch + x], tile[y * TILE + x]));
        transpose(there, pitch, tile);
        for (size_t y = 0; y < TILE; y++)
            memcpy(back + y * pitch, tile + y * TILE, sizeof(float[TILE]));
    }
    for (size_t y = top; y < top + TILE; y++)
        squares[y * pitch + y] = 0;
}

static void do_round(qd_rerank_data *self, int k)
{
#pragma omp parallel for
    for (int item = 0; item < self->count; item++)
        update(self, item, k);
#pragma omp parallel for schedule(dynamic, 4)
    for (int top = 0; top < self->count; top += TILE)
        symmetrise(self->squares, self->count, (size_t)top);
    float *const spare = self->rows;
    self->rows = self->squares;
    self->squares = spare;
}

/* Writes a tile above the diagonal, or on it, and its mirror image. */
QD_INLINE void put_both_ways(const float *tile, size_t top, size_t left, size_t pitch, float *to)
{
    float mirrored[TILE * TILE];
    transpose(tile, TILE, mirrored);
    for (size_t y = 0; y < TILE; y++) {
        memcpy(to + (top + y) * pitch + left, tile + y * TILE, sizeof(float[TILE]));
        memcpy(to + (left + y) * pitch + top, mirrored + y * TILE, sizeof(float[TILE]));
    }
}

QD_VECTORISED static void roots_of_tiles(const qd_rerank_data *self, size_t top)
{
    const size_t pitch = qd_pitch(self->count);
    for (size_t left = top; left < (size_t)self->count; left += TILE) {
        const float *there = self->rows + top * pitch + left;
        float tile[TILE * TILE];
        transpose(self->rows + left * pitch + top, pitch, tile);
        for (size_t y = 0; y < TILE; y++)
#pragma omp simd
            for (size_t x = 0; x < TILE; x++) {
                const float one = sqrtf(sqrtf(there[y * pitch + x])) * self->factors[top + y];
                const float other = sqrtf(sqrtf(tile[y * TILE + x])) * self->factors[left + x];
                const float low = qd_least(one, other);
                const float high = qd_most(one, other);
                tile[y * TILE + x] = low * (high * high < QD_FAR_ROOT ? high : low);
            }
        for (size_t y = 0; left == top && y < TILE; y++)
            tile[y * TILE + y] = 0;
        put_both_ways(tile, top, left, pitch, self->rows);
        put_both_ways(tile, top, left, pitch, self->squares);
    }
}

static void take_roots(qd_rerank_data *self)
{
#pragma omp parallel for schedule(dynamic, 4)
    for (int top = 0; top < self->count; top += TILE)
        roots_of_tiles(self, (size_t)top);
}

/* Given a plain loop over a row, GCC joins two links in one turn and no longer vectorises it. */
typedef float half_row __attribute__((vector_size(sizeof(float[TILE / 2])), aligned(4), may_alias));

/* TILE rows of W times the band, from row `top` on. */
QD_INLINE void gather(const qd_rerank_data *self, const float *band, int top, float *tile)
{
    for (int item = top; item < top + TILE; item++) {
        const int own = qd_min(item, self->count - 1);
        const int *neighbours = qd_neighbours_of(self, own);
        const float *weights = self->weights + own * self->links;
        half_row left = {0};
        half_row right = {0};
        for (int c = 0; c < self->links; c++) {
            const half_row *theirs = (const half_row *)band + 2 * (size_t)neighbours[c];
            left += weights[c] * theirs[0];
            right += weights[c] * theirs[1];
        }
        half_row *out = (half_row *)tile + 2 * (item - top);
        out[0] = left;
        out[1] = right;
    }
}

/* W A, for TILE columns. They depend on no others, so a copy of them lets it work in place. */
QD_VECTORISED static void spread_columns(const qd_rerank_data *self, size_t left, float *band)
{
    const size_t pitch = qd_pitch(self->count);
    for (size_t y = 0; y < (size_t)self->count; y++)
        memcpy(band + y * TILE, self->rows + y * pitch + left, sizeof(float[TILE]));
    for (size_t top = 0; top < (size_t)self->count; top += TILE) {
        float tile[TILE * TILE];
        gather(self, band, (int)top, tile);
        for (size_t y = 0; y < TILE; y++)
            memcpy(self->rows + (top + y) * pitch + left, tile + y * TILE, sizeof(float[TILE]));
    }
}

/* Likewise A times the transpose of W, for TILE rows. */
QD_VECTORISED static void spread_rows(const qd_rerank_data *self, size_t top, float *band)
{
    const size_t pitch = qd_pitch(self->count);
    for (size_t left = 0; left < (size_t)self->count; left += TILE)
        transpose(self->rows + top * pitch + left, pitch, band + left * TILE);
    for (size_t left = 0; left < (size_t)self->count; left += TILE) {
        float tile[TILE * TILE];
        float mirrored[TILE * TILE];
        gather(self, band, (int)left, tile);
        transpose(tile, TILE, mirrored);
        for (size_t y = 0; y < TILE; y++)
            memcpy(self->rows + (top + y) * pitch + left, mirrored + y * TILE, sizeof(float[TILE]));
    }
}

/* The shader transposes after each step. Here the steps take turns at columns and rows. */
static void spread(qd_rerank_data *self, int step)
{
    const size_t pitch = qd_pitch(self->count);
    for (size_t item = 0; item < (size_t)self->count; item++)
        self->rows[item * pitch + item] += 1;
#pragma omp parallel for num_threads(self->threads)
    for (int first = 0; first < self->count; first += TILE) {
        float *band = self->bands + pitch * TILE * (size_t)omp_get_thread_num();
        (step % 2 ? spread_rows : spread_columns)(self, (size_t)first, band);
    }
}

QD_VECTORISED static void divide(const qd_rerank_data *self, size_t top)
{
    const size_t pitch = qd_pitch(self->count);
    for (size_t left = top; left < (size_t)self->count; left += TILE) {
        const float *there = self->rows + top * pitch + left;
        const float *roots = self->squares + top * pitch + left;
        float tile[TILE * TILE];
        transpose(self->rows + left * pitch + top, pitch, tile);
        for (size_t y = 0; y < TILE; y++)
#pragma omp simd
            for (size_t x = 0; x < TILE; x++) {
                const float both = there[y * pitch + x] + tile[y * TILE + x];
                const float unit = self->factors[top + y] * self->factors[left + x];
                tile[y * TILE + x] =
                    roots[y * pitch + x] / (0.5F * both * unit + QD_LEAST_AFFINITY);
            }
        put_both_ways(tile, top, left, pitch, self->rows);
    }
}

static void diffuse(qd_rerank_data *self)
{
    const size_t pitch = qd_pitch(self->count);
    memset(self->rows, 0, pitch * pitch * sizeof(float));
    for (int step = 0; step < QD_DIFFUSION_STEPS; step++)
        spread(self, step);
    for (size_t item = 0; item < (size_t)self->count; item++)
        self->factors[item] = 1 / sqrtf(self->rows[item * pitch + item]);
#pragma omp parallel for schedule(dynamic, 4)
    for (int top = 0; top < self->count; top += TILE)
        divide(self, (size_t)top);
}

const qd_rerank_steps qd_rerank_cpu_steps = {open_data, strip_at,   leave_in_place, leave_in_place,
                                             do_round,  take_roots, diffuse};
