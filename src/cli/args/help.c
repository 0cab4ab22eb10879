/* A command's --help, made from its options and its method's parameters. */
#include <string.h>

#include "cli/args/command.h"
#include "cli/run/table.h"

static flag_help describe_param(const qd_param *param, bool is_first)
{
    char best[QD_PARAM_TEXT];
    char paper[QD_PARAM_TEXT];
    qd_param_text(param, NULL, QD_PRESET_BEST, best);
    qd_param_text(param, NULL, QD_PRESET_PAPER, paper);
    char range[QD_PARAM_TEXT] = "";
    if (param->type == QD_PARAM_INT || param->type == QD_PARAM_REAL)
        snprintf(range, sizeof range, "%.10g to %.10g%s%s; ", param->min, param->max,
                 param->choices ? ", or " : "", param->choices ? param->choices : "");
    const char *number = param->type == QD_PARAM_REAL ? "X" : "N";
    const bool differ = strcmp(best, paper) != 0;
    flag_help described = {{param->name, OPTION_TEXT,
                            param->type == QD_PARAM_CHOICE ? param->choices : number, param->help,
                            param->letter},
                           .group = is_first ? "Parameters" : NULL};
    snprintf(described.details, sizeof described.details, "(%sdefault %s%s%s)", range, best,
             differ ? ", paper " : "", differ ? paper : "");
    if (param->type == QD_PARAM_SWITCH)
        described = (flag_help){{param->name, OPTION_SWITCH, NULL, param->help, param->letter},
                                .group = described.group};
    return described;
}

/* What the file of a method's input or output holds. */
static void describe_file(const command *chosen, const option *flag, char *text, size_t room)
{
    const qd_port *port = flag->port;
    FILE *line = fmemopen(text, room, "w");
    if (!line)
        return;
    fprintf(line, "%s%s", flag->kind <= OPTION_INPUT ? "" : "write ", flag->help);
    if (port->kind == QD_KIND_NUMBERS)
        fputs(": text, with a row of numbers on each line", line);
    if (port->kind == QD_KIND_POINTS)
        fputs(".\nGive it once for each point. All are the file's own, whatever --crop and "
              "--frames take",
              line);
    if (flag->extension)
        fprintf(line, ", as .%s%s", flag->extension, port->columns ? ": " : "");
    if (port->is_per_frame)
        fputs(chosen->compares_frames ? "frame," : "[frame,]", line);
    for (const qd_column *column = port->columns; column && column->name; column++)
        fprintf(line, "%s%s", column->name,
                !is_repeated(column) ? (column[1].name ? "," : "")
                : column[1].name     ? "0,"
                                     : "0,...");
    if (flag->kind == OPTION_BANDS)
        fputs(chosen->takes_volumes ? ", .tif or NIfTI" : " or .tif", line);
    if (port->kind == QD_KIND_FIELD)
        fputs(" or .npy", line);
    if (flag->drawn)
        fputs(";\nor, given a picture's or a video's name, draw as --draw does", line);
    fclose(line);
}

static flag_help describe_option(const command *chosen, int index)
{
    flag_help described = {chosen->options[index]};
    if (chosen->sharing == SHARES_FILES && described.flag.kind >= OPTION_OUTPUT)
        described.flag.placeholder = "FOLDER";
    if (described.flag.port)
        describe_file(chosen, &described.flag, described.text, sizeof described.text);
    return described;
}

static flag_help describe_common(const command *chosen, int common)
{
    flag_help described = {common_options[common]};
    if (common == COMMON_DEVICE && chosen->sharing != SHARES_NOTHING)
        snprintf(described.details, sizeof described.details, "(or %s, as in gl:0,gl:1%s)",
                 chosen->sharing == SHARES_CHANNELS ? "two" : "several",
                 chosen->sharing == SHARES_FILES ? ",cpu" : "");
    if (common == COMMON_DEVICE && chosen->sharing == SHARES_FILES)
        described.flag.help = "where to compute; auto is every GPU and the CPU";
    if (common == COMMON_JSON && chosen->sharing == SHARES_FILES)
        described.flag.help = "print a line of JSON for each file";
    if (common == COMMON_SEED && chosen->join)
        described.flag.help = "of the method's random choices";
    return described;
}

int list_flags(const command *chosen, flag_help flags[MAX_FLAGS])
{
    int count = 0;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (chosen->options[i].name)
            flags[count++] = describe_option(chosen, i);
    for (int i = 0; qd_method_param(chosen->method, i); i++)
        flags[count++] = describe_param(qd_method_param(chosen->method, i), i == 0);
    const int first_common = count;
    for (int i = 0; i < COMMON_OPTIONS; i++)
        if (takes_common(chosen, i))
            flags[count++] = describe_common(chosen, i);
    flags[first_common].group = "General";
    for (flag_help *each = flags; each < flags + count; each++)
        each->flag.help = each->text[0] ? each->text : each->flag.help;
    return count;
}

void print_command_help(const command *chosen)
{
    printf("Usage: quadrille %s %s\n\n%s.\n\n", chosen->name, chosen->synopsis, chosen->summary);
    flag_help flags[MAX_FLAGS];
    const int count = list_flags(chosen, flags);
    for (const flag_help *each = flags; each < flags + count; each++) {
        const option *flag = &each->flag;
        const char short_form[] = {'-', flag->letter, ',', ' ', '\0'};
        if (each->group)
            printf("\n%s:\n", each->group);
        printf("  %s--%s%s%s%s%s\n", flag->letter ? short_form : "", flag->name,
               flag->placeholder ? " " : "", flag->placeholder ? flag->placeholder : "",
               each->details[0] ? "  " : "", each->details);
        for (const char *line = flag->help; line; line = strchr(line + 1, '\n'))
            printf("        %.*s\n", (int)strcspn(line + (*line == '\n'), "\n"),
                   line + (*line == '\n'));
    }
    printf("\n%s", chosen->notes);
}
