/* quadrille calibrate */
#include <math.h>
#include <string.h>

#include "cli/run/run.h"

typedef struct listener {
    json_t *report;
    bool prints;
} listener;

static void hear(void *user, const qd_timing *timing)
{
    const listener *self = user;
    json_t *renderers = json_object_get(self->report, "renderers");
    const char *last = json_string_value(json_array_get(renderers, json_array_size(renderers) - 1));
    const bool is_new = !last || strcmp(last, timing->renderer) != 0;
    if (is_new)
        json_array_append_new(renderers, json_string(timing->renderer));
    json_object_set_new(self->report, "calibration", json_of_text(timing->file));
    if (timing->differing)
        json_array_append_new(json_object_get(self->report, "differences"),
                              json_pack("{ss ss ss}", "renderer", timing->renderer, "method",
                                        timing->method, "output", timing->differing));
    if (!self->prints)
        return;
    if (is_new)
        printf("%s starts in %.2f s. Milliseconds for a megapixel:\n  %-12s %10s %10s   %s\n",
               timing->renderer, timing->startup, "", "OpenGL", "CPU", "OpenGL wins");
    printf("  %-12s %10.1f %10.1f   ", timing->method, 1e3 * timing->gl_seconds,
           1e3 * timing->cpu_seconds);
    if (isfinite(timing->crossover))
        printf("from %.0f pixels\n", timing->crossover);
    else
        puts(timing->differing ? "never: its results differ" : "never");
    fflush(stdout);
}

static qd_status work(qd_context *context, const request *asked, json_t *report)
{
    json_object_update_new(report, json_pack("{s[] s[]}", "renderers", "differences"));
    QD_TRY(qd_calibrate(
        context, hear,
        &(listener){report, !asked->common[COMMON_JSON] && !asked->common[COMMON_QUIET]}));
    const char *path = json_string_value(json_object_get(report, "calibration"));
    if (path)
        qd_notice(context, "--device auto now follows %s", path);
    return QD_OK;
}

static int run(const request *asked)
{
    return run_in_context(asked, work);
}

const command calibrate_command = {
    .name = "calibrate",
    .group = "Devices",
    .synopsis = "[flags]",
    .summary = "Time and check each method on each device, so that --device auto picks the faster",
    .notes = "It takes about a minute; leave the machine alone meanwhile. The result is kept in\n"
             "$XDG_CACHE_HOME/quadrille/calibration.json, by default under ~/.cache.\n",
    .is_about_devices = true,
    .run = run,
};
