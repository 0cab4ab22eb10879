/* Histogram equalisation on the CPU. A level of the luma goes to the share of the pixels at or
 * below it, not counting those of the darkest level. Each colour moves as far as the luma does. */
#include <omp.h>
#include <stdlib.h>

#include "core/image.h"
#include "core/simd.h"
#include "methods/filter/filter.h"

typedef struct task {
    const qd_image *in, *out;
    float black, gain, top; /* from a sample to its level */
    int *counts;            /* a histogram for each thread */
    float *moves;
} task;

/* Replaces the row's colours by their levels, and gives each pixel's luma. */
QD_VECTORISED static void find_levels(const task *self, float *restrict row,
                                      int32_t *restrict lumas)
{
    const task own = *self;
    const int width = own.in->width;
    const int channels = own.in->channels;
    for (int i = 0; own.in->sample == QD_F32 && i < width * channels; i++)
        if (!qd_has_alpha(own.in) || i % channels < channels - 1)
            row[i] =
                (float)(int32_t)(own.top * qd_saturate((row[i] - own.black) * own.gain) + 0.5F);
    for (int x = 0; channels < 3 && x < width; x++)
        lumas[x] = (int32_t)row[x * channels];
    for (int x = 0; channels >= 3 && x < width; x++) {
        const float *pixel = row + x * channels;
        lumas[x] =
            (299 * (int32_t)pixel[0] + 587 * (int32_t)pixel[1] + 114 * (int32_t)pixel[2] + 500) /
            1000;
    }
}

static void load(const void *user, int y, void *row)
{
    qd_load_samples(((const task *)user)->in, y, row);
}

static void count_row(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const task *self = user;
    const int32_t *lumas = scratch[0];
    int *counts = self->counts + omp_get_thread_num() * qd_level_count(self->in->sample);
    find_levels(self, (float *)rows[0], scratch[0]);
    const qd_image in = *self->in; /* a copy that the counts cannot alias */
    for (int x = 0; x < in.width; x++)
        counts[lumas[x]] += qd_is_visible(&in, x, y);
}

static void move_row(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const task *self = user;
    const qd_image *out = self->out;
    const int32_t *lumas = scratch[0];
    float *row = (float *)rows[0];
    const float scale = qd_white_of(out->sample) / self->top;
    find_levels(self, row, scratch[0]);
    for (int c = 0; c < qd_colour_channels(out); c++)
        for (int x = 0, i = c; x < out->width; x++, i += out->channels)
            row[i] = scale * qd_least(qd_most(row[i] + self->moves[lumas[x]], 0), self->top);
    qd_store_samples(row, out, y);
}

static void plan_moves(const task *self, int levels, int threads)
{
    int darkest = 0;
    int total = 0;
    for (int level = 0; level < levels; level++) {
        for (int thread = 0; thread < threads; thread++)
            total += self->counts[thread * levels + level];
        self->counts[level] = total;
        darkest = darkest ? darkest : total;
    }
    for (int level = 0; level < levels && total > darkest; level++) {
        const int64_t part = qd_max(self->counts[level] - darkest, 0);
        const int64_t whole = total - darkest;
        const int64_t goal = (2 * part * (levels - 1) + whole) / (2 * whole);
        self->moves[level] = (float)(goal - level);
    }
}

/* Neighbours are often equal, and would wait for each other's counts: so they have tables apart. */
static void count_bytes(const qd_image *in, int first, int end, int *counts)
{
    enum { TABLES = 8 };
    int tables[TABLES][256] = {{0}};
    const int width = in->width;
    for (int y = first; y < end; y++) {
        const uint8_t *row = qd_image_row(in, y);
        int x = 0;
        for (; x + TABLES <= width; x += TABLES)
            for (int i = 0; i < TABLES; i++)
                tables[i][row[x + i]]++;
        for (; x < width; x++)
            tables[0][row[x]]++;
    }
    for (int i = 0; i < TABLES * 256; i++)
        counts[i % 256] += tables[i / 256][i % 256];
}

/* Eight results are stored at once. */
static void look_up(const uint8_t *restrict table, const uint8_t *restrict from, int count,
                    uint8_t *restrict to)
{
    int x = 0;
    for (; x + 8 <= count; x += 8)
        for (int i = 0; i < 8; i++)
            to[x + i] = table[from[x + i]];
    for (; x < count; x++)
        to[x] = table[from[x]];
}

/* 8-bit grey needs no floats: its levels are its samples. */
static void equalize_bytes(const task *self, int threads)
{
    const int height = self->in->height;
#pragma omp parallel for
    for (int band = 0; band < threads; band++)
        count_bytes(self->in, band * height / threads, (band + 1) * height / threads,
                    self->counts + band * 256);
    plan_moves(self, 256, threads);
    uint8_t table[256];
    for (int level = 0; level < 256; level++)
        table[level] = (uint8_t)(level + (int)self->moves[level]);
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        look_up(table, qd_image_row(self->in, y), self->in->width, qd_image_row(self->out, y));
}

static bool equalize_floats(const task *self, int threads)
{
    const qd_image *out = self->out;
    qd_stencil stencil = {out->width, out->height, (size_t)out->channels * sizeof(float), 0, load,
                          count_row,  self};
    if (!qd_run_stencil(&stencil))
        return false;
    plan_moves(self, qd_level_count(out->sample), threads);
    stencil.emit = move_row;
    return qd_run_stencil(&stencil);
}

bool qd_equalize_cpu(const qd_frame *in, const qd_image *out)
{
    const int levels = qd_level_count(out->sample);
    const int threads = omp_get_max_threads();
    const qd_levels range = qd_counted_levels(in);
    const task self = {&in->image,
                       out,
                       range.black,
                       1 / (range.white - range.black),
                       (float)(levels - 1),
                       calloc((size_t)threads * (size_t)levels, sizeof(int)),
                       calloc((size_t)levels, sizeof(float))};
    bool done = self.counts && self.moves;
    if (done && qd_pixel_size(out) == 1)
        equalize_bytes(&self, threads);
    else if (done)
        done = equalize_floats(&self, threads);
    free(self.moves);
    free(self.counts);
    return done;
}
