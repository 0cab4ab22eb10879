/* Running any job for the command: the progress bar, the trace and the report. */
#ifndef QD_CLI_DRIVE_H
#define QD_CLI_DRIVE_H

#include <jansson.h>

#include "cli/command.h"

/* Runs the job to its end, and writes the trace if `trace_path` is not NULL. Adds the keys that
 * every job has to `report`. */
qd_status drive_job(qd_context *context, const request *asked, qd_job *job, const char *trace_path,
                    json_t *report);

/* Gives `work` a context on the requested device and an empty report. Prints the report or the
 * error, and returns the exit status. */
int run_with_context(const request *asked,
                     qd_status (*work)(qd_context *, const struct request *, json_t *report));

#endif
