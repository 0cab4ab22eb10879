/* The discrete Fourier transform of any size, with NumPy's sign and scale:
 *
 *     X[k] = sum over j of x[j] exp(-2 pi i j k / n)
 *
 * There is no inverse, since that is the conjugate of the transform of the conjugate, over n. */
#ifndef QD_SOLVERS_FFT_FFT_H
#define QD_SOLVERS_FFT_FFT_H

#include "core/numeric.h"
#include "gl/gl.h"

typedef struct qd_complex {
    float re, im;
} qd_complex;

/* The plan for one length. It starts zeroed. */
typedef struct qd_fft {
    int length;
    int padded;           /* the length that the passes transform: more, with Bluestein's method */
    qd_complex *twiddles; /* exp(-2 pi i k / padded) */
    qd_complex *chirp, *filter; /* of Bluestein's method, both of the padded length; or NULL */
    qd_gl *gl;                  /* or NULL */
    qd_texture *table;
} qd_fft;

/* The least length from `least` up that needs no padding. */
int qd_fft_fast_length(int least);

/* On OpenGL it serves up to `repeats` transforms that lie end to end, if the length is a fast one.
 * False when out of memory. Free it in any case. */
bool qd_fft_create(qd_fft *self, qd_gl *gl, int length, int repeats);
void qd_fft_free(qd_fft *self);

/* ---- In shaders ----------------------------------------------------------------------------- */

bool qd_fft_upload(qd_fft *self, int repeats);

/* Replaces a QD_RGBA32F texture, which has two complex numbers in a texel, by its transform. */
void qd_fft_plane_gl(const qd_fft *across, const qd_fft *down, qd_texture **plane);

/* ---- On the CPU ----------------------------------------------------------------------------- */

enum { QD_FFT_LANES = 16 };

/* One value of each of several transforms, which the processor works on at once. */
typedef struct qd_fft_lanes {
    _Alignas(64) float re[QD_FFT_LANES];
    float im[QD_FFT_LANES];
} qd_fft_lanes;

/* A plane is stored in strips of QD_FFT_LANES columns. This is the place of that column's strip in
 * row y. */
static inline size_t qd_fft_place(int height, int x, int y)
{
    return (size_t)(x / QD_FFT_LANES) * (size_t)height + (size_t)y;
}

/* With undefined values, and room for its transpose too; or NULL. Free it with free(). */
qd_fft_lanes *qd_fft_plane_create(int width, int height);

/* Transforms the first `length` values in place. There is scratch room for twice `padded`. */
void qd_fft_strip(const qd_fft *self, qd_fft_lanes *values, qd_fft_lanes *scratch);

/* Gives the transpose of the transform, and overwrites `plane`. False when out of memory. */
bool qd_fft_plane_cpu(const qd_fft *across, const qd_fft *down, qd_fft_lanes *plane,
                      qd_fft_lanes *transposed);

#endif
