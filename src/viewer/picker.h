/* The colour picker: a square of saturation and value, and a bar of hues. It sets the brush's
 * colour in a mode that paints colours, and otherwise the colour behind a cut-out. */
#ifndef QD_VIEWER_PICKER_H
#define QD_VIEWER_PICKER_H

#include "viewer/canvas.h"
#include "viewer/state.h"

/* The colour that it sets; NULL if the view has none. */
hsv *picker_colour(viewer_state *state);

/* Takes the colour to the pointer, while the square or the bar is dragged. */
void picker_move(viewer_state *state);

/* If it is open. */
void draw_picker(canvas *pad, viewer_state *state);

#endif
