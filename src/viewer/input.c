#include "viewer/input.h"

#include <ctype.h>
#include <math.h>

#include "viewer/painting.h"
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
static bool press_repeating(viewer_state *state, int key)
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
        return turn_knob(state, key) || slice_key(state, key) || painting_key(state, key);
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
    const mode *shown = state->settings.mode;
    const char *other = shown->views[state->view].method;
    char headline[128];
    char line[256];
    if (shown->video_arguments) {
        snprintf(headline, sizeof headline,
                 "%s is saved as a whole video, by this command:", shown->title);
        snprintf(line, sizeof line, "quadrille %s %s", other ? other : shown->method,
                 shown->video_arguments);
        state_tell(state, false, headline, line);
    } else if (saver_add(state->saver, state->context, &state->source, state_strokes(state),
                         &state->settings) != QD_OK) {
        state_tell(state, true, "Cannot save", qd_context_error(state->context));
    }
}

/* Saves are finished first, unless the user insists. */
static void quit(viewer_state *state)
{
    if (state->wants_quit)
        saver_cancel(state->saver);
    state->wants_quit = true;
}

static void press_once(viewer_state *state, int key)
{
    switch (key) {
    case ' ':
        state->paused = !state->paused;
        break;
    case 'r':
        settings_next_seed(&state->settings);
        state->wants_restart = true;
        break;
    case 'p':
        settings_toggle_preset(&state->settings);
        state->wants_restart = true;
        break;
    case 'm':
        state_choose_mode(
            state, &state->modes[(state->settings.mode - state->modes + 1) % state->mode_count]);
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
    case 'q':
    case KEY_ESCAPE:
        quit(state);
        break;
    default:
        for (int i = 0; i < NUMBERED_MODES; i++)
            if (key == tolower(MODE_KEYS[i]))
                state_choose_mode(state, &state->modes[i]);
    }
}

void input_key(viewer_state *state, int key, bool repeated)
{
    if (key >= 'A' && key <= 'Z')
        key += 'a' - 'A';
    const bool quits = key == 'q' || key == KEY_ESCAPE;
    if (state->wants_quit && !quits)
        return;
    if (!repeated && !quits)
        state_tell(state, false, "", "");
    if (!press_repeating(state, key) && !repeated)
        press_once(state, key);
    state->wants_frame = true;
}

void input_move(viewer_state *state, double x, double y)
{
    if (state->dragging == DRAG_PICTURE)
        camera_pan(&state->camera, &state->source.image, x - state->pointer[0],
                   y - state->pointer[1]);
    else if (state->dragging == DRAG_DIVIDER)
        state->divider = qd_clamp(x / camera_viewport(&state->camera).width, 0.01, 0.99);
    /* The brush's outline follows the pointer. */
    state->wants_frame |= state->dragging != DRAG_NONE || state->settings.mode->paints;
    state->pointer[0] = x;
    state->pointer[1] = y;
    if (state->dragging == DRAG_STROKE)
        painting_move(state, false);
}

void input_button(viewer_state *state, bool primary, bool pressed)
{
    const double x = state->pointer[0];
    const double viewport_width = camera_viewport(&state->camera).width;
    const bool on_divider = state->split && fabs(x - state->divider * viewport_width) <=
                                                DIVIDER_REACH * state->camera.unit;
    const bool paints = primary && state->settings.mode->paints && !state->wants_quit;
    state->wants_restart |= state->dragging == DRAG_STROKE;
    state->wants_frame = true;
    state->dragging = DRAG_NONE;
    if (pressed && x < viewport_width)
        state->dragging = on_divider ? DRAG_DIVIDER : paints ? DRAG_STROKE : DRAG_PICTURE;
    if (pressed && paints && painting_pick_colour(state))
        state->dragging = DRAG_NONE;
    if (state->dragging == DRAG_STROKE)
        painting_move(state, true);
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
