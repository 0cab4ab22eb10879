/* What keys and the pointer do. Positions are in the window's pixels. */
#ifndef QD_VIEWER_INPUT_H
#define QD_VIEWER_INPUT_H

#include <stdbool.h>

struct viewer_state;

/* Any other key is its character. */
enum {
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_ESCAPE = 27,
    KEY_DELETE = 127,
    KEY_UP = 0x110000,
    KEY_DOWN,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_CLOSE, /* the window's own button */
    /* Only buttons have the rest. The last two begin ranges. */
    KEY_SHADE,
    KEY_HUE,
    KEY_SWATCH = 0x120000,
    KEY_MODE = 0x130000
};

/* `repeated` is for a key that is being held down. */
void input_key(struct viewer_state *state, int key, bool repeated);

/* The key that Ctrl and that letter stand for, or 0. */
int input_shortcut(int letter, bool with_shift);

void input_move(struct viewer_state *state, double x, double y);
/* The primary button clicks, and paints where the mode does. The others always pan. */
void input_button(struct viewer_state *state, bool primary, bool pressed);
void input_wheel(struct viewer_state *state, double notches);

#endif
