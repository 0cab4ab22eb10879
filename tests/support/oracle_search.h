/* Search in the plainest serial C. */
#ifndef TESTS_ORACLE_SEARCH_H
#define TESTS_ORACLE_SEARCH_H

#include "quadrille.h"

/* Of an image that needs no stretching. */
void oracle_structure(const qd_image *image, double cells[256]);

/* Between descriptors with structure. */
double oracle_search_distance(const float *query, const float *item);

#endif
