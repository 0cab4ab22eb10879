/* A float plane between its pixels, as glsl/pyramid/bicubic.glsl reads it. */
#ifndef QD_SOLVERS_PYRAMID_BICUBIC_H
#define QD_SOLVERS_PYRAMID_BICUBIC_H

#include "core/simd.h"
#include "engine/frame.h"

typedef float qd_four __attribute__((vector_size(16), aligned(4), may_alias));

/* Catmull and Rom's, for a point that is `t` past the second of four samples. */
QD_INLINE float qd_cubic_weight(int sample, float t)
{
    static const float terms[4][4] = {
        {-0.5F, 1, -0.5F, 0}, {1.5F, -2.5F, 0, 1}, {-1.5F, 2, 0.5F, 0}, {0.5F, -0.5F, 0, 0}};
    const float *term = terms[sample];
    return ((term[0] * t + term[1]) * t + term[2]) * t + term[3];
}

/* The four columns round a point, each interpolated down, where some lie beyond the border. */
QD_INLINE qd_four qd_border_columns(const qd_frame *plane, float x, float y)
{
    const int left = (int)x - 1;
    qd_four sum = {0};
    for (int j = 0, row = (int)y - 1; j < 4; j++, row++)
        sum +=
            qd_cubic_weight(j, y - (float)(int)y) *
            (qd_four){*qd_frame_near(plane, left, row), *qd_frame_near(plane, left + 1, row),
                      *qd_frame_near(plane, left + 2, row), *qd_frame_near(plane, left + 3, row)};
    return sum;
}

enum { QD_WARP_BLOCK = 64 };

/* For up to a block of points within the plane. Only the fetches go one point at a time. */
QD_INLINE void qd_bicubic(const qd_frame *plane, const float *xs, const float *ys, int count,
                          float *values)
{
    const int width = plane->image.width;
    const int height = plane->image.height;
    const float *samples = qd_frame_row(plane, 0);
    int corners[QD_WARP_BLOCK]; /* -1 at the border */
    float down[4][QD_WARP_BLOCK];
    float columns[QD_WARP_BLOCK][4];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const int left = (int)xs[i] - 1;
        const int top = (int)ys[i] - 1;
        const int room = qd_min(qd_min(left, top), qd_min(width - left, height - top) - 4);
        corners[i] = room >= 0 ? top * width + left : -1;
        for (int j = 0; j < 4; j++)
            down[j][i] = qd_cubic_weight(j, ys[i] - (float)(top + 1));
    }
    for (int i = 0; i < count; i++) {
        qd_four sum = {0};
        for (int j = 0; corners[i] >= 0 && j < 4; j++)
            sum += down[j][i] * *(const qd_four *)(samples + corners[i] + j * width);
        *(qd_four *)columns[i] = corners[i] >= 0 ? sum : qd_border_columns(plane, xs[i], ys[i]);
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float t = xs[i] - (float)(int)xs[i];
        values[i] =
            (columns[i][0] * qd_cubic_weight(0, t) + columns[i][2] * qd_cubic_weight(2, t)) +
            (columns[i][1] * qd_cubic_weight(1, t) + columns[i][3] * qd_cubic_weight(3, t));
    }
}

/* Row y of the plane, fetched from where a flow points. Its moves are `step` floats apart. */
QD_INLINE void qd_warp_row(const qd_frame *plane, int y, const float *right, const float *down,
                           int step, float *warped)
{
    const int width = plane->image.width;
    const float last_y = (float)(plane->image.height - 1);
    for (int first = 0; first < width; first += QD_WARP_BLOCK) {
        const int count = qd_min(QD_WARP_BLOCK, width - first);
        float xs[QD_WARP_BLOCK];
        float ys[QD_WARP_BLOCK];
#pragma omp simd
        for (int i = 0; i < count; i++) {
            const int x = first + i;
            xs[i] = qd_least(qd_most((float)x + right[step * x], 0), (float)(width - 1));
            ys[i] = qd_least(qd_most((float)y + down[step * x], 0), last_y);
        }
        qd_bicubic(plane, xs, ys, count, warped + first);
    }
}

#endif
