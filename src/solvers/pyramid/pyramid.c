/* Dense optical flow by Lucas and Kanade's method, coarse to fine.
 *
 * Each level is a luma less its local mean, so that a change of lighting is not taken for motion.
 * At each, a few times:
 *
 *     warp      the later frame by the flow f, bicubically. e is its difference from the earlier
 *               frame, and g the gradient of their mean.
 *     products  of the normal equations for the whole flow, g . f' = g . f - e, with the weight
 *               1 / (sqrt(1 + e^2 / 9) (1 + |g|^2 / 25)). So pixels that do not fit, and strong
 *               edges, cannot carry their motion across a border.
 *     solve     them over a Gaussian window, damped toward the window's mean flow
 *     median    of five, down and then across
 */
#include "solvers/pyramid/pyramid.h"

#include "core/numeric.h"
#include "solvers/colour/colour.h"
#include "solvers/pyramid/steps.h"

enum { LEAST_SIDE = 8 }; /* of the coarsest level */

/* Small levels have the furthest to go, and cost next to nothing. */
enum { SMALL_PIXELS = 8192, SMALL_EFFORT = 3 };

static const qd_pyramid_steps *steps_for(const qd_gl *gl)
{
    return gl ? &qd_pyramid_gl_steps : &qd_pyramid_cpu_steps;
}

bool qd_halve(const qd_frame *fine, qd_frame *coarse)
{
    if (!qd_frame_zeros(coarse, fine->gl, qd_divide_up(fine->image.width, 2),
                        qd_divide_up(fine->image.height, 2), 1))
        return false;
    steps_for(fine->gl)->halve(fine, coarse);
    return true;
}

bool qd_highpass(const qd_frame *plane, const qd_blur *window, qd_frame *detail)
{
    return qd_frame_zeros(detail, plane->gl, plane->image.width, plane->image.height, 1) &&
           steps_for(plane->gl)->highpass(plane, window, detail);
}

static void free_pyramid(qd_pyramid *self)
{
    for (int level = 0; level < QD_MOST_LEVELS; level++)
        qd_frame_clear(&self->levels[level]);
    *self = (qd_pyramid){0};
}

void qd_pair_free(qd_pair *self)
{
    free_pyramid(&self->before);
    free_pyramid(&self->after);
}

static bool build(qd_pyramid *self, qd_gl *gl, const qd_frame *frame, int most_pixels,
                  qd_frame *luma, qd_frame *half)
{
    const qd_blur lighting = qd_blur_of(5, 1.0 / 8);
    if (!qd_frame_zeros(luma, gl, frame->image.width, frame->image.height, 1))
        return false;
    qd_frame_luma(frame, luma);
    for (;;) {
        const bool is_last = qd_min(luma->image.width, luma->image.height) < 2 * LEAST_SIDE;
        qd_frame *level = &self->levels[self->count++];
        if (luma->image.width * luma->image.height > most_pixels)
            self->first++;
        else if (!qd_highpass(luma, &lighting, level))
            return false;
        if (self->count > self->first && is_last)
            return true;
        if (!qd_halve(luma, half))
            return false;
        qd_frame_swap(luma, half);
    }
}

bool qd_pair_advance(qd_pair *self, qd_gl *gl, const qd_frame *frame, int most_pixels)
{
    free_pyramid(&self->before);
    *self = (qd_pair){.before = self->after};
    qd_frame lumas[2] = {0};
    const bool done = build(&self->after, gl, frame, most_pixels, &lumas[0], &lumas[1]);
    qd_frame_clear(&lumas[0]);
    qd_frame_clear(&lumas[1]);
    return done;
}

static bool flow_at(const qd_pair *self, int level, const qd_flow_params *params, qd_frame *flow,
                    qd_frame *spare)
{
    const qd_frame *after = &self->after.levels[level];
    const qd_pyramid_steps *steps = steps_for(after->gl);
    qd_frame_swap(flow, spare);
    if (!qd_frame_zeros(flow, after->gl, after->image.width, after->image.height, 2))
        return false;
    if (self->before.count == 0)
        return true;
    if (level + 1 < self->after.count)
        steps->enlarge(spare, flow);
    bool done = qd_frame_zeros(spare, after->gl, after->image.width, after->image.height, 2);
    const int effort = after->image.width * after->image.height <= SMALL_PIXELS ? SMALL_EFFORT : 1;
    for (int i = 0; done && i < effort * params->iterations; i++)
        done = steps->refine(&self->before.levels[level], after, params, flow, spare);
    return done;
}

bool qd_pair_flow(const qd_pair *self, const qd_flow_params *params, qd_frame *flow)
{
    qd_frame spare = {0};
    bool done = true;
    for (int level = self->after.count - 1; done && level >= self->after.first; level--)
        done = flow_at(self, level, params, flow, &spare);
    qd_frame_clear(&spare);
    return done;
}
