/* Strokes as pixels: 8-bit RGBA, either opaque or all zeros.
 *
 * They are drawn at full size, and the preview's layer is reduced from that. So strokes that are
 * read back from their file give the preview that they gave when they were painted. */
#ifndef QD_VIEWER_STROKE_LAYER_H
#define QD_VIEWER_STROKE_LAYER_H

#include "viewer/strokes.h"

/* Starts zeroed. It does not have the box. */
typedef struct stroke_layer {
    qd_image full, reduced; /* the second is empty if `step` is 1 */
    int step;
    const strokes *drawn; /* up to the edit before `count`, which had that serial */
    int count, serial;
    box changed; /* holds what the latest update changed of the preview */
} stroke_layer;

/* Draws only the new edits, if those that it has drawn still stand. */
qd_status stroke_layer_update(stroke_layer *self, qd_context *context, const strokes *painted,
                              const qd_image *picture, int step);
const qd_image *stroke_layer_preview(const stroke_layer *self);
void stroke_layer_free(stroke_layer *self);

/* The strokes as their file has them: at full size, with the box as a yellow outline. */
qd_status strokes_draw(qd_context *context, const strokes *painted, const qd_image *picture,
                       qd_image *layer);

/* Removes the yellow outline from such a layer, and returns its box, which may be empty. */
box take_box(const qd_image *layer);

bool has_marks(const qd_image *layer);

#endif
