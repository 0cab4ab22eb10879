#include "solvers/laplace/factor.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/random.h"
#include "solvers/laplace/graph.h"

typedef struct builder {
    qd_graph graph, next;
    qd_round round;
    size_t link_room;
} builder;

static bool make_room(builder *work, qd_factor *factor, size_t links)
{
    int *starts = realloc(factor->round_starts, ((size_t)factor->rounds + 2) * sizeof *starts);
    if (!starts)
        return false;
    factor->round_starts = starts;
    if (links + 2 <= work->link_room)
        return true;
    work->link_room = 2 * links + 2;
    qd_link *grown = qd_large_array(work->link_room, sizeof *grown);
    if (grown && factor->up.links)
        memcpy(grown, factor->up.links,
               factor->up.starts[factor->round_starts[factor->rounds]] * sizeof *grown);
    free(factor->up.links);
    factor->up.links = grown;
    return grown != NULL;
}

/* Until the end, links name pixels: their neighbours have no place in the order yet. */
static void record_rows(const builder *work, int first, const qd_factor *factor)
{
    const qd_graph *graph = &work->graph;
#pragma omp parallel for
    for (int i = 0; i < work->round.count; i++) {
        const qd_vertex vertex = graph->vertices[work->round.picked[i]];
        const qd_link *edges = graph->edges + vertex.first;
        qd_link *row = factor->up.links + work->round.starts[i];
        for (uint32_t e = 0; e < vertex.degree; e++)
            row[e] = (qd_link){graph->vertices[edges[e].node].pixel,
                               edges[e].weight * work->round.scales[i]};
        factor->down.starts[first + i + 2] = vertex.forebears;
        factor->pixels[first + i] = vertex.pixel;
        factor->nodes[vertex.pixel] = first + i;
    }
}

static bool do_round(builder *work, uint64_t seed, qd_factor *factor)
{
    qd_round *round = &work->round;
    const int first = factor->count - work->graph.count;
    qd_graph_pick(&work->graph, factor->rounds > 0, round);
    uint32_t *starts = factor->up.starts + first;
    for (int i = 0; i < round->count; i++)
        starts[i + 1] = starts[i] + work->graph.vertices[round->picked[i]].degree;
    round->starts = starts;
    round->scales = factor->scales + first;
    if (!make_room(work, factor, starts[round->count]) ||
        !qd_graph_eliminate(&work->graph, round, seed, &work->next))
        return false;
    record_rows(work, first, factor);
    factor->round_starts[++factor->rounds] = first + round->count;
    const qd_graph done = work->graph;
    work->graph = work->next;
    work->next = done;
    qd_graph_shrink(&work->graph, &work->next);
    return true;
}

static bool eliminate_all(const qd_grid *grid, uint64_t seed, builder *work, qd_factor *factor)
{
    factor->nodes = qd_large_array((size_t)qd_grid_size(grid), sizeof *factor->nodes);
    if (!factor->nodes || !qd_graph_from_grid(grid, factor->nodes, &work->graph))
        return false;
    factor->count = work->graph.count;
    const size_t room = (size_t)factor->count + 1;
    factor->round_starts = calloc(1, sizeof *factor->round_starts);
    factor->pixels = qd_large_array(room, sizeof *factor->pixels);
    factor->scales = qd_large_array(room, sizeof *factor->scales);
    factor->up.starts = qd_large_array(room, sizeof *factor->up.starts);
    factor->down.starts = qd_large_array(room + 1, sizeof *factor->down.starts);
    work->next.vertices = qd_large_array(room, sizeof *work->next.vertices);
    work->round.picked = qd_large_array(room, sizeof *work->round.picked);
    work->round.places = qd_large_array(room, sizeof *work->round.places);
    bool going = factor->round_starts && factor->pixels && factor->scales && factor->up.starts &&
                 factor->down.starts && work->next.vertices && work->round.picked &&
                 work->round.places && make_room(work, factor, 4 * room);
    while (going && work->graph.count > 0)
        going = do_round(work, seed, factor);
    return going;
}

/* Numbers the links of `up`, and makes `down` its transpose. */
static bool transpose(qd_factor *factor)
{
    const qd_triangle up = factor->up;
    const uint32_t links = up.starts[factor->count];
    uint32_t *starts = factor->down.starts;
    qd_link *down = factor->down.links = qd_large_array((size_t)links + 2, sizeof *down);
    if (!down)
        return false;
    up.links[links] = up.links[links + 1] = down[links] = down[links + 1] = (qd_link){0};
#pragma omp parallel for
    for (uint32_t e = 0; e < links; e++)
        up.links[e].node = factor->nodes[up.links[e].node];
    /* The rows' lengths are two places on, so that filling them moves each start into place. */
    for (int i = 0; i < factor->count; i++)
        starts[i + 2] += starts[i + 1];
    for (int i = 0; i < factor->count; i++)
        for (uint32_t e = up.starts[i]; e < up.starts[i + 1]; e++)
            down[starts[up.links[e].node + 1]++] = (qd_link){i, up.links[e].weight};
    return true;
}

bool qd_factor_create(const qd_grid *grid, uint64_t seed, qd_factor *factor)
{
    *factor = (qd_factor){0};
    builder work = {0};
    const bool eliminated = eliminate_all(grid, qd_random_next(&(qd_random){seed}), &work, factor);
    qd_graph_free(&work.graph);
    qd_graph_free(&work.next);
    free(work.round.picked);
    free(work.round.places);
    return eliminated && transpose(factor);
}

void qd_factor_free(qd_factor *factor)
{
    free(factor->round_starts);
    free(factor->pixels);
    free(factor->nodes);
    free(factor->scales);
    free(factor->down.starts);
    free(factor->down.links);
    free(factor->up.starts);
    free(factor->up.links);
    *factor = (qd_factor){0};
}
