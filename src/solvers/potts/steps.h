/* The steps of the Potts solver. Each table is filled in by a *_gl.c and a *_cpu.c. */
#ifndef QD_SOLVERS_POTTS_STEPS_H
#define QD_SOLVERS_POTTS_STEPS_H

#include "core/numeric.h"
#include "solvers/potts/activity.h"

typedef struct qd_sweep {
    float beta;
    float temperature; /* 0 is ICM, and anything more the Gibbs sampler */
    float relaxation;  /* of the mean field */
    float inertia;     /* of ICM: the cost of leaving the remembered label */
    bool phased;
    qd_shuffle shuffle;
} qd_sweep;

/* A sweep at a temperature in units of `unit`. Heat roughens the borders between labels, which
 * makes them cheaper than beta says, and the small regions that this lets in freeze in place. A
 * coupling that rises with T makes up for it. */
static inline qd_sweep qd_annealing_sweep(double beta, double stiffening, double temperature,
                                          double unit)
{
    const double coldest = 1e-25; /* so that 1 / T is a float */
    return (qd_sweep){(float)(beta + stiffening * temperature),
                      (float)qd_clamp(temperature * unit, coldest, 1 / coldest)};
}

typedef struct qd_energy_parts {
    double costs;       /* of the labels */
    double borders;     /* the weights of the edges whose labels differ */
    double least_costs; /* of each site's cheapest label */
} qd_energy_parts;

static inline double qd_total_energy(qd_energy_parts parts, double beta)
{
    return parts.costs + beta * parts.borders;
}

typedef struct qd_label_steps {
    /* Updates every site once. */
    void (*sweep)(qd_lattice *lattice, const qd_sweep *sweep);
    /* Counts the labels that the sweep just before changed, into that place of a list. */
    void (*count_changes)(qd_lattice *lattice, int place);
    void (*read_changes)(qd_lattice *lattice, float counts[QD_MAX_ICM_BATCH]);
    qd_energy_parts (*energy)(qd_lattice *lattice);
    /* For each label, the energy if every site had it. There is room for QD_MAX_LABELS + 1. */
    void (*totals)(qd_lattice *lattice, double *totals);
    /* Gives every site that label. */
    void (*fill)(qd_lattice *lattice, int label);
    /* The energy of each label at each site, given its neighbours' labels, into planes of floats in
     * memory. */
    void (*local_energies)(qd_lattice *lattice, float beta, const qd_planes *energies);
} qd_label_steps;

typedef struct qd_meanfield_steps {
    /* Merges 2x2 sites. No cost counts for more than `limit` above its site's least. */
    void (*coarsen)(const qd_lattice *fine, float limit, qd_lattice *coarse);
    /* Start the beliefs: certain of the current labels, or even; or as the coarser level's,
     * which are undefined afterwards if it consumes them. */
    void (*believe)(qd_lattice *lattice, bool certain);
    void (*inherit)(qd_lattice *lattice, const qd_lattice *coarse, bool consumes);
    /* Updates every site's beliefs once, phase by phase. */
    void (*sweep)(qd_lattice *lattice, const qd_sweep *sweep);
    /* Gives each site the label that it believes in most. */
    void (*likeliest)(qd_lattice *lattice);
} qd_meanfield_steps;

/* The variables of the convex relaxation, of 16 bits each. glsl/potts/convex.glsl has the same
 * constants. */
enum {
    QD_SHARE_ONE = 65535,
    /* An extrapolated share runs from -1 to 2, and is stored from 1 up. A void site's is 0. */
    QD_EXTRAPOLATED_ONE = 8192,
    QD_EXTRAPOLATED_ZERO = QD_EXTRAPOLATED_ONE + 1,
    QD_SIMPLEX_ROUNDS = 5 /* exact for six labels at a site; the next iteration mends the rest */
};

/* Of the usual: it bounds the step of a site whose edges have no weight. */
#define QD_LEAST_SITE_WEIGHT 1e-3F

typedef struct qd_relaxation {
    qd_planes shares; /* for each label its share of the site, and then that extrapolated */
    qd_planes duals;  /* signed: for each label, one for each edge that leads from the site */
    float beta;
    /* The stored dual that stands for 1. A dual's step is to add the difference of two stored
     * shares, so this sets how the primal and dual steps compare. */
    int dual_one;
    qd_activity activity; /* the CPU's */
} qd_relaxation;

typedef struct qd_convex_steps {
    /* Takes the planes. */
    bool (*reserve)(const qd_lattice *lattice, qd_relaxation *relaxation);
    /* Gives each site to its label, but for a share `doubt` that all labels have evenly. */
    void (*start_shares)(const qd_lattice *lattice, qd_relaxation *relaxation, float doubt);
    void (*zero_duals)(const qd_lattice *lattice, qd_relaxation *relaxation);
    void (*iterate)(const qd_lattice *lattice, qd_relaxation *relaxation);
    /* What the duals prove: no labels have less energy. */
    double (*bound)(const qd_lattice *lattice, const qd_relaxation *relaxation);
    /* Gives each site the label with the largest share. */
    void (*round)(qd_lattice *lattice, const qd_relaxation *relaxation);
} qd_convex_steps;

extern const qd_label_steps qd_label_gl_steps, qd_label_cpu_steps;
extern const qd_meanfield_steps qd_meanfield_gl_steps, qd_meanfield_cpu_steps;
extern const qd_convex_steps qd_convex_gl_steps, qd_convex_cpu_steps;

static inline const qd_label_steps *qd_label_steps_of(const qd_lattice *lattice)
{
    return lattice->gl ? &qd_label_gl_steps : &qd_label_cpu_steps;
}

#endif
