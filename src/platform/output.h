/* Writing files so that they appear whole or not at all. */
#ifndef QD_PLATFORM_OUTPUT_H
#define QD_PLATFORM_OUTPUT_H

#include <limits.h>
#include <stdatomic.h>

#include "platform/input.h"

enum { QD_MAX_DRAFTS = 12, QD_DRAFT_NAME = PATH_MAX + 64 };

/* Files that are written beside their places, and wait to be renamed. It starts zeroed. With
 * one, a command's outputs can appear together. */
typedef struct qd_drafts {
    struct {
        char beside[QD_DRAFT_NAME], place[PATH_MAX];
        int lock; /* a descriptor that marks one with a fixed name as alive, or -1 */
    } files[QD_MAX_DRAFTS];
    atomic_int count;
    /* Then a file's draft always has the same name, so that one which a killed process left can be
     * found again. */
    bool has_fixed_names;
} qd_drafts;

/* The name of the draft that is to become `path`, or NULL. */
const char *qd_draft_of(const qd_drafts *drafts, const char *path);

/* Renames them all. */
qd_status qd_drafts_publish(qd_context *context, qd_drafts *drafts);

/* Removes them all. A signal handler may call this. */
void qd_drafts_discard(qd_drafts *drafts);

/* Removes the draft of `path` that has the fixed name, unless its writer is alive. */
void qd_draft_forget(const char *path);

/* Opens a draft of `path`; or the thing itself, if it is a pipe, a device or a standard stream. */
qd_status qd_draft_open(qd_context *context, qd_drafts *drafts, const char *path, FILE **stream);

/* Closes it, and reports any write that failed. */
qd_status qd_draft_close(qd_context *context, const char *path, FILE *stream);

/* Need not check its writes: the stream's error flag is checked afterwards. */
typedef qd_status (*qd_write_fn)(qd_context *context, FILE *stream, const void *content);

/* Writes a draft among `drafts`; or, if that is NULL, publishes it at once. */
qd_status qd_write_file(qd_context *context, qd_drafts *drafts, const char *path, qd_write_fn write,
                        const void *content);

/* Always publishes, but never over an existing file: to STEM.EXT, or else STEM-2.EXT, and so on.
 * `path` has room for PATH_MAX bytes, and receives the name on success. */
qd_status qd_write_new_file(qd_context *context, qd_drafts *drafts, const char *stem,
                            const char *extension, qd_write_fn write, const void *content,
                            char *path);

/* A qd_write_fn for a qd_bytes. */
qd_status qd_write_bytes(qd_context *context, FILE *stream, const void *bytes);

/* Fails as qd_write_file() would for want of a folder or a permission, but writes nothing. */
qd_status qd_check_writable(qd_context *context, qd_drafts *drafts, const char *path);

#endif
