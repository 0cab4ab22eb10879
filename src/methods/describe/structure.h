/* A photo's brightness structure: its luma on a coarse grid, whatever its exposure. */
#ifndef QD_METHODS_DESCRIBE_STRUCTURE_H
#define QD_METHODS_DESCRIBE_STRUCTURE_H

#include "engine/frame.h"

enum { QD_GRID = 16, QD_CELLS = QD_GRID * QD_GRID };

_Static_assert(QD_DESCRIPTOR_LENGTH + QD_CELLS == QD_STRUCTURED_LENGTH, "it ends a descriptor");

/* On `gl` or, if that is NULL, on the CPU. False when out of memory. */
bool qd_find_structure(qd_gl *gl, const qd_frame *frame, float cells[QD_CELLS]);

/* The mean of a line of `length` values over one of `parts` equal parts. A value that lies across a
 * boundary is shared by its area. */
float qd_mean_of_part(const float *values, int length, int part, int parts);

#endif
