#include "solvers/potts/paint.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "solvers/potts/passes.h"

/* One read stops a GPU once. In software, the pass that allows it costs more than three reads. */
static void read_labels(qd_lattice *lattice)
{
    const size_t stride = (size_t)qd_plane_stride(lattice);
    if (qd_gl_is_software(lattice->gl) && lattice->samples.data) {
        for (int phase = 0; phase < QD_PHASES; phase++)
            qd_gl_read(lattice->gl, lattice->labels.textures[phase], 0,
                       qd_label_row(lattice, phase, 0), QD_PHASES * stride);
        return;
    }
    qd_lattice_run(lattice, 0,
                   (qd_pass){.shader = "potts/adjoin.frag",
                             .inputs = {QD_ALL_PHASES("labels", lattice->labels)},
                             .target = lattice->all_labels});
    qd_gl_read(lattice->gl, lattice->all_labels, 0, qd_label_row(lattice, 0, 0),
               QD_PHASES * stride);
}

bool qd_lattice_fetch_labels(qd_lattice *lattice)
{
    if (!lattice->gl || lattice->has_fetched_labels)
        return true;
    if (!lattice->labels.data && !qd_lattice_start_labels(lattice))
        return false;
    read_labels(lattice);
    lattice->has_fetched_labels = true;
    return true;
}

int qd_lattice_used_labels(qd_lattice *lattice)
{
    if (!qd_lattice_fetch_labels(lattice))
        return lattice->classes;
    int count = 0;
    for (int k = 0; k < lattice->classes; k++)
        count += memchr(lattice->labels.data, k, qd_planes_size(lattice, &lattice->labels)) != NULL;
    return count;
}

static void draw(const qd_lattice *lattice, const qd_image *palette, const qd_frame *alpha,
                 qd_texture *target)
{
    qd_frame opacity = qd_frame_view(alpha);
    if (opacity.image.data)
        qd_frame_upload(&opacity, lattice->gl, NULL);
    char defines[96];
    snprintf(defines, sizeof defines,
             "#define QUADS %d\n#define INTEGER %d\n#define ALPHA %d\n"
             "#define NEIGHBOUR_COUNT 8\n#define CHUNKED 0\n",
             lattice->quads, target == lattice->label_map, opacity.texture != NULL);
    qd_texture *colours = qd_gl_image(lattice->gl, palette);
    qd_gl_run(lattice->gl,
              &(qd_pass){.shader = "potts/paint.frag",
                         .defines = defines,
                         .inputs = {QD_ALL_PHASES("labels", lattice->labels),
                                    {"palette", colours},
                                    {"alpha", opacity.texture}},
                         .uniforms = {{"alphaChannels",
                                       QD_INTS(alpha->image.channels - 1, palette->channels - 1)}},
                         .target = target});
    qd_gl_release(lattice->gl, colours);
    qd_frame_clear(&opacity);
}

const qd_texture *qd_lattice_label_map(qd_lattice *lattice, const qd_image *palette)
{
    if (!lattice->label_map)
        lattice->label_map =
            qd_gl_texture(lattice->gl, QD_R8UI, lattice->width, lattice->height, 0);
    draw(lattice, palette, &(qd_frame){0}, lattice->label_map);
    return lattice->label_map;
}

static void paint_row(const qd_lattice *lattice, const qd_image *palette, const qd_raster *picture,
                      int row)
{
    const size_t size = qd_pixel_size(palette);
    const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, row, 0);
    const uint8_t *colours = palette->data;
    uint8_t *pixels = qd_raster_place(
        picture, qd_voxel_sum(lattice->origin, qd_voxel_in_row(lattice->extent, 0, row)), 0);
    for (size_t x = 0, width = (size_t)lattice->extent.width; x < width; x++) {
        const uint8_t *colour = colours + QD_IN_ROW(uint8_t, labels, x) * size;
        if (size == 3) /* the usual size, as a constant that the compiler can inline */
            memcpy(pixels + 3 * x, colour, 3);
        else if (size == 1)
            pixels[x] = *colour;
        else
            memcpy(pixels + x * size, colour, size);
    }
}

static bool paint_rows(qd_lattice *lattice, const qd_image *palette, const qd_raster *picture)
{
    if (!qd_lattice_fetch_labels(lattice))
        return false;
#pragma omp parallel for
    for (int row = 0; row < qd_extent_rows(lattice->extent); row++)
        paint_row(lattice, palette, picture, row);
    return true;
}

static qd_status paint_volume(qd_context *context, qd_lattice *lattice, const qd_image *palette,
                              qd_array *array)
{
    qd_raster volume = {lattice->whole, palette->channels, true, .sample = palette->sample};
    QD_TRY(qd_raster_create(context, &volume, array));
    const size_t size = qd_pixel_size(palette);
    const size_t all = size * qd_extent_count(lattice->whole);
    memcpy(volume.data, (const char *)palette->data + QD_VOID * size, size);
    for (size_t done = size; done < all && !qd_same_extent(lattice->extent, lattice->whole);
         done *= 2)
        memcpy(volume.data + done, volume.data, done < all - done ? done : all - done);
    return paint_rows(lattice, palette, &volume) ? QD_OK : qd_out_of_memory(context);
}

qd_status qd_lattice_paint(qd_context *context, qd_lattice *lattice, const qd_image *palette,
                           qd_frame *alpha, qd_value *out)
{
    if (lattice->is_volume)
        return paint_volume(context, lattice, palette, &out->array);
    const qd_image shape = {lattice->width, lattice->height, palette->channels, palette->sample};
    if (!qd_frame_reserve(&out->frame, out->wants_texture ? lattice->gl : NULL, shape))
        return qd_out_of_memory(context);
    if (out->wants_texture) {
        draw(lattice, palette, alpha, out->frame.texture);
        return QD_OK;
    }
    if (alpha->texture)
        QD_TRY(qd_frame_download(context, alpha));
    const qd_raster picture = qd_image_as_raster(&out->frame.image);
    if (!paint_rows(lattice, palette, &picture))
        return qd_out_of_memory(context);
    qd_image_put_alpha(&out->frame.image, &alpha->image);
    return QD_OK;
}

qd_status qd_lattice_paint_numbers(qd_context *context, qd_lattice *lattice, const uint8_t *numbers,
                                   qd_value *out)
{
    uint8_t greys[QD_VOID + 1];
    for (int k = 0; k <= QD_VOID; k++)
        greys[k] = numbers && k < lattice->classes ? numbers[k] : (uint8_t)k;
    const qd_image palette = {QD_VOID + 1, 1, 1, QD_U8, sizeof greys, greys};
    return qd_lattice_paint(context, lattice, &palette, &(qd_frame){0}, out);
}

/* Black, white, and then hues that are the golden angle apart, at three brightnesses in turn. */
static void hue_of(int number, uint8_t rgb[3])
{
    for (int c = 0; c < 3; c++) {
        const double wave = cos(2.39996323 * (number - 2) - 2 * M_PI / 3 * c);
        const double level = (255 - 50 * ((number - 2) % 3)) * qd_clamp(0.55 + 0.7 * wave, 0.1, 1);
        rgb[c] = (uint8_t)(number == QD_VOID ? 128 : number < 2 ? 255 * number : level);
    }
}

qd_status qd_lattice_paint_hues(qd_context *context, qd_lattice *lattice, const uint8_t *numbers,
                                qd_value *out)
{
    uint8_t colours[QD_VOID + 1][3];
    for (int k = 0; k <= QD_VOID; k++)
        hue_of(numbers && k < lattice->classes ? numbers[k] : k, colours[k]);
    const qd_image palette = {QD_VOID + 1, 1, 3, QD_U8, sizeof colours, colours};
    return qd_lattice_paint(context, lattice, &palette, &(qd_frame){0}, out);
}
