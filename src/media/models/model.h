/* Files of segmentation's classes. */
#ifndef QD_MEDIA_MODELS_MODEL_H
#define QD_MEDIA_MODELS_MODEL_H

#include "platform/output.h"

/* A qd_write_fn for a qd_band_model that has been checked. */
qd_status qd_write_model(qd_context *context, FILE *stream, const void *content);

#endif
