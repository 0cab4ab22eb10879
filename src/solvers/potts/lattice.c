#include "solvers/potts/lattice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "solvers/potts/passes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the shaders unpack little-endian texels");

qd_lattice qd_lattice_of(qd_gl *gl, int width, int height, int classes, int neighbours)
{
    return (qd_lattice){gl,
                        width,
                        height,
                        .columns = qd_divide_up(width, 2 * QD_SPAN) * QD_SPAN,
                        .rows = qd_divide_up(height, 2),
                        .classes = classes,
                        .neighbours = neighbours,
                        .extent = {width, height, 1},
                        .whole = {width, height, 1},
                        .strip_slices = 1,
                        .strip_width = qd_divide_up(width, 2 * QD_SPAN) * 2 * QD_SPAN,
                        .margin = 1,
                        .axis_weight = 1,
                        .diagonal_weight = (float)(neighbours == 8),
                        .quads = gl && qd_gl_packs_densely(gl) ? QD_BLOCK / QD_QUAD : 1};
}

qd_lattice qd_lattice_of_volume(qd_gl *gl, qd_extent extent, int classes, int neighbours)
{
    if (extent.depth == 1)
        return qd_lattice_of(gl, extent.width, extent.height, classes,
                             neighbours == 6 ? 4 : neighbours);
    const int pitch = (extent.height + 1) | 1;
    /* A strip has an even number of slices, so that the phases take turns from one to the next. */
    const int pairs = qd_divide_up(extent.depth, 2);
    const int strips = gl ? qd_divide_up(pairs, qd_max(qd_gl_max_side(gl) / pitch, 1)) : 1;
    const int slices = 2 * qd_divide_up(pairs, strips);
    const int width = qd_divide_up(extent.width + (strips > 1), 2 * QD_SPAN) * 2 * QD_SPAN;
    qd_lattice made = qd_lattice_of(gl, strips * width, slices * pitch, classes, neighbours);
    made.extent = made.whole = extent;
    made.slice_pitch = pitch;
    made.strip_slices = slices;
    made.strip_width = width;
    made.margin = neighbours == 6 && !gl ? pitch / 2 + 1 : 1;
    qd_lattice_set_spacing(&made, (const double[]){1, 1, 1});
    return made;
}

void qd_lattice_set_spacing(qd_lattice *lattice, const double sides[3])
{
    for (int axis = 0; axis < 3; axis++)
        lattice->volume_weights[axis] =
            (float)(fmin(fmin(sides[0], sides[1]), sides[2]) / sides[axis]);
}

void qd_planes_free(const qd_lattice *lattice, qd_planes *planes)
{
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_gl_release(lattice->gl, planes->textures[phase]);
    qd_gl_release(lattice->gl, planes->spare);
    if (planes->is_brief)
        qd_drop_pages(planes->data, qd_planes_size(lattice, planes));
    free(planes->data);
    *planes = (qd_planes){0};
}

void qd_lattice_free(qd_lattice *lattice)
{
    qd_planes *planes[] = {&lattice->samples,    &lattice->costs,    &lattice->weights,
                           &lattice->labels,     &lattice->previous, &lattice->saved,
                           &lattice->remembered, &lattice->beliefs};
    for (int i = 0; i < QD_COUNT(planes); i++)
        qd_planes_free(lattice, planes[i]);
    qd_texture *textures[] = {lattice->noise_texture, lattice->tile_sums, lattice->changes_gl,
                              lattice->all_labels, lattice->label_map};
    for (int i = 0; i < QD_COUNT(textures); i++)
        qd_gl_release(lattice->gl, textures[i]);
    qd_gl_release_pingpong(lattice->gl, &lattice->block_sums);
    free(lattice->row_sums);
    *lattice = (qd_lattice){0};
}

bool qd_planes_create(const qd_lattice *lattice, qd_planes *planes, int count, size_t value_size)
{
    planes->count = count;
    planes->value_size = value_size;
    planes->data = qd_large_array(qd_planes_size(lattice, planes), 1);
    return planes->data;
}

bool qd_planes_reserve(const qd_lattice *lattice, qd_planes *planes, int count, size_t value_size)
{
    if (!lattice->gl)
        return qd_planes_create(lattice, planes, count, value_size);
    planes->count = count;
    planes->value_size = value_size;
    for (int phase = 0; phase < QD_PHASES; phase++)
        planes->textures[phase] = qd_gl_texture(
            lattice->gl, value_size == sizeof(float) ? QD_RGBA32F : QD_RGBA32UI,
            lattice->columns / QD_QUAD, lattice->rows, qd_divide_up(count * (int)value_size, 4));
    return true;
}

bool qd_planes_reserve_briefly(const qd_lattice *lattice, qd_planes *planes, int count,
                               size_t value_size)
{
    const bool has_memory = qd_planes_reserve(lattice, planes, count, value_size);
    planes->is_brief = true;
    qd_drop_pages(planes->data, qd_planes_size(lattice, planes));
    return has_memory;
}

void qd_planes_add_spare(const qd_lattice *lattice, qd_planes *planes)
{
    const qd_texture *like = planes->textures[0];
    if (like)
        planes->spare =
            qd_gl_texture(lattice->gl, like->format, like->width, like->height, like->layers);
}

void qd_planes_upload(const qd_lattice *lattice, const qd_planes *planes)
{
    const size_t stride = (size_t)qd_row_stride(lattice, planes) * planes->value_size;
    for (int phase = 0; phase < QD_PHASES; phase++)
        for (int plane = 0; plane < planes->count; plane++)
            qd_gl_upload(lattice->gl, planes->textures[phase], plane,
                         qd_plane_row(lattice, planes, phase, plane, 0), stride);
}

void qd_planes_download(const qd_lattice *lattice, const qd_planes *planes)
{
    const size_t stride = (size_t)qd_row_stride(lattice, planes) * planes->value_size;
    for (int phase = 0; phase < QD_PHASES; phase++)
        for (int plane = 0; plane < planes->count; plane++)
            qd_gl_read(lattice->gl, planes->textures[phase], plane,
                       qd_plane_row(lattice, planes, phase, plane, 0), stride);
}

void qd_planes_move_up(const qd_lattice *lattice, qd_planes *planes)
{
    if (!lattice->gl || !planes->data)
        return;
    qd_planes_reserve(lattice, planes, planes->count, sizeof(float));
    qd_planes_upload(lattice, planes);
    qd_planes_free_memory(lattice, planes);
}

void qd_planes_free_memory(const qd_lattice *lattice, qd_planes *planes)
{
    qd_drop_pages(planes->data, qd_planes_size(lattice, planes));
    free(planes->data);
    planes->data = NULL;
}

bool qd_lattice_start_labels(qd_lattice *lattice)
{
    if (!lattice->labels.data && !qd_planes_create(lattice, &lattice->labels, 1, 1))
        return false;
    memset(lattice->labels.data, QD_VOID, qd_planes_size(lattice, &lattice->labels));
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++) {
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
        memset(labels.halves[0], 0, (size_t)(lattice->extent.width + 1) / 2);
        memset(labels.halves[1], 0, (size_t)lattice->extent.width / 2);
    }
    return true;
}

static qd_texture *label_texture(const qd_lattice *lattice, int sites)
{
    return qd_gl_texture(lattice->gl, lattice->quads == 1 ? QD_R32UI : QD_RGBA32UI,
                         sites / (QD_QUAD * lattice->quads), lattice->rows, 0);
}

static bool reserve_labels(const qd_lattice *lattice, qd_planes *labels)
{
    for (int phase = 0; lattice->gl && phase < QD_PHASES; phase++)
        labels->textures[phase] = label_texture(lattice, lattice->columns);
    return lattice->gl || qd_planes_reserve(lattice, labels, 1, 1);
}

void qd_lattice_upload_labels(qd_lattice *lattice)
{
    if (!lattice->gl)
        return;
    if (!lattice->labels.textures[0])
        reserve_labels(lattice, &lattice->labels);
    lattice->has_fetched_labels = false;
    if (lattice->labels.data)
        qd_planes_upload(lattice, &lattice->labels);
}

static void open_gl(qd_lattice *lattice, const qd_noise *noise)
{
    qd_gl *gl = lattice->gl;
    const int quads = lattice->columns / QD_QUAD;
    lattice->all_labels = label_texture(lattice, QD_PHASES * (int)qd_plane_stride(lattice));
    lattice->block_sums = qd_gl_pingpong(gl, QD_RGBA32F, quads / lattice->quads, lattice->rows, 1);
    lattice->tile_sums = qd_lattice_tiles(lattice, qd_divide_up(lattice->classes, 4));
    lattice->changes_gl = qd_gl_texture(gl, QD_RGBA32F, 1, QD_MAX_ICM_BATCH, 0);
    qd_gl_fill(gl, lattice->changes_gl, 0);
    if (noise)
        lattice->noise_texture = qd_gl_noise(gl, noise);
}

bool qd_lattice_open(qd_lattice *lattice, const qd_noise *noise)
{
    lattice->noise = noise;
    if (lattice->gl)
        open_gl(lattice, noise);
    else
        lattice->row_sums =
            calloc((size_t)lattice->rows * (size_t)qd_max(lattice->classes, 3), sizeof(double));
    return (lattice->gl || lattice->row_sums) && reserve_labels(lattice, &lattice->previous) &&
           reserve_labels(lattice, &lattice->saved);
}

static void copy_labels(const qd_lattice *lattice, const qd_planes *from, const qd_planes *to)
{
    for (int phase = 0; lattice->gl && phase < QD_PHASES; phase++)
        qd_gl_copy(lattice->gl, from->textures[phase], to->textures[phase],
                   (qd_rows){0, lattice->rows});
    if (!lattice->gl)
        memcpy(to->data, from->data, qd_planes_size(lattice, from));
}

void qd_lattice_save(qd_lattice *lattice)
{
    copy_labels(lattice, &lattice->labels, &lattice->saved);
}

void qd_lattice_restore(qd_lattice *lattice)
{
    copy_labels(lattice, &lattice->saved, &lattice->labels);
    lattice->has_fetched_labels = false;
}

bool qd_lattice_remember(qd_lattice *lattice)
{
    if (!reserve_labels(lattice, &lattice->remembered))
        return false;
    copy_labels(lattice, &lattice->labels, &lattice->remembered);
    return true;
}
