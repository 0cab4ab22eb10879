/* Reading video: the caller's side of a reader's thread. */
#include "media/video/decoder.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "engine/context.h"
#include "media/video/reader.h"
#include "media/video/video.h"

struct qd_decoder {
    qd_context *context;
    char *path;
    qd_video_info info;
    qd_reader reader;
    pthread_t thread;
    bool has_thread, has_ended, is_closed;
    int64_t *times; /* of the frames handed out */
    int count;
    size_t capacity;
    int64_t last_duration;
    qd_subscriber *subscribers;
};

static void update_facts(qd_decoder *self)
{
    const qd_reader *reader = &self->reader;
    const qd_origin *origin = &reader->origin;
    const int frames =
        (int)qd_clamp(reader->seconds * av_q2d(origin->rate) + 0.5, 0, reader->last + 1);
    self->info = (qd_video_info){origin->rate.num, origin->rate.den, origin->pixel_shape.num,
                                 origin->pixel_shape.den, qd_max(frames - reader->first, 0)};
}

static qd_status pass_error_on(const qd_decoder *self, qd_status status)
{
    if (status != QD_OK)
        qd_set_error(self->context, "%s", self->reader.errors.error);
    return qd_name_file(self->context, self->path, status);
}

static qd_status start(qd_decoder *self, int file, int first, int last, unsigned flags)
{
    const qd_status status = qd_reader_open(&self->reader, file, first, qd_min(last, INT_MAX - 1),
                                            flags & QD_VIDEO_KEEP_GOING);
    QD_TRY(pass_error_on(self, status));
    update_facts(self);
    self->has_thread = pthread_create(&self->thread, NULL, qd_reader_run, &self->reader) == 0;
    return self->has_thread ? QD_OK : qd_out_of_memory(self->context);
}

qd_status qd_decoder_open(qd_context *context, const char *path, int first, int last,
                          unsigned flags, qd_decoder **decoder)
{
    if (!context || !path || !decoder)
        return qd_null_argument(context);
    *decoder = NULL;
    if (first < 0 || first > last)
        return qd_fail(context, QD_ERROR_ARGUMENT, "there are no frames from %d to %d", first,
                       last);
    QD_TRY(qd_name_file(context, path, qd_av_load(context)));
    qd_decoder *self = calloc(1, sizeof *self);
    char *name = self ? strdup(path) : NULL;
    const int file = name ? qd_open_input(path) : -1;
    if (file < 0) {
        const int error = errno;
        free(name);
        free(self);
        return qd_fail_to(context, "read", path, error);
    }
    self->context = qd_context_retain(context);
    self->path = name;
    const qd_status status = start(self, file, first, last, flags);
    if (status == QD_OK)
        *decoder = self;
    else
        qd_decoder_close(self);
    return status;
}

static void report_notices(const qd_decoder *self, char *lines)
{
    const char *name = strcmp(self->path, QD_STANDARD_INPUT) == 0 ? "standard input" : self->path;
    for (const char *line; lines && (line = strtok_r(lines, "\n", &lines));)
        qd_notice(self->context, "%s: %s", name, line);
}

static bool share_sound(const qd_decoder *self, const qd_packets *sound)
{
    for (qd_subscriber *each = self->subscribers; each; each = each->next)
        if (each->wants_sound && !qd_packets_add_all(&each->sound, sound))
            return false;
    return true;
}

static bool record_time(qd_decoder *self, const qd_timed_frame *frame)
{
    if ((size_t)self->count == self->capacity) {
        const size_t capacity = 2 * self->capacity + 256;
        int64_t *grown = reallocarray(self->times, capacity, sizeof *grown);
        if (!grown)
            return false;
        self->times = grown;
        self->capacity = capacity;
    }
    self->times[self->count++] = frame->time;
    self->last_duration = frame->duration;
    update_facts(self);
    return true;
}

qd_status qd_decoder_next(qd_decoder *decoder, qd_image *frame)
{
    if (!decoder || !frame)
        return qd_null_argument(decoder ? decoder->context : NULL);
    qd_timed_frame next;
    qd_queue_pop(&decoder->reader.queue, &next);
    report_notices(decoder, next.notices);
    decoder->has_ended = !next.image.data;
    const bool is_kept =
        share_sound(decoder, &next.sound) && (decoder->has_ended || record_time(decoder, &next));
    *frame = (qd_image){0};
    if (is_kept) {
        *frame = next.image;
        next.image = (qd_image){0};
    }
    qd_timed_frame_free(&next);
    if (!is_kept)
        return qd_out_of_memory(decoder->context);
    return decoder->has_ended ? pass_error_on(decoder, decoder->reader.status) : QD_OK;
}

int qd_decoder_is_ready(qd_decoder *decoder)
{
    /* The reader closes its queue only a moment after it has put the end there. */
    return !decoder || decoder->has_ended || qd_queue_is_ready(&decoder->reader.queue);
}

const qd_video_info *qd_decoder_info(const qd_decoder *decoder)
{
    return decoder ? &decoder->info : NULL;
}

void qd_decoder_stop(qd_decoder *decoder)
{
    if (decoder)
        qd_av_io_stop(&decoder->reader.demuxer.io);
}

double qd_decoder_time(const qd_decoder *decoder, int frame)
{
    if (!decoder || frame < decoder->reader.first ||
        frame - decoder->reader.first >= decoder->count)
        return NAN;
    const qd_origin *origin = &decoder->reader.origin;
    return (double)(decoder->times[frame - decoder->reader.first] - origin->start) *
           origin->time_base.num / origin->time_base.den;
}

double qd_decoder_interval(qd_decoder *decoder)
{
    if (decoder->count == 0)
        return 0;
    int64_t next;
    const int64_t ticks = qd_queue_peek_time(&decoder->reader.queue, &next)
                              ? next - decoder->times[decoder->count - 1]
                              : decoder->last_duration;
    return (double)ticks * av_q2d(decoder->reader.origin.time_base);
}

static void free_if_unused(qd_decoder *self)
{
    if (!self->is_closed || self->subscribers)
        return;
    qd_origin_free(&self->reader.origin);
    qd_context_release(self->context);
    free(self->times);
    free(self->path);
    free(self);
}

void qd_decoder_close(qd_decoder *decoder)
{
    if (!decoder)
        return;
    qd_decoder_stop(decoder);
    qd_queue_close(&decoder->reader.queue);
    if (decoder->has_thread)
        pthread_join(decoder->thread, NULL);
    qd_reader_close(&decoder->reader);
    decoder->is_closed = true;
    free_if_unused(decoder);
}

qd_status qd_decoder_subscribe(qd_decoder *self, qd_context *context, qd_subscriber *subscriber)
{
    if (subscriber->wants_sound && self->count > 0 && self->reader.origin.track_count > 0)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "open it before the source's first frame is read, or leave the sound out");
    subscriber->next = self->subscribers;
    self->subscribers = subscriber;
    return QD_OK;
}

void qd_decoder_unsubscribe(qd_decoder *self, qd_subscriber *subscriber)
{
    qd_subscriber **link = &self->subscribers;
    while (*link != subscriber)
        link = &(*link)->next;
    *link = subscriber->next;
    qd_packets_free(&subscriber->sound);
    free_if_unused(self);
}

bool qd_decoder_has_begun(const qd_decoder *self)
{
    return self->count > 0;
}

const qd_origin *qd_decoder_origin(const qd_decoder *self)
{
    return &self->reader.origin;
}

void qd_decoder_stamp(const qd_decoder *self, int turn, qd_timed_frame *frame)
{
    const int last = self->count - 1;
    frame->duration = turn < last ? self->times[turn + 1] - self->times[turn] : self->last_duration;
    frame->time =
        turn < last ? self->times[turn] : self->times[last] + (turn - last) * self->last_duration;
}

bool qd_decoder_starts_at_start(const qd_decoder *self)
{
    return self->reader.first == 0;
}

bool qd_decoder_ends_after(const qd_decoder *self, int turns)
{
    return self->has_ended && self->reader.has_read_all && turns >= self->count;
}
