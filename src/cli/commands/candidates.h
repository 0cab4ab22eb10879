/* The files that a search looks through, and their distances from its query. */
#ifndef QD_CLI_COMMANDS_CANDIDATES_H
#define QD_CLI_COMMANDS_CANDIDATES_H

#include <limits.h>

#include "cli/commands/collection.h"

typedef enum origin {
    LISTED,    /* it is there now */
    UNCHECKED, /* it is saved, and all the files that were saved with it are gone */
    SAVED
} origin;

typedef struct candidate {
    char *name; /* that opens it from the current folder */
    float distance;

    char *key; /* the same for each way to write that name */
    origin origin;
    int order, operand;
    int64_t stamp[2];
} candidate;

/* All but `files` and `query` starts zeroed. */
typedef struct candidates {
    collection *files; /* describes those that are not saved */
    float query[QD_STRUCTURED_LENGTH];
    candidate *items;
    int count;
    int missing; /* the saved files that are no longer there */

    size_t room;                               /* for items */
    char folder[PATH_MAX], resolved[PATH_MAX]; /* of the latest name; most are in the same one */
} candidates;

/* Each operand is a file, a folder, or saved descriptors, which stand for what `index` was given.
 * It finds each file once, and at least one. */
qd_status find_candidates(candidates *self, const char *const *operands, int count);

void free_candidates(candidates *self);

#endif
