/* Segmentation's typed calls. */
#include "methods/segment/outputs.h"

/* Feeds a new job its first input, and the optional ones that `params` points to. */
static qd_status feed(qd_job **job, qd_input first, qd_extent extent,
                      const qd_segment_params *params, const qd_band_model *model)
{
    const int64_t classes = model ? model->mixture.count : params->classes;
    const int64_t *last = QD_SHAPE(extent.depth, extent.height, extent.width, classes);
    const int64_t *flat_first = QD_SHAPE(classes, extent.height, extent.width);
    const int64_t *deep_first = QD_SHAPE(classes, extent.depth, extent.height, extent.width);
    const bool is_deep = first.array && params->volume;
    const qd_array prior = {3 + is_deep, QD_F32,
                            !params->channels_first ? last + !is_deep
                            : is_deep               ? deep_first
                                                    : flat_first,
                            NULL, (void *)params->prior};
    const qd_array spacing = {1, QD_F64, QD_SHAPE(3), NULL, (void *)params->spacing};
    const qd_array nodata = {0, QD_F64, NULL, NULL, (void *)params->nodata};
    const qd_input inputs[] = {first,
                               {"model", .model = model},
                               {"start", params->start, .array = params->start_array},
                               {"mask", params->mask, .array = params->mask_array},
                               {"prior", .array = prior.data ? &prior : NULL},
                               {"spacing", .array = spacing.data ? &spacing : NULL},
                               {"nodata", .array = nodata.data ? &nodata : NULL}};
    return qd_job_start(job, inputs, QD_COUNT(inputs));
}

static qd_status measure(qd_context *context, qd_input first, const qd_segment_params *params,
                         qd_extent *extent)
{
    qd_raster raster = {0};
    if (first.array) {
        QD_TRY(qd_check_array(context, first.array, "input"));
        QD_TRY(qd_array_as_raster(context, first.array,
                                  (qd_order){params->volume, params->channels_first}, "input",
                                  &raster));
    }
    *extent = first.image ? (qd_extent){first.image->width, first.image->height, 1} : raster.extent;
    return QD_OK;
}

/* The job is destroyed if this fails. */
static qd_status start(qd_job **job, qd_input first, const qd_segment_params *params)
{
    qd_context *context = (*job)->context;
    qd_band_model *widened = NULL;
    qd_extent extent;
    qd_status status = measure(context, first, params, &extent);
    if (status == QD_OK && params->model && params->band_model)
        status = qd_fail(context, QD_ERROR_ARGUMENT, "give one of model and band_model");
    if (status == QD_OK && params->model)
        status = qd_model_widen(context, params->model, &widened);
    if (status == QD_OK) {
        status = feed(job, first, extent, params, widened ? widened : params->band_model);
    } else {
        qd_job_destroy(*job);
        *job = NULL;
    }
    qd_band_model_destroy(widened);
    return status;
}

qd_status qd_segment_beside(qd_context *context, const qd_job *other, const qd_image *image,
                            const qd_segment_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_segment_description, params, job));
    (*job)->forgone = QD_SEGMENT_READERS;
    if (other)
        qd_job_join(*job, other);
    return start(job, (qd_input){"image", image}, (*job)->params);
}

qd_status qd_segment_create(qd_context *context, const qd_image *image,
                            const qd_segment_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_segment_description, params, job));
    return start(job, (qd_input){"image", image}, (*job)->params);
}

qd_status qd_segment_create_array(qd_context *context, const qd_array *array,
                                  const qd_segment_params *params, qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_segment_description, params, job));
    const qd_segment_params *given = (*job)->params;
    /* Either flag says that the bands come last. */
    const unsigned flags = given->channels_first ? 0
                           : given->volume       ? QD_INPUT_VOLUME
                                                 : QD_INPUT_BANDS;
    return start(job, (qd_input){"image", .array = array, .flags = flags}, given);
}

qd_status qd_segment_follow(qd_job *last, const qd_image *frame, qd_job **job)
{
    if (!job)
        return qd_job_check(last, &qd_segment_description, NULL); /* for its error */
    *job = NULL;
    QD_TRY(qd_job_enter(last, &qd_segment_description, job));
    QD_TRY(qd_job_leave(last, QD_OK));
    QD_TRY(qd_job_new(last->context, &qd_segment_description, last->params, job));
    qd_job_join(*job, last);
    qd_segmentation *before = (qd_segmentation *)last;
    ((qd_segmentation *)*job)->predecessor = before;
    (*job)->forgone = last->forgone;
    /* A given model goes along, in case the CPU has to start afresh. */
    return start(job, (qd_input){"image", frame},
                 &(qd_segment_params){.band_model = before->origin.is_given ? &before->model : NULL,
                                      .spacing = before->sides});
}

qd_status qd_segment_labels(qd_job *job, qd_image *labels)
{
    return qd_job_image(job, &qd_segment_description, QD_SEGMENT_LABELS, labels);
}

qd_status qd_segment_model(qd_job *job, qd_model *model)
{
    qd_band_model wide;
    QD_TRY(qd_job_enter(job, &qd_segment_description, model));
    qd_segmentation_model((qd_segmentation *)job, &wide);
    return qd_job_leave(job, qd_model_narrow(job->context, &wide, model));
}

qd_status qd_segment_labels_texture(qd_job *job, unsigned *texture)
{
    QD_TRY(qd_job_check(job, &qd_segment_description, texture));
    if (job->depth > 0)
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "a volume's labels are no texture");
    return qd_job_texture(job, &qd_segment_description, qd_segmentation_draw_labels, texture);
}

qd_status qd_segment(qd_context *context, const qd_image *image, const qd_segment_params *params,
                     qd_progress_fn progress, void *user, qd_image *painted, qd_image *labels)
{
    qd_job *job = NULL;
    const qd_status started = qd_segment_beside(context, NULL, image, params, &job);
    return qd_job_complete(job, started, progress, user, painted, labels);
}
