/* Colorization as a job: its parameters, inputs and outputs, and its typed calls. */
#include <stdlib.h>

#include "core/image.h"
#include "core/numeric.h"
#include "methods/colorize/colorize.h"

#define FIELD(name) offsetof(qd_colorize_params, name)

// clang-format off
static const qd_param declared[] = {
    {"beta", FIELD(beta), QD_PARAM_REAL, 200, 200, 0, 10000,
     .help = "how firmly a change of brightness stops the colour"},
    {"preconditioner", FIELD(preconditioner), QD_PARAM_CHOICE,
     QD_PRECONDITIONER_CHOLESKY, QD_PRECONDITIONER_JACOBI,
     .choices = "jacobi|cholesky",
     .help = "Jacobi needs thousands of iterations, Cholesky a dozen"},
    {"marks", FIELD(marks), QD_PARAM_CHOICE, QD_MARKS_AUTO, QD_MARKS_AUTO,
     .choices = "auto|layer|lossless|jpeg",
     .help = "whether MARKS is a stroke layer, or a painted copy, and how that was saved"},
    {"seed", FIELD(seed), QD_PARAM_SEED, 0, 0, .help = "seed of the Cholesky factor's sampling"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 100000, 100000, 0, 1e9,
     .help = "most iterations"},
    {"tolerance", FIELD(tolerance), QD_PARAM_REAL, 0.2, 0.2, 1e-4, 255,
     .help = "Cholesky ends once no pixel's estimated error is this many 8-bit levels"},
    {"epsilon", FIELD(epsilon), QD_PARAM_REAL, 1e-8, 1e-8, 1e-12, 1,
     .help = "Jacobi ends once |r| < epsilon (1 + |b|), the paper's rule"},
    {"least-weight", FIELD(least_weight), QD_PARAM_REAL, 1e-6, 1e-6, 1e-7, 1,
     .help = "the least weight between two neighbours, however different they are"},
    {"recolor", FIELD(recolor), QD_PARAM_SWITCH, 0, 0,
     .help = "for a colour photo: change only the painted regions; white strokes keep its colours"},
    {"flat", FIELD(flat), QD_PARAM_SWITCH, 0, 0,
     .help = "for line art: fill the painted regions with flat colours, under the lines"},
};
// clang-format on

static qd_status check_switches(qd_context *context, const void *params)
{
    const qd_colorize_params *given = params;
    if (given->recolor && given->flat)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "recolor is for colour photos and flat is for line art; choose one");
    return QD_OK;
}

enum { COLOURED, FOUND_MARKS };

static void clear(qd_job *job)
{
    qd_colorization *self = (qd_colorization *)job;
    qd_colorization_end(self);
    qd_overlay_close(self);
    free(self->first_colours);
    qd_grid_free(&self->grid);
    qd_image_free(&self->alpha);
    qd_image_free(&self->layer);
}

static void step(qd_job *job)
{
    qd_colorization_step((qd_colorization *)job);
}

static double energy(qd_job *job)
{
    qd_colorization *self = (qd_colorization *)job;
    return 255.0 * 255.0 * (self->earlier_energy + qd_laplace_energy(&self->solver));
}

static void restore_levels(const qd_image *rgba, qd_levels levels, const qd_image *picture)
{
    const double span = (double)levels.white - levels.black;
#pragma omp parallel for
    for (int y = 0; y < rgba->height; y++)
        for (int x = 0; x < rgba->width; x++)
            for (int c = 0; c < 3; c++)
                qd_image_set(picture, x, y, c,
                             255.0 * levels.black + span * qd_image_get(rgba, x, y, c));
}

static qd_status make_overlay(qd_colorization *self, qd_frame *frame)
{
    qd_job *job = &self->job;
    const int channels = self->overlay.channels % 2 == 0 ? 4 : 3;
    QD_TRY(qd_job_done(
        job, qd_frame_reserve(frame, job->gl,
                              (qd_image){job->width, job->height, channels, self->sample})));
    frame->levels = self->levels;
    if (job->gl)
        qd_overlay_draw(self, self->levels, frame->texture);
    else
        qd_overlay_paint(self, &frame->image);
    return QD_OK;
}

static qd_status make_picture(qd_job *job, qd_value *out)
{
    qd_image *picture = &out->frame.image;
    qd_colorization *self = (qd_colorization *)job;
    if (self->mode)
        return make_overlay(self, &out->frame);
    const int channels = self->alpha.data ? 4 : 3;
    if (job->gl) {
        qd_texture *alpha = self->alpha.data ? qd_gl_image(job->gl, &self->alpha) : NULL;
        qd_frame_reserve(&out->frame, job->gl,
                         (qd_image){job->width, job->height, channels, self->sample});
        qd_colorization_draw(self, self->levels, alpha, out->frame.texture);
        qd_gl_release(job->gl, alpha);
        out->frame.levels = self->levels;
        return QD_OK;
    }
    out->frame.levels = self->levels;
    qd_image rgba;
    QD_TRY(qd_image_create(job->context, job->width, job->height, 4, QD_U16, &rgba));
    qd_colorization_paint(self, &rgba);
    const qd_status status = qd_image_convert(job->context, &rgba, channels, self->sample, picture);
    if (status == QD_OK && !qd_levels_are_nominal(self->levels))
        restore_levels(&rgba, self->levels, picture);
    qd_image_free(&rgba);
    if (status == QD_OK)
        qd_image_put_alpha(picture, &self->alpha);
    return status;
}

static qd_status copy_layer(qd_job *job, qd_value *out)
{
    return qd_image_copy(job->context, &((qd_colorization *)job)->layer, &out->frame.image);
}

static qd_status give_residual(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, job->report.residual, &out->array);
}

static void review(qd_job *job)
{
    if (job->report.stop == QD_STOP_LIMIT)
        qd_notice(job->context,
                  "stopped at the limit of %d iterations, before it converged; raise --iterations",
                  job->report.iterations);
}

const qd_description qd_colorize_description = {
    .method = {.name = "colorize",
               .group = "Regions and colour",
               .summary =
                   "Colour a grey photo or line art, or recolour a photo, from a few strokes",
               .usage = "GRAY MARKS -o color.png [flags]",
               .notes =
                   "MARKS is a copy of GRAY with strokes painted on it, or a transparent layer of "
                   "strokes.\n"
                   "White or grey strokes mean no colour here. A colour GRAY gives only its "
                   "luminance,\n"
                   "unless --recolor is given: then white strokes mean keep the colours here.\n\n"
                   "Example:\n"
                   "  quadrille colorize gray.png marked.png -o color.png --save-marks found.png\n"
                   "  quadrille colorize photo.jpg strokes.png -o changed.png --recolor\n"
                   "  quadrille colorize drawing.png strokes.png -o filled.png --flat\n",
               .traced = "residual",
               .must_converge = 1},
    .table = {declared, QD_COUNT(declared), sizeof(qd_colorize_params), check_switches},
    .inputs = {[QD_COLORIZE_IMAGE] = {{"image", QD_KIND_PICTURE, .help = "the picture"},
                                      QD_IN_MEMORY},
               [QD_COLORIZE_MARKS] = {{"marks", QD_KIND_LAYER,
                                       .help = "a layer of strokes, or a copy with strokes on it"},
                                      QD_IN_MEMORY},
               [QD_COLORIZE_START] = {{"start", QD_KIND_PICTURE, NULL,
                                       "a picture whose chroma is the first guess", QD_OPTIONAL},
                                      QD_IN_MEMORY}},
    .outputs = {[COLOURED] = {{"picture", QD_KIND_PICTURE, "output",
                               "the coloured picture; - is PNG on standard output"},
                              make_picture},
                [FOUND_MARKS] = {{"marks", QD_KIND_LAYER, "save-marks",
                                  "the marks that were found, as a layer that can be MARKS",
                                  .is_map = 1},
                                 copy_layer},
                {{"residual", QD_KIND_MEASURE, .help = "in the terms of the stop rule"},
                 give_residual}},
    .feed = qd_colorization_feed,
    .clear = clear,
    .step = step,
    .energy = energy,
    .review = review,
    .shares_channels = true,
    QD_JOB_STRUCT(qd_colorization),
};

void qd_colorize_defaults(qd_colorize_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_colorize_description.table, params, size, preset);
}

qd_status qd_colorize_create(qd_context *context, const qd_image *gray, const qd_image *marks,
                             const qd_colorize_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_colorize_description, params, job));
    const qd_input inputs[] = {
        {"image", gray}, {"marks", marks}, {"start", ((qd_colorization *)*job)->params.start}};
    return qd_job_start(job, inputs, QD_COUNT(inputs));
}

qd_status qd_colorize_marks(qd_job *job, qd_image *layer)
{
    return qd_job_image(job, &qd_colorize_description, FOUND_MARKS, layer);
}

static const qd_texture *draw_picture(qd_job *job)
{
    qd_colorization *self = (qd_colorization *)job;
    if (!self->picture)
        self->picture = qd_gl_texture(job->gl, QD_RGBA16, job->width, job->height, 0);
    if (self->mode)
        qd_overlay_draw(self, QD_NOMINAL_LEVELS, self->picture);
    else
        qd_colorization_draw(self, QD_NOMINAL_LEVELS, NULL, self->picture);
    return self->picture;
}

qd_status qd_colorize_picture_texture(qd_job *job, unsigned *texture)
{
    return qd_job_texture(job, &qd_colorize_description, draw_picture, texture);
}

qd_status qd_colorize(qd_context *context, const qd_image *gray, const qd_image *marks,
                      const qd_colorize_params *params, qd_progress_fn progress, void *user,
                      qd_image *picture)
{
    qd_job *job = NULL;
    const qd_status started =
        picture ? qd_colorize_create(context, gray, marks, params, &job) : qd_null_result(context);
    return qd_job_complete(job, started, progress, user, picture, NULL);
}
