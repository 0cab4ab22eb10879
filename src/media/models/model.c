/* Model files: {"format": 1, "classes": [{"mean": [...], "covariance": [[...]]}]}. Format 2 adds
 * "bands" and perhaps "projection" and "labels", and is in the input's own units. */
#include "core/model.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/numeric.h"
#include "media/models/model.h"

static bool read_numbers(const json_t *array, int count, double *numbers)
{
    if (json_array_size(array) != (size_t)count)
        return false;
    for (int i = 0; i < count; i++) {
        const json_t *number = json_array_get(array, (size_t)i);
        if (!json_is_number(number))
            return false;
        numbers[i] = json_number_value(number);
    }
    return true;
}

static qd_status read_class(qd_context *context, const json_t *entry, int k, const char *counts,
                            qd_mixture *model)
{
    const int n = model->channels;
    if (!read_numbers(json_object_get(entry, "mean"), n, model->classes[k].mean))
        return qd_fail(context, QD_ERROR_FORMAT,
                       "class %d's \"mean\" must be a list of %s numbers, the same count in "
                       "every class",
                       k, counts);
    const json_t *rows = json_object_get(entry, "covariance");
    bool valid = json_array_size(rows) == (size_t)n;
    for (int i = 0; valid && i < n; i++)
        valid = read_numbers(json_array_get(rows, (size_t)i), n, model->classes[k].covariance[i]);
    if (!valid)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "class %d's \"covariance\" must be a list of rows, %dx%d numbers", k, n, n);
    return QD_OK;
}

static qd_status read_bands(qd_context *context, const json_t *root, qd_band_model *model)
{
    const int channels = model->mixture.channels;
    const json_t *rows = json_object_get(root, "projection");
    const double bands = json_number_value(json_object_get(root, "bands"));
    if (!rows)
        return bands == channels
                   ? QD_OK
                   : qd_fail(context, QD_ERROR_FORMAT,
                             "\"bands\" must be %d, as the means have, or there must be a "
                             "\"projection\"",
                             channels);
    bool valid = bands >= 1 && bands <= QD_MAX_BANDS && bands == (int)bands &&
                 json_array_size(rows) == (size_t)channels;
    for (int c = 0; valid && c < channels; c++)
        valid =
            read_numbers(json_array_get(rows, (size_t)c), (int)bands, model->projection.weights[c]);
    if (!valid)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "\"projection\" must be %d rows, each of as many numbers as \"bands\" says",
                       channels);
    model->projection.bands = (int)bands;
    return QD_OK;
}

static qd_status read_labels(qd_context *context, const json_t *list, qd_band_model *model)
{
    double numbers[QD_MAX_CLASSES];
    bool is_taken[QD_NO_LABEL] = {false};
    model->has_numbers = read_numbers(list, model->mixture.count, numbers);
    for (int k = 0; model->has_numbers && k < model->mixture.count; k++) {
        const uint8_t number = model->numbers[k] =
            (uint8_t)qd_clamp(numbers[k], 0, QD_NO_LABEL - 1);
        model->has_numbers = number == numbers[k] && !is_taken[number];
        is_taken[number] = true;
    }
    return model->has_numbers
               ? QD_OK
               : qd_fail(context, QD_ERROR_FORMAT,
                         "\"labels\" must have another whole number from 0 to 254 for each class");
}

static qd_status read_model(qd_context *context, const json_t *root, qd_band_model *model)
{
    const json_t *format = json_object_get(root, "format");
    if (!json_is_number(format))
        return qd_fail(context, QD_ERROR_FORMAT, "not a model: it has no \"format\" number");
    model->in_own_units = json_number_value(format) == 2;
    if (json_number_value(format) != 1 && !model->in_own_units)
        return qd_fail(context, QD_ERROR_FORMAT,
                       "the model has format %g, and this version reads formats 1 and 2",
                       json_number_value(format));
    const json_t *classes = json_object_get(root, "classes");
    const size_t count = json_array_size(classes);
    if (count < 1 || count > QD_MAX_CLASSES)
        return qd_fail(context, QD_ERROR_FORMAT, "\"classes\" must be a list of 1 to %d classes",
                       QD_MAX_CLASSES);
    const size_t given = json_array_size(json_object_get(json_array_get(classes, 0), "mean"));
    qd_mixture *mixture = &model->mixture;
    mixture->count = (int)count;
    mixture->channels = model->in_own_units ? (int)qd_clamp((double)given, 1, QD_MAX_COMPONENTS)
                        : given == 1        ? 1
                                            : 3;
    for (int k = 0; k < mixture->count; k++)
        QD_TRY(read_class(context, json_array_get(classes, (size_t)k), k,
                          model->in_own_units ? "1 to 8" : "1 or 3", mixture));
    if (model->in_own_units)
        QD_TRY(read_bands(context, root, model));
    if (model->in_own_units && json_object_get(root, "labels"))
        QD_TRY(read_labels(context, json_object_get(root, "labels"), model));
    return qd_check_model(context, model) == QD_OK ? QD_OK : QD_ERROR_FORMAT;
}

static qd_status parse_model(qd_context *context, qd_bytes text, qd_band_model *model)
{
    const size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(text.data + mark, text.size - mark,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!root)
        return qd_fail(context, QD_ERROR_FORMAT, "not JSON in UTF-8, at line %d: %s", error.line,
                       error.text);
    const qd_status status = read_model(context, root, model);
    json_decref(root);
    return status;
}

qd_status qd_band_model_load(qd_context *context, const char *path, qd_band_model **model)
{
    if (model)
        *model = NULL;
    if (!path || !model)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the file's name or the model is NULL");
    qd_bytes text;
    QD_TRY(qd_read_file(context, path, &text));
    qd_status status = qd_band_model_new(context, model);
    if (status == QD_OK)
        status = parse_model(context, text, *model);
    free(text.data);
    if (status != QD_OK) {
        qd_band_model_destroy(*model);
        *model = NULL;
    }
    return qd_name_file(context, path, status);
}

qd_status qd_model_load(qd_context *context, const char *path, qd_model *model)
{
    qd_band_model *wide = NULL;
    QD_TRY(qd_band_model_load(context, path, model ? &wide : NULL));
    const qd_status status = qd_model_narrow(context, wide, model);
    qd_band_model_destroy(wide);
    return qd_name_file(context, path, status);
}

/* These two give NULL when out of memory. */
static json_t *appended(json_t *list, json_t *entry)
{
    if (json_array_append_new(list, entry) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *list_of(const double *numbers, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = appended(list, json_real(numbers[i]));
    return list;
}

static json_t *describe_classes(const qd_mixture *mixture)
{
    json_t *classes = json_array();
    for (const qd_normal *one = mixture->classes; one < mixture->classes + mixture->count; one++) {
        json_t *rows = json_array();
        for (int i = 0; i < mixture->channels; i++)
            rows = appended(rows, list_of(one->covariance[i], mixture->channels));
        classes =
            appended(classes, json_pack("{so so}", "mean", list_of(one->mean, mixture->channels),
                                        "covariance", rows));
    }
    return classes;
}

qd_status qd_write_model(qd_context *context, FILE *stream, const void *content)
{
    const qd_band_model *model = content;
    const qd_band_weights *projection = &model->projection;
    json_t *root = json_pack("{si}", "format", qd_band_model_format(model));
    int failed = 0;
    if (model->in_own_units)
        failed |= json_object_set_new(root, "bands", json_integer(qd_model_bands(model)));
    failed |= json_object_set_new(root, "classes", describe_classes(&model->mixture));
    if (model->has_numbers) {
        json_t *numbers = json_array();
        for (int k = 0; k < model->mixture.count; k++)
            numbers = appended(numbers, json_integer(model->numbers[k]));
        failed |= json_object_set_new(root, "labels", numbers);
    }
    if (projection->bands > 0) {
        json_t *rows = json_array();
        for (int c = 0; c < model->mixture.channels; c++)
            rows = appended(rows, list_of(projection->weights[c], projection->bands));
        failed |= json_object_set_new(root, "projection", rows);
    }
    failed |= json_dumpf(root, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(root);
    return failed ? qd_out_of_memory(context) : QD_OK;
}

qd_status qd_band_model_save(qd_context *context, const char *path, const qd_band_model *model)
{
    if (!path || !model)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the file's name or the model is NULL");
    return qd_write_file(context, NULL, path, qd_write_model, model);
}

qd_status qd_model_save(qd_context *context, const char *path, const qd_model *model)
{
    qd_band_model *wide = NULL;
    qd_status status = model ? qd_model_widen(context, model, &wide) : QD_OK;
    if (status == QD_OK)
        status = qd_band_model_save(context, path, wide);
    qd_band_model_destroy(wide);
    return status;
}
