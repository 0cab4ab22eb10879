/* The panel's layout: rows, from the top down. Lengths are in layout units. */
#ifndef QD_VIEWER_COLUMN_H
#define QD_VIEWER_COLUMN_H

#include "viewer/overlay.h"

enum { PANEL_PADDING = 18, PANEL_ROW = 22, PANEL_INNER = PANEL_WIDTH - 2 * PANEL_PADDING };

typedef struct column {
    canvas *pad;
    viewer_state *state;
    double left, y;
} column;

void add_line(column *at, double size, rgba colour, const char *text);
void add_rule(column *at);

/* A name, and its value on the right. */
void add_figure(column *at, const char *label, const char *value);

/* Likewise, after the cap of a letter's key, which a click on the row presses. */
void add_setting(column *at, int key, const char *label, const char *value);

/* Likewise, with a button for less and one for more round the value. */
void add_stepper(column *at, const char *key_names, const int keys[2], const char *label,
                 const char *value);

/* In rows of `across`. A NULL key name is the letter's own. */
void add_buttons(column *at, const labelled_key *all, int count, int across);

/* A small button at the row's right end, `offset` from it. The row is not left. */
void add_small_button(const column *at, double offset, int key, const char *sign);

/* The panel's controls: its modes, their settings, and any tools. */
void add_controls(column *at);

#endif
