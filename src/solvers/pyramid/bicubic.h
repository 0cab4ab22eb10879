/* A float plane between its pixels, as glsl/pyramid/bicubic.glsl reads it. */
#ifndef QD_SOLVERS_PYRAMID_BICUBIC_H
#define QD_SOLVERS_PYRAMID_BICUBIC_H

#include "core/simd.h"
#include "engine/frame.h"

typedef float qd_four __attribute__((vector_size(16), aligned(4), may_alias));

/* Catmull and Rom's. */
QD_INLINE qd_four qd_cubic_weights(float t)
{
    return (((qd_four){-0.5F, 1.5F, -1.5F, 0.5F} * t + (qd_four){1, -2.5F, 2, -0.5F}) * t +
            (qd_four){-0.5F, 0, 0.5F, 0}) *
               t +
           (qd_four){0, 1, 0, 0};
}

/* At a point within the plane. */
QD_INLINE float qd_bicubic(const qd_frame *plane, float x, float y)
{
    const int left = (int)x - 1;
    const int top = (int)y - 1;
    const qd_four down = qd_cubic_weights(y - (float)(top + 1));
    qd_four sum = {0};
    if (left >= 0 && top >= 0 && left + 3 < plane->image.width && top + 3 < plane->image.height) {
        const float *first =
            qd_frame_row(plane, 0) + (size_t)top * (size_t)plane->image.width + left;
        for (int j = 0; j < 4; j++)
            sum += down[j] * *(const qd_four *)(first + j * plane->image.width);
    } else {
        for (int j = 0; j < 4; j++)
            sum += down[j] * (qd_four){*qd_frame_near(plane, left, top + j),
                                       *qd_frame_near(plane, left + 1, top + j),
                                       *qd_frame_near(plane, left + 2, top + j),
                                       *qd_frame_near(plane, left + 3, top + j)};
    }
    sum *= qd_cubic_weights(x - (float)(left + 1));
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

#endif
