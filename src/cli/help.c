/* A command's --help, made from its options and its parameter table. */
#include <string.h>

#include "cli/command.h"

static void print_flag(char letter, const char *name, const char *placeholder, const char *help)
{
    const char short_form[] = {'-', letter, ',', ' ', '\0'};
    printf("  %s--%s%s%s\n        %s\n", letter ? short_form : "", name, placeholder ? " " : "",
           placeholder ? placeholder : "", help);
}

static void print_options(const option *options, int count)
{
    for (int i = 0; i < count && options[i].name; i++)
        print_flag(options[i].letter, options[i].name, options[i].placeholder, options[i].help);
}

static void format_default(const qd_param_table *table, const qd_param *param, qd_preset preset,
                           char text[QD_PARAM_TEXT])
{
    qd_any_params scratch;
    qd_params_defaults(table, &scratch, table->size, preset);
    qd_param_format(param, &scratch, text);
}

static void print_param(const qd_param_table *table, const qd_param *param)
{
    char best[QD_PARAM_TEXT];
    char paper[QD_PARAM_TEXT];
    format_default(table, param, QD_PRESET_BEST, best);
    format_default(table, param, QD_PRESET_PAPER, paper);
    char range[QD_PARAM_TEXT] = "";
    if (param->type == QD_PARAM_INT || param->type == QD_PARAM_REAL)
        snprintf(range, sizeof range, "%.10g to %.10g; ", param->min, param->max);
    const char *number = param->type == QD_PARAM_REAL ? "X" : "N";
    const bool differ = strcmp(best, paper) != 0;
    char placeholder[5 * QD_PARAM_TEXT];
    snprintf(placeholder, sizeof placeholder, "%s  (%sdefault %s%s%s)",
             param->choices ? param->choices : number, range, best, differ ? ", paper " : "",
             differ ? paper : "");
    print_flag(param->letter, param->name, placeholder, param->help);
}

void print_command_help(const command *chosen)
{
    printf("Usage: quadrille %s %s\n\n%s.\n\n", chosen->name, chosen->synopsis, chosen->summary);
    print_options(chosen->options, MAX_OPTIONS);
    puts("\nParameters:");
    for (int i = 0; i < chosen->table->count; i++)
        print_param(chosen->table, &chosen->table->params[i]);
    puts("\nGeneral:");
    for (int i = 0; i < COMMON_OPTIONS; i++)
        if (takes_common(chosen, i))
            print_options(&common_options[i], 1);
    printf("\n%s", chosen->notes);
}
