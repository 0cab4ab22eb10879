/* A cut's steps as shader passes. */
#include "solvers/cut/steps.h"
#include "solvers/potts/passes.h"

enum { RADIX = 4 }; /* how much further each pass of a scan reaches; the shaders have it too */

static bool shrink(const qd_frame *photo, int samples, const qd_cut_level *level)
{
    qd_gl_run(photo->gl, &(qd_pass){.shader = "cut/shrink.frag",
                                    .inputs = {{"image", photo->texture}},
                                    .uniforms = {{"channels", &photo->image.channels},
                                                 {"levels", &photo->levels},
                                                 {"area", &level->cells.area},
                                                 {"cells", &level->cells.columns},
                                                 {"samples", &samples}},
                                    .target = level->colours.texture,
                                    .fetches = samples * samples});
    return true;
}

/* Draws the next state from the last, which the shader reads as `last`. It has one more input at
 * most. */
static void advance(qd_gl *gl, qd_pingpong *state, qd_pass pass)
{
    pass.inputs[pass.inputs[0].name ? 1 : 0] = (qd_sampler){"last", state->front};
    pass.target = state->back;
    qd_gl_run(gl, &pass);
    qd_swap(state);
}

/* The cost of the path to each cell from the start of its row, and of its column. */
static void sum_steps(const qd_cut_level *level, const qd_geodesic_steps *steps, qd_pingpong *sums)
{
    qd_gl *gl = level->lattice.gl;
    advance(gl, sums,
            (qd_pass){.shader = "cut/posterior.frag",
                      .inputs = {{"colours", level->colours.texture}},
                      .uniforms = {{"mixtures", steps->mixtures}}});
    advance(gl, sums, (qd_pass){.shader = "cut/smooth.frag"});
    advance(gl, sums,
            (qd_pass){.shader = "cut/steps.frag", .uniforms = {{"terms", &steps->length}}});
    for (int jump = 1; jump < qd_max(level->cells.columns, level->cells.rows); jump *= RADIX)
        advance(gl, sums,
                (qd_pass){.shader = "cut/prefix_sums.frag",

                          .uniforms = {{"jump", &jump}}});
}

static bool measure_distances(const qd_cut_level *level, const qd_geodesic_steps *steps,
                              qd_geodesics *distances)
{
    qd_gl *gl = level->lattice.gl;
    const int sides[] = {level->cells.columns, level->cells.rows};
    qd_pingpong sums = qd_gl_pingpong(gl, QD_RGBA32F, sides[0], sides[1], 0);
    qd_pingpong found = qd_gl_pingpong(gl, QD_RGBA32F, sides[0], sides[1], 0);
    sum_steps(level, steps, &sums);
    advance(gl, &found,
            (qd_pass){.shader = "cut/seeds.frag", .inputs = {{"marks", level->marks.texture}}});
    for (int sweep = 0; sweep < 2 * steps->cycles; sweep++) {
        const int axis = sweep % 2;
        for (int jump = 1; jump < sides[axis]; jump *= RADIX)
            advance(gl, &found,
                    (qd_pass){.shader = "cut/geodesic.frag",
                              .inputs = {{"sums", sums.front}},
                              .uniforms = {{"jump", QD_INTS(jump * !axis, jump * axis)}}});
    }
    qd_gl_read(gl, found.front, 0, distances, 0);
    qd_gl_release_pingpong(gl, &sums);
    qd_gl_release_pingpong(gl, &found);
    return true;
}

static bool set_costs(const qd_cut_level *level, const qd_cut_costs *costs)
{
    const qd_lattice *lattice = &level->lattice;
    const qd_cell_map map = qd_map_cells(&level->cells, costs->bias_cells);
    qd_texture *bias =
        qd_gl_texture(lattice->gl, QD_R32F, costs->bias_cells->columns, costs->bias_cells->rows, 0);
    qd_gl_upload(lattice->gl, bias, 0, costs->bias, 0);
    qd_lattice_fill(lattice, &lattice->costs,
                    (qd_pass){.shader = "cut/costs.frag",
                              .inputs = {{"colours", level->colours.texture},
                                         {"marks", level->marks.texture},
                                         {"bias", bias}},
                              .uniforms = {{"mixtures", costs->mixtures},
                                           {"colourWeight", &costs->colour_weight},
                                           {"markCost", &costs->mark_cost},
                                           {"toBias", &map}}});
    qd_gl_release(lattice->gl, bias);
    return true;
}

const qd_cut_steps qd_cut_gl_steps = {shrink, measure_distances, set_costs};
