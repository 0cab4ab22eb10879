#include "cli/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/choice.h"
#include "cli/interrupt.h"

void describe_work(qd_device device, const char *renderer, double seconds, json_t *report)
{
    json_object_update_new(report,
                           json_pack("{ss ss sf}", "device", device == QD_DEVICE_CPU ? "cpu" : "gl",
                                     "renderer", renderer, "seconds", seconds));
}

json_t *json_of_text(const char *text)
{
    json_t *valid = json_string(text);
    char *spelt = valid ? NULL : calloc(strlen(text) + 1, 4);
    if (!spelt)
        return valid;
    char *end = spelt;
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        end += *c < 0x80 ? sprintf(end, "%c", *c) : sprintf(end, "\\x%02x", *c);
    valid = json_string(spelt);
    free(spelt);
    return valid;
}

qd_status print_report(qd_context *context, const json_t *report)
{
    json_dumpf(report, stdout, JSON_REAL_PRECISION(12));
    if (putchar('\n') == EOF || fflush(stdout) != 0)
        return qd_fail_to(context, "write", QD_STANDARD_OUTPUT, errno);
    return QD_OK;
}

int finish_command(const request *asked, qd_context *context, qd_status status, json_t *report)
{
    if (status == QD_OK && asked->report)
        json_object_update(asked->report, report);
    else if (status == QD_OK && asked->common[COMMON_JSON])
        status = print_report(context, report);
    if (status == QD_OK)
        status = publish_outputs(context);
    if (status != QD_OK && !asked->report)
        say("%s", qd_context_error(context));
    json_decref(report);
    return status == QD_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_in_context(const request *asked, command_work work, const void *method)
{
    qd_context *context = asked->context;
    json_t *report = json_object();
    qd_status status = context ? QD_OK : open_device(asked, &context);
    if (status == QD_OK) {
        context->drafts = &command_drafts;
        status = work(context, asked, method, report);
    }
    if (status == QD_OK && context->reason[0])
        json_object_set_new(report, "reason", json_string(context->reason));
    const bool is_partial = json_integer_value(json_object_get(report, "failed")) > 0;
    const int exit_status = finish_command(asked, context, status, report);
    if (!asked->context)
        qd_context_destroy(context);
    return is_partial ? EXIT_FAILURE : exit_status;
}

typedef struct screening {
    footage_work work;
    const void *method;
} screening;

static qd_status go_through(qd_context *context, const request *asked, const void *user,
                            json_t *report)
{
    const screening *self = user;
    footage film;
    qd_status status = footage_open(&film, context, asked);
    if (status == QD_OK)
        status = self->work(&film, self->method, report);
    if (status == QD_OK)
        status = footage_finish(&film);
    if (film.decoder)
        json_object_set_new(report, "frames", json_integer(film.count));
    footage_close(&film);
    return status;
}

int run_on_footage(const request *asked, footage_work work, const void *method)
{
    return run_in_context(asked, go_through, &(screening){work, method});
}
