/* The CPU back end's steps, and those of them that follow the matching. */
#include "methods/stereo/stereo_cpu.h"

#include <math.h>
#include <stdlib.h>

enum { MEDIAN_TAPS = 5, MEAN_TAPS = 7 };
enum { SPAN = 256 }; /* pixels of a row that are filtered at once */

static void check_row(const qd_matching *self, int view, int y, uint8_t *restrict failed)
{
    const float *own = qd_frame_row(&self->chosen[view], y);
    const float *other = qd_frame_row(&self->chosen[!view], y);
    const float tolerance = (float)self->params->max_error;
    const float first = (float)self->first;
    for (int x = 0; x < self->width; x++) {
        const int whole = (int)(own[x] - first + 0.5F) + self->first;
        const int match = x + qd_match_direction(view) * whole;
        const bool agrees =
            match >= 0 && match < self->width && fabsf(other[match] - own[x]) <= tolerance;
        failed[x] = agrees ? 0 : 255;
    }
}

/* An occluded pixel belongs to the farther of the surfaces beside it. */
static void fill_row(const uint8_t *failed, int width, float *row)
{
    for (int start = 0, end; start < width; start = end + 1) {
        for (end = start; end < width && failed[end];)
            end++;
        for (int x = start; x < end; x++) {
            const bool has_left = start > 0 && x - start < QD_STEREO_FILL_REACH;
            const bool has_right = end < width && end - x <= QD_STEREO_FILL_REACH;
            if (has_left || has_right)
                row[x] =
                    qd_least(has_left ? row[start - 1] : INFINITY, has_right ? row[end] : INFINITY);
        }
    }
}

static bool check(const qd_matching *self, int view, const qd_disparity_map *map)
{
#pragma omp parallel for
    for (int y = 0; y < self->height; y++) {
        uint8_t *failed = qd_image_row(&map->failed.image, y);
        float *row = qd_frame_row(&map->disparity, y);
        check_row(self, view, y, failed);
        memcpy(row, qd_frame_row(&self->chosen[view], y), (size_t)self->width * sizeof *row);
        fill_row(failed, self->width, row);
    }
    return true;
}

/* Part of a row, and for each tap of a filter the values that lie that far from it. */
typedef struct span {
    int left, y, count;
    const float *taps[MEAN_TAPS];
    float padded[SPAN + 2 * QD_STEREO_MARGIN];
} span;

QD_INLINE void open_span(span *self, const qd_frame *frame, qd_axis axis, int taps, int stride)
{
    self->count = qd_min(SPAN, frame->image.width - self->left);
    float *middle = self->padded + QD_STEREO_MARGIN;
    if (axis == QD_ALONG_ROWS) {
        memcpy(middle, qd_frame_row(frame, self->y) + self->left,
               (size_t)self->count * sizeof *middle);
        for (int i = 0; i < QD_STEREO_MARGIN; i++) {
            middle[-1 - i] = *qd_frame_near(frame, self->left - 1 - i, self->y);
            middle[self->count + i] = *qd_frame_near(frame, self->left + self->count + i, self->y);
        }
    }
    for (int tap = 0; tap < taps; tap++) {
        const int offset = (tap - taps / 2) * stride;
        self->taps[tap] = axis == QD_ALONG_ROWS
                              ? middle + offset
                              : qd_frame_near(frame, self->left, self->y + offset);
    }
}

/* A sample weighs more the nearer its colour is to the middle pixel's. */
QD_INLINE void weigh(const qd_stereo_level *level, int view, const span *part, qd_axis axis,
                     int offset, float *restrict weights)
{
    const int16_t *own = qd_picture_row(level, view, part->y, 0) + part->left;
    const int16_t *other = axis == QD_ALONG_ROWS
                               ? own + offset
                               : qd_picture_row(level, view, part->y + offset, 0) + part->left;
    const size_t pitch = qd_picture_pitch(level);
    const size_t count = (size_t)part->count;
    for (size_t x = 0; x < count; x++) {
        int16_t contrast = 0;
        for (size_t channel = 0; channel < 3; channel++)
            contrast = qd_most_short(
                contrast, qd_magnitude(own[channel * pitch + x] - other[channel * pitch + x]));
        weights[x] = qd_most_short((int16_t)(QD_STEREO_MEDIAN_CONTRAST - (contrast >> 2)), 1);
    }
}

QD_VECTORISED static void median_span(const qd_matching *self, int view, qd_axis axis,
                                      const qd_frame *from, span *part, float *restrict row)
{
    float weights[MEDIAN_TAPS][SPAN];
    open_span(part, from, axis, MEDIAN_TAPS, QD_STEREO_MEDIAN_STRIDE);
    for (int tap = 0; tap < MEDIAN_TAPS; tap++)
        weigh(self->level, view, part, axis, (tap - MEDIAN_TAPS / 2) * QD_STEREO_MEDIAN_STRIDE,
              weights[tap]);
    const int count = part->count;
    const float *const *taps = part->taps;
    for (int x = 0; x < count; x++) {
        float median = INFINITY;
#pragma GCC unroll 5
        for (int i = 0; i < MEDIAN_TAPS; i++) {
            float balance = 0;
#pragma GCC unroll 5
            for (int j = 0; j < MEDIAN_TAPS; j++) {
                const float weight = weights[j][x];
                balance += taps[j][x] <= taps[i][x] ? weight : -weight;
            }
            const float value = taps[i][x];
            median = qd_least(median, balance >= 0 ? value : INFINITY);
        }
        row[x] = median;
    }
}

static bool median(const qd_matching *self, int view, qd_axis axis, const qd_frame *from,
                   const qd_frame *to)
{
#pragma omp parallel for
    for (int y = 0; y < self->height; y++) {
        span part;
        for (part.y = y, part.left = 0; part.left < self->width; part.left += SPAN)
            median_span(self, view, axis, from, &part, qd_frame_row(to, y) + part.left);
    }
    return true;
}

/* Of the samples within a pixel of the middle one. */
QD_VECTORISED static void mean_span(qd_axis axis, const qd_frame *from, span *part,
                                    float *restrict row)
{
    open_span(part, from, axis, MEAN_TAPS, QD_STEREO_MEAN_STRIDE);
    for (int x = 0; x < part->count; x++) {
        const float middle = part->taps[MEAN_TAPS / 2][x];
        float sum = 0;
        float count = 0;
        for (int tap = 0; tap < MEAN_TAPS; tap++) {
            const float difference = part->taps[tap][x] - middle;
            sum += fabsf(difference) <= 1 ? difference : 0;
            count += fabsf(difference) <= 1 ? 1 : 0;
        }
        /* No quotient lies near 0.49, so a GPU's rough division rounds the same way. */
        row[x] = middle + (float)((int)(256 * sum / count + 256.51F) - 256) / 256;
    }
}

static bool mean(qd_axis axis, const qd_frame *from, const qd_frame *to)
{
#pragma omp parallel for
    for (int y = 0; y < to->image.height; y++) {
        span part;
        for (part.y = y, part.left = 0; part.left < to->image.width; part.left += SPAN)
            mean_span(axis, from, &part, qd_frame_row(to, y) + part.left);
    }
    return true;
}

const qd_stereo_steps qd_stereo_cpu_steps = {qd_stereo_load_cpu,
                                             qd_stereo_halve_cpu,
                                             qd_stereo_describe_cpu,
                                             qd_stereo_place_windows_cpu,
                                             qd_stereo_sweep_rows_cpu,
                                             qd_stereo_sweep_columns_cpu,
                                             check,
                                             median,
                                             mean,
                                             qd_stereo_refine_cpu};
