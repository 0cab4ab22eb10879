/* Variational flow in shaders. A fragment works on both directions. */
#include "core/numeric.h"
#include "solvers/variational/steps.h"

static bool describe(const qd_frame *detail, bool is_searched, qd_flow_level *level)
{
    qd_gl *gl = detail->gl;
    const int width = detail->image.width;
    const int height = detail->image.height;
    qd_frame_reserve(&level->links, gl, (qd_image){width, height, 2, QD_F32});
    qd_gl_run(gl, &(qd_pass){.shader = "variational/links.frag",
                             .inputs = {{"luma", level->luma.texture}, {"detail", detail->texture}},
                             .target = level->links.texture});
    if (!is_searched)
        return true;
    const qd_blur window = qd_detail_window();
    qd_texture *bytes = qd_gl_texture(gl, QD_R8, width, height, 0);
    qd_frame_reserve(&level->patches, gl, (qd_image){width, height, 4, QD_U8});
    qd_gl_run(gl, &(qd_pass){.shader = "variational/bytes.frag",
                             .inputs = {{"detail", detail->texture}},
                             .uniforms = {{"weights", window.weights}},
                             .target = bytes});
    qd_gl_run(gl, &(qd_pass){.shader = "variational/patches.frag",
                             .inputs = {{"bytes", bytes}},
                             .target = level->patches.texture});
    qd_gl_release(gl, bytes);
    return true;
}

static void enlarge(const qd_frame *coarse, const qd_frame *flows)
{
    qd_gl_run(flows->gl, &(qd_pass){.shader = "pyramid/enlarge.frag",
                                    .inputs = {{"coarse", coarse->texture}},
                                    .target = flows->texture});
}

static void search(const qd_flow_level pair[2], int direction, const qd_frame *flows, int jump,
                   const qd_frame *earlier, const qd_frame *matches)
{
    qd_gl_run(flows->gl, &(qd_pass){.shader = "variational/search.frag",
                                    .inputs = {{"own", pair[direction].patches.texture},
                                               {"other", pair[!direction].patches.texture},
                                               {"flows", flows->texture},
                                               {"earlier", earlier->texture}},
                                    .uniforms = {{"direction", &direction}, {"jump", &jump}},
                                    .target = matches->texture,
                                    .fetches = jump ? 600 : 4200});
}

static bool adopt(const qd_flow_level pair[2], const qd_frame matches[2], const qd_frame *flows,
                  const qd_frame *adopted)
{
    static const char *const shaders[] = {"variational/gains.frag", "variational/sum_across.frag",
                                          "variational/adopt.frag"};
    qd_gl *gl = flows->gl;
    qd_pingpong gains = qd_gl_pingpong(gl, QD_RG32F, flows->image.width, flows->image.height, 0);
    for (int i = 0; i < QD_COUNT(shaders); i++) {
        qd_gl_run(gl,
                  &(qd_pass){.shader = shaders[i],
                             .inputs = {{"first", pair[0].patches.texture},
                                        {"second", pair[1].patches.texture},
                                        {"forward", matches[0].texture},
                                        {"backward", matches[1].texture},
                                        {"flows", flows->texture},
                                        {"gains", gains.front}},
                             .target = i + 1 < QD_COUNT(shaders) ? gains.back : adopted->texture});
        qd_swap(&gains);
    }
    qd_gl_release_pingpong(gl, &gains);
    return true;
}

/* The pixels of each colour have a texture of their own, half as wide, so that a pass draws only
 * those that it changes. The first sweep reads the whole flows. */
static void sweep(const qd_frame *flows, const qd_texture *system, int sweeps, qd_texture *swept)
{
    qd_gl *gl = flows->gl;
    qd_texture *halves[3]; /* red, black, and one to draw into */
    for (int i = 0; i < QD_COUNT(halves); i++)
        halves[i] = qd_gl_texture(gl, QD_RGBA32F, qd_divide_up(flows->image.width, 2),
                                  flows->image.height, 0);
    for (int pass = 0; pass < 2 * sweeps; pass++) {
        const int colour = pass % 2;
        qd_texture *drawn = halves[2];
        qd_gl_run(gl,
                  &(qd_pass){.shader = "variational/relax.frag",
                             .inputs = {{"system", system},
                                        {"own", pass < 2 ? flows->texture : halves[colour]},
                                        {"others", pass < 1 ? flows->texture : halves[!colour]}},
                             .uniforms = {{"colour", &colour},
                                          {"areHalved", QD_INTS(pass >= 2, pass >= 1)}},
                             .target = drawn});
        halves[2] = halves[colour];
        halves[colour] = drawn;
    }
    qd_gl_run(gl, &(qd_pass){.shader = "variational/merge.frag",
                             .inputs = {{"red", halves[0]}, {"black", halves[1]}},
                             .target = swept});
    for (int i = 0; i < QD_COUNT(halves); i++)
        qd_gl_release(gl, halves[i]);
}

static bool refine(const qd_flow_level pair[2], qd_refinement how, const qd_frame *flows,
                   const qd_frame *refined)
{
    qd_gl *gl = flows->gl;
    qd_texture *spare = qd_gl_texture(gl, QD_RGBA32F, flows->image.width, flows->image.height, 0);
    qd_texture *system = qd_gl_texture(gl, QD_RGBA32F, flows->image.width, flows->image.height, 4);
    qd_gl_run(gl, &(qd_pass){.shader = "variational/warp.frag",
                             .inputs = {{"first", pair[0].luma.texture},
                                        {"second", pair[1].luma.texture},
                                        {"flows", flows->texture}},
                             .target = spare});
    qd_gl_run(gl, &(qd_pass){.shader = "variational/linearise.frag",
                             .inputs = {{"warped", spare},
                                        {"flows", flows->texture},
                                        {"firstLinks", pair[0].links.texture},
                                        {"secondLinks", pair[1].links.texture}},
                             .uniforms = {{"smoothness", &how.smoothness}},
                             .target = system});
    sweep(flows, system, how.sweeps, refined->texture);
    for (int down = 1; down >= 0; down--)
        qd_gl_run(gl, &(qd_pass){.shader = "pyramid/median.frag",
                                 .inputs = {{"flow", down ? refined->texture : spare}},
                                 .uniforms = {{"direction", QD_INTS(!down, down)}},
                                 .target = down ? spare : refined->texture});
    qd_gl_release(gl, system);
    qd_gl_release(gl, spare);
    return true;
}

static void take_field(const qd_frame *flows, int direction, const qd_frame *field)
{
    qd_gl_run(flows->gl, &(qd_pass){.shader = "variational/field.frag",
                                    .inputs = {{"flows", flows->texture}},
                                    .uniforms = {{"direction", &direction}},
                                    .target = field->texture});
}

const qd_variational_steps qd_variational_gl_steps = {describe, enlarge, search,
                                                      adopt,    refine,  take_field};
