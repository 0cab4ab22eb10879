/* What --json prints, and names in printed results. */
#ifndef QD_CLI_RUN_REPORT_H
#define QD_CLI_RUN_REPORT_H

#include <jansson.h>

#include "quadrille.h"

/* JSON is UTF-8, and a file's name need not be: then its other bytes are spelt as \xNN. */
json_t *json_of_text(const char *text);

/* A file's name on standard output, as a field of CSV. */
void print_csv_name(const char *name);

/* As one line. */
qd_status print_report(qd_context *context, const json_t *report);

/* Adds the keys that every report has, from a job's. */
void describe_work(const qd_report *job, json_t *report);

/* And those of a job that iterates. */
void describe_job(const qd_report *job, json_t *report);

#endif
