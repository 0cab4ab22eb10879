/* Places as complex numbers, which a product turns and scales. */
#ifndef TESTS_TRACK_PLACES_H
#define TESTS_TRACK_PLACES_H

#include <complex.h>

/* glibc has no CMPLX() for Clang. */
static inline double complex complex_of(double x, double y)
{
    return x + y * I;
}

#endif
