/* Input for the modes in which the mouse paints. */
#ifndef QD_VIEWER_PAINTING_H
#define QD_VIEWER_PAINTING_H

#include "viewer/state.h"

/* False if the mode does not paint, or the key is not for painting. */
bool painting_key(viewer_state *state, int key, bool repeated);

/* The primary button goes down on the picture, the pointer moves, and the drag ends. The last two
 * do nothing unless a tool is being dragged. */
void painting_press(viewer_state *state);
void painting_move(viewer_state *state);
void painting_release(viewer_state *state);

/* Adds an edit to the strokes on show, for the run to follow. */
void painting_add(viewer_state *state, edit next);

/* Makes that the box, as far as it is in the picture. Fails if none of it is. */
qd_status painting_set_box(viewer_state *state, box wanted);

/* The tool that a click would use, and the colour that it would paint. */
const tool *painting_tool(const viewer_state *state);
uint32_t painting_colour(const viewer_state *state);

/* The brush's, in the window's pixels. */
double painting_radius(const viewer_state *state);

#endif
