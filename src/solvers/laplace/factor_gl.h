/* The approximate Cholesky factor in textures, and its application in shaders. */
#ifndef QD_SOLVERS_LAPLACE_FACTOR_GL_H
#define QD_SOLVERS_LAPLACE_FACTOR_GL_H

#include "gl/gl.h"
#include "solvers/laplace/grid.h"

typedef struct qd_gl_triangle {
    qd_texture *rows, *links;
} qd_gl_triangle;

typedef struct qd_gl_factor {
    int rounds, *round_starts;
    int fold_bits;
    qd_gl_triangle down, up;
    qd_texture *nodes;
    qd_texture *values, *scratch;
} qd_gl_factor;

/* Builds the factor on the CPU, and keeps only the textures. False when the CPU is out of memory.
 * It needs freeing either way. */
bool qd_gl_factor_create(qd_gl *gl, const qd_grid *grid, uint64_t seed, qd_gl_factor *factor);
/* The same factor on a second device, which is not entered. Otherwise as qd_gl_factor_create(). */
bool qd_gl_factor_copy(qd_gl *gl, const qd_gl_factor *factor, qd_gl *second, qd_gl_factor *copy);
void qd_gl_factor_free(qd_gl *gl, qd_gl_factor *factor);

/* z = M^-1 r, with r the second layer of `state`. */
void qd_gl_factor_apply(qd_gl *gl, const qd_gl_factor *factor, const qd_texture *state,
                        qd_texture *z);

#endif
