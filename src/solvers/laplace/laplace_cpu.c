/* The steps of conjugate gradients on the CPU. Threads share the rows, and each row's sums are kept
 * apart and added in order, so the number of threads does not change a result. */
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "solvers/laplace/factor.h"
#include "solvers/laplace/steps.h"

enum { X, R, P, ZW, VECTORS }; /* z and w are never needed together, and share a vector */
enum { SMALL_ROUND = 2000 };   /* nodes that are not worth waking the threads for */

/* One pixel's two channels. */
typedef float pair __attribute__((vector_size(8)));
typedef double wide_pair __attribute__((vector_size(16)));

typedef struct residual {
    double rz[2], size[2];
} residual;

typedef struct backend {
    const qd_laplace_setup *setup;
    const qd_grid *grid;
    qd_factor factor;
    pair *vectors[VECTORS];
    pair *ordered; /* by node */
    residual *rows;
    residual latest;
    int record; /* of the latest */
    double earlier_rz[2], pw[2];
} backend;

static inline wide_pair widen(pair value)
{
    return __builtin_convertvector(value, wide_pair);
}

/* As weighted differences: the diagonal times the pixel, less its neighbours, would cancel. */
static inline pair laplacian(const qd_grid *grid, const pair *v, int i)
{
    const qd_cross around = qd_cross_at(grid, i);
    pair sum = {0};
    for (int n = 0; n < 4; n++)
        sum += around.weights[n] * (v[i] - v[around.pixels[n]]);
    if (grid->ground)
        sum += grid->ground[i] * v[i];
    return grid->guide[i] > 0 ? sum : (pair){0};
}

static void destroy(void *opaque)
{
    backend *self = opaque;
    for (int v = 0; v < VECTORS; v++)
        qd_grid_free_array(self->grid, (float *)self->vectors[v], 2);
    qd_factor_free(&self->factor);
    free(self->ordered);
    free(self->rows);
    free(self);
}

static void reload(void *opaque)
{
    const backend *self = opaque;
    const qd_grid *grid = self->grid;
    const pair *start = (const pair *)grid->values;
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(grid); i++) {
        self->vectors[X][i] = start[i];
        self->vectors[R][i] = -laplacian(grid, start, i);
    }
}

static void *create(const qd_laplace_setup *setup)
{
    const qd_grid *grid = setup->grid;
    backend *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->grid = grid;
    self->setup = setup;
    bool made = !setup->cholesky || qd_factor_create(grid, setup->seed, &self->factor);
    for (int v = 0; v < VECTORS; v++) {
        self->vectors[v] = (pair *)qd_grid_array(grid, 2);
        made = made && self->vectors[v];
    }
    self->ordered = qd_large_array((size_t)self->factor.count + 1, sizeof *self->ordered);
    self->rows = calloc((size_t)grid->height, sizeof *self->rows);
    if (!made || !self->ordered || !self->rows) {
        destroy(self);
        return NULL;
    }
    reload(self);
    return self;
}

static inline pair gather(const qd_triangle *table, const pair *values, int i)
{
    pair sum = {0};
    for (uint32_t e = table->starts[i]; e < table->starts[i + 1]; e++)
        sum += table->links[e].weight * values[table->links[e].node];
    return sum;
}

static void apply_factor(const qd_factor *factor, const pair *r, pair *values)
{
    const int *starts = factor->round_starts;
    for (int round = 0; round < factor->rounds; round++) {
#pragma omp parallel for if (starts[round + 1] - starts[round] > SMALL_ROUND)
        for (int i = starts[round]; i < starts[round + 1]; i++)
            values[i] = r[factor->pixels[i]] + gather(&factor->down, values, i);
    }
    for (int round = factor->rounds - 1; round >= 0; round--) {
#pragma omp parallel for if (starts[round + 1] - starts[round] > SMALL_ROUND)
        for (int i = starts[round]; i < starts[round + 1]; i++)
            values[i] = values[i] * factor->scales[i] + gather(&factor->up, values, i);
    }
}

static residual cholesky_row(const backend *self, int first, int end)
{
    wide_pair rz = {0};
    float largest[2] = {0};
    for (int i = first; i < end; i++) {
        const int node = self->factor.nodes[i];
        const pair z = self->vectors[ZW][i] = node >= 0 ? self->ordered[node] : (pair){0};
        rz += widen(self->vectors[R][i] * z);
        for (int c = 0; c < 2; c++)
            largest[c] = fabsf(z[c]) > largest[c] ? fabsf(z[c]) : largest[c];
    }
    return (residual){{rz[0], rz[1]}, {largest[0], largest[1]}};
}

/* Its sizes are still squared. */
static residual jacobi_row(const backend *self, int first, int end)
{
    wide_pair rz = {0};
    wide_pair rr = {0};
    for (int i = first; i < end; i++) {
        const qd_cross around = qd_cross_at(self->grid, i);
        const float *w = around.weights;
        const pair r = self->vectors[R][i];
        const pair z = self->vectors[ZW][i] =
            self->grid->guide[i] > 0 ? r / (w[0] + w[1] + w[2] + w[3] + qd_ground_at(self->grid, i))
                                     : (pair){0};
        rz += widen(r * z);
        rr += widen(r * r);
    }
    return (residual){{rz[0], rz[1]}, {rr[0], rr[1]}};
}

static void precondition(void *opaque, int k)
{
    backend *self = opaque;
    const bool cholesky = self->setup->cholesky;
    const qd_grid *grid = self->grid;
    apply_factor(&self->factor, self->vectors[R], self->ordered);
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++)
        self->rows[y] =
            (cholesky ? cholesky_row : jacobi_row)(self, y * grid->stride, (y + 1) * grid->stride);
    residual total = {0};
    for (int c = 0; c < 2; c++) {
        for (const residual *row = self->rows; row < self->rows + grid->height; row++) {
            total.rz[c] += row->rz[c];
            total.size[c] =
                cholesky ? fmax(total.size[c], row->size[c]) : total.size[c] + row->size[c];
        }
        total.size[c] = cholesky ? total.size[c] : sqrt(total.size[c]);
        self->earlier_rz[c] = self->latest.rz[c];
    }
    self->latest = total;
    self->record = k % QD_LAPLACE_RECORDS;
}

static void read_sizes(void *opaque, double sizes[QD_LAPLACE_RECORDS][2])
{
    const backend *self = opaque;
    for (int c = 0; c < 2; c++)
        sizes[self->record][c] = self->latest.size[c];
}

/* r . z over the denominators, for the channels that have not converged. */
static pair quotient(const backend *self, const double denominators[2])
{
    pair result = {0};
    for (int c = 0; c < 2; c++)
        if (self->latest.size[c] / self->setup->units[c] >= self->setup->goal &&
            denominators[c] > 0)
            result[c] = (float)(self->latest.rz[c] / denominators[c]);
    return result;
}

/* Adds up what the rows left in their `rz`. */
static void add_rows(const backend *self, double sums[2])
{
    sums[0] = sums[1] = 0;
    for (int y = 0; y < self->grid->height; y++)
        for (int c = 0; c < 2; c++)
            sums[c] += self->rows[y].rz[c];
}

static void search(void *opaque, int k)
{
    backend *self = opaque;
    const qd_grid grid = *self->grid;
    pair *p = self->vectors[P];
    pair *zw = self->vectors[ZW];
    const pair kept = k > 0 ? quotient(self, self->earlier_rz) : (pair){0};
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(&grid); i++)
        p[i] = zw[i] + kept * p[i];
#pragma omp parallel for firstprivate(grid)
    for (int y = 0; y < grid.height; y++) {
        wide_pair sum = {0};
        for (int i = y * grid.stride; i < (y + 1) * grid.stride; i++) {
            zw[i] = laplacian(&grid, p, i);
            sum += widen(p[i] * zw[i]);
        }
        self->rows[y] = (residual){.rz = {sum[0], sum[1]}};
    }
    add_rows(self, self->pw);
}

static void advance(void *opaque, int k)
{
    (void)k;
    const backend *self = opaque;
    const pair step = quotient(self, self->pw);
    pair *x = self->vectors[X];
    pair *r = self->vectors[R];
    const pair *p = self->vectors[P];
    const pair *w = self->vectors[ZW];
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(self->grid); i++) {
        x[i] += step * p[i];
        r[i] -= step * w[i];
    }
}

static double energy(void *opaque)
{
    const backend *self = opaque;
    const qd_grid *grid = self->grid;
    const pair *x = self->vectors[X];
#pragma omp parallel for
    for (int y = 0; y < grid->height; y++) {
        wide_pair sum = {0};
        for (int i = y * grid->stride; i < (y + 1) * grid->stride; i++) {
            const pair across = x[i] - x[i + 1];
            const pair below = x[i] - x[i + grid->stride];
            sum += widen(grid->right[i] * across * across + grid->down[i] * below * below);
            if (grid->ground)
                sum += widen(grid->ground[i] * x[i] * x[i]);
        }
        self->rows[y] = (residual){.rz = {sum[0], sum[1]}};
    }
    double sums[2];
    add_rows(self, sums);
    return sums[0] + sums[1];
}

static qd_laplace_solution solution(void *opaque)
{
    return (qd_laplace_solution){.values = (const float *)((backend *)opaque)->vectors[X]};
}

const qd_laplace_steps qd_laplace_cpu_steps = {
    .create = create,
    .destroy = destroy,
    .reload = reload,
    .precondition = precondition,
    .search = search,
    .advance = advance,
    .read_sizes = read_sizes,
    .energy = energy,
    .solution = solution,
};
