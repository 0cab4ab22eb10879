#include "cli/run/report.h"
#include "platform/input.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void describe_work(const qd_report *job, json_t *report)
{
    json_object_update_new(report, json_pack("{ss ss sf ss*}", "device",
                                             job->device == QD_DEVICE_CPU ? "cpu" : "gl",
                                             "renderer", job->renderer, "seconds", job->seconds,
                                             "reason", job->reason));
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

/* A spreadsheet would take some names for formulas. After ./ they are text, and the same files. */
void print_csv_name(const char *name)
{
    const bool is_quoted = strpbrk(name, ",\"\r\n") != NULL;
    printf("%s%s", is_quoted ? "\"" : "", strchr("=+-@\t\r", *name) ? "./" : "");
    for (; *name; name++) {
        if (*name == '"')
            putchar('"');
        putchar(*name);
    }
    fputs(is_quoted ? "\"" : "", stdout);
}

qd_status print_report(qd_context *context, const json_t *report)
{
    json_dumpf(report, stdout, JSON_REAL_PRECISION(12));
    if (putchar('\n') == EOF || fflush(stdout) != 0)
        return qd_fail_to(context, "write", QD_STANDARD_OUTPUT, errno);
    return QD_OK;
}

void describe_job(const qd_report *job, json_t *report)
{
    static const char *const stops[] = {[QD_STOP_NONE] = "running",
                                        [QD_STOP_CONVERGED] = "converged",
                                        [QD_STOP_COMPLETED] = "completed",
                                        [QD_STOP_LIMIT] = "limit"};
    describe_work(job, report);
    json_object_update_new(
        report, json_pack("{si ss}", "iterations", job->iterations, "stop", stops[job->stop]));
    if (isfinite(job->lower_bound))
        json_object_set_new(report, "lower_bound", json_real(job->lower_bound));
}
