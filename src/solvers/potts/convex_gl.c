/* The convex relaxation's steps as shader passes. glsl/potts/convex.glsl has the layers' order. */
#include "solvers/potts/passes.h"
#include "solvers/potts/steps.h"

static bool reserve(const qd_lattice *lattice, qd_relaxation *self)
{
    const int paired = 2 * qd_divide_up(lattice->classes, 2);
    qd_planes_reserve(lattice, &self->shares, 2 * paired, sizeof(uint16_t));
    qd_planes_reserve(lattice, &self->duals, lattice->neighbours / 2 * paired, sizeof(int16_t));
    qd_planes_add_spare(lattice, &self->shares);
    qd_planes_add_spare(lattice, &self->duals);
    return true;
}

static void start_shares(const qd_lattice *lattice, qd_relaxation *self, float doubt)
{
    const int other = (int)(doubt / (float)lattice->classes * QD_SHARE_ONE);
    qd_lattice_fill(
        lattice, &self->shares,
        (qd_pass){.shader = "potts/first_shares.frag", .uniforms = {{"other", &other}}});
}

static void zero_duals(const qd_lattice *lattice, qd_relaxation *self)
{
    qd_lattice_fill(lattice, &self->duals, (qd_pass){.shader = "potts/first_duals.frag"});
}

/* With more labels than one pass can draw, a pass before it finds each site's simplex level. */
static void step_shares(const qd_lattice *lattice, qd_relaxation *self)
{
    qd_texture *levels = NULL;
    if (lattice->classes > QD_MAX_TARGET_LAYERS)
        levels =
            qd_gl_texture(lattice->gl, QD_RGBA32F, lattice->columns / QD_QUAD, lattice->rows, 0);
    for (int phase = 0; phase < QD_PHASES; phase++) {
        qd_pass pass = {.shader = "potts/simplex_level.frag",
                        .inputs = {QD_RING(self->duals, phase),
                                   {"shares", self->shares.textures[phase]},
                                   {"levels", levels}},
                        .uniforms = {{"beta", &self->beta},
                                     {"dualOne", &self->dual_one},
                                     {"siteWeight", QD_FLOATS(qd_site_weight(lattice))}},
                        .target = levels,
                        .fetches = 2 * lattice->classes * QD_LABEL_FETCHES};
        if (levels)
            qd_lattice_run(lattice, phase, pass);
        pass.shader = "potts/primal.frag";
        pass.target = self->shares.spare;
        qd_lattice_run(lattice, phase, pass);
        qd_planes_swap(&self->shares, phase);
    }
    qd_gl_release(lattice->gl, levels);
}

static void iterate(const qd_lattice *lattice, qd_relaxation *self)
{
    for (int phase = 0; phase < QD_PHASES; phase++) {
        qd_lattice_run(lattice, phase,
                       (qd_pass){.shader = "potts/dual.frag",
                                 .inputs = {QD_RING(self->shares, phase),
                                            {"duals", self->duals.textures[phase]}},
                                 .uniforms = {{"dualOne", &self->dual_one}},
                                 .target = self->duals.spare});
        qd_planes_swap(&self->duals, phase);
    }
    step_shares(lattice, self);
}

static double bound(const qd_lattice *lattice, const qd_relaxation *self)
{
    qd_texture *tiles = qd_lattice_tiles(lattice, 1);
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_sum_tiles(
            lattice, phase,
            (qd_pass){.shader = "potts/bound.frag",
                      .inputs = {QD_RING(self->duals, phase)},
                      .uniforms = {{"beta", &self->beta}, {"dualOne", &self->dual_one}},
                      .target = tiles});
    double sums[4] = {0};
    qd_gl_sum(lattice->gl, tiles, 1, sums);
    qd_gl_release(lattice->gl, tiles);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static void round_shares(qd_lattice *lattice, const qd_relaxation *self)
{
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_relabel(lattice, phase,
                           (qd_pass){.shader = "potts/round.frag",
                                     .inputs = {{"shares", self->shares.textures[phase]}}});
}

const qd_convex_steps qd_convex_gl_steps = {reserve, start_shares, zero_duals,
                                            iterate, bound,        round_shares};
