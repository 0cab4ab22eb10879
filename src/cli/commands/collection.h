/* Describing files, for index and search. */
#ifndef QD_CLI_COMMANDS_COLLECTION_H
#define QD_CLI_COMMANDS_COLLECTION_H

#include <stdatomic.h>

#include "cli/args/command.h"

typedef struct collection {
    qd_context *context;
    const request *asked;
    json_t *report; /* gets the device of the first file */
    bool has_structure;
    /* Refuses a file before it is read, or is NULL. Any thread may call it. */
    qd_status (*check)(qd_context *context, const request *asked, const char *path);

    qd_index index; /* of the files that could be read; the caller frees it */
    int failed;
    double seconds;
    atomic_bool is_on_cpu; /* as the first file shows; then each thread describes its own */
} collection;

/* Fills in the index, which must be empty. A file that cannot be read is named and left out. */
qd_status describe_files(collection *self, const qd_names *files);

/* One file that is not for the index. Without structure, the descriptor ends in zeros. */
qd_status describe_file(collection *self, const char *path, float descriptor[QD_STRUCTURED_LENGTH]);

/* Adds `seconds` and `failed`, and so many `items`. */
void report_collection(const collection *self, int items);

#endif
