/* Running any job for the command: the progress bar, the trace and the report. */
#ifndef QD_CLI_DRIVE_H
#define QD_CLI_DRIVE_H

#include <jansson.h>

#include "cli/command.h"

/* Adds the keys that every job has. */
void describe_job(const qd_report *job, json_t *report);

/* Publishes the outputs and prints the report, or prints the context's error. Frees the report, and
 * returns the exit status. */
int finish_command(const request *asked, qd_context *context, qd_status status, json_t *report);

/* What a trace has beside the energy. */
typedef enum trace_kind { TRACE_TEMPERATURE, TRACE_RESIDUAL, TRACE_ENERGY } trace_kind;

/* What is particular to one method's command. */
typedef struct job_command {
    /* `image` is the first operand. An error names the file that is to blame. */
    qd_status (*create)(qd_context *context, const request *asked, const qd_image *image,
                        qd_job **job);
    /* Writes the outputs of the finished job, and adds to the report. */
    qd_status (*deliver)(qd_context *context, const request *asked, qd_job *job, json_t *report);
    const char *trace_path; /* or NULL */
    trace_kind traced;
} job_command;

/* Opens the device, and takes the job from its inputs to its outputs. Returns the exit status. */
int run_job(const request *asked, const job_command *method);

#endif
