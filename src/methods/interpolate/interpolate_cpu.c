/* In-between frames on the CPU. */
#include <math.h>

#include "methods/interpolate/steps.h"
#include "solvers/pyramid/bicubic.h"

/* Rows are converted in blocks of so many pixels. */
enum { BLOCK = 64 };

static qd_image block_of(const qd_image *image, int first, int y)
{
    return qd_image_part(image, first, y, qd_min(BLOCK, image->width - first), 1);
}

static void take_colours(const qd_frame *frame, const qd_frame *colours)
{
    const int channels = frame->image.channels;
    const int apart = channels >= 3;
    const float unit = 1 / qd_white_of(frame->image.sample);
#pragma omp parallel for
    for (int y = 0; y < frame->image.height; y++) {
        for (int first = 0; first < frame->image.width; first += BLOCK) {
            const qd_image block = block_of(&frame->image, first, y);
            float samples[4 * BLOCK];
            qd_load_samples(&block, 0, samples);
            qd_four *row = (qd_four *)qd_frame_row(colours, y) + first;
            for (int i = 0; i < block.width; i++) {
                const float *own = samples + i * channels;
                const float opacity = channels % 2 ? 1 : own[channels - 1] * unit;
                row[i] =
                    (qd_four){own[0] * unit, own[apart] * unit, own[2 * apart] * unit, 1} * opacity;
            }
        }
    }
}

QD_INLINE void store_block(const qd_four *colours, const qd_image *block)
{
    const int channels = block->channels;
    const float white = qd_white_of(block->sample);
    float samples[4 * BLOCK];
    for (int i = 0; i < block->width; i++) {
        const float opacity = channels % 2 ? 1 : colours[i][3];
        *(qd_four *)(samples + i * channels) = colours[i] * (opacity > 1e-6F ? white / opacity : 0);
        if (channels % 2 == 0)
            samples[(i + 1) * channels - 1] = white * qd_saturate(opacity);
    }
    qd_store_samples(samples, block, 0);
}

static void copy(const qd_frame *colours, const qd_frame *picture)
{
#pragma omp parallel for
    for (int y = 0; y < picture->image.height; y++) {
        for (int first = 0; first < picture->image.width; first += BLOCK) {
            const qd_image block = block_of(&picture->image, first, y);
            store_block((const qd_four *)qd_frame_row(colours, y) + first, &block);
        }
    }
}

typedef struct point {
    float x, y;
} point;

QD_INLINE point along(point start, point move, float share)
{
    return (point){start.x + share * move.x, start.y + share * move.y};
}

QD_INLINE float square_of(point move)
{
    return move.x * move.x + move.y * move.y;
}

QD_INLINE point nearest_pixel(const qd_frame *flows, point place)
{
    return (point){(float)qd_nearest(place.x, flows->image.width),
                   (float)qd_nearest(place.y, flows->image.height)};
}

QD_INLINE point move_at(const qd_frame *flows, point place, int direction)
{
    const int x = qd_nearest(place.x, flows->image.width);
    const int y = qd_nearest(place.y, flows->image.height);
    return (point){qd_moves(flows, y, direction, 0)[x], qd_moves(flows, y, direction, 1)[x]};
}

/* Of that frame's pixel in the other frame. */
QD_INLINE float visibility(const qd_frame *flows, point place, int direction)
{
    const point move = move_at(flows, place, direction);
    const point end = along(nearest_pixel(flows, place), move, 1);
    const point miss = along(move, move_at(flows, end, !direction), 1);
    return qd_insideness(flows, end.x, end.y) * qd_agreement(miss.x, miss.y, 3);
}

/* One thread adds, so that the order of the sums is fixed. */
QD_VECTORISED static void splat(const qd_between *between, const qd_frame *sums)
{
    const qd_frame flows = *between->flows;
    for (int n = 0; n < 2 * sums->image.height; n++) {
        const int direction = n / sums->image.height;
        for (int x = 0; x < flows.image.width; x += QD_SPLAT_STEP) {
            const point start = {(float)x, (float)(n % sums->image.height * QD_SPLAT_STEP)};
            const point move = move_at(&flows, start, direction);
            const point end = along(start, move, direction ? 1 - between->at : between->at);
            if (qd_insideness(&flows, end.x, end.y) == 0)
                continue;
            const float weight =
                (visibility(&flows, start, direction) + 0.01F) * sqrtf(1 + square_of(move));
            const float signed_weight = direction ? -weight : weight;
            const point pixel = nearest_pixel(&flows, end);
            ((qd_four *)qd_frame_row(sums,
                                     (int)pixel.y / QD_SPLAT_STEP))[(int)pixel.x / QD_SPLAT_STEP] +=
                (qd_four){signed_weight * move.x, signed_weight * move.y, weight, 0};
        }
    }
}

/* Keys's, with a = -0.75. */
QD_INLINE qd_four sharp_weights(float t)
{
    return (((qd_four){-0.75F, 1.25F, -1.25F, 0.75F} * t + (qd_four){1.5F, -2.25F, 1.5F, -0.75F}) *
                t +
            (qd_four){-0.75F, 0, 0.75F, 0}) *
               t +
           (qd_four){0, 1, 0, 0};
}

QD_INLINE qd_four colour_at(const qd_frame *colours, point place)
{
    const int last = colours->image.width - 1;
    const float x = qd_least(qd_most(place.x, 0), (float)last);
    const float y = qd_least(qd_most(place.y, 0), (float)(colours->image.height - 1));
    const qd_four across = sharp_weights(x - (float)(int)x);
    const qd_four down = sharp_weights(y - (float)(int)y);
    const int at[] = {qd_max((int)x - 1, 0), (int)x, qd_min((int)x + 1, last),
                      qd_min((int)x + 2, last)};
    qd_four sum = {0};
    for (int j = 0; j < 4; j++) {
        const qd_four *row = (const qd_four *)qd_frame_near(colours, 0, (int)y - 1 + j);
        sum += down[j] * ((across[0] * row[at[0]] + across[1] * row[at[1]]) +
                          (across[2] * row[at[2]] + across[3] * row[at[3]]));
    }
    return sum;
}

/* Adds both frames' colours along a move to `sum`, and returns their weight. */
QD_INLINE float gather(const qd_between *between, point pixel, point move, qd_four *sum)
{
    const qd_frame *flows = between->flows;
    const point ends[] = {along(pixel, move, -between->at), along(pixel, move, 1 - between->at)};
    const qd_four colours[] = {colour_at(&between->colours[0], ends[0]),
                               colour_at(&between->colours[1], ends[1])};
    const qd_four gap = (colours[0] - colours[1]) * (255.0F / 30 / between->range);
    const float match = 1 / (1 + gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
    float total = 0;
    for (int i = 0; i < 2; i++) {
        const float weight = match * (i ? between->at : 1 - between->at) *
                             (qd_insideness(flows, ends[i].x, ends[i].y) + 1e-3F) *
                             (visibility(flows, ends[!i], !i) + 0.3F);
        *sum += weight * colours[i];
        total += weight;
    }
    return total;
}

QD_INLINE qd_four blend_pixel(const qd_between *between, qd_four splatted, point pixel)
{
    point moves[2];
    for (int direction = 0; direction < 2; direction++) {
        const float sign = direction ? -1 : 1;
        const point guess =
            splatted[2] > 0 ? (point){splatted[0] / splatted[2], splatted[1] / splatted[2]}
                            : along((point){0}, move_at(between->flows, pixel, direction), sign);
        const point end = along(pixel, guess, (float)direction - between->at);
        moves[direction] = along((point){0}, move_at(between->flows, end, direction), sign);
    }
    const point gap = along(moves[1], moves[0], -1);
    const bool are_alike = square_of(gap) < 0.25F;
    moves[0] = along(moves[0], gap, are_alike ? 0.5F : 0);
    qd_four sum = {0};
    float total = 0;
    for (int i = 0; i < (are_alike ? 1 : 2); i++)
        total += gather(between, pixel, moves[i], &sum);
    return sum / total;
}

QD_INLINE qd_four splatted_near(const qd_frame *sums, int x, int y)
{
    qd_four sum = {0};
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            sum += *(const qd_four *)qd_frame_near(sums, x + i, y + j);
    return sum;
}

QD_VECTORISED static void blend_row(const qd_between *between, const qd_frame *sums,
                                    const qd_image *picture, int y)
{
    for (int first = 0; first < picture->width; first += BLOCK) {
        const qd_image block = block_of(picture, first, y);
        qd_four colours[BLOCK];
        for (int i = 0, x = first; i < block.width; i++, x++)
            colours[i] =
                blend_pixel(between, splatted_near(sums, x / QD_SPLAT_STEP, y / QD_SPLAT_STEP),
                            (point){(float)x, (float)y});
        store_block(colours, &block);
    }
}

static void blend(const qd_between *between, const qd_frame *sums, const qd_frame *picture)
{
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < picture->image.height; y++)
        blend_row(between, sums, &picture->image, y);
}

const qd_interpolate_steps qd_interpolate_cpu_steps = {take_colours, splat, blend, copy};
