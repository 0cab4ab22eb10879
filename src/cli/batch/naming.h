/* Seeing that no two of a batch's files are one. */
#ifndef QD_CLI_BATCH_NAMING_H
#define QD_CLI_BATCH_NAMING_H

#include "cli/batch/plan.h"

/* Settles each item's name and length so that no two are alike, and sorts the items by them. */
void name_outputs(batch_plan *plan);

/* Refuses output folders that overlap each other or the inputs. */
qd_status check_overlaps(qd_context *context, const batch_plan *plan);

#endif
