/* The record of what batches have finished. It is kept in the user's cache, so that an output
 * folder holds nothing but results. */
#ifndef QD_CLI_BATCH_LEDGER_H
#define QD_CLI_BATCH_LEDGER_H

#include "cli/batch/plan.h"

typedef struct ledger {
    const batch_plan *plan;
    uint64_t settings; /* a hash of all that decides a result, but the input */
    uint64_t *marks;   /* of the finished files, sorted */
    size_t count;
    int file; /* to add to, or -1 */
} ledger;

/* Waits for any other run of the same batch and shard, workers included. If no record can be kept,
 * it says so and goes on. */
void ledger_open(ledger *self, qd_context *context, const batch_plan *plan, const char *shard);
void ledger_close(ledger *self);

/* Whether the file's outputs are still as a run with these settings left them, and it is too. */
bool ledger_has(const ledger *self, const batch_item *item);

/* A hash of the input as it is now. Take it before the work, in case it changes meanwhile. */
uint64_t ledger_stamp(const ledger *self, const batch_item *item);
void ledger_add(const ledger *self, const batch_item *item, uint64_t stamp);

#endif
