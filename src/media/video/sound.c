#include "media/video/sound.h"

#include <string.h>

static bool is_listed(const char *list, enum AVCodecID codec)
{
    char word[40];
    snprintf(word, sizeof word, " %s ", qd_av.avcodec_get_name(codec));
    return strstr(list, word) != NULL;
}

/* FFmpeg puts more into some containers than players take from them, and its versions differ. */
static bool can_copy(const qd_sound *self, const AVFormatContext *file)
{
    static const char *const lists[] = {
        [QD_AVI] = " aac ac3 mp2 mp3 pcm_u8 pcm_s16le pcm_s24le pcm_alaw pcm_mulaw adpcm_ima_wav ",
        [QD_MP4] = " aac ac3 eac3 alac dts mp3 opus ",
        [QD_MOV] = " aac ac3 eac3 alac mp3 pcm_s16le pcm_s16be pcm_s24le pcm_s24be pcm_f32le ",
        [QD_WEBM] = " opus vorbis "};
    const enum AVCodecID codec = self->track->codec->codec_id;
    if (lists[self->container])
        return is_listed(lists[self->container], codec);
    return qd_av.avformat_query_codec(file->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

static qd_status open_transcoder(qd_sound *self, qd_context *context, qd_av_log *log,
                                 const AVFormatContext *file)
{
    const AVCodecParameters *source = self->track->codec;
    const char *name = qd_av.avcodec_get_name(source->codec_id);
    const int code = qd_transcoder_open(&self->transcoder, self->track, self->container,
                                        self->slowdown, file->oformat->flags & AVFMT_GLOBALHEADER);
    if (code < 0) {
        char what[160];
        snprintf(what, sizeof what, "cannot convert the %s sound; --no-audio leaves it out", name);
        return qd_av_fail(context, log, code, what);
    }
    qd_av_log_clear(log); /* of the settings that were tried */
    const AVCodecContext *encoder = self->transcoder.encoder;
    if (self->slowdown > 1)
        qd_notice(context,
                  "the sound is slowed with the picture, so it is lower; --no-audio leaves it out");
    if (self->slowdown == 1 || QD_AV_CHANNELS(encoder) != QD_AV_CHANNELS(source))
        qd_notice(context, "this format cannot hold %s sound, so it is converted to %s%s", name,
                  qd_av.avcodec_get_name(encoder->codec_id),
                  QD_AV_CHANNELS(encoder) == QD_AV_CHANNELS(source) ? "" : " in stereo");
    return qd_av.avcodec_parameters_from_context(self->stream->codecpar, encoder) < 0
               ? qd_out_of_memory(context)
               : QD_OK;
}

/* The language says how to play it, and nothing of who made it. */
static int copy_tags(const qd_sound *self, bool keeps_all)
{
    if (keeps_all)
        return qd_av.av_dict_copy(&self->stream->metadata, self->track->tags, 0);
    const AVDictionaryEntry *language = qd_av.av_dict_get(self->track->tags, "language", NULL, 0);
    return language ? qd_av.av_dict_set(&self->stream->metadata, "language", language->value, 0)
                    : 0;
}

qd_status qd_sound_open(qd_sound *self, qd_context *context, qd_av_log *log, AVFormatContext *file,
                        bool keeps_tags)
{
    self->end = INT64_MAX;
    self->last_time = self->rescaling = AV_NOPTS_VALUE;
    AVStream *stream = self->stream = qd_av.avformat_new_stream(file, NULL);
    if (!stream || copy_tags(self, keeps_tags) < 0)
        return qd_out_of_memory(context);
    if (self->slowdown > 1 || !can_copy(self, file))
        QD_TRY(open_transcoder(self, context, log, file));
    else if (qd_av.avcodec_parameters_copy(stream->codecpar, self->track->codec) < 0)
        return qd_out_of_memory(context);
    stream->codecpar->codec_tag = 0;
    stream->time_base = (AVRational){1, stream->codecpar->sample_rate};
    stream->disposition = self->track->disposition;
    return QD_OK;
}

void qd_sound_end_at(qd_sound *self, int64_t time, AVRational time_base)
{
    self->end = qd_av.av_rescale_q(time, time_base, self->track->time_base) / self->slowdown;
    if (self->transcoder.encoder)
        self->transcoder.end_sample =
            qd_av.av_rescale_q(time, time_base, self->transcoder.encoder->time_base);
}

/* Matroska states a codec's delay apart from the times: before FFmpeg 6.0, only that of Opus. */
static int64_t stated_delay(const qd_sound *self)
{
    const AVCodecParameters *codec = self->stream->codecpar;
    const bool is_opus = codec->codec_id == AV_CODEC_ID_OPUS;
    if ((self->container != QD_MATROSKA && self->container != QD_WEBM) ||
        (!is_opus && LIBAVFORMAT_VERSION_MAJOR < 60))
        return 0;
    return qd_av.av_rescale_q(codec->initial_padding,
                              (AVRational){1, is_opus ? 48000 : codec->sample_rate},
                              self->stream->time_base);
}

/* MP4 can hide a decoder's run-up before time 0. In the others it would delay every frame. */
static bool is_too_early(const qd_sound *self, const AVPacket *packet)
{
    const double run_up = 0.1;
    if (self->container == QD_MP4 || self->container == QD_MOV)
        return (double)(packet->pts + packet->duration) * av_q2d(self->stream->time_base) < -run_up;
    return packet->pts < -stated_delay(self);
}

/* For a packet in the stream's time base. */
static int pass_on(qd_sound *self, AVPacket *packet, qd_packets *out)
{
    if (is_too_early(self, packet))
        return 0;
    if (self->last_time == AV_NOPTS_VALUE)
        self->first_seconds = (double)packet->pts * av_q2d(self->stream->time_base);
    else
        packet->pts = FFMAX(packet->pts, self->last_time + 1);
    self->last_time = packet->pts;
    if (LIBAVFORMAT_VERSION_MAJOR < 60) /* whose reader subtracts what its writer does not add */
        packet->pts += stated_delay(self);
    packet->dts = packet->pts;
    packet->stream_index = self->stream->index;
    packet->pos = -1;
    return qd_packets_add(out, packet) ? 0 : AVERROR(ENOMEM);
}

/* Counting samples restores the times that a source in milliseconds has rounded. */
static int copy(qd_sound *self, AVPacket *packet, qd_packets *out)
{
    if (packet->flags & AV_PKT_FLAG_DISCARD && packet->pts > 0) /* after an edit list's end */
        return 0;
    const qd_sound_track *track = self->track;
    const AVRational sample = {1, track->codec->sample_rate};
    int64_t samples = qd_av.av_rescale_q(packet->duration, track->time_base, sample);
    const int coded = qd_av.av_get_audio_frame_duration2(track->codec, packet->size);
    if (coded > 0 && FFABS(coded - samples) <= sample.den / 1000 + 1)
        samples = coded;
    if (packet->pts + packet->duration > self->end)
        samples = qd_av.av_rescale_q(self->end - packet->pts, track->time_base, sample);
    packet->pts =
        qd_av.av_rescale_delta(track->time_base, packet->pts, sample, (int)FFMIN(samples, INT_MAX),
                               &self->rescaling, self->stream->time_base);
    packet->duration = qd_av.av_rescale_q(samples, sample, self->stream->time_base);
    return pass_on(self, packet, out);
}

static int transcode(qd_sound *self, const AVPacket *packet, qd_packets *out)
{
    qd_packets encoded = {0};
    int code = packet ? qd_transcode(&self->transcoder, packet, &encoded)
                      : qd_transcoder_flush(&self->transcoder, &encoded);
    for (size_t i = 0; code >= 0 && i < encoded.count; i++) {
        qd_av.av_packet_rescale_ts(encoded.list[i], self->transcoder.encoder->time_base,
                                   self->stream->time_base);
        code = pass_on(self, encoded.list[i], out);
    }
    qd_packets_free(&encoded);
    return code;
}

int qd_sound_convert(qd_sound *self, AVPacket *packet, qd_packets *out)
{
    if (!packet)
        return self->transcoder.encoder ? transcode(self, NULL, out) : 0;
    packet->dts = packet->pts -= self->start;
    if (packet->pts >= self->end)
        return 0;
    self->has_damage |= packet->flags & AV_PKT_FLAG_CORRUPT && packet->pts >= 0;
    return self->transcoder.encoder ? transcode(self, packet, out) : copy(self, packet, out);
}

void qd_sound_review(const qd_sound *self, qd_context *context)
{
    const double noticeable = 0.03;
    if (self->has_damage || self->transcoder.has_damage)
        qd_notice(context, "some of the source's sound is damaged");
    if (self->container == QD_AVI && self->first_seconds > noticeable)
        qd_notice(context, "this format starts the sound with the first frame, %.0f ms early",
                  1000 * self->first_seconds);
}

void qd_sound_close(qd_sound *self)
{
    qd_transcoder_close(&self->transcoder);
}
