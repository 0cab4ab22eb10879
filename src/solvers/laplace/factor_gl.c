#include "solvers/laplace/factor_gl.h"

#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/memory.h"
#include "core/numeric.h"
#include "solvers/laplace/factor.h"

/* A texel of `rows`, as substitute.frag and order.frag read it. */
typedef struct row_texel {
    uint32_t first, end;
    float scale;
    uint16_t x, y;
} row_texel;

enum { LENGTHS = 64, WINDOW_ROWS = 32 };

/* Narrow lists waste the fewest fragments on the many small rounds. */
static int choose_fold_bits(const qd_factor *tables)
{
    enum { MOST_ROWS = 8192 };
    const uint32_t link_texels = tables->up.starts[tables->count] / 2 + 1;
    const uint32_t longest =
        link_texels > (uint32_t)tables->count ? link_texels : (uint32_t)tables->count;
    int bits = 8;
    while (longest >> bits >= MOST_ROWS)
        bits++;
    return bits;
}

static qd_texture *list_texture(qd_gl *gl, const qd_gl_factor *factor, qd_format format,
                                size_t texels)
{
    return qd_gl_texture(gl, format, 1 << factor->fold_bits, (int)(texels >> factor->fold_bits) + 1,
                         0);
}

static int length_down(const qd_factor *tables, int node)
{
    return qd_min((int)(tables->down.starts[node + 1] - tables->down.starts[node]), LENGTHS - 1);
}

/* Fragments that run together all wait for the one with the most links. So each node gets a place
 * among others of its round that have as many; but not far off, for the cache's sake. */
static int32_t *choose_places(const qd_factor *tables, int window)
{
    int32_t *places = qd_large_array((size_t)tables->count + 1, sizeof *places);
    for (int round = 0; places && round < tables->rounds; round++) {
        const int last = tables->round_starts[round + 1];
#pragma omp parallel for
        for (int first = tables->round_starts[round]; first < last; first += window) {
            const int end = qd_min(first + window, last);
            int next[LENGTHS + 1] = {first};
            for (int i = first; i < end; i++)
                next[length_down(tables, i) + 1]++;
            for (int length = 0; length < LENGTHS; length++)
                next[length + 1] += next[length];
            for (int i = first; i < end; i++)
                places[i] = next[length_down(tables, i)]++;
        }
    }
    return places;
}

/* Frees the links as it goes, so that the two copies are never whole at once. */
static bool upload_triangle(qd_gl *gl, const qd_grid *grid, qd_factor *tables, bool up,
                            const int32_t *places, qd_gl_factor *factor)
{
    qd_triangle *from = up ? &tables->up : &tables->down;
    qd_gl_triangle *to = up ? &factor->up : &factor->down;
    const size_t link_texels = from->starts[tables->count] / 2 + 1;
#pragma omp parallel for
    for (uint32_t e = 0; e < from->starts[tables->count]; e++)
        from->links[e].node = places[from->links[e].node];
    to->links = list_texture(gl, factor, QD_RGBA32UI, link_texels);
    qd_gl_upload_list(gl, to->links, from->links, link_texels);
    free(from->links);
    from->links = NULL;

    to->rows = list_texture(gl, factor, QD_RGBA32UI, (size_t)tables->count);
    row_texel *rows =
        qd_large_array((size_t)tables->count + (1U << factor->fold_bits), sizeof *rows);
    if (!rows)
        return false;
#pragma omp parallel for
    for (int i = 0; i < tables->count; i++)
        rows[places[i]] =
            (row_texel){from->starts[i], from->starts[i + 1], up ? tables->scales[i] : 1,
                        (uint16_t)(tables->pixels[i] % grid->stride),
                        (uint16_t)(tables->pixels[i] / grid->stride)};
    qd_gl_upload(gl, to->rows, 0, rows, 0);
    free(rows);
    return true;
}

static bool upload_tables(qd_gl *gl, const qd_grid *grid, qd_factor *tables, qd_gl_factor *factor)
{
    int32_t *places = choose_places(tables, WINDOW_ROWS << factor->fold_bits);
    const bool made = places && upload_triangle(gl, grid, tables, false, places, factor) &&
                      upload_triangle(gl, grid, tables, true, places, factor);
    for (int i = 0; made && i < tables->count; i++)
        tables->nodes[tables->pixels[i]] = places[i];
    factor->nodes = qd_gl_texture(gl, QD_RG32UI, grid->stride / 2, grid->height, 0);
    qd_gl_upload(gl, factor->nodes, 0, tables->nodes, 0);
    free(places);
    return made;
}

bool qd_gl_factor_create(qd_gl *gl, const qd_grid *grid, uint64_t seed, qd_gl_factor *factor)
{
    *factor = (qd_gl_factor){0};
    qd_factor tables;
    bool made = qd_factor_create(grid, seed, &tables);
    if (made) {
        factor->rounds = tables.rounds;
        factor->fold_bits = choose_fold_bits(&tables);
        made = upload_tables(gl, grid, &tables, factor);
        factor->round_starts = tables.round_starts;
        tables.round_starts = NULL;
    }
    const size_t count = (size_t)tables.count;
    qd_factor_free(&tables);
    factor->values = list_texture(gl, factor, QD_RG32F, count);
    factor->scratch = list_texture(gl, factor, QD_RG32F, count);
    return made;
}

bool qd_gl_factor_copy(qd_gl *gl, const qd_gl_factor *factor, qd_gl *second, qd_gl_factor *copy)
{
    *copy = *factor;
    qd_texture **textures[] = {&copy->down.rows, &copy->down.links, &copy->up.rows, &copy->up.links,
                               &copy->nodes,     &copy->values,     &copy->scratch};
    for (int i = 0; i < QD_COUNT(textures); i++)
        *textures[i] = qd_gl_copy_to_second(gl, *textures[i], second);
    const size_t size = ((size_t)factor->rounds + 1) * sizeof *factor->round_starts;
    copy->round_starts = malloc(size);
    if (copy->round_starts)
        memcpy(copy->round_starts, factor->round_starts, size);
    return copy->round_starts != NULL;
}

void qd_gl_factor_free(qd_gl *gl, qd_gl_factor *factor)
{
    qd_texture *textures[] = {factor->down.rows, factor->down.links, factor->up.rows,
                              factor->up.links,  factor->nodes,      factor->values,
                              factor->scratch};
    for (int i = 0; i < QD_COUNT(textures); i++)
        qd_gl_release(gl, textures[i]);
    free(factor->round_starts);
    *factor = (qd_gl_factor){0};
}

/* A pass may not read its target, so a round is drawn aside and its rows are copied back. */
static void substitute(qd_gl *gl, const qd_gl_factor *factor, const qd_gl_triangle *table,
                       int round)
{
    const int *nodes = &factor->round_starts[round];
    const qd_rows rows = {nodes[0] >> factor->fold_bits, ((nodes[1] - 1) >> factor->fold_bits) + 1};
    qd_gl_run(gl, &(qd_pass){.shader = "laplace/substitute.frag",
                             .inputs = {{"rows", table->rows},
                                        {"links", table->links},
                                        {"values", factor->values}},
                             .uniforms = {{"nodes", nodes}, {"foldBits", &factor->fold_bits}},
                             .target = factor->scratch,
                             .rows = rows});
    qd_gl_copy(gl, factor->scratch, factor->values, rows);
}

void qd_gl_factor_apply(qd_gl *gl, const qd_gl_factor *factor, const qd_texture *state,
                        qd_texture *z)
{
    qd_gl_run(gl, &(qd_pass){.shader = "laplace/order.frag",
                             .inputs = {{"rows", factor->down.rows}, {"state", state}},
                             .target = factor->values});
    for (int round = 1; round < factor->rounds; round++) /* the first has nothing to gather */
        substitute(gl, factor, &factor->down, round);
    for (int round = factor->rounds - 1; round >= 0; round--)
        substitute(gl, factor, &factor->up, round);
    qd_gl_run(gl, &(qd_pass){.shader = "laplace/unorder.frag",
                             .inputs = {{"nodes", factor->nodes}, {"values", factor->values}},
                             .uniforms = {{"foldBits", &factor->fold_bits}},
                             .target = z});
}
