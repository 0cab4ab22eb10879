/* The questions that the viewer waits to have answered, and quitting, which may raise one. */
#ifndef QD_VIEWER_QUESTION_H
#define QD_VIEWER_QUESTION_H

#include "viewer/state.h"

enum { ANSWERS = 3 };

typedef struct question_text {
    const char *headline;
    char detail[PATH_MAX];
    struct {
        int key;
        const char *key_name, *label;
    } answers[ANSWERS];
} question_text;

/* Of the question that is open. */
question_text question_describe(const viewer_state *state);

/* Enter gives the first answer. Keys that give none do nothing. */
void question_key(viewer_state *state, int key);

/* Asks first if strokes are unsaved. Saves are finished, unless it is called again. */
void ask_to_quit(viewer_state *state);

bool has_unsaved_strokes(const entry *file);

#endif
