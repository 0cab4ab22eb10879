/* The steps on two OpenGL devices, each of which solves one channel, as in Maes's report. The
 * factor is built once. Changing the current context is slow, so the second device's steps are
 * queued, and given to it in a batch. */
#include <stdlib.h>

#include "core/context.h"
#include "core/memory.h"
#include "solvers/laplace/factor_gl.h"
#include "solvers/laplace/steps.h"

static const qd_laplace_steps *const each = &qd_laplace_gl_steps;

typedef struct queued_step {
    void (*run)(void *backend, int k);
    int k;
} queued_step;

typedef struct backend {
    const qd_laplace_setup *setup;
    qd_laplace_setup setups[2];
    qd_gl_factor factors[2];
    void *parts[2];
    queued_step queue[3 * QD_LAPLACE_RECORDS]; /* more than a batch has */
    int queued;
    qd_texture *joined; /* both channels of x, on the first device */
    float *values[2];   /* each device's x, on its way there */
} backend;

static void enter_second(backend *self)
{
    qd_gl_enter_second(self->setup->gl, self->setup->second_gl);
    for (int i = 0; i < self->queued; i++)
        self->queue[i].run(self->parts[1], self->queue[i].k);
    self->queued = 0;
}

static void leave_second(const backend *self)
{
    qd_gl_leave_second(self->setup->gl, self->setup->second_gl);
}

static void run_on_both(backend *self, void (*step)(void *backend))
{
    step(self->parts[0]);
    enter_second(self);
    step(self->parts[1]);
    leave_second(self);
}

static void queue_on_both(backend *self, void (*step)(void *backend, int k), int k)
{
    step(self->parts[0], k);
    self->queue[self->queued++] = (queued_step){step, k};
    if (self->queued == QD_COUNT(self->queue)) {
        enter_second(self);
        leave_second(self);
    }
}

static void free_part(backend *self, int part)
{
    if (self->parts[part])
        each->destroy(self->parts[part]);
    qd_gl_factor_free(self->setups[part].gl, &self->factors[part]);
    free(self->values[part]);
}

static void destroy(void *opaque)
{
    backend *self = opaque;
    self->queued = 0;
    free_part(self, 0);
    qd_gl_release(self->setup->gl, self->joined);
    enter_second(self);
    free_part(self, 1);
    leave_second(self);
    free(self);
}

static void share_setup(backend *self)
{
    for (int part = 0; part < 2; part++) {
        self->setups[part] = *self->setup;
        self->setups[part].skips[1 - part] = true;
        self->setups[part].factor = &self->factors[part];
    }
    self->setups[1].gl = self->setup->second_gl;
}

static bool create_part(backend *self, int part)
{
    self->parts[part] = each->create(&self->setups[part]);
    self->values[part] = qd_large_array(2 * (size_t)qd_grid_size(self->setup->grid), sizeof(float));
    return self->parts[part] && self->values[part];
}

static void *create(const qd_laplace_setup *setup)
{
    const qd_grid *grid = setup->grid;
    backend *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->setup = setup;
    share_setup(self);
    self->joined = qd_gl_texture(setup->gl, QD_RGBA32F, grid->stride / 2, grid->height, 1);
    bool made =
        !setup->cholesky ||
        (qd_gl_factor_create(setup->gl, grid, setup->seed, &self->factors[0]) &&
         qd_gl_factor_copy(setup->gl, &self->factors[0], setup->second_gl, &self->factors[1]));
    made = made && create_part(self, 0);
    enter_second(self);
    made = made && create_part(self, 1);
    leave_second(self);
    if (made)
        return self;
    destroy(self);
    return NULL;
}

static void reload(void *opaque)
{
    share_setup(opaque); /* which has new units */
    run_on_both(opaque, each->reload);
}

static void restart(void *opaque)
{
    run_on_both(opaque, each->restart);
}

static void precondition(void *opaque, int k)
{
    queue_on_both(opaque, each->precondition, k);
}

static void search(void *opaque, int k)
{
    queue_on_both(opaque, each->search, k);
}

static void advance(void *opaque, int k)
{
    queue_on_both(opaque, each->advance, k);
}

static void read_sizes(void *opaque, double sizes[QD_LAPLACE_RECORDS][2])
{
    backend *self = opaque;
    double second[QD_LAPLACE_RECORDS][2];
    enter_second(self);
    each->read_sizes(self->parts[1], second);
    leave_second(self);
    each->read_sizes(self->parts[0], sizes);
    for (int i = 0; i < QD_LAPLACE_RECORDS; i++)
        sizes[i][1] = second[i][1];
}

static double energy(void *opaque)
{
    backend *self = opaque;
    enter_second(self);
    const double second = each->energy(self->parts[1]);
    leave_second(self);
    return each->energy(self->parts[0]) + second;
}

static qd_laplace_solution solution(void *opaque)
{
    backend *self = opaque;
    const qd_laplace_solution first = each->solution(self->parts[0]);
    enter_second(self);
    qd_gl_read(self->setups[1].gl, each->solution(self->parts[1]).state, 0, self->values[1], 0);
    leave_second(self);
    qd_gl_read(self->setups[0].gl, first.state, 0, self->values[0], 0);
    for (size_t i = 1; i < 2 * (size_t)qd_grid_size(self->setup->grid); i += 2)
        self->values[0][i] = self->values[1][i];
    qd_gl_upload(self->setups[0].gl, self->joined, 0, self->values[0], 0);
    return (qd_laplace_solution){.guide = first.guide, .state = self->joined};
}

const qd_laplace_steps qd_laplace_two_device_steps = {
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
