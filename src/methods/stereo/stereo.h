/* Disparity of a rectified pair: the algorithm, apart from its job. */
#ifndef QD_METHODS_STEREO_STEREO_H
#define QD_METHODS_STEREO_STEREO_H

#include "engine/frame.h"

enum { QD_LEFT, QD_RIGHT, QD_VIEWS };
enum { QD_STEREO_LEVELS = 16 };

/* Data in a back end's own layout. It starts zeroed. */
typedef struct qd_stereo_buffer {
    void *data;
    qd_texture *texture;
} qd_stereo_buffer;

/* The whole disparities from `first` to `last`. A label is a disparity less `first`. */
typedef struct qd_disparity_range {
    int first, last;
} qd_disparity_range;

typedef struct qd_stereo_level {
    int width, height;
    qd_stereo_buffer pictures[QD_VIEWS];
} qd_stereo_level;

/* A pair of pictures and their pyramid. It starts zeroed. */
typedef struct qd_stereo_pair {
    qd_gl *gl; /* NULL on the CPU */
    qd_stereo_level levels[QD_STEREO_LEVELS];
    int level_count;
} qd_stereo_pair;

/* Of the left view. It starts zeroed. */
typedef struct qd_disparity_map {
    qd_frame disparity; /* floats, in pixels of its own size */
    qd_frame failed;    /* bytes: 255 where the left-right check failed, and 0 elsewhere */
} qd_disparity_map;

/* These two return false when the CPU is out of memory. The frames are of one size. */
bool qd_stereo_load(qd_stereo_pair *self, qd_gl *gl, const qd_frame *left, const qd_frame *right);

/* Matches the pair after so many halvings. The range is in pixels of the full size. */
bool qd_stereo_solve(qd_stereo_pair *self, const qd_stereo_params *params, qd_disparity_range range,
                     int halvings, qd_disparity_map *map);

void qd_stereo_free(qd_stereo_pair *self);
void qd_disparity_map_free(qd_disparity_map *map);

#endif
