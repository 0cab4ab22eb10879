/* The one description of a method. Its command, help, batches, calibration, viewer mode and generic
 * tests all follow from it. */
#ifndef QD_ENGINE_DESCRIPTION_H
#define QD_ENGINE_DESCRIPTION_H

#include <stddef.h>

#include "core/params.h"
#include "engine/value.h"

enum { QD_MAX_PORTS = 12 };

/* Where a method finds an image when its job is on OpenGL. On the CPU it is always in memory. */
typedef enum qd_side {
    QD_IN_TEXTURE,
    QD_IN_MEMORY, /* since the CPU has a part in the method on any device */
    QD_AS_GIVEN   /* on whichever side the caller has it */
} qd_side;

typedef struct qd_input_port {
    qd_port port;
    qd_side side;
} qd_input_port;

typedef struct qd_output_port {
    qd_port port;
    /* Fills in the frame, on either side and perhaps borrowed, or the array. NULL gives the job's
     * `result`. */
    qd_status (*make)(qd_job *job, qd_value *out);
    bool is_timed; /* making it is part of the method, and adds to the report's seconds */
} qd_output_port;

enum { QD_WHOLE_FRAMES = -1 };

/* How several devices share a video: each has a job, for a strip of each frame or for whole ones.
 */
typedef struct qd_sharing {
    /* How many rows above and below a pixel its result depends on, or QD_WHOLE_FRAMES. A method
     * that compares whole frames may then depend on the one before, and no more. */
    int (*reach)(const void *params, const qd_value *inputs);
    int output;         /* that the shares give */
    bool has_last_step; /* one job is then fed that output, whole, in the role QD_ROLE_FINISH */
} qd_sharing;

/* The functions run inside the job's OpenGL context, and the engine's failures are picked up. */
typedef struct qd_description {
    qd_method method;
    qd_param_table table;
    qd_input_port inputs[QD_MAX_PORTS]; /* the first is the one that qd_job_feed() gives */
    qd_output_port outputs[QD_MAX_PORTS];
    size_t job_size, params_offset; /* see QD_JOB_STRUCT() */

    /* Takes the inputs, on job->gl or, if that is NULL, on the CPU. They last only until it
     * returns. A method that compares frames refuses one before it changes anything. */
    qd_status (*feed)(qd_job *job, const qd_value *inputs);
    /* Frees what the feeds left, however far they got, before the engine zeroes it; or NULL. Unless
     * the method compares frames, follows this one or reuses work, that happens before each feed.
     */
    void (*clear)(qd_job *job);

    /* Each of these may be NULL. `step` does one iteration, which is counted already, and updates
     * the rest of the report. */
    void (*step)(qd_job *job);
    double (*energy)(qd_job *job);
    void (*review)(qd_job *job);
    void (*seek)(qd_job *job, double at); /* see qd_job_seek() */
    /* The cost of a pixel, as a multiple of that in the method's trial in calibration. */
    double (*cost)(const void *params, const qd_value *inputs);

    bool follows_frames;       /* it can go on from the last frame, if the input says so */
    bool reuses_work;          /* of the last feed, which leaves no trace in the result */
    bool keeps_input;          /* its outputs need the job's `input` */
    bool finds_steps;          /* so no-data stays opaque for it, or its border would be one */
    bool shares_channels;      /* with the job's `second` device */
    const char *calibrated_as; /* if not by its own name */
    qd_sharing sharing;
} qd_description;

/* A method's own struct begins with a qd_job, and has its parameters in `params`. */
#define QD_JOB_STRUCT(type) .job_size = sizeof(type), .params_offset = offsetof(type, params)

static inline const qd_description *qd_description_of(const qd_method *method)
{
    return (const qd_description *)method;
}

static inline const char *qd_calibration_name(const qd_description *description)
{
    return description->calibrated_as ? description->calibrated_as : description->method.name;
}

/* -1 if there is none of that name. */
int qd_input_index(const qd_method *method, const char *name);

#endif
