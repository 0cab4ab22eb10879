#include "viewer/input.h"

#include <math.h>

#include "viewer/painting.h"
#include "viewer/saver.h"
#include "viewer/state.h"

static const double ZOOM_PER_NOTCH = 1.25;
enum { DIVIDER_REACH = 12 }; /* in layout units */

static bool turn_knob(viewer_state *state, int key)
{
    const knob *knobs = state->settings.mode->method->knobs;
    for (int i = 0; i < MAX_KNOBS && knobs[i].param; i++) {
        if (key == knobs[i].less || key == knobs[i].more) {
            state->wants_restart |=
                settings_turn(&state->settings, &knobs[i], key == knobs[i].more ? 1 : -1);
            return true;
        }
    }
    return false;
}

/* The keys that it makes sense to hold down. */
static bool press_repeating(viewer_state *state, int key)
{
    if (key == '.') {
        state->paused = true;
        state->wanted_steps++;
    } else if (key == KEY_LEFT || key == KEY_RIGHT) {
        state_next_file(state, key == KEY_RIGHT ? 1 : -1);
    } else {
        return turn_knob(state, key) || painting_key(state, key);
    }
    return true;
}

static void next_view(viewer_state *state)
{
    const int next = state->view + 1;
    state->view = next < MAX_VIEWS && state->settings.mode->method->views[next] ? next : 0;
    state->wants_restart |= state->settings.mode->method->needs_video;
}

static void save(viewer_state *state)
{
    const method *shown = state->settings.mode->method;
    char line[128];
    snprintf(line, sizeof line, "quadrille %s VIDEO -o out.mp4", shown->views[state->view]);
    if (shown->needs_video)
        state_tell(state, false, "Motion is saved as a whole video, by this command:", line);
    else if (saver_add(state->saver, state->context, &state->source, state_strokes(state),
                       &state->settings) != QD_OK)
        state_tell(state, true, "Cannot save", qd_context_error(state->context));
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
        if (key >= '1' && key < '1' + mode_count)
            state_choose_mode(state, &modes[key - '1']);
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
        state->divider = qd_clamp(x / camera_stage(&state->camera).width, 0.01, 0.99);
    /* The brush's outline follows the pointer. */
    state->wants_frame |= state->dragging != DRAG_NONE || state->settings.mode->method->paints;
    state->pointer[0] = x;
    state->pointer[1] = y;
    if (state->dragging == DRAG_STROKE)
        painting_move(state, false);
}

void input_button(viewer_state *state, bool primary, bool pressed)
{
    const double x = state->pointer[0];
    const double stage_width = camera_stage(&state->camera).width;
    const bool on_divider = state->split && fabs(x - state->divider * stage_width) <=
                                                DIVIDER_REACH * state->camera.unit;
    const bool paints = primary && state->settings.mode->method->paints && !state->wants_quit;
    state->wants_restart |= state->dragging == DRAG_STROKE;
    state->wants_frame = true;
    state->dragging = DRAG_NONE;
    if (pressed && x < stage_width)
        state->dragging = on_divider ? DRAG_DIVIDER : paints ? DRAG_STROKE : DRAG_PICTURE;
    if (pressed && paints && painting_pick_colour(state))
        state->dragging = DRAG_NONE;
    if (state->dragging == DRAG_STROKE)
        painting_move(state, true);
}

void input_wheel(viewer_state *state, double notches)
{
    if (state->pointer[0] >= camera_stage(&state->camera).width)
        return;
    camera_zoom(&state->camera, &state->source.image, state->pointer[0], state->pointer[1],
                pow(ZOOM_PER_NOTCH, notches));
    state->wants_frame = true;
}
