/* The job: what every method shares. job.c creates and steps it, feed.c chooses its device and
 * gives it inputs, and output.c takes its outputs. */
#ifndef QD_ENGINE_JOB_H
#define QD_ENGINE_JOB_H

#include "engine/description.h"
#include "engine/nodata.h"

/* When several devices share a video. */
typedef enum qd_role { QD_ROLE_WHOLE, QD_ROLE_SHARE, QD_ROLE_FINISH } qd_role;

struct qd_job {
    const qd_description *description;
    qd_context *context;
    qd_gl *gl;          /* NULL on the CPU */
    qd_context *second; /* of qd_job_share_channels(), or NULL */
    qd_report report;
    qd_role role;
    int feeds;         /* that it has taken; during a feed, those before */
    int width, height; /* of the first input */
    int depth;         /* likewise; 0 unless it is a volume */
    qd_frame input;    /* the first input, if the method keeps it */
    qd_nodata nodata;  /* of the first input */
    qd_frame result;   /* for the method to fill, if it has one */

    /* The rest is the engine's. */
    qd_status failure;
    void *params;     /* as they were given */
    uint64_t named;   /* a bit for each that was set by name */
    unsigned forgone; /* a bit for each output that will not be asked for */
    bool has_device;
    bool is_one_call; /* its inputs outlive it, and it need not keep its outputs */
    int expected_feeds;
    int input_count; /* of the feed that it started afresh with */
    char reason[QD_REASON_SIZE];
    qd_stopwatch clock;
    int outer_threads;
    qd_gl_buffer upload;
    qd_levels levels; /* that hold all the frames that it compares */
    qd_frame first;   /* of those, in case the CPU has to take over at the second */
    int first_port;
};

/* ---- For a method's functions --------------------------------------------------------------- */

/* For a step that can fail on the CPU. A failure ends the job for good. */
void qd_job_check_step(qd_job *job, qd_status status);

/* A failure is about the first input, unless it is passed through this. */
qd_status qd_job_about_input(qd_job *job, int input, qd_status status);

/* Whether that parameter was set by name. */
bool qd_job_has_setting(const qd_job *job, const char *name);

static inline bool qd_job_may_ask(const qd_job *job, int output)
{
    return !(job->forgone >> output & 1);
}

/* For an input that is an array, which the engine cannot tell the size of. */
void qd_job_set_extent(qd_job *job, qd_extent extent, bool is_volume);

/* The status of a step that returns false when out of memory. */
static inline qd_status qd_job_done(qd_job *job, bool had_memory)
{
    return had_memory ? QD_OK : qd_out_of_memory(job->context);
}

/* If the method compares frames, refuses one that is not of the first one's size. */
qd_status qd_check_frame_size(const qd_description *description, qd_context *context,
                              const qd_image *frame, int width, int height);

/* Has the method clear its state, and zeroes that. */
void qd_job_clear(qd_job *job);

/* ---- For a method's typed calls ------------------------------------------------------------- */

/* As qd_job_create(), from the method's own struct, which may be shorter than ours or NULL. */
qd_status qd_job_new(qd_context *context, const qd_description *description, const void *params,
                     qd_job **job);

/* Has a new job work on the device of another. */
void qd_job_join(qd_job *job, const qd_job *other);

/* Feeds a new job those inputs that have data, and destroys it if that fails. */
qd_status qd_job_start(qd_job **job, const qd_input *inputs, int count);

/* Creates and feeds a job whose inputs outlive it, which spares copies. */
qd_status qd_job_once(qd_context *context, const qd_description *description, const void *params,
                      const qd_input *inputs, int count, qd_job **job);

/* A whole call of a method that does not iterate, whose first output goes into `frame` or, if that
 * is NULL, into `image`. */
qd_status qd_job_apply(qd_context *context, const qd_description *description, const void *params,
                       const qd_input *inputs, int count, qd_image *image, qd_frame *frame);

/* The rest of a call that does it all, given how starting the job went: runs it, takes its first
 * two outputs as images, and destroys it. Either may be NULL; both are left empty on failure. */
qd_status qd_job_complete(qd_job *job, qd_status started, qd_progress_fn progress, void *user,
                          qd_image *first, qd_image *second);

/* Refuses a job that is NULL, failed or of another method, and a place for the result that is NULL.
 * `description` may be NULL, for any. */
qd_status qd_job_check(const qd_job *job, const qd_description *description, const void *result);

/* All of a job's work is between these two. Entering checks the same, and that it has been fed;
 * leave only if it succeeded. Leaving returns the engine's failure if it has one, and `status`
 * otherwise. */
qd_status qd_job_enter(qd_job *job, const qd_description *description, const void *result);
qd_status qd_job_leave(qd_job *job, qd_status status);

/* As qd_job_enter(), without the checks. */
void qd_job_resume(qd_job *job);

/* After entering, these two add to the report's seconds. */
void qd_job_start_clock(qd_job *job);
void qd_job_stop_clock(qd_job *job);

/* The output of that number, as an image or an array. */
qd_status qd_job_image(qd_job *job, const qd_description *description, int output, qd_image *image);
qd_status qd_job_array(qd_job *job, const qd_description *description, int output, qd_array *array);

/* The name of a texture that `draw` makes and the job keeps, for a caller who has the context. */
qd_status qd_job_texture(qd_job *job, const qd_description *description,
                         const qd_texture *(*draw)(qd_job *job), unsigned *texture);

#endif
