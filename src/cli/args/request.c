/* From the command line to a request. getopt_long() is not used because it accepts any prefix of a
 * flag, and each new flag would then break somebody's script. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/args/devices.h"
#include "cli/run/messages.h"
#include "core/image.h"

const option common_options[COMMON_OPTIONS] = {
    [COMMON_PAPER] = {"paper", OPTION_SWITCH,
                      .help = "use the published algorithm and parameters; other flags override"},
    [COMMON_FRAMES] = {"frames", OPTION_TEXT, "FIRST:LAST",
                       .help = "of a video or a TIFF's pages, from 0, both included; either may be "
                               "left out; N is one"},
    [COMMON_CROP] = {"crop", OPTION_TEXT, "X,Y,WIDTH,HEIGHT",
                     .help = "work on this part of the input"},
    [COMMON_NODATA] = {"nodata", OPTION_TEXT, "VALUE",
                       .help = "the input's pixels of this value hold no data; nan is for none"},
    [COMMON_NO_ALPHA] = {"no-alpha", OPTION_SWITCH,
                         .help = "read no channel of a picture as transparency"},
    [COMMON_STRIP] = {"strip", OPTION_SWITCH,
                      .help = "write no colour profile, EXIF, resolution or map coordinates"},
    [COMMON_QUALITY] = {"quality", OPTION_TEXT, "N",
                        .help = "of a JPEG that is written, from 1 to 100; default 95"},
    [COMMON_JPEG_QUALITY] = {"jpeg-quality", OPTION_TEXT, "N",
                             .help = "of a JPEG that is written, from 1 to 100; default 95"},
    [COMMON_NO_AUDIO] = {"no-audio", OPTION_SWITCH, .help = "leave a video's sound out"},
    [COMMON_KEEP_GOING] = {"keep-going", OPTION_SWITCH,
                           .help = "read past damage in a video or a JPEG, with a notice"},
    [COMMON_KEEP_PARTIAL] = {"keep-partial", OPTION_SWITCH,
                             .help = "after Ctrl-C or damage, keep what is finished of a video"},
    [COMMON_TIMES] = {"times", OPTION_SWITCH,
                      .help = "add columns in seconds to tables of frames or iterations"},
    [COMMON_DEVICE] =
        {"device", OPTION_TEXT, "auto|gl|gl:N|cpu",
         .help = "where to compute; auto is a GPU if the work is worth it, and else the CPU"},
    [COMMON_SEED] = {"seed", OPTION_TEXT, "N",
                     .help = "changes nothing: this method is not random"},
    [COMMON_JSON] = {"json", OPTION_SWITCH, .help = "print a report on standard output"},
    [COMMON_QUIET] = {"quiet", OPTION_SWITCH, .help = "print errors only"},
    [COMMON_HELP] = {"help", OPTION_SWITCH, .help = "show this help", .letter = 'h'},
};

static bool writes_table(const command *chosen)
{
    for (const option *flag = chosen->options; flag < chosen->options + MAX_OPTIONS; flag++)
        if (flag->kind == OPTION_TRACE || (flag->port && flag->port->kind == QD_KIND_TABLE))
            return true;
    return false;
}

static bool writes_picture(const command *chosen)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (chosen->options[i].kind >= OPTION_FINDINGS)
            return true;
    return false;
}

static int quality_flag(const command *chosen)
{
    return qd_method_find_param(chosen->method, "quality") < 0 ? COMMON_QUALITY
                                                               : COMMON_JPEG_QUALITY;
}

/* A map of any size that is stretched over the picture cannot be cropped with it. */
static bool takes_map(const command *chosen)
{
    const qd_port *second = qd_method_input(chosen->method, 1);
    return second && second->kind == QD_KIND_BANDS && second->presence == QD_REQUIRED;
}

bool takes_common(const command *chosen, int common)
{
    const bool reads_frames = chosen->needs_output && !chosen->takes_whole_files;
    if (common == COMMON_CROP)
        return reads_frames && !takes_map(chosen);
    if (common == COMMON_NODATA)
        return reads_frames || chosen->shows_files;
    if (common == COMMON_FRAMES || common == COMMON_NO_ALPHA || common == COMMON_KEEP_GOING)
        return reads_frames;
    if (common == COMMON_STRIP || common == quality_flag(chosen))
        return reads_frames && writes_picture(chosen);
    if (common == COMMON_QUALITY || common == COMMON_JPEG_QUALITY)
        return false;
    if (common == COMMON_NO_AUDIO)
        return chosen->takes_video && writes_picture(chosen);
    if (common == COMMON_KEEP_PARTIAL) /* a batch would take a part for a finished file */
        return chosen->takes_video && !chosen->single;
    if (common == COMMON_TIMES)
        return (reads_frames || chosen->check == check_method) && writes_table(chosen);
    if (chosen->is_about_devices && (common == COMMON_DEVICE || common == COMMON_SEED))
        return false;
    if (common == COMMON_SEED) /* a method's own seed takes its place */
        return qd_method_find_param(chosen->method, "seed") < 0;
    return common != COMMON_PAPER || qd_method_can(chosen->method, QD_HAS_PAPER_PRESET);
}

/* A flag as it was typed: --name, --name=value, -x or -xvalue. */
typedef struct flag {
    const char *text;
    int length;        /* without the value */
    const char *value; /* NULL if none is attached */
} flag;

static flag split_flag(const char *text)
{
    if (text[1] != '-')
        return (flag){text, 2, text[2] ? text + 2 + (text[2] == '=') : NULL};
    const char *equals = strchr(text, '=');
    return (flag){text, (int)strcspn(text, "="), equals ? equals + 1 : NULL};
}

static bool is_called(flag typed, const char *name, char letter)
{
    if (typed.text[1] != '-')
        return typed.text[1] == letter;
    const size_t length = (size_t)typed.length - 2;
    return name && strlen(name) == length && strncmp(typed.text + 2, name, length) == 0;
}

/* Where the flag's value goes, or NULL for an unknown flag. */
static const char **find_slot(request *self, flag typed, bool *is_switch)
{
    const qd_param *param;
    for (int i = 0; (param = qd_method_param(self->command->method, i)); i++) {
        *is_switch = param->type == QD_PARAM_SWITCH;
        if (is_called(typed, param->name, param->letter))
            return &self->values[i];
    }
    for (int i = 0; i < COMMON_OPTIONS + MAX_OPTIONS; i++) {
        const int own = i - COMMON_OPTIONS;
        const option *known = own < 0 ? &common_options[i] : &self->command->options[own];
        *is_switch = known->kind == OPTION_SWITCH;
        if (is_called(typed, known->name, known->letter) &&
            (own >= 0 || takes_common(self->command, i)))
            return own < 0 ? &self->common[i] : &self->options[own];
    }
    return NULL;
}

/* A flag that is given again replaces its value, unless it adds a point. */
static bool store_value(request *self, const char **slot, const char *value)
{
    *slot = value;
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *known = &self->command->options[i];
        if (slot == &self->options[i] && known->port && known->port->kind == QD_KIND_POINTS)
            return add_point(self, known->name, value);
    }
    return true;
}

/* Returns how many arguments the flag took, or 0 after an error. */
static int read_flag(request *self, const char *text, const char *next)
{
    const flag typed = split_flag(text);
    bool is_switch;
    const char **slot = find_slot(self, typed, &is_switch);
    if (!slot) {
        say("unknown flag %.*s; see `quadrille %s --help`", typed.length, text,
            self->command->name);
        return 0;
    }
    if (is_switch && typed.value) {
        say("%.*s takes no value", typed.length, text);
        return 0;
    }
    if (is_switch || typed.value)
        return store_value(self, slot, is_switch ? "1" : typed.value);
    if (!next || strncmp(next, "--", 2) == 0) {
        say("%s needs a value", text);
        return 0;
    }
    return store_value(self, slot, next) ? 2 : 0;
}

static bool read_arguments(request *self, int count, const char **arguments)
{
    bool flags_ended = false;
    for (int i = 0, taken; i < count; i += taken) {
        const char *text = arguments[i];
        taken = 1;
        if (flags_ended || text[0] != '-' || !text[1])
            self->operands[self->operand_count++] = text;
        else if (strcmp(text, "--") == 0)
            flags_ended = true;
        else
            taken = read_flag(self, text, i + 1 < count ? arguments[i + 1] : NULL);
        if (taken == 0)
            return false;
    }
    return true;
}

qd_preset request_preset(const request *self)
{
    return self->common[COMMON_PAPER] ? QD_PRESET_PAPER : QD_PRESET_BEST;
}

int request_settings(const request *self, qd_setting settings[QD_MAX_PARAMS])
{
    int count = 0;
    for (int i = 0; i < QD_MAX_PARAMS; i++)
        if (self->values[i])
            settings[count++] =
                (qd_setting){qd_method_param(self->command->method, i)->name, self->values[i]};
    return count;
}

void request_value(const request *self, int param, char text[QD_PARAM_TEXT])
{
    qd_param_text(qd_method_param(self->command->method, param), self->values[param],
                  request_preset(self), text);
}

bool request_has(const request *self, const char *name)
{
    const int param = qd_method_find_param(self->command->method, name);
    return param >= 0 && self->values[param];
}

qd_status request_job(qd_context *context, const request *self, qd_job **job)
{
    qd_setting settings[QD_MAX_PARAMS];
    const int count = request_settings(self, settings);
    return qd_job_create(context, self->command->method, request_preset(self), settings, count,
                         job);
}

static bool read_params(const request *self)
{
    const qd_param *param;
    for (int i = 0; (param = qd_method_param(self->command->method, i)); i++) {
        char text[QD_PARAM_TEXT];
        if (qd_param_text(param, self->values[i], QD_PRESET_BEST, text))
            continue;
        qd_param_describe(param, text);
        const char letter[] = {'-', param->letter, '/', '\0'};
        say("%s--%s must be %s, not '%s'", letter[1] ? letter : "", param->name, text,
            self->values[i]);
        return false;
    }
    /* Creating a job checks what must hold between them. */
    qd_context checker = {0};
    qd_job *job = NULL;
    const bool are_sound = !self->command->method || request_job(&checker, self, &job) == QD_OK;
    if (!are_sound)
        say("%s", checker.error);
    qd_job_destroy(job);
    return are_sound;
}

bool take_number(const char **text, int most, int *number)
{
    char *end;
    const long value = isdigit((unsigned char)**text) ? strtol(*text, &end, 10) : -1;
    if (value < 0 || value > most)
        return false;
    *number = (int)value;
    *text = end;
    return true;
}

bool parse_frames(const char *name, const char *given, frame_range *range)
{
    const char *text = given ? given : ":";
    *range = (frame_range){0, INT_MAX - 1};
    const bool has_first = take_number(&text, range->last, &range->first);
    const bool has_colon = *text == ':';
    text += has_colon;
    if (has_colon)
        take_number(&text, range->last, &range->last);
    else
        range->last = range->first;
    if (!*text && (has_first || has_colon) && range->first <= range->last)
        return true;
    say("--%s must be FIRST:LAST or one frame's number, from 0, not '%s'", name, given);
    return false;
}

static bool read_crop(request *self)
{
    const char *text = self->common[COMMON_CROP];
    for (int i = 0; text && i < 4; i++) {
        if (!take_number(&text, QD_MAX_SIDE, &self->crop[i]) || *text++ != (i < 3 ? ',' : '\0') ||
            (i >= 2 && self->crop[i] == 0)) {
            say("--crop must be X,Y,WIDTH,HEIGHT in pixels, not '%s'", self->common[COMMON_CROP]);
            return false;
        }
    }
    return true;
}

static bool read_picture_flags(request *self)
{
    const char *nodata = self->common[COMMON_NODATA];
    const int named = quality_flag(self->command);
    const char *quality = self->common[named];
    char *end = NULL;
    self->nodata = nodata ? strtod(nodata, &end) : 0;
    self->quality = QD_JPEG_QUALITY;
    if (nodata && (end == nodata || *end))
        say("--nodata must be a number or nan, not '%s'", nodata);
    else if (quality && (!take_number(&quality, 100, &self->quality) || *quality || !self->quality))
        say("--%s must be a whole number from 1 to 100, not '%s'", common_options[named].name,
            self->common[named]);
    else
        return true;
    return false;
}

/* A required input that has a flag may be the last operand instead, unless in a batch. */
static void take_flagged_operand(request *self)
{
    const command *chosen = self->command;
    for (int i = 0; i < MAX_OPTIONS && self->operand_count > chosen->most_operands; i++) {
        const option *input = &chosen->options[i];
        if (input->kind == OPTION_INPUT && input->port && input->port->presence == QD_REQUIRED &&
            !self->options[i])
            self->options[i] = self->operands[--self->operand_count];
    }
}

static bool check_operands(request *self)
{
    const command *chosen = self->command;
    take_flagged_operand(self);
    if (self->operand_count < chosen->least_operands)
        say("an input is missing; usage: quadrille %s %s", chosen->name, chosen->synopsis);
    else if (self->operand_count > chosen->most_operands)
        say("'%s' is one input too many; usage: quadrille %s %s",
            self->operands[chosen->most_operands], chosen->name, chosen->synopsis);
    else
        return true;
    return false;
}

/* Counts the uses of standard input. */
static int name_stream(const char **path, bool is_input)
{
    if (*path && strcmp(*path, "-") == 0)
        *path = is_input ? QD_STANDARD_INPUT : QD_STANDARD_OUTPUT;
    return is_input && *path && strcmp(*path, QD_STANDARD_INPUT) == 0;
}

static bool name_streams(request *self)
{
    int readers = 0;
    for (int i = 0; i < self->operand_count; i++)
        readers += name_stream(&self->operands[i], true);
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (self->command->options[i].kind >= OPTION_INPUT)
            readers +=
                name_stream(&self->options[i], self->command->options[i].kind == OPTION_INPUT);
    if (readers > 1)
        say("only one input can be standard input");
    else if (readers == 1 && isatty(STDIN_FILENO))
        say("standard input is a terminal: redirect it, or name a file");
    else
        return true;
    return false;
}

bool parse_request(const command *chosen, int count, const char **arguments, request *self)
{
    *self = (request){.command = chosen, .operands = arguments};
    if (!read_arguments(self, count, arguments))
        return false;
    return self->common[COMMON_HELP] ||
           (read_params(self) && read_devices(self) &&
            parse_frames("frames", self->common[COMMON_FRAMES], &self->frames) && read_crop(self) &&
            read_numbers(self) && read_picture_flags(self) && check_operands(self) &&
            name_streams(self) && (!chosen->check || chosen->check(self)));
}
