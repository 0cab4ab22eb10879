/* The frames of a command's first input. A picture is a video of one frame, and with
 * --frames a TIFF's pages are a video too. Volumes and bands are one array, and have no frames. */
#ifndef QD_CLI_RUN_MEDIA_SOURCE_H
#define QD_CLI_RUN_MEDIA_SOURCE_H

#include "cli/run/messages.h"
#include "media/pictures/picture.h"

enum { PAGES_A_SECOND = 25 };

typedef struct media_source {
    qd_context *context;
    const request *asked;
    bool is_array;
    qd_decoder *decoder; /* NULL for a picture */
    int pages;           /* that are to be read as frames; or 0 */
    qd_page_list page_list;
    qd_metadata *metadata; /* of the latest frame, as the flags leave it; NULL before the first */
    bool is_moving;        /* a video, of which more is wanted than makes one picture */
    int count;             /* of the frames so far */
    qd_image whole;        /* the size of the latest, before --crop */
    int width, height;     /* and after */
    int depth;             /* 0 unless it is a volume */
    progress_bar bar;
} media_source;

/* Needs closing even after a failure. */
qd_status media_open(media_source *self, qd_context *context, const request *asked);
void media_close(media_source *self);

/* The next frame, cropped; or an empty one at the end. */
qd_status media_next(media_source *self, qd_image *frame);

/* The whole of a source that is an array, cropped. It is to be freed even after a failure. */
qd_status media_load_array(media_source *self, qd_array *array);

/* Makes a TIFF that was read as an array only for its extra channels a picture after all, and gives
 * that. For any other source the picture stays empty. */
qd_status media_drop_bands(media_source *self, qd_image *picture);

/* As the flags say. */
qd_load_params media_load_params(const media_source *self);

/* Replaces an image by the part that --crop names. */
qd_status media_crop(const media_source *self, qd_image *image);

/* The latest frame's file. */
const char *media_path(const media_source *self);

/* In seconds; NaN for a picture. */
double media_time(const media_source *self, int frame);

/* About how many frames it has; a live stream has any number. */
int media_length(const media_source *self);

#endif
