/* Short forms of the segmentation calls, which fail the test if the call fails. */
#ifndef TESTS_SEGMENTING_H
#define TESTS_SEGMENTING_H

#include "support/check.h"
#include "support/scenes.h"

static inline qd_segment_params preset(qd_preset which)
{
    qd_segment_params params;
    qd_segment_defaults(&params, sizeof params, which);
    return params;
}

static inline qd_job *start_job(const qd_image *image, const qd_segment_params *params)
{
    qd_job *job;
    assert_ok(qd_segment_create(context, image, params, &job));
    return job;
}

static inline qd_job *finished_job(const qd_image *image, const qd_segment_params *params)
{
    qd_job *job = start_job(image, params);
    assert_ok(qd_job_run(job, NULL, NULL));
    return job;
}

static inline qd_image labels_of(qd_job *job)
{
    qd_image labels;
    assert_ok(qd_segment_labels(job, &labels));
    return labels;
}

static inline qd_model model_of(qd_job *job)
{
    qd_model model;
    assert_ok(qd_segment_model(job, &model));
    return model;
}

static inline double energy_of(qd_job *job)
{
    double energy;
    assert_ok(qd_job_energy(job, &energy));
    return energy;
}

static inline qd_image segment_labels(const qd_image *image, const qd_segment_params *params)
{
    qd_image labels;
    assert_ok(qd_segment(context, image, params, NULL, NULL, NULL, &labels));
    return labels;
}

/* How far segmenting the image agrees with `expected`. */
static inline double agreement_with(const qd_image *image, const qd_segment_params *params,
                                    const qd_image *expected)
{
    qd_image labels = segment_labels(image, params);
    const double share = agreement(&labels, expected);
    qd_image_free(&labels);
    return share;
}

#endif
