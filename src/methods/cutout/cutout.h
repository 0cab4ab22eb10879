/* A cut-out job, as its inputs and its description share it. solvers/cut/ finds the mask, and
 * solvers/matting/ its soft edge. */
#ifndef QD_METHODS_CUTOUT_CUTOUT_H
#define QD_METHODS_CUTOUT_CUTOUT_H

#include "engine/job.h"
#include "solvers/cut/trimap.h"

enum { QD_CUTOUT_IMAGE, QD_CUTOUT_BOX, QD_CUTOUT_STROKES, QD_CUTOUT_PRIOR };

typedef struct qd_cutout_job {
    qd_job job;
    qd_cutout_params params; /* its pointers are valid only during creation */
    qd_frame photo;          /* in memory, and on the device */
    qd_box given_box, painted_box;
    qd_image strokes, prior;
    qd_image saliency;  /* once it has been needed */
    bool lacks_strokes; /* a picture of them was given, and had none */
    qd_hints hints;     /* which borrow those */
    qd_cut cut;
    qd_matte matte; /* of the current mask, once it has been needed */
} qd_cutout_job;

/* The description's `feed`. */
qd_status qd_cutout_feed(qd_job *job, const qd_value *inputs);

/* Replaces the strokes by those of a picture in memory, which may be NULL. */
qd_status qd_cutout_take_strokes(qd_cutout_job *self, const qd_image *painted);

/* Starts the cut from the hints as they are now. */
qd_status qd_cutout_begin(qd_cutout_job *self, bool same_prior);

void qd_cutout_report(qd_cutout_job *self);

#endif
