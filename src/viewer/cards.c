#include <math.h>

#include "viewer/overlay.h"
#include "viewer/painting.h"
#include "viewer/saver.h"

enum { MARGIN = 16, TAG_TOP = 84, PADDING = 14, LINE = 19, MOST_LINES = 8, WIDEST_MESSAGE = 820 };

static void draw_tag(canvas *pad, double x, alignment side, const char *text)
{
    const double width = canvas_text_width(pad, TEXT_SMALL, text) + 16;
    const double left = side == ALIGN_LEFT ? x + 8 : x - 8 - width;
    canvas_box(pad, (box){left, TAG_TOP, width, 22}, 11, COLOUR_PANEL);
    canvas_text(pad, left + 8, TAG_TOP + 11, (style){TEXT_SMALL, COLOUR_TEXT}, text);
}

static void draw_divider(canvas *pad, box room, double divider)
{
    const double x = divider * room.width;
    canvas_box(pad, (box){x - 1, 0, 2, room.height}, 0, COLOUR_TEXT);
    canvas_box(pad, (box){x - 12, room.height / 2 - 12, 24, 24}, 12, COLOUR_TEXT);
    canvas_text(pad, x, room.height / 2, (style){TEXT_BODY, COLOUR_WELL, ALIGN_CENTRE}, "↔");
    draw_tag(pad, x, ALIGN_RIGHT, "Original");
    draw_tag(pad, x, ALIGN_LEFT, "Result");
}

static void draw_message(canvas *pad, box room, rgba colour, const char *headline,
                         const char *detail)
{
    const double wanted = fmax(canvas_text_width(pad, TEXT_BODY, headline),
                               canvas_text_width(pad, TEXT_BODY, detail));
    const double width =
        fmin(wanted + 1, fmin(WIDEST_MESSAGE, room.width - 2 * (MARGIN + PADDING)));
    const char *starts[MOST_LINES + 1] = {detail};
    int lines = 0;
    for (; lines < MOST_LINES && *starts[lines]; lines++)
        starts[lines + 1] = starts[lines] + canvas_wrap(pad, TEXT_BODY, width, starts[lines]);

    const double left = (room.width - width) / 2;
    const double height = (lines + 1) * LINE + 2 * 10;
    const double top = room.height - MARGIN - height;
    canvas_box(pad, (box){left - PADDING, top, width + 2 * PADDING, height}, 8, COLOUR_PANEL);
    const double y = top + 10 + LINE / 2.0;
    canvas_text(pad, left, y, (style){TEXT_BODY, colour, ALIGN_LEFT, width}, headline);
    for (int i = 0; i < lines; i++) {
        char line[1024];
        snprintf(line, sizeof line, "%.*s", (int)(starts[i + 1] - starts[i]), starts[i]);
        canvas_text(pad, left, y + (i + 1) * LINE, (style){TEXT_BODY, COLOUR_TEXT}, line);
    }
}

static void draw_help(canvas *pad, box room)
{
    static const char *const rows[][2] = {
        {"1 – 9, B", "Choose the algorithm"},
        {"M", "The next mode, of these and more"},
        {"Space", "Pause or go on"},
        {".", "One iteration, or one frame"},
        {"R", "Restart with a new seed"},
        {"↓ ↑", "Classes, superpixels, threshold or brush"},
        {"[ ]", "Less or more β, λ or α"},
        {"P", "The paper's version, or the best"},
        {"V", "Another view of the result"},
        {"Tab", "Split against the original"},
        {"← →", "Previous or next file; or drop one here"},
        {"Wheel", "Zoom; or go through a volume's slices"},
        {"+ −", "Zoom"},
        {"J K A N", "A volume's slice and axis; the band"},
        {"Drag", "Pan, or move the split. In 6: paint"},
        {"Right", "Drag with this button to pan in any mode"},
        {"C  X", "Next or previous colour"},
        {"E", "Eraser"},
        {"U", "Undo a stroke"},
        {"0", "Fit the picture to the window"},
        {"S", "Save the full result, and show its command"},
        {"H", "Show or hide this help"},
        {"Q  Esc", "Quit"},
    };
    enum { WIDTH = 420, ROW = 24, HEIGHT = QD_COUNT(rows) * ROW + 70 };
    const double left = fmax((room.width - WIDTH) / 2, 0);
    const double top = (room.height - HEIGHT) / 2;
    canvas_box(pad, (box){left, top, WIDTH, HEIGHT}, 10, COLOUR_PANEL);
    canvas_text(pad, left + 24, top + 28, (style){TEXT_LARGE, COLOUR_TEXT}, "Keys");
    for (int i = 0; i < QD_COUNT(rows); i++) {
        draw_key(pad, left + 24, top + 64 + i * ROW, rows[i][0], false);
        canvas_text(pad, left + 96, top + 64 + i * ROW, (style){TEXT_BODY, COLOUR_TEXT},
                    rows[i][1]);
    }
}

static void draw_palette(canvas *pad, const viewer_state *state)
{
    const box first = swatch_place(&state->camera, 0);
    const box last = swatch_place(&state->camera, PALETTE_SIZE - 1);
    canvas_box(pad,
               (box){first.x - 6, first.y - 6, last.x + last.width - first.x + 12,
                     last.y + last.height - first.y + 12},
               8, COLOUR_PANEL);
    for (int i = 0; i < PALETTE_SIZE; i++) {
        const box place = swatch_place(&state->camera, i);
        if (i == state->brush.colour && !state->brush.erases)
            canvas_box(pad, place, 6, COLOUR_TEXT);
        canvas_box(pad, (box){place.x + 2, place.y + 2, place.width - 4, place.height - 4}, 4,
                   palette[i] << 8 | 255);
    }
}

/* A ring of the brush's size at the pointer: dark under light, to show on any picture. */
static void draw_brush(canvas *pad, const viewer_state *state)
{
    enum { SIDES = 24 };
    const double unit = state->camera.unit;
    const double radius = painting_radius(state) / unit;
    const double x = state->pointer[0] / unit;
    const double y = state->pointer[1] / unit;
    const rgba colour = state->brush.erases ? COLOUR_TEXT : palette[state->brush.colour] << 8 | 255;
    for (int i = 0; i < 2 * SIDES; i++) {
        const double from = 2 * M_PI * i / SIDES;
        const double to = from + 2 * M_PI / SIDES;
        canvas_line(pad, x + radius * cos(from), y + radius * sin(from), x + radius * cos(to),
                    y + radius * sin(to), i < SIDES ? 3.5 : 1.5, i < SIDES ? COLOUR_WELL : colour);
    }
}

void draw_cards(canvas *pad, const viewer_state *state, waiting awaited)
{
    box room = camera_viewport(&state->camera);
    room.width /= state->camera.unit;
    room.height /= state->camera.unit;
    if (state->split)
        draw_divider(pad, room, state->divider);
    const bool paints = state->settings.mode->paints;
    if (paints && state->pointer[0] > 0 && state->pointer[0] < room.width * state->camera.unit)
        draw_brush(pad, state);
    if (paints)
        draw_palette(pad, state);
    char headline[128];
    if (state->message.headline[0]) {
        draw_message(pad, room, state->message.is_error ? COLOUR_BAD : COLOUR_GOOD,
                     state->message.headline, state->message.detail);
    } else if (saver_is_busy(state->saver)) {
        snprintf(headline, sizeof headline, "Saving at full resolution: %.0f%%",
                 100 * saver_fraction(state->saver));
        draw_message(pad, room, COLOUR_ACCENT, headline,
                     state->wants_quit ? "Quitting after that. Press Q again to give it up." : "");
    } else if (awaited == FOR_SHADERS) {
        draw_message(pad, room, COLOUR_ACCENT, "Preparing the shaders…", "");
    } else if (state->settings.mode->video_arguments && !state->source.decoder) {
        snprintf(headline, sizeof headline, "%s needs a video. Drop one here.",
                 state->settings.mode->title);
        draw_message(pad, room, COLOUR_ACCENT, headline, "");
    } else if (awaited == FOR_STROKES) {
        draw_message(pad, room, COLOUR_ACCENT,
                     "Paint a few strokes, and their colours will spread.",
                     "Click a colour above. E erases, U undoes, and the right button pans.");
    }
    if (state->help)
        draw_help(pad, room);
}
