/* What decides a result: the mode and its parameters. */
#ifndef QD_VIEWER_SETTINGS_H
#define QD_VIEWER_SETTINGS_H

#include "viewer/mode.h"

typedef struct settings {
    const mode *mode;
    qd_preset preset;
    qd_any_params params;
} settings;

/* Starts in the mode that suits segmentation's parameters best. */
settings settings_start(qd_preset preset, const qd_any_params *params);

/* The preset's defaults. */
settings settings_of(const mode *chosen, qd_preset preset);

/* Another mode of the same method. */
void settings_choose_mode(settings *self, const mode *chosen);

/* Parameters that the user has moved from the old preset's defaults stay. */
void settings_toggle_preset(settings *self);

void settings_next_seed(settings *self);

/* `direction` is 1 or -1. False at the end of the range. */
bool settings_turn(settings *self, const knob *turned, int direction);

void settings_format(const settings *self, const char *param, char text[QD_PARAM_TEXT]);

/* The shell command that writes the same result, to be freed. `frame` is -1 for a picture, and
 * `marks` may be NULL. NULL when out of memory. */
char *settings_command(const settings *self, const qd_context_params *device, const char *input,
                       int frame, const char *marks, const char *output);

#endif
