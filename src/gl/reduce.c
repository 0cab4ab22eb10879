/* Reduction: passes fold tiles of texels until few enough are left to read back. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "gl/engine.h"

enum {
    TILE = 8,        /* the side of the tile that common/reduce.frag folds */
    FEW_TEXELS = 256 /* in a band: another pass would cost more than reading them */
};

/* The result has one layer, with the bands of all the input's layers one below the other. */
static qd_texture *fold(qd_gl *gl, const qd_texture *texture, int bands, bool largest)
{
    const int band_rows = texture->height / bands;
    qd_texture *folded = qd_gl_texture(gl, QD_RGBA32F, qd_divide_up(texture->width, TILE),
                                       qd_divide_up(band_rows, TILE) * bands * texture->layers, 1);
    qd_gl_run(gl, &(qd_pass){.shader = "common/reduce.frag",
                             .inputs = {{"terms", texture}},
                             .uniforms = {{"bands", &bands},
                                          {"bandRows", &band_rows},
                                          {"largest", QD_INTS(largest)}},
                             .target = folded});
    return folded;
}

static void finish_on_cpu(qd_gl *gl, qd_texture *texture, int bands, bool largest, double *sums)
{
    const size_t band_values = 4 * (size_t)texture->width * (size_t)(texture->height / bands);
    float *values = calloc((size_t)bands * band_values, sizeof *values);
    if (!values) {
        qd_gl_fail(gl, QD_ERROR_MEMORY, "out of memory");
        return;
    }
    qd_gl_read(gl, texture, 0, values, 0);
    for (size_t band = 0; band < (size_t)bands; band++)
        for (size_t i = 0; i < band_values; i++) {
            double *total = &sums[4 * band + i % 4];
            const double value = values[band * band_values + i];
            *total = largest ? fmax(*total, value) : *total + value;
        }
    free(values);
}

static void reduce(qd_gl *gl, qd_texture *texture, int bands, bool largest, double *sums)
{
    if (gl->status != QD_OK)
        return;
    const int all_bands = bands * texture->layers;
    memset(sums, 0, 4 * (size_t)all_bands * sizeof *sums);
    qd_texture *rest = fold(gl, texture, bands, largest);
    while (rest && rest->width * (rest->height / all_bands) > FEW_TEXELS) {
        qd_texture *folded = fold(gl, rest, all_bands, largest);
        qd_gl_release(gl, rest);
        rest = folded;
    }
    if (rest)
        finish_on_cpu(gl, rest, all_bands, largest, sums);
    qd_gl_release(gl, rest);
}

void qd_gl_sum(qd_gl *gl, qd_texture *texture, int bands, double *sums)
{
    reduce(gl, texture, bands, false, sums);
}

void qd_gl_max(qd_gl *gl, qd_texture *texture, int bands, double *largest)
{
    reduce(gl, texture, bands, true, largest);
}
