/* The steps of nodata.c on each back end. */
#ifndef QD_ENGINE_NODATA_STEPS_H
#define QD_ENGINE_NODATA_STEPS_H

#include "engine/frame.h"

enum { QD_MOST_HALVINGS = 15 }; /* from QD_MAX_SIDE to 1 */

typedef struct qd_hiding {
    bool is_masked; /* the image's alpha marks no-data */
    bool is_opaque; /* the result's alpha does not */
} qd_hiding;

typedef struct qd_restoring {
    float missing;  /* the stored value of no-data */
    bool is_opaque; /* wherever there is data, though a blur may have spread the alpha */
} qd_restoring;

/* Each fills frames that are reserved already. `hidden` has the image's colour channels and alpha.
 */
qd_status qd_hide_nodata_cpu(qd_context *context, const qd_image *image, qd_hiding how,
                             const qd_image *mask, const qd_image *hidden);
void qd_hide_nodata_gl(const qd_frame *image, qd_hiding how, qd_texture *mask, qd_texture *hidden);

void qd_restore_nodata_cpu(const qd_image *image, const qd_image *mask, qd_restoring how,
                           const qd_image *restored);
void qd_restore_nodata_gl(const qd_frame *image, const qd_texture *mask, qd_restoring how,
                          qd_texture *restored);

void qd_mask_by_opacity_cpu(const qd_image *image, float least, const qd_image *mask);
void qd_mask_by_opacity_gl(const qd_frame *image, float least, qd_texture *mask);

#endif
