/* Plans of the fast Fourier transform.
 *
 * A length whose prime factors are 2, 3 and 5 takes Stockham's passes, which go back and forth
 * between two arrays and need no reordering. Any other is Bluestein's convolution, by two
 * transforms of such a length:
 *
 *     X = c ((c x) * conj c)    with the chirp c[k] = exp(-pi i k^2 / n)
 *
 * All sines and cosines are computed here, in double: a GPU's own are too coarse. */
#include "solvers/fft/fft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int qd_fft_fast_length(int least)
{
    for (int length = least;; length++) {
        int rest = length;
        for (int factor = 2; factor <= 5; factor++)
            while (rest % factor == 0)
                rest /= factor;
        if (rest == 1)
            return length;
    }
}

static qd_complex root_of_unity(int64_t power, int64_t order)
{
    const double angle = -2 * M_PI * (double)(power % order) / (double)order;
    return (qd_complex){(float)cos(angle), (float)sin(angle)};
}

/* The filter is the conjugate of the transform of conj c, with the scale of the inverse in it. */
static bool plan_convolution(qd_fft *self)
{
    const int padded = self->padded;
    self->chirp = calloc((size_t)padded, sizeof *self->chirp);
    self->filter = calloc((size_t)padded, sizeof *self->filter);
    qd_fft_lanes *values = qd_fft_plane_create(QD_FFT_LANES, 3 * padded);
    const bool has_memory = self->chirp && self->filter && values;
    if (has_memory) {
        memset(values, 0, (size_t)padded * sizeof *values);
        for (int k = 0; k < self->length; k++) {
            self->chirp[k] = root_of_unity((int64_t)k * k, 2 * self->length);
            values[k] = (qd_fft_lanes){{self->chirp[k].re}, {-self->chirp[k].im}};
            values[(padded - k) % padded] = values[k];
        }
        qd_fft_strip(&(qd_fft){padded, padded, self->twiddles}, values, values + padded);
        for (int k = 0; k < padded; k++)
            self->filter[k] =
                (qd_complex){values[k].re[0] / (float)padded, -values[k].im[0] / (float)padded};
    }
    free(values);
    return has_memory;
}

bool qd_fft_create(qd_fft *self, qd_gl *gl, int length, int repeats)
{
    const bool is_fast = qd_fft_fast_length(length) == length;
    *self = (qd_fft){length, is_fast ? length : qd_fft_fast_length(2 * length - 1), .gl = gl};
    self->twiddles = calloc((size_t)self->padded, sizeof *self->twiddles);
    if (!self->twiddles)
        return false;
    for (int k = 0; k < self->padded; k++)
        self->twiddles[k] = root_of_unity(k, self->padded);
    return (is_fast || plan_convolution(self)) && (!gl || qd_fft_upload(self, repeats));
}

void qd_fft_free(qd_fft *self)
{
    if (self->gl)
        qd_gl_release(self->gl, self->table);
    free(self->twiddles);
    free(self->chirp);
    free(self->filter);
    *self = (qd_fft){0};
}
