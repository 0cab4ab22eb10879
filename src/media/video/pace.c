#include "media/video/pace.h"

#include <math.h>

#include "core/numeric.h"

qd_origin qd_pace_origin(const qd_pace *self)
{
    qd_origin paced = *self->origin;
    if (self->rate.num > 0) {
        paced.rate = paced.tick_rate = self->rate;
        paced.time_base = av_inv_q(self->rate);
    }
    return paced;
}

qd_timed_frame qd_pace_source_frame(const qd_pace *self, int turn)
{
    qd_timed_frame frame = {.time = turn, .duration = 1};
    if (self->source)
        qd_decoder_stamp(self->source, turn, &frame);
    frame.duration = FFMAX(frame.duration, 1);
    return frame;
}

double qd_pace_position(const qd_pace *self)
{
    if (self->rate.num == 0 || self->count == 0)
        return (double)self->count / self->factor;
    const double time =
        (double)qd_pace_source_frame(self, 0).time +
        self->count / (av_q2d(self->rate) * self->factor) / av_q2d(self->origin->time_base);
    int turn = self->turn;
    qd_timed_frame frame = qd_pace_source_frame(self, turn);
    while (time >= (double)(frame.time + frame.duration))
        frame = qd_pace_source_frame(self, ++turn);
    const double position = turn + (time - (double)frame.time) / (double)frame.duration;
    /* Many files round their times to milliseconds, and a frame that near is meant as it is. */
    const double miss = fabs(position - round(position));
    const double seconds = miss * (double)frame.duration * av_q2d(self->origin->time_base);
    return seconds < fmin(0.001, 0.25 / (av_q2d(self->rate) * self->factor)) ? round(position)
                                                                             : position;
}

void qd_pace_advance(qd_pace *self, int64_t start, qd_timed_frame *frame)
{
    self->turn = qd_max((int)qd_pace_position(self) - (self->rate.num > 0), 0);
    const qd_timed_frame shown = qd_pace_source_frame(self, self->rate.num > 0 ? 0 : self->turn);
    const int64_t slowed = (shown.time - start) * self->factor;
    if (self->rate.num > 0) {
        frame->time =
            qd_av.av_rescale_q(slowed, self->origin->time_base, av_inv_q(self->rate)) + self->count;
        frame->duration = 1;
    } else {
        frame->time = slowed + self->count % self->factor * shown.duration;
        frame->duration = shown.duration;
    }
    self->count++;
}
