#include "solvers/cut/cut.h"

#include <math.h>
#include <string.h>

#include "solvers/cut/fitting.h"
#include "solvers/cut/level.h"
#include "solvers/cut/pieces.h"

/* The grids have a fixed size, so a photo of any size takes about the same time. */
enum { COARSE_CELLS = 30000, FINE_CELLS = 300000 };
enum { FIRST_ITERATIONS = 90, LATER_ITERATIONS = 55, DETAIL_ITERATIONS = 20 }; /* of a round */
enum { CORRECTING_ROUNDS = 2 };

/* A geodesic step's cost for its length alone. A stroke's pull must fade even over a flat colour,
 * and a box's outside must reach all over one. */
static const float STROKE_STEP = 0.3F, BOX_STEP = 0.02F;

static const qd_image NO_STROKES;

static qd_box whole(const qd_cut *self)
{
    return (qd_box){0, 0, self->photo->image.width, self->photo->image.height};
}

static qd_box with_margin(const qd_cut *self, qd_box box, double share)
{
    const int margin = (int)ceil(share * sqrt((double)box.width * box.height));
    return qd_box_overlap(qd_box_grown(box, margin), whole(self));
}

/* ---- Distances ----------------------------------------------------------------------------- */

/* The mean change of colour between neighbours, with edges counting for little. */
static float usual_change(const qd_cut *self)
{
    const int count = qd_grid_cells(&self->coarse.cells);
    double roots = 0;
    for (const float *at = self->colours + 4; at < self->colours + 4 * count; at += 4)
        roots += sqrtf(fabsf(at[0] - at[-4]) + fabsf(at[1] - at[-3]) + fabsf(at[2] - at[-2]));
    return (float)(roots / count * roots / count);
}

static bool measure_distances(qd_cut *self, float length)
{
    const float density = sqrtf((float)qd_grid_cells(&self->coarse.cells) / COARSE_CELLS);
    const qd_geodesic_steps steps = {self->mixtures, .length = length / density,
                                     .noise = 0.4F * usual_change(self), .posterior = 80,
                                     .cycles = 4};
    return qd_cut_steps_of(self->gl)->measure_distances(&self->coarse, &steps,
                                                        self->guess.distances);
}

/* ---- Stages --------------------------------------------------------------------------------- */

static bool enter_stage(qd_cut *self, qd_cut_stage stage)
{
    const qd_guess *guess = &self->guess;
    self->stage = stage;
    self->round = 0;
    for (int i = 0; i < qd_grid_cells(guess->cells); i++)
        self->coarse.mask[i] =
            guess->marks[i] ? guess->marks[i] == QD_STROKE_KEEP : guess->doubt[i] < 0;
    return qd_level_start(&self->coarse, guess->doubt, guess->cells);
}

static bool begin_first(qd_cut *self)
{
    const qd_hints *hints = self->hints;
    qd_level_mark(&self->coarse, self->box, self->has_guides ? &NO_STROKES : &hints->strokes);
    if (hints->prior.data)
        qd_sample_prior(&self->coarse.cells, &hints->prior, &self->photo->image, self->guess.prior);
    qd_fit_to_hints(self);
    if (!measure_distances(self, self->has_guides ? BOX_STEP : STROKE_STEP))
        return false;
    if (self->has_guides)
        qd_guess_from_guides(&self->guess, hints);
    else
        qd_guess_from_strokes(&self->guess);
    return enter_stage(self, QD_CUT_FIRST);
}

static bool begin_correcting(qd_cut *self)
{
    qd_level_mark(&self->coarse, self->box, &self->hints->strokes);
    qd_fit_to_corrections(self);
    if (!measure_distances(self, STROKE_STEP))
        return false;
    qd_guess_corrections(&self->guess, self->guided_mask, self->guided_bias);
    return enter_stage(self, QD_CUT_CORRECTING);
}

static qd_piece_rule piece_rule(const qd_cut *self)
{
    if (self->hints->trusts_prior)
        return (qd_piece_rule){0};
    return (qd_piece_rule){self->has_guides ? 0.1F : INFINITY, 0.012F};
}

static bool run_round(qd_cut *self)
{
    qd_cut_level *level = &self->coarse;
    const bool is_first = self->round++ == 0;
    (is_first ? qd_fit_to_guess : qd_fit_to_mask)(self);
    const qd_cut_costs costs = {self->mixtures, 1, 0, self->guess.bias, &level->cells};
    return qd_level_solve(level, costs, is_first ? FIRST_ITERATIONS : LATER_ITERATIONS) &&
           qd_tidy_pieces(&level->cells, self->guess.marks, piece_rule(self), level->mask);
}

/* The pixels round the coarse mask; of no width if that is empty. */
static qd_box object_bounds(const qd_cut *self)
{
    enum { MARGIN = 4 };
    const qd_cell_grid *cells = &self->coarse.cells;
    const qd_image mask = {cells->columns,         cells->rows,      1, QD_U8,
                           (size_t)cells->columns, self->coarse.mask};
    qd_box in_cells = qd_value_bounds(&mask, 1);
    if (in_cells.width == 0)
        return in_cells;
    in_cells = qd_box_grown(in_cells, MARGIN);
    const qd_box area = cells->area;
    const double sides[] = {(double)area.width / cells->columns, (double)area.height / cells->rows};
    return qd_box_overlap(
        area, (qd_box){area.x + (int)(in_cells.x * sides[0]), area.y + (int)(in_cells.y * sides[1]),
                       (int)(in_cells.width * sides[0]), (int)(in_cells.height * sides[1])});
}

/* The bias grows with the distance from the coarse border, and soon outweighs any colour. */
static bool add_detail(qd_cut *self)
{
    const qd_cell_grid *coarse = &self->coarse.cells;
    const qd_box area = object_bounds(self);
    self->stage = QD_CUT_DONE;
    if (area.width == 0 || qd_cell_side(coarse) <= 1)
        return true;
    qd_fit_to_mask(self);
    float *bias = self->weights;
    qd_signed_distances(self->coarse.mask, coarse, bias);
    for (int i = 0; i < qd_grid_cells(coarse); i++)
        bias[i] *= -1.5F;
    qd_cut_level *level = &self->fine;
    if (!qd_level_open(level, self->gl, self->photo, qd_cells_over(area, FINE_CELLS),
                       self->beta / 2))
        return false;
    qd_level_mark(level, self->box, &self->hints->strokes);
    return qd_level_start(level, bias, coarse) &&
           qd_level_solve(level, (qd_cut_costs){self->mixtures, 1, 0, bias, coarse},
                          DETAIL_ITERATIONS);
}

static int rounds_of(const qd_cut *self, qd_cut_stage stage)
{
    return stage == QD_CUT_FIRST ? self->rounds
           : stage == QD_CUT_CORRECTING
               ? (self->has_guides && self->has_strokes) * CORRECTING_ROUNDS
               : stage == QD_CUT_DETAIL;
}

int qd_cut_remaining(const qd_cut *self)
{
    int steps = -self->round;
    for (qd_cut_stage stage = self->stage; stage < QD_CUT_DONE; stage++)
        steps += rounds_of(self, stage);
    return steps;
}

bool qd_cut_step(qd_cut *self)
{
    const size_t count = (size_t)qd_grid_cells(&self->coarse.cells);
    self->steps++;
    if (self->stage == QD_CUT_DETAIL)
        return add_detail(self);
    if (!run_round(self))
        return false;
    if (self->round < rounds_of(self, self->stage))
        return true;
    if (self->stage == QD_CUT_FIRST && self->has_guides) {
        memcpy(self->guided_mask, self->coarse.mask, count);
        memcpy(self->guided_bias, self->guess.bias, count * sizeof(float));
        self->has_guided_mask = true;
        if (self->has_strokes)
            return begin_correcting(self);
    }
    self->stage = QD_CUT_DETAIL;
    self->round = 0;
    return true;
}

/* ---- Beginning and ending ------------------------------------------------------------------- */

void qd_cut_free(qd_cut *self)
{
    qd_level_free(&self->coarse);
    qd_level_free(&self->fine);
    free(self->colours);
    free(self->guided_mask);
    self->colours = NULL;
    self->guided_mask = NULL;
}

/* All the arrays of floats are in one block. */
static bool open_coarse(qd_cut *self, qd_cell_grid cells)
{
    const int count = qd_grid_cells(&cells);
    qd_cut_free(self);
    float *block = self->colours = calloc((size_t)count, 14 * sizeof(float));
    self->guided_mask = malloc((size_t)count);
    if (!block || !self->guided_mask ||
        !qd_level_open(&self->coarse, self->gl, self->photo, cells, self->beta))
        return false;
    self->guess = (qd_guess){&self->coarse.cells,
                             self->coarse.marks.image.data,
                             (qd_geodesics *)(block + 4 * count),
                             block + 8 * count,
                             block + 9 * count,
                             block + 10 * count};
    self->guided_bias = block + 11 * count;
    self->weights = block + 12 * count;
    qd_frame_get(&self->coarse.colours, self->colours);
    return true;
}

/* A stroke beyond a side of the box says that the object goes on there, and some way further. */
static qd_box grow_box(const qd_cut *self, qd_box kept)
{
    const qd_box box = self->hints->box;
    const qd_box both = qd_box_union(box, kept);
    const int margin = (int)(sqrt((double)box.width * box.height) / 4);
    const int left = both.x - margin * (both.x < box.x);
    const int top = both.y - margin * (both.y < box.y);
    const int right = both.x + both.width + margin * (both.x + both.width > box.x + box.width);
    const int bottom = both.y + both.height + margin * (both.y + both.height > box.y + box.height);
    return box.width ? qd_box_overlap((qd_box){left, top, right - left, bottom - top}, whole(self))
                     : box;
}

bool qd_cut_begin(qd_cut *self, const qd_hints *hints, bool same_guides)
{
    const qd_box kept = qd_value_bounds(&hints->strokes, QD_STROKE_KEEP);
    const qd_box last_box = self->box;
    self->hints = hints;
    self->steps = 0;
    self->box = grow_box(self, kept);
    self->has_guides = hints->box.width > 0 || hints->prior.data || kept.width == 0;
    self->has_strokes = kept.width + qd_value_bounds(&hints->strokes, QD_STROKE_REMOVE).width > 0;
    self->has_guided_mask &= same_guides && memcmp(&last_box, &self->box, sizeof last_box) == 0;
    qd_level_free(&self->fine);

    /* A network's map has thin parts that are worth more cells. */
    const qd_cell_grid cells =
        qd_cells_over(self->box.width ? with_margin(self, self->box, 0.2) : whole(self),
                      hints->trusts_prior ? 4 * COARSE_CELLS : COARSE_CELLS);
    if (memcmp(&cells, &self->coarse.cells, sizeof cells) != 0 && !open_coarse(self, cells))
        return false;
    if (self->has_guided_mask && self->has_guides && self->has_strokes)
        return begin_correcting(self);
    return begin_first(self);
}
