#include "media/video/muxer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static qd_container container_of(const qd_muxer *self)
{
    return self->video.format->container;
}

static int add_video_stream(qd_muxer *self)
{
    const qd_origin *origin = self->video.origin;
    const AVCodecContext *codec = self->video.codec;
    AVStream *stream = qd_av.avformat_new_stream(self->file, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    QD_AV_TRY(qd_av.avcodec_parameters_from_context(stream->codecpar, codec));
    stream->time_base = codec->time_base;
    stream->avg_frame_rate = stream->r_frame_rate = origin->rate;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    stream->disposition = AV_DISPOSITION_DEFAULT;
    for (const AVPacketSideData *hdr = origin->hdr; hdr < origin->hdr + QD_COUNT(origin->hdr);
         hdr++)
        if (hdr->data)
            QD_AV_TRY(qd_av_add_side_data(stream, hdr->type, hdr->data, (size_t)hdr->size));
    if (self->video.is_grey_alpha)
        QD_AV_TRY(qd_av.av_dict_set(&stream->metadata, QD_GREY_ALPHA_TAG, "1", 0));
    return 0;
}

static qd_status add_sound_streams(qd_muxer *self)
{
    const qd_origin *origin = self->video.origin;
    if (self->flags & QD_VIDEO_NO_AUDIO || origin->track_count == 0)
        return QD_OK;
    self->sounds = calloc((size_t)origin->track_count, sizeof *self->sounds);
    if (!self->sounds)
        return qd_out_of_memory(self->context);
    while (self->sound_count < origin->track_count) {
        const qd_sound_track *track = &origin->tracks[self->sound_count];
        qd_sound *sound = &self->sounds[self->sound_count++];
        *sound =
            (qd_sound){track, container_of(self),
                       qd_av.av_rescale_q(self->start, self->source_time_base, track->time_base),
                       self->slowdown};
        QD_TRY(qd_sound_open(sound, self->context, &self->log, self->file,
                             !(self->flags & QD_VIDEO_STRIP)));
    }
    return QD_OK;
}

/* Players show video without tags as they show these. */
static bool has_usual_colours(const qd_colour *colour)
{
    return colour->primaries <= AVCOL_PRI_SMPTE240M && colour->transfer <= AVCOL_TRC_SMPTE240M;
}

static void report_omissions(const qd_muxer *self)
{
    static const struct {
        const char *name;
        unsigned unless;
    } extras[QD_EXTRAS] = {
        [QD_SUBTITLES] = {"subtitles", QD_VIDEO_STRIP},
        [QD_UNKNOWN_SOUND] = {"sound tracks of unknown format", QD_VIDEO_NO_AUDIO},
        [QD_CHAPTERS] = {"chapters", QD_VIDEO_STRIP},
        [QD_ATTACHMENTS] = {"attachments", QD_VIDEO_STRIP},
        [QD_DATA_STREAMS] = {"data streams", QD_VIDEO_STRIP},
        [QD_PROJECTION] = {"360-degree or 3D tags", QD_VIDEO_STRIP},
        [QD_DOLBY_VISION] = {"Dolby Vision tags", QD_VIDEO_STRIP}};
    const qd_origin *origin = self->video.origin;
    for (int i = 0; i < QD_EXTRAS; i++)
        if (origin->has_extra[i] && !(self->flags & extras[i].unless))
            qd_notice(self->context, "the source's %s are left out", extras[i].name);
    if ((container_of(self) == QD_AVI || container_of(self) == QD_NUT) &&
        !has_usual_colours(&origin->colour))
        qd_notice(self->context, "this format cannot hold the colour tags; .mkv can");
}

qd_status qd_muxer_open(qd_muxer *self)
{
    const int code =
        qd_av.avformat_alloc_output_context2(&self->file, NULL, self->video.format->muxer, NULL);
    if (code < 0)
        return qd_av_fail(self->context, &self->log, code, "cannot write this format");
    self->file->pb = self->io.stream;
    self->file->flags |= AVFMT_FLAG_BITEXACT;
    self->file->max_interleave_delta = 2 * AV_TIME_BASE; /* bounds the frames that wait for sound */
    self->video.context = self->context;
    self->video.log = &self->log;
    self->video.has_global_header = self->file->oformat->flags & AVFMT_GLOBALHEADER;
    QD_TRY(qd_frame_encoder_open(&self->video));
    self->packet = qd_av.av_packet_alloc();
    if (!self->packet || add_video_stream(self) < 0 ||
        (!(self->flags & QD_VIDEO_STRIP) &&
         qd_av.av_dict_copy(&self->file->metadata, self->video.origin->tags, 0) < 0))
        return qd_out_of_memory(self->context);
    QD_TRY(add_sound_streams(self));
    report_omissions(self);
    return QD_OK;
}

/* Phones name their place and make as in "com.apple.quicktime.make", which MP4's usual tags cannot
 * hold. */
static bool has_vendor_tags(const qd_muxer *self)
{
    return qd_av.av_dict_get(self->file->metadata, "com.", NULL, AV_DICT_IGNORE_SUFFIX) != NULL;
}

int qd_muxer_write_header(qd_muxer *self)
{
    const bool is_mp4 = container_of(self) == QD_MP4 || container_of(self) == QD_MOV;
    if (is_mp4) /* or a track's start is cut to milliseconds, as it is in FFmpeg 4.4 */
        qd_av.av_opt_set(self->file->priv_data, "movie_timescale", "90000", 0);
    if (is_mp4 && has_vendor_tags(self))
        QD_AV_TRY(qd_av.av_opt_set(self->file->priv_data, "movflags", "+use_metadata_tags", 0));
    return qd_av.avformat_write_header(self->file, NULL);
}

/* In a pipe nothing waits for another stream, since it may be live. */
static int write_packet(qd_muxer *self, AVPacket *packet)
{
    if (self->io.can_seek)
        return qd_av.av_interleaved_write_frame(self->file, packet);
    const int code = qd_av.av_write_frame(self->file, packet);
    qd_av.av_packet_unref(packet);
    qd_av.avio_flush(self->file->pb);
    return code;
}

/* Codecs reorder frames, and not all of them pass a duration on. */
static int64_t duration_at(const qd_muxer *self, int64_t time)
{
    for (int64_t i = self->count - 1; i >= FFMAX(self->count - QD_FRAMES_IN_CODEC, 0); i--)
        if (self->recent[i % QD_FRAMES_IN_CODEC].time == time)
            return self->recent[i % QD_FRAMES_IN_CODEC].duration;
    return 0;
}

static int write_encoded_frames(qd_muxer *self)
{
    AVPacket *packet = self->packet;
    int code;
    while ((code = qd_av.avcodec_receive_packet(self->video.codec, packet)) >= 0) {
        packet->stream_index = 0;
        packet->duration = duration_at(self, packet->pts);
        qd_av.av_packet_rescale_ts(packet, self->video.codec->time_base,
                                   self->file->streams[0]->time_base);
        QD_AV_TRY(write_packet(self, packet));
    }
    return qd_av_is_drained(code) ? 0 : code;
}

static int write_frame(qd_muxer *self, const qd_timed_frame *frame)
{
    const AVRational from = self->video.origin->time_base;
    const AVRational to = self->video.codec->time_base;
    const int64_t wanted = frame->time;
    int64_t time = qd_av.av_rescale_q(wanted, from, to);
    if (self->count > 0) {
        const int64_t before = (self->count - 1) % QD_FRAMES_IN_CODEC;
        time = FFMAX(time, self->recent[before].time + 1);
        self->recent[before].duration = time - self->recent[before].time;
    }
    const int64_t duration = FFMAX(qd_av.av_rescale_q(frame->duration, from, to), 1);
    self->recent[self->count % QD_FRAMES_IN_CODEC].time = time;
    self->recent[self->count++ % QD_FRAMES_IN_CODEC].duration = duration;
    self->end = wanted + frame->duration;
    self->worst_move =
        fmax(self->worst_move, fabs((double)time * av_q2d(to) - (double)wanted * av_q2d(from)));
    QD_AV_TRY(qd_frame_encoder_send(&self->video, &frame->image, time, duration));
    return write_encoded_frames(self);
}

static int write_sound_packet(qd_muxer *self, qd_sound *sound, AVPacket *packet)
{
    qd_packets ready = {0};
    int code = qd_sound_convert(sound, packet, &ready);
    for (size_t i = 0; code >= 0 && i < ready.count; i++)
        code = write_packet(self, ready.list[i]);
    qd_packets_free(&ready);
    return code;
}

/* Sound waits until the frames have passed it, since any frame may turn out to be the last. */
static int write_waiting_sound(qd_muxer *self, bool is_last)
{
    int code = 0;
    for (size_t i = 0; code >= 0 && i < self->waiting.count; i++) {
        AVPacket *packet = self->waiting.list[i];
        qd_sound *sound = &self->sounds[packet->stream_index];
        if (!is_last && qd_av.av_compare_ts(
                            (packet->pts + packet->duration - sound->start) * self->slowdown,
                            sound->track->time_base, self->end, self->video.origin->time_base) > 0)
            continue;
        code = write_sound_packet(self, sound, packet);
        qd_av.av_packet_free(&self->waiting.list[i]);
    }
    qd_packets_compact(&self->waiting);
    return code;
}

int qd_muxer_write(qd_muxer *self, const qd_timed_frame *frame)
{
    if (!qd_packets_add_all(&self->waiting, &frame->sound))
        return AVERROR(ENOMEM);
    QD_AV_TRY(write_frame(self, frame));
    return write_waiting_sound(self, false);
}

int qd_muxer_finish(qd_muxer *self, const qd_packets *sound, bool keeps_all_sound)
{
    if (!qd_packets_add_all(&self->waiting, sound))
        return AVERROR(ENOMEM);
    QD_AV_TRY(qd_av.avcodec_send_frame(self->video.codec, NULL));
    QD_AV_TRY(write_encoded_frames(self));
    for (int i = 0; !keeps_all_sound && i < self->sound_count; i++)
        qd_sound_end_at(&self->sounds[i], self->end, self->video.origin->time_base);
    QD_AV_TRY(write_waiting_sound(self, true));
    for (int i = 0; i < self->sound_count; i++)
        QD_AV_TRY(write_sound_packet(self, &self->sounds[i], NULL));
    return qd_av.av_write_trailer(self->file);
}

void qd_muxer_review(const qd_muxer *self)
{
    if (self->worst_move > 0.001)
        qd_notice(self->context,
                  "this format cannot hold each frame's time, and moves one by %.0f ms; .nut can",
                  1000 * self->worst_move);
    if (self->video.has_lost_alpha)
        qd_notice(self->context, "this format has no transparency; .mkv keeps it");
    for (int i = 0; i < self->sound_count; i++)
        qd_sound_review(&self->sounds[i], self->context);
}

void qd_muxer_close(qd_muxer *self)
{
    for (int i = 0; i < self->sound_count; i++)
        qd_sound_close(&self->sounds[i]);
    free(self->sounds);
    qd_packets_free(&self->waiting);
    qd_av.av_packet_free(&self->packet);
    qd_frame_encoder_close(&self->video);
    qd_av.avformat_free_context(self->file);
}
