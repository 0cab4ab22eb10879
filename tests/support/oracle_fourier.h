/* The Fourier transform and normalised cross-correlation by their definitions, in double. */
#ifndef TESTS_ORACLE_FOURIER_H
#define TESTS_ORACLE_FOURIER_H

#include <complex.h>

#include "quadrille.h"

/* In place, row by row. */
void oracle_fourier(double complex *values, int width, int height);

/* The score of one place; 0 if the window or the template is flat. */
double oracle_match(const qd_image *picture, const qd_image *template, int left, int top);

#endif
