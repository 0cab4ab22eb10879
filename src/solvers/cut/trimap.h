/* From a cut's mask, which is of cells, to the photo's pixels. */
#ifndef QD_SOLVERS_CUT_TRIMAP_H
#define QD_SOLVERS_CUT_TRIMAP_H

#include "solvers/cut/cut.h"
#include "solvers/matting/matting.h"

/* A row of a method's parameter table. */
// clang-format off
#define QD_BAND_PARAM(FIELD)                                                                       \
    {"soft-edge", FIELD(soft_edge), QD_PARAM_INT, QD_AUTO, QD_AUTO, 0, 1000, .choices = "auto",    \
     .help = "pixels either side of the border that may be partly transparent"}
// clang-format on

/* The pixels within `band` of the border are unknown, and so are those of unsure strokes. The other
 * strokes are known. With a band of 0 and `is_hard`, all are known. */
qd_status qd_cut_trimap(qd_context *context, const qd_cut *cut, int band, bool is_hard,
                        qd_image *trimap);

/* The trimap, and matting on it. It does nothing if the matte is made already. */
qd_status qd_cut_matte(qd_context *context, const qd_cut *cut, int band, qd_matte *matte);

#endif
