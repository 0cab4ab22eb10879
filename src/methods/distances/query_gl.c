/* A query's distances in shaders, with four items in a texel. The items go through in batches, each
 * of which draws a row of the result, and that is read once. */
#include <stdlib.h>
#include <string.h>

#include "methods/distances/query.h"

enum { MOST_GROUPS = 1024 }; /* of four items, in a batch */

static const int GRID = QD_GRID, SMALL_GRID = QD_SMALL_GRID, FIRST = QD_DESCRIPTOR_LENGTH;

typedef struct textures {
    qd_texture *query, *descriptors, *distances;
    qd_texture *windows, *templates, *slopes, *mismatches; /* only with structure */
} textures;

static void prepare_matching(qd_gl *gl, const qd_query *self, int groups, textures *own)
{
    own->windows = qd_gl_texture(gl, QD_RGBA32UI, self->window_count, 1, 0);
    own->templates = qd_gl_texture(gl, QD_RG32F, QD_CELLS, self->window_count, 0);
    own->slopes = qd_gl_texture(gl, QD_RGBA32F, QD_CELLS + QD_SMALL_GRID * QD_GRID, groups, 2);
    own->mismatches = qd_gl_texture(gl, QD_RGBA32F, groups, self->window_count, 0);
    qd_gl_upload(gl, own->windows, 0, self->windows, 0);
    qd_gl_run(gl, &(qd_pass){.shader = "distances/templates.frag",
                             .inputs = {{"descriptors", own->query}, {"windows", own->windows}},
                             .uniforms = {{"itemWindows", &self->item_windows},
                                          {"smallGrid", &SMALL_GRID},
                                          {"first", &FIRST},
                                          {"grid", &GRID},
                                          {"softness", &QD_SOFTNESS}},
                             .target = own->templates});
}

static void match(qd_gl *gl, const qd_query *self, const textures *own)
{
    qd_gl_run(gl, &(qd_pass){.shader = "distances/slopes.frag",
                             .inputs = {{"descriptors", own->descriptors}},
                             .uniforms = {{"smallGrid", &SMALL_GRID},
                                          {"first", &FIRST},
                                          {"grid", &GRID},
                                          {"softness", &QD_SOFTNESS}},
                             .target = own->slopes});
    qd_gl_run(gl, &(qd_pass){.shader = "distances/mismatch.frag",
                             .inputs = {{"templates", own->templates},
                                        {"slopes", own->slopes},
                                        {"windows", own->windows}},
                             .uniforms = {{"itemWindows", &self->item_windows},
                                          {"smallGrid", &SMALL_GRID},
                                          {"grid", &GRID},
                                          {"tiny", &QD_TINY}},
                             .target = own->mismatches,
                             .fetches = QD_CELLS});
}

static void compare_batch(qd_gl *gl, const qd_query *self, const textures *own, int batch)
{
    if (self->window_count > 0)
        match(gl, self, own);
    /* With no windows the mismatches are never read, but their sampler needs some texture. */
    qd_gl_run(gl,
              &(qd_pass){.shader = "distances/query.frag",
                         .inputs = {{"query", own->query},
                                    {"descriptors", own->descriptors},
                                    {"mismatches", own->mismatches ? own->mismatches : own->query}},
                         .uniforms = {{"count", &self->compared},
                                      {"windows", &self->window_count},
                                      {"unrelated", &QD_UNRELATED},
                                      {"penalty", &QD_PENALTY},
                                      {"colourShare", &QD_COLOUR_SHARE}},
                         .target = own->distances,
                         .rows = {batch, batch + 1}});
}

static void release(qd_gl *gl, const textures *own)
{
    qd_texture *const all[] = {own->query,     own->descriptors, own->distances, own->windows,
                               own->templates, own->slopes,      own->mismatches};
    for (int i = 0; i < QD_COUNT(all); i++)
        qd_gl_release(gl, all[i]);
}

bool qd_query_on_gl(qd_gl *gl, const qd_query *self, float *distances)
{
    const int batches = qd_divide_up(self->count, 4 * MOST_GROUPS);
    const int groups = qd_divide_up(self->count, 4 * batches);
    /* It holds each batch, and then the result. */
    float *values =
        calloc(4 * (size_t)groups * (size_t)qd_max(self->length, batches), sizeof(float));
    if (!values)
        return false;
    textures own = {qd_gl_texture(gl, QD_R32F, self->length, 1, 0),
                    qd_gl_texture(gl, QD_RGBA32F, self->length, groups, 0),
                    qd_gl_texture(gl, QD_RGBA32F, groups, batches, 0)};
    qd_gl_upload(gl, own.query, 0, self->query, 0);
    if (self->window_count > 0)
        prepare_matching(gl, self, groups, &own);
    for (int batch = 0; batch < batches && qd_gl_status(gl) == QD_OK; batch++) {
        for (int i = 0; i < groups; i++)
            qd_interleave_items(self, 4 * (batch * groups + i), 4, values + 4 * i * self->length);
        qd_gl_upload(gl, own.descriptors, 0, values, 0);
        compare_batch(gl, self, &own, batch);
    }
    qd_gl_read(gl, own.distances, 0, values, 0);
    memcpy(distances, values, (size_t)self->count * sizeof *values);
    release(gl, &own);
    free(values);
    return true;
}
