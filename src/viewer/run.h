/* The job on show, and the record of how it went. */
#ifndef QD_VIEWER_RUN_H
#define QD_VIEWER_RUN_H

#include "viewer/settings.h"

enum { MAX_POINTS = 512 };

typedef struct point {
    int iteration;
    double energy;
    const char *stage;
} point;

typedef struct run {
    qd_job *job; /* NULL after a failure, or with no strokes to start from */
    const method *method;
    bool is_warm;        /* it started from an earlier result */
    double step_seconds; /* of the latest iterations */
    point points[MAX_POINTS];
    int point_count;
    result shown;
    int shown_view; /* -1 if `shown` is out of date */
} run;

qd_status run_start(run *self, qd_context *context, const inputs *given, const settings *chosen);

/* Replaces the job by one for a video's next frame, and runs it to its end unless that takes more
 * than `seconds`. */
qd_status run_next_frame(run *self, qd_context *context, const qd_image *frame,
                         const settings *chosen, double seconds);

void run_end(run *self);
bool run_is_going(const run *self);

/* Iterates at least once, and on for up to `seconds`, but not so far that the eye misses it. */
qd_status run_advance(run *self, double seconds);

/* Brings `shown` up to date. */
qd_status run_present(run *self, int view);

#endif
