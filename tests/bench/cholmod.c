/* A direct solve by CHOLMOD with its default settings, for the benchmarks to load. */
#include <string.h>
#include <suitesparse/cholmod.h>

/* The matrix is the upper triangle, by columns. Replaces the two right-hand sides, stored one after
 * the other, by their solutions. Returns whether it succeeded. */
__attribute__((visibility("default"))) int solve_directly(int size, int *starts, int *rows,
                                                          double *values, double *sides);

int solve_directly(int size, int *starts, int *rows, double *values, double *sides)
{
    const size_t n = (size_t)size;
    cholmod_common common;
    cholmod_start(&common);
    cholmod_sparse matrix = {.nrow = n,
                             .ncol = n,
                             .nzmax = (size_t)starts[size],
                             .p = starts,
                             .i = rows,
                             .x = values,
                             .stype = 1,
                             .itype = CHOLMOD_INT,
                             .xtype = CHOLMOD_REAL,
                             .sorted = 1,
                             .packed = 1};
    cholmod_dense given = {
        .nrow = n, .ncol = 2, .nzmax = 2 * n, .d = n, .x = sides, .xtype = CHOLMOD_REAL};
    cholmod_factor *factor = cholmod_analyze(&matrix, &common);
    cholmod_factorize(&matrix, factor, &common);
    cholmod_dense *solution = cholmod_solve(CHOLMOD_A, factor, &given, &common);
    const int solved = solution != NULL;
    if (solved)
        memcpy(sides, solution->x, 2 * n * sizeof *sides);
    cholmod_free_dense(&solution, &common);
    cholmod_free_factor(&factor, &common);
    cholmod_finish(&common);
    return solved;
}
