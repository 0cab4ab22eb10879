/* Re-ranking in shaders. */
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "methods/rerank/steps.h"

static bool open_data(qd_rerank_data *self)
{
    self->blocks.front = qd_blocks(self->gl, self->count);
    self->blocks.back = qd_blocks(self->gl, self->count);
    self->roots = self->links > 0 ? qd_blocks(self->gl, self->count) : NULL;
    self->rows = calloc(QD_STRIP * qd_pitch(self->count), sizeof(float));
    return self->rows != NULL;
}

static float *strip_at(qd_rerank_data *self, int first)
{
    (void)first;
    return self->rows;
}

static void load(qd_rerank_data *self, int first)
{
    qd_blocks_read(self->gl, self->blocks.front, self->count, first, self->rows);
}

static void store(qd_rerank_data *self, int first)
{
    qd_blocks_upload(self->gl, self->blocks.front, self->count, first, self->rows);
}

/* The first k of each item's 32-bit values, which are `stride` apart, with four items to a texel.
 * The strip's memory is free to hold them on their way, for k is less than the count. */
static qd_texture *upload_table(const qd_rerank_data *self, qd_format format, const void *values,
                                int stride, int k)
{
    qd_texture *texture = qd_gl_texture(self->gl, format, k, qd_divide_up(self->count, 4), 0);
    float *texels = self->rows;
    for (int first = 0; texture && first < texture->height; first += QD_STRIP / 4) {
        const qd_rows rows = {first, qd_min(first + QD_STRIP / 4, texture->height)};
        for (int n = 0; n < 4 * (rows.end - first); n++) {
            const int own = qd_min(4 * first + n, self->count - 1) * stride;
            for (int c = 0; c < k; c++)
                memcpy(texels + 4 * (n / 4 * k + c) + n % 4, (const uint32_t *)values + own + c, 4);
        }
        qd_gl_upload_rows(self->gl, texture, 0, rows, texels, 0);
    }
    return texture;
}

static qd_texture *upload_neighbours(const qd_rerank_data *self, int k)
{
    return upload_table(self, QD_RGBA32UI, qd_neighbours_of(self, 0), self->neighbours.length, k);
}

static void do_round(qd_rerank_data *self, int k)
{
    qd_texture *neighbours = upload_neighbours(self, k);
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "rerank/update.frag",
                         .inputs = {{"distances", self->blocks.front}, {"neighbours", neighbours}},
                         .uniforms = {{"k", &k},
                                      {"shares", QD_FLOATS(1.0F / (float)k, qd_context_share(k))}},
                         .target = self->blocks.back,
                         .fetches = 5 * k});
    qd_gl_run(self->gl, &(qd_pass){.shader = "rerank/symmetrise.frag",
                                   .inputs = {{"squares", self->blocks.back}},
                                   .target = self->blocks.front});
    qd_gl_release(self->gl, neighbours);
}

static void take_roots(qd_rerank_data *self)
{
    qd_texture *factors = upload_table(self, QD_RGBA32F, self->factors, 1, 1);
    for (int copy = 0; copy < 2; copy++)
        qd_gl_run(self->gl,
                  &(qd_pass){.shader = "rerank/roots.frag",
                             .inputs = {{"distances", self->blocks.front}, {"factors", factors}},
                             .uniforms = {{"farRoot", QD_FLOATS(QD_FAR_ROOT)}},
                             .target = copy ? self->roots : self->blocks.back});
    qd_swap(&self->blocks);
    qd_gl_release(self->gl, factors);
}

static void diffuse(qd_rerank_data *self)
{
    qd_texture *neighbours = upload_neighbours(self, self->links);
    qd_texture *weights = upload_table(self, QD_RGBA32F, self->weights, self->links, self->links);
    for (int step = 0; step <= QD_DIFFUSION_STEPS; step++) {
        const int links = step > 0 ? self->links : 0; /* with none, it draws the identity */
        qd_gl_run(self->gl,
                  &(qd_pass){.shader = "rerank/spread.frag",
                             .inputs = {{"affinities", self->blocks.front},
                                        {"neighbours", neighbours},
                                        {"weights", weights}},
                             .uniforms = {{"links", &links},
                                          {"source", QD_FLOATS(step < QD_DIFFUSION_STEPS)}},
                             .target = self->blocks.back,
                             .fetches = 6 * links});
        qd_swap(&self->blocks);
    }
    qd_gl_run(self->gl,
              &(qd_pass){.shader = "rerank/divide.frag",
                         .inputs = {{"affinities", self->blocks.front}, {"roots", self->roots}},
                         .uniforms = {{"leastAffinity", QD_FLOATS(QD_LEAST_AFFINITY)}},
                         .target = self->blocks.back});
    qd_swap(&self->blocks);
    qd_gl_release(self->gl, neighbours);
    qd_gl_release(self->gl, weights);
}

const qd_rerank_steps qd_rerank_gl_steps = {open_data, strip_at,   load,   store,
                                            do_round,  take_roots, diffuse};
