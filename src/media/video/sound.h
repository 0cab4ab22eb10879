/* One track of an output's sound: copied if it keeps its speed and the container takes its codec,
 * and else transcoded. */
#ifndef QD_MEDIA_VIDEO_SOUND_H
#define QD_MEDIA_VIDEO_SOUND_H

#include "media/video/log.h"
#include "media/video/transcoder.h"

typedef struct qd_sound {
    /* To be set before it is opened. */
    const qd_sound_track *track;
    qd_container container;
    int64_t start; /* the track's time at the output's time 0 */
    int slowdown;  /* 1 to keep its speed */

    int64_t end; /* in the same time base, from that start */
    AVStream *stream;
    qd_transcoder transcoder; /* with no encoder if it is copied */
    int64_t last_time;        /* that was written, in the stream's time base */
    int64_t rescaling;        /* the state of av_rescale_delta() */
    double first_seconds;     /* of the first packet that was written */
    bool has_damage;
} qd_sound;

/* Adds its stream to the file. */
qd_status qd_sound_open(qd_sound *self, qd_context *context, qd_av_log *log, AVFormatContext *file,
                        bool keeps_tags);

/* Leaves out what comes later than that time of the output. */
void qd_sound_end_at(qd_sound *self, int64_t time, AVRational time_base);

/* Takes a packet of the track, which it changes, or NULL after the last. It adds what is ready for
 * the file to `out`, and returns FFmpeg's error code. */
int qd_sound_convert(qd_sound *self, AVPacket *packet, qd_packets *out);

/* After the last packet, gives a notice for anything that was not kept. */
void qd_sound_review(const qd_sound *self, qd_context *context);

void qd_sound_close(qd_sound *self);

#endif
