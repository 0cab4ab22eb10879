/* Which pixels of a frame the next one does not show, on either back end. */
#ifndef QD_METHODS_FLOW_OCCLUSION_H
#define QD_METHODS_FLOW_OCCLUSION_H

#include "engine/frame.h"

/* From the fields of both directions into 8-bit grey, as glsl/flow/occlusion.frag has it. */
void qd_mark_occlusion(const qd_frame *forward, const qd_frame *backward, const qd_frame *mask);

#endif
