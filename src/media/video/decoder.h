/* What an encoder needs of the decoder that is its source. All on the caller's thread. */
#ifndef QD_MEDIA_VIDEO_DECODER_H
#define QD_MEDIA_VIDEO_DECODER_H

#include "media/video/origin.h"
#include "media/video/queue.h"

/* Collects the sound that comes with the frames, until its owner takes it. */
typedef struct qd_subscriber {
    bool wants_sound;
    qd_packets sound;
    struct qd_subscriber *next;
} qd_subscriber;

/* The calls below stay valid until the subscriber leaves, even if the decoder is closed. It fails
 * if sound that is wanted has gone by. */
qd_status qd_decoder_subscribe(qd_decoder *self, qd_context *context, qd_subscriber *subscriber);
void qd_decoder_unsubscribe(qd_decoder *self, qd_subscriber *subscriber);

/* The origin is filled in once it has begun: once a frame has been read. */
bool qd_decoder_has_begun(const qd_decoder *self);
const qd_origin *qd_decoder_origin(const qd_decoder *self);

/* Sets the time and duration of the frame of that turn, from 0. Beyond those that have been read,
 * the times go on at the last one's pace. */
void qd_decoder_stamp(const qd_decoder *self, int turn, qd_timed_frame *frame);

/* Whether the first frame that it gives is the video's first. */
bool qd_decoder_starts_at_start(const qd_decoder *self);

/* Whether that many frames reach the video's end. */
bool qd_decoder_ends_after(const qd_decoder *self, int turns);

#endif
