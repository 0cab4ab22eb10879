/* Saving in the background. Each result is computed afresh, at full resolution, on the device that
 * the command would choose. So the two give the same pixels, whatever the window runs on. */
#ifndef QD_VIEWER_SAVER_H
#define QD_VIEWER_SAVER_H

#include "viewer/drawing.h"
#include "viewer/strokes.h"
#include "viewer/viewer.h"

typedef struct saver saver;

typedef struct saved {
    qd_status status;
    bool lost_strokes; /* they were not written, and count as unsaved again */
    /* What follows the word "saved", and leads to the command; or the error. */
    char text[2 * PATH_MAX + 128];
    const char *command; /* or NULL */
} saved;

/* What is on show. */
typedef struct save_request {
    const source *picture;
    strokes *painted; /* must outlive the saver */
    const settings *chosen;
    int view;
    const uint32_t *backdrop; /* the colour behind a cut-out, or NULL */
    const source *second;     /* of a pair; it may be empty */
} save_request;

/* NULL when out of memory. */
saver *saver_create(const qd_context_params *device, qd_drafts *drafts);
/* Abandons what is not finished. */
void saver_destroy(saver *self);

/* Each copies what it needs and queues it. From then on, the strokes count as saved. `input` is the
 * picture's path, or NULL for the sample. */
qd_status saver_add(saver *self, qd_context *context, const save_request *asked);
qd_status saver_add_strokes(saver *self, qd_context *context, const char *input,
                            const settings *chosen, strokes *painted);

/* Keeps the queue moving. True if a save has ended; `outcome` is valid until the next call. */
bool saver_poll(saver *self, saved *outcome);

bool saver_is_busy(const saver *self);
double saver_fraction(const saver *self);

/* Gives up the results that are queued. Their strokes are still written. */
void saver_cancel(saver *self);

#endif
