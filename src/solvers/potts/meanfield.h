/* Mean-field annealing, from coarse to fine.
 *
 * Each site keeps a probability for each label, Q(k) ~ exp(-energy(k) / T), and its neighbours see
 * those in place of a label. A coarser level merges 2x2 sites: it adds their costs, and the weights
 * of the edges between two blocks. That is the energy of labels that are constant on blocks, so a
 * border crosses many pixels in a sweep there. Each level starts from the beliefs of the last. A
 * volume has one level. */
#ifndef QD_SOLVERS_POTTS_MEANFIELD_H
#define QD_SOLVERS_POTTS_MEANFIELD_H

#include "solvers/potts/steps.h"

enum { QD_MEANFIELD_LEVELS = 4, QD_MAX_MEANFIELD_LEVELS = 12 };

typedef struct qd_meanfield_params {
    int iterations;    /* on the coarsest level; the others get fewer */
    int levels;        /* at most */
    double start, end; /* the first and the last temperature, in units of beta */
    double relaxation;
} qd_meanfield_params;

typedef struct qd_meanfield {
    qd_meanfield_params params;
    double beta, stiffening;
    bool has_start;
    qd_lattice *lattices[QD_MAX_MEANFIELD_LEVELS]; /* the first is borrowed, and the finest */
    int levels;
    int level, sweep; /* the sweeps that this level has had */
} qd_meanfield;

/* With `has_start`, the first beliefs are certain of the lattice's labels. False when the CPU is
 * out of memory; it needs freeing even then. */
bool qd_meanfield_open(qd_meanfield *self, qd_lattice *lattice, qd_meanfield_params params,
                       double beta, double stiffening, bool has_start);

/* It may be freed twice, or never have been opened. */
void qd_meanfield_free(qd_meanfield *self);

/* The sweeps of all levels. */
int qd_meanfield_length(const qd_meanfield *self);

/* Does the next sweep, and returns its temperature, in the unit of its level's weights. */
double qd_meanfield_step(qd_meanfield *self);

/* Gives the finest level's sites the labels that are believed in most. */
void qd_meanfield_label(qd_meanfield *self);

#endif
