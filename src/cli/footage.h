/* A command's first input and its pictorial outputs, whether they are pictures or videos. A picture
 * is footage of one frame. */
#ifndef QD_CLI_FOOTAGE_H
#define QD_CLI_FOOTAGE_H

#include "cli/command.h"
#include "cli/messages.h"

typedef struct footage {
    qd_context *context;
    const request *asked;
    qd_decoder *decoder; /* NULL for a picture */
    bool is_moving;      /* a video, of which more is wanted than makes one picture */
    int count;           /* of the frames so far */
    progress_bar bar;
    qd_encoder *encoders[MAX_OPTIONS];
} footage;

/* Needs closing even after a failure. */
qd_status footage_open(footage *self, qd_context *context, const request *asked);
void footage_close(footage *self);

/* The next frame, cropped; or an empty one at the end. The first settles the device. */
qd_status footage_next(footage *self, qd_image *frame);

/* The latest frame's number in its video, and its file. */
int footage_number(const footage *self);
const char *footage_name(const footage *self);

/* Whether that would not wait. */
bool footage_is_ready(const footage *self);

/* Writes a picture, or a video's next frame, to the file of that option. Takes the image over. */
qd_status footage_put(footage *self, int index, qd_image *picture);

/* Waits until the videos are whole. */
qd_status footage_finish(footage *self);

#endif
