/* When an output's frames are shown, and what moment of its source each shows. */
#ifndef QD_MEDIA_VIDEO_PACE_H
#define QD_MEDIA_VIDEO_PACE_H

#include "media/video/decoder.h"

typedef struct qd_pace {
    const qd_decoder *source; /* or NULL, for frames a tick apart */
    const qd_origin *origin;  /* the source's; it can wait until the first frame has been read */
    int factor;               /* by which the output is slower */
    AVRational rate; /* of the output; or zero, for `factor` frames to each of the source's */
    int count;       /* of the output's frames so far */
    int turn;        /* the source's frame at or before the latest */
} qd_pace;

/* The origin as the output has it. It borrows from the source's. */
qd_origin qd_pace_origin(const qd_pace *self);

/* What the next frame shows, in frames from the first that the source gave: 2.5 is halfway from the
 * third to the fourth. Beyond those that have been read, it is an estimate. */
double qd_pace_position(const qd_pace *self);

/* Sets the next frame's time and duration, in the output's time base and from its time 0, which is
 * the source's `start`. */
void qd_pace_advance(qd_pace *self, int64_t start, qd_timed_frame *frame);

/* The time and duration of the source's frame of that turn, from 0. */
qd_timed_frame qd_pace_source_frame(const qd_pace *self, int turn);

#endif
