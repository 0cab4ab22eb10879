/* A method's tables, as CSV. */
#ifndef QD_CLI_RUN_TABLE_H
#define QD_CLI_RUN_TABLE_H

#include <stdio.h>

#include <string.h>

#include "cli/run/media_source.h"

/* Whether it comes once for each band. */
static inline bool is_repeated(const qd_column *column)
{
    return column->name[strlen(column->name) - 1] == '_';
}

/* The rows for the source's latest frame, or for all of it, after the header if they are the first.
 * Frames are numbered as in their video. */
void write_table(const media_source *source, const qd_port *port, const qd_array *table,
                 FILE *stream);

#endif
