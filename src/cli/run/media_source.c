#include "cli/run/media_source.h"

#include <math.h>
#include <stdlib.h>

#include "cli/run/files.h"
#include "cli/run/outputs.h"
#include "core/image.h"
#include "media/arrays/array_file.h"
#include "media/arrays/nifti.h"
#include "media/pictures/nodata_value.h"
#include "media/video/video.h"

static bool writes_video(const request *asked)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_pictorial(asked, i) && qd_is_video_name(asked->options[i]))
            return true;
    return false;
}

static bool is_for_one_picture(const request *asked, int index)
{
    const char *path = asked->options[index];
    const option_kind kind = asked->command->options[index].kind;
    if (is_pictorial(asked, index))
        return !qd_is_video_name(path) && !is_standard_output(path);
    return path && (kind == OPTION_TRACE || kind == OPTION_FIELD || kind == OPTION_BANDS);
}

static qd_status check_moving(qd_context *context, const request *asked)
{
    const command *chosen = asked->command;
    const char *choice = chosen->compares_frames ? "choose two frames with --frames N:N+1"
                                                 : "choose a frame with --frames N";
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_for_one_picture(asked, i))
            return qd_fail(
                context, QD_ERROR_ARGUMENT, "%s is for one picture, and the input is a video; %s%s",
                asked->options[i],
                is_pictorial(asked, i) && chosen->takes_video ? "name an .mp4 or .mkv, or " : "",
                choice);
    return chosen->takes_video
               ? QD_OK
               : qd_fail(context, QD_ERROR_ARGUMENT, "the input is a video; %s", choice);
}

static int pictures_in(const request *asked)
{
    return asked->command->compares_frames ? asked->operand_count : 1;
}

static bool asks_for_array(const request *asked)
{
    bool does = asked->operand_count > 1 || request_has(asked, "volume") ||
                request_has(asked, "channels-first");
    for (int i = 0; i < MAX_OPTIONS; i++)
        does |= is_raster(asked, i) && qd_nifti_extension(asked->options[i]);
    return does;
}

/* With --frames, a TIFF's pages are a video whatever channels they have. */
static qd_status choose_array(media_source *self, bool wants_video)
{
    const request *asked = self->asked;
    const char *path = asked->operands[0];
    self->is_array =
        asks_for_array(asked) || (!(wants_video && qd_looks_like_tiff(path)) &&
                                  qd_looks_like_array(path, !asked->common[COMMON_NO_ALPHA]));
    if (self->is_array && (wants_video || is_video_file(path)))
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "%s: volumes, bands and NIfTI go with neither a video nor --frames", path);
    return QD_OK;
}

qd_status media_open(media_source *self, qd_context *context, const request *asked)
{
    const char *path = asked->operands[0];
    const bool compares = asked->command->compares_frames;
    *self =
        (media_source){context, asked, .bar = progress_start(asked->common[COMMON_QUIET] != NULL)};
    const bool wants_video = asked->common[COMMON_FRAMES] || writes_video(asked);
    self->is_array = asked->command->takes_whole_files;
    if (asked->command->takes_volumes && !self->is_array)
        QD_TRY(choose_array(self, wants_video));
    if (self->is_array)
        return QD_OK;
    if (pictures_in(asked) > 1 && wants_video)
        return qd_fail(context, QD_ERROR_ARGUMENT, "two pictures give one picture, %s",
                       asked->common[COMMON_FRAMES] ? "and have no --frames" : "not a video");
    if (pictures_in(asked) > 1 || (!wants_video && !compares && !is_video_file(path)))
        return QD_OK;
    self->is_moving = asked->frames.last - asked->frames.first > (compares && !writes_video(asked));
    if (self->is_moving)
        QD_TRY(check_moving(context, asked));
    if (qd_looks_like_tiff(path) || (asked->frames.last == 0 && qd_looks_like_picture(path))) {
        self->pages = 1; /* the first tells how many there are */
        return QD_OK;
    }
    return qd_decoder_open(context, path, asked->frames.first, asked->frames.last,
                           asked->common[COMMON_KEEP_GOING] ? QD_VIDEO_KEEP_GOING : 0,
                           &self->decoder);
}

const char *media_path(const media_source *self)
{
    return self->asked->operands[self->decoder || self->pages ? 0 : qd_max(self->count - 1, 0)];
}

void media_close(media_source *self)
{
    progress_end(&self->bar);
    qd_decoder_close(self->decoder);
    qd_metadata_destroy(self->metadata);
    free(self->page_list.offsets);
}

qd_status media_crop(const media_source *self, qd_image *frame)
{
    if (!self->asked->common[COMMON_CROP])
        return QD_OK;
    const int *box = self->asked->crop;
    qd_image whole = *frame;
    *frame = (qd_image){0};
    qd_status status = qd_fail(self->context, QD_ERROR_ARGUMENT,
                               "--crop reaches beyond its %dx%d pixels", whole.width, whole.height);
    if (box[0] + box[2] <= whole.width && box[1] + box[3] <= whole.height) {
        const qd_image part = qd_image_part(&whole, box[0], box[1], box[2], box[3]);
        status = qd_image_copy(self->context, &part, frame);
    }
    qd_image_free(&whole);
    return qd_name_file(self->context, media_path(self), status);
}

qd_load_params media_load_params(const media_source *self)
{
    const request *asked = self->asked;
    return (qd_load_params){sizeof(qd_load_params),
                            asked->common[COMMON_NODATA] ? &asked->nodata : NULL,
                            self->pages ? asked->frames.first + self->count : -1,
                            asked->common[COMMON_NO_ALPHA] != NULL,
                            asked->common[COMMON_KEEP_GOING] != NULL,
                            request_has(asked, "volume"),
                            request_has(asked, "channels-first")};
}

qd_status media_load_array(media_source *self, qd_array *array)
{
    const request *asked = self->asked;
    const qd_load_params params = media_load_params(self);
    QD_TRY(qd_array_load(self->context, asked->operands, asked->operand_count, &params, array,
                         &self->metadata));
    self->whole = self->metadata->shape;
    if (asked->common[COMMON_STRIP])
        qd_metadata_strip(self->metadata);
    return asked->common[COMMON_CROP]
               ? qd_name_file(self->context, media_path(self),
                              qd_array_crop(self->context, asked->crop, array, self->metadata))
               : QD_OK;
}

static qd_status load_picture(media_source *self, qd_image *picture)
{
    const request *asked = self->asked;
    const qd_load_params params = media_load_params(self);
    qd_metadata_destroy(self->metadata);
    if (!self->pages) /* two pictures are two files */
        self->page_list.count = 0;
    QD_TRY(qd_image_load_page(self->context, asked->operands[self->pages ? 0 : self->count],
                              &params, &self->page_list, picture, &self->metadata));
    if (self->pages)
        self->pages = qd_min(qd_metadata_pages(self->metadata) - 1, asked->frames.last) -
                      asked->frames.first + 1;
    if (asked->common[COMMON_STRIP])
        qd_metadata_strip(self->metadata);
    return QD_OK;
}

/* Does for a decoded frame what loading does for a picture. */
static qd_status apply_flags(media_source *self, qd_image *frame)
{
    const request *asked = self->asked;
    if (!self->metadata && !(self->metadata = malloc(sizeof *self->metadata)))
        return qd_out_of_memory(self->context);
    *self->metadata = (qd_metadata){.shape.sample = frame->sample};
    if (asked->common[COMMON_NO_ALPHA] && qd_has_alpha(frame))
        QD_TRY(qd_image_set_channels(self->context, frame, frame->channels - 1));
    if (!asked->common[COMMON_NODATA] || isnan(asked->nodata))
        return QD_OK;
    if (!qd_set_nodata(self->metadata, frame, asked->nodata))
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "%s: its samples cannot hold the no-data value", media_path(self));
    return qd_decode_nodata(self->context, self->metadata, frame);
}

static int frames_in(const media_source *self)
{
    return self->decoder ? qd_decoder_info(self->decoder)->frames : self->pages;
}

qd_status media_next(media_source *self, qd_image *frame)
{
    const int *box = self->asked->crop;
    *frame = (qd_image){0};
    if (self->decoder)
        QD_TRY(qd_decoder_next(self->decoder, frame));
    else if (self->count < (self->pages ? self->pages : pictures_in(self->asked)))
        QD_TRY(load_picture(self, frame));
    if (!frame->data)
        return QD_OK;
    if (self->decoder)
        QD_TRY(apply_flags(self, frame));
    if (self->is_moving)
        progress_count(&self->bar, self->count, frames_in(self));
    self->count++;
    self->whole = (qd_image){frame->width, frame->height};
    QD_TRY(media_crop(self, frame));
    if (self->asked->common[COMMON_CROP])
        qd_metadata_crop(self->metadata, box[0], box[1], box[2], box[3]);
    self->width = frame->width;
    self->height = frame->height;
    return QD_OK;
}

qd_status media_drop_bands(media_source *self, qd_image *picture)
{
    if (asks_for_array(self->asked) || !qd_looks_like_tiff(self->asked->operands[0]))
        return QD_OK;
    self->is_array = false;
    return media_next(self, picture);
}

double media_time(const media_source *self, int frame)
{
    return self->pages ? (double)frame / PAGES_A_SECOND : qd_decoder_time(self->decoder, frame);
}

int media_length(const media_source *self)
{
    const int frames = self->is_moving ? frames_in(self) : 1;
    return frames > 0 ? frames : INT_MAX;
}
