#include "solvers/potts/passes.h"

#include <stdio.h>
#include <string.h>

/* One that has no room is left out, and a shader that needs it then fails. */
static void add_input(qd_pass *pass, const char *name, const qd_texture *texture)
{
    int free = 0;
    while (free < QD_MAX_INPUTS && pass->inputs[free].name)
        free++;
    if (texture && free < QD_MAX_INPUTS)
        pass->inputs[free] = (qd_sampler){name, texture};
}

static void add_uniform(qd_pass *pass, const char *name, const void *values)
{
    int free = 0;
    while (free < QD_MAX_UNIFORMS && pass->uniforms[free].name)
        free++;
    if (free < QD_MAX_UNIFORMS)
        pass->uniforms[free] = (qd_uniform){name, values};
}

enum { MOST_CLASS_FLOATS = 4 * ((1 + QD_MAX_COMPONENTS + QD_TRIANGLE) / 4 + 1) };

/* As glsl/potts/samples.glsl reads them: with no unused channels, since uniforms are scarce. */
static void pack_gaussians(const qd_lattice *lattice, float *packed)
{
    const int channels = lattice->samples.count;
    const int triangle = qd_triangle_index(channels, 0);
    const int stride = 4 * qd_divide_up(1 + channels + triangle, 4);
    for (int k = 0; k < (channels > 0 ? lattice->classes : 1); k++, packed += stride) {
        const qd_gaussian *one = &lattice->gaussians[k];
        memset(packed, 0, (size_t)stride * sizeof *packed);
        packed[0] = one->constant;
        memcpy(packed + 1, one->mean, (size_t)channels * sizeof *packed);
        memcpy(packed + 1 + channels, one->whitening, (size_t)triangle * sizeof *packed);
    }
}

void qd_lattice_run(const qd_lattice *lattice, int phase, qd_pass pass)
{
    const int layers = pass.target ? qd_max(pass.target->layers, 1) : 0;
    char defines[384];
    snprintf(
        defines, sizeof defines,
        "#define CLASSES %d\n#define CHANNELS %d\n#define TABLE %d\n#define COARSE %d\n"
        "#define WEIGHTED %d\n#define NEIGHBOUR_COUNT %d\n#define QUADS %d\n#define LAYERS %d\n"
        "#define CHUNKED %d\n%s",
        lattice->classes, lattice->samples.count, lattice->costs.count > 0, lattice->is_coarse,
        lattice->weights.count > 0, lattice->neighbours, lattice->quads,
        qd_min(layers, QD_MAX_TARGET_LAYERS), layers > QD_MAX_TARGET_LAYERS,
        pass.defines ? pass.defines : "");
    pass.defines = defines;
    add_input(&pass, "labels", lattice->labels.textures[phase]);
    add_input(&pass, "samples", lattice->samples.textures[phase]);
    add_input(&pass, "costs", lattice->costs.textures[phase]);
    add_input(&pass, "weights", lattice->weights.textures[phase]);
    add_uniform(&pass, "phase", &phase);
    float gaussians[QD_MAX_CLASSES * MOST_CLASS_FLOATS];
    const int slicing[] = {lattice->slice_pitch, lattice->strip_width / (2 * QD_QUAD)};
    pack_gaussians(lattice, gaussians);
    add_uniform(&pass, "gaussians", gaussians);
    add_uniform(&pass, "slicing", slicing);
    add_uniform(&pass, "volumeWeights", lattice->volume_weights);
    add_uniform(&pass, "firstLayer", &pass.first_layer);
    for (; pass.first_layer < layers; pass.first_layer += QD_MAX_TARGET_LAYERS)
        qd_gl_run(lattice->gl, &pass);
}

void qd_lattice_fill(const qd_lattice *lattice, const qd_planes *planes, qd_pass pass)
{
    for (int phase = 0; phase < QD_PHASES; phase++) {
        pass.target = planes->textures[phase];
        qd_lattice_run(lattice, phase, pass);
    }
}

static int tiles_down(const qd_lattice *lattice)
{
    return qd_divide_up(lattice->rows, QD_TILE_ROWS);
}

qd_texture *qd_lattice_tiles(const qd_lattice *lattice, int layers)
{
    return qd_gl_texture(lattice->gl, QD_RGBA32F, lattice->columns / QD_QUAD,
                         QD_PHASES * tiles_down(lattice), layers);
}

void qd_lattice_sum_tiles(const qd_lattice *lattice, int phase, qd_pass pass)
{
    const int tiles = tiles_down(lattice);
    pass.rows = (qd_rows){phase * tiles, (phase + 1) * tiles};
    pass.fetches = QD_TILE_ROWS * lattice->classes * QD_LABEL_FETCHES;
    qd_lattice_run(lattice, phase, pass);
}

void qd_lattice_relabel(qd_lattice *lattice, int phase, qd_pass pass)
{
    pass.target = lattice->previous.textures[phase];
    pass.fetches = lattice->quads * lattice->classes * QD_LABEL_FETCHES;
    qd_lattice_run(lattice, phase, pass);
    lattice->previous.textures[phase] = lattice->labels.textures[phase];
    lattice->labels.textures[phase] = pass.target;
    lattice->has_fetched_labels = false;
}
