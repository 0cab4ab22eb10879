/* The middle line of a spine, from the top. */
#ifndef QD_METHODS_VERTEBRAE_CURVE_H
#define QD_METHODS_VERTEBRAE_CURVE_H

#include <stdbool.h>

/* In pixels of the picture. */
typedef enum qd_knot_field {
    QD_KNOT_X,
    QD_KNOT_Y,
    QD_KNOT_SCALE,   /* the spine's width, smoothed over several vertebrae */
    QD_KNOT_WIDTH,   /* between the side walls here */
    QD_KNOT_WALLS,   /* how clear those are */
    QD_KNOT_CLUTTER, /* how strong the edges beside them are */
    QD_KNOT_FIELDS
} qd_knot_field;

typedef struct qd_curve {
    int count;
    double (*knots)[QD_KNOT_FIELDS];
} qd_curve;

/* Those that return false are out of memory. A new curve's knots are zeros. */
bool qd_curve_create(qd_curve *self, int count);
void qd_curve_free(qd_curve *self);

/* Fits a line round each knot, with Gaussian weights. A mean would bend the ends. */
bool qd_curve_smooth(const qd_curve *self, qd_knot_field field, double sigma);

/* Spaces the knots evenly, so many to the spine's width, and adds `extra` straight on at each end.
 */
bool qd_curve_resample(qd_curve *self, int per_width, int extra);

/* Of the line across the curve at a knot, in radians clockwise. */
double qd_curve_tilt(const qd_curve *self, int knot);

#endif
