/* Colorization's inputs: checking them, bringing them to one scale, and starting the solver. */
#include <math.h>

#include "methods/colorize/colorize.h"
#include "methods/colorize/copies.h"
#include "methods/colorize/looks.h"
#include "methods/colorize/marks.h"
#include "methods/colorize/paint.h"
#include "methods/colorize/scale.h"
#include "methods/colorize/strokes.h"

static qd_status check_values(qd_context *context, const qd_image *image, const char *role)
{
    for (int y = 0; image->sample == QD_F32 && y < image->height; y++)
        for (int i = 0; i < image->width * image->channels; i++)
            if (!(fabsf(((const float *)qd_image_row(image, y))[i]) <= 1e6F))
                return qd_fail(context, QD_ERROR_ARGUMENT,
                               "the %s has a value at (%d, %d) that is not within 1e6 of 0", role,
                               i / image->channels, y);
    return QD_OK;
}

static bool has_chroma(const qd_grid *grid)
{
    for (int i = 0; i < qd_grid_size(grid); i++)
        if (grid->guide[i] < 0 && (grid->values[2 * i] != 0 || grid->values[2 * i + 1] != 0))
            return true;
    return false;
}

static const char FOR_LINE_ART[] =
    "this looks like line art: --flat fills it with the strokes' colours";

/* Grey marks on anything but line art suggest that the two files were swapped. */
static void advise(const qd_colorization *self, const qd_image *image)
{
    qd_context *context = self->job.context;
    if (qd_looks_like_line_art(image))
        qd_notice(context, "%s", FOR_LINE_ART);
    else if (!has_chroma(&self->grid))
        qd_notice(context, "every mark is grey, so the result is too; the marks come second");
    else if (qd_looks_like_colour_photo(image))
        qd_notice(context, "this photo's own colours are dropped: --recolor keeps them, and "
                           "changes only the painted regions");
}

static void advise_recolor(const qd_colorization *self, const qd_image *image)
{
    qd_context *context = self->job.context;
    if (self->marked > image->width * image->height / 2)
        qd_notice(context, "the marks cover most of the photo: a layer must be transparent between "
                           "its strokes, and a copy must have no other edits");
    else if (qd_looks_like_line_art(image))
        qd_notice(context, "%s", FOR_LINE_ART);
}

static void advise_flat(const qd_colorization *self, const qd_image *image)
{
    qd_context *context = self->job.context;
    const qd_ink *ink = &self->ink;
    if (qd_has_broad_tones(image, ink) || ink->lined + ink->toned > 0.5F)
        qd_notice(context, "broad areas of colour or deep shadow count as lines: --flat is for "
                           "line art, and --recolor for colour photos");
    else if (ink->toned > 0.015F + ink->lined / 2) /* more than the lines' antialiasing */
        qd_notice(context, "the paper has shadows, noise or pale tones, and the fills keep them");
    else if (qd_has_alpha(image) && qd_looks_like_colour_photo(image) &&
             !qd_looks_like_colour_photo(&self->layer) && qd_looks_like_line_art(&self->layer))
        qd_notice(context, "the drawing is coloured and the marks are not; the marks come second");
}

static const char *const roles[QD_COLORIZE_INPUTS] = {"image", "picture of marks",
                                                      "starting picture"};

/* Brings the inputs to the marks' scale. Those that need it get an image in `stretched`. */
static qd_status rescale(qd_colorization *self, const qd_value *inputs, qd_image *stretched)
{
    const qd_frame *gray = &inputs[QD_COLORIZE_IMAGE].frame;
    const qd_image *marks = &inputs[QD_COLORIZE_MARKS].frame.image;
    const qd_marks_scale scale = qd_find_marks_scale(
        &inputs[QD_COLORIZE_IMAGE],
        qd_marks_are_layer(&gray->image, marks, self->params.marks) ? NULL : marks);
    self->levels = scale.levels;
    if (qd_levels_are_nominal(scale.levels) && !gray->levels.has_far_values)
        return QD_OK;
    for (int i = 0; i < QD_COLORIZE_INPUTS; i++) {
        const qd_image *image = &inputs[i].frame.image;
        if (!inputs[i].is_given || (i == QD_COLORIZE_MARKS && !scale.is_shared))
            continue;
        QD_TRY(qd_image_convert(self->job.context, image, image->channels, QD_U16, &stretched[i]));
        qd_image_stretch(image, scale.levels, &stretched[i]);
    }
    return QD_OK;
}

static qd_status find_marks(qd_colorization *self, const qd_image *image, const qd_image *marks)
{
    qd_context *context = self->job.context;
    const qd_marks kind = self->params.marks;
    if (self->mode && (!qd_marks_are_layer(image, marks, kind) ||
                       (kind == QD_MARKS_AUTO && qd_repeats_image(image, marks)))) {
        QD_TRY(qd_check_copy(context, image, marks, &self->params));
        return qd_find_paint(context, image, marks, &self->params, &self->layer);
    }
    QD_TRY(qd_find_marks(context, image, marks, kind, &self->layer));
    /* Where two strokes overlap, a layer too has blends, and each would be a fill of its own. */
    return self->params.flat ? qd_flatten_strokes(context, &self->layer, 3, 1) : QD_OK;
}

static qd_status plan(qd_colorization *self, const qd_value *inputs, const qd_image *stretched)
{
    qd_job *job = &self->job;
    qd_context *context = job->context;
    const qd_image *images[QD_COLORIZE_INPUTS];
    for (int i = 0; i < QD_COLORIZE_INPUTS; i++) {
        images[i] = stretched[i].data ? &stretched[i] : &inputs[i].frame.image;
        QD_TRY(qd_job_about_input(job, i, check_values(context, images[i], roles[i])));
    }
    self->params.start = inputs[QD_COLORIZE_START].is_given ? images[QD_COLORIZE_START] : NULL;
    const qd_image *image = images[QD_COLORIZE_IMAGE];
    QD_TRY(qd_job_about_input(job, QD_COLORIZE_MARKS,
                              find_marks(self, image, images[QD_COLORIZE_MARKS])));
    QD_TRY(qd_colorization_plan(self, image));
    if (self->marked == 0)
        return qd_job_about_input(
            job, QD_COLORIZE_MARKS,
            qd_fail(context, QD_ERROR_ARGUMENT,
                    "no marks were found: paint strokes of colour on a copy of the image, or on "
                    "a transparent layer"));
    (self->params.recolor ? advise_recolor : self->params.flat ? advise_flat : advise)(self, image);
    return self->mode ? qd_overlay_open(self, &inputs[QD_COLORIZE_IMAGE].frame.image) : QD_OK;
}

static qd_status take_inputs(qd_colorization *self, const qd_value *inputs)
{
    qd_job *job = &self->job;
    const qd_image *gray = &inputs[QD_COLORIZE_IMAGE].frame.image;
    for (int i = QD_COLORIZE_MARKS; i < QD_COLORIZE_INPUTS; i++)
        if (inputs[i].is_given)
            QD_TRY(qd_job_about_input(
                job, i, qd_check_alike(job->context, &inputs[i].frame.image, gray, roles[i])));
    /* The pixels give only a guess at whether they went through JPEG. */
    if (self->params.marks == QD_MARKS_AUTO && inputs[QD_COLORIZE_MARKS].is_lossy)
        self->params.marks = QD_MARKS_JPEG;
    self->sample = gray->sample;
    self->mode = self->params.recolor ? &qd_recolor_mode : self->params.flat ? &qd_flat_mode : NULL;
    if (!self->mode)
        QD_TRY(qd_image_take_alpha(job->context, gray, &self->alpha));
    qd_image stretched[QD_COLORIZE_INPUTS] = {{0}};
    qd_status status = rescale(self, inputs, stretched);
    if (status == QD_OK)
        status = plan(self, inputs, stretched);
    for (int i = 0; i < QD_COLORIZE_INPUTS; i++)
        qd_image_free(&stretched[i]);
    return status;
}

qd_status qd_colorization_feed(qd_job *job, const qd_value *inputs)
{
    qd_colorization *self = (qd_colorization *)job;
    QD_TRY(take_inputs(self, inputs));
    QD_TRY(qd_job_done(job, qd_colorization_begin(self)));
    if (!job->gl)
        return QD_OK;
    if (!self->mode) /* it is all in textures now, with no later round to load */
        qd_grid_free(&self->grid);
    /* The picture is the widest texture. If it cannot be had, the CPU can take over only now. */
    qd_gl_release(job->gl, qd_gl_image_texture(
                               job->gl, &(qd_image){job->width, job->height, 4, self->sample}));
    return QD_OK;
}
