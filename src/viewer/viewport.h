/* Drawing the picture: the photo's texture, and the result's beside it. */
#ifndef QD_VIEWER_VIEWPORT_H
#define QD_VIEWER_VIEWPORT_H

#include "viewer/run.h"
#include "viewer/state.h"

/* Starts zeroed. */
typedef struct viewport {
    unsigned photo, strokes, vertex_array;
    int source_serial; /* of the picture in `photo` */
} viewport;

void viewport_free(viewport *self);

/* Replaces the layer of strokes, which may be empty. It differs from the last only in `changed`. */
void viewport_show_strokes(viewport *self, const qd_image *layer, box changed);

/* Clears the window, and draws the picture. */
qd_status viewport_draw(viewport *self, const viewer_state *state, const run *running);

/* Of what has just been drawn, as 0xRRGGBB. False if that pixel is not on the picture. */
bool viewport_colour_at(const viewer_state *state, const double place[2], uint32_t *colour);

/* Those of a result's model as the screen shows them, from 0 to 1. Returns their number. */
int class_colours(const source *picture, const result *shown, float colours[QD_MAX_CLASSES][3]);

#endif
