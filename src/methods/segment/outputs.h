/* Segmentation's results, in the form that callers see. */
#ifndef QD_METHODS_SEGMENT_OUTPUTS_H
#define QD_METHODS_SEGMENT_OUTPUTS_H

#include "methods/segment/segment.h"

/* Renumbering on the way out spares the back ends a pass. */
typedef struct qd_numbering {
    int count;                      /* of the classes that callers see */
    uint8_t labels[QD_MAX_CLASSES]; /* the lattice's, in their order */
    uint8_t numbers[QD_VOID + 1];   /* for each of the lattice's labels; QD_NO_LABEL if none */
} qd_numbering;

/* ---- outputs.c: the classes ----------------------------------------------------------------- */

qd_numbering qd_segmentation_numbering(const qd_segmentation *self);
qd_status qd_segmentation_paint(qd_job *job, qd_value *out);
qd_status qd_segmentation_labels(qd_job *job, qd_value *out);
const qd_texture *qd_segmentation_draw_labels(qd_job *job);
void qd_segmentation_model(qd_segmentation *self, qd_band_model *model);

/* The input's own values. Only the outputs in QD_SEGMENT_READERS may ask. */
qd_status qd_segmentation_input(qd_segmentation *self, qd_raster *input);

/* ---- maps.c: a number for each pixel -------------------------------------------------------- */

qd_status qd_segmentation_probabilities(qd_job *job, qd_value *out);
qd_status qd_segmentation_confidence(qd_job *job, qd_value *out);
qd_status qd_segmentation_field(qd_job *job, qd_value *out);
qd_status qd_segmentation_corrected(qd_job *job, qd_value *out);

/* ---- tables.c ------------------------------------------------------------------------------- */

extern const qd_column qd_class_columns[], qd_region_columns[];
qd_status qd_segmentation_class_table(qd_job *job, qd_value *out);
qd_status qd_segmentation_regions(qd_job *job, qd_value *out);

/* ---- review.c ------------------------------------------------------------------------------- */

/* How well the classes fit a sample of the pixels, each in its likeliest class, neighbours aside.
 */
typedef struct qd_fit {
    double cost;   /* the mean */
    double strays; /* the share that is far from every class */
} qd_fit;

qd_fit qd_segmentation_fit(const qd_segmentation *self);
void qd_segmentation_review(qd_job *job);

#endif
