/* Everything that is drawn beside or over the picture. Drawing also lists the state's buttons. */
#ifndef QD_VIEWER_OVERLAY_H
#define QD_VIEWER_OVERLAY_H

#include "viewer/canvas.h"
#include "viewer/run.h"
#include "viewer/state.h"

#define COLOUR_PANEL 0x1c1e24ffU
#define COLOUR_WELL 0x131519ffU
#define COLOUR_RAISED 0x30343effU
#define COLOUR_HOVER 0xffffff14U
#define COLOUR_TEXT 0xe9ebf0ffU
#define COLOUR_FAINT 0x9aa1b0ffU
#define COLOUR_IDLE 0x565c6affU
#define COLOUR_ACCENT 0x6cb8ffffU
#define COLOUR_GOOD 0x7ddb9bffU
#define COLOUR_BAD 0xff8a80ffU

enum { TEXT_SMALL = 11, TEXT_BODY = 13, TEXT_LARGE = 16 };

/* The result's lines, on its side of the split. */
void draw_lines(canvas *pad, const viewer_state *state, const result *shown);

/* In a mode that paints: the box, the pointer's tool and the palette. */
void draw_tools(canvas *pad, viewer_state *state);

/* The side panel: file, modes, parameters, tools, progress and the plot. */
void draw_panel(canvas *pad, viewer_state *state, const run *running);

/* The energy against the iterations. */
void draw_plot(canvas *pad, box place, const run *running);

typedef enum waiting { FOR_NOTHING, FOR_STROKES, FOR_SHADERS } waiting;

/* Over the viewport: the split's divider, the picker, the message, the help and any question. */
void draw_cards(canvas *pad, viewer_state *state, waiting awaited);

/* A key's name on a key cap that starts at `x`. Returns the cap's width. */
double draw_key(canvas *pad, double x, double y, const char *name, bool lit);

/* Has a click there press the key, and returns whether the pointer is there. */
bool add_button(viewer_state *state, box place, int key);

/* Likewise, and lightens the place while the pointer is there. */
void draw_hover(canvas *pad, viewer_state *state, box place, int key);

typedef struct labelled_key {
    int key;
    const char *key_name, *label;
    bool is_lit, is_idle; /* it is chosen; it would do nothing */
} labelled_key;

void draw_button(canvas *pad, viewer_state *state, box place, labelled_key shown);

/* A card's ground. A click on it presses the key, which may be 0. */
void draw_card(canvas *pad, viewer_state *state, box place, int key);

#endif
