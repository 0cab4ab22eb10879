/* The context, and how failures and notices reach the caller. */
#ifndef QD_CORE_CONTEXT_H
#define QD_CORE_CONTEXT_H

#include "quadrille.h"

#define QD_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#define QD_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

struct qd_context {
    qd_context_params params;
    struct qd_gl *gl;               /* NULL when the work goes to the CPU */
    qd_status failure;              /* of its creation: such a context runs no jobs */
    struct qd_drafts *drafts;       /* where a front end has its files wait, or NULL */
    const struct qd_levels *levels; /* of the whole frame, while it works on a part; or NULL */
    char cpu_name[48];
    char reason[128]; /* why the work is on this device, if a front end has chosen it */
    char error[4608]; /* room for the longest path and a sentence */
};

void qd_set_error(qd_context *context, const char *format, ...) QD_PRINTF(2, 3);
void qd_notice(qd_context *context, const char *format, ...) QD_PRINTF(2, 3);

/* Records the sentence and yields the status: `return qd_fail(...)`. */
#define qd_fail(context, status, ...) (qd_set_error(context, __VA_ARGS__), (qd_status)(status))
#define qd_out_of_memory(context) qd_fail(context, QD_ERROR_MEMORY, "out of memory")

/* Returns from the calling function unless the call succeeds. */
#define QD_TRY(call)                    \
    do {                                \
        const qd_status tried = (call); \
        if (tried != QD_OK)             \
            return tried;               \
    } while (0)

#endif
