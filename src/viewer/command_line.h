/* The shell commands that the viewer shows. Each is to be freed, and NULL when out of memory. */
#ifndef QD_VIEWER_COMMAND_LINE_H
#define QD_VIEWER_COMMAND_LINE_H

#include "viewer/settings.h"

typedef struct command_files {
    const char *input, *strokes, *output; /* the strokes may be NULL */
    int frame;                            /* of the input, or -1 for all of it */
    const char *second;                   /* of a pair, or NULL */
} command_files;

/* Writes the same as a job with those settings has in that output. */
char *command_to_write(const settings *chosen, const qd_port *port, const qd_context_params *device,
                       const reading_flags *loading, const command_files *files);

/* Opens the viewer on the input, with its strokes and the mode's switch. */
char *command_to_reopen(const settings *chosen, const command_files *files);

#endif
