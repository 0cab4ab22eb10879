#include "viewer/settings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"

static const qd_param *param_of(const settings *self, const char *name)
{
    const int index = qd_method_find_param(self->method, name);
    return index < 0 ? NULL : qd_method_param(self->method, index);
}

/* A NULL value is the preset's. */
static void set(settings *self, const char *name, const char *value)
{
    const qd_param *param = param_of(self, name);
    char text[QD_PARAM_TEXT];
    if (param && qd_param_text(param, value, self->preset, text))
        strncpy(self->values[qd_method_find_param(self->method, name)], text, QD_PARAM_TEXT);
}

static void set_number(settings *self, const char *name, double value)
{
    char text[QD_PARAM_TEXT];
    snprintf(text, sizeof text, "%.17g", value);
    set(self, name, text);
}

static void set_preset(settings *self, qd_preset preset)
{
    self->preset = preset;
    for (int i = 0; qd_method_param(self->method, i); i++)
        set(self, qd_method_param(self->method, i)->name, NULL);
}

const char *settings_get(const settings *self, const char *param)
{
    const int index = qd_method_find_param(self->method, param);
    return index < 0 ? NULL : self->values[index];
}

void settings_apply(settings *self, const qd_setting *given, int count)
{
    for (int i = 0; i < count; i++)
        if (given[i].name)
            set(self, given[i].name, given[i].value);
}

settings settings_of(const mode *chosen, qd_preset preset)
{
    settings self = {chosen, qd_method_find(chosen->method)};
    set_preset(&self, preset);
    settings_apply(&self, &self.method->example, 1);
    return self;
}

int settings_list(const settings *self, qd_setting moved[QD_MAX_PARAMS])
{
    int count = 0;
    const qd_param *param;
    for (int i = 0; (param = qd_method_param(self->method, i)); i++) {
        char usual[QD_PARAM_TEXT];
        qd_param_text(param, NULL, self->preset, usual);
        if (strcmp(usual, self->values[i]) != 0)
            moved[count++] = (qd_setting){param->name, self->values[i]};
    }
    return count;
}

void settings_toggle_preset(settings *self)
{
    const settings old = *self;
    qd_setting moved[QD_MAX_PARAMS];
    set_preset(self, old.preset == QD_PRESET_PAPER ? QD_PRESET_BEST : QD_PRESET_PAPER);
    settings_apply(self, moved, settings_list(&old, moved));
    for (int i = 0; i < MAX_FIXED && self->mode->fixed[i].name; i++)
        set(self, self->mode->fixed[i].name, settings_get(&old, self->mode->fixed[i].name));
}

void settings_next_seed(settings *self)
{
    const char *seed = settings_get(self, "seed");
    char text[QD_PARAM_TEXT];
    snprintf(text, sizeof text, "%llu", seed ? strtoull(seed, NULL, 10) + 1 : 0);
    set(self, "seed", text);
}

enum { MOST_STOPS = 128, FEW_VALUES = 32 };

/* Every value of a short whole range. Otherwise its ends, the defaults, and 1, 1.5, 2, 3, 5, 7, 10
 * and so on, of either sign, from about a tenth of the default. Some may be out of range. */
static int list_round_numbers(const qd_param *param, double stops[MOST_STOPS])
{
    static const int tenths[] = {10, 15, 20, 30, 50, 70};
    const bool is_whole = param->type == QD_PARAM_INT;
    int count = 0;
    if (is_whole && param->max - param->min < FEW_VALUES)
        for (; param->min + count <= param->max; count++)
            stops[count] = param->min + count;
    const double special[] = {param->min, param->max, param->best, param->paper, 0};
    for (int i = 0; i < QD_COUNT(special); i++)
        stops[count++] = special[i];
    const int lowest =
        is_whole ? 0 : (int)floor(log10(param->best != 0 ? fabs(param->best) : 1)) - 1;
    for (int i = 0; count + 2 <= MOST_STOPS; i++) {
        char text[32]; /* by way of text, 0.3 is the double that prints as 0.3 */
        snprintf(text, sizeof text, "%de%d", tenths[i % QD_COUNT(tenths)],
                 lowest - 1 + i / QD_COUNT(tenths));
        const double stop = is_whole ? floor(strtod(text, NULL)) : strtod(text, NULL);
        stops[count++] = stop;
        stops[count++] = 0 - stop;
    }
    return count;
}

/* Whether the parameter is among those that exclude each other. */
static bool is_exclusive(const qd_method *method, const char *name)
{
    for (const char *at = method->one_of; at && *at; at += *at == '|') {
        const size_t length = strcspn(at, "|");
        if (length == strlen(name) && strncmp(at, name, length) == 0)
            return true;
        at += length;
    }
    return false;
}

bool settings_turn(settings *self, const knob *turned, int direction)
{
    const qd_param *param = param_of(self, turned->param);
    const char *value = settings_get(self, param->name);
    const bool is_auto = param->choices && strcmp(value, param->choices) == 0;
    const double now = is_auto ? param->min - 1 : strtod(value, NULL);
    double round_numbers[MOST_STOPS];
    const double *stops = turned->stops ? turned->stops : round_numbers;
    const int count = turned->stops ? turned->stop_count : list_round_numbers(param, round_numbers);
    double next = direction * (double)INFINITY;
    for (int i = 0; i < count; i++)
        if ((stops[i] - now) * direction > 0 && (next - stops[i]) * direction > 0)
            next = stops[i];
    /* The command needs one of the exclusive parameters, so none returns to its default. */
    const bool excludes = is_exclusive(self->method, param->name);
    if (next < param->min || next > param->max || (excludes && next == param->best))
        return false;
    for (int i = 0; excludes && qd_method_param(self->method, i); i++)
        if (is_exclusive(self->method, qd_method_param(self->method, i)->name))
            set(self, qd_method_param(self->method, i)->name, NULL);
    set_number(self, param->name, next);
    if (turned->half)
        set_number(self, turned->half, next / 2);
    return true;
}

bool settings_is_on(const settings *self, const char *param)
{
    const char *value = settings_get(self, param);
    return value && strcmp(value, "0") != 0;
}

bool settings_switch(settings *self, int key)
{
    const mode_switch *all = self->mode->switches;
    bool is_known = false;
    for (int i = 0; i < MAX_SWITCHES; i++)
        is_known |= all[i].param && all[i].key == key;
    for (int i = 0; is_known && i < MAX_SWITCHES && all[i].param; i++)
        set(self, all[i].param,
            all[i].key == key && !settings_is_on(self, all[i].param) ? "1" : "0");
    return is_known;
}

settings settings_in_view(const settings *self, int view)
{
    const char *other = self->mode->views[view].method;
    if (!other)
        return *self;
    settings defaults = {self->mode, qd_method_find(other)};
    set_preset(&defaults, QD_PRESET_BEST);
    return defaults;
}
