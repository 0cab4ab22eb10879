/* Saved descriptors. docs/search.md has the format. */
#ifndef QD_MEDIA_INDEXES_INDEX_FILE_H
#define QD_MEDIA_INDEXES_INDEX_FILE_H

#include "platform/output.h"

/* By its first bytes. */
bool qd_looks_like_index(const char *path);

/* As qd_index_save(), as a draft among `drafts`, unless that is NULL. */
qd_status qd_index_write(qd_context *context, qd_drafts *drafts, const char *path,
                         const qd_index *index);

/* The file's size and time as an index has them; -1 for each if they cannot be had. */
void qd_stamp_file(const char *path, int64_t stamp[2]);

#endif
