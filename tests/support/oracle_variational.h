/* Variational flow and in-between frames as the plainest serial loops, in double. Frames are 8-bit,
 * and results are packed. */
#ifndef TESTS_ORACLE_VARIATIONAL_H
#define TESTS_ORACLE_VARIATIONAL_H

#include "quadrille.h"

/* For the forward flow and the backward, two values for each pixel: right and down. */
void oracle_variational(const qd_image frames[2], double smoothness, int iterations,
                        double *const fields[2]);

/* From opaque frames and such flows: a value from 0 to 255 for each sample, not yet rounded. */
void oracle_between(const qd_image frames[2], double *const fields[2], double time,
                    double *samples);

#endif
