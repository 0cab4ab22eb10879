#include "solvers/cut/guess.h"

#include <math.h>

#include "core/simd.h"

/* These are in log odds, as the colours' costs are. */
static const float STROKES_WEIGHT = 2, CORRECTIONS_WEIGHT = 16, BOX_WEIGHT = 0.7F;
static const float PRIOR_WEIGHT = 2, SALIENCY_WEIGHT = 1.2F;
static const float BOX_BIAS = 0.5F; /* the object's mixture starts with some background in it */
static const float RIM_COST = 20;   /* nearly that of a border with no edge */
static const float INERTIA = 0.5F;

static const float RIM_HANDICAP = 1.2F; /* as a multiple of a usual distance */

/* From -1 where the first distance is far the less, to 1. */
static float compare(float to_object, float to_background)
{
    return (to_object - to_background) / (to_object + to_background + 1e-6F);
}

/* The mean distance of the remove strokes from the keep strokes, or 0 if there are none. */
static float gap_between_strokes(const qd_guess *self)
{
    double sum = 0;
    int count = 0;
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        sum += self->marks[i] == QD_STROKE_REMOVE ? self->distances[i].keep : 0;
        count += self->marks[i] == QD_STROKE_REMOVE;
    }
    return count ? (float)(sum / count) : 0;
}

/* The photo's rim is probably background, so it counts as a remove stroke that is further off. */
void qd_guess_from_strokes(qd_guess *self)
{
    const float handicap = RIM_HANDICAP * gap_between_strokes(self);
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const qd_geodesics *to = &self->distances[i];
        self->doubt[i] = compare(to->keep, qd_least(to->remove, to->rim + handicap));
        self->bias[i] =
            STROKES_WEIGHT * self->doubt[i] + RIM_COST / 2 * (float)qd_is_on_rim(self->cells, i);
    }
}

/* The root mean square of the distances from the rim or the outside, within the box. */
static float usual_depth(const qd_guess *self)
{
    double squares = 0;
    int count = 0;
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const float depth = qd_least(self->distances[i].outside, self->distances[i].rim);
        squares += depth * depth;
        count += self->marks[i] != QD_OUTSIDE_BOX;
    }
    return count ? (float)sqrt(squares / count) : 0;
}

static float share_of_rim_outside(const qd_guess *self)
{
    int outside = 0;
    int all = 0;
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const bool is_on_rim = qd_is_on_rim(self->cells, i);
        all += is_on_rim;
        outside += is_on_rim && self->marks[i] == QD_OUTSIDE_BOX;
    }
    return (float)outside / (float)all;
}

/* What a cheap path joins to the outside of the box is background. Where the box meets the photo's
 * rim, the object may too, but not for free, or the ground under it would stay. */
static void add_box(const qd_guess *self, float share, float weight)
{
    const float handicap = RIM_HANDICAP * self->reach * share_of_rim_outside(self);
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const qd_geodesics *to = &self->distances[i];
        const float doubt = compare(self->reach, qd_least(to->outside, to->rim + handicap));
        self->doubt[i] += share * doubt;
        self->bias[i] += weight * (BOX_WEIGHT * doubt + BOX_BIAS +
                                   RIM_COST * (float)qd_is_on_rim(self->cells, i));
    }
}

static void add_prior(const qd_guess *self, float share, float weight)
{
    const float least = 0.02F; /* keeps the odds finite */
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const float p = self->prior[i];
        self->doubt[i] += share * (1 - 2 * p);
        self->bias[i] += weight * logf((1 - p + least) / (p + least));
    }
}

/* Saliency is too rough to go by alone, so the whole photo serves as its box. */
void qd_guess_from_guides(qd_guess *self, const qd_hints *hints)
{
    self->reach = 0.55F * usual_depth(self) + 1e-3F;
    for (int i = 0; i < qd_grid_cells(self->cells); i++)
        self->doubt[i] = self->bias[i] = 0;
    if (hints->trusts_prior) {
        const float box_share = hints->box.width > 0 ? 0.25F : 0;
        add_box(self, box_share, box_share);
        add_prior(self, 1 - box_share, PRIOR_WEIGHT);
    } else if (hints->prior.data) {
        add_box(self, 0.5F, 1);
        add_prior(self, 0.5F, SALIENCY_WEIGHT);
    } else {
        add_box(self, 1, 1);
    }
}

static float closeness(float distance, float reach)
{
    const float ratio = distance / reach;
    return 1 / (1 + ratio * ratio);
}

/* Near a stroke, the nearer kind wins. Far from all, the mask and its bias stand. */
void qd_guess_corrections(qd_guess *self, const uint8_t *mask, const float *bias)
{
    const float reach = self->reach / 2;
    const float far = 4 * reach;
    for (int i = 0; i < qd_grid_cells(self->cells); i++) {
        const qd_geodesics *to = &self->distances[i];
        const float near = closeness(qd_least(to->keep, to->remove), reach);
        const float side =
            compare(qd_least(to->keep, far), qd_least(qd_least(to->remove, to->outside), far));
        const float before = mask[i] ? -1 : 1;
        self->doubt[i] = near * side + (1 - near) * before / 2;
        self->bias[i] =
            near * CORRECTIONS_WEIGHT * side + (1 - near) * (bias[i] + INERTIA * before);
    }
}
