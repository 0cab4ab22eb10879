/* The steps of matting on one band, which matting_gl.c and matting_cpu.c fill in. */
#ifndef QD_SOLVERS_MATTING_STEPS_H
#define QD_SOLVERS_MATTING_STEPS_H

#include "engine/frame.h"
#include "solvers/matting/band.h"

typedef struct qd_matting {
    qd_gl *gl;
    const qd_frame *photo, *trimap; /* on that device */
    qd_band band;
    void *state; /* the back end's */
} qd_matting;

typedef struct qd_matting_steps {
    /* Samples the colours, which gives the first alpha. False when the CPU is out of memory. */
    bool (*open)(qd_matting *self);
    /* One step down the gradient, which then goes on by `momentum` times its length. */
    void (*descend)(qd_matting *self, float momentum);
    /* One round of estimating the object's and the background's own colours. */
    void (*unmix)(qd_matting *self);
    /* The object's colour and alpha at each entry. There is room for qd_band_room() of them. */
    void (*read)(qd_matting *self, float (*colours)[4]);
    void (*close)(qd_matting *self);
} qd_matting_steps;

extern const qd_matting_steps qd_matting_gl_steps, qd_matting_cpu_steps;

/* In textures, the list is folded into rows of 2^QD_BAND_FOLD_BITS entries. */
enum { QD_BAND_FOLD_BITS = 9, QD_BAND_FOLD = 1 << QD_BAND_FOLD_BITS };

static inline int qd_band_room(const qd_band *band)
{
    return qd_divide_up(band->count, QD_BAND_FOLD) * QD_BAND_FOLD;
}

#endif
