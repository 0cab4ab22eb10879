/* The job on show, and the record of how it went. */
#ifndef QD_VIEWER_RUN_H
#define QD_VIEWER_RUN_H

#include "viewer/camera.h"
#include "viewer/settings.h"
#include "viewer/slicer.h"

enum { MAX_SAMPLES = 512 };

typedef struct energy_sample {
    int iteration;
    double energy;
    double bound; /* below it; -infinity until there is one */
    const char *stage;
} energy_sample;

/* What a job starts from. */
typedef struct inputs {
    const qd_image *image;
    const qd_image *strokes;  /* an RGBA layer, for a mode that paints */
    const qd_image *previous; /* the last result on this image, or NULL */
    int view;
    const qd_metadata *metadata; /* of the image or the array; or NULL */
    const qd_array *array;       /* in place of the image; or NULL */
    box bounds; /* the cut-out's box in the image's pixels, if the strokes lack it; or empty */
    qd_context *elsewhere;  /* computes in place of the context that shows the result; or NULL */
    const qd_image *second; /* for a mode that takes a pair */
} inputs;

/* A job's current result, ready to draw. */
typedef struct result {
    look look;
    unsigned texture;              /* or 0 */
    qd_image shape;                /* of the texture */
    qd_array model, points, graph; /* each may be empty */
    qd_array whole;                /* that the texture is a slice of; likewise */
    int slice_serial;
} result;

/* Starts zeroed. */
typedef struct run {
    qd_job *job; /* NULL after a failure, or with no strokes to start from */
    qd_job *points_job;
    qd_frame *frame;   /* holds the texture on show */
    settings settings; /* the job's */
    qd_report report;  /* as of the latest step */
    bool is_on_array, is_elsewhere;
    bool is_warm;        /* it started from an earlier result */
    double step_seconds; /* of the latest iterations */
    energy_sample samples[MAX_SAMPLES];
    int sample_count;
    bool awaits_finals;         /* in a mode that defers them */
    qd_image finals[MAX_VIEWS]; /* once they have come, each at the first view that has it */
    result shown;
    const mode_view *shown_view; /* NULL if `shown` is out of date */
} run;

/* Needs ending even after a failure. */
qd_status run_start(run *self, qd_context *context, const inputs *given, const settings *chosen);

/* Feeds the job again. The result on show stays until the next iteration. */
qd_status run_feed(run *self, const inputs *given);

/* Feeds a video's next frame, and runs to the end unless that takes more than `seconds`. */
qd_status run_next_frame(run *self, const qd_image *frame, double seconds);

void run_end(run *self);
bool run_is_going(const run *self);

/* Iterates at least once, and on for up to `seconds`, but not so far that the eye misses it. */
qd_status run_advance(run *self, double seconds);

/* Takes the images over. */
void run_take_finals(run *self, qd_image finals[MAX_VIEWS]);

/* Brings `shown` up to date. */
qd_status run_present(run *self, int view);

/* After that, for a run on an array. `serial` is above 0, and changes with the slice. */
qd_status run_present_slice(run *self, qd_context *context, const slicer *volume, int serial);

#endif
