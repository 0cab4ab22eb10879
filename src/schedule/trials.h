/* Timing the methods, for calibration. */
#ifndef QD_SCHEDULE_TRIALS_H
#define QD_SCHEDULE_TRIALS_H

#include "schedule/calibration.h"

/* A frame takes fixed + slope * complexity seconds. */
typedef struct qd_pace {
    double fixed, slope;
} qd_pace;

int qd_trial_count(void);

/* Its command's name. */
const char *qd_trial_name(int trial);

/* The seconds for a frame of side * side pixels. */
qd_status qd_trial_time(qd_context *context, int trial, int side, double *seconds);

/* Runs the method on larger and larger scenes, for about so many seconds. */
qd_status qd_trial_run(qd_context *context, int trial, double seconds, qd_pace *pace);

qd_crossover qd_crossover_of(qd_pace gl, qd_pace cpu);

#endif
