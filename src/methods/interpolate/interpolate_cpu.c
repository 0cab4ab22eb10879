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

QD_INLINE point move_at(const qd_frame *flows, point place, int direction)
{
    const int width = flows->image.width;
    const float *moves = qd_moves(flows, 0, direction, 0);
    const int at =
        4 * width * qd_nearest(place.y, flows->image.height) + qd_nearest(place.x, width);
    return (point){moves[at], moves[at + 2 * width]};
}

/* In memory a row has the earlier frame's values, and then the later's. */
QD_VECTORISED static void find_visible_row(const qd_frame *flows, const qd_frame *visible, int y)
{
    for (int frame = 0; frame < 2; frame++)
        qd_visibility_row(flows, y, frame, 3,
                          qd_frame_row(visible, y) + frame * flows->image.width);
}

static void find_visible(const qd_frame *flows, const qd_frame *visible)
{
#pragma omp parallel for
    for (int y = 0; y < flows->image.height; y++)
        find_visible_row(flows, visible, y);
}

QD_INLINE float visible_at(const qd_frame *visible, point place, int frame)
{
    const int width = visible->image.width;
    return qd_frame_row(visible,
                        0)[(2 * qd_nearest(place.y, visible->image.height) + frame) * width +
                           qd_nearest(place.x, width)];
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
            const float weight = (visible_at(between->visible, start, direction) + 0.01F) *
                                 sqrtf(1 + square_of(move));
            const float signed_weight = direction ? -weight : weight;
            const int row = qd_nearest(end.y, flows.image.height) / QD_SPLAT_STEP;
            ((qd_four *)qd_frame_row(sums,
                                     row))[qd_nearest(end.x, flows.image.width) / QD_SPLAT_STEP] +=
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
    const int width = colours->image.width;
    const int last_y = colours->image.height - 1;
    const float x = qd_least(qd_most(place.x, 0), (float)(width - 1));
    const float y = qd_least(qd_most(place.y, 0), (float)last_y);
    const qd_four across = sharp_weights(x - (float)(int)x);
    const qd_four down = sharp_weights(y - (float)(int)y);
    const qd_four *all = (const qd_four *)qd_frame_row(colours, 0);
    const int at[] = {qd_max((int)x - 1, 0), (int)x, qd_min((int)x + 1, width - 1),
                      qd_min((int)x + 2, width - 1)};
    const int rows[] = {qd_max((int)y - 1, 0), (int)y, qd_min((int)y + 1, last_y),
                        qd_min((int)y + 2, last_y)};
    qd_four sum = {0};
    for (int j = 0; j < 4; j++) {
        const qd_four *row = all + rows[j] * width;
        sum += down[j] * ((across[0] * row[at[0]] + across[1] * row[at[1]]) +
                          (across[2] * row[at[2]] + across[3] * row[at[3]]));
    }
    return sum;
}

/* What a block of pixels is blended from. The loops that fill it in vectorise. */
typedef struct block_plan {
    float splatted[3][BLOCK];
    float right[2][BLOCK], down[2][BLOCK]; /* the move by each direction's flow */
    float weights[2][2][BLOCK];            /* for each move, of each frame */
    int move_count[BLOCK];
} block_plan;

QD_INLINE void sum_splats(const qd_frame *sums, int first, int y, int count, block_plan *plan)
{
    qd_four columns[BLOCK / QD_SPLAT_STEP + 2] = {{0}};
    for (int i = 0; i < qd_divide_up(count, QD_SPLAT_STEP) + 2; i++)
        for (int j = -1; j <= 1; j++)
            columns[i] += *(const qd_four *)qd_frame_near(sums, first / QD_SPLAT_STEP + i - 1,
                                                          y / QD_SPLAT_STEP + j);
    for (int i = 0; i < count; i++) {
        const qd_four *near = columns + i / QD_SPLAT_STEP;
        const qd_four sum = near[0] + near[1] + near[2];
        for (int c = 0; c < 3; c++)
            plan->splatted[c][i] = sum[c];
    }
}

QD_INLINE void find_moves(const qd_between *between, int first, int y, int count, block_plan *plan)
{
    const qd_frame flows = *between->flows;
    for (int direction = 0; direction < 2; direction++) {
        const float sign = direction ? -1 : 1;
        const float share = (float)direction - between->at;
        const float *right = qd_moves(&flows, y, direction, 0) + first;
        const float *down = qd_moves(&flows, y, direction, 1) + first;
        for (int i = 0; i < count; i++) {
            const float total = plan->splatted[2][i];
            const float own = total > 0 ? 0 : sign;
            const float scale = 1 / qd_most(total, 1e-6F);
            const point guess = {plan->splatted[0][i] * scale + own * right[i],
                                 plan->splatted[1][i] * scale + own * down[i]};
            const point move = move_at(
                &flows, along((point){(float)(first + i), (float)y}, guess, share), direction);
            plan->right[direction][i] = sign * move.x;
            plan->down[direction][i] = sign * move.y;
        }
    }
    for (int i = 0; i < count; i++) {
        const point gap = {plan->right[1][i] - plan->right[0][i],
                           plan->down[1][i] - plan->down[0][i]};
        const float toward = square_of(gap) < 0.25F ? 0.5F : 0;
        plan->right[0][i] += toward * gap.x;
        plan->down[0][i] += toward * gap.y;
        plan->move_count[i] = toward > 0 ? 1 : 2;
    }
}

QD_INLINE void weigh_frames(const qd_between *between, int first, int y, int count,
                            block_plan *plan)
{
    const qd_frame visible = *between->visible;
    const float at = between->at;
    for (int n = 0; n < 2; n++) {
        for (int i = 0; i < count; i++) {
            const point pixel = {(float)(first + i), (float)y};
            const point move = {plan->right[n][i], plan->down[n][i]};
            const point start = along(pixel, move, -at);
            const point end = along(pixel, move, 1 - at);
            plan->weights[n][0][i] = (1 - at) *
                                     (qd_insideness(&visible, start.x, start.y) + 1e-3F) *
                                     (visible_at(&visible, end, 1) + 0.3F);
            plan->weights[n][1][i] = at * (qd_insideness(&visible, end.x, end.y) + 1e-3F) *
                                     (visible_at(&visible, start, 0) + 0.3F);
        }
    }
}

QD_INLINE qd_four blend_pixel(const qd_between *between, const block_plan *plan, int i, point pixel)
{
    qd_four sum = {0};
    float total = 0;
    for (int n = 0; n < plan->move_count[i]; n++) {
        const point move = {plan->right[n][i], plan->down[n][i]};
        const qd_four earlier = colour_at(&between->colours[0], along(pixel, move, -between->at));
        const qd_four later = colour_at(&between->colours[1], along(pixel, move, 1 - between->at));
        const qd_four gap = (earlier - later) * (255.0F / 30 / between->range);
        const float match = 1 / (1 + gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
        sum += match * (plan->weights[n][0][i] * earlier + plan->weights[n][1][i] * later);
        total += match * (plan->weights[n][0][i] + plan->weights[n][1][i]);
    }
    return sum / total;
}

QD_VECTORISED static void blend_row(const qd_between *between, const qd_frame *sums,
                                    const qd_image *picture, int y)
{
    for (int first = 0; first < picture->width; first += BLOCK) {
        const qd_image block = block_of(picture, first, y);
        block_plan plan;
        qd_four colours[BLOCK];
        sum_splats(sums, first, y, block.width, &plan);
        find_moves(between, first, y, block.width, &plan);
        weigh_frames(between, first, y, block.width, &plan);
        for (int i = 0; i < block.width; i++)
            colours[i] = blend_pixel(between, &plan, i, (point){(float)(first + i), (float)y});
        store_block(colours, &block);
    }
}

static void blend(const qd_between *between, const qd_frame *sums, const qd_frame *picture)
{
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < picture->image.height; y++)
        blend_row(between, sums, &picture->image, y);
}

const qd_interpolate_steps qd_interpolate_cpu_steps = {take_colours, find_visible, splat, blend,
                                                       copy};
