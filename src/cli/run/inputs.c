#include "cli/run/inputs.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "core/image.h"
#include "core/model.h"
#include "media/arrays/array_file.h"
#include "media/arrays/nifti.h"
#include "media/arrays/npy.h"
#include "media/pictures/metadata.h"
#include "media/tables/numbers.h"

static bool is_opaque(const qd_image *image)
{
    for (int y = 0; qd_has_alpha(image) && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (qd_opacity(image, x, y) < 1)
                return false;
    return true;
}

/* Editors often save a grey picture as RGB, and networks often give their map as a cut-out. */
static qd_status reduce_to_grey(qd_context *context, const char *name, qd_image *image)
{
    if (!is_opaque(image)) {
        qd_image alpha;
        qd_notice(context, "%s: its transparency is the map, and its colours are left out", name);
        QD_TRY(qd_image_take_alpha(context, image, &alpha));
        qd_image_free(image);
        *image = alpha;
    }
    for (int y = 0; image->channels > 2 && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            for (int c = 1; c < 3; c++)
                if (qd_image_get(image, x, y, c) != qd_image_get(image, x, y, 0))
                    return qd_fail(context, QD_ERROR_FORMAT,
                                   "a picture here must be grey, white where the class is; save "
                                   "it so, or as .npy");
    return image->channels > 1 ? qd_image_set_channels(context, image, 1) : QD_OK;
}

/* One file on its way in. It may be a pipe, so it is opened once. */
typedef struct loading {
    const media_source *source;
    const qd_port *port;
    qd_source file;
    qd_load_params params;
    qd_image *image;
    qd_array *array;
    qd_metadata *metadata;
} loading;

static bool holds_slices(const loading *self)
{
    return self->port->takes_volumes &&
           (qd_is_nifti(&self->file) || qd_nifti_extension(self->file.name) ||
            (self->params.volume && qd_is_tiff(&self->file)));
}

/* An .npy keeps its shape and its exact values, and the method says what they mean. */
static qd_status read_bands(loading *self)
{
    qd_context *context = self->source->context;
    const qd_source *file = &self->file;
    if (qd_source_has(file, 0, "PK\3\4"))
        return qd_fail(
            context, QD_ERROR_FORMAT,
            "%s: this is an archive, as .npz and .pt are; save one array with numpy.save",
            file->name);
    const bool is_array = qd_source_has(file, 0, QD_NPY_MAGIC);
    if (holds_slices(self) || (is_array && self->source->asked->common[COMMON_CROP]) ||
        (qd_is_tiff(file) && self->port->takes_volumes && qd_looks_like_array(file->name, false)))
        return qd_array_read(context, file, &self->params, self->array, &self->metadata);
    rewind(file->stream);
    if (!is_array)
        QD_TRY(qd_image_read(context, file, NULL, self->image, &self->metadata));
    return qd_name_file(context, file->name,
                        is_array ? qd_read_npy(context, file->stream, file->size, self->array)
                                 : reduce_to_grey(context, file->name, self->image));
}

static qd_status read_map(loading *self)
{
    qd_context *context = self->source->context;
    self->params.channels_first = 0;
    if (holds_slices(self) ||
        (self->port->takes_volumes && qd_source_has(&self->file, 0, QD_NPY_MAGIC)))
        return qd_array_read(context, &self->file, &self->params, self->array, &self->metadata);
    return qd_image_read(context, &self->file, &self->params, self->image, &self->metadata);
}

static qd_status read_and_crop(loading *self)
{
    const media_source *source = self->source;
    const request *asked = source->asked;
    QD_TRY(self->port->kind == QD_KIND_BANDS ? read_bands(self) : read_map(self));
    qd_metadata *metadata = self->metadata;
    if (!asked->common[COMMON_CROP] || !metadata)
        return QD_OK;
    if (metadata->shape.width != source->whole.width ||
        metadata->shape.height != source->whole.height) {
        if (self->port->kind == QD_KIND_BANDS && !self->port->takes_volumes)
            qd_notice(source->context,
                      "%s is not of the input's size, so all of it stands for the crop",
                      self->file.name);
        return QD_OK;
    }
    if (self->array->data)
        return qd_array_crop(source->context, asked->crop, self->array, metadata);
    qd_metadata_crop(metadata, asked->crop[0], asked->crop[1], asked->crop[2], asked->crop[3]);
    return media_crop(source, self->image);
}

/* An array that is the first input gives the source its metadata. */
static qd_status load_raster(loading *self, media_source *source, const char *path, qd_input *input)
{
    const qd_port *port = self->port;
    const bool is_first = port == qd_method_input(source->asked->command->method, 0);
    const qd_load_params given = media_load_params(source);
    self->params =
        (qd_load_params){given.size,
                         port->kind == QD_KIND_LABELS ? &(double){NAN} : NULL,
                         -1,
                         0,
                         given.keep_going,
                         given.volume || qd_metadata_flags(source->metadata) & QD_INPUT_VOLUME,
                         given.channels_first};
    QD_TRY(qd_source_open(source->context, path, &self->file));
    const qd_status status = read_and_crop(self);
    qd_source_close(&self->file);
    *input = (qd_input){port->name, self->array->data ? NULL : self->image,
                        .array = self->array->data ? self->array : NULL,
                        qd_metadata_flags(self->metadata)};
    if (status == QD_OK && port->takes_volumes)
        qd_mention_disagreement(source->context, path, self->metadata, source->metadata);
    if (is_first)
        source->metadata = self->metadata;
    else
        qd_metadata_destroy(self->metadata);
    return status;
}

static qd_status load(input_files *self, media_source *source, const qd_port *port,
                      const char *path)
{
    const int place =
        port == qd_method_input(source->asked->command->method, 0) ? 0 : ++self->count;
    qd_input *input = &self->list[place];
    qd_image *image = &self->files[place].image;
    qd_array *array = &self->files[place].array;
    self->files[place].path = path;
    *input = (qd_input){port->name, image};
    if (port->kind == QD_KIND_MODEL) {
        QD_TRY(qd_band_model_load(source->context, path, &self->files[place].model));
        *input = (qd_input){port->name, .model = self->files[place].model};
        return QD_OK;
    }
    if (place == 0 && qd_is_image_kind(port->kind)) {
        QD_TRY(media_load_array(source, array));
        *input = (qd_input){port->name, .array = array, qd_metadata_flags(source->metadata)};
        return QD_OK;
    }
    if (port->kind != QD_KIND_BANDS && !qd_is_image_kind(port->kind))
        return qd_read_numbers(source->context, path, QD_MAX_KERNEL_SIDE, image);
    return load_raster(&(loading){source, port, .image = image, array}, source, path, input);
}

/* --spacing takes the place of the file's, for the job and for a TIFF that is written. */
static qd_status settle_spacing(media_source *source)
{
    const double *given = source->asked->spacing;
    if (given[0] == 0)
        return QD_OK;
    if (!source->metadata && !(source->metadata = calloc(1, sizeof *source->metadata)))
        return qd_out_of_memory(source->context);
    qd_metadata_set_sides(source->metadata, given);
    return QD_OK;
}

static qd_status add_numbers(input_files *self, const media_source *source, const qd_port *port,
                             const double *numbers, int count)
{
    qd_array *array = &self->files[++self->count].array;
    self->list[self->count] = (qd_input){port->name, .array = array};
    QD_TRY(qd_table_create(source->context, 1, count, array));
    memcpy(array->data, numbers, (size_t)count * sizeof *numbers);
    return QD_OK;
}

static qd_status add_points(input_files *self, const media_source *source, const qd_port *port)
{
    const request *asked = source->asked;
    qd_array *array = &self->files[++self->count].array;
    self->list[self->count] = (qd_input){port->name, .array = array};
    QD_TRY(qd_table_create(source->context, asked->point_count, 3, array));
    double(*rows)[3] = array->data;
    for (int i = 0; i < asked->point_count; i++) {
        rows[i][0] = asked->points[i].x - asked->crop[0];
        rows[i][1] = asked->points[i].y - asked->crop[1];
        rows[i][2] = qd_max(asked->points[i].frame - asked->frames.first, 0);
    }
    return QD_OK;
}

/* The inputs that are no files: those that the first one's file states, a box and points. These are
 * in the file's own pixels, as a picture of strokes is, whatever --crop takes of them. */
static qd_status add_facts(input_files *self, media_source *source, const qd_port *port)
{
    const request *asked = source->asked;
    double info[4] = {qd_metadata_nodata(source->metadata)};
    if (port->kind == QD_KIND_NODATA && !isnan(info[0]))
        return add_numbers(self, source, port, info, 1);
    if (port->kind == QD_KIND_BOX && asked->box[2] > 0) {
        for (int i = 0; i < 4; i++)
            info[i] = asked->box[i] - (i < 2 ? asked->crop[i] : 0);
        for (int i = 0; asked->common[COMMON_CROP] && i < 2; i++)
            if (info[i] >= asked->crop[i + 2] || info[i] + info[i + 2] <= 0)
                return qd_fail(source->context, QD_ERROR_ARGUMENT,
                               "--%s is outside --crop; both are in the file's pixels", port->flag);
        return add_numbers(self, source, port, info, 4);
    }
    if (port->kind == QD_KIND_POINTS && asked->point_count > 0)
        return add_points(self, source, port);
    if (port->kind != QD_KIND_SPACING)
        return QD_OK;
    QD_TRY(settle_spacing(source));
    qd_metadata_spacing(source->metadata, info);
    return add_numbers(self, source, port, info, 3);
}

qd_status inputs_load(input_files *self, media_source *source)
{
    const request *asked = source->asked;
    const qd_port *port;
    for (int i = !source->is_array, operand = i;
         (port = qd_method_input(asked->command->method, i)); i++)
        if (port->presence == QD_REQUIRED && !port->flag)
            QD_TRY(load(self, source, port, asked->operands[operand++]));
        else
            QD_TRY(add_facts(self, source, port));
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *flag = &asked->command->options[i];
        if (flag->kind == OPTION_INPUT && asked->options[i] &&
            flag->port->presence != QD_BEFOREHAND)
            QD_TRY(load(self, source, flag->port, asked->options[i]));
    }
    return QD_OK;
}

bool inputs_have_narrower_model(const input_files *self)
{
    const qd_array *first = self->list[0].array;
    for (int i = 1; i <= self->count; i++) {
        const qd_band_model *model = self->files[i].model;
        if (model && qd_band_model_format(model) == 1)
            return first && qd_model_bands(model) < first->shape[first->dimensions - 1];
    }
    return false;
}

static bool is_points(const qd_method *method, const char *name)
{
    const qd_port *port;
    for (int i = 0; (port = qd_method_input(method, i)); i++)
        if (port->kind == QD_KIND_POINTS && strcmp(port->name, name) == 0)
            return true;
    return false;
}

qd_status inputs_feed(const input_files *self, const media_source *source, qd_job *job)
{
    const request *asked = source->asked;
    if (asked->point_count == 0)
        return qd_job_feed_inputs(job, self->list, 1 + self->count);
    qd_input given[QD_COUNT(self->list)];
    int count = 0;
    for (int i = 0; i <= self->count; i++)
        if (source->count == 1 || !is_points(asked->command->method, self->list[i].name))
            given[count++] = self->list[i];
    /* The job does not know the file's numbering, so the notice of a lost point gets it here. */
    const notice_style usual = notices;
    char subject[PATH_MAX + 32];
    snprintf(subject, sizeof subject, "%s, frame %d", media_path(source),
             asked->frames.first + source->count - 1);
    notices.subject = subject;
    const qd_status status = qd_job_feed_inputs(job, given, count);
    notices = usual;
    return status;
}

qd_status inputs_check_end(const media_source *source)
{
    const request *asked = source->asked;
    const int last = asked->frames.first + source->count - 1;
    for (int id = 0; id < asked->point_count; id++)
        if (asked->points[id].frame > last)
            return qd_fail(source->context, QD_ERROR_ARGUMENT,
                           "%s: point %d starts at frame %d, and the last is %d",
                           media_path(source), id, asked->points[id].frame, last);
    return QD_OK;
}

void inputs_free(input_files *self)
{
    for (int i = 0; i <= self->count; i++) {
        qd_image_free(&self->files[i].image);
        qd_array_free(&self->files[i].array);
        qd_band_model_destroy(self->files[i].model);
        self->files[i].model = NULL;
    }
}

const char *inputs_path(const input_files *self, const request *asked, const char *name)
{
    for (int i = 1; name && i <= self->count; i++)
        if (strcmp(self->list[i].name, name) == 0)
            return self->files[i].path;
    for (int i = 0; name && i < MAX_OPTIONS; i++)
        if (asked->command->options[i].kind == OPTION_INPUT &&
            strcmp(asked->command->options[i].port->name, name) == 0)
            return asked->options[i];
    return NULL;
}
