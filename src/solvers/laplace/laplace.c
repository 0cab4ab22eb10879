/* Laplace's equation on a grid, by preconditioned conjugate gradients.
 *
 * Marked pixels keep their values. The values x of the others minimise the sum, over pairs of
 * 4-neighbours, of weight * (x_i - x_j)^2. That is the linear system L x = b, where L is the
 * weighted Laplacian on the unmarked pixels. Two channels share L, and are solved side by side,
 * each with its own step lengths. A grid with a ground adds ground * x_i^2 for each pixel.
 *
 * A GPU has to stop for every look at the residual. So it does a batch of iterations at a time, and
 * their residuals are read together and handed out one by one. A caller who looks at x in the
 * middle of a batch has it solved again up to the iteration counted, and gets batches of one from
 * then on.
 */
#include "solvers/laplace/laplace.h"

#include <math.h>

#include "core/numeric.h"

static void take_residual(qd_laplace *self)
{
    const double *sizes = self->sizes[self->iterations % QD_LAPLACE_RECORDS];
    self->residual = fmax(sizes[0] / self->setup.units[0], sizes[1] / self->setup.units[1]);
    self->converged = self->residual < self->setup.goal;
}

static void take_first_residual(qd_laplace *self)
{
    self->steps->precondition(self->backend, 0);
    self->steps->read_sizes(self->backend, self->sizes);
    take_residual(self);
    self->first_residual = self->residual;
}

bool qd_laplace_open(qd_laplace *self, const qd_laplace_setup *setup)
{
    *self = (qd_laplace){*setup, !setup->gl         ? &qd_laplace_cpu_steps
                                 : setup->second_gl ? &qd_laplace_two_device_steps
                                                    : &qd_laplace_gl_steps};
    self->backend = self->steps->create(&self->setup);
    if (!self->backend)
        return false;
    take_first_residual(self);
    return true;
}

void qd_laplace_reload(qd_laplace *self, const double units[2])
{
    self->setup.most_iterations -= self->iterations;
    self->setup.units[0] = units[0];
    self->setup.units[1] = units[1];
    self->iterations = self->last = 0;
    self->steps->reload(self->backend);
    take_first_residual(self);
}

void qd_laplace_close(qd_laplace *self)
{
    if (self->backend)
        self->steps->destroy(self->backend);
    self->backend = NULL;
}

/* The residual falls about geometrically, though not at every step. */
double qd_laplace_progress(const qd_laplace *self)
{
    return log(self->first_residual / self->residual) /
           log(self->first_residual / self->setup.goal);
}

/* Most of the iterations that seem to be left: any beyond convergence are wasted. */
static int batch_length(const qd_laplace *self)
{
    const int done = self->iterations;
    if (!self->steps->restart || self->is_watched)
        return 1;
    const double left = done / fmax(qd_laplace_progress(self), 1e-3) - done;
    const int likely = (int)fmin(fmax(0.7 * left, 1 + sqrt(done) / 4), done + 2);
    /* A batch's first iteration needs the two records before it. */
    return qd_min(qd_min(likely, QD_LAPLACE_RECORDS - 2), self->setup.most_iterations - done);
}

static void run_from(const qd_laplace *self, int first)
{
    for (int k = first; k < self->last; k++) {
        self->steps->search(self->backend, k);
        self->steps->advance(self->backend, k);
        self->steps->precondition(self->backend, k + 1);
    }
}

void qd_laplace_iterate(qd_laplace *self)
{
    if (self->iterations == self->last) {
        self->last += batch_length(self);
        run_from(self, self->iterations);
        self->steps->read_sizes(self->backend, self->sizes);
    }
    self->iterations++;
    take_residual(self);
}

/* After convergence x has stood still, so there is nothing to take back. */
static void rewind_batch(qd_laplace *self)
{
    if (self->iterations == self->last || self->converged)
        return;
    self->is_watched = true;
    self->last = self->iterations;
    self->steps->restart(self->backend);
    self->steps->precondition(self->backend, 0);
    run_from(self, 0);
}

double qd_laplace_energy(qd_laplace *self)
{
    rewind_batch(self);
    return self->steps->energy(self->backend);
}

qd_laplace_solution qd_laplace_solution_of(qd_laplace *self)
{
    rewind_batch(self);
    return self->steps->solution(self->backend);
}
