/* The pyramid and dense flow on the CPU. */
#include <math.h>

#include "core/simd.h"
#include "solvers/pyramid/bicubic.h"
#include "solvers/pyramid/steps.h"

static void halve(const qd_frame *fine, const qd_frame *coarse)
{
#pragma omp parallel for
    for (int y = 0; y < coarse->image.height; y++) {
        const float *rows[4];
        for (int n = 0; n < 4; n++)
            rows[n] = qd_frame_near(fine, 0, 2 * y - 1 + n);
        for (int x = 0; x < coarse->image.width; x++) {
            float columns[4];
            for (int n = 0; n < 4; n++) {
                const int at = qd_min(qd_max(2 * x - 1 + n, 0), fine->image.width - 1);
                columns[n] = rows[0][at] + rows[3][at] + 3 * (rows[1][at] + rows[2][at]);
            }
            qd_frame_row(coarse, y)[x] =
                (columns[0] + columns[3] + 3 * (columns[1] + columns[2])) / 64;
        }
    }
}

typedef struct sharpening {
    const qd_frame *luma, *detail;
    qd_blur window;
} sharpening;

static void emit_detail(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const sharpening *self = user;
    const float *lighting = qd_blur_row(&self->window, self->luma->image.width, 1, rows, scratch);
    const float *own = qd_frame_row(self->luma, y);
    float *detail = qd_frame_row(self->detail, y);
    for (int x = 0; x < self->luma->image.width; x++)
        detail[x] = own[x] - lighting[x];
}

static bool highpass(const qd_frame *plane, const qd_blur *window, const qd_frame *detail)
{
    const sharpening self = {plane, detail, *window};
    return qd_run_stencil(&(qd_stencil){plane->image.width, plane->image.height, sizeof(float),
                                        self.window.radius, qd_load_floats, emit_detail, &self});
}

enum { SUMS = 5 };
static const float OUTSIDE = 1e6F; /* as a difference, where the warp leaves the picture */

typedef struct task {
    const qd_frame *spare; /* first, for qd_load_floats() */
    const qd_frame *before, *after, *flow;
    qd_frame means, differences;
    qd_blur window;
    float damping;
} task;

static void enlarge(const qd_frame *coarse, const qd_frame *flow)
{
#pragma omp parallel for
    for (int y = 0; y < flow->image.height; y++) {
        const float *near = qd_frame_near(coarse, 0, y / 2);
        const float *far = qd_frame_near(coarse, 0, y / 2 + (y % 2 ? 1 : -1));
        float *row = qd_frame_row(flow, y);
        for (int x = 0; x < flow->image.width; x++) {
            const int own = x / 2 * 2;
            const int next =
                2 * qd_min(qd_max(x / 2 + (x % 2 ? 1 : -1), 0), coarse->image.width - 1);
            for (int c = 0; c < 2; c++)
                row[2 * x + c] =
                    (9 * near[own + c] + 3 * (near[next + c] + far[own + c]) + far[next + c]) / 8;
        }
    }
}

QD_VECTORISED static void warp_row(const task *self, int y)
{
    const qd_frame after = *self->after;
    const float *flow = qd_frame_row(self->flow, y);
    const float *before = qd_frame_row(self->before, y);
    float *means = qd_frame_row(&self->means, y);
    float *differences = qd_frame_row(&self->differences, y);
    const float middle_x = (float)(after.image.width - 1) / 2;
    const float middle_y = (float)(after.image.height - 1) / 2;
    const float slack = 0.5F - (float)qd_blind_margin(&after);
    qd_warp_row(&after, y, flow, flow + 1, 2, differences);
    for (int x = 0; x < after.image.width; x++) {
        const float to_x = (float)x + flow[2 * x];
        const float to_y = (float)y + flow[2 * x + 1];
        const float warped = differences[x];
        means[x] = (before[x] + warped) / 2;
        const float beyond =
            qd_most(qd_most(fabsf(to_x - middle_x), fabsf((float)x - middle_x)) - middle_x,
                    qd_most(fabsf(to_y - middle_y), fabsf((float)y - middle_y)) - middle_y);
        differences[x] = beyond < slack ? warped - before[x] : OUTSIDE;
    }
}

QD_VECTORISED static void load_products(const void *user, int y, void *row)
{
    enum { BLOCK = 128 };
    const task *self = user;
    const int width = self->flow->image.width;
    const float damping = self->damping;
    for (int first = 0; first < width; first += BLOCK) {
        const int count = qd_min(BLOCK, width - first);
        float level[BLOCK + 2];
        level[0] = *qd_frame_near(&self->means, first - 1, y);
        memcpy(level + 1, qd_frame_near(&self->means, first, y), (size_t)count * sizeof *level);
        level[count + 1] = *qd_frame_near(&self->means, first + count, y);
        const float *above = qd_frame_near(&self->means, first, y - 1);
        const float *below = qd_frame_near(&self->means, first, y + 1);
        const float *differences = qd_frame_near(&self->differences, first, y);
        const float *flow = qd_frame_near(self->flow, first, y);
        float products[SUMS][BLOCK];
        for (int i = 0; i < count; i++) {
            const float gx = (level[i + 2] - level[i]) / 2;
            const float gy = (below[i] - above[i]) / 2;
            const float e = differences[i];
            const float weight =
                (e < OUTSIDE ? 1.0F : 0.0F) /
                (sqrtf(1 + e * e * (1.0F / 9)) * (1 + (gx * gx + gy * gy) * (1.0F / 25)));
            const float target = gx * flow[2 * i] + gy * flow[2 * i + 1] - e;
            products[0][i] = weight * gx * gx;
            products[1][i] = weight * gx * gy;
            products[2][i] = weight * gy * gy;
            products[3][i] = weight * gx * target + damping * flow[2 * i];
            products[4][i] = weight * gy * target + damping * flow[2 * i + 1];
        }
        for (int i = 0; i < count; i++)
            for (int s = 0; s < SUMS; s++)
                ((float *)row)[(first + i) * SUMS + s] = products[s][i];
    }
}

static void solve(const void *user, int y, const void *const *rows, void *const scratch[2])
{
    const task *self = user;
    const float *sums = qd_blur_row(&self->window, self->flow->image.width, SUMS, rows, scratch);
    float *flow = qd_frame_row(self->spare, y);
    const float damping = self->damping;
    for (int x = 0; x < self->flow->image.width; x++, sums += SUMS) {
        const float xx = sums[0] + damping;
        const float yy = sums[2] + damping;
        const float scale = 1 / (xx * yy - sums[1] * sums[1]);
        flow[2 * x] = (yy * sums[3] - sums[1] * sums[4]) * scale;
        flow[2 * x + 1] = (xx * sums[4] - sums[1] * sums[3]) * scale;
    }
}

QD_INLINE void find_medians(const float *const v[5], int count, float *restrict medians)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        medians[i] = qd_median_of_five(v[0][i], v[1][i], v[2][i], v[3][i], v[4][i]);
}

QD_VECTORISED static void emit_medians(const void *user, int y, const void *const *rows,
                                       void *const scratch[2])
{
    const qd_frame *flow = ((const task *)user)->flow;
    const float *down = scratch[0];
    find_medians((const float *[]){rows[0], rows[1], rows[2], rows[3], rows[4]},
                 2 * (flow->image.width + 4), scratch[0]);
    find_medians((const float *[]){down, down + 2, down + 4, down + 6, down + 8},
                 2 * flow->image.width, qd_frame_row(flow, y));
}

static bool refine(const qd_frame *before, const qd_frame *after, const qd_flow_params *params,
                   const qd_frame *flow, const qd_frame *spare)
{
    task self = {spare,
                 before,
                 after,
                 flow,
                 .window = qd_flow_window(params),
                 .damping = (float)params->damping};
    bool done = qd_frame_zeros(&self.means, NULL, flow->image.width, flow->image.height, 1) &&
                qd_frame_zeros(&self.differences, NULL, flow->image.width, flow->image.height, 1);
#pragma omp parallel for
    for (int y = 0; y < (done ? flow->image.height : 0); y++)
        warp_row(&self, y);
    done = done &&
           qd_run_stencil(&(qd_stencil){flow->image.width, flow->image.height, SUMS * sizeof(float),
                                        self.window.radius, load_products, solve, &self}) &&
           qd_run_stencil(&(qd_stencil){flow->image.width, flow->image.height, 2 * sizeof(float), 2,
                                        qd_load_floats, emit_medians, &self});
    qd_frame_clear(&self.means);
    qd_frame_clear(&self.differences);
    return done;
}

const qd_pyramid_steps qd_pyramid_cpu_steps = {halve, highpass, enlarge, refine};
