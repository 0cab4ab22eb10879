/* The change of scene between two frames as the plainest serial loops, in double. Frames are 8-bit,
 * with any channels. */
#ifndef TESTS_ORACLE_SHOTS_H
#define TESTS_ORACLE_SHOTS_H

#include "quadrille.h"

/* One channel of a cell of the 64x40 thumbnail; channel 3 is the variance. */
double oracle_cell(const qd_image *frame, int x, int y, int channel);

/* From 0 to 1. Neither frame may have black bars. */
double oracle_scene_change(const qd_image *one, const qd_image *other);

#endif
