/* A build tool: writes the manual page and the bash completion, from the tables behind --help. */
#include <stdlib.h>
#include <string.h>

#include "cli/args/command.h"

static void put_roff(FILE *page, const char *text)
{
    fputs("\\&", page); /* in case it starts with a dot */
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fputs(*text == '-' ? "\\-" : "\\e", page);
        else
            fputc(*text, page);
        if (*text == ',' && text[1] != ' ') /* a table's columns may need two lines */
            fputs("\\:", page);
    }
}

static void put_flag(FILE *page, const flag_help *each)
{
    fputs(".TP\n\\fB", page);
    if (each->flag.letter)
        fprintf(page, "\\-%c, ", each->flag.letter);
    put_roff(page, "--");
    put_roff(page, each->flag.name);
    fputs("\\fR ", page);
    put_roff(page, each->flag.placeholder ? each->flag.placeholder : "");
    fputc('\n', page);
    put_roff(page, each->flag.help);
    fputc(' ', page);
    put_roff(page, each->details);
    fputc('\n', page);
}

static void write_page(FILE *page)
{
    fputs(".TH QUADRILLE 1 \"\" \"Quadrille " QD_VERSION "\"\n.ad l\n"
          ".SH NAME\nquadrille \\- image analysis in OpenGL fragment shaders\n"
          ".SH SYNOPSIS\n.B quadrille\n.I COMMAND\n[arguments]\n"
          ".SH DESCRIPTION\nPictures are read as PNG, JPEG, TIFF, WebP, BMP, GIF, TGA or PNM, and "
          "written by their extension.\nA file named \\- is standard input or output.\n"
          "Video needs FFmpeg's libraries.\nOutputs appear whole or not at all.\n.SH COMMANDS\n",
          page);
    for (int c = 0; command_at(c); c++) {
        fprintf(page, ".SS quadrille %s ", command_at(c)->name);
        put_roff(page, command_at(c)->synopsis);
        fprintf(page, "\n%s.\n", command_at(c)->summary);
        flag_help flags[MAX_FLAGS];
        const int count = list_flags(command_at(c), flags);
        for (int i = 0; i < count; i++)
            put_flag(page, &flags[i]);
        fputs(".PP\n.nf\n", page);
        put_roff(page, command_at(c)->notes);
        fputs(".fi\n", page);
    }
    fputs(".SH EXIT STATUS\n0 is success, 2 a usage error, and 1 any other failure.\n"
          ".SH ENVIRONMENT\n.TP\n.B OMP_NUM_THREADS\nThe threads of the CPU back end.\n",
          page);
}

/* After a flag come its choices, or nothing; any other place takes a file. */
static void put_value_case(FILE *script, const option *flag)
{
    if (flag->kind != OPTION_TEXT)
        return;
    const char short_form[] = {' ', '|', ' ', '-', flag->letter, '\0'};
    fprintf(script, "        --%s%s) words='", flag->name, flag->letter ? short_form : "");
    for (const char *c = flag->placeholder; strchr(flag->placeholder, '|') && *c; c++)
        fputc(*c == '|' ? ' ' : *c, script);
    fputs("' is_value=yes ;;\n", script);
}

static void put_command_case(FILE *script, const command *chosen)
{
    flag_help flags[MAX_FLAGS];
    const int count = list_flags(chosen, flags);
    fprintf(script, "    %s)\n        words='", chosen->name);
    for (int i = 0; i < count; i++)
        fprintf(script, " --%s", flags[i].flag.name);
    fputs("'\n        case $3 in\n", script);
    for (int i = 0; i < count; i++)
        put_value_case(script, &flags[i].flag);
    fputs("        esac\n        ;;\n", script);
}

static void write_completion(FILE *script)
{
    fputs("# shellcheck shell=bash\n_quadrille() {\n    local words='' is_value=''\n"
          "    case ${COMP_WORDS[1]} in\n",
          script);
    for (int c = 0; command_at(c); c++)
        put_command_case(script, command_at(c));
    fputs("    esac\n    if ((COMP_CWORD == 1)); then\n        words='--help --version", script);
    for (int c = 0; command_at(c); c++)
        fprintf(script, " %s", command_at(c)->name);
    fputs("'\n    elif [[ ! $is_value && $2 != -* ]]; then\n"
          "        compopt -o default\n        return\n    fi\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -F _quadrille quadrille\n",
          script);
}

int main(int argc, char **argv)
{
    void (*const writers[])(FILE *) = {write_page, write_completion};
    for (int i = 0; i < QD_COUNT(writers); i++) {
        FILE *file = i + 1 < argc ? fopen(argv[i + 1], "w") : NULL;
        if (file)
            writers[i](file);
        if (!file || fclose(file) != 0) {
            perror("quadrille_manual PAGE COMPLETION");
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}
