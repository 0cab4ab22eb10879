/* What the CPU back end's files share. */
#ifndef QD_METHODS_STEREO_STEREO_CPU_H
#define QD_METHODS_STEREO_STEREO_CPU_H

#include "core/simd.h"
#include "methods/stereo/steps.h"

/* A row of a picture is a row of each of these. Luma is red, twice green and blue. */
enum { QD_RED, QD_GREEN, QD_BLUE, QD_LUMA, QD_PICTURE_PLANES };

/* A row of a picture repeats its ends so many times, for the filters that look sideways. */
enum { QD_STEREO_MARGIN = 8 };

static inline size_t qd_picture_pitch(const qd_stereo_level *level)
{
    return (size_t)level->width + 2 * QD_STEREO_MARGIN;
}

/* Beyond the top and the bottom, the nearest row. */
static inline int16_t *qd_picture_row(const qd_stereo_level *level, int view, int y, int plane)
{
    const size_t row = (size_t)qd_min(qd_max(y, 0), level->height - 1);
    return (int16_t *)level->pictures[view].data + QD_STEREO_MARGIN +
           (row * QD_PICTURE_PLANES + (size_t)plane) * qd_picture_pitch(level);
}

/* Likewise a row of features, of a byte each. The right view's are mirrored, but for the penalties,
 * so that from either view the matches of rising disparities follow each other in memory. */
enum {
    QD_CENSUS,
    QD_GRADIENT = QD_CENSUS + 4,
    QD_CHROMA = QD_GRADIENT + 2,
    QD_JUMP_PENALTY = QD_CHROMA + 2, /* toward the next pixel along each axis */
    QD_FEATURE_PLANES = QD_JUMP_PENALTY + 2
};

/* The buffer has a margin of QD_STEREO_CANDIDATES at each end, for windows that leave the picture.
 */
static inline uint8_t *qd_feature_row(const qd_matching *self, int view, int y, int plane)
{
    return (uint8_t *)self->features[view].data + QD_STEREO_CANDIDATES +
           ((size_t)y * QD_FEATURE_PLANES + (size_t)plane) * (size_t)self->width;
}

/* A block's two windows, by their first labels. */
typedef struct qd_windows {
    int far, near;
} qd_windows;

static inline qd_windows *qd_windows_at(const qd_matching *self, int column, int row)
{
    return (qd_windows *)self->windows.data + row * qd_stereo_blocks(self->width) + column;
}

static inline int qd_candidate_label(qd_windows windows, int candidate)
{
    return candidate < QD_STEREO_WINDOW ? windows.far + candidate
                                        : windows.near + candidate - QD_STEREO_WINDOW;
}

/* The label that the coarser level has at one of its own pixels. */
static inline int qd_coarse_label(const qd_matching *self, int view, int x, int y)
{
    const float label = 2 * *qd_frame_near(&self->coarse[view], x, y) - (float)self->first;
    return qd_min((int)(qd_most(label, 0) + 0.5F), self->count - 1);
}

/* A value for each candidate of the pixels across a strip, which is one block wide. */
typedef struct qd_slice {
    uint8_t lines[QD_STEREO_BLOCK][QD_STEREO_CANDIDATES];
} qd_slice;

/* For each candidate, 255 if it is that one or a later one, and otherwise 0. */
static inline const uint8_t *qd_marks_from(int candidate)
{
    // clang-format off
    static const uint8_t marks[2 * QD_STEREO_CANDIDATES] = {[QD_STEREO_CANDIDATES] =
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    // clang-format on
    return marks + QD_STEREO_CANDIDATES - qd_min(qd_max(candidate, 0), QD_STEREO_CANDIDATES);
}

QD_INLINE uint8_t qd_least_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

QD_INLINE int16_t qd_least_short(int16_t a, int16_t b)
{
    return (int16_t)(a < b ? a : b);
}

QD_INLINE int16_t qd_most_short(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

QD_INLINE int16_t qd_magnitude(int value)
{
    return qd_most_short((int16_t)value, (int16_t)-value);
}

/* features_cpu.c */
bool qd_stereo_load_cpu(qd_gl *gl, const qd_frame *frame, bool as_grey, qd_stereo_level *level,
                        int view);
bool qd_stereo_halve_cpu(qd_gl *gl, const qd_stereo_level *fine, qd_stereo_level *coarse, int view);
bool qd_stereo_describe_cpu(qd_matching *self, int view);

/* costs_cpu.c. The costs are a slice for each x of that row of blocks. */
bool qd_stereo_place_windows_cpu(qd_matching *self, int view);
void qd_stereo_match_strip(const qd_matching *self, int view, int row, qd_slice *costs);

/* refine_cpu.c */
bool qd_stereo_refine_cpu(const qd_matching *self, qd_disparity_map *map);

/* sweeps_cpu.c */
bool qd_stereo_sweep_rows_cpu(qd_matching *self, int view);
bool qd_stereo_sweep_columns_cpu(qd_matching *self, int view);

#endif
