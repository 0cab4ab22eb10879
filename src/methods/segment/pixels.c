#include "methods/segment/pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"
#include "core/numeric.h"
#include "methods/segment/pixels_gl.h"

enum { LEVELS = QD_SAMPLE_LEVELS };

static qd_status fill(qd_context *context, qd_pixels *pixels, const qd_raster *values,
                      qd_pixel_choices choices)
{
    qd_lattice *lattice = &pixels->lattice;
    if (pixels->present == 0 && !choices.channels.model)
        return qd_fail(context, QD_ERROR_ARGUMENT, QD_NOTHING_TAKES_PART);
    choices.channels.has_headroom = choices.shading > 0;
    QD_TRY(qd_channels_fill(context, &pixels->channels, values, choices.channels, lattice,
                            pixels->present));
    pixels->gain = qd_even_gain(pixels->present > 0 ? choices.shading : 0, lattice->extent);
    if (pixels->gain.degree == 0)
        return QD_OK;
    pixels->observed = lattice->samples;
    return qd_planes_create(lattice, &lattice->samples, pixels->channels.count, sizeof(uint16_t))
               ? QD_OK
               : qd_out_of_memory(context);
}

qd_status qd_pixels_create(qd_context *context, qd_gl *gl, const qd_presence_rule *rule,
                           qd_pixel_choices choices, qd_pixels *pixels)
{
    if (!qd_lattice_for(rule, true, gl, choices.classes, choices.neighbours, &pixels->lattice,
                        &pixels->present))
        return qd_out_of_memory(context);
    return fill(context, pixels, &rule->values, choices);
}

qd_status qd_pixels_of_texture(qd_context *context, const qd_frame *frame, const qd_raster *kind,
                               qd_pixel_choices choices, qd_pixels *pixels)
{
    const qd_image *image = &frame->image;
    const qd_band_model *model = choices.channels.model;
    qd_frame view = qd_frame_view(frame);
    pixels->lattice = qd_lattice_of_volume(frame->gl, (qd_extent){image->width, image->height, 1},
                                           choices.classes,
                                           choices.neighbours == QD_AUTO ? 8 : choices.neighbours);
    pixels->gain = qd_even_gain(0, pixels->lattice.extent);
    QD_TRY(qd_frame_take(context, &pixels->source, &view));
    const qd_pixel_summary summary = qd_pixels_gl_summary(pixels);
    const bool has_colour = summary.has_colour || (model && model->mixture.channels == 3);
    qd_channels_start(&pixels->channels, kind, has_colour ? 3 : 1);
    if (model)
        QD_TRY(qd_channels_follow(context, &pixels->channels, pixels->channels.count, model));
    if (image->sample != QD_F32)
        return QD_OK;
    qd_channels_set_range(&pixels->channels, summary.low * 255.0, summary.high * 255.0);
    return qd_pixels_gl_tabulate(context, pixels);
}

static void reserve_sample_textures(const qd_lattice *lattice, qd_planes *samples, int channels)
{
    enum { OCTET = 8 };
    samples->count = channels;
    for (int phase = 0; phase < QD_PHASES && !samples->textures[phase]; phase++)
        samples->textures[phase] = qd_gl_texture(lattice->gl, QD_RGBA32UI, lattice->columns / OCTET,
                                                 lattice->rows, channels);
}

void qd_upload_samples(qd_lattice *lattice)
{
    if (!lattice->gl)
        return;
    reserve_sample_textures(lattice, &lattice->samples, lattice->samples.count);
    qd_planes_upload(lattice, &lattice->samples);
    qd_lattice_upload_labels(lattice);
}

void qd_pixels_upload(qd_pixels *pixels)
{
    qd_lattice *lattice = &pixels->lattice;
    qd_planes_move_up(lattice, &lattice->costs);
    if (lattice->gl && pixels->observed.data) {
        reserve_sample_textures(lattice, &pixels->observed, pixels->channels.count);
        qd_planes_upload(lattice, &pixels->observed);
    }
    if (lattice->samples.data) {
        qd_upload_samples(lattice);
        return;
    }
    reserve_sample_textures(lattice, &lattice->samples, pixels->channels.count);
    qd_lattice_upload_labels(lattice);
    qd_pixels_gl_pack(pixels);
}

qd_status qd_pixels_download(qd_context *context, qd_pixels *pixels)
{
    if (pixels->lattice.samples.data)
        return QD_OK;
    qd_frame copy = qd_frame_view(&pixels->source);
    QD_TRY(qd_frame_download(context, &copy));
    const qd_lattice before = pixels->lattice;
    const qd_presence_rule rule = {before.extent, false, qd_image_as_raster(&copy.image),
                                   .nodata = NAN};
    const qd_pixel_choices choices = {before.classes, before.neighbours,
                                      .channels = {.components = QD_AUTO, .has_one_unit = true}};
    const qd_status status = qd_pixels_create(context, before.gl, &rule, choices, pixels);
    qd_frame_clear(&copy);
    return status;
}

void qd_pixels_free(qd_pixels *pixels)
{
    qd_gl_release(pixels->source.gl, pixels->thresholds);
    qd_frame_clear(&pixels->source);
    qd_planes_free(&pixels->lattice, &pixels->observed);
    qd_lattice_free(&pixels->lattice);
    memset(pixels, 0, sizeof *pixels);
}

static const qd_planes *observed_planes(const qd_pixels *pixels)
{
    return pixels->observed.data ? &pixels->observed : &pixels->lattice.samples;
}

/* It fills the site in place: copying one that was just written in parts stalls the processor. */
QD_INLINE void observe(const qd_pixels *pixels, qd_voxel at, qd_site *site)
{
    const qd_lattice *lattice = &pixels->lattice;
    const uint16_t *samples = qd_voxel_value(lattice, observed_planes(pixels), at, 0);
    *site = (qd_site){.takes_part = *qd_voxel_label(lattice, at) != QD_VOID};
    for (int c = 0; c < pixels->channels.count; c++)
        site->samples[c] = samples[c * qd_plane_stride(lattice)];
}

static void divide_by_gain(const qd_pixels *pixels, qd_voxel at, qd_site *site)
{
    const float gain = qd_gain_at(&pixels->gain, at);
    for (int c = 0; c < pixels->channels.count; c++)
        site->samples[c] = qd_corrected_sample(site->samples[c], qd_zero_sample(pixels, c), gain);
}

qd_site qd_pixels_observed(const qd_pixels *pixels, qd_voxel at)
{
    qd_site site;
    observe(pixels, at, &site);
    return site;
}

qd_site qd_pixels_site(const qd_pixels *pixels, qd_voxel at)
{
    qd_site site = qd_pixels_observed(pixels, at);
    if (pixels->gain.degree > 0)
        divide_by_gain(pixels, at, &site);
    return site;
}

void qd_pixels_gather(const qd_pixels *pixels, const qd_voxel *voxels, int count, qd_site *sites)
{
    if (!pixels->lattice.samples.data) {
        qd_pixels_gl_gather(pixels, voxels, count, sites);
        return;
    }
#pragma omp parallel for if (count > 4 * QD_DRAWS)
    for (int i = 0; i < count; i++) {
        observe(pixels, voxels[i], &sites[i]);
        if (pixels->gain.degree > 0)
            divide_by_gain(pixels, voxels[i], &sites[i]);
    }
}

void qd_pixels_draw(const qd_pixels *pixels, qd_random *random, qd_site sites[QD_DRAWS])
{
    const qd_lattice *lattice = &pixels->lattice;
    qd_voxel voxels[QD_DRAWS];
    const int count = qd_lattice_draw(lattice, lattice->extent.depth > 1 ? pixels->present : 0,
                                      random, QD_DRAWS, voxels);
    for (int i = count; i < QD_DRAWS; i++)
        voxels[i] = voxels[i - count];
    qd_pixels_gather(pixels, voxels, QD_DRAWS, sites);
}

/* Of the channels from `first` to before `end`. */
static void mark_levels(const qd_pixels *pixels, int first, int end, int row, bool *present)
{
    const qd_lattice *lattice = &pixels->lattice;
    for (int phase = 0; phase < QD_PHASES; phase++) {
        const uint8_t *labels = qd_label_row(lattice, phase, row);
        for (int c = first; c < end; c++) {
            const uint16_t *samples = qd_plane_row(lattice, observed_planes(pixels), phase, c, row);
            for (int x = 0; x < lattice->columns; x++)
                if (labels[x] != QD_VOID)
                    present[samples[x]] = true;
        }
    }
}

static int smallest_gap(const bool *present, int *count)
{
    int gap = LEVELS;
    *count = 0;
    for (int level = 0, previous = -LEVELS; level < LEVELS; level++) {
        if (!present[level])
            continue;
        gap = qd_min(gap, level - previous);
        previous = level;
        ++*count;
    }
    return gap;
}

static int level_gap(const qd_pixels *pixels, int first, int end)
{
    const int finest = pixels->channels.finest_gap;
    enum { SWEEPS = 32, FEW_LEVELS = 16 };
    bool present[LEVELS] = {false};
    int gap = LEVELS;
    int count = 0;
    /* A photo shows the finest gap that it can have within the first sweep of rows. */
    const int sweeps =
        pixels->lattice.samples.data ? SWEEPS : 2; /* a texture's second has all the rows */
    for (int sweep = 0; sweep < sweeps && gap > finest; sweep++) {
        if (!pixels->lattice.samples.data)
            qd_pixels_gl_mark_levels(pixels, sweep == 0 ? SWEEPS : 1, present);
        for (int y = sweep; pixels->lattice.samples.data && y < pixels->lattice.rows; y += SWEEPS)
            mark_levels(pixels, first, end, y, present);
        gap = smallest_gap(present, &count);
    }
    /* The few colours of a drawing are exact, however far apart they are. */
    if (count < FEW_LEVELS)
        gap = qd_min(qd_max(gap / FEW_LEVELS, finest), QD_BYTE_LEVEL);
    return gap;
}

void qd_pixels_level_steps(const qd_pixels *pixels, double steps[QD_MAX_COMPONENTS])
{
    const qd_channels *channels = &pixels->channels;
    const int shared = channels->are_alike ? level_gap(pixels, 0, channels->count) : 0;
    for (int c = 0; c < channels->count; c++)
        steps[c] = channels->scale[c] * (shared > 0 ? shared : level_gap(pixels, c, c + 1));
}
