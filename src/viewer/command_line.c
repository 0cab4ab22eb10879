#include "viewer/command_line.h"

#include <string.h>

#include "platform/input.h"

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

/* After their flag, or as an operand if the method gives them none. */
static void write_strokes(FILE *line, const settings *chosen, const char *path)
{
    const qd_port *port;
    for (int i = 0; (port = qd_method_input(chosen->method, i)); i++)
        if (port->flag && strcmp(port->name, chosen->mode->strokes) == 0)
            fprintf(line, " --%s", port->flag);
    write_path(line, path);
}

static void write_settings(FILE *line, const settings *chosen)
{
    const qd_method *method = chosen->method;
    if (chosen->preset == QD_PRESET_PAPER && qd_method_can(method, QD_HAS_PAPER_PRESET))
        fputs(" --paper", line);
    qd_setting moved[QD_MAX_PARAMS];
    for (int i = 0, count = settings_list(chosen, moved); i < count; i++) {
        fprintf(line, " --%s", moved[i].name);
        if (qd_method_param(method, qd_method_find_param(method, moved[i].name))->type !=
            QD_PARAM_SWITCH)
            fprintf(line, " %s", moved[i].value);
    }
}

char *command_to_write(const settings *chosen, const qd_port *port, const qd_context_params *device,
                       const reading_flags *loading, const command_files *files)
{
    qd_bytes text = {0};
    FILE *line = open_memstream(&text.data, &text.size);
    if (!line)
        return NULL;
    fprintf(line, "quadrille %s", chosen->method->name);
    write_path(line, files->input);
    if (files->second)
        write_path(line, files->second);
    if (files->strokes)
        write_strokes(line, chosen, files->strokes);
    fprintf(line, strcmp(port->flag, "output") == 0 ? " -o" : " --%s", port->flag);
    write_path(line, files->output);
    if (files->frame >= 0)
        fprintf(line, " --frames %d", files->frame);
    if (loading->params.nodata)
        fprintf(line, " --nodata %.17g", *loading->params.nodata);
    const double *sides =
        qd_method_input(chosen->method, 0)->takes_volumes ? loading->spacing : NULL;
    for (int axis = 0; sides && axis < 3 && sides[axis] > 0; axis++)
        fprintf(line, "%s%.15g", axis == 0 ? " --spacing " : ",", sides[axis]);
    write_settings(line, chosen);
    if (device->gl_index >= 0)
        fprintf(line, " --device gl:%d", device->gl_index);
    else if (device->device == QD_DEVICE_GL)
        fputs(" --device gl", line);
    fclose(line);
    return text.data;
}

char *command_to_reopen(const settings *chosen, const command_files *files)
{
    const mode *painter = chosen->mode;
    qd_bytes text = {0};
    FILE *line = open_memstream(&text.data, &text.size);
    if (!line)
        return NULL;
    fputs("quadrille view", line);
    write_path(line, files->input);
    fprintf(line, " --%s", painter->strokes);
    write_path(line, files->strokes);
    for (int i = 0; i < MAX_SWITCHES && painter->switches[i].param; i++)
        if (settings_is_on(chosen, painter->switches[i].param))
            fprintf(line, " --%s", painter->switches[i].param);
    fclose(line);
    return text.data;
}
