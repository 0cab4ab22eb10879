#include "methods/segment/pixels_gl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "solvers/potts/passes.h"

enum { TABLE_WIDTH = 256, SUMMARY_TILE = 8 };

enum { NO_PHASE = -1 };

/* Adds to a pass what glsl/segment/source.glsl needs, as its first two inputs and uniforms. */
static void run(const qd_pixels *pixels, int phase, qd_pass pass)
{
    const float half_scale[2] = {(float)(pixels->channels.offset[0] / 510),
                                 (float)(510 / pixels->channels.scale[0])};
    char defines[96];
    snprintf(defines, sizeof defines, "#define FLOATS %d\n#define START %d\n",
             pixels->thresholds != NULL, phase != NO_PHASE && pixels->start);
    pass.defines = defines;
    pass.inputs[0] = (qd_sampler){"image", pixels->source.texture};
    pass.inputs[1] = (qd_sampler){"thresholds", pixels->thresholds};
    pass.uniforms[0] = (qd_uniform){"channels", &pixels->source.image.channels};
    pass.uniforms[1] = (qd_uniform){"halfScale", half_scale};
    if (phase == NO_PHASE)
        qd_gl_run(pixels->source.gl, &pass);
    else
        qd_lattice_run(&pixels->lattice, phase, pass);
}

qd_pixel_summary qd_pixels_gl_summary(const qd_pixels *pixels)
{
    qd_gl *gl = pixels->source.gl;
    qd_texture *tiles =
        qd_gl_texture(gl, QD_RGBA32F, qd_divide_up(pixels->lattice.width, SUMMARY_TILE),
                      qd_divide_up(pixels->lattice.height, SUMMARY_TILE), 1);
    qd_texture *total = qd_gl_texture(gl, QD_RGBA32F, 1, 1, 0);
    run(pixels, NO_PHASE,
        (qd_pass){.shader = "segment/summary.frag",
                  .uniforms = {[2] = {"tile", QD_INTS(SUMMARY_TILE)}},
                  .target = tiles});
    qd_gl_reduce(gl, tiles, QD_FLOATS(1, 1, 1, 1), total, 0);
    float largest[4] = {0};
    qd_gl_read(gl, total, 0, largest, 0);
    qd_gl_release(gl, total);
    qd_gl_release(gl, tiles);
    return (qd_pixel_summary){-largest[1], largest[0], largest[2] > 0};
}

qd_status qd_pixels_gl_tabulate(qd_context *context, qd_pixels *pixels)
{
    float *least = calloc(QD_SAMPLE_LEVELS, sizeof *least);
    if (!least)
        return qd_out_of_memory(context);
    for (int sample = 1; sample < QD_SAMPLE_LEVELS; sample++) {
        least[sample] =
            (float)((pixels->channels.offset[0] + pixels->channels.scale[0] * (sample - 0.5)) /
                    255);
        if (qd_nearest_sample(&pixels->channels, 0, least[sample] * 255.0) < sample)
            least[sample] = nextafterf(least[sample], INFINITY);
    }
    qd_gl *gl = pixels->source.gl;
    pixels->thresholds = qd_gl_texture(gl, QD_R32F, TABLE_WIDTH, QD_SAMPLE_LEVELS / TABLE_WIDTH, 0);
    qd_gl_upload(gl, pixels->thresholds, 0, least, 0);
    free(least);
    return QD_OK;
}

static void gather(const qd_pixels *pixels, const void *places, int count, void *texels)
{
    const qd_lattice *lattice = &pixels->lattice;
    qd_gl *gl = lattice->gl;
    qd_texture *list = qd_gl_texture(gl, QD_RG32UI, QD_GATHER_STEP, count / QD_GATHER_STEP, 0);
    qd_texture *found = qd_gl_texture(gl, QD_RGBA16, QD_GATHER_STEP, count / QD_GATHER_STEP, 0);
    qd_gl_upload(gl, list, 0, places, 0);
    if (!pixels->source.texture)
        qd_lattice_run(lattice, 0,
                       (qd_pass){.shader = "segment/gather_packed.frag",
                                 .inputs = {QD_ALL_PHASES("labels", lattice->labels),
                                            QD_ALL_PHASES("samples", lattice->samples),
                                            {"places", list}},
                                 .target = found});
    else
        run(pixels, NO_PHASE,
            (qd_pass){.shader = "segment/gather.frag",
                      .inputs = {[2] = {"places", list}},
                      .uniforms = {[2] = {"latticeChannels", &pixels->channels.count}},
                      .target = found});
    qd_gl_read(gl, found, 0, texels, 0);
    qd_gl_release(gl, found);
    qd_gl_release(gl, list);
}

/* The places, and then the texels, take 8 bytes each at the start of the sites' own memory. */
void qd_pixels_gl_gather(const qd_pixels *pixels, const qd_voxel *voxels, int count, qd_site *sites)
{
    char *room = (char *)sites;
    uint16_t texel[4];
    for (int i = 0; i < count; i++) {
        const qd_place place =
            qd_voxel_place(&pixels->lattice, voxels[i].x, voxels[i].y, voxels[i].z);
        memcpy(room + (size_t)i * sizeof place, &place, sizeof place);
    }
    gather(pixels, room, count, room);
    const bool has_failed = qd_gl_status(pixels->lattice.gl) != QD_OK;
    for (int i = count - 1; i >= 0; i--) {
        memcpy(texel, room + (size_t)i * sizeof texel, sizeof texel);
        sites[i] = has_failed ? (qd_site){0} : (qd_site){{texel[0], texel[1], texel[2]}, texel[3]};
    }
}

void qd_pixels_gl_mark_levels(const qd_pixels *pixels, int row_step, bool present[QD_SAMPLE_LEVELS])
{
    qd_gl *gl = pixels->source.gl;
    const int entries = qd_divide_up(QD_SAMPLE_LEVELS, pixels->channels.finest_gap);
    const int rows = entries / TABLE_WIDTH;
    qd_texture *table = qd_gl_texture(gl, QD_R8, TABLE_WIDTH, rows, 0);
    qd_gl_fill(gl, table, 0);
    run(pixels, NO_PHASE,
        (qd_pass){.shader = "segment/levels.frag",
                  .uniforms = {[2] = {"latticeChannels", &pixels->channels.count},
                               {"rowStep", &row_step},
                               {"finestGap", &pixels->channels.finest_gap},
                               {"tableRows", &rows}},
                  .target = table,
                  .points = pixels->channels.count * pixels->lattice.width *
                            qd_divide_up(pixels->lattice.height, row_step)});
    uint8_t marks[QD_SAMPLE_LEVELS] = {0};
    qd_gl_read(gl, table, 0, marks, 0);
    qd_gl_release(gl, table);
    for (int entry = 0; entry < entries; entry++)
        present[entry * pixels->channels.finest_gap] = marks[entry] > 0;
}

void qd_pixels_gl_pack(const qd_pixels *pixels)
{
    const qd_lattice *lattice = &pixels->lattice;
    for (int phase = 0; phase < QD_PHASES; phase++) {
        run(pixels, phase,
            (qd_pass){.shader = "segment/pack_samples.frag",
                      .target = lattice->samples.textures[phase]});
        run(pixels, phase,
            (qd_pass){.shader = "potts/first_labels.frag",
                      .inputs = {[2] = {"start", pixels->start}},
                      .target = lattice->labels.textures[phase]});
    }
}
