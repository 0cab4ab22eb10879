#include "core/params.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/numeric.h"

static double get_value(const qd_param *param, const void *params)
{
    const void *field = (const char *)params + param->offset;
    if (param->type == QD_PARAM_SEED)
        return (double)*(const uint64_t *)field;
    return param->type == QD_PARAM_REAL ? *(const double *)field : *(const int *)field;
}

static void set_value(const qd_param *param, void *params, double value)
{
    void *field = (char *)params + param->offset;
    if (param->type == QD_PARAM_SEED)
        *(uint64_t *)field = (uint64_t)value;
    else if (param->type == QD_PARAM_REAL)
        *(double *)field = value;
    else
        *(int *)field = (int)value;
}

static size_t field_size(const qd_param *param)
{
    const bool wide = param->type == QD_PARAM_REAL || param->type == QD_PARAM_SEED;
    return wide ? sizeof(double) : sizeof(int);
}

/* False if there is no such choice. */
static bool choice_name(const qd_param *param, int index, char name[QD_PARAM_TEXT])
{
    const char *choice = index >= 0 ? param->choices : NULL;
    for (; choice && index > 0; index--) {
        choice = strchr(choice, '|');
        choice = choice ? choice + 1 : NULL;
    }
    if (choice)
        snprintf(name, QD_PARAM_TEXT, "%.*s", (int)strcspn(choice, "|"), choice);
    return choice != NULL;
}

static bool allows(const qd_param *param, double value)
{
    char name[QD_PARAM_TEXT];
    if (param->type == QD_PARAM_SEED || param->type == QD_PARAM_SWITCH)
        return true;
    if (param->type == QD_PARAM_CHOICE)
        return choice_name(param, (int)value, name);
    if (param->choices && value == QD_AUTO)
        return true;
    return value >= param->min && value <= param->max &&
           (param->type == QD_PARAM_REAL || value == floor(value));
}

int qd_param_index(const qd_param_table *table, const char *name)
{
    for (int i = 0; i < table->count; i++)
        if (strcmp(table->params[i].name, name) == 0)
            return i;
    return -1;
}

void qd_params_defaults(const qd_param_table *table, void *params, size_t size, qd_preset preset)
{
    if (!params || size < sizeof size)
        return;
    memset(params, 0, size);
    memcpy(params, &size, sizeof size);
    for (const qd_param *param = table->params; param < table->params + table->count; param++)
        if (param->offset + field_size(param) <= size)
            set_value(param, params, preset == QD_PRESET_PAPER ? param->paper : param->best);
}

qd_status qd_params_overlay(qd_context *context, const void *given, void *ours, size_t our_size)
{
    if (!given)
        return QD_OK;
    const size_t size = *(const size_t *)given;
    if (size < sizeof size || size > our_size)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the parameters' size field is %zu, where this library knows up to %zu: "
                       "start from the defaults function, or update the library",
                       size, our_size);
    memcpy(ours, given, size);
    memcpy(ours, &our_size, sizeof our_size);
    return QD_OK;
}

/* A struct from an earlier release lacks the later fields. They take the preset that most of its
 * own have, so that a program which asked for the paper still gets the paper. */
static qd_preset preset_of(const qd_param_table *table, const void *given)
{
    if (!given)
        return QD_PRESET_BEST;
    const size_t size = *(const size_t *)given;
    int lead = 0;
    for (const qd_param *param = table->params; param < table->params + table->count; param++)
        if (param->offset + field_size(param) <= size)
            lead += (get_value(param, given) == param->paper) -
                    (get_value(param, given) == param->best);
    return lead > 0 ? QD_PRESET_PAPER : QD_PRESET_BEST;
}

qd_status qd_params_import(qd_context *context, const qd_param_table *table, const void *given,
                           void *ours)
{
    qd_params_defaults(table, ours, table->size, preset_of(table, given));
    QD_TRY(qd_params_overlay(context, given, ours, table->size));
    for (const qd_param *param = table->params; param < table->params + table->count; param++) {
        if (allows(param, get_value(param, ours)))
            continue;
        char allowed[QD_PARAM_TEXT];
        qd_param_describe(param, allowed);
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s must be %s, not %g", param->name, allowed,
                       get_value(param, ours));
    }
    return table->check ? table->check(context, ours) : QD_OK;
}

static bool parse_choice(const qd_param *param, const char *text, void *params)
{
    char name[QD_PARAM_TEXT];
    for (int index = 0; choice_name(param, index, name); index++) {
        if (strcmp(name, text) == 0) {
            set_value(param, params, index);
            return true;
        }
    }
    return false;
}

static bool parse_seed(const qd_param *param, const char *text, void *params)
{
    char *end;
    errno = 0;
    const uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        return false;
    memcpy((char *)params + param->offset, &seed, sizeof seed);
    return true;
}

bool qd_param_parse(const qd_param *param, const char *text, void *params)
{
    if (param->type == QD_PARAM_CHOICE)
        return parse_choice(param, text, params);
    if (param->type == QD_PARAM_SEED)
        return parse_seed(param, text, params);
    if (param->choices && strcmp(text, param->choices) == 0) {
        set_value(param, params, QD_AUTO);
        return true;
    }
    char *end;
    const locale_t locale = qd_use_c_locale();
    const double value = strtod(text, &end);
    qd_restore_locale(locale);
    if (end == text || *end || !allows(param, value) || (param->choices && value < 0) ||
        (param->type == QD_PARAM_SWITCH && value != 0 && value != 1))
        return false;
    set_value(param, params, value);
    return true;
}

static void format_value(const qd_param *param, const void *params, char text[QD_PARAM_TEXT])
{
    const double value = get_value(param, params);
    if (param->type == QD_PARAM_CHOICE && choice_name(param, (int)value, text))
        return;
    if (param->type == QD_PARAM_SEED) {
        uint64_t seed;
        memcpy(&seed, (const char *)params + param->offset, sizeof seed);
        snprintf(text, QD_PARAM_TEXT, "%" PRIu64, seed);
        return;
    }
    if (param->choices && value == QD_AUTO) {
        snprintf(text, QD_PARAM_TEXT, "%s", param->choices);
        return;
    }
    snprintf(text, QD_PARAM_TEXT, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, QD_PARAM_TEXT, "%.17g", value);
}

bool qd_param_text(const qd_param *param, const char *given, qd_preset preset,
                   char text[QD_PARAM_TEXT])
{
    union {
        int whole;
        double real;
        uint64_t seed;
    } value = {0};
    qd_param alone = *param;
    alone.offset = 0;
    set_value(&alone, &value, preset == QD_PRESET_PAPER ? param->paper : param->best);
    const bool is_allowed = !given || qd_param_parse(&alone, given, &value);
    format_value(&alone, &value, text);
    return is_allowed;
}

void qd_param_describe(const qd_param *param, char text[QD_PARAM_TEXT])
{
    if (param->type == QD_PARAM_CHOICE)
        snprintf(text, QD_PARAM_TEXT, "one of %s", param->choices);
    else if (param->type == QD_PARAM_SWITCH)
        snprintf(text, QD_PARAM_TEXT, "0 or 1");
    else if (param->type == QD_PARAM_SEED)
        snprintf(text, QD_PARAM_TEXT, "a whole number from 0 to 2^64-1");
    else
        snprintf(text, QD_PARAM_TEXT, "a %snumber from %.10g to %.10g%s%s",
                 param->type == QD_PARAM_INT ? "whole " : "", param->min, param->max,
                 param->choices ? ", or " : "", param->choices ? param->choices : "");
}
