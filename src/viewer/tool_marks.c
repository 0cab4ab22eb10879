/* What the painting tools show over the picture: the box, the pointer's tool and the palette. */
#include <math.h>

#include "viewer/input.h"
#include "viewer/overlay.h"
#include "viewer/painting.h"

enum { SWATCH = 24, PALETTE_TOP = 14, SWATCHES_ACROSS = PALETTE_SIZE / 2 };
static const rgba BOX_COLOUR = 0xffe94dffU;

static void draw_palette(canvas *pad, viewer_state *state)
{
    enum { WIDTH = SWATCHES_ACROSS * SWATCH };
    const double left = (camera_viewport(&state->camera).width / state->camera.unit - WIDTH) / 2;
    draw_card(pad, state, (box){left - 6, PALETTE_TOP - 6, WIDTH + SWATCH + 12, 2 * SWATCH + 12},
              0);
    for (int i = 0; i < SWATCHES; i++) {
        const int row = i < PALETTE_SIZE ? i / SWATCHES_ACROSS : i - PALETTE_SIZE;
        const int across = i < PALETTE_SIZE ? i % SWATCHES_ACROSS : SWATCHES_ACROSS;
        const box place = {left + across * SWATCH, PALETTE_TOP + row * SWATCH, SWATCH, SWATCH};
        add_button(state, place, KEY_SWATCH + i);
        if (palette[i] == painting_colour(state) && painting_tool(state)->action == TOOL_BRUSH)
            canvas_box(pad, place, 6, palette[i] == 0xffffff ? COLOUR_ACCENT : COLOUR_TEXT);
        canvas_box(pad, (box){place.x + 2, place.y + 2, SWATCH - 4, SWATCH - 4}, 4,
                   palette[i] << 8 | 255);
    }
}

/* A closed line through the points: dark under light, to show on any picture. */
static void draw_outline(canvas *pad, double (*points)[2], int count, rgba colour)
{
    for (int i = 0; i < 2 * count; i++) {
        const double *from = points[i % count];
        const double *to = points[(i + 1) % count];
        canvas_line(pad, from[0], from[1], to[0], to[1], i < count ? 3.5 : 1.5,
                    i < count ? COLOUR_WELL : colour);
    }
}

static void draw_ring(canvas *pad, double x, double y, double radius, rgba colour)
{
    enum { SIDES = 24 };
    double points[SIDES][2];
    for (int i = 0; i < SIDES; i++) {
        points[i][0] = x + radius * cos(2 * M_PI * i / SIDES);
        points[i][1] = y + radius * sin(2 * M_PI * i / SIDES);
    }
    draw_outline(pad, points, SIDES, colour);
}

static void draw_pointer(canvas *pad, const viewer_state *state)
{
    enum { ARM = 12 };
    const double unit = state->camera.unit;
    const double x = state->pointer[0] / unit;
    const double y = state->pointer[1] / unit;
    const tool_action action = painting_tool(state)->action;
    const rgba colour = action == TOOL_ERASER ? COLOUR_TEXT : painting_colour(state) << 8 | 255;
    if (action == TOOL_BRUSH || action == TOOL_ERASER) {
        draw_ring(pad, x, y, painting_radius(state) / unit, colour);
        return;
    }
    draw_outline(
        pad, (double[][2]){{x - ARM, y}, {x + ARM, y}, {x, y}, {x, y - ARM}, {x, y + ARM}, {x, y}},
        6, action == TOOL_BOX ? BOX_COLOUR : COLOUR_TEXT);
    if (action == TOOL_EYEDROPPER) {
        canvas_box(pad, (box){x + ARM, y - ARM - 24, 24, 24}, 12, COLOUR_TEXT);
        canvas_box(pad, (box){x + ARM + 2, y - ARM - 22, 20, 20}, 10, colour);
    }
}

/* With the box tool in hand, its corners show that they can be dragged. */
static void draw_box(canvas *pad, const viewer_state *state, box bounds)
{
    const box picture = camera_picture(&state->camera, &state->source.image);
    const double scale = picture.width / state->source.image.width;
    double corners[4][2];
    for (int i = 0; i < 4; i++) {
        const double x = bounds.x + (i == 1 || i == 2 ? bounds.width : 0);
        const double y = bounds.y + (i >= 2 ? bounds.height : 0);
        corners[i][0] = (picture.x + x * scale) / state->camera.unit;
        corners[i][1] = (picture.y + y * scale) / state->camera.unit;
    }
    draw_outline(pad, corners, 4, BOX_COLOUR);
    for (int i = 0; painting_tool(state)->action == TOOL_BOX && i < 4; i++)
        canvas_box(pad, (box){corners[i][0] - 4, corners[i][1] - 4, 8, 8}, 1, BOX_COLOUR);
}

void draw_tools(canvas *pad, viewer_state *state)
{
    const mode *shown = state->settings.mode;
    if (!shown->paints)
        return;
    const box bounds = strokes_box(state_strokes(state));
    if (state->dragging == DRAG_BOX)
        draw_box(pad, state, state_dragged_box(state));
    else if (bounds.width > 0 && shown->views[state->view].look == LOOK_CUTOUT_HINTS)
        draw_box(pad, state, bounds);
    if (state->pointer[0] > 0 && state->pointer[0] < camera_viewport(&state->camera).width)
        draw_pointer(pad, state);
    if (shown->paints == PAINTS_COLOURS)
        draw_palette(pad, state);
}
