/* Other classes to try ICE from, found by splitting and merging a mixture of patches. */
#ifndef QD_METHODS_SEGMENT_REGROUP_H
#define QD_METHODS_SEGMENT_REGROUP_H

#include "methods/segment/patches.h"

/* In the order in which they are tried. */
typedef enum qd_move {
    QD_MOVE_ADD,  /* split the class that gains most, into an empty one */
    QD_MOVE_SWAP, /* that, and merge the two that lose least */
    QD_MOVE_DROP, /* only merge */
    QD_MOVES
} qd_move;

/* Whether some class varies about as much within a patch as over all. That is not so in a smooth
 * picture such as a photo, whose classes K-means finds. */
bool qd_is_noisy(const qd_patches *patches, const qd_classes *classes);

/* Changes the classes, unless the patches show that to be no use. Returns whether it did. */
bool qd_regroup(const qd_patches *patches, qd_move move, qd_classes *classes);

#endif
