/* An OpenGL 3.3 core context with no window. This is all that a new platform has to supply. */
#ifndef QD_GL_HEADLESS_H
#define QD_GL_HEADLESS_H

#include <stdbool.h>

#include "quadrille.h"

typedef struct qd_headless qd_headless;

int qd_headless_count(bool gpus_only);
qd_status qd_headless_create(qd_context *context, int index, qd_headless **headless);
void qd_headless_destroy(qd_headless *headless);

/* Makes the context current on this thread; unbinding brings back the one that was. */
bool qd_headless_bind(qd_headless *headless);
void qd_headless_unbind(qd_headless *headless);

#endif
