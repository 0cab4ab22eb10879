/* Cutting out as a job: its parameters, inputs and outputs, and its typed calls. */
#include <math.h>
#include <string.h>

#include "methods/cutout/cutout.h"
#include "methods/cutout/strokes.h"

#define FIELD(name) offsetof(qd_cutout_params, name)

// clang-format off
static const qd_param declared[] = {
    {"beta", FIELD(beta), QD_PARAM_REAL, QD_CUT_BETA, QD_CUT_BETA, 0.01, 1000,
     .help = "cost of a border where the photo has no edge; less keeps thinner parts"},
    QD_BAND_PARAM(FIELD),
    {"fit-iterations", FIELD(fit_iterations), QD_PARAM_INT, QD_CUT_ROUNDS, QD_CUT_ROUNDS, 1, 100,
     .help = "how often the colours are fitted and the border is drawn"},
    {"logits", FIELD(logits), QD_PARAM_SWITCH, 0, 0, .needs = "prior",
     .help = "the prior's values come before the sigmoid"},
    {"channels-first", FIELD(channels_first), QD_PARAM_SWITCH, 0, 0, .needs = "prior",
     .help = "the prior is classes x height x width, as PyTorch has it"},
};
// clang-format on

enum { OBJECT, MASK, ALPHA };

static void clear(qd_job *job)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    qd_cut_free(&self->cut);
    qd_matte_free(&self->matte);
    qd_frame_clear(&self->photo);
    qd_image_free(&self->strokes);
    qd_image_free(&self->prior);
    qd_image_free(&self->saliency);
}

static void step(qd_job *job)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    qd_matte_free(&self->matte);
    const bool has_memory = qd_cut_step(&self->cut);
    qd_cutout_report(self);
    qd_job_check_step(job, qd_job_done(job, has_memory));
}

static void review(qd_job *job)
{
    const qd_cutout_job *self = (qd_cutout_job *)job;
    const qd_cut_level *level = &self->cut.coarse;
    if (self->lacks_strokes)
        qd_notice(job->context, "no strokes were found; paint green to keep and red to remove");
    if (!memchr(level->mask, 1, (size_t)qd_grid_cells(&level->cells)))
        qd_notice(job->context, "no object was found; paint a green stroke on it");
}

static qd_status find_matte(qd_cutout_job *self)
{
    return qd_cut_matte(self->job.context, &self->cut, self->params.soft_edge, &self->matte);
}

static qd_status make_object(qd_job *job, qd_value *out)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    QD_TRY(find_matte(self));
    return qd_matte_object(job->context, &self->matte, &self->photo, &out->frame);
}

static qd_status make_mask(qd_job *job, qd_value *out)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    QD_TRY(find_matte(self));
    return qd_matte_mask(job->context, &self->matte, &self->photo.image, &out->frame.image);
}

static qd_status make_alpha(qd_job *job, qd_value *out)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    QD_TRY(find_matte(self));
    return qd_matte_alpha(job->context, &self->matte, &self->photo.image, &out->frame.image);
}

static qd_status make_trimap(qd_job *job, qd_value *out)
{
    const qd_cutout_job *self = (qd_cutout_job *)job;
    const qd_image *trimap = &out->frame.image;
    QD_TRY(
        qd_cut_trimap(job->context, &self->cut, self->params.soft_edge, false, &out->frame.image));
    for (int y = 0; y < trimap->height; y++) {
        uint8_t *values = qd_image_row(trimap, y);
        for (int x = 0; x < trimap->width; x++)
            values[x] = qd_is_unknown(values[x]) ? QD_UNKNOWN_IN : values[x];
    }
    return QD_OK;
}

static qd_status make_preview(qd_job *job, qd_value *out)
{
    return qd_cut_trimap(job->context, &((qd_cutout_job *)job)->cut, 0, true, &out->frame.image);
}

static qd_status make_strokes(qd_job *job, qd_value *out)
{
    const qd_hints *hints = &((qd_cutout_job *)job)->hints;
    return qd_strokes_layer(job->context, &hints->strokes, hints->box, job->width, job->height,
                            &out->frame.image);
}

const qd_description qd_cutout_description = {
    .method =
        {.name = "cutout",
         .group = "Regions and colour",
         .summary = "Cut an object out of a photo, from a box, strokes or a rough map",
         .usage = "IMAGE -o object.png [--box X,Y,WIDTH,HEIGHT] [--strokes S.png] [flags]",
         .notes = "Strokes are green to keep, red to remove, and blue over hair or blur. They are\n"
                  "on a transparent layer, or on a copy of the photo. A yellow rectangle among\n"
                  "them is the box. With no hint at all, saliency finds the object.\n"
                  "\n"
                  "Examples:\n"
                  "  quadrille cutout photo.jpg -o object.png --box 120,40,300,420\n"
                  "  quadrille cutout photo.jpg -o object.png --prior rough.png --strokes s.png\n"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_cutout_params)},
    .inputs = {[QD_CUTOUT_IMAGE] = {{"image", QD_KIND_PICTURE, .help = "the photo"}, QD_IN_MEMORY},
               [QD_CUTOUT_BOX] = {{"box", QD_KIND_BOX, "box",
                                   "round the object: left, top, width and height, in pixels",
                                   QD_OPTIONAL}},
               [QD_CUTOUT_STROKES] = {{"strokes", QD_KIND_LAYER, "strokes",
                                       "green keeps, red removes, and blue is unsure", QD_OPTIONAL},
                                      QD_IN_MEMORY},
               [QD_CUTOUT_PRIOR] = {{"prior", QD_KIND_BANDS, "prior",
                                     "a rough map of the object, of any size, or a grey picture",
                                     QD_OPTIONAL}}},
    .outputs =
        {[OBJECT] = {{"cutout", QD_KIND_LAYER, "output", "the object, on a transparent ground"},
                     make_object,
                     .is_timed = true},
         [MASK] = {{"mask", QD_KIND_LABELS, "mask", "the object as white on black"},
                   make_mask,
                   .is_timed = true},
         [ALPHA] = {{"alpha", QD_KIND_PICTURE, "alpha", "its opacity, as grey", .is_map = 1},
                    make_alpha,
                    .is_timed = true},
         {{"trimap", QD_KIND_LABELS, "trimap", "the mask, with the band of the soft edge in grey"},
          make_trimap},
         {{"preview", QD_KIND_LABELS, .help = "the mask before matting, which is quick to take"},
          make_preview},
         {{"strokes", QD_KIND_LAYER, "save-strokes",
           "the strokes that were found and the box, as a layer", .is_map = 1},
          make_strokes}},
    .feed = qd_cutout_feed,
    .clear = clear,
    .step = step,
    .review = review,
    .reuses_work = true,
    QD_JOB_STRUCT(qd_cutout_job),
};

void qd_cutout_defaults(qd_cutout_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_cutout_description.table, params, size, preset);
}

qd_status qd_cutout_create(qd_context *context, const qd_image *image,
                           const qd_cutout_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_cutout_description, params, job));
    const qd_cutout_params *given = (*job)->params;
    const qd_array box = {1, QD_I32, (const int64_t[]){4}, NULL, (void *)given->box};
    const qd_input inputs[] = {{"image", image},
                               {"box", .array = given->box ? &box : NULL},
                               {"strokes", given->strokes},
                               {"prior", given->prior}};
    return qd_job_start(job, inputs, QD_COUNT(inputs));
}

/* After entering the job. */
static qd_status begin_again(qd_cutout_job *self)
{
    qd_job *job = &self->job;
    job->report.iterations = 0;
    qd_job_start_clock(job);
    qd_job_check_step(job, qd_cutout_begin(self, true));
    qd_job_stop_clock(job);
    return job->failure;
}

static qd_status add_stroke(qd_cutout_job *self, qd_stroke kind, const double *points, int count,
                            double radius)
{
    qd_job *job = &self->job;
    bool is_sound = kind >= QD_STROKE_KEEP && kind <= QD_STROKE_UNSURE && count > 0 && radius >= 0;
    for (int i = 0; i < count; i++)
        is_sound &= isfinite(points[2 * i]) && isfinite(points[2 * i + 1]);
    if (!is_sound)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "a stroke needs a kind, one finite point or more, and a radius from 0");
    if (!self->strokes.data)
        QD_TRY(qd_image_create(job->context, job->width, job->height, 1, QD_U8, &self->strokes));
    qd_paint_stroke(&self->strokes, kind, points, count, radius);
    self->lacks_strokes = false;
    return begin_again(self);
}

qd_status qd_cutout_add_stroke(qd_job *job, qd_stroke kind, const double *points, int count,
                               double radius)
{
    QD_TRY(qd_job_enter(job, &qd_cutout_description, points));
    return qd_job_leave(job, add_stroke((qd_cutout_job *)job, kind, points, count, radius));
}

qd_status qd_cutout_set_strokes(qd_job *job, const qd_image *strokes)
{
    QD_TRY(qd_job_enter(job, &qd_cutout_description, job));
    const qd_status status = qd_cutout_take_strokes((qd_cutout_job *)job, strokes);
    return qd_job_leave(job, status == QD_OK ? begin_again((qd_cutout_job *)job) : status);
}

qd_status qd_cutout_mask(qd_job *job, qd_image *mask)
{
    return qd_job_image(job, &qd_cutout_description, MASK, mask);
}

qd_status qd_cutout_alpha(qd_job *job, qd_image *alpha)
{
    return qd_job_image(job, &qd_cutout_description, ALPHA, alpha);
}

qd_status qd_cutout(qd_context *context, const qd_image *image, const qd_cutout_params *params,
                    qd_progress_fn progress, void *user, qd_image *object, qd_image *mask)
{
    qd_job *job = NULL;
    const qd_status started = qd_cutout_create(context, image, params, &job);
    return qd_job_complete(job, started, progress, user, object, mask);
}
