/* Points that the caller chose, each held to a template of what lay round it. */
#ifndef QD_METHODS_TRACK_CHOSEN_H
#define QD_METHODS_TRACK_CHOSEN_H

#include "engine/job.h"
#include "methods/track/steps.h"

enum { QD_TEMPLATE_LEVELS = 4 };

typedef struct qd_chosen_point {
    qd_pose pose;
    float velocity[2];
    int start; /* its first frame */
    int level; /* whose template it goes by; -1 until a frame has shown which is best */
    bool is_followed, leads_back;
    bool wants_template;
} qd_chosen_point;

/* It starts zeroed. A point's id is its place in the list. */
typedef struct qd_chosen {
    int count, reach;
    qd_chosen_point *points;
    qd_pose *poses;
    qd_fit *fits[QD_TEMPLATE_LEVELS];
    qd_frame pose_list, fit_list, templates[QD_TEMPLATE_LEVELS];
} qd_chosen;

/* Checks and takes the job's input of points. It needs freeing even after a failure. */
qd_status qd_chosen_open(qd_chosen *self, qd_job *job, const qd_track_params *params,
                         const qd_array *given);
void qd_chosen_free(qd_chosen *self);

/* Where Lucas-Kanade puts a point in the new frame, and whether it also led back from there. */
void qd_chosen_predict(qd_chosen *self, int id, const float place[2], bool leads_back);

/* After a prediction for each point that is followed: moves those, gives notice of the lost, and
 * starts those whose frame this is. */
void qd_chosen_advance(qd_chosen *self, qd_job *job, const qd_pyramid *frame, bool is_cut);

#endif
