#include "viewer/picker.h"

#include <math.h>

#include "viewer/input.h"
#include "viewer/overlay.h"

enum { SIDE = 168, BAR = 16, PADDING = 12, BUTTON = 24, TOP = 250 };

hsv *picker_colour(viewer_state *state)
{
    if (state->settings.mode->paints == PAINTS_COLOURS)
        return &state->brush.colour;
    return state_shows_cutout(state) ? &state->backdrop : NULL;
}

static box square_place(const camera *view)
{
    return (box){camera_viewport(view).width / view->unit - 2 * PADDING - SIDE, TOP, SIDE, SIDE};
}

void picker_move(viewer_state *state)
{
    hsv *colour = picker_colour(state);
    if (!colour || (state->dragging != DRAG_SHADE && state->dragging != DRAG_HUE))
        return;
    const box square = square_place(&state->camera);
    const double across =
        qd_clamp((state->pointer[0] / state->camera.unit - square.x) / SIDE, 0, 1);
    const double down = qd_clamp((state->pointer[1] / state->camera.unit - square.y) / SIDE, 0, 1);
    if (state->dragging == DRAG_HUE)
        colour->hue = across;
    else
        *colour = (hsv){colour->hue, across, 1 - down};
    state->has_backdrop |= colour == &state->backdrop;
    if (colour == &state->brush.colour)
        state->brush.tool = state->brush.main_tool;
}

static void draw_marker(canvas *pad, double x, double y, hsv colour)
{
    canvas_box(pad, (box){x - 8, y - 8, 16, 16}, 8, COLOUR_WELL);
    canvas_box(pad, (box){x - 7, y - 7, 14, 14}, 7, COLOUR_TEXT);
    canvas_box(pad, (box){x - 5, y - 5, 10, 10}, 5, rgb_of(colour) << 8 | 255);
}

/* Columns of rising saturation, under rows of ever more opaque black. */
static void draw_gradients(canvas *pad, box square, box bar, double hue)
{
    for (int i = 0; i < SIDE; i++) {
        const double share = (i + 0.5) / SIDE;
        canvas_box(pad, (box){square.x + i, square.y, 1, SIDE}, 0,
                   rgb_of((hsv){hue, share, 1}) << 8 | 255);
        canvas_box(pad, (box){bar.x + i, bar.y, 1, BAR}, 0, rgb_of((hsv){share, 1, 1}) << 8 | 255);
    }
    for (int i = 0; i < SIDE; i++) {
        /* In whole pixels, or two rows could darken the same one. */
        const double unit = canvas_unit(pad);
        if (round((square.y + i + 1) * unit) > round((square.y + i) * unit))
            canvas_box(pad, (box){square.x, square.y + i, SIDE, 1}, 0,
                       (rgba)lround(255 * (i + 0.5) / SIDE));
    }
}

void draw_picker(canvas *pad, viewer_state *state)
{
    const hsv *colour = picker_colour(state);
    if (!colour || !state->shows_picker)
        return;
    const box square = square_place(&state->camera);
    const box bar = {square.x, square.y + SIDE + PADDING, SIDE, BAR};
    const box done = {square.x + SIDE - 84, bar.y + BAR + PADDING, 84, BUTTON};
    draw_card(pad, state,
              (box){square.x - PADDING, square.y - PADDING, SIDE + 2 * PADDING,
                    done.y + BUTTON - square.y + 2 * PADDING},
              0);
    draw_gradients(pad, square, bar, colour->hue);
    add_button(state, square, KEY_SHADE);
    add_button(state, bar, KEY_HUE);
    draw_marker(pad, square.x + SIDE * colour->saturation, square.y + SIDE * (1 - colour->value),
                *colour);
    draw_marker(pad, bar.x + SIDE * colour->hue, bar.y + BAR / 2.0, (hsv){colour->hue, 1, 1});
    char text[16];
    snprintf(text, sizeof text, "#%06X", rgb_of(*colour));
    canvas_text(pad, square.x, done.y + BUTTON / 2.0, (style){TEXT_BODY, COLOUR_TEXT}, text);
    draw_button(pad, state, done, (labelled_key){'w', "W", "Done"});
}
