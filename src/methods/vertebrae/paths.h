/* Best paths from the top to the bottom, by dynamic programming. Both return false when out of
 * memory. */
#ifndef QD_METHODS_VERTEBRAE_PATHS_H
#define QD_METHODS_VERTEBRAE_PATHS_H

#include "methods/vertebrae/curve.h"

/* Along the best ridge in a level's scores, of which it takes every other one. It then lowers the
 * scores beside the path, so that the next call finds another ridge. The curve gets x and y in
 * pixels of the level, and `strength` says how much of the way is on a clear ridge. */
bool qd_follow_ridge(float *scores, int width, int height, qd_curve *curve, double *strength);

/* Moves a curve, which has a knot for each row of a strip, to the middle between the walls that
 * were measured in that strip, and gives it their width. */
bool qd_follow_walls(const float *walls, qd_curve *curve);

#endif
