/* A method's further inputs, read from their files by their kinds. */
#ifndef QD_CLI_RUN_INPUTS_H
#define QD_CLI_RUN_INPUTS_H

#include "cli/run/media_source.h"

/* It starts zeroed. The list keeps its first place for the frame, unless the first input is an
 * array. */
typedef struct input_files {
    qd_input list[1 + MAX_OPTIONS];
    int count; /* beside that one */
    struct {
        const char *path;
        qd_image image;
        qd_array array;
        qd_band_model *model;
    } files[1 + MAX_OPTIONS];
} input_files;

/* Call it after the source's first frame, if it has frames: --crop applies to the pictures of that
 * size too. */
qd_status inputs_load(input_files *self, media_source *source);

/* Whether there is a picture's model for fewer bands than the first input, an array, has. */
bool inputs_have_narrower_model(const input_files *self);

/* Feeds the list, for the source's latest frame. Points go with the first frame only. */
qd_status inputs_feed(const input_files *self, const media_source *source, qd_job *job);

/* After the source's last frame: refuses a point that was to start later. */
qd_status inputs_check_end(const media_source *source);

/* Keeps their paths. */
void inputs_free(input_files *self);

/* The file of the input of that name, or NULL. */
const char *inputs_path(const input_files *self, const request *asked, const char *name);

#endif
