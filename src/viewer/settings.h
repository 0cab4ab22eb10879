/* What decides a result: the mode and its method's parameters. */
#ifndef QD_VIEWER_SETTINGS_H
#define QD_VIEWER_SETTINGS_H

#include "core/params.h"
#include "viewer/mode.h"
#include "viewer/source.h"

typedef struct settings {
    const mode *mode;
    const qd_method *method; /* the mode's */
    qd_preset preset;
    char values[QD_MAX_PARAMS][QD_PARAM_TEXT]; /* in their normal form, padded with zeros */
} settings;

/* The preset's defaults, with the method's example. */
settings settings_of(const mode *chosen, qd_preset preset);

/* NULL if the method has no such parameter. */
const char *settings_get(const settings *self, const char *param);

/* Skips each whose name is NULL, or that the method does not allow. */
void settings_apply(settings *self, const qd_setting *given, int count);

/* Parameters that the user has moved from the old preset's defaults stay. */
void settings_toggle_preset(settings *self);

void settings_next_seed(settings *self);

/* `direction` is 1 or -1. False at the end of the range. */
bool settings_turn(settings *self, const knob *turned, int direction);

/* Lists those that are not the preset's, and returns their number. */
int settings_list(const settings *self, qd_setting moved[QD_MAX_PARAMS]);

/* False too if the method has no such switch. */
bool settings_is_on(const settings *self, const char *param);

/* Turns the mode's switch of that key on or off, and its others off. False if it has none. */
bool settings_switch(settings *self, int key);

/* Those that run for the view, which may have a method of its own. */
settings settings_in_view(const settings *self, int view);

#endif
