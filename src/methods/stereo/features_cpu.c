/* The pyramid on the CPU, and what is compared of each pixel. */
#include <stdlib.h>

#include "core/memory.h"
#include "methods/stereo/stereo_cpu.h"

static bool reserve_picture(qd_stereo_level *level, int view)
{
    level->pictures[view].data = qd_large_array(
        qd_picture_pitch(level) * (size_t)level->height * QD_PICTURE_PLANES, sizeof(int16_t));
    return level->pictures[view].data != NULL;
}

/* Adds the luma and the margins to a row's colours. */
QD_INLINE void finish_row(const qd_stereo_level *level, int view, int y)
{
    const int width = level->width;
    const size_t pitch = qd_picture_pitch(level);
    const int16_t *red = qd_picture_row(level, view, y, QD_RED);
    const int16_t *green = red + pitch;
    const int16_t *blue = green + pitch;
    int16_t *luma = qd_picture_row(level, view, y, QD_LUMA);
#pragma omp simd
    for (int x = 0; x < width; x++)
        luma[x] = (int16_t)(red[x] + 2 * green[x] + blue[x]);
    for (int plane = 0; plane < QD_PICTURE_PLANES; plane++) {
        int16_t *row = qd_picture_row(level, view, y, plane);
        for (int i = 1; i <= QD_STEREO_MARGIN; i++) {
            row[-i] = row[0];
            row[width - 1 + i] = row[width - 1];
        }
    }
}

/* Over a mid-grey ground. */
static int16_t channel_at(const qd_frame *frame, int x, int y, int channel, bool as_grey)
{
    const qd_image *image = &frame->image;
    const double value = image->channels < 3 ? qd_image_get(image, x, y, 0)
                         : as_grey
                             ? qd_luma(qd_image_get(image, x, y, 0), qd_image_get(image, x, y, 1),
                                       qd_image_get(image, x, y, 2))
                             : qd_image_get(image, x, y, channel);
    const qd_levels levels = frame->levels;
    const double level =
        qd_clamp((value / 255 - levels.black) / (levels.white - levels.black), 0, 1);
    return (int16_t)(QD_STEREO_WHITE * (0.5 + qd_opacity(image, x, y) * (level - 0.5)) + 0.5);
}

QD_VECTORISED static void load_row(const qd_frame *frame, bool as_grey,
                                   const qd_stereo_level *level, int view, int y)
{
    const qd_image *image = &frame->image;
    const int width = image->width;
    const uint8_t *bytes = qd_image_row(image, y);
    const bool is_plain = image->sample == QD_U8 && qd_levels_are_nominal(frame->levels);
    for (int channel = 0; channel < 3; channel++) {
        int16_t *restrict row = qd_picture_row(level, view, y, channel);
        if (as_grey && channel > 0)
            memcpy(row, qd_picture_row(level, view, y, 0), (size_t)width * sizeof *row);
        else if (is_plain && image->channels == 1)
            for (int x = 0; x < width; x++)
                row[x] = (int16_t)(QD_STEREO_WHITE / 255 * bytes[x]);
        else if (is_plain && image->channels == 3 && !as_grey)
            for (int x = 0; x < width; x++)
                row[x] = (int16_t)(QD_STEREO_WHITE / 255 * bytes[3 * x + channel]);
        else
            for (int x = 0; x < width; x++)
                row[x] = channel_at(frame, x, y, channel, as_grey);
    }
    finish_row(level, view, y);
}

bool qd_stereo_load_cpu(qd_gl *gl, const qd_frame *frame, bool as_grey, qd_stereo_level *level,
                        int view)
{
    (void)gl;
    if (!reserve_picture(level, view))
        return false;
#pragma omp parallel for
    for (int y = 0; y < level->height; y++)
        load_row(frame, as_grey, level, view, y);
    return true;
}

QD_VECTORISED static void halve_row(const qd_stereo_level *fine, const qd_stereo_level *coarse,
                                    int view, int y)
{
    const int width = coarse->width;
    for (int channel = 0; channel < 3; channel++) {
        const int16_t *upper = qd_picture_row(fine, view, 2 * y, channel);
        const int16_t *lower = qd_picture_row(fine, view, 2 * y + 1, channel);
        int16_t *restrict row = qd_picture_row(coarse, view, y, channel);
        for (int x = 0; x < width; x++)
            row[x] =
                (int16_t)((upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) >>
                          2);
    }
    finish_row(coarse, view, y);
}

bool qd_stereo_halve_cpu(qd_gl *gl, const qd_stereo_level *fine, qd_stereo_level *coarse, int view)
{
    (void)gl;
    if (!reserve_picture(coarse, view))
        return false;
#pragma omp parallel for
    for (int y = 0; y < coarse->height; y++)
        halve_row(fine, coarse, view, y);
    return true;
}

/* A bit for each pixel of a window five wide and seven tall that is darker than the middle one.
 * The top and bottom pixels of the middle column are left out, which makes 32. */
QD_INLINE void take_census(const qd_matching *self, int view, int y)
{
    static const int8_t offsets[4][8][2] = {
        {{-2, -3}, {-1, -3}, {1, -3}, {2, -3}, {-2, -2}, {-1, -2}, {0, -2}, {1, -2}},
        {{2, -2}, {-2, -1}, {-1, -1}, {0, -1}, {1, -1}, {2, -1}, {-2, 0}, {-1, 0}},
        {{1, 0}, {2, 0}, {-2, 1}, {-1, 1}, {0, 1}, {1, 1}, {2, 1}, {-2, 2}},
        {{-1, 2}, {0, 2}, {1, 2}, {2, 2}, {-2, 3}, {-1, 3}, {1, 3}, {2, 3}}};
    const int width = self->width;
    const int16_t *middle = qd_picture_row(self->level, view, y, QD_LUMA);
    for (int byte = 0; byte < 4; byte++) {
        const int16_t *others[8];
        for (int bit = 0; bit < 8; bit++)
            others[bit] = qd_picture_row(self->level, view, y + offsets[byte][bit][1], QD_LUMA) +
                          offsets[byte][bit][0];
        uint8_t *restrict row = qd_feature_row(self, view, y, QD_CENSUS + byte);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            int16_t bits = 0;
            for (int bit = 0; bit < 8; bit++)
                bits = (int16_t)(bits | (others[bit][x] < middle[x] ? 1 << bit : 0));
            row[x] = (uint8_t)bits;
        }
    }
}

/* The value over 2^shift, rounded, with 128 for zero. */
QD_INLINE uint8_t signed_byte(int value, int shift)
{
    const int16_t scaled = (int16_t)((int16_t)(value + (257 << (shift - 1))) >> shift);
    return (uint8_t)qd_least_short(qd_most_short(scaled, 0), 255);
}

QD_INLINE void take_gradient_and_chroma(const qd_matching *self, int view, int y)
{
    const int width = self->width;
    const int16_t *above = qd_picture_row(self->level, view, y - 1, QD_LUMA);
    const int16_t *luma = qd_picture_row(self->level, view, y, QD_LUMA);
    const int16_t *below = qd_picture_row(self->level, view, y + 1, QD_LUMA);
    const int16_t *green = qd_picture_row(self->level, view, y, QD_GREEN);
    uint8_t *across = qd_feature_row(self, view, y, QD_GRADIENT);
    uint8_t *down = qd_feature_row(self, view, y, QD_GRADIENT + 1);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const int rising = below[x + 1] - above[x - 1];
        const int falling = above[x + 1] - below[x - 1];
        across[x] = signed_byte(rising + falling + 2 * (luma[x + 1] - luma[x - 1]), 6);
        down[x] = signed_byte(rising - falling + 2 * (below[x] - above[x]), 6);
    }
    for (int i = 0; i < 2; i++) {
        const int16_t *other = qd_picture_row(self->level, view, y, i ? QD_BLUE : QD_RED);
        uint8_t *restrict chroma = qd_feature_row(self, view, y, QD_CHROMA + i);
        for (int x = 0; x < width; x++)
            chroma[x] = signed_byte(other[x] - green[x], 3);
    }
}

QD_INLINE uint8_t jump_penalty(int16_t contrast, int full_penalty)
{
    const int16_t level = qd_least_short((int16_t)(contrast >> 6), QD_STEREO_FULL_CONTRAST - 3);
    return (uint8_t)((uint16_t)(full_penalty * (QD_STEREO_FULL_CONTRAST - level)) /
                     QD_STEREO_FULL_CONTRAST);
}

/* Contrast is the largest difference in a channel, after a 3x3 binomial blur. */
QD_INLINE void price_jumps(const qd_matching *self, int view, int y)
{
    const int width = self->width;
    const int full_penalty = self->params->jump_penalty;
    const int16_t *rows[3][4];
    for (int channel = 0; channel < 3; channel++)
        for (int i = 0; i < 4; i++)
            rows[channel][i] = qd_picture_row(self->level, view, y - 1 + i, channel);
    uint8_t *across = qd_feature_row(self, view, y, QD_JUMP_PENALTY + QD_ALONG_ROWS);
    uint8_t *down = qd_feature_row(self, view, y, QD_JUMP_PENALTY + QD_ALONG_COLUMNS);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        int16_t sideways = 0;
        int16_t downward = 0;
        for (int channel = 0; channel < 3; channel++) {
            const int16_t *const *r = rows[channel];
            int sums[2] = {0, 0};
            for (int i = 0; i < 3; i++) {
                const int weight = 1 + i % 2;
                const int at = x - 1 + i;
                sums[0] += weight * (r[i][x + 2] + r[i][x + 1] - r[i][x] - r[i][x - 1]);
                sums[1] += weight * (r[3][at] + r[2][at] - r[1][at] - r[0][at]);
            }
            sideways = qd_most_short(sideways, qd_magnitude(sums[0]));
            downward = qd_most_short(downward, qd_magnitude(sums[1]));
        }
        across[x] = jump_penalty(sideways, full_penalty);
        down[x] = jump_penalty(downward, full_penalty);
    }
}

QD_INLINE void mirror(uint8_t *row, int width)
{
    uint8_t *end = row + width - 1;
#pragma omp simd
    for (int x = 0; x < width / 2; x++) {
        const uint8_t kept = row[x];
        row[x] = end[-x];
        end[-x] = kept;
    }
}

QD_VECTORISED static void describe_row(const qd_matching *self, int view, int y)
{
    take_census(self, view, y);
    take_gradient_and_chroma(self, view, y);
    price_jumps(self, view, y);
    for (int plane = 0; view == QD_RIGHT && plane < QD_JUMP_PENALTY; plane++)
        mirror(qd_feature_row(self, view, y, plane), self->width);
}

bool qd_stereo_describe_cpu(qd_matching *self, int view)
{
    const size_t pixels = (size_t)self->width * (size_t)self->height;
    self->features[view].data =
        qd_large_array(pixels * QD_FEATURE_PLANES + 2 * QD_STEREO_CANDIDATES, 1);
    if (!self->features[view].data)
        return false;
#pragma omp parallel for
    for (int y = 0; y < self->height; y++)
        describe_row(self, view, y);
    return true;
}
