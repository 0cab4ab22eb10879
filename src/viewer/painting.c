#include "viewer/painting.h"

#include <math.h>

#include "viewer/input.h"

enum { LARGEST_BRUSH = 128, EDGE_REACH = 8, LEAST_DRAG = 3 }; /* in layout units */

static const tool *tools_of(const viewer_state *state)
{
    return state->settings.mode->tools;
}

static int find_tool(const viewer_state *state, tool_action action)
{
    for (int i = 0; i < MAX_TOOLS && tools_of(state)[i].key; i++)
        if (tools_of(state)[i].action == action)
            return i;
    return -1;
}

const tool *painting_tool(const viewer_state *state)
{
    const int eyedropper = state->holds_control ? find_tool(state, TOOL_EYEDROPPER) : -1;
    return &tools_of(state)[eyedropper >= 0 ? eyedropper : state->brush.tool];
}

uint32_t painting_colour(const viewer_state *state)
{
    const uint32_t own = painting_tool(state)->colour;
    return own ? own : rgb_of(state->brush.colour);
}

double painting_radius(const viewer_state *state)
{
    return state->brush.size * state->camera.unit / 2;
}

static void note_change(viewer_state *state)
{
    state->strokes_changed = state->strokes_moved = state->wants_frame = true;
    state->wants_restart |= state->dragging != DRAG_STROKE;
}

void painting_add(viewer_state *state, edit next)
{
    if (!strokes_add(state_strokes(state), &state->source.image, next))
        state_tell(state, true, "Cannot paint", "out of memory");
    note_change(state);
}

/* The eraser's and the eyedropper's keys go back to the tool before, when pressed again. */
static bool choose_tool(viewer_state *state, int key)
{
    brush *held = &state->brush;
    for (int i = 0; i < MAX_TOOLS && tools_of(state)[i].key; i++) {
        const tool *one = &tools_of(state)[i];
        if (one->key != key)
            continue;
        if (one->action == TOOL_BRUSH || one->action == TOOL_BOX)
            held->main_tool = i;
        held->tool = held->tool == i ? held->main_tool : i;
        return true;
    }
    return false;
}

static bool choose_swatch(viewer_state *state, int key)
{
    brush *held = &state->brush;
    if (state->settings.mode->paints != PAINTS_COLOURS)
        return false;
    if (key == 'c' || key == 'x')
        held->swatch = (held->swatch + (key == 'c' ? 1 : PALETTE_SIZE - 1)) % PALETTE_SIZE;
    else if (key >= KEY_SWATCH && key < KEY_SWATCH + SWATCHES)
        held->swatch = key - KEY_SWATCH;
    else
        return false;
    held->colour = hsv_of(palette[held->swatch]);
    held->tool = held->main_tool;
    return true;
}

bool painting_key(viewer_state *state, int key, bool repeated)
{
    if (!state->settings.mode->paints)
        return false;
    strokes *painted = state_strokes(state);
    if (key == KEY_UP) {
        state->brush.size = qd_min(2 * state->brush.size, LARGEST_BRUSH);
    } else if (key == KEY_DOWN) {
        state->brush.size = qd_max(state->brush.size / 2, 1);
    } else if (key == 'u' || key == 'y') {
        if ((key == 'u' ? strokes_undo : strokes_redo)(painted))
            note_change(state);
    } else if (key == KEY_DELETE) {
        if (!strokes_are_empty(painted))
            painting_add(state, (edit){EDIT_REPLACE});
    } else {
        return choose_swatch(state, key) || (!repeated && choose_tool(state, key));
    }
    return true;
}

/* The picture's pixels in one of the window's. */
static double scale_of(const viewer_state *state)
{
    return state->source.image.width / camera_picture(&state->camera, &state->source.image).width;
}

static void find_pointer(const viewer_state *state, double place[2])
{
    const box picture = camera_picture(&state->camera, &state->source.image);
    place[0] = (state->pointer[0] - picture.x) * scale_of(state);
    place[1] = (state->pointer[1] - picture.y) * scale_of(state);
}

static void add_point(viewer_state *state, const double place[2], bool continues)
{
    const bool erases = painting_tool(state)->action == TOOL_ERASER;
    painting_add(state, (edit){erases ? EDIT_ERASE : EDIT_PAINT, continues, place[0], place[1],
                               painting_radius(state) * scale_of(state), painting_colour(state)});
}

/* With Shift, the stroke begins with a straight line from the end of the last. */
static void begin_stroke(viewer_state *state, const double place[2])
{
    const strokes *painted = state_strokes(state);
    const edit *last = painted->count > 0 ? &painted->edits[painted->count - 1] : NULL;
    const bool joins =
        state->holds_shift && last && (last->kind == EDIT_PAINT || last->kind == EDIT_ERASE);
    state->dragging = DRAG_STROKE;
    if (joins)
        add_point(state, (double[]){last->x, last->y}, false);
    add_point(state, place, joins);
}

/* A drag from an edge or a corner of the box moves that. Any other makes a new box. */
static void begin_box(viewer_state *state, const double place[2])
{
    const box old = strokes_box(state_strokes(state));
    const double edges[2][2] = {{old.x, old.x + old.width}, {old.y, old.y + old.height}};
    const double reach = EDGE_REACH * state->camera.unit * scale_of(state);
    box_drag *held = &state->box_drag;
    bool is_near = old.width > 0;
    for (int axis = 0; axis < 2; axis++) {
        const int nearer = place[axis] > (edges[axis][0] + edges[axis][1]) / 2;
        is_near &= place[axis] > edges[axis][0] - reach && place[axis] < edges[axis][1] + reach;
        held->moves[axis] = fabs(place[axis] - edges[axis][nearer]) < reach;
        held->fixed[axis] = edges[axis][!nearer];
        held->moving[axis] = edges[axis][nearer];
    }
    if (!is_near || !(held->moves[0] || held->moves[1]))
        *held = (box_drag){{place[0], place[1]}, {place[0], place[1]}, {true, true}};
    state->dragging = DRAG_BOX;
}

/* The next frame gives the colour, and by then the pointer may have moved on. */
static void ask_for_sample(viewer_state *state)
{
    state->wants_sample = true;
    state->sampled_at[0] = state->pointer[0];
    state->sampled_at[1] = state->pointer[1];
}

void painting_press(viewer_state *state)
{
    double place[2];
    find_pointer(state, place);
    const tool_action action = painting_tool(state)->action;
    if (action == TOOL_BOX) {
        begin_box(state, place);
    } else if (action == TOOL_EYEDROPPER) {
        state->dragging = DRAG_EYEDROPPER;
        ask_for_sample(state);
    } else {
        begin_stroke(state, place);
    }
}

void painting_move(viewer_state *state)
{
    double place[2];
    find_pointer(state, place);
    if (state->dragging == DRAG_STROKE)
        add_point(state, place, true);
    for (int axis = 0; state->dragging == DRAG_BOX && axis < 2; axis++)
        if (state->box_drag.moves[axis])
            state->box_drag.moving[axis] = place[axis];
    if (state->dragging == DRAG_EYEDROPPER)
        ask_for_sample(state);
}

qd_status painting_set_box(viewer_state *state, box wanted)
{
    const qd_image *image = &state->source.image;
    box inside = {round(fmax(wanted.x, 0)), round(fmax(wanted.y, 0))};
    inside.width = round(fmin(wanted.x + wanted.width, image->width)) - inside.x;
    inside.height = round(fmin(wanted.y + wanted.height, image->height)) - inside.y;
    if (!(inside.width >= 1 && inside.height >= 1))
        return qd_fail(state->context, QD_ERROR_ARGUMENT,
                       "the box %.0f,%.0f,%.0f,%.0f holds no pixel of the picture, which is %dx%d",
                       wanted.x, wanted.y, wanted.width, wanted.height, image->width,
                       image->height);
    if (fmin(inside.width, inside.height) < 3) /* its outline would be read back as stray paint */
        return qd_fail(state->context, QD_ERROR_ARGUMENT,
                       "the box must hold at least 3 pixels each way, not %.0fx%.0f", inside.width,
                       inside.height);
    painting_add(state, (edit){EDIT_BOX, .bounds = inside});
    return QD_OK;
}

/* After the first box come strokes, so the brush is taken up. */
static void end_box(viewer_state *state)
{
    const box wanted = state_dragged_box(state);
    const double least = LEAST_DRAG * state->camera.unit * scale_of(state);
    const bool is_first = strokes_box(state_strokes(state)).width == 0;
    if (wanted.width < least || wanted.height < least)
        state_tell(state, false, "Drag from one corner of the box to the other.", "");
    else if (painting_set_box(state, wanted) != QD_OK)
        state_tell(state, true, "Cannot use the box", qd_context_error(state->context));
    else if (is_first)
        state->brush.tool = state->brush.main_tool = find_tool(state, TOOL_BRUSH);
}

void painting_release(viewer_state *state)
{
    if (state->dragging == DRAG_STROKE)
        state->wants_restart = true;
    else if (state->dragging == DRAG_BOX)
        end_box(state);
    else if (state->dragging == DRAG_EYEDROPPER)
        state->brush.tool = state->brush.main_tool;
    else
        return;
    state->dragging = DRAG_NONE;
}
