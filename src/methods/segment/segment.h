/* A segmentation job, as the files of its algorithm, inputs and outputs share it. */
#ifndef QD_METHODS_SEGMENT_SEGMENT_H
#define QD_METHODS_SEGMENT_SEGMENT_H

#include "engine/job.h"
#include "methods/segment/regroup.h"
#include "methods/segment/reseed.h"
#include "methods/segment/shading.h"
#include "methods/segment/start.h"
#include "methods/segment/steps.h"
#include "solvers/potts/potts.h"

/* In the order in which they run. Those from the resplit on are trials. */
typedef enum qd_stage {
    QD_STAGE_KMEANS,
    QD_STAGE_ICE,
    QD_STAGE_RESPLIT,
    QD_STAGE_REGROUP,
    QD_STAGE_RESEED,
    QD_STAGE_SOLVER /* which has stages of its own */
} qd_stage;

enum {
    QD_SEGMENT_IMAGE,
    QD_SEGMENT_MODEL,
    QD_SEGMENT_START,
    QD_SEGMENT_MASK,
    QD_SEGMENT_PRIOR,
    QD_SEGMENT_SPACING,
    QD_SEGMENT_NODATA
};

enum {
    QD_SEGMENT_PAINTED,
    QD_SEGMENT_LABELS,
    QD_SEGMENT_SAVED_MODEL,
    QD_SEGMENT_CLASS_COUNT,
    QD_SEGMENT_PROBABILITIES,
    QD_SEGMENT_CONFIDENCE,
    QD_SEGMENT_CLASS_TABLE,
    QD_SEGMENT_REGIONS,
    QD_SEGMENT_FIELD,
    QD_SEGMENT_CORRECTED,
    /* A bit for each of the outputs that read the input again. */
    QD_SEGMENT_READERS =
        1 << QD_SEGMENT_CLASS_TABLE | 1 << QD_SEGMENT_REGIONS | 1 << QD_SEGMENT_CORRECTED
};

typedef struct qd_class_origin {
    bool is_given;
    double cost; /* of a pixel, on the frame that the classes were estimated from */
} qd_class_origin;

/* ICE from other classes, and what to go back to if it does not pay. */
typedef struct qd_trial {
    qd_reseed start;
    qd_classes before;
    qd_gain gain_before;
    double energy; /* to be beaten */
    bool has_paid;
    qd_move move;    /* of a regrouping */
    int regroupings; /* so far */
} qd_trial;

typedef struct qd_segmentation {
    qd_job job;
    qd_segment_params params; /* its pointers are not used: the inputs take their place */
    bool model_given, start_given;
    qd_band_model model; /* as it was given */
    qd_start start;
    bool prior_is_odd; /* it looks like probabilities */
    /* In a video: whether it goes on from the last frame, and how its classes came about. */
    bool follows;
    qd_class_origin origin;
    struct qd_segmentation *predecessor; /* another job to go on from, during the first feed */

    bool is_picture; /* and not an array in its own values */
    qd_raster input; /* with data only if an output reads it again */
    qd_array input_copy;
    double nodata, sides[3];
    int outliers;   /* how many were clipped */
    qd_frame alpha; /* the input's in its last channel, or empty */

    qd_pixels pixels;
    qd_shading shading;
    qd_mosaic mosaic;
    qd_lattice *estimated;         /* that of the pixels, or of the mosaic while it is in use */
    const qd_segment_steps *steps; /* NULL until the device has the pixels */
    qd_potts solver;
    qd_random random;
    qd_noise noise;

    qd_classes classes;
    double level_steps[QD_MAX_COMPONENTS];
    /* These two are worked out only when something needs them. */
    bool covariances_stale;
    bool labels_stale; /* behind the classes of the mosaic */
    qd_trial trial;

    int lengths[QD_STAGE_SOLVER]; /* the most iterations of each; 0 leaves it out */
    qd_stage stage;
    int iteration; /* within the stage */
} qd_segmentation;

extern const qd_description qd_segment_description;

static inline bool qd_counts_classes(const qd_segmentation *self)
{
    return self->params.classes == QD_AUTO;
}

/* Whether they come from a model or from strokes, and not from all the pixels. */
static inline bool qd_has_fixed_classes(const qd_segmentation *self)
{
    return self->model_given || self->start.strokes;
}

/* ---- calls.c -------------------------------------------------------------------------------- */

/* As qd_segment_create(), on the device of another job unless that is NULL, and with no output that
 * reads the input again. */
qd_status qd_segment_beside(qd_context *context, const qd_job *other, const qd_image *image,
                            const qd_segment_params *params, qd_job **job);

/* ---- inputs.c and plan.c -------------------------------------------------------------------- */

/* The description's `feed`. */
qd_status qd_segmentation_feed(qd_job *job, const qd_value *inputs);

/* Chooses the first classes and the stages. The pixels exist, and are not on the device yet. */
qd_status qd_segmentation_plan(qd_segmentation *self);

/* Brings the pixels to the device, and begins. */
qd_status qd_segmentation_open(qd_segmentation *self, const qd_segment_steps *steps);

/* ---- segment.c ------------------------------------------------------------------------------ */

/* Gives the pixels their first labels, or the classes their first estimate. */
void qd_segmentation_begin(qd_segmentation *self);

void qd_segmentation_step(qd_segmentation *self);

/* Of the lattice that is estimated on: ICM at temperature 0, and otherwise the Gibbs sampler. */
void qd_segmentation_sweep(qd_segmentation *self, double beta, double temperature);

/* One iteration. Returns whether it has converged. */
bool qd_segmentation_ice(qd_segmentation *self);

double qd_segmentation_energy(qd_segmentation *self, qd_lattice *lattice);

/* The lattice of the pixels, with the current labels. */
qd_lattice *qd_segmentation_lattice(qd_segmentation *self);

/* Makes the current classes that lattice's costs, and returns it. */
qd_lattice *qd_segmentation_costs(qd_segmentation *self, qd_lattice *lattice);

/* Before looking at the covariances. */
void qd_segmentation_refresh_covariances(qd_segmentation *self);

/* ---- trials.c ------------------------------------------------------------------------------- */

/* Whether there are classes to try in that stage. */
bool qd_trial_prepare(qd_segmentation *self, qd_stage stage);

/* One iteration. Returns whether it has converged. */
bool qd_trial_iterate(qd_segmentation *self);

/* After the last one: whether the stage may have more to try. */
bool qd_trial_looks_again(const qd_segmentation *self);

#endif
