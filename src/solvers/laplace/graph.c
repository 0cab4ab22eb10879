/* Randomised elimination, after R. Kyng and S. Sachdeva, "Approximate Gaussian Elimination for
 * Laplacians". Removing a vertex with edges w and pivot D = ground + sum of w should join every
 * pair of its neighbours by w_a w_b / D. Where that clique is large, a random tree of the same
 * total weight stands in for it, so the graph stays sparse. Nothing is ever subtracted, so float is
 * enough, however far apart the weights are. */
#include "solvers/laplace/graph.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/numeric.h"
#include "core/random.h"

enum {
    EXACT_DEGREE = 5, /* up to here the whole clique is kept */
    BINS = 64,
    WINDOW = 16384,
    CHUNK = 2048 /* vertices that a thread rebuilds at a time */
};

static const float NEAR_TIE = 0.95F;

bool qd_graph_from_grid(const qd_grid *grid, int32_t *scratch, qd_graph *graph)
{
    int32_t *numbers = scratch;
    for (int i = 0; i < qd_grid_size(grid); i++)
        numbers[i] = grid->guide[i] > 0 ? graph->count++ : -1;
    graph->edge_count = graph->edge_room = 4 * (size_t)graph->count;
    graph->vertices = qd_large_array((size_t)graph->count + 1, sizeof *graph->vertices);
    graph->edges = qd_large_array(graph->edge_room + 1, sizeof *graph->edges);
    if (!graph->vertices || !graph->edges)
        return false;
#pragma omp parallel for
    for (int i = 0; i < qd_grid_size(grid); i++) {
        if (numbers[i] < 0)
            continue;
        const qd_cross around = qd_cross_at(grid, i);
        qd_vertex vertex = {
            .first = 4 * (uint32_t)numbers[i], .pixel = i, .ground = qd_ground_at(grid, i)};
        for (int n = 0; n < 4; n++) {
            if (around.weights[n] > 0 && numbers[around.pixels[n]] >= 0)
                graph->edges[vertex.first + vertex.degree++] =
                    (qd_link){numbers[around.pixels[n]], around.weights[n]};
            else
                vertex.ground += around.weights[n];
        }
        graph->vertices[numbers[i]] = vertex;
    }
    return true;
}

void qd_graph_free(qd_graph *graph)
{
    free(graph->vertices);
    free(graph->edges);
    *graph = (qd_graph){0};
}

void qd_graph_shrink(const qd_graph *graph, const qd_graph *before)
{
    qd_drop_pages(before->vertices + graph->count,
                  (size_t)(before->count - graph->count) * sizeof *before->vertices);
    if (before->edge_count > graph->edge_count)
        qd_drop_pages(before->edges + graph->edge_count,
                      (before->edge_count - graph->edge_count) * sizeof *before->edges);
}

static int bin_of(const qd_graph *graph, int v, bool by_degree)
{
    const qd_vertex *vertex = &graph->vertices[v];
    return qd_min((int)(by_degree ? vertex->degree : vertex->forebears), BINS - 1);
}

/* A stable counting sort, by degree or by forebears. */
static void sort_vertices(const qd_graph *graph, bool by_degree, const int32_t *from, int count,
                          int32_t *to)
{
    int starts[BINS + 1] = {0};
    for (int i = 0; i < count; i++)
        starts[bin_of(graph, from[i], by_degree) + 1]++;
    for (int bin = 0; bin < BINS; bin++)
        starts[bin + 1] += starts[bin];
    for (int i = 0; i < count; i++)
        to[starts[bin_of(graph, from[i], by_degree)]++] = from[i];
}

/* A vertex's forebears are its row in the factor. Rows of like length next to each other keep a
 * GPU's lanes busy and a CPU's branches predictable; sorting only within windows keeps neighbours
 * in the picture near in memory. */
static void number_picked(const qd_graph *graph, const qd_round *round)
{
#pragma omp parallel for
    for (int first = 0; first < round->count; first += WINDOW) {
        const int count = qd_min(WINDOW, round->count - first);
        int32_t window[WINDOW];
        memcpy(window, round->picked + first, (size_t)count * sizeof *window);
        sort_vertices(graph, false, window, count, round->picked + first);
        for (int i = first; i < first + count; i++)
            round->places[round->picked[i]] = -1 - i;
    }
}

void qd_graph_pick(const qd_graph *graph, bool by_degree, qd_round *round)
{
    enum { PICKED = -1, BLOCKED = -2 };
    int32_t *order = round->picked;
    int32_t *places = round->places;
    for (int v = 0; v < graph->count; v++)
        places[v] = order[v] = v;
    if (by_degree)
        sort_vertices(graph, true, places, graph->count, order);
    for (int i = 0; i < graph->count; i++) {
        if (places[order[i]] == BLOCKED)
            continue;
        const qd_vertex vertex = graph->vertices[order[i]];
        places[order[i]] = PICKED;
        for (uint32_t e = vertex.first; e < vertex.first + vertex.degree; e++)
            places[graph->edges[e].node] = BLOCKED;
    }
    int picked = 0;
    for (int v = 0; v < graph->count; v++) {
        round->picked[picked] = v;
        picked += places[v] == PICKED;
        places[v] = v - picked;
    }
    round->count = picked;
    number_picked(graph, round);
}

static void sort_by_weight(qd_link *edges, uint32_t degree)
{
    for (uint32_t i = 1; i < degree; i++) {
        const qd_link moving = edges[i];
        uint32_t j = i;
        for (; j > 0 && edges[j - 1].weight > moving.weight; j--)
            edges[j] = edges[j - 1];
        edges[j] = moving;
    }
}

/* Each neighbour but the heaviest is joined to one heavier neighbour, drawn by weight. A draw
 * that is not about the heaviest gives way to it: an edge that lands on a light neighbour
 * overstates their tie, and conjugate gradients spends iterations on each such accident. */
static void draw_tree(qd_link *edges, uint32_t degree, float scale, qd_random random, qd_link *tree)
{
    sort_by_weight(edges, degree);
    float later = edges[degree - 1].weight;
    for (uint32_t a = degree - 1; a-- > 0;) {
        float mark = later * (float)qd_random_unit(&random);
        uint32_t b = degree - 1;
        for (; b > a + 1 && mark >= edges[b].weight; b--)
            mark -= edges[b].weight;
        if (edges[b].weight < NEAR_TIE * edges[degree - 1].weight)
            b = degree - 1;
        tree[a] = (qd_link){edges[b].node, edges[a].weight * (later * scale)};
        later += edges[a].weight;
    }
}

/* What the threads share while they build the next graph. */
typedef struct rebuild {
    const qd_graph *graph;
    const qd_round *round;
    qd_link *trees; /* laid out as the round's rows of the factor are */
    qd_graph *next;
} rebuild;

static qd_link *tree_of(const rebuild *work, int picked)
{
    return work->trees + (work->round->starts[picked] - work->round->starts[0]);
}

static void prepare_picked(const rebuild *work, uint64_t seed)
{
#pragma omp parallel for
    for (int i = 0; i < work->round->count; i++) {
        const qd_vertex vertex = work->graph->vertices[work->round->picked[i]];
        qd_link *edges = work->graph->edges + vertex.first;
        float pivot = vertex.ground;
        for (uint32_t e = 0; e < vertex.degree; e++)
            pivot += edges[e].weight;
        work->round->scales[i] = 1 / pivot;
        if (vertex.degree > EXACT_DEGREE)
            draw_tree(edges, vertex.degree, 1 / pivot, (qd_random){seed + (uint64_t)vertex.pixel},
                      tree_of(work, i));
    }
}

/* One thread's rows of the next graph. `slots` remembers where each neighbour is in the current
 * row; an entry that is left over from another row is found out by its node. */
typedef struct row_builder {
    uint32_t *slots;
    qd_link *edges;
    uint32_t first, count, room;
} row_builder;

static bool reserve(row_builder *rows, uint32_t more)
{
    if (rows->edges && rows->count + more <= rows->room)
        return true;
    const uint32_t room = 2 * (rows->count + more) + CHUNK;
    qd_link *grown = realloc(rows->edges, room * sizeof *grown);
    if (grown) {
        rows->edges = grown;
        rows->room = room;
    }
    return grown != NULL;
}

static inline void join(row_builder *rows, int32_t node, float weight)
{
    const uint32_t slot = rows->slots[node];
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all below `count` is set
    if (slot - rows->first < rows->count - rows->first && rows->edges[slot].node == node) {
        rows->edges[slot].weight += weight;
    } else {
        rows->slots[node] = rows->count;
        rows->edges[rows->count++] = (qd_link){node, weight};
    }
}

/* Adds the edges that survivor `v` inherits through `edge` from a picked vertex. Returns its share
 * of that vertex's ground. */
static float inherit(const rebuild *work, int v, qd_link edge, row_builder *rows)
{
    const int32_t *places = work->round->places;
    const int picked = -1 - places[edge.node];
    const qd_vertex gone = work->graph->vertices[edge.node];
    const qd_link *others = work->graph->edges + gone.first;
    const float share = edge.weight * work->round->scales[picked];
    if (gone.degree <= EXACT_DEGREE) {
        for (uint32_t a = 0; a < gone.degree; a++)
            if (others[a].node != v)
                join(rows, places[others[a].node], share * others[a].weight);
    } else {
        const qd_link *tree = tree_of(work, picked);
        for (uint32_t a = 0; a + 1 < gone.degree; a++)
            if (others[a].node == v || tree[a].node == v)
                join(rows, places[others[a].node == v ? tree[a].node : others[a].node],
                     tree[a].weight);
    }
    return share * gone.ground;
}

static bool build_row(const rebuild *work, int v, row_builder *rows)
{
    const int32_t *places = work->round->places;
    qd_vertex vertex = work->graph->vertices[v];
    const qd_link *edges = work->graph->edges + vertex.first;
    rows->first = rows->count;
    for (uint32_t e = 0; e < vertex.degree; e++) {
        const bool survives = places[edges[e].node] >= 0;
        if (!reserve(rows, survives ? 1 : work->graph->vertices[edges[e].node].degree))
            return false;
        vertex.forebears += !survives;
        if (survives)
            join(rows, places[edges[e].node], edges[e].weight);
        else
            vertex.ground += inherit(work, v, edges[e], rows);
    }
    vertex.first = rows->first;
    vertex.degree = rows->count - rows->first;
    work->next->vertices[places[v]] = vertex;
    return true;
}

/* Where a chunk's edges land depends on the threads' timing. Nothing else does. */
static bool build_chunk(const rebuild *work, int first, row_builder *rows)
{
    const int32_t *places = work->round->places;
    const int end = qd_min(first + CHUNK, work->graph->count);
    rows->count = 0;
    for (int v = first; v < end; v++)
        if (places[v] >= 0 && !build_row(work, v, rows))
            return false;
    const size_t base = __atomic_fetch_add(&work->next->edge_count, rows->count, __ATOMIC_RELAXED);
    if (rows->count > 0)
        memcpy(work->next->edges + base, rows->edges, rows->count * sizeof *rows->edges);
    for (int v = first; v < end; v++)
        if (places[v] >= 0)
            work->next->vertices[places[v]].first += (uint32_t)base;
    return true;
}

static bool build_survivors(const rebuild *work)
{
    bool built = true;
#pragma omp parallel reduction(&& : built)
    {
        /* A thread works on one band of the picture, and touches only that part of its slots. */
        row_builder rows = {.slots = calloc((size_t)work->next->count + 1, sizeof *rows.slots)};
#pragma omp for schedule(static)
        for (int first = 0; first < work->graph->count; first += CHUNK)
            built = built && rows.slots && build_chunk(work, first, &rows);
        free(rows.slots);
        free(rows.edges);
    }
    return built;
}

bool qd_graph_eliminate(const qd_graph *graph, const qd_round *round, uint64_t seed, qd_graph *next)
{
    /* A tree has fewer edges than it replaces, and the largest clique only a few more. */
    const size_t room =
        graph->edge_count + (size_t)round->count * EXACT_DEGREE * (EXACT_DEGREE - 3);
    if (room >= next->edge_room) {
        free(next->edges);
        next->edge_room = room + 1;
        next->edges = qd_large_array(next->edge_room, sizeof *next->edges);
    }
    next->count = graph->count - round->count;
    next->edge_count = 0;
    const size_t links = round->starts[round->count] - round->starts[0];
    const rebuild work = {graph, round, qd_large_array(links + 1, sizeof *work.trees), next};
    bool built = next->edges && work.trees;
    if (built) {
        prepare_picked(&work, seed);
        built = build_survivors(&work);
    }
    free(work.trees);
    return built;
}
