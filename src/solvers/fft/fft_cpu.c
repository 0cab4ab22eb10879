/* The FFT on the CPU. Each lane of a vector is in a transform of its own, so no butterfly has to
 * shuffle. */
#include <omp.h>
#include <stdlib.h>

#include "core/simd.h"
#include "solvers/fft/fft.h"

enum { LANES = QD_FFT_LANES, MOST_RADIX = 5 };

QD_INLINE qd_complex plus(qd_complex a, qd_complex b)
{
    return (qd_complex){a.re + b.re, a.im + b.im};
}

QD_INLINE qd_complex minus(qd_complex a, qd_complex b)
{
    return (qd_complex){a.re - b.re, a.im - b.im};
}

QD_INLINE qd_complex times(qd_complex a, qd_complex b)
{
    return (qd_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

QD_INLINE qd_complex scaled(float factor, qd_complex a)
{
    return (qd_complex){factor * a.re, factor * a.im};
}

QD_INLINE qd_complex over_i(qd_complex a)
{
    return (qd_complex){a.im, -a.re};
}

/* Values k and radix - k of a butterfly are even + odd / i and even - odd / i. */
typedef struct butterfly {
    qd_complex at[MOST_RADIX];
} butterfly;

QD_INLINE butterfly of_three(qd_complex a, qd_complex b, qd_complex c)
{
    const qd_complex even = minus(a, scaled(0.5F, plus(b, c)));
    const qd_complex odd = over_i(scaled(0.8660254038F, minus(b, c)));
    return (butterfly){{plus(a, plus(b, c)), plus(even, odd), minus(even, odd)}};
}

QD_INLINE butterfly of_four(qd_complex a, qd_complex b, qd_complex c, qd_complex d)
{
    const qd_complex even = minus(a, c);
    const qd_complex odd = over_i(minus(b, d));
    return (butterfly){{plus(plus(a, c), plus(b, d)), plus(even, odd),
                        minus(plus(a, c), plus(b, d)), minus(even, odd)}};
}

QD_INLINE butterfly of_five(qd_complex a, qd_complex b, qd_complex c, qd_complex d, qd_complex e)
{
    const float cos1 = 0.3090169944F; /* of one and two fifths of a turn */
    const float cos2 = -0.8090169944F;
    const float sin1 = 0.9510565163F;
    const float sin2 = 0.5877852523F;
    const qd_complex even1 = plus(a, plus(scaled(cos1, plus(b, e)), scaled(cos2, plus(c, d))));
    const qd_complex even2 = plus(a, plus(scaled(cos2, plus(b, e)), scaled(cos1, plus(c, d))));
    const qd_complex odd1 = over_i(plus(scaled(sin1, minus(b, e)), scaled(sin2, minus(c, d))));
    const qd_complex odd2 = over_i(minus(scaled(sin2, minus(b, e)), scaled(sin1, minus(c, d))));
    return (butterfly){{plus(a, plus(plus(b, e), plus(c, d))), plus(even1, odd1), plus(even2, odd2),
                        minus(even2, odd2), minus(even1, odd1)}};
}

QD_INLINE qd_complex lane_of(const qd_fft_lanes *values, int lane)
{
    return (qd_complex){values->re[lane], values->im[lane]};
}

QD_INLINE void set_lane(qd_fft_lanes *values, int lane, qd_complex value)
{
    values->re[lane] = value.re;
    values->im[lane] = value.im;
}

/* Its inputs are `gap` apart, and its outputs `span`. */
QD_INLINE void run_butterfly(int radix, const qd_fft_lanes *restrict from, int gap,
                             const qd_complex *twiddles, qd_fft_lanes *restrict to, int span)
{
    QD_INDEPENDENT_ITERATIONS
#pragma GCC unroll 1
    for (int i = 0; i < LANES; i++) {
        const qd_complex a = lane_of(from, i);
        const qd_complex b = lane_of(from + gap, i);
        const qd_complex c = radix > 2 ? lane_of(from + 2 * gap, i) : a;
        const qd_complex d = radix > 3 ? lane_of(from + 3 * gap, i) : a;
        const butterfly out = radix == 2   ? (butterfly){{plus(a, b), minus(a, b)}}
                              : radix == 3 ? of_three(a, b, c)
                              : radix == 4 ? of_four(a, b, c, d)
                                           : of_five(a, b, c, d, lane_of(from + 4 * gap, i));
        set_lane(to, i, out.at[0]);
#pragma GCC unroll 4
        for (int k = 1; k < radix; k++)
            set_lane(to + k * span, i, times(out.at[k], twiddles[k]));
    }
}

/* `span` is the product of the earlier passes' radices. */
QD_INLINE void run_pass(const qd_fft *self, int radix, int span, const qd_fft_lanes *from,
                        qd_fft_lanes *to)
{
    const int gap = self->padded / radix;
    for (int first = 0; first < gap; first += span) {
        qd_complex twiddles[MOST_RADIX];
        for (int k = 1; k < radix; k++)
            twiddles[k] = self->twiddles[first * k];
        for (int i = 0; i < span; i++)
            run_butterfly(radix, from + first + i, gap, twiddles, to + radix * first + i, span);
    }
}

/* Returns whichever of the two arrays has the result. */
QD_WIDELY_VECTORISED static qd_fft_lanes *run_passes(const qd_fft *self, qd_fft_lanes *front,
                                                     qd_fft_lanes *back)
{
    for (int span = 1, radix; span < self->padded; span *= radix) {
        const int rest = self->padded / span;
        if (rest % 4 == 0)
            run_pass(self, radix = 4, span, front, back);
        else if (rest % 2 == 0)
            run_pass(self, radix = 2, span, front, back);
        else if (rest % 3 == 0)
            run_pass(self, radix = 3, span, front, back);
        else
            run_pass(self, radix = 5, span, front, back);
        qd_fft_lanes *drawn = back;
        back = front;
        front = drawn;
    }
    return front;
}

/* A sign of -1 takes the values' conjugates. */
QD_VECTORISED static void multiply(const qd_fft_lanes *restrict from, float sign,
                                   const qd_complex *restrict factors, int count,
                                   qd_fft_lanes *restrict to)
{
    for (int k = 0; k < count; k++)
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++)
            set_lane(to + k, i,
                     times((qd_complex){from[k].re[i], sign * from[k].im[i]}, factors[k]));
}

void qd_fft_strip(const qd_fft *self, qd_fft_lanes *values, qd_fft_lanes *scratch)
{
    if (!self->chirp) {
        if (run_passes(self, values, scratch) == scratch)
            memcpy(values, scratch, (size_t)self->length * sizeof *values);
        return;
    }
    qd_fft_lanes *second = scratch + self->padded;
    multiply(values, 1, self->chirp, self->length, scratch);
    memset(scratch + self->length, 0, (size_t)(self->padded - self->length) * sizeof *scratch);
    qd_fft_lanes *spectrum = run_passes(self, scratch, second);
    qd_fft_lanes *product = spectrum == scratch ? second : scratch;
    multiply(spectrum, -1, self->filter, self->padded, product);
    multiply(run_passes(self, product, spectrum), -1, self->chirp, self->length, values);
}

/* Interleaving the two halves of a square four times transposes it, and vectorises. The real and
 * imaginary parts go along as two squares whose rows alternate. */
QD_INLINE void interleave(const qd_fft_lanes *restrict from, qd_fft_lanes *restrict to)
{
    for (int row = 0; row < LANES / 2; row++) {
        float re[2 * LANES];
        float im[2 * LANES];
#pragma GCC unroll 1
        for (int i = 0; i < LANES; i++) {
            re[2 * i] = from[row].re[i];
            re[2 * i + 1] = from[row + LANES / 2].re[i];
            im[2 * i] = from[row].im[i];
            im[2 * i + 1] = from[row + LANES / 2].im[i];
        }
        for (int half = 0; half < 2; half++)
#pragma GCC unroll 1
            for (int i = 0; i < LANES; i++)
                set_lane(to + 2 * row + half, i,
                         (qd_complex){re[half * LANES + i], im[half * LANES + i]});
    }
}

/* The rows from `top` on become a strip of the transpose. */
QD_WIDELY_VECTORISED static void gather_rows(const qd_fft_lanes *plane, int width, int height,
                                             int top, qd_fft_lanes *strip)
{
    const int rows = qd_min(LANES, height - top);
    for (int x = 0; x < width; x += LANES) {
        qd_fft_lanes one[LANES];
        qd_fft_lanes other[LANES];
        const qd_fft_lanes *square = plane + qd_fft_place(height, x, top);
        if (rows < LANES) {
            memset(other, 0, sizeof other);
            square = memcpy(other, square, (size_t)rows * sizeof *square);
        }
        interleave(square, one);
        interleave(one, other);
        interleave(other, one);
        interleave(one, x + LANES <= width ? strip + x : other);
        if (x + LANES > width)
            memcpy(strip + x, other, (size_t)(width - x) * sizeof *other);
    }
}

qd_fft_lanes *qd_fft_plane_create(int width, int height)
{
    const size_t squares = (size_t)qd_divide_up(width, LANES) * (size_t)qd_divide_up(height, LANES);
    return aligned_alloc(_Alignof(qd_fft_lanes), squares * sizeof(qd_fft_lanes[LANES]));
}

bool qd_fft_plane_cpu(const qd_fft *across, const qd_fft *down, qd_fft_lanes *plane,
                      qd_fft_lanes *transposed)
{
    const int width = across->length;
    const int height = down->length;
    bool has_memory = true;
#pragma omp parallel if (!omp_in_parallel()) reduction(&& : has_memory)
    {
        qd_fft_lanes *scratch =
            qd_fft_plane_create(LANES, 2 * qd_max(across->padded, down->padded));
        has_memory = scratch != NULL;
#pragma omp for
        for (int x = 0; x < width; x += LANES)
            if (scratch)
                qd_fft_strip(down, plane + qd_fft_place(height, x, 0), scratch);
#pragma omp for
        for (int y = 0; y < height; y += LANES) {
            qd_fft_lanes *strip = transposed + qd_fft_place(width, y, 0);
            gather_rows(plane, width, height, y, strip);
            if (scratch)
                qd_fft_strip(across, strip, scratch);
        }
        free(scratch);
    }
    return has_memory;
}
