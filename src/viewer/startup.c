#include "viewer/startup.h"

#include <string.h>

#include "viewer/painting.h"
#include "viewer/stroke_file.h"

static const mode *named_mode(const viewer_state *state)
{
    for (int i = 0; state->options->mode && i < state->all_mode_count; i++)
        if (strcmp(state->modes[i].name, state->options->mode) == 0)
            return &state->modes[i];
    return NULL;
}

/* One file alone is for the mode that is named, if that paints, whichever flag gave it. */
static qd_status load_files(viewer_state *state, const mode *named)
{
    const viewer_options *options = state->options;
    const painting only =
        named && !(options->marks && options->strokes) ? named->paints : PAINTS_NOTHING;
    if (options->marks)
        QD_TRY(load_strokes(state, only ? only : PAINTS_COLOURS, options->marks));
    if (options->strokes)
        QD_TRY(load_strokes(state, only ? only : PAINTS_HINTS, options->strokes));
    return QD_OK;
}

/* The command line has it, so quitting loses nothing. */
static qd_status take_given_box(viewer_state *state, const double given[4])
{
    state_choose_mode(state, state_painter(state, PAINTS_HINTS));
    QD_TRY(painting_set_box(state, (box){given[0], given[1], given[2], given[3]}));
    state_strokes(state)->saved_serial = strokes_serial(state_strokes(state));
    state_reset_tool(state);
    return QD_OK;
}

qd_status follow_options(viewer_state *state)
{
    const viewer_options *options = state->options;
    const mode *named = named_mode(state);
    const bool has_picture = state->source.path || state->file_count == 0;
    if (options->recolor || options->flat) {
        state_choose_mode(state, state_painter(state, PAINTS_COLOURS));
        settings_apply(&state->settings, &(qd_setting){options->flat ? "flat" : "recolor", "1"}, 1);
    }
    if (has_picture)
        QD_TRY(load_files(state, named));
    if (has_picture && options->box)
        QD_TRY(take_given_box(state, options->box));
    if (named)
        state_choose_mode(state, named);
    return QD_OK;
}
