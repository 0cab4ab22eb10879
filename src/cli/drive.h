/* Running any job for the command: the progress bar, the trace and the report. */
#ifndef QD_CLI_DRIVE_H
#define QD_CLI_DRIVE_H

#include <jansson.h>

#include "cli/command.h"

/* Adds the keys that every job has. */
void describe_job(const qd_report *job, json_t *report);

/* Runs the job to its end, describes it, and writes the trace if `trace_path` is not NULL. */
qd_status drive_job(qd_context *context, const request *asked, qd_job *job, const char *trace_path,
                    json_t *report);

/* Prints the report or the context's error, frees the report, and returns the exit status. */
int finish_command(const request *asked, const qd_context *context, qd_status status,
                   json_t *report);

/* Gives `work` a context on the requested device and an empty report, then finishes. */
int run_with_context(const request *asked,
                     qd_status (*work)(qd_context *, const struct request *, json_t *report));

#endif
