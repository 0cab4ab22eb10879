/* A lattice's labels as runs along its rows, and the connected regions that those make up. */
#ifndef QD_METHODS_SEGMENT_RUNS_H
#define QD_METHODS_SEGMENT_RUNS_H

#include "solvers/potts/lattice.h"

typedef struct qd_run {
    int first, end; /* along the row */
    int label;
    int region; /* from 0, in the order of the regions' first pixels */
} qd_run;

typedef struct qd_runs {
    qd_run *list; /* row by row, with none for void */
    int *starts;  /* where each row begins in it, and where the last ends */
} qd_runs;

/* From the labels in memory. False when out of memory; it needs freeing even then. */
bool qd_runs_find(const qd_lattice *lattice, qd_runs *runs);
void qd_runs_free(qd_runs *runs);

/* Gives each run its region, by the lattice's neighbours. Returns how many there are. */
int qd_runs_connect(const qd_lattice *lattice, qd_runs *runs);

#endif
