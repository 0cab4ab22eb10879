/* Writing video: the caller's side, and the thread that feeds the muxer. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/numeric.h"
#include "engine/context.h"
#include "media/video/muxer.h"
#include "media/video/pace.h"
#include "media/video/video.h"

struct qd_encoder {
    qd_context *context;
    qd_context errors; /* whose notices go to that one, after the file's name */
    char *path;
    qd_drafts own, *drafts; /* the second is the first, unless it was deferred */
    qd_decoder *source;     /* or NULL */
    qd_subscriber subscriber;
    qd_origin even; /* stands in for a source's */
    qd_pace pace;
    qd_origin paced;
    bool swaps_fields;
    qd_queue queue;
    pthread_t thread;
    bool has_started, has_thread;
    bool keeps_all_sound; /* set before the last frame goes into the queue */
    /* The thread's own, until it has ended. */
    qd_muxer muxer;
    int code;
};

static void pass_notice_on(void *user, const char *sentence)
{
    const qd_encoder *self = user;
    const bool is_stream = strcmp(self->path, QD_STANDARD_OUTPUT) == 0;
    qd_notice(self->context, "%s: %s", is_stream ? "standard output" : self->path, sentence);
}

static qd_status pass_error_on(const qd_encoder *self, qd_status status)
{
    if (status != QD_OK)
        qd_set_error(self->context, "%s", self->errors.error);
    return qd_name_file(self->context, self->path, status);
}

static qd_status check_rate(qd_context *context, double rate)
{
    return rate >= QD_LEAST_RATE && rate <= QD_MOST_RATE
               ? QD_OK
               : qd_fail(context, QD_ERROR_ARGUMENT, "the rate must be from %g to %g, not %g",
                         QD_LEAST_RATE, QD_MOST_RATE, rate);
}

/* With this bound, it finds NTSC's rates. */
static AVRational as_fraction(double rate)
{
    return qd_av.av_d2q(rate, 1001000);
}

/* 16-bit frames go into a lossy format with 10 bits, which is what plays. */
static qd_origin even_origin(double rate)
{
    const AVRational fraction = as_fraction(rate);
    return (qd_origin){av_inv_q(fraction), 0, fraction, fraction,
                       .colour = {AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED,
                                  AVCOL_TRC_UNSPECIFIED, AVCHROMA_LOC_CENTER, false, 10}};
}

static qd_status set_up(qd_encoder *self, qd_decoder *source, double rate, unsigned flags)
{
    if (!self->path)
        return qd_out_of_memory(self->context);
    self->errors.params.log = pass_notice_on;
    self->errors.params.log_user = self;
    self->drafts = &self->own;
    self->queue = QD_EMPTY_QUEUE;
    self->muxer = (qd_muxer){&self->errors, QD_EMPTY_AV_LOG, .flags = flags,
                             .video.format = qd_find_video_format(self->path)};
    self->pace = (qd_pace){source, source ? qd_decoder_origin(source) : &self->even, .factor = 1};
    if (!source) {
        self->even = even_origin(rate);
        return QD_OK;
    }
    self->subscriber.wants_sound = !(flags & QD_VIDEO_NO_AUDIO);
    QD_TRY(pass_error_on(self, qd_decoder_subscribe(source, &self->errors, &self->subscriber)));
    self->source = source;
    return QD_OK;
}

qd_status qd_encoder_open(qd_context *context, const char *path, qd_decoder *source, double rate,
                          unsigned flags, qd_encoder **encoder)
{
    if (!context || !path || !encoder)
        return qd_null_argument(context);
    *encoder = NULL;
    if (!qd_find_video_format(path))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "%s: the name must end in .mp4, .mov, .webm, .mkv, .avi or .nut", path);
    if (!source)
        QD_TRY(check_rate(context, rate));
    QD_TRY(qd_name_file(context, path, qd_av_load(context)));
    qd_encoder *self = calloc(1, sizeof *self);
    if (!self)
        return qd_out_of_memory(context);
    self->context = qd_context_retain(context);
    self->path = strdup(path);
    const qd_status status = set_up(self, source, rate, flags);
    if (status == QD_OK)
        *encoder = self;
    else
        qd_encoder_close(self);
    return status;
}

qd_status qd_encoder_retime(qd_encoder *encoder, int factor, double rate)
{
    if (!encoder)
        return QD_ERROR_ARGUMENT;
    if (encoder->has_started)
        return qd_fail(encoder->context, QD_ERROR_ARGUMENT, "%s: retime it before its first frame",
                       encoder->path);
    if (factor < 1 || factor > QD_MOST_SLOWDOWN)
        return qd_fail(encoder->context, QD_ERROR_ARGUMENT,
                       "the factor must be from 1 to %d, not %d", QD_MOST_SLOWDOWN, factor);
    if (rate != 0)
        QD_TRY(check_rate(encoder->context, rate));
    encoder->pace.factor = factor;
    encoder->pace.rate = as_fraction(rate);
    return QD_OK;
}

int qd_encoder_is_due(const qd_encoder *encoder, int frames, int has_ended, double *at)
{
    if (!encoder || !at)
        return 0;
    const double position = qd_pace_position(&encoder->pace);
    *at = qd_clamp(position - frames + 2, 0, 1);
    return has_ended ? position < frames : position + 1 <= frames;
}

void qd_encoder_defer(qd_encoder *encoder, qd_drafts *drafts)
{
    encoder->drafts = drafts;
}

void qd_encoder_set_top_row(qd_encoder *encoder, int row)
{
    encoder->swaps_fields = row % 2 != 0;
}

/* A closed pipe or a size limit must not end the program: so all writing is done here. */
static void *write_frames(void *user)
{
    qd_encoder *self = user;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    qd_av_log_thread(&self->muxer.log);
    self->code = qd_muxer_write_header(&self->muxer);
    qd_timed_frame frame;
    while (self->code >= 0 && !self->muxer.io.is_stopped && qd_queue_pop(&self->queue, &frame)) {
        self->code = frame.image.data
                         ? qd_muxer_write(&self->muxer, &frame)
                         : qd_muxer_finish(&self->muxer, &frame.sound, self->keeps_all_sound);
        qd_timed_frame_free(&frame);
    }
    qd_queue_close(&self->queue);
    return NULL;
}

static qd_status open_draft(qd_encoder *self)
{
    FILE *draft;
    QD_TRY(qd_draft_open(self->context, self->drafts, self->path, &draft));
    const bool is_nut = self->muxer.video.format->container == QD_NUT;
    const qd_status status = qd_av_io_open(&self->errors, fcntl(fileno(draft), F_DUPFD_CLOEXEC, 0),
                                           is_nut ? QD_AV_APPEND : QD_AV_WRITE, &self->muxer.io);
    fclose(draft);
    return pass_error_on(self, status);
}

static qd_status start_with(qd_encoder *self, const qd_image *first)
{
    qd_muxer *muxer = &self->muxer;
    const qd_origin *origin = self->pace.origin;
    /* An AVI's first frame is always at time 0. */
    const bool keeps_start = self->source && qd_decoder_starts_at_start(self->source) &&
                             muxer->video.format->container != QD_AVI;
    muxer->start = keeps_start ? origin->start : qd_pace_source_frame(&self->pace, 0).time;
    muxer->source_time_base = origin->time_base;
    muxer->slowdown = self->pace.factor;
    self->paced = qd_pace_origin(&self->pace);
    muxer->video.origin = &self->paced;
    muxer->video.shape = *first;
    if (origin->scan != QD_PROGRESSIVE && (self->pace.factor > 1 || self->pace.rate.num > 0))
        qd_notice(&self->errors,
                  "the source is interlaced, so what moves will flicker; deinterlace it first");
    muxer->video.scan = self->swaps_fields ? qd_other_field_first(origin->scan) : origin->scan;
    self->has_started = true;
    QD_TRY(open_draft(self));
    qd_av_log *before = qd_av_log_thread(&muxer->log);
    const qd_status status = qd_muxer_open(muxer);
    qd_av_log_thread(before);
    QD_TRY(pass_error_on(self, status));
    self->has_thread = pthread_create(&self->thread, NULL, write_frames, self) == 0;
    return self->has_thread ? QD_OK : qd_out_of_memory(self->context);
}

static void end_thread(qd_encoder *self)
{
    qd_queue_close(&self->queue);
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    self->has_thread = false;
}

static bool push_with_sound(qd_encoder *self, qd_timed_frame *frame)
{
    frame->sound = self->subscriber.sound;
    self->subscriber.sound = (qd_packets){0};
    return qd_queue_push(&self->queue, frame);
}

qd_status qd_encoder_finish(qd_encoder *encoder)
{
    if (!encoder)
        return QD_ERROR_ARGUMENT;
    if (!encoder->has_thread)
        return qd_fail(encoder->context, QD_ERROR_ARGUMENT,
                       "%s: the video has no frames, or has ended", encoder->path);
    encoder->keeps_all_sound =
        encoder->source &&
        qd_decoder_ends_after(encoder->source, (int)qd_pace_position(&encoder->pace));
    push_with_sound(encoder, &(qd_timed_frame){0});
    end_thread(encoder);
    const int error = qd_av_io_close(&encoder->muxer.io);
    if (error)
        return qd_fail_to(encoder->context, "write", encoder->path, error);
    if (encoder->code < 0)
        return pass_error_on(encoder, qd_av_fail(&encoder->errors, &encoder->muxer.log,
                                                 encoder->code, "cannot write the video"));
    qd_muxer_review(&encoder->muxer);
    return qd_drafts_publish(encoder->context, &encoder->own);
}

static qd_status check_frame(qd_encoder *self, const qd_image *frame)
{
    const qd_image *shape = &self->muxer.video.shape;
    if (frame->sample == QD_F32)
        return qd_fail(&self->errors, QD_ERROR_ARGUMENT, "a video cannot hold floats");
    if (self->source && !qd_decoder_has_begun(self->source))
        return qd_fail(&self->errors, QD_ERROR_ARGUMENT, "its source has given no frame yet");
    if (self->has_started && (frame->width != shape->width || frame->height != shape->height ||
                              frame->channels != shape->channels || frame->sample != shape->sample))
        return qd_fail(&self->errors, QD_ERROR_FORMAT, "the frames change their shape");
    return QD_OK;
}

static qd_status add_frame(qd_encoder *self, qd_timed_frame *frame)
{
    QD_TRY(pass_error_on(self, check_frame(self, &frame->image)));
    if (!self->has_started)
        QD_TRY(start_with(self, &frame->image));
    qd_pace_advance(&self->pace, self->muxer.start, frame);
    if (self->has_thread && push_with_sound(self, frame))
        return QD_OK;
    return qd_encoder_finish(self); /* which says why */
}

qd_status qd_encoder_give(qd_encoder *encoder, qd_image *frame)
{
    qd_timed_frame timed = {*frame};
    *frame = (qd_image){0};
    const qd_status status = add_frame(encoder, &timed);
    qd_timed_frame_free(&timed);
    return status;
}

qd_status qd_encoder_put(qd_encoder *encoder, const qd_image *frame)
{
    qd_image copy;
    if (!encoder)
        return QD_ERROR_ARGUMENT;
    QD_TRY(qd_check_image(encoder->context, frame, "frame"));
    QD_TRY(qd_image_copy(encoder->context, frame, &copy));
    return qd_encoder_give(encoder, &copy);
}

void qd_encoder_close(qd_encoder *encoder)
{
    if (!encoder)
        return;
    qd_av_io_stop(&encoder->muxer.io);
    end_thread(encoder);
    qd_av_log *before = qd_av_log_thread(&encoder->muxer.log);
    qd_muxer_close(&encoder->muxer);
    qd_av_log_thread(before);
    qd_av_io_close(&encoder->muxer.io);
    qd_queue_free(&encoder->queue);
    if (encoder->source)
        qd_decoder_unsubscribe(encoder->source, &encoder->subscriber);
    qd_drafts_discard(&encoder->own);
    qd_context_release(encoder->context);
    free(encoder->path);
    free(encoder);
}
