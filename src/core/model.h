/* Segmentation's classes, as the method and the model files both know them. */
#ifndef QD_CORE_MODEL_H
#define QD_CORE_MODEL_H

#include <stdbool.h>

#include "quadrille.h"

typedef double qd_square[QD_MAX_COMPONENTS][QD_MAX_COMPONENTS];

typedef struct qd_normal {
    double mean[QD_MAX_COMPONENTS]; /* 0 beyond the channels in use */
    qd_square covariance;
} qd_normal;

typedef struct qd_mixture {
    int channels, count;
    qd_normal classes[QD_MAX_CLASSES];
} qd_mixture;

/* A channel is the sum of the bands, each times its weight. */
typedef struct qd_band_weights {
    int bands; /* 0 if there is none, and the channels are the bands */
    double weights[QD_MAX_COMPONENTS][QD_MAX_BANDS];
} qd_band_weights;

struct qd_band_model {
    qd_mixture mixture;
    bool in_own_units; /* otherwise it is a qd_model, on the 0-255 scale */
    qd_band_weights projection;
    bool has_numbers; /* for its classes' labels, other than their places */
    uint8_t numbers[QD_MAX_CLASSES];
};

static inline int qd_class_number(const qd_band_model *model, int place)
{
    return model->has_numbers ? model->numbers[place] : place;
}

static inline int qd_model_bands(const qd_band_model *model)
{
    return model->projection.bands > 0 ? model->projection.bands : model->mixture.channels;
}

/* The lower triangle L with L L' = the class's covariance. False unless it is positive definite. */
bool qd_class_factor(const qd_normal *gaussian, int channels, qd_square lower);

/* For values that are `gain` times the old ones, plus `shift`. */
void qd_mixture_rescale(qd_mixture *mixture, double gain, double shift);

qd_status qd_check_model(qd_context *context, const qd_band_model *model);

/* An empty one, for qd_band_model_destroy(). */
qd_status qd_band_model_new(qd_context *context, qd_band_model **model);

/* These check the model. A new one needs destroying even after a failure. */
qd_status qd_model_widen(qd_context *context, const qd_model *narrow, qd_band_model **model);
qd_status qd_model_narrow(qd_context *context, const qd_band_model *model, qd_model *narrow);

/* From an array of QD_KIND_MODEL. It does not check the classes. */
qd_status qd_mixture_from_array(qd_context *context, const qd_array *array, qd_mixture *mixture);

#endif
