/* Whether a frame shows another scene than the one before. */
#ifndef QD_SOLVERS_SCENE_CHANGE_SCENE_CHANGE_H
#define QD_SOLVERS_SCENE_CHANGE_SCENE_CHANGE_H

#include "core/simd.h"
#include "solvers/scene_change/thumbnail.h"

/* A cut is a change above this, and above so many times the usual one just before. */
#define QD_CUT_THRESHOLD 0.4
#define QD_CUT_RATIO 2.5F

enum { QD_CUT_HISTORY = 5 };

/* It starts zeroed. */
typedef struct qd_scene_change {
    qd_thumbnail *latest; /* two, for even and odd frames */
    float changes[QD_CUT_HISTORY];
    int frames;
} qd_scene_change;

/* `is_cut` says that this frame begins another scene, which the first does not. With no later frame
 * to go by, both ends of a flash that hides the picture count too. `gl` has the frame, or is NULL;
 * on it, this takes two passes and one read. False when out of memory. */
bool qd_scene_change_feed(qd_scene_change *self, qd_gl *gl, const qd_frame *frame, bool *is_cut);
void qd_scene_change_free(qd_scene_change *self);

/* From 0, for the same scene whatever its motion and light, to 1. */
float qd_change_between(const qd_thumbnail *one, const qd_thumbnail *other);

static inline float qd_usual_change(const float changes[QD_CUT_HISTORY])
{
    return qd_median_of_five(changes[0], changes[1], changes[2], changes[3], changes[4]);
}

#endif
