/* What is known of each frame of a video, and the shots that follow from it. */
#ifndef QD_METHODS_SHOTS_TIMELINE_H
#define QD_METHODS_SHOTS_TIMELINE_H

#include "solvers/scene_change/thumbnail.h"

typedef struct qd_frame_record {
    float brightness, contrast; /* the thumbnail's mean, and its deviation from its mean colour */
    float energy;               /* the mean square of its detail */
    float change;               /* from the frame before */
    float misfit;               /* of the dissolve, if there is one */
    int reach;                  /* of a dissolve whose middle this is, to either side; or 0 */
    bool is_cut, is_flash;
    bool is_lit; /* it outshines the frame before */
} qd_frame_record;

/* It starts zeroed. */
typedef struct qd_timeline {
    qd_frame_record *records;
    int *starts; /* with room for as many */
    int count, room;
    qd_thumbnail *recent; /* frame n is at n % kept */
    int kept;
} qd_timeline;

static inline bool qd_is_blank(const qd_frame_record *record)
{
    return record->contrast < 3;
}

/* Marks the cuts, flashes and dissolves that end at this frame. False when out of memory. */
bool qd_timeline_add(qd_timeline *self, qd_gl *gl, const qd_frame *frame,
                     const qd_shots_params *params);
void qd_timeline_free(qd_timeline *self);

static inline qd_thumbnail *qd_timeline_thumbnail(const qd_timeline *self, int frame)
{
    return &self->recent[frame % self->kept];
}

/* Fills in `starts` as if the video ended here, and returns their number. */
int qd_list_starts(const qd_timeline *self, const qd_shots_params *params);

#endif
