/* Scribble colorization.
 *
 * C. Maes, CME 342 final project. In YIQ, the picture keeps its luma Y, and marked pixels keep
 * their chroma. The chroma x of the others minimises, over pairs of 4-neighbours,
 *
 *     sum of c_ij (x_i - x_j)^2,      c_ij = max(exp(-beta |g_i - g_j|), least weight)
 *
 * with g the luma divided by its range. solvers/laplace/ finds x. The least weight is not in the
 * paper; without it the weights underflow a float.
 *
 * recolor.c and flat.c put other systems to the same solver, in several rounds.
 */
#include "methods/colorize/colorize.h"

#include <math.h>

#include "methods/colorize/yiq.h"

static void measure_luma(qd_colorization *self, const qd_image *gray)
{
    double low = INFINITY;
    double high = -INFINITY;
#pragma omp parallel for reduction(min : low) reduction(max : high)
    for (int y = 0; y < gray->height; y++) {
        for (int x = 0; x < gray->width; x++) {
            const double luma = qd_yiq_at(gray, x, y).y;
            low = luma < low ? luma : low;
            high = luma > high ? luma : high;
        }
    }
    self->darkest = low / 255;
    self->range = high > low ? (high - low) / 255 : 1;
}

static void fill_pixels(qd_colorization *self, const qd_image *gray)
{
    const qd_grid *grid = &self->grid;
    const qd_image *layer = &self->layer;
    const qd_image *start = self->params.start;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++) {
            const double guide = 1 + (qd_yiq_at(gray, x, y).y / 255 - self->darkest) / self->range;
            const bool is_mark = qd_image_get(layer, x, y, 3) > 0;
            grid->guide[i] = (float)(is_mark ? -guide : guide);
            if (is_mark || start) {
                const qd_yiq colour = qd_yiq_at(is_mark ? layer : start, x, y);
                grid->values[2 * i] = (float)(colour.i / 255);
                grid->values[2 * i + 1] = (float)(colour.q / 255);
            }
        }
    }
}

static int count_marks(const qd_image *layer)
{
    int marked = 0;
#pragma omp parallel for reduction(+ : marked)
    for (int y = 0; y < layer->height; y++)
        for (int x = 0; x < layer->width; x++)
            marked += qd_is_visible(layer, x, y);
    return marked;
}

qd_status qd_colorization_plan(qd_colorization *self, const qd_image *image)
{
    QD_TRY(qd_job_done(&self->job, qd_grid_create(image->width, image->height, &self->grid)));
    self->marked = count_marks(&self->layer);
    self->grid.has_own_weights = self->mode != NULL;
    if (self->mode)
        return self->mode->plan(self, image);
    measure_luma(self, image);
    fill_pixels(self, image);
    qd_grid_weigh(&self->grid, (float)self->params.beta, (float)self->params.least_weight);
    return QD_OK;
}

/* Cholesky's M is near L, so M^-1 r estimates the error itself, in 8-bit levels. Jacobi's is not,
 * and the paper's rule goes by the length of r instead. */
static void find_units(const qd_colorization *self, double units[2])
{
    const bool cholesky = self->params.preconditioner == QD_PRECONDITIONER_CHOLESKY;
    double load[2] = {0};
    if (!cholesky)
        qd_grid_load(&self->grid, load);
    for (int c = 0; c < 2; c++)
        units[c] = cholesky ? 1.0 / 255 : 1 + load[c];
}

static void start_next_round(qd_colorization *self)
{
    self->earlier_energy += qd_laplace_energy(&self->solver);
    qd_overlay_tally(self);
    self->round++;
    self->mode->load(self);
    double units[2];
    find_units(self, units);
    qd_laplace_reload(&self->solver, units);
}

static void check_stop(qd_colorization *self)
{
    while (self->solver.converged && self->round + 1 < self->rounds)
        start_next_round(self);
    qd_report *report = &self->job.report;
    const bool is_last = self->solver.iterations >= self->solver.setup.most_iterations;
    const double progress =
        (self->round + qd_laplace_progress(&self->solver)) / qd_max(self->rounds, 1);
    report->residual = self->solver.residual;
    report->stop = self->solver.converged ? QD_STOP_CONVERGED
                   : is_last              ? QD_STOP_LIMIT
                                          : QD_STOP_NONE;
    report->fraction = report->stop == QD_STOP_NONE ? fmax(report->fraction, progress) : 1;
}

bool qd_colorization_begin(qd_colorization *self)
{
    const qd_colorize_params *params = &self->params;
    const bool cholesky = params->preconditioner == QD_PRECONDITIONER_CHOLESKY;
    qd_laplace_setup setup = {.gl = self->job.gl,
                              .grid = &self->grid,
                              .cholesky = cholesky,
                              .seed = params->seed,
                              .most_iterations = params->iterations,
                              .goal = cholesky ? params->tolerance : params->epsilon,
                              .second_gl = self->job.second ? self->job.second->gl : NULL};
    find_units(self, setup.units);
    if (!qd_laplace_open(&self->solver, &setup))
        return false;
    self->job.report.stage = cholesky ? "cholesky" : "jacobi";
    check_stop(self);
    return true;
}

void qd_colorization_end(qd_colorization *self)
{
    qd_laplace_close(&self->solver);
    qd_gl_release(self->job.gl, self->picture);
    self->picture = NULL;
}

void qd_colorization_step(qd_colorization *self)
{
    qd_laplace_iterate(&self->solver);
    check_stop(self);
}

void qd_colorization_draw(qd_colorization *self, qd_levels levels, const qd_texture *alpha,
                          qd_texture *target)
{
    const qd_laplace_solution solution = qd_laplace_solution_of(&self->solver);
    qd_gl_run(
        self->job.gl,
        &(qd_pass){
            .shader = "colorize/picture.frag",
            .defines = alpha ? "#define ALPHA\n" : NULL,
            .inputs = {{"guide", solution.guide}, {"state", solution.state}, {"alpha", alpha}},
            .uniforms = {{"lumaRange", QD_FLOATS((float)self->darkest, (float)self->range)},
                         {"levels", QD_FLOATS(levels.black, levels.white)}},
            .target = target});
}

void qd_colorization_paint(qd_colorization *self, const qd_image *rgba)
{
    const qd_grid *grid = &self->grid;
    const float *chroma = qd_laplace_solution_of(&self->solver).values;
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        for (int x = 0, i = y * grid->stride; x < grid->width; x++, i++) {
            const double luma = self->darkest + self->range * (fabsf(grid->guide[i]) - 1);
            double rgb[4] = {0, 0, 0, 1};
            qd_yiq_to_rgb((qd_yiq){luma, chroma[2 * i], chroma[2 * i + 1]}, rgb);
            for (int c = 0; c < 4; c++)
                qd_image_set(rgba, x, y, c, 255 * rgb[c]);
        }
    }
}
