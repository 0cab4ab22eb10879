/* Which spans of an image's rows are still changing. An update that changed nothing will change
 * nothing again until something next to it has, so the CPU can leave it out with the same result.
 */
#ifndef QD_SOLVERS_POTTS_ACTIVITY_H
#define QD_SOLVERS_POTTS_ACTIVITY_H

#include <stdatomic.h>
#include <stdlib.h>

#include "solvers/potts/lattice.h"

/* For each span of each row, in a frame: the last turn in which it changed. Threads may see a
 * neighbour's stamp before or after this turn's change, and both count as recent. */
typedef struct qd_activity {
    atomic_int *stamps;
    int stride;
    int reach; /* the rows to a neighbour in another slice, or 1 */
    int turn;  /* from 1, so that everything is active in the first */
} qd_activity;

static inline size_t qd_stamp_count(const qd_lattice *lattice, const qd_activity *self)
{
    return (size_t)(2 * (lattice->rows + self->reach)) * (size_t)self->stride;
}

static inline bool qd_activity_create(const qd_lattice *lattice, qd_activity *self)
{
    *self = (qd_activity){.stride = lattice->columns / QD_SPAN + 2,
                          .reach = lattice->neighbours == 6 ? lattice->slice_pitch : 1};
    self->stamps = calloc(qd_stamp_count(lattice, self), sizeof(atomic_int));
    return self->stamps;
}

/* After a change from outside. */
static inline void qd_activate_all(const qd_lattice *lattice, const qd_activity *self)
{
    for (size_t i = 0; i < qd_stamp_count(lattice, self); i++)
        atomic_store_explicit(&self->stamps[i], self->turn, memory_order_relaxed);
}

QD_INLINE atomic_int *qd_stamp_of(const qd_activity *self, int phase, int x, int y)
{
    return self->stamps + (2 * y + (phase >> 1) + self->reach) * self->stride + x / QD_SPAN + 1;
}

QD_INLINE bool qd_is_active(const qd_activity *self, int phase, int x, int y)
{
    atomic_int *own = qd_stamp_of(self, phase, x, y);
    bool is_active = false;
    const int rows[] = {0, -1, 1, -self->reach, self->reach};
    for (int i = 0; i < 5; i++)
        is_active |= atomic_load_explicit(own + rows[i] * self->stride, memory_order_relaxed) >=
                     self->turn - 1;
    return is_active;
}

/* `changes` is nonzero for each site of the span that changed. */
QD_INLINE void qd_note_changes(const qd_activity *self, int phase, int x, int y,
                               const uint16_t changes[QD_SPAN])
{
    atomic_int *own = qd_stamp_of(self, phase, x, y);
    uint16_t any = 0;
    for (int i = 0; i < QD_SPAN; i++)
        any |= changes[i];
    if (any)
        atomic_store_explicit(own, self->turn, memory_order_relaxed);
    if (changes[phase & 1 ? QD_SPAN - 1 : 0])
        atomic_store_explicit(own + (phase & 1 ? 1 : -1), self->turn, memory_order_relaxed);
}

#endif
