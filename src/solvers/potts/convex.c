#include "solvers/potts/convex.h"

#include <math.h>

static const qd_convex_steps *steps_of(const qd_convex *self)
{
    return self->lattice->gl ? &qd_convex_gl_steps : &qd_convex_cpu_steps;
}

bool qd_convex_open(qd_convex *self, qd_lattice *lattice, qd_convex_params params, double beta)
{
    /* That makes r = 2, which converges fastest, and four duals still add up in 16 bits. */
    *self = (qd_convex){lattice, params, .beta = beta,
                        .relaxation = {.beta = (float)beta, .dual_one = QD_EXTRAPOLATED_ONE - 1}};
    return steps_of(self)->reserve(lattice, &self->relaxation);
}

void qd_convex_free(qd_convex *self)
{
    if (!self->lattice)
        return;
    qd_planes_free(self->lattice, &self->relaxation.shares);
    qd_planes_free(self->lattice, &self->relaxation.duals);
    free(self->relaxation.activity.stamps);
    self->relaxation.activity.stamps = NULL;
}

/* What the sums of costs in float can be off by. */
static double cost_rounding(const qd_convex *self)
{
    return 2e-7 * (fabs(self->energy) + fabs(self->least_costs));
}

/* The same with the duals, whose large terms cancel. */
static double rounding(const qd_convex *self)
{
    const qd_lattice *lattice = self->lattice;
    const double sites = (double)lattice->width * lattice->height;
    return cost_rounding(self) + 2e-7 * self->beta * qd_site_weight(lattice) * sqrt(sites);
}

double qd_convex_gap(const qd_convex *self)
{
    return 100 * (self->energy - self->bound) / fmax(self->bound - self->least_costs, 0);
}

/* Rounding is forgiven only while it is small: under a huge coupling it would pass for a proof. */
bool qd_convex_is_proved(const qd_convex *self)
{
    const double scale = self->bound - self->least_costs;
    const double slack = fmin(3 * rounding(self), 3 * cost_rounding(self) + 1e-4 * scale);
    return self->energy - self->bound <= self->params.gap / 100 * scale + slack;
}

/* Rounding leaves lone sites behind where shares are split, and ICM removes them. */
static qd_energy_parts polish(const qd_convex *self)
{
    const qd_label_steps *steps = qd_label_steps_of(self->lattice);
    steps->sweep(self->lattice, &(qd_sweep){(float)self->beta, .phased = true});
    return steps->energy(self->lattice);
}

/* A check costs about three iterations. A tiny lattice runs on for longer, which costs nothing, and
 * so ends at the optimum rather than near it. */
static void plan_check(qd_convex *self)
{
    const qd_lattice *lattice = self->lattice;
    const double values = (double)lattice->width * lattice->height * lattice->classes;
    const int least = (int)qd_clamp(2e5 / values, 10, 400);
    self->next_check =
        qd_min(self->iteration + qd_max(least, self->iteration / 8), self->params.iterations);
}

void qd_convex_begin(qd_convex *self)
{
    const qd_energy_parts parts = polish(self);
    self->energy = qd_total_energy(parts, self->beta);
    self->least_costs = parts.least_costs;
    self->bound = parts.least_costs - cost_rounding(self);
    self->marked_difference = INFINITY;
    steps_of(self)->start_shares(self->lattice, &self->relaxation, 0);
    qd_convex_zero_duals(self);
    plan_check(self);
}

static void keep_best_labels(qd_convex *self)
{
    qd_lattice_save(self->lattice);
    steps_of(self)->round(self->lattice, &self->relaxation);
    const double energy = qd_total_energy(polish(self), self->beta);
    if (energy < self->energy)
        self->energy = energy;
    else
        qd_lattice_restore(self->lattice);
}

/* Where the relaxation is not tight, the gap settles above what was asked. */
static bool has_stalled(qd_convex *self)
{
    if (2 * self->iteration < 3 * self->marked_iteration)
        return false;
    const double difference = self->energy - self->bound;
    /* Under strong coupling a wide gap can rest for long before it closes. */
    const bool can_stall =
        self->lattice->classes > 2 && self->iteration >= 400 && qd_convex_gap(self) < 20;
    const bool stalled = can_stall && difference > 0.93 * self->marked_difference;
    self->marked_iteration = self->iteration;
    self->marked_difference = difference;
    return stalled;
}

bool qd_convex_step(qd_convex *self)
{
    steps_of(self)->iterate(self->lattice, &self->relaxation);
    if (++self->iteration < self->next_check)
        return false;
    const double bound = steps_of(self)->bound(self->lattice, &self->relaxation);
    self->bound = fmax(self->bound, bound - rounding(self));
    if (!qd_convex_is_proved(self) || self->marked_iteration == 0)
        keep_best_labels(self);
    plan_check(self);
    return qd_convex_is_proved(self) || has_stalled(self) ||
           self->iteration == self->params.iterations;
}

void qd_convex_relax(qd_convex *self, float doubt, int iterations)
{
    steps_of(self)->start_shares(self->lattice, &self->relaxation, doubt);
    for (int i = 0; i < iterations; i++)
        steps_of(self)->iterate(self->lattice, &self->relaxation);
    steps_of(self)->round(self->lattice, &self->relaxation);
}

void qd_convex_zero_duals(qd_convex *self)
{
    steps_of(self)->zero_duals(self->lattice, &self->relaxation);
}
