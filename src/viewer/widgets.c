/* The parts that the panel and the cards are made of. */
#include <math.h>

#include "viewer/overlay.h"

double draw_key(canvas *pad, double x, double y, const char *name, bool lit)
{
    const double width = fmax(18, canvas_text_width(pad, TEXT_SMALL, name) + 10);
    canvas_box(pad, (box){x, y - 9, width, 18}, 4, lit ? COLOUR_ACCENT : COLOUR_RAISED);
    canvas_text(pad, x + width / 2, y,
                (style){TEXT_SMALL, lit ? COLOUR_WELL : COLOUR_TEXT, ALIGN_CENTRE}, name);
    return width;
}

bool add_button(viewer_state *state, box place, int key)
{
    return buttons_add(&state->clickable, &state->camera, state->pointer, (button){place, key});
}

void draw_hover(canvas *pad, viewer_state *state, box place, int key)
{
    if (add_button(state, place, key) && state->dragging == DRAG_NONE)
        canvas_box(pad, place, 6, COLOUR_HOVER);
}

void draw_button(canvas *pad, viewer_state *state, box place, labelled_key shown)
{
    const double y = place.y + place.height / 2;
    if (shown.is_lit)
        canvas_box(pad, place, 6, COLOUR_RAISED);
    draw_hover(pad, state, place, shown.key);
    const double indent = 4 + 5 + draw_key(pad, place.x + 4, y, shown.key_name, shown.is_lit);
    const rgba colour = shown.is_idle ? COLOUR_IDLE : shown.is_lit ? COLOUR_TEXT : COLOUR_FAINT;
    canvas_text(pad, place.x + indent, y,
                (style){TEXT_BODY, colour, ALIGN_LEFT, place.width - indent}, shown.label);
}

void draw_card(canvas *pad, viewer_state *state, box place, int key)
{
    canvas_box(pad, place, 8, COLOUR_PANEL);
    add_button(state, place, key);
}
