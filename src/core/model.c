#include "core/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/context.h"

bool qd_class_factor(const qd_normal *gaussian, int channels, qd_square lower)
{
    memset(lower, 0, sizeof(qd_square));
    for (int i = 0; i < channels; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = gaussian->covariance[i][j];
            for (int n = 0; n < j; n++)
                rest -= lower[i][n] * lower[j][n];
            if (!isfinite(rest) || (i == j && rest <= 0))
                return false;
            lower[i][j] = i == j ? sqrt(rest) : rest / lower[j][j];
        }
    }
    return true;
}

/* NULL if there is none. */
static const char *class_fault(const qd_normal *gaussian, int channels)
{
    qd_square lower;
    if (!qd_class_factor(gaussian, channels, lower))
        return "covariance is not positive definite";
    const double(*covariance)[QD_MAX_COMPONENTS] = gaussian->covariance;
    for (int i = 0; i < channels; i++) {
        if (!isfinite(gaussian->mean[i]))
            return "mean is not finite";
        for (int j = 0; j < i; j++)
            if (!(fabs(covariance[i][j] - covariance[j][i]) <=
                  1e-5 * sqrt(covariance[i][i] * covariance[j][j])))
                return "covariance is not symmetric";
    }
    return NULL;
}

void qd_mixture_rescale(qd_mixture *mixture, double gain, double shift)
{
    for (qd_normal *one = mixture->classes; one < mixture->classes + mixture->count; one++) {
        for (int i = 0; i < mixture->channels; i++) {
            one->mean[i] = gain * one->mean[i] + shift;
            for (int j = 0; j < mixture->channels; j++)
                one->covariance[i][j] *= gain * gain;
        }
    }
}

static qd_status check_counts(qd_context *context, int count, int channels, bool in_own_units)
{
    if (count < 1 || count > QD_MAX_CLASSES)
        return qd_fail(context, QD_ERROR_ARGUMENT, "a model has 1 to %d classes, not %d",
                       QD_MAX_CLASSES, count);
    if (!in_own_units && channels != 1 && channels != 3)
        return qd_fail(context, QD_ERROR_ARGUMENT, "a model's means have 1 or 3 values, not %d",
                       channels);
    return QD_OK;
}

qd_status qd_check_model(qd_context *context, const qd_band_model *model)
{
    const qd_mixture *mixture = &model->mixture;
    QD_TRY(check_counts(context, mixture->count, mixture->channels, model->in_own_units));
    for (int k = 0; k < mixture->count; k++) {
        const char *fault = class_fault(&mixture->classes[k], mixture->channels);
        if (fault)
            return qd_fail(context, QD_ERROR_ARGUMENT, "class %d's %s", k, fault);
    }
    for (int c = 0; c < mixture->channels; c++)
        for (int band = 0; band < model->projection.bands; band++)
            if (!(fabs(model->projection.weights[c][band]) < 1e60))
                return qd_fail(context, QD_ERROR_ARGUMENT, "the projection is not finite");
    return QD_OK;
}

qd_status qd_band_model_new(qd_context *context, qd_band_model **model)
{
    *model = calloc(1, sizeof **model);
    return *model ? QD_OK : qd_out_of_memory(context);
}

void qd_band_model_destroy(qd_band_model *model)
{
    free(model);
}

qd_status qd_model_widen(qd_context *context, const qd_model *narrow, qd_band_model **model)
{
    QD_TRY(qd_band_model_new(context, model));
    QD_TRY(check_counts(context, narrow->count, narrow->channels, false));
    qd_mixture *mixture = &(*model)->mixture;
    const size_t size = (size_t)narrow->channels * sizeof(double);
    mixture->channels = narrow->channels;
    mixture->count = narrow->count;
    for (int k = 0; k < narrow->count; k++) {
        memcpy(mixture->classes[k].mean, narrow->classes[k].mean, size);
        for (int i = 0; i < narrow->channels; i++)
            memcpy(mixture->classes[k].covariance[i], narrow->classes[k].covariance[i], size);
    }
    return qd_check_model(context, *model);
}

qd_status qd_model_narrow(qd_context *context, const qd_band_model *model, qd_model *narrow)
{
    const qd_mixture *mixture = &model->mixture;
    if (model->in_own_units)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "the model has format 2, which takes a qd_band_model");
    *narrow = (qd_model){mixture->channels, mixture->count};
    for (int k = 0; k < mixture->count; k++) {
        memcpy(narrow->classes[k].mean, mixture->classes[k].mean, sizeof(double[3]));
        for (int i = 0; i < 3; i++)
            memcpy(narrow->classes[k].covariance[i], mixture->classes[k].covariance[i],
                   sizeof(double[3]));
    }
    return QD_OK;
}

/* Where value `index` of the array is in the mixture. */
static double *value_at(const qd_mixture *mixture, int index)
{
    const int channels = mixture->channels;
    const int row = index / channels % (channels + 1);
    qd_normal *one = (qd_normal *)&mixture->classes[index / channels / (channels + 1)];
    return (row == 0 ? one->mean : one->covariance[row - 1]) + index % channels;
}

qd_status qd_band_model_classes(qd_context *context, const qd_band_model *model, qd_array *classes)
{
    if (!model || !classes)
        return qd_null_argument(context);
    const qd_mixture *mixture = &model->mixture;
    *classes = (qd_array){0};
    QD_TRY(qd_array_adopt(context, malloc(sizeof mixture->classes), QD_F64, 3,
                          QD_SHAPE(mixture->count, mixture->channels + 1, mixture->channels),
                          classes));
    for (int i = 0; i < (int)qd_array_count(classes); i++)
        ((double *)classes->data)[i] = *value_at(mixture, i);
    return QD_OK;
}

qd_status qd_band_model_projection(qd_context *context, const qd_band_model *model,
                                   qd_array *projection)
{
    if (!model || !projection)
        return qd_null_argument(context);
    const int bands = qd_model_bands(model);
    *projection = (qd_array){0};
    QD_TRY(qd_table_create(context, model->mixture.channels, bands, projection));
    for (int i = 0; i < (int)qd_array_count(projection); i++)
        ((double *)projection->data)[i] = model->projection.bands > 0
                                              ? model->projection.weights[i / bands][i % bands]
                                              : i / bands == i % bands;
    return QD_OK;
}

int qd_band_model_format(const qd_band_model *model)
{
    return model ? 1 + model->in_own_units : 0;
}

qd_status qd_mixture_from_array(qd_context *context, const qd_array *array, qd_mixture *mixture)
{
    const int64_t *shape = array->shape;
    if (array->dimensions != 3 || shape[0] > QD_MAX_CLASSES || shape[2] > QD_MAX_COMPONENTS ||
        shape[1] != shape[2] + 1)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "a model must be up to %d classes x (1 + channels) x up to %d channels",
                       QD_MAX_CLASSES, QD_MAX_COMPONENTS);
    *mixture = (qd_mixture){(int)shape[2], (int)shape[0]};
    for (int i = 0; i < (int)qd_array_count(array); i++)
        *value_at(mixture, i) = qd_array_value(array, (size_t)i);
    return QD_OK;
}

static qd_status take_projection(qd_context *context, const qd_array *array, qd_band_model *model)
{
    QD_TRY(qd_check_array(context, array, "projection"));
    if (array->dimensions != 2 || array->shape[0] != model->mixture.channels ||
        array->shape[1] > QD_MAX_BANDS)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the projection must be %d channels x up to %d bands",
                       model->mixture.channels, QD_MAX_BANDS);
    const int bands = model->projection.bands = (int)array->shape[1];
    for (int i = 0; i < (int)qd_array_count(array); i++)
        model->projection.weights[i / bands][i % bands] = qd_array_value(array, (size_t)i);
    return QD_OK;
}

static qd_status fill_model(qd_context *context, const qd_array *classes,
                            const qd_array *projection, qd_band_model *model)
{
    model->in_own_units = true;
    QD_TRY(qd_check_array(context, classes, "model"));
    QD_TRY(qd_mixture_from_array(context, classes, &model->mixture));
    if (projection)
        QD_TRY(take_projection(context, projection, model));
    return qd_check_model(context, model);
}

qd_status qd_band_model_create(qd_context *context, const qd_array *classes,
                               const qd_array *projection, qd_band_model **model)
{
    if (!model || !classes)
        return qd_null_argument(context);
    QD_TRY(qd_band_model_new(context, model));
    const qd_status status = fill_model(context, classes, projection, *model);
    if (status != QD_OK) {
        qd_band_model_destroy(*model);
        *model = NULL;
    }
    return status;
}
