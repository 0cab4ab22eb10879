/* A cut-out's inputs: checking them, and turning them into hints. */
#include <math.h>
#include <string.h>

#include "methods/cutout/cutout.h"
#include "methods/cutout/strokes.h"
#include "methods/refine/map.h"
#include "methods/saliency/saliency.h"
#include "solvers/colour/colour.h"

static bool are_same(const qd_image *one, const qd_image *other)
{
    if (one->width != other->width || one->height != other->height ||
        one->channels != other->channels || one->sample != other->sample)
        return false;
    for (int y = 0; y < one->height; y++)
        if (memcmp(qd_image_row(one, y), qd_image_row(other, y),
                   (size_t)one->width * qd_pixel_size(one)) != 0)
            return false;
    return true;
}

/* If it is the photo of the last feed, all that was learnt of that stays. */
static qd_status take_photo(qd_cutout_job *self, const qd_frame *photo)
{
    qd_job *job = &self->job;
    if (are_same(&photo->image, &self->photo.image))
        return QD_OK;
    qd_job_clear(job);
    QD_TRY(qd_image_copy(job->context, &photo->image, &self->photo.image));
    self->photo.levels = photo->levels;
    if (job->gl)
        qd_frame_upload(&self->photo, job->gl, NULL);
    self->cut = (qd_cut){job->gl, &self->photo, self->params.beta, self->params.fit_iterations};
    return QD_OK;
}

static qd_status take_box(qd_cutout_job *self, const qd_value *input)
{
    qd_job *job = &self->job;
    self->given_box = (qd_box){0};
    if (!input->is_given)
        return QD_OK;
    const double *box = input->array.data;
    if (qd_array_count(&input->array) != 4 || !(box[2] >= 1 && box[3] >= 1) ||
        !isfinite(box[0] + box[1] + box[2] + box[3]))
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "the box must be x, y, width and height, and at least a pixel each way");
    const int x = (int)lround(qd_clamp(box[0], 0, job->width));
    const int y = (int)lround(qd_clamp(box[1], 0, job->height));
    const int right = (int)lround(qd_clamp(box[0] + box[2], 0, job->width));
    const int bottom = (int)lround(qd_clamp(box[1] + box[3], 0, job->height));
    if (right <= x || bottom <= y)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "the box %g,%g,%g,%g is outside the photo, which is %dx%d", box[0], box[1],
                       box[2], box[3], job->width, job->height);
    self->given_box = (qd_box){x, y, right - x, bottom - y};
    return QD_OK;
}

/* The map is read as `refine` reads one of two classes. */
static qd_status read_prior(qd_cutout_job *self, const qd_value *input, qd_image *prior)
{
    qd_context *context = self->job.context;
    const qd_refine_params reading = {.logits = self->params.logits,
                                      .channels_first = self->params.channels_first,
                                      .max_logit = 10};
    qd_class_map map = {0};
    qd_status status = qd_class_map_create(context, input, &self->photo.image, &reading, &map);
    if (status == QD_OK && map.given_classes != 2)
        status = qd_fail(context, QD_ERROR_ARGUMENT,
                         "the prior has %d classes; give the object's alone, or use `refine`",
                         map.given_classes);
    if (status == QD_OK)
        status = qd_image_create(context, map.width, map.height, 1, QD_F32, prior);
    for (int y = 0; status == QD_OK && y < map.height; y++)
        for (int x = 0; x < map.width; x++)
            ((float *)qd_image_row(prior, y))[x] =
                1 / (1 + expf(qd_class_map_row(&map, 1, y)[x] - qd_class_map_row(&map, 0, y)[x]));
    free(map.costs);
    return status;
}

qd_status qd_cutout_take_strokes(qd_cutout_job *self, const qd_image *painted)
{
    qd_image strokes = {0};
    qd_box box = {0};
    if (painted)
        QD_TRY(qd_find_strokes(self->job.context, &self->photo, painted, &strokes, &box));
    qd_image_free(&self->strokes);
    self->strokes = strokes;
    self->painted_box = box;
    self->lacks_strokes = painted && box.width == 0;
    for (int kind = QD_STROKE_KEEP; self->lacks_strokes && kind <= QD_STROKE_UNSURE; kind++)
        self->lacks_strokes = qd_value_bounds(&strokes, (uint8_t)kind).width == 0;
    return QD_OK;
}

/* Saliency's superpixels gain nothing from more pixels than this. */
static qd_status find_saliency(qd_cutout_job *self)
{
    enum { MOST_PIXELS = 150000 };
    qd_job *job = &self->job;
    const qd_cell_grid size = qd_cells_over((qd_box){0, 0, job->width, job->height}, MOST_PIXELS);
    qd_frame small = {0};
    if (size.columns == job->width)
        return qd_saliency_beside(job, &self->photo, &self->saliency);
    if (!qd_frame_reserve(&small, job->gl, (qd_image){size.columns, size.rows, 4, QD_F32}))
        return qd_out_of_memory(job->context);
    qd_frame_thumbnail(&self->photo, &small);
    small.levels = (qd_levels){0, 255};
    const qd_status status = qd_saliency_beside(job, &small, &self->saliency);
    qd_frame_clear(&small);
    return status;
}

void qd_cutout_report(qd_cutout_job *self)
{
    static const char *const stages[] = {"mask", "strokes", "detail", "detail"};
    const qd_cut *cut = &self->cut;
    qd_report *report = &self->job.report;
    report->stage = stages[cut->stage];
    report->fraction = (double)cut->steps / (cut->steps + qd_cut_remaining(cut));
    report->stop = cut->stage == QD_CUT_DONE ? QD_STOP_COMPLETED : QD_STOP_NONE;
}

qd_status qd_cutout_begin(qd_cutout_job *self, bool same_prior)
{
    const qd_box box = self->given_box.width ? self->given_box : self->painted_box;
    const bool needs_saliency = box.width == 0 && !self->prior.data &&
                                qd_value_bounds(&self->strokes, QD_STROKE_KEEP).width == 0;
    if (needs_saliency && !self->saliency.data)
        QD_TRY(find_saliency(self));
    const qd_hints hints = {box, self->strokes, needs_saliency ? self->saliency : self->prior,
                            self->prior.data};
    const bool same_guides = same_prior && !hints.prior.data == !self->hints.prior.data;
    self->hints = hints;
    qd_matte_free(&self->matte);
    QD_TRY(qd_job_done(&self->job, qd_cut_begin(&self->cut, &self->hints, same_guides)));
    qd_cutout_report(self);
    return QD_OK;
}

qd_status qd_cutout_feed(qd_job *job, const qd_value *inputs)
{
    qd_cutout_job *self = (qd_cutout_job *)job;
    const qd_value *strokes = &inputs[QD_CUTOUT_STROKES];
    QD_TRY(take_photo(self, &inputs[QD_CUTOUT_IMAGE].frame));
    QD_TRY(qd_job_about_input(job, QD_CUTOUT_BOX, take_box(self, &inputs[QD_CUTOUT_BOX])));
    QD_TRY(qd_job_about_input(
        job, QD_CUTOUT_STROKES,
        qd_cutout_take_strokes(self, strokes->is_given ? &strokes->frame.image : NULL)));
    qd_image prior = {0};
    if (inputs[QD_CUTOUT_PRIOR].is_given)
        QD_TRY(qd_job_about_input(job, QD_CUTOUT_PRIOR,
                                  read_prior(self, &inputs[QD_CUTOUT_PRIOR], &prior)));
    const bool same_prior = are_same(&prior, &self->prior);
    qd_image_free(&self->prior);
    self->prior = prior;
    return qd_cutout_begin(self, same_prior);
}
