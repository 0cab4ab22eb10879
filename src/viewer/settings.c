#include "viewer/settings.h"

#include <stdlib.h>
#include <string.h>

static const qd_param_table *table_of(const settings *self)
{
    return self->mode->method->table;
}

static qd_any_params defaults_of(const settings *self)
{
    qd_any_params defaults;
    qd_params_defaults(table_of(self), &defaults, table_of(self)->size, self->preset);
    return defaults;
}

/* Gives the parameter's value, and says whether that is not the preset's. */
static bool is_moved(const settings *self, const qd_param *param, char value[QD_PARAM_TEXT])
{
    const qd_any_params defaults = defaults_of(self);
    char usual[QD_PARAM_TEXT];
    qd_param_format(param, &defaults, usual);
    qd_param_format(param, &self->params, value);
    return strcmp(usual, value) != 0;
}

void settings_format(const settings *self, const char *param, char text[QD_PARAM_TEXT])
{
    qd_param_format(qd_param_find(table_of(self), param), &self->params, text);
}

settings settings_of(const mode *chosen, qd_preset preset)
{
    settings self = {.mode = chosen, .preset = preset};
    self.params = defaults_of(&self);
    return self;
}

void settings_choose_mode(settings *self, const mode *chosen)
{
    self->mode = chosen;
    for (int i = 0; i < QD_COUNT(chosen->fixed) && chosen->fixed[i][0]; i++)
        qd_param_parse(qd_param_find(table_of(self), chosen->fixed[i][0]), chosen->fixed[i][1],
                       &self->params);
}

settings settings_start(qd_preset preset, const qd_any_params *params)
{
    settings self = {.mode = modes, .preset = preset, .params = *params};
    const mode *best = modes;
    int most = 0;
    for (const mode *other = modes; other < modes + mode_count; other++) {
        int score = 0; /* the optimiser, which comes second, says more than the estimator */
        for (int i = 0; other->method == modes->method && i < QD_COUNT(other->fixed); i++) {
            char value[QD_PARAM_TEXT];
            settings_format(&self, other->fixed[i][0], value);
            score += strcmp(value, other->fixed[i][1]) == 0 ? i + 1 : 0;
        }
        if (score > most) {
            most = score;
            best = other;
        }
    }
    self.mode = best;
    return self;
}

static bool makes_mode(const settings *self, const qd_param *param)
{
    for (int i = 0; i < QD_COUNT(self->mode->fixed) && self->mode->fixed[i][0]; i++)
        if (strcmp(self->mode->fixed[i][0], param->name) == 0)
            return true;
    return false;
}

void settings_toggle_preset(settings *self)
{
    const settings old = *self;
    self->preset = old.preset == QD_PRESET_PAPER ? QD_PRESET_BEST : QD_PRESET_PAPER;
    self->params = defaults_of(self);
    for (int i = 0; i < table_of(self)->count; i++) {
        const qd_param *param = &table_of(self)->params[i];
        char value[QD_PARAM_TEXT];
        if (is_moved(&old, param, value) || makes_mode(self, param))
            qd_param_parse(param, value, &self->params);
    }
}

void settings_next_seed(settings *self)
{
    const qd_param *seed = qd_param_find(table_of(self), "seed");
    if (seed)
        ++*(uint64_t *)((char *)&self->params + seed->offset);
}

bool settings_turn(settings *self, const knob *turned, int direction)
{
    char text[QD_PARAM_TEXT];
    settings_format(self, turned->param, text);
    const double now = strtod(text, NULL);
    double next = turned->stops ? now : now + direction;
    for (int i = 0; turned->stops && i < turned->stop_count && next == now; i++) {
        const double stop = turned->stops[direction > 0 ? i : turned->stop_count - 1 - i];
        next = (stop - now) * direction > 0 ? stop : now;
    }
    snprintf(text, sizeof text, "%.17g", next);
    if (next == now ||
        !qd_param_parse(qd_param_find(table_of(self), turned->param), text, &self->params))
        return false;
    if (turned->adjust)
        turned->adjust(&self->params);
    return true;
}

/* As one word for a POSIX shell, which the command will not take for a flag. */
static void write_path(FILE *line, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    fprintf(line, " %s%s", quote, path[0] == '-' ? "./" : "");
    for (const char *c = path; *c; c++) {
        if (*c == '\'')
            fputs("'\\''", line);
        else
            fputc(*c, line);
    }
    fputs(quote, line);
}

char *settings_command(const settings *self, const qd_context_params *device, const char *input,
                       int frame, const char *marks, const char *output)
{
    qd_bytes text = {0};
    FILE *line = open_memstream(&text.data, &text.size);
    if (!line)
        return NULL;
    fprintf(line, "quadrille %s", self->mode->method->command);
    write_path(line, input);
    if (marks)
        write_path(line, marks);
    fputs(" -o", line);
    write_path(line, output);
    if (frame >= 0)
        fprintf(line, " --frames %d", frame);
    if (self->preset == QD_PRESET_PAPER && qd_has_paper(table_of(self)))
        fputs(" --paper", line);
    for (int i = 0; i < table_of(self)->count; i++) {
        char value[QD_PARAM_TEXT];
        if (is_moved(self, &table_of(self)->params[i], value))
            fprintf(line, " --%s %s", table_of(self)->params[i].name, value);
    }
    if (device->gl_index >= 0)
        fprintf(line, " --device gl:%d", device->gl_index);
    else if (device->device == QD_DEVICE_GL)
        fputs(" --device gl", line);
    fclose(line);
    return text.data;
}
