#include "viewer/question.h"

#include "viewer/input.h"
#include "viewer/saver.h"
#include "viewer/stroke_file.h"

bool has_unsaved_strokes(const entry *file)
{
    bool found = false;
    for (int kind = 0; kind < PAINTINGS; kind++)
        found |= strokes_are_unsaved(&file->painted[kind]);
    return found;
}

/* Returns how many pictures have unsaved strokes, and names the first. */
static int count_unsaved(const viewer_state *state, const char **name)
{
    int count = 0;
    for (int i = state->file_count - 1; i >= -1; i--) {
        const entry *file = state_entry(state, i);
        count += has_unsaved_strokes(file);
        if (has_unsaved_strokes(file))
            *name = source_name(&(source){.path = file->path});
    }
    return count;
}

question_text question_describe(const viewer_state *state)
{
    question_text text = {"Is this file a painted copy of the picture on show?",
                          .answers = {{'l', "L", "Load its strokes"},
                                      {'o', "O", "Open it"},
                                      {KEY_ESCAPE, "Esc", "Cancel"}}};
    if (state->question == ASKS_ABOUT_DROP) {
        snprintf(text.detail, sizeof text.detail, "%s has the same size.",
                 source_name(&(source){.path = state->dropped}));
        return text;
    }
    text = (question_text){"Save your strokes before quitting?",
                           .answers = {{'s', "S", "Save and quit"},
                                       {'d', "D", "Discard and quit"},
                                       {KEY_ESCAPE, "Esc", "Cancel"}}};
    const char *name = "";
    const int others = count_unsaved(state, &name) - 1;
    if (others > 0)
        snprintf(text.detail, sizeof text.detail, "They are unsaved on %d pictures, such as %s.",
                 others + 1, name);
    else
        snprintf(text.detail, sizeof text.detail, "They are unsaved on %s.", name);
    return text;
}

static qd_status save_all_strokes(viewer_state *state)
{
    for (int i = -1; i < state->file_count; i++) {
        const entry *file = state_entry(state, i);
        for (painting kind = PAINTS_COLOURS; kind < PAINTINGS; kind++)
            if (strokes_are_unsaved(&file->painted[kind]))
                QD_TRY(saver_add_strokes(state->saver, state->context, file->path,
                                         state_settings(state, state_painter(state, kind)),
                                         &file->painted[kind]));
    }
    return QD_OK;
}

void question_key(viewer_state *state, int key)
{
    const question_text text = question_describe(state);
    const question asked = state->question;
    const int answer = key == KEY_ENTER ? text.answers[0].key : key;
    for (int i = 0; i < ANSWERS; i++)
        if (answer == text.answers[i].key)
            state->question = ASKS_NOTHING;
    if (state->question != ASKS_NOTHING || answer == KEY_ESCAPE)
        return;
    if (asked == ASKS_ABOUT_DROP && answer == 'l')
        load_dropped_strokes(state, state->settings.mode->paints, state->dropped);
    else if (asked == ASKS_ABOUT_DROP)
        state_add_files(state, 1, (const char *[]){state->dropped});
    else if (answer == 's' && save_all_strokes(state) != QD_OK)
        state_tell(state, true, "Cannot save", qd_context_error(state->context));
    else
        state->wants_quit = true;
}

void ask_to_quit(viewer_state *state)
{
    const char *name;
    if (state->wants_quit)
        saver_cancel(state->saver);
    else if (!state->is_scripted && count_unsaved(state, &name) > 0)
        state->question = ASKS_TO_SAVE;
    else
        state->wants_quit = true;
}
