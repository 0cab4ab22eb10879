/* The steps of conjugate gradients as shader passes. The vectors and the scalars stay in textures,
 * and only the sizes of the residuals come back. */
#include <math.h>
#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "solvers/laplace/factor_gl.h"
#include "solvers/laplace/steps.h"

enum { DOT_ROWS = 16 }; /* as in dot.frag */

typedef struct backend {
    qd_gl *gl;
    const qd_laplace_setup *setup;
    const qd_grid *grid;
    qd_gl_factor factor; /* empty if the setup has one */
    qd_texture *guide;
    qd_texture *weights; /* or NULL, if they come from the guide */
    qd_texture *ground;  /* or NULL */
    qd_texture *start;   /* the first x */
    qd_pingpong state;   /* x and r, as two layers */
    qd_pingpong p;
    qd_texture *zw; /* z and w are never needed together */
    qd_texture *dots;
    qd_texture *records;   /* a row for each residual, as dot.frag gives r . z */
    qd_texture *pw, *step; /* one texel each: p . w, and alpha or beta */
} backend;

static void destroy(void *opaque)
{
    backend *self = opaque;
    qd_gl_factor_free(self->gl, &self->factor);
    qd_gl_release_pingpong(self->gl, &self->state);
    qd_gl_release_pingpong(self->gl, &self->p);
    qd_texture *rest[] = {self->guide, self->start, self->zw,      self->dots,  self->records,
                          self->pw,    self->step,  self->weights, self->ground};
    for (int i = 0; i < QD_COUNT(rest); i++)
        qd_gl_release(self->gl, rest[i]);
    free(self);
}

/* A pass whose shader includes grid.glsl, and reads one vector. */
static void run_grid_pass(backend *self, const char *shader, qd_sampler vector, qd_texture *target)
{
    qd_gl_run(self->gl, &(qd_pass){.shader = shader,
                                   .defines = self->ground ? "#define OWN_WEIGHTS\n#define GROUND\n"
                                              : self->weights ? "#define OWN_WEIGHTS\n"
                                                              : NULL,
                                   .inputs = {{"guide", self->guide},
                                              vector,
                                              {"ownWeights", self->weights},
                                              {"ground", self->ground}},
                                   .uniforms = {{"beta", &self->grid->beta},
                                                {"leastWeight", &self->grid->least_weight},
                                                {"channels", QD_FLOATS(!self->setup->skips[0],
                                                                       !self->setup->skips[1])}},
                                   .target = target});
}

/* Each texel also gets the pixels to either side of its pair, which saves two fetches. */
static bool upload_guide(backend *self)
{
    const qd_grid *grid = self->grid;
    float *texels = qd_large_array(2 * (size_t)qd_grid_size(grid), sizeof *texels);
    if (!texels)
        return false;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        const float *row = grid->guide + y * grid->stride;
        float *texel = texels + 2 * y * grid->stride;
        for (int x = 0; x < grid->stride; x += 2)
            for (int near = x - 1; near <= x + 2; near++)
                *texel++ = near >= 0 && near < grid->width ? row[near] : 0;
    }
    self->guide = qd_gl_texture(self->gl, QD_RGBA32F, grid->stride / 2, grid->height, 0);
    qd_gl_upload(self->gl, self->guide, 0, texels, 0);
    free(texels);
    return true;
}

/* A texel has the weights of its pair's edges to the right, and then of those downwards. */
static bool upload_weights(backend *self)
{
    const qd_grid *grid = self->grid;
    float *texels = qd_large_array(2 * (size_t)qd_grid_size(grid), sizeof *texels);
    if (!texels)
        return false;
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(grid); i += 2) {
        for (int n = 0; n < 2; n++) {
            texels[2 * i + n] = grid->right[i + n];
            texels[2 * i + 2 + n] = grid->down[i + n];
        }
    }
    self->weights = qd_gl_texture(self->gl, QD_RGBA32F, grid->stride / 2, grid->height, 0);
    qd_gl_upload(self->gl, self->weights, 0, texels, 0);
    free(texels);
    if (grid->ground) {
        self->ground = qd_gl_texture(self->gl, QD_RG32F, grid->stride / 2, grid->height, 0);
        qd_gl_upload(self->gl, self->ground, 0, grid->ground, 0);
    }
    return true;
}

static void restart(void *opaque)
{
    backend *self = opaque;
    qd_gl_fill(self->gl, self->records, 0); /* which makes the first beta 0 */
    qd_gl_fill(self->gl, self->p.front, 0);
    run_grid_pass(self, "laplace/start.frag", (qd_sampler){"x", self->start}, self->state.front);
}

static void reload(void *opaque)
{
    backend *self = opaque;
    qd_gl_upload(self->gl, self->start, 0, self->grid->values, 0);
    restart(self);
}

static void *create(const qd_laplace_setup *setup)
{
    qd_gl *gl = setup->gl;
    const qd_grid *grid = setup->grid;
    backend *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (backend){gl, setup, grid};
    if (!upload_guide(self) || (grid->has_own_weights && !upload_weights(self)) ||
        (setup->cholesky && !setup->factor &&
         !qd_gl_factor_create(gl, grid, setup->seed, &self->factor))) {
        destroy(self);
        return NULL;
    }
    const int pairs = grid->stride / 2;
    self->start = qd_gl_texture(gl, QD_RGBA32F, pairs, grid->height, 1);
    self->state = qd_gl_pingpong(gl, QD_RGBA32F, pairs, grid->height, 2);
    self->p = qd_gl_pingpong(gl, QD_RGBA32F, pairs, grid->height, 1);
    self->zw = qd_gl_texture(gl, QD_RGBA32F, pairs, grid->height, 1);
    self->dots = qd_gl_texture(gl, QD_RGBA32F, pairs, qd_divide_up(grid->height, DOT_ROWS), 1);
    self->records = qd_gl_texture(gl, QD_RGBA32F, 1, QD_LAPLACE_RECORDS, 0);
    self->pw = qd_gl_texture(gl, QD_RGBA32F, 1, 1, 0);
    self->step = qd_gl_texture(gl, QD_RG32F, 1, 1, 0);
    reload(self);
    return self;
}

/* Sums a layer of `a` times z or w, into a row of `totals`. */
static void dot_with_zw(backend *self, const qd_texture *a, int layer, qd_texture *totals, int row)
{
    const bool largest = self->setup->cholesky;
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "laplace/dot.frag",
                         .inputs = {{"a", a}, {"b", self->zw}},
                         .uniforms = {{"layerOfA", &layer}, {"wantsLargest", QD_INTS(largest)}},
                         .target = self->dots,
                         .fetches = 2 * DOT_ROWS});
    qd_gl_reduce(self->gl, self->dots, QD_FLOATS(0, 0, largest, largest), totals, row);
}

static void precondition(void *opaque, int k)
{
    backend *self = opaque;
    const qd_texture *state = self->state.front;
    if (self->setup->cholesky)
        qd_gl_factor_apply(self->gl, self->setup->factor ? self->setup->factor : &self->factor,
                           state, self->zw);
    else
        run_grid_pass(self, "laplace/jacobi.frag", (qd_sampler){"state", state}, self->zw);
    dot_with_zw(self, state, 1, self->records, k % QD_LAPLACE_RECORDS);
}

static void read_sizes(void *opaque, double sizes[QD_LAPLACE_RECORDS][2])
{
    const backend *self = opaque;
    float records[QD_LAPLACE_RECORDS][4] = {{0}};
    qd_gl_read(self->gl, self->records, 0, records, 0);
    for (int i = 0; i < QD_LAPLACE_RECORDS; i++)
        for (int c = 0; c < 2; c++)
            sizes[i][c] = pow(records[i][2 + c], self->setup->cholesky ? 1 : 0.5);
}

/* Draws `step`: r . z of residual k, over a row of `denominators`. */
static void divide(backend *self, int k, const qd_texture *denominators, int row)
{
    const qd_laplace_setup *setup = self->setup;
    /* Rounded down, so that no channel stands still before the stop rule is met. */
    float goals[2];
    for (int c = 0; c < 2; c++)
        goals[c] =
            nextafterf((float)pow(setup->goal * setup->units[c], setup->cholesky ? 1 : 2), 0);
    qd_gl_run(
        self->gl,
        &(qd_pass){.shader = "laplace/quotient.frag",
                   .inputs = {{"records", self->records}, {"denominators", denominators}},
                   .uniforms = {{"rows", QD_INTS(k % QD_LAPLACE_RECORDS, row)}, {"goals", goals}},
                   .target = self->step});
}

static void search(void *opaque, int k)
{
    backend *self = opaque;
    qd_texture *p = self->p.back;
    divide(self, k, self->records, (k + QD_LAPLACE_RECORDS - 1) % QD_LAPLACE_RECORDS);
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "laplace/direction.frag",
                         .inputs = {{"z", self->zw}, {"p", self->p.front}, {"beta", self->step}},
                         .target = p});
    run_grid_pass(self, "laplace/product.frag", (qd_sampler){"p", p}, self->zw);
    dot_with_zw(self, p, 0, self->pw, 0);
}

static void advance(void *opaque, int k)
{
    backend *self = opaque;
    divide(self, k, self->pw, 0);
    qd_gl_run(self->gl, &(qd_pass){.shader = "laplace/advance.frag",
                                   .inputs = {{"state", self->state.front},
                                              {"p", self->p.back},
                                              {"w", self->zw},
                                              {"alpha", self->step}},
                                   .target = self->state.back});
    qd_swap(&self->state);
    qd_swap(&self->p);
}

static double energy(void *opaque)
{
    backend *self = opaque;
    double sums[4] = {0};
    qd_texture *terms = self->p.back;
    run_grid_pass(self, "laplace/energy.frag", (qd_sampler){"state", self->state.front}, terms);
    qd_gl_sum(self->gl, terms, 1, sums);
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static qd_laplace_solution solution(void *opaque)
{
    const backend *self = opaque;
    return (qd_laplace_solution){.guide = self->guide, .state = self->state.front};
}

const qd_laplace_steps qd_laplace_gl_steps = {
    .create = create,
    .destroy = destroy,
    .reload = reload,
    .precondition = precondition,
    .search = search,
    .advance = advance,
    .read_sizes = read_sizes,
    .restart = restart,
    .energy = energy,
    .solution = solution,
};
