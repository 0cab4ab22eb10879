/* Estimation's steps as shader passes. */
#include <stdio.h>

#include "methods/segment/moments.h"
#include "methods/segment/steps.h"
#include "solvers/potts/paint.h"
#include "solvers/potts/passes.h"

static void nearest(qd_lattice *lattice)
{
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_relabel(lattice, phase, (qd_pass){.shader = "segment/kmeans.frag"});
}

static void sum_tiles(qd_lattice *lattice, bool products, qd_moments *moments)
{
    enum { MAX_TILES_DOWN = 128, MIN_TILE_ROWS = 4 };
    const int classes = lattice->classes;
    const int tile_rows = qd_max(MIN_TILE_ROWS, qd_divide_up(lattice->rows, MAX_TILES_DOWN));
    const int texels = QD_PHASES * tile_rows * QD_BLOCK / (QD_QUAD * lattice->quads);
    const int channels = lattice->samples.count;
    const int terms = 1 + channels + (products ? qd_triangle_index(channels, 0) : 0);
    qd_texture *tiles =
        qd_gl_texture(lattice->gl, QD_RGBA32F, lattice->columns / QD_BLOCK,
                      qd_divide_up(lattice->rows, tile_rows) * classes, qd_divide_up(terms, 4));
    qd_lattice_run(lattice, 0,
                   (qd_pass){.shader = "segment/moments.frag",
                             .defines = products ? "#define PRODUCTS 1\n" : "#define PRODUCTS 0\n",
                             .inputs = {QD_ALL_PHASES("labels", lattice->labels),
                                        QD_ALL_PHASES("samples", lattice->samples)},
                             .uniforms = {{"tileRows", &tile_rows}},
                             .target = tiles,
                             .fetches = texels * (1 + 2 * lattice->samples.count)});
    double sums[((1 + QD_MAX_COMPONENTS + QD_TRIANGLE) / 4 + 1) * QD_MAX_CLASSES][4] = {{0}};
    qd_gl_sum(lattice->gl, tiles, classes, sums[0]);
    qd_gl_release(lattice->gl, tiles);
    for (int k = 0; k < classes; k++) {
        moments[k] = (qd_moments){sums[k][0]};
        for (int i = 1; i < terms; i++)
            *(i <= channels ? &moments[k].sums[i - 1] : &moments[k].products[i - 1 - channels]) =
                sums[i / 4 * classes + k][i % 4];
    }
}

static void sum_read_labels(qd_lattice *lattice, bool products, qd_moments *moments)
{
    qd_lattice_fetch_labels(lattice); /* they have their memory already */
    /* Threads spin on after their work, on the cores that a software renderer needs. */
    const bool is_threaded =
        !qd_gl_is_software(lattice->gl) || lattice->width * lattice->height > 1 << 21;
    qd_sum_moments(lattice, lattice->gaussians, products, is_threaded, moments);
}

static void correct(qd_pixels *pixels)
{
    const qd_lattice *lattice = &pixels->lattice;
    const qd_gain *gain = &pixels->gain;
    const bool has_slices = lattice->extent.depth > 1;
    const int stacking[] = {lattice->strip_width, lattice->strip_slices,
                            has_slices ? lattice->slice_pitch : 2 * lattice->rows};
    float coefficients[QD_MAX_TERMS];
    float zeros[QD_MAX_COMPONENTS];
    char defines[64];
    for (int term = 0; term < QD_MAX_TERMS; term++)
        coefficients[term] = (float)gain->coefficients[term];
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        zeros[c] = qd_zero_sample(pixels, c);
    snprintf(defines, sizeof defines, "#define DEGREE %d\n#define Z_DEGREE %d\n", gain->degree,
             has_slices ? gain->degree : 0);
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_run(lattice, phase,
                       (qd_pass){.shader = "segment/correct.frag",
                                 .defines = defines,
                                 .inputs = {{"observed", pixels->observed.textures[phase]}},
                                 .uniforms = {{"coefficients", coefficients},
                                              {"zeros", zeros},
                                              {"extent", &lattice->extent},
                                              {"stacking", stacking}},
                                 .target = lattice->samples.textures[phase]});
}

static void correct_and_read(qd_pixels *pixels)
{
    correct(pixels);
    qd_planes_download(&pixels->lattice, &pixels->lattice.samples);
}

const qd_segment_steps qd_segment_gl_steps = {nearest, sum_tiles, correct};
const qd_segment_steps qd_segment_readback_steps = {nearest, sum_read_labels, correct_and_read};
