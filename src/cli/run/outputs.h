/* The files that a command writes. */
#ifndef QD_CLI_RUN_OUTPUTS_H
#define QD_CLI_RUN_OUTPUTS_H

#include "cli/args/command.h"

/* Finds what is wrong with the outputs before any work is done. */
qd_status check_outputs(qd_context *context, const request *asked);

/* Refuses any output that is this input. */
qd_status check_not_replaced(qd_context *context, const request *asked, const char *input);

/* That a file or a report is asked for, if the command needs one. */
qd_status check_has_output(qd_context *context, const request *asked);

/* Whether that option was given, and is an output. */
bool is_output(const request *asked, int index);

bool is_standard_output(const char *path);

/* Whether that option was given, and is to be a picture or a video. */
bool is_pictorial(const request *asked, int index);

/* Whether it has values for each pixel: it is pictorial, or has bands. */
bool is_raster(const request *asked, int index);

/* Whether each of those has a name that a volume can go to. */
qd_status check_volume_outputs(qd_context *context, const request *asked);

#endif
