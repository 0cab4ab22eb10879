/* Writing a container: its streams and tags, and the frames and the sound in the order of time. */
#ifndef QD_MEDIA_VIDEO_MUXER_H
#define QD_MEDIA_VIDEO_MUXER_H

#include "media/video/frame_encoder.h"
#include "media/video/io.h"
#include "media/video/queue.h"
#include "media/video/sound.h"

enum { QD_FRAMES_IN_CODEC = 256 }; /* more than any holds back */

typedef struct qd_muxer {
    /* To be set before it is opened. */
    qd_context *context;
    qd_av_log log; /* the calling thread's messages must go here */
    qd_av_io io;
    qd_frame_encoder video;
    unsigned flags; /* QD_VIDEO_NO_AUDIO and QD_VIDEO_STRIP */
    int64_t start;  /* the source's time at the output's time 0 */
    AVRational source_time_base;
    int slowdown; /* of the sound */

    AVFormatContext *file;
    AVPacket *packet;
    qd_sound *sounds;
    int sound_count;
    qd_packets waiting; /* sound that is ahead of the frames */
    struct {
        int64_t time, duration; /* in the codec's time base */
    } recent[QD_FRAMES_IN_CODEC];
    int64_t count;     /* of the frames */
    int64_t end;       /* of the latest, in the origin's time base */
    double worst_move; /* of a frame from its time, in seconds */
} qd_muxer;

/* These two give notices, so they are for the caller's thread. The first writes nothing. */
qd_status qd_muxer_open(qd_muxer *self);
void qd_muxer_review(const qd_muxer *self);

/* These return FFmpeg's error codes. A frame's time is from the output's time 0. */
int qd_muxer_write_header(qd_muxer *self);
int qd_muxer_write(qd_muxer *self, const qd_timed_frame *frame);

/* `sound` is the last. It is cut where the frames end, unless `keeps_all_sound`. */
int qd_muxer_finish(qd_muxer *self, const qd_packets *sound, bool keeps_all_sound);

/* Leaves `io` open. */
void qd_muxer_close(qd_muxer *self);

#endif
