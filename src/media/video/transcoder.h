/* Sound that a container cannot take as it is, or that is slowed: decoded and encoded again. */
#ifndef QD_MEDIA_VIDEO_TRANSCODER_H
#define QD_MEDIA_VIDEO_TRANSCODER_H

#include "media/video/formats.h"
#include "media/video/origin.h"
#include "media/video/packets.h"

/* The calls return FFmpeg's error codes. */
typedef struct qd_transcoder {
    AVCodecContext *decoder, *encoder;
    SwrContext *resampler;
    AVAudioFifo *samples; /* that wait to fill one of the encoder's frames */
    AVFrame *decoded, *frame;
    AVPacket *packet;
    int slowdown;        /* the resampler makes so many times the samples */
    int input_rate;      /* that the resampler is set up for, or 0 */
    double expected;     /* the time of the next decoded sample, in seconds */
    int64_t next_sample; /* the encoder's time */
    int64_t end_sample;
    bool has_damage;
} qd_transcoder;

int qd_transcoder_open(qd_transcoder *self, const qd_sound_track *track, qd_container container,
                       int slowdown, bool has_global_header);

/* Adds the packets that are ready to `out`, in the encoder's time base. The sound starts at time 0.
 */
int qd_transcode(qd_transcoder *self, const AVPacket *packet, qd_packets *out);
int qd_transcoder_flush(qd_transcoder *self, qd_packets *out);

void qd_transcoder_close(qd_transcoder *self);

#endif
