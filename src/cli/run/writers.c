#include "cli/run/writers.h"

#include <errno.h>

#include "cli/args/pace.h"
#include "cli/run/interrupt.h"
#include "cli/run/outputs.h"
#include "cli/run/table.h"
#include "core/array.h"
#include "core/image.h"
#include "core/levels.h"
#include "media/arrays/array_file.h"
#include "media/arrays/npy.h"
#include "media/models/model.h"
#include "media/pictures/nodata_value.h"
#include "media/video/video.h"

qd_status writer_stream(writers *self, int index, FILE **stream)
{
    if (!self->files[index])
        QD_TRY(qd_draft_open(self->source->context, &command_drafts,
                             self->source->asked->options[index], &self->files[index]));
    *stream = self->files[index];
    return QD_OK;
}

/* Labels and masks are data, and get neither sound nor tags. */
static unsigned video_flags(const request *asked, int index)
{
    const option_kind kind = asked->command->options[index].kind;
    if (kind == OPTION_EXACT_PICTURE || kind == OPTION_DEEP_PICTURE)
        return QD_VIDEO_NO_AUDIO | QD_VIDEO_STRIP;
    return (asked->common[COMMON_NO_AUDIO] ? QD_VIDEO_NO_AUDIO : 0) |
           (asked->common[COMMON_STRIP] ? QD_VIDEO_STRIP : 0);
}

/* Such a method's video has frames between those of its input. */
static bool is_retimed(const media_source *source)
{
    return source->is_moving && qd_method_can(source->asked->command->method, QD_SEEKS);
}

static qd_status check_pace(const media_source *source, pace *chosen)
{
    const request *asked = source->asked;
    *chosen = (pace){0};
    if (!qd_method_can(asked->command->method, QD_SEEKS) || !parse_pace(asked, chosen))
        return QD_OK;
    if (source->is_moving ? request_has(asked, "at") : chosen->is_given)
        return qd_fail(source->context, QD_ERROR_ARGUMENT,
                       source->is_moving
                           ? "--at is for writing one picture; a video takes --factor or --rate"
                           : "--factor and --rate are for writing a video; one picture takes --at");
    return QD_OK;
}

qd_status writers_open(writers *self)
{
    const media_source *source = self->source;
    pace chosen;
    QD_TRY(check_pace(source, &chosen));
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const char *path = source->asked->options[i];
        const qd_port *port = source->asked->command->options[i].port;
        if (is_output(source->asked, i) && port && port->kind == QD_KIND_TABLE &&
            qd_is_npy_name(path))
            qd_notice(source->context, "%s: a table is written as CSV, whatever its name", path);
        if (!is_pictorial(source->asked, i) || (!source->is_moving && !qd_is_video_name(path)))
            continue;
        QD_TRY(qd_encoder_open(source->context, path, source->decoder, PAGES_A_SECOND,
                               video_flags(source->asked, i), &self->encoders[i]));
        qd_encoder_defer(self->encoders[i], &command_drafts);
        qd_encoder_set_top_row(self->encoders[i], source->asked->crop[1]);
        if (is_retimed(source))
            QD_TRY(qd_encoder_retime(self->encoders[i], chosen.factor, chosen.rate));
    }
    return QD_OK;
}

static const qd_port *picture_port(const request *asked, int index)
{
    const option *flag = &asked->command->options[index];
    return flag->drawn ? flag->drawn : flag->port;
}

static qd_status put_frame(writers *self, int index, qd_image *frame)
{
    const media_source *source = self->source;
    const qd_port *port = picture_port(source->asked, index);
    if (port->is_map && frame->sample == QD_F32 && qd_image_levels(frame).white <= 1) {
        qd_image whole; /* a video holds no floats, and a map from 0 to 1 needs none */
        QD_TRY(qd_image_convert(source->context, frame, frame->channels, QD_U16, &whole));
        qd_image_free(frame);
        *frame = whole;
    }
    if (!source->metadata->is_masked || port->kind != QD_KIND_PICTURE || !qd_has_alpha(frame))
        return qd_encoder_give(self->encoders[index], frame);
    qd_image encoded;
    QD_TRY(qd_encode_nodata(source->context, source->metadata, frame, &encoded));
    const qd_status status = qd_encoder_give(self->encoders[index], &encoded);
    qd_image_free(&encoded);
    return status;
}

/* A picture, or a video's next frame. Takes the image over. */
static qd_status put_picture(writers *self, int index, qd_image *picture)
{
    const media_source *source = self->source;
    const request *asked = source->asked;
    const qd_save_params params = {sizeof params, source->metadata, picture_port(asked, index),
                                   asked->quality, .stretch = 1};
    if (self->encoders[index] && source->pages) /* each notice is said only once */
        qd_mention_video_losses(source->context, asked->options[index], picture, &params);
    const qd_status status = self->encoders[index]
                                 ? put_frame(self, index, picture)
                                 : qd_image_write(source->context, &command_drafts,
                                                  asked->options[index], picture, &params);
    qd_image_free(picture);
    return status;
}

qd_status write_pending(writers *self)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!self->is_pending[i])
            continue;
        qd_image picture;
        self->is_pending[i] = false;
        QD_TRY(qd_frame_read(self->frames[i], &picture));
        QD_TRY(put_picture(self, i, &picture));
    }
    return QD_OK;
}

/* A job that iterates has been waited for already, so it gains nothing from a readback that goes on
 * during the next frame. */
static qd_status write_picture(writers *self, qd_job *job, int index)
{
    const command *chosen = self->source->asked->command;
    const char *name = picture_port(self->source->asked, index)->name;
    if (!self->source->is_moving || qd_job_report(job)->device == QD_DEVICE_CPU ||
        qd_method_can(chosen->method, QD_ITERATES)) {
        qd_image picture;
        QD_TRY(qd_job_output_image(job, name, &picture));
        return put_picture(self, index, &picture);
    }
    if (!self->frames[index])
        QD_TRY(qd_frame_create(self->source->context, &self->frames[index]));
    QD_TRY(qd_job_output_frame(job, name, self->frames[index]));
    self->is_pending[index] = true;
    return qd_frame_prefetch(self->frames[index]);
}

/* The frames up to the input's latest; or at the end, those that show it for as long as it lasts.
 */
static qd_status write_retimed(writers *self, qd_job *job, int index, bool is_end)
{
    double at;
    while (qd_encoder_is_due(self->encoders[index], self->source->count, is_end, &at)) {
        qd_image picture;
        QD_TRY(qd_job_seek(job, at));
        QD_TRY(qd_job_output_image(job, picture_port(self->source->asked, index)->name, &picture));
        QD_TRY(put_picture(self, index, &picture));
    }
    return QD_OK;
}

qd_status write_everywhere(writers *self, const qd_image *picture)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!is_pictorial(self->source->asked, i))
            continue;
        qd_image copy;
        QD_TRY(qd_image_copy(self->source->context, picture, &copy));
        QD_TRY(put_picture(self, i, &copy));
    }
    return QD_OK;
}

/* Middlebury's format, which is little-endian as the machines we run on are. */
static void write_field(const qd_array *field, FILE *stream)
{
    fputs("PIEH", stream);
    fwrite((int32_t[]){(int32_t)field->shape[1], (int32_t)field->shape[0]}, sizeof(int32_t), 2,
           stream);
    fwrite(field->data, sizeof(float), qd_array_count(field), stream);
}

static qd_status write_model(qd_context *context, qd_job *job, const qd_port *port, FILE *stream)
{
    qd_band_model *model;
    QD_TRY(qd_job_output_model(job, port->name, &model));
    const qd_status status = qd_write_model(context, stream, model);
    qd_band_model_destroy(model);
    return status;
}

static qd_status write_numbers(const media_source *source, qd_job *job, const qd_port *port,
                               const char *path, FILE *stream)
{
    qd_array array;
    QD_TRY(qd_job_output_array(job, port->name, &array));
    if (port->kind == QD_KIND_TABLE)
        write_table(source, port, &array, stream);
    else if (port->is_complex)
        qd_write_complex_npy(stream, &array);
    else if (qd_is_npy_name(path))
        qd_write_npy(stream, &array);
    else
        write_field(&array, stream);
    qd_array_free(&array);
    return QD_OK;
}

/* Bands, or any image of an input that is an array. */
static qd_status write_raster(writers *self, qd_job *job, int index)
{
    const request *asked = self->source->asked;
    const qd_port *port = asked->command->options[index].port;
    const qd_save_params params = {
        sizeof params,  self->source->metadata,      port,
        asked->quality, port->kind != QD_KIND_BANDS, qd_job_depth(job) > 0};
    qd_array array;
    QD_TRY(qd_job_output_array(job, port->name, &array));
    const qd_status status = qd_array_write(self->source->context, &command_drafts,
                                            asked->options[index], &array, &params);
    qd_array_free(&array);
    return status;
}

/* The file is flushed for whoever reads a live stream's table, and the run ends if nobody does. */
static qd_status write_data(writers *self, qd_job *job, int index)
{
    const request *asked = self->source->asked;
    const qd_port *port = asked->command->options[index].port;
    const char *path = asked->options[index];
    FILE *stream;
    QD_TRY(writer_stream(self, index, &stream));
    const qd_status status = port->kind == QD_KIND_MODEL
                                 ? write_model(self->source->context, job, port, stream)
                                 : write_numbers(self->source, job, port, path, stream);
    if (fflush(stream) != 0 || ferror(stream))
        return qd_fail_to(self->source->context, "write", path, errno);
    return status;
}

static qd_status report_number(writers *self, qd_job *job, const qd_port *port)
{
    qd_array number;
    QD_TRY(qd_job_output_array(job, port->name, &number));
    const double value =
        *(const double *)number.data + json_number_value(json_object_get(self->report, port->name));
    json_object_set_new(self->report, port->name,
                        port->kind == QD_KIND_COUNT ? json_integer((json_int_t)value)
                                                    : json_real(value));
    qd_array_free(&number);
    return QD_OK;
}

static qd_status write_outputs(writers *self, qd_job *job, bool per_frame)
{
    const request *asked = self->source->asked;
    const qd_port *port;
    for (int i = 0; i < MAX_OPTIONS; i++) {
        port = is_output(asked, i) ? asked->command->options[i].port : NULL;
        const bool is_picture = is_pictorial(asked, i) && !self->source->is_array;
        if (is_picture && is_retimed(self->source))
            QD_TRY(write_retimed(self, job, i, !per_frame));
        else if (port && is_raster(asked, i) && per_frame == self->source->is_moving)
            QD_TRY((is_picture ? write_picture : write_raster)(self, job, i));
        else if (port && !is_raster(asked, i) && per_frame == (port->is_per_frame != 0))
            QD_TRY(write_data(self, job, i));
    }
    for (int i = 0;
         asked->common[COMMON_JSON] && (port = qd_method_output(asked->command->method, i)); i++)
        if (port->kind >= QD_KIND_COUNT && per_frame == (port->is_per_frame != 0))
            QD_TRY(report_number(self, job, port));
    return QD_OK;
}

qd_status write_frame(writers *self, qd_job *job)
{
    QD_TRY(write_pending(self));
    return write_outputs(self, job, true);
}

qd_status write_rest(writers *self, qd_job *job)
{
    QD_TRY(write_pending(self));
    return write_outputs(self, job, false);
}

qd_status writers_close(writers *self, qd_status status)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (status == QD_OK && self->encoders[i])
            status = qd_encoder_finish(self->encoders[i]);
        if (status == QD_OK && self->files[i])
            status = qd_draft_close(self->source->context, self->source->asked->options[i],
                                    self->files[i]);
        else if (self->files[i])
            fclose(self->files[i]);
        qd_encoder_close(self->encoders[i]);
        qd_frame_destroy(self->frames[i]);
    }
    return status;
}
