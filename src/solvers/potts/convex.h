/* The convex relaxation of the Potts energy, by Chambolle and Pock's primal-dual method with
 * diagonal steps.
 *
 * Each site has a share u of each label, on the simplex, and each edge a dual y in [-1, 1] for each
 * label. With a = beta * weight / 2:
 *
 *     y <- clamp(y + (r / 2) (u'_p - u'_q))
 *     v = cost + sum over the site's edges of +-a y
 *     u <- the simplex's nearest point to u - v / (r * sum of a);   u' = 2 u_new - u_old
 *
 * Whatever the duals are, the sum of each site's least v is a lower bound on every labelling's
 * energy. With two labels the bound reaches the optimum; with more it can stay a little below. */
#ifndef QD_SOLVERS_POTTS_CONVEX_H
#define QD_SOLVERS_POTTS_CONVEX_H

#include "solvers/potts/steps.h"

#define QD_CONVEX_GAP 0.1
enum { QD_CONVEX_ITERATIONS = 5000 };

/* The rows of a method's parameter table, for its fields `gap` and `convex_iterations`. */
// clang-format off
#define QD_CONVEX_PARAMS(FIELD)                                                                    \
    {"gap", FIELD(gap), QD_PARAM_REAL, QD_CONVEX_GAP, QD_CONVEX_GAP, 0, 100,                       \
     .help = "convex ends once the energy is proved within this many percent of the optimum"},     \
    {"convex-iterations", FIELD(convex_iterations), QD_PARAM_INT, QD_CONVEX_ITERATIONS,            \
     QD_CONVEX_ITERATIONS, 1, 1e6, .help = "most iterations of convex"}
// clang-format on

typedef struct qd_convex_params {
    double gap; /* in percent, with each site's least cost subtracted */
    int iterations;
} qd_convex_params;

typedef struct qd_convex {
    qd_lattice *lattice; /* whose labels are the best so far, between steps */
    qd_convex_params params;
    qd_relaxation relaxation;
    double beta;
    double energy, bound; /* the best so far */
    double least_costs;
    int iteration, next_check;
    /* A check that is at least a third of the iterations ago, to judge progress by. */
    int marked_iteration;
    double marked_difference;
} qd_convex;

/* False when the CPU is out of memory; it needs freeing even then. */
bool qd_convex_open(qd_convex *self, qd_lattice *lattice, qd_convex_params params, double beta);

/* Keeps the energy and the bound. It may be freed twice, or never have been opened. */
void qd_convex_free(qd_convex *self);

/* Starts from the lattice's labels. */
void qd_convex_begin(qd_convex *self);

/* One iteration. True once the gap is proved, has stopped closing, or the iterations are used up.
 */
bool qd_convex_step(qd_convex *self);

/* For costs that keep changing, so that no bound is wanted: so many iterations from the lattice's
 * labels and the duals so far, rounded into labels again. Under strong coupling a share moves
 * slowly, so a `doubt` from 0 to 1 starts it nearer the point where its label changes. */
void qd_convex_relax(qd_convex *self, float doubt, int iterations);

/* Before the first of those on a new problem. */
void qd_convex_zero_duals(qd_convex *self);

/* How far above the optimum the energy can be, in percent. */
double qd_convex_gap(const qd_convex *self);
bool qd_convex_is_proved(const qd_convex *self);

#endif
