/* Soft edges: the alpha of the unknown pixels of a trimap, and the object's own colour there.
 *
 * Alpha minimises Levin, Lischinski and Weiss's closed-form energy (2008), with a term that draws
 * it to an estimate s from sampled colours, as in Wang and Cohen (2007):
 *
 *     sum over 3x3 windows of min over a, b of  sum of (alpha - a.colour - b)^2 + epsilon |a|^2
 *       + sum over pixels of  trust (alpha - s)^2,                       with 0 <= alpha <= 1
 *
 * Nesterov's projected gradient method solves that with no matrix and no sums to wait for. */
#ifndef QD_SOLVERS_MATTING_MATTING_H
#define QD_SOLVERS_MATTING_MATTING_H

#include "engine/frame.h"
#include "solvers/matting/band.h"

typedef struct qd_soft_pixel {
    uint16_t x, y;
    float colour[4]; /* between the photo's levels, and then alpha */
} qd_soft_pixel;

/* It starts zeroed but for the trimap, which it owns. */
typedef struct qd_matte {
    qd_image trimap; /* 8-bit, with band.h's values */
    qd_soft_pixel *soft;
    size_t count;
} qd_matte;

enum { QD_STRIP_PIXELS = 1 << 20 };

/* The photo is on that device. The rows go in strips of about so many unknown pixels, which bounds
 * the memory. False when the CPU is out of it. */
bool qd_matte_solve(qd_matte *self, qd_gl *gl, const qd_frame *photo, int strip_pixels);
void qd_matte_free(qd_matte *self);

/* These paste the soft pixels into a picture. The photo is in memory, and its own alpha counts. */
qd_status qd_matte_mask(qd_context *context, const qd_matte *self, const qd_image *photo,
                        qd_image *mask);
qd_status qd_matte_alpha(qd_context *context, const qd_matte *self, const qd_image *photo,
                         qd_image *alpha);
qd_status qd_matte_object(qd_context *context, const qd_matte *self, const qd_frame *photo,
                          qd_frame *object);

#endif
