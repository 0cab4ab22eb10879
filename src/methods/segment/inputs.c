/* Segmentation's inputs: checking them, and starting on a picture or on a video's next frame. */
#include <math.h>

#include "methods/segment/outputs.h"
#include "methods/segment/prior.h"

/* The parameters as the caller gave them. A `start` or a `prior` in those keeps the stricter rules
 * of the typed calls. */
static const qd_segment_params *typed(const qd_segmentation *self)
{
    return self->job.params;
}

static qd_status settle_classes(qd_segmentation *self, int count, const char *source)
{
    if (qd_job_has_setting(&self->job, "classes") && !qd_counts_classes(self) &&
        self->params.classes != count)
        return qd_fail(self->job.context, QD_ERROR_ARGUMENT,
                       "the %s has %d classes, and %d are asked for", source, count,
                       self->params.classes);
    if (count > QD_MAX_CLASSES)
        return qd_fail(self->job.context, QD_ERROR_ARGUMENT,
                       "the %s has %d classes, and the limit is %d", source, count, QD_MAX_CLASSES);
    self->params.classes = self->pixels.lattice.classes = count;
    return QD_OK;
}

static qd_status take_start(qd_segmentation *self, const qd_value *input)
{
    qd_job *job = &self->job;
    qd_lattice *lattice = &self->pixels.lattice;
    qd_raster map;
    QD_TRY(qd_value_as_map(job->context, input, "starting label map", lattice->whole, &map));
    if (self->follows || (typed(self)->start && !lattice->is_volume)) {
        self->params.classes = lattice->classes;
        self->start = qd_plain_start(lattice->classes);
        return qd_lay_start(job->context, &map, lattice);
    }
    const bool has_count =
        self->model_given || (qd_job_has_setting(job, "classes") && !qd_counts_classes(self));
    const qd_start_rule rule = {self->params.unlabeled, has_count ? lattice->classes : 0,
                                self->model_given ? &self->model : NULL};
    QD_TRY(qd_start_read(job->context, &map, rule, lattice, &self->start));
    self->params.classes = lattice->classes = self->start.classes;
    return QD_OK;
}

/* By itself, a prior also gives the labels to start from. */
static qd_status take_prior(qd_segmentation *self, const qd_value *input)
{
    qd_context *context = self->job.context;
    qd_lattice *lattice = &self->pixels.lattice;
    const bool is_alone = !self->model_given && self->start.classes == 0;
    const qd_order order = {lattice->is_volume, input->order.channels_first};
    qd_bands prior;
    if (is_alone && typed(self)->prior)
        return qd_fail(context, QD_ERROR_ARGUMENT, "a prior needs a model or starting labels");
    QD_TRY(qd_array_as_bands(context, &input->array, order, "prior", &prior));
    if (is_alone && prior.count > 1) {
        QD_TRY(settle_classes(self, prior.count, "prior"));
        self->start = qd_plain_start(prior.count);
    }
    QD_TRY(qd_check_prior(context, &prior, lattice, typed(self)->prior));
    if (!qd_planes_create(lattice, &lattice->costs, lattice->classes, sizeof(float)))
        return qd_out_of_memory(context);
    self->prior_is_odd = qd_lay_prior(&prior, lattice, is_alone);
    return QD_OK;
}

/* The inputs that say something of each pixel's class. */
static qd_status take_maps(qd_segmentation *self, const qd_value *inputs)
{
    qd_job *job = &self->job;
    qd_lattice *lattice = &self->pixels.lattice;
    if (inputs[QD_SEGMENT_START].is_given)
        QD_TRY(
            qd_job_about_input(job, QD_SEGMENT_START, take_start(self, &inputs[QD_SEGMENT_START])));
    if (inputs[QD_SEGMENT_PRIOR].is_given)
        QD_TRY(
            qd_job_about_input(job, QD_SEGMENT_PRIOR, take_prior(self, &inputs[QD_SEGMENT_PRIOR])));
    self->start_given = self->follows || (self->start.classes > 0 && !self->start.strokes);
    /* K-means knows no spread, and would undo what the labels say. */
    if (self->start_given && !typed(self)->start && !qd_job_has_setting(job, "kmeans-iterations"))
        self->params.kmeans_iterations = 0;
    if (self->start.strokes && !lattice->costs.data &&
        !qd_planes_create(lattice, &lattice->costs, lattice->classes, sizeof(float)))
        return qd_out_of_memory(job->context);
    qd_pin_strokes(&self->start, lattice);
    return QD_OK;
}

/* Whether a shader sums the classes. */
static bool sums_tiles(const qd_segmentation *self)
{
    if (self->params.statistics == QD_STATISTICS_AUTO)
        return self->job.gl && !qd_gl_is_software(self->job.gl);
    return self->params.statistics == QD_STATISTICS_TILES;
}

static qd_status open_backend(qd_segmentation *self)
{
    return qd_segmentation_open(self, !self->job.gl      ? &qd_segment_cpu_steps
                                      : sums_tiles(self) ? &qd_segment_gl_steps
                                                         : &qd_segment_readback_steps);
}

/* Whether the CPU has to see a picture even when its classes are known: to lay out a map beside it,
 * or to study its light or its bands. */
static bool needs_memory(const qd_segment_params *params, const qd_value *inputs,
                         const qd_band_model *model)
{
    return inputs[QD_SEGMENT_MASK].is_given || inputs[QD_SEGMENT_START].is_given ||
           inputs[QD_SEGMENT_PRIOR].is_given || inputs[QD_SEGMENT_NODATA].is_given ||
           params->shading > 0 || params->components != QD_AUTO || model->projection.bands > 0;
}

static qd_pixel_choices pixel_choices(const qd_segmentation *self)
{
    const qd_segment_params *params = &self->params;
    /* The paper's K-means knows no units. */
    const bool has_one_unit =
        self->is_picture && (self->input.sample == QD_U8 || params->seeding == QD_SEEDING_RANDOM);
    return (qd_pixel_choices){qd_counts_classes(self) ? params->max_classes : params->classes,
                              params->neighbors,
                              params->shading,
                              {self->model_given ? &self->model : NULL, params->components,
                               has_one_unit,
                               !self->is_picture && params->outliers == QD_OUTLIERS_CLIP}};
}

static qd_status lay_out_values(qd_segmentation *self, const qd_value *values, const qd_value *mask)
{
    qd_job *job = &self->job;
    qd_presence_rule rule = {self->input.extent, self->input.is_volume, .nodata = self->nodata};
    QD_TRY(qd_value_as_raster(job->context, values, "input", &rule.values));
    QD_TRY(
        qd_job_about_input(job, QD_SEGMENT_MASK,
                           qd_value_as_map(job->context, mask, "mask", rule.extent, &rule.mask)));
    QD_TRY(qd_pixels_create(job->context, job->gl, &rule, pixel_choices(self), &self->pixels));
    qd_lattice_set_spacing(&self->pixels.lattice, self->sides);
    self->outliers += self->pixels.channels.outliers;
    return QD_OK;
}

static qd_status keep_input(qd_segmentation *self, const qd_value *image)
{
    QD_TRY(qd_value_as_raster(self->job.context, image, "input", &self->input));
    if (self->input.data && (self->job.forgone & QD_SEGMENT_READERS) != QD_SEGMENT_READERS)
        return qd_raster_keep(self->job.context, &self->input, &self->input_copy);
    self->input.data = NULL;
    return QD_OK;
}

static qd_status clip_outliers(qd_segmentation *self, qd_frame *frame)
{
    qd_frame clipped = {.levels = frame->levels};
    QD_TRY(qd_image_clip_outliers(self->job.context, &frame->image, frame->levels, &clipped.image,
                                  &self->outliers));
    if (self->outliers > 0)
        qd_frame_swap(frame, &clipped);
    qd_frame_clear(&clipped);
    return QD_OK;
}

/* `image` is the first input, with a frame that may be replaced. */
static qd_status lay_out(qd_segmentation *self, const qd_value *inputs, qd_value *image)
{
    qd_context *context = self->job.context;
    qd_frame *frame = &image->frame;
    const bool clips = self->params.outliers == QD_OUTLIERS_CLIP && frame->levels.has_far_values;
    const bool cpu_sums = !self->model_given && !sums_tiles(self);
    if (self->is_picture &&
        (clips || cpu_sums || needs_memory(&self->params, inputs, &self->model)))
        QD_TRY(qd_frame_download(context, frame));
    QD_TRY(keep_input(self, image));
    qd_job_set_extent(&self->job, self->input.extent, self->input.is_volume);
    if (clips)
        QD_TRY(clip_outliers(self, frame));
    if (!self->is_picture || frame->image.data) {
        QD_TRY(lay_out_values(self, image, &inputs[QD_SEGMENT_MASK]));
        return self->is_picture ? qd_image_take_alpha(context, &frame->image, &self->alpha.image)
                                : QD_OK;
    }
    QD_TRY(qd_pixels_of_texture(context, frame, &self->input, pixel_choices(self), &self->pixels));
    if (qd_has_alpha(&frame->image))
        self->alpha = qd_frame_view(&self->pixels.source);
    return QD_OK;
}

static qd_status take_numbers(qd_segmentation *self, const qd_value *inputs)
{
    qd_job *job = &self->job;
    const qd_value *nodata = &inputs[QD_SEGMENT_NODATA];
    const qd_band_model *model = inputs[QD_SEGMENT_MODEL].model;
    self->nodata = nodata->is_given ? qd_array_value(&nodata->array, 0) : NAN;
    self->model_given = model != NULL;
    if (model) {
        self->model = *model;
        QD_TRY(qd_job_about_input(job, QD_SEGMENT_MODEL,
                                  settle_classes(self, model->mixture.count, "model")));
    }
    return qd_job_about_input(
        job, QD_SEGMENT_SPACING,
        qd_value_as_spacing(job->context, &inputs[QD_SEGMENT_SPACING], self->sides));
}

/* Sets up all of the job but its back end. */
static qd_status prepare(qd_segmentation *self, const qd_value *inputs)
{
    qd_value image = inputs[QD_SEGMENT_IMAGE];
    self->is_picture = !image.array.data;
    QD_TRY(take_numbers(self, inputs));
    image.frame = qd_frame_view(&image.frame);
    const qd_status status = lay_out(self, inputs, &image);
    qd_frame_clear(&image.frame);
    QD_TRY(status);
    QD_TRY(take_maps(self, inputs));
    return qd_segmentation_plan(self);
}

/* What a frame leaves to the next. */
typedef struct last_frame {
    qd_band_model model;
    qd_value labels;
    qd_class_origin origin;
} last_frame;

/* The labels go to the side where the next frame, which is among `inputs`, will be laid out. */
static qd_status remember(qd_segmentation *self, const qd_value *inputs, last_frame *last)
{
    const qd_frame *next = &inputs[QD_SEGMENT_IMAGE].frame;
    qd_segmentation_model(self, &last->model);
    last->labels.wants_texture = next->texture && !next->image.data &&
                                 !next->levels.has_far_values &&
                                 !needs_memory(&self->params, inputs, &last->model);
    last->origin = self->origin;
    if (!self->follows)
        last->origin.cost = qd_segmentation_fit(self).cost;
    return qd_segmentation_labels(&self->job, &last->labels);
}

/* Prepares to go on from the last frame. False if this one is too unlike it. */
static bool follow(qd_segmentation *self, const qd_value *given, last_frame *last)
{
    qd_segment_params *params = &self->params;
    const qd_image *image = &given[QD_SEGMENT_IMAGE].frame.image;
    const qd_image *labels = &last->labels.frame.image;
    const qd_band_model *model = given[QD_SEGMENT_MODEL].model;
    if (given[QD_SEGMENT_START].is_given || given[QD_SEGMENT_PRIOR].is_given ||
        params->shading > 0 || given[QD_SEGMENT_IMAGE].array.data || last->model.has_numbers ||
        labels->width != image->width || labels->height != image->height)
        return false;
    if (model && (model->mixture.count != last->model.mixture.count || !last->origin.is_given))
        return false;
    qd_value inputs[QD_MAX_PORTS];
    memcpy(inputs, given, sizeof inputs);
    inputs[QD_SEGMENT_START] =
        (qd_value){qd_frame_view(&last->labels.frame), .is_given = labels->data};
    if (!model)
        inputs[QD_SEGMENT_MODEL].model = &last->model;
    params->classes = last->model.mixture.count;
    params->optimize = params->optimize == QD_OPTIMIZE_NONE ? QD_OPTIMIZE_NONE : QD_OPTIMIZE_ICM;
    params->icm_iterations = params->follow_iterations;
    self->follows = true;
    self->origin = last->origin;
    if (prepare(self, inputs) != QD_OK) {
        self->job.report.faulty_input = NULL;
        return false;
    }
    self->pixels.start = last->labels.frame.texture;
    return self->origin.is_given ||
           fabs(qd_segmentation_fit(self).cost - self->origin.cost) < params->refit;
}

static qd_status start(qd_segmentation *self, const qd_value *given, last_frame *last)
{
    qd_value inputs[QD_MAX_PORTS];
    memcpy(inputs, given, sizeof inputs);
    qd_job_clear(&self->job);
    if (last && follow(self, inputs, last))
        return open_backend(self);
    if (last)
        qd_job_clear(&self->job);
    if (last && last->origin.is_given && !inputs[QD_SEGMENT_MODEL].is_given &&
        !inputs[QD_SEGMENT_START].is_given && !inputs[QD_SEGMENT_PRIOR].is_given)
        inputs[QD_SEGMENT_MODEL].model = &last->model;
    self->origin.is_given = inputs[QD_SEGMENT_MODEL].model != NULL;
    QD_TRY(prepare(self, inputs));
    return open_backend(self);
}

qd_status qd_segmentation_feed(qd_job *job, const qd_value *inputs)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_segmentation *before = self->steps ? self : self->predecessor;
    last_frame last = {0};
    qd_status status = before ? remember(before, inputs, &last) : QD_OK;
    if (status == QD_OK)
        status = start(self, inputs, before ? &last : NULL);
    qd_array_free(&last.labels.array);
    qd_value_release(&last.labels);
    return status;
}
