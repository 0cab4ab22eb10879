/* The panel's controls: its modes, their settings, and any tools. */
#include <ctype.h>
#include <string.h>

#include "viewer/column.h"
#include "viewer/input.h"
#include "viewer/painting.h"
#include "viewer/picker.h"

/* In two columns, each read downward. A mode with no key of its own shows M, which reaches it. */
static void add_modes(column *at)
{
    const viewer_state *state = at->state;
    const int rows = qd_divide_up(state->mode_count, 2);
    for (int row = 0; row < rows; row++) {
        labelled_key pair[2];
        char keys[2][2] = {""};
        int count = 0;
        for (int i = row; i < state->mode_count; i += rows, count++) {
            const mode *one = &state->modes[i];
            keys[count][0] = (char)(one->key ? toupper(one->key) : 'M');
            pair[count] = (labelled_key){KEY_MODE + i, keys[count],
                                         one->short_title ? one->short_title : one->title,
                                         one == state->settings.mode};
        }
        add_buttons(at, pair, count, 2);
    }
}

static void add_slice(column *at, const slicer *volume)
{
    char text[64];
    char label[64];
    if (volume->raster.extent.depth > 1) {
        snprintf(label, sizeof label, "Slice, 0–%d", slicer_length(volume, volume->axis) - 1);
        snprintf(text, sizeof text, "%d", volume->places[volume->axis]);
        add_stepper(at, "J K", (int[]){'j', 'k'}, label, text);
        add_setting(at, 'a', "Axis", (char[]){(char)('x' + volume->axis), '\0'});
    }
    snprintf(text, sizeof text, "%d, %d, %d in colour", volume->bands[0], volume->bands[1],
             volume->bands[2]);
    if (volume->band >= 0)
        snprintf(text, sizeof text, "%d", volume->band);
    if (volume->raster.bands > 1)
        add_setting(at, 'n', "Band", text);
}

static void add_parameters(column *at, const settings *chosen)
{
    static const char *const names[] = {[ARROW_KNOB] = "↓ ↑", [BRACKET_KNOB] = "[ ]"};
    static const int keys[][2] = {[ARROW_KNOB] = {KEY_DOWN, KEY_UP}, [BRACKET_KNOB] = {'[', ']'}};
    const mode *shown = chosen->mode;
    for (int i = 0; i < KNOBS; i++)
        if (shown->knobs[i].param)
            add_stepper(at, names[i], keys[i], shown->knobs[i].label,
                        settings_get(chosen, shown->knobs[i].param));
    labelled_key switches[MAX_SWITCHES];
    int count = 0;
    for (; count < MAX_SWITCHES && shown->switches[count].param; count++) {
        const mode_switch *one = &shown->switches[count];
        switches[count] =
            (labelled_key){one->key, NULL, one->label, settings_is_on(chosen, one->param)};
    }
    add_buttons(at, switches, count, MAX_SWITCHES);
    if (qd_method_can(chosen->method, QD_HAS_PAPER_PRESET))
        add_setting(at, 'p', "Version", chosen->preset == QD_PRESET_PAPER ? "the paper's" : "best");
    if (settings_get(chosen, "seed"))
        add_setting(at, 'r', "Seed", settings_get(chosen, "seed"));
}

static void add_colour(column *at, const char *label)
{
    const box place = {at->left + PANEL_INNER - 92, at->y + 3, 92, PANEL_ROW - 6};
    add_setting(at, 'w', label, "");
    canvas_box(at->pad, place, 4, COLOUR_FAINT);
    canvas_box(at->pad, (box){place.x + 1, place.y + 1, place.width - 2, place.height - 2}, 3,
               rgb_of(*picker_colour(at->state)) << 8 | 255);
}

static void add_tools(column *at)
{
    viewer_state *state = at->state;
    const tool *tools = state->settings.mode->tools;
    labelled_key listed[MAX_TOOLS];
    int count = 0;
    for (; count < MAX_TOOLS && tools[count].key; count++)
        listed[count] = (labelled_key){tools[count].key, NULL, tools[count].label,
                                       &tools[count] == painting_tool(state)};
    add_buttons(at, listed, count, 3);
    char size[16];
    snprintf(size, sizeof size, "%d", state->brush.size);
    add_stepper(at, "↓ ↑", (int[]){KEY_DOWN, KEY_UP}, "Brush size", size);
    if (state->settings.mode->paints == PAINTS_COLOURS)
        add_colour(at, "Brush colour");
    const strokes *painted = state_strokes(state);
    const labelled_key history[] = {
        {'u', NULL, "Undo", .is_idle = painted->count == 0},
        {'y', NULL, "Redo", .is_idle = painted->count == painted->total},
        {KEY_DELETE, "Del", "Clear", .is_idle = strokes_are_empty(painted)}};
    add_buttons(at, history, QD_COUNT(history), 3);
}

void add_controls(column *at)
{
    const viewer_state *state = at->state;
    add_modes(at);
    add_rule(at);
    if (state->settings.mode->paints) {
        add_tools(at);
        add_rule(at);
    }
    add_parameters(at, &state->settings);
    add_setting(at, 'v', "View", state->settings.mode->views[state->view].title);
    if (state_shows_cutout(state)) {
        add_setting(at, 'g', "Background", state->has_backdrop ? "a colour" : "transparent");
        add_colour(at, "Its colour");
    }
    add_slice(at, &state->source.volume);
}
