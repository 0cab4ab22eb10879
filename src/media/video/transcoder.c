#include "media/video/transcoder.h"

#include <math.h>

typedef struct sound_codec {
    const char *name;
    enum AVSampleFormat format;
} sound_codec;

/* The best first, and a NULL name last. A lossless video gets lossless sound. */
static const sound_codec *choices_for(qd_container container, const AVCodecParameters *source)
{
    static const sound_codec mp4[] = {{"aac", AV_SAMPLE_FMT_FLTP}, {NULL}};
    static const sound_codec webm[] = {{"libopus", AV_SAMPLE_FMT_FLT},
                                       {"libvorbis", AV_SAMPLE_FMT_FLTP},
                                       {"opus", AV_SAMPLE_FMT_FLTP},
                                       {NULL}};
    static const sound_codec pcm[][2] = {{{"pcm_s16le", AV_SAMPLE_FMT_S16}},
                                         {{"pcm_s24le", AV_SAMPLE_FMT_S32}}};
    if (container == QD_MP4 || container == QD_MOV)
        return mp4;
    return container == QD_WEBM ? webm : pcm[qd_av.av_get_bytes_per_sample(source->format) > 2];
}

typedef struct sound_shape {
    int rate, channels;
    uint64_t speakers;
} sound_shape;

static int try_encoder(qd_transcoder *self, const sound_codec *choice, sound_shape shape,
                       bool has_global_header)
{
    const AVCodec *kind = qd_av.avcodec_find_encoder_by_name(choice->name);
    if (!kind)
        return AVERROR_ENCODER_NOT_FOUND;
    qd_av.avcodec_free_context(&self->encoder);
    AVCodecContext *codec = self->encoder = qd_av.avcodec_alloc_context3(kind);
    if (!codec)
        return AVERROR(ENOMEM);
    codec->sample_fmt = choice->format;
    codec->sample_rate = shape.rate;
    codec->time_base = (AVRational){1, shape.rate};
    QD_AV_SET_CHANNELS(codec, shape.channels, shape.speakers);
    codec->bit_rate = (int64_t)96000 * shape.channels;
    codec->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; /* FFmpeg's own Opus */
    codec->flags |= AV_CODEC_FLAG_BITEXACT | (has_global_header ? AV_CODEC_FLAG_GLOBAL_HEADER : 0);
    return qd_av.avcodec_open2(codec, kind, NULL);
}

/* With the source's rate and speakers if it can. The resampler mixes them into any others. */
static int open_encoder(qd_transcoder *self, const AVCodecParameters *source,
                        qd_container container, bool has_global_header)
{
    const int channels = QD_AV_CHANNELS(source);
    const uint64_t speakers = QD_AV_SPEAKERS(source);
    const sound_shape tries[] = {{source->sample_rate, channels, speakers},
                                 {48000, channels, speakers},
                                 {48000, channels, 0},
                                 {48000, 2, 0}};
    int code = 0;
    for (const sound_codec *choice = choices_for(container, source); choice->name; choice++)
        for (int i = 0; i < QD_COUNT(tries); i++)
            if ((code = try_encoder(self, choice, tries[i], has_global_header)) >= 0)
                return 0;
    return code;
}

int qd_transcoder_open(qd_transcoder *self, const qd_sound_track *track, qd_container container,
                       int slowdown, bool has_global_header)
{
    const AVCodec *kind = qd_av.avcodec_find_decoder(track->codec->codec_id);
    if (!kind)
        return AVERROR_DECODER_NOT_FOUND;
    *self = (qd_transcoder){qd_av.avcodec_alloc_context3(kind),
                            .resampler = qd_swr.swr_alloc(),
                            .decoded = qd_av.av_frame_alloc(),
                            .frame = qd_av.av_frame_alloc(),
                            .packet = qd_av.av_packet_alloc(),
                            .end_sample = INT64_MAX,
                            .slowdown = slowdown};
    if (!self->decoder || !self->resampler || !self->decoded || !self->frame || !self->packet)
        return AVERROR(ENOMEM);
    QD_AV_TRY(qd_av.avcodec_parameters_to_context(self->decoder, track->codec));
    self->decoder->pkt_timebase = track->time_base;
    QD_AV_TRY(qd_av.avcodec_open2(self->decoder, kind, NULL));
    QD_AV_TRY(open_encoder(self, track->codec, container, has_global_header));
    self->samples =
        qd_av.av_audio_fifo_alloc(self->encoder->sample_fmt, QD_AV_CHANNELS(self->encoder), 1);
    return self->samples ? 0 : AVERROR(ENOMEM);
}

/* Empties `frame`, and gives it the encoder's format. */
static AVFrame *blank_frame(const qd_transcoder *self, int rate)
{
    qd_av.av_frame_unref(self->frame);
    self->frame->format = self->encoder->sample_fmt;
    self->frame->sample_rate = rate;
    QD_AV_SET_CHANNELS(self->frame, QD_AV_CHANNELS(self->encoder), QD_AV_SPEAKERS(self->encoder));
    return self->frame;
}

static int encode(qd_transcoder *self, const AVFrame *frame, qd_packets *out)
{
    QD_AV_TRY(qd_av.avcodec_send_frame(self->encoder, frame));
    int code;
    while ((code = qd_av.avcodec_receive_packet(self->encoder, self->packet)) >= 0) {
        const bool is_added = qd_packets_add(out, self->packet);
        qd_av.av_packet_unref(self->packet);
        if (!is_added)
            return AVERROR(ENOMEM);
    }
    return qd_av_is_drained(code) ? 0 : code;
}

/* Only the last frame may be short. */
static int encode_samples(qd_transcoder *self, bool is_last, qd_packets *out)
{
    const int size = self->encoder->frame_size > 0 ? self->encoder->frame_size : 1024;
    for (;;) {
        const int64_t left =
            FFMIN(qd_av.av_audio_fifo_size(self->samples), self->end_sample - self->next_sample);
        if (left < (is_last ? 1 : size))
            return 0;
        AVFrame *frame = blank_frame(self, self->encoder->sample_rate);
        frame->nb_samples = (int)FFMIN(left, size);
        frame->pts = self->next_sample;
        self->next_sample += frame->nb_samples;
        QD_AV_TRY(qd_av.av_frame_get_buffer(frame, 0));
        QD_AV_TRY(qd_av.av_audio_fifo_read(self->samples, (void **)frame->extended_data,
                                           frame->nb_samples));
        QD_AV_TRY(encode(self, frame, out));
    }
}

static int resampled_rate(const qd_transcoder *self)
{
    return self->encoder->sample_rate * self->slowdown;
}

/* NULL takes what the resampler still holds. */
static int resample(qd_transcoder *self, const AVFrame *decoded)
{
    AVFrame *frame = blank_frame(self, resampled_rate(self));
    QD_AV_TRY(qd_swr.swr_convert_frame(self->resampler, frame, decoded));
    if (frame->nb_samples == 0)
        return 0;
    return qd_av.av_audio_fifo_write(self->samples, (void **)frame->extended_data,
                                     frame->nb_samples);
}

static int set_up_resampler(qd_transcoder *self)
{
    qd_swr.swr_close(self->resampler);
    QD_AV_TRY(qd_swr.swr_config_frame(self->resampler, blank_frame(self, resampled_rate(self)),
                                      self->decoded));
    self->input_rate = self->decoded->sample_rate;
    return qd_swr.swr_init(self->resampler);
}

/* Keeps the sound in step: it fills a gap with silence, and drops an overlap or what comes before
 * time 0. A long gap stays a gap in the times. */
static int align(qd_transcoder *self, bool is_first)
{
    const double longest_silence = 60;
    const double jitter = 0.02;
    const AVFrame *decoded = self->decoded;
    double gap = 0;
    if (decoded->pts != AV_NOPTS_VALUE)
        gap = (double)decoded->pts * av_q2d(self->decoder->pkt_timebase) - self->expected;
    if (!is_first && fabs(gap) < jitter)
        gap = 0;
    gap = fmax(gap, -longest_silence);
    self->expected += gap + (double)decoded->nb_samples / decoded->sample_rate;
    if (gap > longest_silence)
        self->next_sample += llround(gap * resampled_rate(self));
    else if (gap > 0)
        return qd_swr.swr_inject_silence(self->resampler, (int)lround(gap * self->input_rate));
    else if (gap < 0)
        return qd_swr.swr_drop_output(self->resampler, (int)lround(-gap * resampled_rate(self)));
    return 0;
}

static int take_decoded(qd_transcoder *self)
{
    const bool is_first = self->input_rate == 0;
    const int channels = QD_AV_CHANNELS(self->decoded);
    if (!QD_AV_SPEAKERS(self->decoded))
        QD_AV_SET_CHANNELS(self->decoded, channels, 0);
    if (is_first)
        QD_AV_TRY(set_up_resampler(self));
    QD_AV_TRY(align(self, is_first));
    const int code = resample(self, self->decoded);
    if (code != AVERROR_INPUT_CHANGED) /* as from stereo to surround, in a broadcast */
        return code;
    QD_AV_TRY(set_up_resampler(self));
    return resample(self, self->decoded);
}

/* A packet that cannot be decoded leaves a gap, which is filled. */
static int decode(qd_transcoder *self, const AVPacket *packet)
{
    int code = qd_av.avcodec_send_packet(self->decoder, packet);
    while (code >= 0 && (code = qd_av.avcodec_receive_frame(self->decoder, self->decoded)) >= 0)
        QD_AV_TRY(take_decoded(self));
    self->has_damage |= !qd_av_is_drained(code) && self->input_rate > 0;
    return code == AVERROR(ENOMEM) ? code : 0;
}

int qd_transcode(qd_transcoder *self, const AVPacket *packet, qd_packets *out)
{
    QD_AV_TRY(decode(self, packet));
    return encode_samples(self, false, out);
}

int qd_transcoder_flush(qd_transcoder *self, qd_packets *out)
{
    QD_AV_TRY(decode(self, NULL));
    if (self->input_rate > 0)
        QD_AV_TRY(resample(self, NULL));
    QD_AV_TRY(encode_samples(self, true, out));
    return encode(self, NULL, out);
}

void qd_transcoder_close(qd_transcoder *self)
{
    qd_av.avcodec_free_context(&self->decoder);
    qd_av.avcodec_free_context(&self->encoder);
    qd_swr.swr_free(&self->resampler);
    if (self->samples)
        qd_av.av_audio_fifo_free(self->samples);
    self->samples = NULL;
    qd_av.av_frame_free(&self->decoded);
    qd_av.av_frame_free(&self->frame);
    qd_av.av_packet_free(&self->packet);
}
