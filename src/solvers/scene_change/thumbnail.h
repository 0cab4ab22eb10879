/* A frame at the small size at which scenes are compared. */
#ifndef QD_SOLVERS_SCENE_CHANGE_THUMBNAIL_H
#define QD_SOLVERS_SCENE_CHANGE_THUMBNAIL_H

#include "engine/frame.h"

enum { QD_THUMBNAIL_WIDTH = 64, QD_THUMBNAIL_HEIGHT = 40 };

typedef struct qd_thumbnail {
    /* Red, green and blue from 0 to 255, and the variance of the pixels that they are a mean of. */
    float cells[QD_THUMBNAIL_HEIGHT][QD_THUMBNAIL_WIDTH][4];
    /* The colours less their local mean; 0 outside the picture. */
    float detail[QD_THUMBNAIL_HEIGHT][QD_THUMBNAIL_WIDTH][3];
    /* The picture lies this many cells from the sides, and from the top and bottom, between any
     * black bars. */
    int margin_x, margin_y;
    float sampling_error; /* the share of a cell's variance that may show in its colour by chance */
} qd_thumbnail;

/* `gl` has the frame, or is NULL. */
void qd_thumbnail_of(qd_gl *gl, const qd_frame *frame, qd_thumbnail *self);

#endif
