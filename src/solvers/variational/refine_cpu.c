/* One iteration of variational flow on the CPU.
 *
 * A thread takes one direction of a band of rows down through all the stages at once, each stage a
 * row or two behind the one before, so that its rows stay in the cache. Bands overlap by as far as
 * an iteration carries a value, so their number does not change the result.
 */
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "solvers/pyramid/bicubic.h"
#include "solvers/variational/steps.h"

/* What a row holds. Those before MEAN have the even pixels first and then the odd, so that a sweep
 * over one colour reads and writes without gaps. A pixel's update is M (B + the neighbours' pull).
 */
enum { U, V, RIGHT, DOWN, M11, M12, M22, B1, B2, MEAN, CHANGE, SEEN, PLANES };

enum { PAD = 16, REACH = 2 }; /* zeros on both sides of a plane; and how far a stage looks */

typedef struct band {
    const qd_flow_level *own, *other;
    const qd_frame *flows, *refined;
    int direction;
    qd_refinement how;
    int width, top, bottom; /* of the rows that it works on, as if they were all */
    int half, pitch, rows; /* the floats of half a plane and of a whole one; the rows of the ring */
    float *ring;           /* and after its rows, one of scratch */
} band;

QD_INLINE int row_within(const band *self, int y)
{
    return qd_min(qd_max(y, self->top), self->bottom - 1);
}

/* Plane p of the row is `pitch` times p further on. */
QD_INLINE float *ring_row(const band *self, int y)
{
    return self->ring + (size_t)(row_within(self, y) % self->rows * PLANES * self->pitch + PAD);
}

QD_INLINE float *scratch_row(const band *self)
{
    return self->ring + (size_t)(self->rows * PLANES * self->pitch + PAD);
}

QD_INLINE void repeat_ends(float *row, int width)
{
    row[-1] = row[-2] = row[0];
    row[width] = row[width + 1] = row[width - 1];
}

QD_INLINE void warp(const band *self, int y)
{
    const qd_frame other = self->other->luma;
    const int width = self->width;
    const float *luma = qd_frame_row(&self->own->luma, y);
    float *mean = ring_row(self, y) + MEAN * self->pitch;
    float *change = mean + self->pitch;
    qd_warp_row(&other, y, qd_moves(self->flows, y, self->direction, 0),
                qd_moves(self->flows, y, self->direction, 1), 1, change);
    qd_visibility_row(self->flows, y, self->direction, 1.5F, change + self->pitch);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        mean[x] = (change[x] + luma[x]) / 2;
        change[x] -= luma[x];
    }
    repeat_ends(mean, width);
    repeat_ends(change, width);
}

/* The slope of the penalty for a squared residual. */
QD_INLINE float robust_weight(float square)
{
    return 1 / (sqrtf(square + 0.0025F) * (1 + 0.2F * square));
}

/* Leaves the data term's matrix in M, and its right-hand side in B. */
QD_INLINE void linearise_data(const band *self, int y, float *out)
{
    const float damping = 1e-3F; /* toward the flow so far: the matrix always has an inverse */
    const int pitch = self->pitch;
    const float *m[5];
    for (int i = 0; i < 5; i++)
        m[i] = ring_row(self, y + i - REACH) + MEAN * pitch;
#pragma omp simd
    for (int x = 0; x < self->width; x++) {
        const float gx = (m[2][x + 1] - m[2][x - 1]) / 2;
        const float gy = (m[3][x] - m[1][x]) / 2;
        const float xx = (m[2][x + 2] + m[2][x - 2] - 2 * m[2][x]) / 4;
        const float yy = (m[4][x] + m[0][x] - 2 * m[2][x]) / 4;
        const float xy = ((m[3][x + 1] - m[3][x - 1]) - (m[1][x + 1] - m[1][x - 1])) / 4;
        const float e = m[2][x + pitch];
        const float ex = (m[2][x + pitch + 1] - m[2][x + pitch - 1]) / 2;
        const float ey = (m[3][x + pitch] - m[1][x + pitch]) / 2;
        const float seen = m[2][x + 2 * pitch];
        const float n0 = 1 / (gx * gx + gy * gy + 4);
        const float n1 = 1 / (xx * xx + xy * xy + 4);
        const float n2 = 1 / (xy * xy + yy * yy + 4);
        const float w0 = seen * 0.03F * n0 * robust_weight(n0 * e * e);
        const float both = seen * robust_weight(n1 * ex * ex + n2 * ey * ey);
        const float w1 = both * n1;
        const float w2 = both * n2;
        const float a11 = w0 * gx * gx + w1 * xx * xx + w2 * xy * xy + damping;
        const float a12 = w0 * gx * gy + w1 * xx * xy + w2 * xy * yy;
        const float a22 = w0 * gy * gy + w1 * xy * xy + w2 * yy * yy + damping;
        const float u = out[U * pitch + x];
        const float v = out[V * pitch + x];
        out[M11 * pitch + x] = a11;
        out[M12 * pitch + x] = a12;
        out[M22 * pitch + x] = a22;
        out[B1 * pitch + x] = a11 * u + a12 * v - (w0 * gx * e + w1 * xx * ex + w2 * xy * ey);
        out[B2 * pitch + x] = a12 * u + a22 * v - (w0 * gy * e + w1 * xy * ex + w2 * yy * ey);
    }
}

/* Makes the links, and inverts M with them. DOWN holds the row above's until then. */
QD_INLINE void linearise_smoothness(const band *self, int y, float *out)
{
    const int pitch = self->pitch;
    const float *u = out + U * pitch;
    const float *v = out + V * pitch;
    const float *u_below = qd_moves(self->flows, row_within(self, y + 1), self->direction, 0);
    const float *v_below = qd_moves(self->flows, row_within(self, y + 1), self->direction, 1);
    const float *links = qd_frame_row(&self->own->links, y);
    const float smoothness = self->how.smoothness;
    const int width = self->width;
    float *sums = out + MEAN * pitch;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const float ux = u[x + 1] - u[x];
        const float vx = v[x + 1] - v[x];
        const float uy = u_below[x] - u[x];
        const float vy = v_below[x] - v[x];
        const float weight = smoothness / sqrtf(ux * ux + vx * vx + uy * uy + vy * vy + 0.0025F);
        sums[x] = out[DOWN * pitch + x] + weight * links[width + x];
        out[RIGHT * pitch + x] = weight * links[x];
        out[DOWN * pitch + x] = weight * links[width + x];
    }
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const float sum = sums[x] + (out[RIGHT * pitch + x - 1] + out[RIGHT * pitch + x]);
        const float a11 = out[M11 * pitch + x] + sum;
        const float a12 = out[M12 * pitch + x];
        const float a22 = out[M22 * pitch + x] + sum;
        const float scale = 1 / (a11 * a22 - a12 * a12);
        out[M11 * pitch + x] = a22 * scale;
        out[M12 * pitch + x] = -a12 * scale;
        out[M22 * pitch + x] = a11 * scale;
    }
}

QD_INLINE void linearise(const band *self, int y)
{
    float *out = scratch_row(self);
    for (int axis = 0; axis < 2; axis++) {
        memcpy(out + axis * self->pitch, qd_moves(self->flows, y, self->direction, axis),
               (size_t)self->width * sizeof *out);
        repeat_ends(out + axis * self->pitch, self->width);
    }
    linearise_data(self, y, out);
    linearise_smoothness(self, y, out);
    for (int plane = 0; plane < MEAN; plane++) {
        const float *whole = out + plane * self->pitch;
        float *even = ring_row(self, y) + plane * self->pitch;
        float *odd = even + self->half;
#pragma omp simd
        for (int i = 0; i < (self->width + 1) / 2; i++) {
            even[i] = whole[2 * i];
            odd[i] = whole[2 * i + 1];
        }
    }
}

/* Updates the row's even pixels, or its odd ones. */
QD_INLINE void relax(const band *self, int y, int is_odd)
{
    const float step = 1.8F;
    const int pitch = self->pitch;
    float *own = ring_row(self, y) + is_odd * self->half;
    const float *left = ring_row(self, y) + (is_odd ? 0 : self->half - 1);
    const float *above = ring_row(self, y - 1) + is_odd * self->half;
    const float *below = ring_row(self, y + 1) + is_odd * self->half;
    const float *up_links = y > self->top ? above + DOWN * pitch : scratch_row(self) + SEEN * pitch;
    const int count = (self->width + !is_odd) / 2;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float to_left = left[RIGHT * pitch + i];
        const float to_right = own[RIGHT * pitch + i];
        const float to_below = own[DOWN * pitch + i];
        const float p = own[B1 * pitch + i] + (to_left * left[i] + to_right * left[i + 1]) +
                        (up_links[i] * above[i] + to_below * below[i]);
        const float q = own[B2 * pitch + i] +
                        (to_left * left[pitch + i] + to_right * left[pitch + i + 1]) +
                        (up_links[i] * above[pitch + i] + to_below * below[pitch + i]);
        const float m12 = own[M12 * pitch + i];
        own[i] += step * (own[M11 * pitch + i] * p + m12 * q - own[i]);
        own[pitch + i] += step * (m12 * p + own[M22 * pitch + i] * q - own[pitch + i]);
    }
}

QD_INLINE void take_median(const band *self, int y, int axis)
{
    const float *r[5];
    for (int i = 0; i < 5; i++)
        r[i] = ring_row(self, y + i - REACH) + axis * self->pitch;
    float *down = scratch_row(self) + CHANGE * self->pitch;
    const int half = self->half;
#pragma omp simd
    for (int i = 0; i < (self->width + 1) / 2; i++) {
        const int j = half + i;
        down[2 * i] = qd_median_of_five(r[0][i], r[1][i], r[2][i], r[3][i], r[4][i]);
        down[2 * i + 1] = qd_median_of_five(r[0][j], r[1][j], r[2][j], r[3][j], r[4][j]);
    }
    repeat_ends(down, self->width);
    float *out = qd_moves(self->refined, y, self->direction, axis);
#pragma omp simd
    for (int x = 0; x < self->width; x++)
        out[x] = qd_median_of_five(down[x - 2], down[x - 1], down[x], down[x + 1], down[x + 2]);
}

/* The rows from the one that is warped to the one that is finished. */
static int lag_of(qd_refinement how)
{
    return REACH + 2 * how.sweeps + REACH;
}

QD_WIDELY_VECTORISED static void run_band(const band *self, int first, int end)
{
    const int lag = lag_of(self->how);
    for (int front = self->top; front < end + lag; front++) {
        if (front < self->bottom)
            warp(self, front);
        int y = front - REACH;
        if (y >= self->top && y < self->bottom)
            linearise(self, y);
        for (int pass = 0; pass < 2 * self->how.sweeps; pass++)
            if (--y >= self->top && y < self->bottom)
                relax(self, y, (y + pass) % 2);
        for (int axis = 0; front - lag >= first && axis < 2; axis++)
            take_median(self, front - lag, axis);
    }
}

static bool refine_band(band self, int first, int end)
{
    const int lag = lag_of(self.how);
    self.width = self.flows->image.width;
    self.top = qd_max(first - lag, 0);
    self.bottom = qd_min(end + lag, self.flows->image.height);
    self.half = qd_divide_up(self.width, 2 * PAD) * PAD + PAD;
    self.pitch = 2 * self.half + PAD;
    self.rows = lag + REACH + 1;
    const size_t size = (size_t)((self.rows + 1) * PLANES * self.pitch) * sizeof(float);
    self.ring = aligned_alloc(PAD * sizeof(float), size);
    if (!self.ring)
        return false;
    memset(self.ring, 0, size);
    run_band(&self, first, end);
    free(self.ring);
    return true;
}

bool qd_refine_cpu(const qd_flow_level pair[2], qd_refinement how, const qd_frame *flows,
                   const qd_frame *refined)
{
    const int height = flows->image.height;
    const int threads = omp_get_max_threads();
    const int bands = qd_min(threads % 2 && threads > 1 ? threads : qd_divide_up(threads, 2),
                             qd_divide_up(height, 2 * lag_of(how)));
    bool done = true;
#pragma omp parallel for reduction(& : done)
    for (int task = 0; task < 2 * bands; task++) {
        const int direction = task % 2;
        done &=
            refine_band((band){&pair[direction], &pair[!direction], flows, refined, direction, how},
                        task / 2 * height / bands, (task / 2 + 1) * height / bands);
    }
    return done;
}
