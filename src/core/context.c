#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *qd_version(void)
{
    return QD_VERSION;
}

const char *qd_context_error(const qd_context *context)
{
    return context ? context->error : "there is no context: out of memory";
}

void qd_set_error(qd_context *context, const char *format, ...)
{
    if (!context)
        return;
    char sentence[sizeof context->error]; /* the old error may be among the arguments */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    memcpy(context->error, sentence, strlen(sentence) + 1);
}

void qd_notice(qd_context *context, const char *format, ...)
{
    if (!context || !context->params.log)
        return;
    char sentence[sizeof context->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    context->params.log(context->params.log_user, sentence);
}
