/* A lattice's labels as pictures. A palette is one row of QD_VOID + 1 colours. */
#ifndef QD_SOLVERS_POTTS_PAINT_H
#define QD_SOLVERS_POTTS_PAINT_H

#include "engine/value.h"
#include "solvers/potts/lattice.h"

/* Sees that the labels in memory are current. On OpenGL it reads them back. False when out of
 * memory. */
bool qd_lattice_fetch_labels(qd_lattice *lattice);

/* How many labels any site has. */
int qd_lattice_used_labels(qd_lattice *lattice);

/* Gives each pixel its label's colour, on the side that `out` wants. The last channel is taken from
 * that of `alpha`, unless that is empty. A volume becomes an array. */
qd_status qd_lattice_paint(qd_context *context, qd_lattice *lattice, const qd_image *palette,
                           qd_frame *alpha, qd_value *out);

/* The same with 8-bit grey, into a QD_R8UI texture that the lattice keeps. */
const qd_texture *qd_lattice_label_map(qd_lattice *lattice, const qd_image *palette);

/* The labels as 8-bit grey, or in colours that are easy to tell apart. `numbers` has what callers
 * know each label as, or is NULL for its own number. */
qd_status qd_lattice_paint_numbers(qd_context *context, qd_lattice *lattice, const uint8_t *numbers,
                                   qd_value *out);
qd_status qd_lattice_paint_hues(qd_context *context, qd_lattice *lattice, const uint8_t *numbers,
                                qd_value *out);

#endif
