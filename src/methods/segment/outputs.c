#include "methods/segment/outputs.h"

#include <math.h>

#include "solvers/potts/paint.h"

static double brightness(const qd_segmentation *self, int k)
{
    const double *mean = self->classes.model.classes[k].mean;
    return self->classes.model.channels == 3 && self->pixels.channels.projection.bands == 0
               ? qd_luma(mean[0], mean[1], mean[2])
               : mean[0];
}

static int darker_classes(const qd_segmentation *self, int k)
{
    int count = 0;
    for (int other = 0; other < self->classes.model.count; other++) {
        const double gap = brightness(self, k) - brightness(self, other);
        count += !self->classes.empty[other] && (gap > 0 || (gap == 0 && other < k));
    }
    return count;
}

qd_numbering qd_segmentation_numbering(const qd_segmentation *self)
{
    const bool keeps_order = self->model_given || self->start.classes > 0;
    qd_numbering made = {0};
    memset(made.numbers, QD_NO_LABEL, sizeof made.numbers);
    for (int k = 0; k < self->classes.model.count; k++) {
        if (self->classes.empty[k] && !keeps_order)
            continue;
        const int place = keeps_order ? k : darker_classes(self, k);
        made.labels[place] = (uint8_t)k;
        made.numbers[k] = self->start.classes > 0 ? self->start.numbers[k]
                                                  : (uint8_t)qd_class_number(&self->model, place);
        made.count++;
    }
    return made;
}

/* Where no class is, an array has its no-data value, or 0. */
static void fill_palette(const qd_segmentation *self, const qd_image *palette)
{
    const qd_mixture *model = &self->classes.model;
    const qd_channels *channels = &self->pixels.channels;
    const double nodata = palette->sample == QD_F32
                              ? self->nodata
                              : qd_clamp(self->nodata, 0, qd_full_scale(palette->sample));
    for (int c = 0; c < qd_colour_channels(palette); c++) {
        for (int k = 0; k < model->count; k++) {
            const double mean = model->classes[k].mean[c % model->channels];
            if (self->is_picture || palette->sample != QD_F32)
                qd_image_set(palette, k, 0, c, mean);
            else
                qd_store_sample(palette, k, 0, c, (mean - channels->shift) / channels->gain);
        }
        if (!self->is_picture && !isnan(self->nodata))
            qd_store_sample(palette, QD_VOID, 0, c, nodata);
    }
}

qd_status qd_segmentation_paint(qd_job *job, qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    const qd_raster *input = &self->input;
    qd_lattice *lattice = qd_segmentation_lattice(self);
    if (self->pixels.channels.projection.bands > 0 || (input->bands != 1 && input->bands != 3))
        return qd_lattice_paint_hues(job->context, lattice, qd_segmentation_numbering(self).numbers,
                                     out);
    /* A colour model paints a grey image in colour. */
    const int colours = qd_max(input->bands, self->classes.model.channels);
    qd_image palette;
    QD_TRY(qd_image_create(job->context, QD_VOID + 1, 1, colours + input->has_alpha,
                           input->sample <= QD_U16 ? input->sample : QD_F32, &palette));
    fill_palette(self, &palette);
    const qd_status status = qd_lattice_paint(job->context, lattice, &palette, &self->alpha, out);
    if (self->is_picture)
        out->frame.levels = job->levels;
    else if (out->frame.image.data)
        out->frame.levels = qd_image_levels(&out->frame.image);
    qd_image_free(&palette);
    return status;
}

qd_status qd_segmentation_labels(qd_job *job, qd_value *out)
{
    qd_segmentation *self = (qd_segmentation *)job;
    return qd_lattice_paint_numbers(job->context, qd_segmentation_lattice(self),
                                    qd_segmentation_numbering(self).numbers, out);
}

const qd_texture *qd_segmentation_draw_labels(qd_job *job)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_numbering numbering = qd_segmentation_numbering(self);
    const qd_image palette = {QD_VOID + 1, 1, 1, QD_U8, QD_VOID + 1, numbering.numbers};
    return qd_lattice_label_map(qd_segmentation_lattice(self), &palette);
}

/* Format 1 is on the scale of a picture's white, which other arrays than bytes do not have. */
static bool fits_format_1(const qd_segmentation *self)
{
    const qd_channels *channels = &self->pixels.channels;
    return (channels->count == 1 || channels->count == 3) && channels->projection.bands == 0 &&
           (self->is_picture || self->input.sample == QD_U8);
}

void qd_segmentation_model(qd_segmentation *self, qd_band_model *model)
{
    const qd_channels *channels = &self->pixels.channels;
    if (self->model_given) {
        *model = self->model;
        return;
    }
    qd_segmentation_refresh_covariances(self);
    const qd_numbering numbering = qd_segmentation_numbering(self);
    *model =
        (qd_band_model){{channels->count, numbering.count}, .projection = channels->projection};
    for (int i = 0; i < numbering.count; i++) {
        model->mixture.classes[i] = self->classes.model.classes[numbering.labels[i]];
        model->numbers[i] = numbering.numbers[numbering.labels[i]];
        model->has_numbers |= model->numbers[i] != i;
    }
    model->in_own_units = model->has_numbers || !fits_format_1(self);
    if (model->in_own_units)
        qd_mixture_rescale(&model->mixture, 1 / channels->gain, -channels->shift / channels->gain);
}

qd_status qd_segmentation_input(qd_segmentation *self, qd_raster *input)
{
    qd_context *context = self->job.context;
    if (!self->input.data) { /* it came as a texture */
        qd_frame copy = qd_frame_view(&self->pixels.source);
        QD_TRY(qd_frame_download(context, &copy));
        qd_raster values = qd_image_as_raster(&copy.image);
        values.offset = self->input.offset;
        const qd_status status = qd_raster_keep(context, &values, &self->input_copy);
        qd_frame_clear(&copy);
        QD_TRY(status);
        self->input = values;
    }
    *input = self->input;
    return QD_OK;
}
