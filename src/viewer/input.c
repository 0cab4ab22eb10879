#include "viewer/input.h"

#include <math.h>

#include "viewer/painting.h"
#include "viewer/picker.h"
#include "viewer/question.h"
#include "viewer/saver.h"
#include "viewer/state.h"

static const double ZOOM_PER_NOTCH = 1.25;
enum { DIVIDER_REACH = 12 }; /* in layout units */

static bool turn_knob(viewer_state *state, int key)
{
    const bool is_arrow = key == KEY_DOWN || key == KEY_UP;
    const knob *turned = &state->settings.mode->knobs[is_arrow ? ARROW_KNOB : BRACKET_KNOB];
    if (!turned->param || !(is_arrow || key == '[' || key == ']'))
        return false;
    state->wants_restart |=
        settings_turn(&state->settings, turned, key == KEY_UP || key == ']' ? 1 : -1);
    return true;
}

static bool slice_key(viewer_state *state, int key)
{
    slicer *volume = &state->source.volume;
    if (key == KEY_PAGE_UP || key == 'k' || key == KEY_PAGE_DOWN || key == 'j')
        state_show_slice(state, slicer_move(volume, key == KEY_PAGE_UP || key == 'k' ? 1 : -1));
    else if (key == 'a' && has_unsaved_strokes(state_entry(state, state->file_index)))
        state_tell(state, true, "Save or clear the strokes first",
                   "Slices along another axis have another size, which would cut them off.");
    else if (key == 'a' || key == 'n')
        state_show_slice(state, (key == 'a' ? slicer_next_axis : slicer_next_band)(volume));
    else
        return false;
    return true;
}

static void zoom(viewer_state *state, double x, double y, double notches)
{
    camera_zoom(&state->camera, &state->source.image, x, y, pow(ZOOM_PER_NOTCH, notches));
}

/* The keys that it makes sense to hold down. */
static bool press_repeating(viewer_state *state, int key, bool repeated)
{
    if (key == '.') {
        state->paused = true;
        state->wanted_steps++;
    } else if (key == KEY_LEFT || key == KEY_RIGHT) {
        state_next_file(state, key == KEY_RIGHT ? 1 : -1);
    } else if (key == '+' || key == '=' || key == '-') {
        const box room = camera_viewport(&state->camera);
        zoom(state, room.width / 2, room.height / 2, key == '-' ? -1 : 1);
    } else {
        return turn_knob(state, key) || slice_key(state, key) || painting_key(state, key, repeated);
    }
    return true;
}

static void next_view(viewer_state *state)
{
    const mode_view *views = state->settings.mode->views;
    const int last = state->view;
    state->view = last + 1 < MAX_VIEWS && views[last + 1].title ? last + 1 : 0;
    state->wants_restart |= views[state->view].method != views[last].method;
}

static void save(viewer_state *state)
{
    const uint32_t backdrop = rgb_of(state->backdrop);
    const save_request asked = {&state->source,
                                state_strokes(state),
                                &state->settings,
                                state->view,
                                state->has_backdrop && state_shows_cutout(state) ? &backdrop : NULL,
                                &state->second};
    if (saver_add(state->saver, state->context, &asked) != QD_OK)
        state_tell(state, true, "Cannot save", qd_context_error(state->context));
}

static bool mode_key(viewer_state *state, int key)
{
    const int next = (int)(state->settings.mode - state->modes + 1) % state->mode_count;
    for (int i = 0; i < state->mode_count; i++) {
        if (key == state->modes[i].key || key == KEY_MODE + i || (key == 'm' && i == next)) {
            state_choose_mode(state, &state->modes[i]);
            return true;
        }
    }
    return false;
}

static bool settings_key(viewer_state *state, int key)
{
    if (key == 'r')
        settings_next_seed(&state->settings);
    else if (key == 'p')
        settings_toggle_preset(&state->settings);
    else if (!settings_switch(&state->settings, key))
        return false;
    state->wants_restart = true;
    return true;
}

static void toggle_picker(viewer_state *state)
{
    const hsv *colour = picker_colour(state);
    state->shows_picker = colour && !state->shows_picker;
    state->has_backdrop |= state->shows_picker && colour == &state->backdrop;
}

static void press_once(viewer_state *state, int key)
{
    switch (key) {
    case ' ':
        state->paused = !state->paused;
        break;
    case 'w':
        toggle_picker(state);
        break;
    case 'g':
        state->has_backdrop ^= state_shows_cutout(state);
        break;
    case 'v':
        next_view(state);
        break;
    case KEY_TAB:
        state->split = !state->split;
        break;
    case '0':
        camera_fit(&state->camera);
        break;
    case 's':
        save(state);
        break;
    case 'h':
    case '?':
        state->help = !state->help;
        break;
    default:
        if (!mode_key(state, key))
            settings_key(state, key);
    }
}

/* Esc closes the picker first. */
static void press_quit(viewer_state *state, int key)
{
    if (key == KEY_ESCAPE && state->shows_picker && picker_colour(state))
        state->shows_picker = false;
    else
        ask_to_quit(state);
}

void input_key(viewer_state *state, int key, bool repeated)
{
    if (key >= 'A' && key <= 'Z')
        key += 'a' - 'A';
    const bool quits = key == 'q' || key == KEY_ESCAPE || key == KEY_CLOSE;
    const bool answers = state->question != ASKS_NOTHING && key != KEY_CLOSE;
    if (key == 0 || (state->wants_quit && !quits) || (repeated && (quits || answers)))
        return;
    if (!repeated && !quits)
        state_tell(state, false, "", "");
    painting_release(state); /* a key may change what the stroke is on */
    state->wants_frame = true;
    if (answers)
        question_key(state, key);
    else if (quits)
        press_quit(state, key);
    else if (!press_repeating(state, key, repeated) && !repeated)
        press_once(state, key);
}

int input_shortcut(int letter, bool with_shift)
{
    if (letter == 'z')
        return with_shift ? 'y' : 'u';
    return letter == 'y' || letter == 's' || letter == 'q' ? letter : 0;
}

static const button *hovered(const viewer_state *state)
{
    return button_under(&state->clickable, &state->camera, state->pointer);
}

void input_move(viewer_state *state, double x, double y)
{
    const button *before = hovered(state);
    const double room = camera_viewport(&state->camera).width;
    if (state->dragging == DRAG_PICTURE)
        camera_pan(&state->camera, &state->source.image, x - state->pointer[0],
                   y - state->pointer[1]);
    else if (state->dragging == DRAG_DIVIDER)
        state->divider = qd_clamp(x / room, 0.01, 0.99);
    /* The tool's outline follows the pointer. */
    state->wants_frame |= state->settings.mode->paints && fmin(x, state->pointer[0]) < room;
    state->pointer[0] = x;
    state->pointer[1] = y;
    state->wants_frame |= state->dragging != DRAG_NONE || hovered(state) != before;
    painting_move(state);
    picker_move(state);
}

static void click(viewer_state *state, int key)
{
    if (key != KEY_SHADE && key != KEY_HUE) {
        input_key(state, key, false);
        return;
    }
    state->dragging = key == KEY_HUE ? DRAG_HUE : DRAG_SHADE;
    picker_move(state);
}

static void press_on_picture(viewer_state *state, bool primary)
{
    const double from_divider =
        state->pointer[0] - state->divider * camera_viewport(&state->camera).width;
    if (state->split && fabs(from_divider) <= DIVIDER_REACH * state->camera.unit) {
        state->dragging = DRAG_DIVIDER;
    } else if (primary && state->settings.mode->paints && !state->wants_quit) {
        state_tell(state, false, "", "");
        painting_press(state);
    } else {
        state->dragging = DRAG_PICTURE;
    }
}

void input_button(viewer_state *state, bool primary, bool pressed)
{
    painting_release(state);
    state->dragging = DRAG_NONE;
    state->wants_frame = true;
    if (pressed && primary && hovered(state))
        click(state, hovered(state)->key);
    else if (pressed && state->question == ASKS_NOTHING &&
             state->pointer[0] < camera_viewport(&state->camera).width)
        press_on_picture(state, primary);
}

void input_wheel(viewer_state *state, double notches)
{
    if (state->pointer[0] >= camera_viewport(&state->camera).width)
        return;
    if (state->source.volume.raster.extent.depth > 1) {
        double whole; /* a touchpad gives fractions */
        state->notches = modf(state->notches + notches, &whole);
        state_show_slice(state, slicer_move(&state->source.volume, (int)whole));
    } else {
        zoom(state, state->pointer[0], state->pointer[1], notches);
    }
    state->wants_frame = true;
}
