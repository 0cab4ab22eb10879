/* The motion methods as the plainest serial loops, in double. Frames are 8-bit, with any channels,
 * and results are packed. */
#ifndef TESTS_ORACLE_MOTION_H
#define TESTS_ORACLE_MOTION_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct oracle_clip {
    const qd_image *frames;
    int count;
} oracle_clip;

/* Two values for each pixel of `before`: right and down. */
void oracle_flow(const qd_image *before, const qd_image *after, const qd_flow_params *params,
                 double *field);

typedef struct oracle_point {
    double x, y;
    bool is_lost;
} oracle_point;

/* Moves the points from one frame to the next. */
void oracle_track(const qd_image *before, const qd_image *after, const qd_track_params *params,
                  oracle_point *points, int count);

/* A mask for each frame, one after the other. */
void oracle_silhouettes(oracle_clip clip, const qd_silhouette_params *params, uint8_t *masks);

/* An event for each frame of `watched`. */
void oracle_events(oracle_clip normal, oracle_clip watched, const qd_events_params *params,
                   qd_event *events);

#endif
