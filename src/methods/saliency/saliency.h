/* One run of saliency. */
#ifndef QD_METHODS_SALIENCY_SALIENCY_H
#define QD_METHODS_SALIENCY_SALIENCY_H

#include "engine/job.h"
#include "methods/saliency/steps.h"
#include "solvers/matting/matting.h"

typedef struct qd_saliency_job {
    qd_job job;
    qd_saliency_params params;
    qd_slic slic;
    qd_knn_graph graph;
    const qd_saliency_steps *steps;
    void *backend;
    qd_matte matte; /* of the current iteration, once it has been needed */
} qd_saliency_job;

/* Everything before the first iteration. False when out of memory. Needs ending either way. */
bool qd_saliency_job_begin(qd_saliency_job *self);
void qd_saliency_job_end(qd_saliency_job *self);

void qd_saliency_job_step(qd_saliency_job *self);

/* The default map as floats, on the device of another method's job, which has been entered. */
qd_status qd_saliency_beside(qd_job *other, const qd_frame *image, qd_image *map);

/* How the parameters have the map painted. */
static inline qd_painting qd_saliency_job_painting(const qd_saliency_job *self)
{
    return (qd_painting){false, self->params.projection, (float)self->params.sharpness};
}

#endif
