/* The picture being worked on. */
#ifndef QD_VIEWER_SOURCE_H
#define QD_VIEWER_SOURCE_H

#include "core/context.h"
#include "core/image.h"
#include "core/levels.h"
#include "viewer/slicer.h"

/* How the user asked for files to be read. */
typedef struct reading_flags {
    qd_load_params params;
    const double *spacing; /* as in viewer_options */
} reading_flags;

typedef struct source {
    const char *path; /* the caller's; NULL for the built-in sample */
    qd_image image;
    slicer volume; /* that the image is a slice of; or empty */
    reading_flags loading;
    qd_metadata *metadata; /* or NULL */
    qd_decoder *decoder;   /* NULL for a picture */
    int frame;
    bool has_ended;
    /* A large image is worked on at every `step`-th pixel, which keeps each iteration short. */
    int step;
    qd_image reduced; /* empty if `step` is 1 */
    bool keeps_lines; /* then that has the darkest pixel of each block, and not the middle one */
    /* What is shown as black and as white, on a 0-1 scale. */
    qd_levels levels;
} source;

/* Leaves `loaded` empty on failure. */
qd_status source_load(qd_context *context, const char *path, reading_flags loading, source *loaded);
void source_free(source *self);

/* Moves to a video's next frame. At its end, or after a failure, the image stays. */
qd_status source_advance(source *self);

/* Makes the image anew, after the slicer has moved. */
qd_status source_reslice(qd_context *context, source *self);

/* Makes the preview anew, if that limit needs another step, or `keeps_lines` has changed. */
qd_status source_reduce(qd_context *context, int most_pixels, bool keeps_lines, source *self);
const qd_image *source_preview(const source *self);

/* Without its folder. */
const char *source_name(const source *self);

#endif
