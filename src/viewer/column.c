#include "viewer/column.h"

#include <ctype.h>

enum { KEY_COLUMN = 42, OVERHANG = 4, SMALL_BUTTON = 20, STEPPER_VALUE = 52 };

void add_line(column *at, double size, rgba colour, const char *text)
{
    canvas_text(at->pad, at->left, at->y + 0.75 * size,
                (style){size, colour, ALIGN_LEFT, PANEL_INNER}, text);
    at->y += 1.5 * size;
}

void add_rule(column *at)
{
    canvas_box(at->pad, (box){at->left, at->y + 6, PANEL_INNER, 1}, 0, COLOUR_RAISED);
    at->y += 13;
}

static void draw_pair(const column *at, double indent, double y, const char *label,
                      const char *value)
{
    const double room = PANEL_INNER - indent - canvas_text_width(at->pad, TEXT_BODY, label) - 8;
    canvas_text(at->pad, at->left + indent, y, (style){TEXT_BODY, COLOUR_FAINT}, label);
    canvas_text(at->pad, at->left + PANEL_INNER, y,
                (style){TEXT_BODY, COLOUR_TEXT, ALIGN_RIGHT, room}, value);
}

void add_figure(column *at, const char *label, const char *value)
{
    draw_pair(at, 0, at->y + 10, label, value);
    at->y += 20;
}

void add_setting(column *at, int key, const char *label, const char *value)
{
    const double y = at->y + PANEL_ROW / 2.0;
    draw_hover(at->pad, at->state,
               (box){at->left - OVERHANG, at->y, PANEL_INNER + 2 * OVERHANG, PANEL_ROW}, key);
    draw_key(at->pad, at->left, y, (char[]){(char)toupper(key), '\0'}, false);
    draw_pair(at, KEY_COLUMN, y, label, value);
    at->y += PANEL_ROW;
}

void add_small_button(const column *at, double offset, int key, const char *sign)
{
    const box place = {at->left + PANEL_INNER - offset - SMALL_BUTTON, at->y + 2, SMALL_BUTTON,
                       PANEL_ROW - 4};
    canvas_box(at->pad, place, 6, COLOUR_RAISED);
    draw_hover(at->pad, at->state, place, key);
    canvas_text(at->pad, place.x + place.width / 2, place.y + place.height / 2,
                (style){TEXT_BODY, COLOUR_TEXT, ALIGN_CENTRE}, sign);
}

void add_stepper(column *at, const char *key_names, const int keys[2], const char *label,
                 const char *value)
{
    const double y = at->y + PANEL_ROW / 2.0;
    const double room = PANEL_INNER - KEY_COLUMN - STEPPER_VALUE - 2 * SMALL_BUTTON - 4;
    draw_key(at->pad, at->left, y, key_names, false);
    canvas_text(at->pad, at->left + KEY_COLUMN, y,
                (style){TEXT_BODY, COLOUR_FAINT, ALIGN_LEFT, room}, label);
    add_small_button(at, SMALL_BUTTON + STEPPER_VALUE, keys[0], "−");
    canvas_text(at->pad, at->left + PANEL_INNER - SMALL_BUTTON - STEPPER_VALUE / 2.0, y,
                (style){TEXT_BODY, COLOUR_TEXT, ALIGN_CENTRE, STEPPER_VALUE}, value);
    add_small_button(at, 0, keys[1], "+");
    at->y += PANEL_ROW;
}

void add_buttons(column *at, const labelled_key *all, int count, int across)
{
    const double width = (PANEL_INNER + 2.0 * OVERHANG) / across;
    for (int i = 0; i < count; i++) {
        labelled_key one = all[i];
        const char letter[] = {(char)(one.key < 128 ? toupper(one.key) : 0), '\0'};
        one.key_name = one.key_name ? one.key_name : letter;
        draw_button(at->pad, at->state,
                    (box){at->left - OVERHANG + i % across * width, at->y, width, PANEL_ROW}, one);
        if (i % across == across - 1 || i == count - 1)
            at->y += PANEL_ROW;
    }
}
