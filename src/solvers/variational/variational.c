/* Dense flow as the minimum of an energy, after Brox, Bruhn, Papenberg and Weickert (ECCV 2004),
 * with the normalised data term of Zimmer, Bruhn and Weickert (IJCV 2011):
 *
 *     E(f) = sum of  seen * (rho(gradient's change) + 0.03 rho(luma's change))
 *                    + smoothness * link * sqrt(|grad f|^2 + 0.05^2)
 *
 * A change is from a pixel to where f points, and is divided by its own slope, so that it is in
 * pixels. rho grows as the absolute value does, and then levels off. A link is weak across an edge.
 * `seen` is near 0 where the flow back disagrees: a hidden pixel takes its neighbours' flow.
 *
 * Both directions go coarse to fine together. At each level:
 *
 *     search  for each patch's best match, far from where the flow points too. The pyramid alone
 *             loses whatever moves further than its own size.
 *     adopt   a match where it is mutual, and fits clearly better than the flow
 *     refine  a few times: warp, linearise E, sweep by red-black over-relaxation, and take a median
 */
#include "solvers/variational/variational.h"

#include "core/numeric.h"
#include "solvers/colour/colour.h"
#include "solvers/variational/steps.h"

/* Of the coarsest level. On fewer pixels, a large object drags its background along. */
enum { LEAST_SIDE = 14 };

enum { FIRST_JUMP = 8 }; /* in cells, to the neighbours whose matches a patch tries */

/* Small levels have the furthest to go, and cost little. */
enum { SMALL_PIXELS = 30000, SMALL_EFFORT = 3, SMALL_SWEEPS = 8, SWEEPS = 5 };

static const qd_variational_steps *steps_for(const qd_frame *frame)
{
    return frame->gl ? &qd_variational_gl_steps : &qd_variational_cpu_steps;
}

static void free_level(qd_flow_level *level)
{
    qd_frame_clear(&level->luma);
    qd_frame_clear(&level->links);
    qd_frame_clear(&level->patches);
}

void qd_variational_free(qd_variational *self)
{
    for (int level = 0; level < QD_MOST_LEVELS; level++)
        for (int i = 0; i < 2; i++)
            free_level(&self->levels[level][i]);
    qd_frame_clear(&self->flows);
    self->level_count = 0;
}

static int count_levels(const qd_image *shape)
{
    int count = 1;
    for (int side = qd_min(shape->width, shape->height); side >= 2 * LEAST_SIDE; count++)
        side = qd_divide_up(side, 2);
    return count;
}

/* The coarsest level is too small for patches, and the finest would find little more. */
static bool is_searched(const qd_variational *self, int level)
{
    return level > 0 && level + 1 < self->level_count;
}

static bool build_level(qd_variational *self, int level)
{
    qd_flow_level *made = &self->levels[level][1];
    const qd_blur window = qd_detail_window();
    qd_frame detail = {0};
    const bool done = (level == 0 || qd_halve(&self->levels[level - 1][1].luma, &made->luma)) &&
                      qd_highpass(&made->luma, &window, &detail) &&
                      steps_for(&detail)->describe(&detail, is_searched(self, level), made);
    qd_frame_clear(&detail);
    return done;
}

bool qd_variational_advance(qd_variational *self, qd_gl *gl, const qd_frame *frame)
{
    self->level_count = count_levels(&frame->image);
    for (int level = 0; level < self->level_count; level++) {
        qd_flow_level *pair = self->levels[level];
        free_level(&pair[0]);
        pair[0] = pair[1];
        pair[1] = (qd_flow_level){0};
    }
    qd_frame *luma = &self->levels[0][1].luma;
    bool done = qd_frame_zeros(luma, gl, frame->image.width, frame->image.height, 1);
    if (done)
        qd_frame_luma(frame, luma);
    for (int level = 0; done && level < self->level_count; level++)
        done = build_level(self, level);
    return done;
}

static bool reserve_like(qd_frame *frame, const qd_frame *like, int divisor, int channels)
{
    return qd_frame_reserve(frame, like->gl,
                            (qd_image){qd_divide_up(like->image.width, divisor),
                                       qd_divide_up(like->image.height, divisor), channels,
                                       QD_F32});
}

static bool search_and_adopt(const qd_flow_level pair[2], qd_frame *flows, qd_frame *spare)
{
    const qd_variational_steps *steps = steps_for(flows);
    qd_frame matches[3] = {0}; /* for each direction, and one to draw into */
    bool done = true;
    for (int i = 0; i < QD_COUNT(matches); i++)
        done = done && reserve_like(&matches[i], flows, QD_CELL, 4);
    for (int direction = 0; done && direction < 2; direction++) {
        steps->search(pair, direction, flows, 0, &matches[2], &matches[direction]);
        for (int jump = FIRST_JUMP; jump > 0; jump /= 2) {
            qd_frame_swap(&matches[direction], &matches[2]);
            steps->search(pair, direction, flows, jump, &matches[2], &matches[direction]);
        }
    }
    done = done && steps->adopt(pair, matches, flows, spare);
    qd_frame_swap(flows, spare);
    for (int i = 0; i < QD_COUNT(matches); i++)
        qd_frame_clear(&matches[i]);
    return done;
}

static bool start_level(qd_variational *self, int level, qd_frame *spare)
{
    const qd_frame *luma = &self->levels[level][1].luma;
    qd_frame_swap(&self->flows, spare);
    if (!qd_frame_zeros(&self->flows, luma->gl, luma->image.width, luma->image.height, 4))
        return false;
    if (spare->image.width > 0)
        steps_for(luma)->enlarge(spare, &self->flows);
    return reserve_like(spare, luma, 1, 4);
}

static bool solve_level(qd_variational *self, int level, float smoothness, int iterations,
                        qd_frame *spare)
{
    const qd_flow_level *pair = self->levels[level];
    qd_frame *flows = &self->flows;
    bool done = !is_searched(self, level) || search_and_adopt(pair, flows, spare);
    const bool is_small = flows->image.width * flows->image.height <= SMALL_PIXELS;
    const qd_refinement how = {smoothness, is_small ? SMALL_SWEEPS : SWEEPS};
    for (int i = 0; done && i < iterations * (is_small ? SMALL_EFFORT : 1); i++) {
        done = steps_for(flows)->refine(pair, how, flows, spare);
        qd_frame_swap(flows, spare);
    }
    return done;
}

bool qd_variational_solve(qd_variational *self, double smoothness, int iterations)
{
    const bool has_earlier = self->levels[0][0].luma.image.width > 0;
    qd_frame spare = {0};
    qd_frame_clear(&self->flows);
    bool done = has_earlier || start_level(self, 0, &spare);
    for (int level = self->level_count - 1; done && has_earlier && level >= 0; level--)
        done = start_level(self, level, &spare) &&
               solve_level(self, level, (float)smoothness, iterations, &spare);
    qd_frame_clear(&spare);
    return done;
}

bool qd_variational_field(const qd_variational *self, int direction, qd_frame *field)
{
    if (!reserve_like(field, &self->flows, 1, 2))
        return false;
    steps_for(field)->field(&self->flows, direction, field);
    return true;
}
