/* What a method's description says must hold between its command's flags. */
#include <stdio.h>
#include <string.h>

#include "cli/args/pace.h"
#include "cli/run/messages.h"

/* A parameter, or the flag of an input. */
static bool is_given(const request *asked, const char *name)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (asked->options[i] && strcmp(asked->command->options[i].name, name) == 0)
            return true;
    return request_has(asked, name);
}

static bool check_one_of(const request *asked, const char *one_of)
{
    char names[256];
    char listed[512] = "";
    int chosen = 0;
    snprintf(names, sizeof names, "%s", one_of);
    for (char *rest = names, *name; (name = strsep(&rest, "|"));) {
        chosen += is_given(asked, name);
        const size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s--%s",
                 !used  ? ""
                 : rest ? ", "
                        : " and ",
                 name);
    }
    if (chosen != 1)
        say("choose one of %s", listed);
    return chosen == 1;
}

/* A clip's frames are named by the option that follows its own. */
static bool check_input(const request *asked, int index)
{
    const option *flag = &asked->command->options[index];
    if (flag->port->presence != QD_OPTIONAL && !asked->options[index]) {
        say("--%s is missing: name %s", flag->name, flag->help);
        return false;
    }
    return flag->port->presence != QD_BEFOREHAND ||
           parse_frames(flag[1].name, asked->options[index + 1], &(frame_range){0});
}

static bool check_needs(const request *asked, const char *name, const char *needs)
{
    if (needs && !is_given(asked, needs))
        say("--%s goes with --%s", name, needs);
    return !needs || is_given(asked, needs);
}

bool check_method(const request *asked)
{
    const qd_method *method = asked->command->method;
    if (qd_method_can(method, QD_SEEKS) && !parse_pace(asked, &(pace){0}))
        return false;
    if (method->one_of && !check_one_of(asked, method->one_of))
        return false;
    for (int i = 0; i < QD_MAX_PARAMS; i++) {
        const qd_param *param = asked->values[i] ? qd_method_param(method, i) : NULL;
        if (param && !check_needs(asked, param->name, param->needs))
            return false;
    }
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *flag = &asked->command->options[i];
        if ((flag->kind == OPTION_INPUT && !check_input(asked, i)) ||
            (flag->port && asked->options[i] && !check_needs(asked, flag->name, flag->port->needs)))
            return false;
    }
    return true;
}
