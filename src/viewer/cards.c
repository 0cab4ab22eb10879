#include <math.h>

#include "viewer/overlay.h"
#include "viewer/picker.h"
#include "viewer/question.h"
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

static const char *const help_rows[][2] = {
    {"1 – 9, B, O", "Choose the mode; or click it"},
    {"M", "The next mode"},
    {"Space", "Pause or go on"},
    {".", "One iteration, or one frame"},
    {"R", "Restart with a new seed"},
    {"↓ ↑", "Classes, superpixels, threshold or brush"},
    {"[ ]", "Less or more β, λ or α"},
    {"P", "The paper's version, or the best"},
    {"V", "Another view of the result"},
    {"Tab", "Split against the original"},
    {"← →", "Previous or next file; or drop one, or its strokes"},
    {"Wheel", "Zoom; or go through a volume's slices"},
    {"+ − 0", "Zoom in, zoom out, fit to the window"},
    {"J K A N", "A volume's slice and axis; the band"},
    {"Drag", "Pan, or move the split. In 6 and O: paint"},
    {"Right", "Drag with this button to pan in any mode"},
    {"Shift", "Click for a straight line from the last stroke"},
    {"C  X", "In 6: the next or previous colour"},
    {"W", "The colour picker"},
    {"I", "The eyedropper; or Ctrl and a click"},
    {"E", "The eraser"},
    {"U  Ctrl+Z", "Undo"},
    {"Y  Ctrl+Y", "Redo; Ctrl+Shift+Z too"},
    {"S", "Save what is on show, at full size"},
    {"H", "Show or hide this help"},
    {"Q  Esc", "Quit"},
};

static void draw_help(canvas *pad, viewer_state *state, box room)
{
    enum { WIDTH = 470, ROW = 24, HEIGHT = QD_COUNT(help_rows) * ROW + 70 };
    const double left = fmax((room.width - WIDTH) / 2, 0);
    const double top = (room.height - HEIGHT) / 2;
    draw_card(pad, state, (box){left, top, WIDTH, HEIGHT}, 'h');
    canvas_text(pad, left + 24, top + 28, (style){TEXT_LARGE, COLOUR_TEXT}, "Keys");
    for (int i = 0; i < QD_COUNT(help_rows); i++) {
        draw_key(pad, left + 24, top + 64 + i * ROW, help_rows[i][0], false);
        canvas_text(pad, left + 108, top + 64 + i * ROW, (style){TEXT_BODY, COLOUR_TEXT},
                    help_rows[i][1]);
    }
}

/* Over the whole window, whose other buttons it hides. */
static void draw_question(canvas *pad, viewer_state *state)
{
    enum { WIDTH = 500, HEIGHT = 132, INDENT = 22, INNER = WIDTH - 2 * INDENT, BUTTON = 30 };
    const camera *view = &state->camera;
    const box window = {0, 0, view->width / view->unit, view->height / view->unit};
    const double left = (window.width - WIDTH) / 2;
    const double top = (window.height - HEIGHT) / 2;
    const question_text text = question_describe(state);
    canvas_box(pad, window, 0, 0x000000a0U);
    add_button(state, window, 0);
    draw_card(pad, state, (box){left, top, WIDTH, HEIGHT}, 0);
    canvas_text(pad, left + INDENT, top + 30, (style){TEXT_LARGE, COLOUR_TEXT}, text.headline);
    canvas_text(pad, left + INDENT, top + 56, (style){TEXT_BODY, COLOUR_FAINT, ALIGN_LEFT, INNER},
                text.detail);
    for (int i = 0; i < ANSWERS; i++)
        draw_button(pad, state,
                    (box){left + INDENT + i * INNER / 3.0, top + 82, INNER / 3.0 - 6, BUTTON},
                    (labelled_key){text.answers[i].key, text.answers[i].key_name,
                                   text.answers[i].label, i == 0});
}

static void draw_status(canvas *pad, const viewer_state *state, box room, waiting awaited)
{
    const mode *shown = state->settings.mode;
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
    } else if (shown->needs_video && !state->source.decoder) {
        snprintf(headline, sizeof headline, "%s needs a video. Drop one here.", shown->title);
        draw_message(pad, room, COLOUR_ACCENT, headline, "");
    } else if (shown->takes_pair && state->file_index / 2 * 2 + 1 >= state->file_count) {
        snprintf(headline, sizeof headline, "%s needs %s here.", shown->title,
                 state->file_count > 0 ? "a second picture. Drop it" : "two pictures. Drop them");
        draw_message(pad, room, COLOUR_ACCENT, headline, "");
    } else if (awaited == FOR_STROKES && shown->paints == PAINTS_HINTS) {
        draw_message(pad, room, COLOUR_ACCENT, "This is a guess. Drag a box round the object.",
                     "Then paint what to keep and what to remove. The right button pans.");
    } else if (awaited == FOR_STROKES) {
        draw_message(pad, room, COLOUR_ACCENT,
                     "Paint a few strokes, and their colours will spread.",
                     "Click a colour above. E erases, U undoes, and the right button pans.");
    }
}

void draw_cards(canvas *pad, viewer_state *state, waiting awaited)
{
    box room = camera_viewport(&state->camera);
    room.width /= state->camera.unit;
    room.height /= state->camera.unit;
    if (state->split)
        draw_divider(pad, room, state->divider);
    draw_picker(pad, state);
    draw_status(pad, state, room, awaited);
    if (state->help)
        draw_help(pad, state, room);
    if (state->question != ASKS_NOTHING)
        draw_question(pad, state);
}
