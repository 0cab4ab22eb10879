/* The views that no method makes, as pictures to save. They follow the shaders in glsl/viewer/, at
 * the picture's own size. */
#ifndef QD_VIEWER_DRAWING_H
#define QD_VIEWER_DRAWING_H

#include "core/levels.h"
#include "viewer/run.h"

typedef struct drawing {
    const mode_view *view;
    qd_levels levels;  /* of the photo */
    bool has_backdrop; /* behind a cut-out */
    uint32_t backdrop;
} drawing;

/* Whether the view shows an output as it is. */
bool drawing_is_plain(const drawing *self);

/* The view of a run on `photo`: its output if it is plain, and else 8-bit RGB or RGBA. */
qd_status drawing_make(const drawing *self, qd_context *context, const run *finished,
                       const qd_image *photo, qd_image *picture);

#endif
