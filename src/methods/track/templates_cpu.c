/* Capturing and fitting templates on the CPU. */
#include <math.h>

#include "core/simd.h"
#include "methods/track/steps.h"

enum { ITERATIONS = 10 };

static const float ABSENT = 1e6F; /* for a sample outside the picture */

typedef struct fitting {
    const qd_frame *picture;
    float scale;
    int margin, reach;
    const float *middle; /* of the template */
    ptrdiff_t pitch;
} fitting;

typedef struct sums {
    float equations[5][4]; /* the matrix, and the right side as a last row */
    float weight, own, seen, product;
    float xx, xy, yy; /* of the gradient, with no regard to misfits */
} sums;

static float sample_at(const fitting *self, qd_pose pose, int u, int v)
{
    const qd_image *shape = &self->picture->image;
    const float x = (pose.x + 0.5F) / self->scale - 0.5F + (pose.a * (float)u - pose.b * (float)v);
    const float y = (pose.y + 0.5F) / self->scale - 0.5F + (pose.a * (float)v + pose.b * (float)u);
    if (!(qd_least(x, y) >= (float)self->margin && x < (float)(shape->width - 1 - self->margin) &&
          y < (float)(shape->height - 1 - self->margin)))
        return ABSENT;
    const float *upper = qd_frame_row(self->picture, (int)y) + (int)x;
    const float *lower = qd_frame_row(self->picture, (int)y + 1) + (int)x;
    const float across = x - (float)(int)x;
    const float top = upper[0] + across * (upper[1] - upper[0]);
    const float bottom = lower[0] + across * (lower[1] - lower[0]);
    return top + (y - (float)(int)y) * (bottom - top);
}

static float *middle_of(const qd_frame *templates, const qd_frame *poses, int reach, int point)
{
    const int side = qd_tile_side(reach);
    return qd_frame_row(templates, point / poses->image.width * side + side / 2) +
           point % poses->image.width * side + side / 2;
}

static qd_pose pose_of(const qd_frame *poses, int point)
{
    const float *values = qd_frame_row(poses, 0) + 4 * point;
    return (qd_pose){values[0], values[1], values[2], values[3]};
}

void qd_capture_cpu(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                    const qd_frame *templates)
{
    const fitting view = {picture, (float)(1 << level), qd_blind_margin(picture)};
    for (int i = 0; i < poses->image.width * poses->image.height; i++) {
        const qd_pose pose = pose_of(poses, i);
        float *middle = middle_of(templates, poses, reach, i);
        for (int v = -reach - 1; (pose.a != 0 || pose.b != 0) && v <= reach + 1; v++)
            for (int u = -reach - 1; u <= reach + 1; u++)
                middle[v * templates->image.width + u] = sample_at(&view, pose, u, v);
    }
}

static void add_pixel(const fitting *self, int u, int v, float seen, float gain, sums *total)
{
    const float *own = self->middle + v * self->pitch + u;
    if (seen == ABSENT || *own == ABSENT || own[-1] == ABSENT || own[1] == ABSENT ||
        own[-self->pitch] == ABSENT || own[self->pitch] == ABSENT)
        return;
    const float gx = (own[1] - own[-1]) / 2;
    const float gy = (own[self->pitch] - own[-self->pitch]) / 2;
    const float x = (float)u / (float)self->reach;
    const float y = (float)v / (float)self->reach;
    const float e = seen / gain - *own;
    const float terms[5] = {gx, gy, gx * x + gy * y, gy * x - gx * y, e};
    const float window = qd_exp2_negative(-2 * (float)M_LOG2E * (x * x + y * y));
    const float weight = window / sqrtf(1 + e * e / 9);
    for (int row = 0; row < 5; row++)
#pragma omp simd
        for (int column = 0; column < 4; column++)
            total->equations[row][column] += weight * terms[row] * terms[column];
    total->weight += window;
    total->own += window * *own * *own;
    total->seen += window * seen * seen;
    total->product += window * *own * seen;
    total->xx += window * gx * gx;
    total->xy += window * gx * gy;
    total->yy += window * gy * gy;
}

/* Gauss-Jordan on the columns, which needs no pivots since the damped matrix is positive definite.
 */
static void solve(float equations[5][4], float further[4])
{
    const float damping = 1 + 0.002F * (equations[0][0] + equations[1][1]);
    for (int i = 0; i < 4; i++)
        equations[i][i] += damping;
    for (int i = 0; i < 4; i++) {
        for (int column = 0; column < 4; column++) {
            const float factor = column == i ? 0 : equations[i][column] / equations[i][i];
            for (int row = 0; row < 5; row++)
                equations[row][column] -= factor * equations[row][i];
        }
    }
    for (int i = 0; i < 4; i++)
        further[i] = (float)qd_clamp(equations[4][i] / equations[i][i], -1, 1);
}

static qd_fit align(const fitting *self, qd_pose start)
{
    qd_fit fit = {start};
    float gain = 1;
    for (int i = 0; i < ITERATIONS && (fit.pose.a != 0 || fit.pose.b != 0); i++) {
        const qd_pose pose = fit.pose;
        sums total = {.weight = 1e-3F};
        for (int v = -self->reach; v <= self->reach; v++)
            for (int u = -self->reach; u <= self->reach; u++)
                add_pixel(self, u, v, sample_at(self, pose, u, v), gain, &total);
        const float own = total.own / total.weight + 1; /* the 1 is for a plain window */
        gain = sqrtf((total.seen / total.weight + 1) / own);
        fit.correlation = (total.product / total.weight + 1) / (gain * own);
        fit.residual = 2 * own * (1 - fit.correlation);
        fit.texture =
            (total.xx + total.yy - hypotf(total.xx - total.yy, 2 * total.xy)) / (2 * total.weight);
        float d[4];
        solve(total.equations, d);
        fit.pose.x -= self->scale * (pose.a * d[0] - pose.b * d[1]);
        fit.pose.y -= self->scale * (pose.a * d[1] + pose.b * d[0]);
        fit.pose.a -= (pose.a * d[2] - pose.b * d[3]) / (float)self->reach;
        fit.pose.b -= (pose.a * d[3] + pose.b * d[2]) / (float)self->reach;
        if (i > 0 && d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + d[3] * d[3] < 1e-4F)
            break;
    }
    return fit;
}

void qd_align_cpu(const qd_frame *picture, int level, int reach, const qd_frame *poses,
                  const qd_frame *templates, const qd_frame *fits)
{
    const int count = poses->image.width * poses->image.height;
#pragma omp parallel for schedule(dynamic) if (count > 4)
    for (int i = 0; i < count; i++) {
        const fitting own = {picture,
                             (float)(1 << level),
                             qd_blind_margin(picture),
                             reach,
                             middle_of(templates, poses, reach, i),
                             templates->image.width};
        const qd_fit fit = align(&own, pose_of(poses, i));
        memcpy(qd_frame_row(fits, 0) + 8 * i, &fit, sizeof fit);
    }
}
