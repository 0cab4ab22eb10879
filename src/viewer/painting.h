/* Input for the modes in which the mouse paints. */
#ifndef QD_VIEWER_PAINTING_H
#define QD_VIEWER_PAINTING_H

#include "viewer/state.h"

/* False if the mode does not paint, or the key is not for painting. */
bool painting_key(viewer_state *state, int key);

/* Begins a stroke at the pointer, or takes the current one there. */
void painting_move(viewer_state *state, bool begins);

/* False if the pointer is not on the palette. */
bool painting_pick_colour(viewer_state *state);

/* The brush's, in the window's pixels. */
double painting_radius(const viewer_state *state);

/* In layout units. */
box swatch_place(const camera *view, int index);

#endif
