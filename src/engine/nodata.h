/* No-data, for every method alike. On its way in it becomes transparency, over colours that
 * continue the data round it. On the way out it is put back. */
#ifndef QD_ENGINE_NODATA_H
#define QD_ENGINE_NODATA_H

#include "engine/description.h"

/* Of an input. It starts zeroed. */
typedef struct qd_nodata {
    qd_frame mask;  /* 8-bit grey, 0 where there is no data; or empty if there is data everywhere */
    bool had_alpha; /* apart from marking no-data */
} qd_nodata;

/* Replaces an input's frame if it has no-data, by one that is only on `gl` or, if that is NULL, in
 * memory. The frame must be there already. */
qd_status qd_nodata_hide(qd_context *context, qd_gl *gl, const qd_description *description,
                         qd_value *input, qd_nodata *found);

/* For an output in which the no-data has moved: replaces the mask by where that frame is mostly
 * transparent. False when out of memory. */
bool qd_nodata_follow(qd_nodata *found, const qd_frame *output);

/* Replaces an output's frame, if the input had no-data. */
qd_status qd_nodata_restore(qd_context *context, qd_nodata *found, const qd_port *port,
                            qd_frame *output);

#endif
