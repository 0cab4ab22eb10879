/* The FFT in shaders. A fragment makes one output of a butterfly. The table has a row for each
 * pass, with each output's twiddle and first input, so that shaders divide no integers. */
#include <stdlib.h>

#include "solvers/fft/fft.h"

enum { MOST_RADIX = 10 };

/* The table's rows. */
enum { CHIRP, FILTER, FIRST_PASS };

/* `span` is the product of the earlier passes' radices. */
static int radix_after(const qd_fft *self, int span)
{
    int radix = MOST_RADIX;
    while (self->padded / span % radix != 0)
        radix--;
    return radix;
}

static void tabulate_pass(const qd_fft *self, int span, int width, float (*row)[4])
{
    const int merged = span * radix_after(self, span);
    for (int x = 0; x < width; x++) {
        const int k = x % self->padded;
        const int first_input = x - k + k / merged * span + k % span;
        const qd_complex twiddle = self->twiddles[k % merged * (self->padded / merged)];
        row[x][0] = twiddle.re;
        row[x][1] = twiddle.im;
        row[x][2] = (float)first_input;
    }
}

bool qd_fft_upload(qd_fft *self, int repeats)
{
    const int width = self->padded * repeats;
    int rows = FIRST_PASS;
    for (int span = 1; span < self->padded; span *= radix_after(self, span))
        rows++;
    float(*table)[4] = calloc((size_t)width * (size_t)rows, sizeof *table);
    if (!table)
        return false;
    for (int k = 0; self->chirp && k < self->padded; k++) {
        table[CHIRP * width + k][0] = self->chirp[k].re;
        table[CHIRP * width + k][1] = self->chirp[k].im;
        table[FILTER * width + k][0] = self->filter[k].re;
        table[FILTER * width + k][1] = self->filter[k].im;
    }
    for (int row = FIRST_PASS, span = 1; row < rows; row++, span *= radix_after(self, span))
        tabulate_pass(self, span, width, table + row * width);
    self->table = qd_gl_texture(self->gl, QD_RGBA32F, width, rows, 0);
    qd_gl_upload(self->gl, self->table, 0, table, 0);
    free(table);
    return true;
}

static void run_passes(const qd_fft *self, const int axis[2], qd_texture **plane)
{
    if (!*plane)
        return;
    qd_pingpong pair = {*plane,
                        qd_gl_texture(self->gl, QD_RGBA32F, (*plane)->width, (*plane)->height, 0)};
    for (int row = FIRST_PASS, span = 1; span < self->padded; row++) {
        const int radix = radix_after(self, span);
        qd_gl_run(self->gl, &(qd_pass){.shader = "fft/butterfly.frag",
                                       .inputs = {{"values", pair.front}, {"table", self->table}},
                                       .uniforms = {{"axis", axis},
                                                    {"row", &row},
                                                    {"radix", &radix},
                                                    {"gap", QD_INTS(self->padded / radix)}},
                                       .target = pair.back});
        qd_swap(&pair);
        span *= radix;
    }
    qd_gl_release(self->gl, pair.back);
    *plane = pair.front;
}

/* By a row of the table, into a plane of that length. A sign of -1 takes the conjugates. */
static void multiply(const qd_fft *self, const int axis[2], float sign, int row, int length,
                     qd_texture **plane)
{
    if (!*plane)
        return;
    qd_texture *product = qd_gl_texture(self->gl, QD_RGBA32F, axis[0] ? length : (*plane)->width,
                                        axis[1] ? length : (*plane)->height, 0);
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "fft/multiply.frag",
                         .inputs = {{"values", *plane}, {"table", self->table}},
                         .uniforms = {{"axis", axis}, {"row", &row}, {"imaginarySign", &sign}},
                         .target = product});
    qd_gl_release(self->gl, *plane);
    *plane = product;
}

static void transform(const qd_fft *self, const int axis[2], qd_texture **plane)
{
    if (self->chirp) {
        multiply(self, axis, 1, CHIRP, self->padded, plane);
        run_passes(self, axis, plane);
        multiply(self, axis, -1, FILTER, self->padded, plane);
    }
    run_passes(self, axis, plane);
    if (self->chirp)
        multiply(self, axis, -1, CHIRP, self->length, plane);
}

void qd_fft_plane_gl(const qd_fft *across, const qd_fft *down, qd_texture **plane)
{
    transform(across, QD_INTS(1, 0), plane);
    transform(down, QD_INTS(0, 1), plane);
}
