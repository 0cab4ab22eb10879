/* The files that a command writes. */
#ifndef QD_CLI_OUTPUTS_H
#define QD_CLI_OUTPUTS_H

#include "cli/command.h"

/* Finds what is wrong with the outputs before any work is done. Returns an exit status. */
int check_outputs(const request *asked);

bool is_standard_output(const char *path);

/* As qd_image_save(), but "-" is PNG on standard output. */
qd_status save_picture(qd_context *context, const char *path, const qd_image *picture);

/* Saves the picture that `get` takes from the job, unless `path` is NULL. */
qd_status save_result(qd_context *context, const char *path, qd_job *job,
                      qd_status (*get)(qd_job *, qd_image *));

#endif
