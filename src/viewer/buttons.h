/* What can be clicked. Each frame lists its buttons as it draws them, and a click presses the
 * button's key, so the mouse and the keyboard do the same. Lengths are in layout units. */
#ifndef QD_VIEWER_BUTTONS_H
#define QD_VIEWER_BUTTONS_H

#include <stdbool.h>

#include "viewer/camera.h"

enum { MAX_BUTTONS = 192 };

typedef struct button {
    box place;
    int key; /* 0 for a card's ground, which only keeps clicks from the picture */
} button;

/* Later ones lie over earlier ones. */
typedef struct buttons {
    button list[MAX_BUTTONS];
    int count;
} buttons;

/* Returns whether the pointer, which is in pixels, is over it. */
bool buttons_add(buttons *self, const camera *view, const double pointer[2], button added);

/* Each is NULL if there is none. */
const button *button_under(const buttons *self, const camera *view, const double pointer[2]);
const button *button_of(const buttons *self, int key);

#endif
