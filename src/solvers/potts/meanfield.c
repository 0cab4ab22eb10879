#include "solvers/potts/meanfield.h"

#include <math.h>
#include <stdlib.h>

static const qd_meanfield_steps *steps_of(const qd_meanfield *self)
{
    return self->lattices[0]->gl ? &qd_meanfield_gl_steps : &qd_meanfield_cpu_steps;
}

/* Of one level, from its first sweep to its last. */
typedef struct schedule {
    int sweeps;
    double temperatures[2], relaxations[2];
} schedule;

/* A finer level starts from good beliefs, so it needs less heat and fewer of its dearer sweeps. The
 * coarse ones stay warm, so that their borders can still move, and while they are hottest the full
 * relaxation would set their beliefs swinging. */
static schedule schedule_of(const qd_meanfield *self, int level)
{
    /* The share of the sweeps; and how far from the first temperature to the last each end is. */
    static const double shapes[][3] = {{0.235, 0.37, 1}, {0.34, 0.21, 0.41}, {0.67, 0.21, 0.41}};
    const qd_meanfield_params *params = &self->params;
    const double *shape = shapes[qd_min(level, 2)];
    const double range = params->end / params->start;
    const bool is_first = level == self->levels - 1;
    return (schedule){
        is_first ? params->iterations : qd_max((int)lround(params->iterations * shape[0]), 1),
        {is_first ? params->start : params->start * pow(range, shape[1]),
         level == 0 ? params->end : params->start * pow(range, shape[2])},
        {level == 0 ? params->relaxation : 1 + 0.4 * (params->relaxation - 1), params->relaxation}};
}

int qd_meanfield_length(const qd_meanfield *self)
{
    int sweeps = 0;
    for (int level = 0; level < self->levels; level++)
        sweeps += schedule_of(self, level).sweeps;
    return sweeps;
}

static bool reserve_beliefs(qd_lattice *lattice)
{
    if (!qd_planes_reserve_briefly(lattice, &lattice->beliefs, lattice->classes, 1))
        return false;
    qd_planes_add_spare(lattice, &lattice->beliefs);
    return true;
}

/* A side of a block is crossed by two edges along the axis, and by two diagonal ones. */
static bool open_coarser(const qd_lattice *fine, qd_lattice *coarse)
{
    *coarse = qd_lattice_of(fine->gl, qd_divide_up(fine->width, 2), qd_divide_up(fine->height, 2),
                            fine->classes, fine->neighbours);
    coarse->is_coarse = true;
    coarse->axis_weight = 2 * (fine->axis_weight + fine->diagonal_weight);
    coarse->diagonal_weight = fine->diagonal_weight;
    if (!fine->gl && !qd_lattice_start_labels(coarse))
        return false;
    qd_lattice_upload_labels(coarse);
    return qd_planes_reserve_briefly(coarse, &coarse->costs, fine->classes, sizeof(uint16_t)) &&
           (fine->weights.count == 0 ||
            qd_planes_reserve(coarse, &coarse->weights, fine->neighbours, sizeof(float))) &&
           reserve_beliefs(coarse);
}

bool qd_meanfield_open(qd_meanfield *self, qd_lattice *lattice, qd_meanfield_params params,
                       double beta, double stiffening, bool has_start)
{
    enum { LEAST_SIDE = 8 }; /* of a level that is still merged */
    *self = (qd_meanfield){params, beta, stiffening, has_start, {lattice}, .levels = 1};
    while (self->levels < params.levels && lattice->extent.depth == 1 &&
           qd_max(lattice->width, lattice->height) >= LEAST_SIDE) {
        qd_lattice *coarse = self->lattices[self->levels++] = calloc(1, sizeof *coarse);
        if (!coarse || !open_coarser(lattice, coarse))
            return false;
        lattice = coarse;
    }
    self->level = self->levels - 1;
    return reserve_beliefs(self->lattices[0]);
}

static void free_level(qd_meanfield *self, int level)
{
    if (self->lattices[level])
        qd_lattice_free(self->lattices[level]);
    free(self->lattices[level]);
    self->lattices[level] = NULL;
}

void qd_meanfield_free(qd_meanfield *self)
{
    for (int level = 1; level < self->levels; level++)
        free_level(self, level);
    if (self->levels > 0)
        qd_planes_free(self->lattices[0], &self->lattices[0]->beliefs);
    self->levels = 0;
}

/* A site would rather break away from its block than pay much more than half of what its edges
 * weigh. So that is the most that it adds, which also keeps it from forbidding a label to all. */
static void begin(qd_meanfield *self)
{
    for (int level = 1; level < self->levels; level++) {
        const qd_lattice *fine = self->lattices[level - 1];
        steps_of(self)->coarsen(fine, (float)(self->beta * qd_site_weight(fine) * 0.6),
                                self->lattices[level]);
    }
    steps_of(self)->believe(self->lattices[self->level], self->has_start);
}

/* The costs go first, so that they and the finer beliefs are never in memory together. */
static void descend(qd_meanfield *self)
{
    qd_lattice *coarse = self->lattices[self->level];
    qd_planes_free(coarse, &coarse->costs);
    steps_of(self)->inherit(self->lattices[self->level - 1], coarse, true);
    free_level(self, self->level--);
    self->sweep = 0;
}

double qd_meanfield_step(qd_meanfield *self)
{
    if (self->level == self->levels - 1 && self->sweep == 0)
        begin(self);
    if (self->sweep == schedule_of(self, self->level).sweeps)
        descend(self);
    const schedule plan = schedule_of(self, self->level);
    const double cooled = plan.sweeps > 1 ? (double)self->sweep / (plan.sweeps - 1) : 1;
    const double temperature = self->beta * plan.temperatures[0] *
                               pow(plan.temperatures[1] / plan.temperatures[0], cooled);
    qd_lattice *lattice = self->lattices[self->level];
    qd_sweep sweep =
        qd_annealing_sweep(self->beta, self->stiffening, temperature, qd_weight_unit(lattice));
    sweep.relaxation =
        (float)(plan.relaxations[0] + cooled * (plan.relaxations[1] - plan.relaxations[0]));
    steps_of(self)->sweep(lattice, &sweep);
    self->sweep++;
    return temperature;
}

void qd_meanfield_label(qd_meanfield *self)
{
    for (int level = self->level; level > 0; level--)
        steps_of(self)->inherit(self->lattices[level - 1], self->lattices[level], false);
    steps_of(self)->likeliest(self->lattices[0]);
}
