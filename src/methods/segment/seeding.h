/* The first means of K-means. */
#ifndef QD_METHODS_SEGMENT_SEEDING_H
#define QD_METHODS_SEGMENT_SEEDING_H

#include "core/random.h"
#include "methods/segment/pixels.h"

/* Chooses a distinct colour of the image for each of its lattice's classes, or all that it has if
 * those are fewer, and sets the model's count and means. `has_rare_colour` says whether a random
 * sample had too few. */
qd_status qd_seed_means(qd_context *context, qd_pixels *pixels, qd_segment_seeding seeding,
                        qd_random *random, qd_mixture *model, bool *has_rare_colour);

#endif
