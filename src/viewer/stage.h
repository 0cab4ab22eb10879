/* Drawing the picture: the photo's texture, and the job's own beside it. */
#ifndef QD_VIEWER_STAGE_H
#define QD_VIEWER_STAGE_H

#include "viewer/run.h"
#include "viewer/state.h"

/* Starts zeroed. */
typedef struct stage {
    unsigned photo, strokes, vertex_array;
    int source_serial; /* of the picture in `photo` */
} stage;

void stage_free(stage *self);

/* Replaces the layer of strokes, which may be empty. */
void stage_show_strokes(stage *self, const qd_image *layer);

/* Clears the window, and draws the picture. */
qd_status stage_draw(stage *self, const viewer_state *state, const run *running);

/* One of a result's colours as the screen shows it. */
void shown_colour(const source *picture, const result *shown, int k, float colour[3]);

#endif
