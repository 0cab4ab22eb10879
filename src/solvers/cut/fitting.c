#include "solvers/cut/fitting.h"

static float *weights_of(const qd_cut *self, int side)
{
    return self->weights + side * qd_grid_cells(&self->coarse.cells);
}

static void fit_mixtures(qd_cut *self)
{
    for (int side = 0; side < 2; side++)
        self->mixtures[side] = qd_fit_colours(self->colours, weights_of(self, side),
                                              qd_grid_cells(&self->coarse.cells));
}

void qd_fit_to_hints(qd_cut *self)
{
    const qd_guess *guess = &self->guess;
    const bool has_prior = self->hints->prior.data;
    for (int i = 0; i < qd_grid_cells(guess->cells); i++) {
        const bool is_kept = guess->marks[i] == QD_STROKE_KEEP;
        const bool is_removed = guess->marks[i] && !is_kept;
        const float object = has_prior ? guess->prior[i] : (float)(self->has_guides || is_kept);
        const float rim = (self->has_guides ? 1 : 0.1F) * (float)qd_is_on_rim(guess->cells, i);
        weights_of(self, 0)[i] = is_removed ? 0 : object;
        weights_of(self, 1)[i] = is_removed ? 1 : has_prior ? 1 - object : rim;
    }
    fit_mixtures(self);
}

void qd_fit_to_guess(qd_cut *self)
{
    const qd_guess *guess = &self->guess;
    for (int i = 0; i < qd_grid_cells(guess->cells); i++) {
        const float marked = guess->marks[i] == QD_STROKE_KEEP ? -1 : 1;
        const float doubt = guess->marks[i] ? marked : guess->doubt[i];
        weights_of(self, 0)[i] = doubt < 0 ? doubt * doubt : 0;
        weights_of(self, 1)[i] = doubt > 0 ? doubt * doubt : 0;
    }
    fit_mixtures(self);
}

void qd_fit_to_mask(qd_cut *self)
{
    for (int i = 0; i < qd_grid_cells(&self->coarse.cells); i++) {
        weights_of(self, 0)[i] = self->coarse.mask[i];
        weights_of(self, 1)[i] = 1 - weights_of(self, 0)[i];
    }
    fit_mixtures(self);
}

void qd_fit_to_corrections(qd_cut *self)
{
    const int count = qd_grid_cells(&self->coarse.cells);
    for (int side = 0; side < 2; side++) {
        const int kind = side ? QD_STROKE_REMOVE : QD_STROKE_KEEP;
        int marked = 0;
        int area = 0;
        for (int i = 0; i < count; i++) {
            marked += self->guess.marks[i] == kind;
            area += self->guided_mask[i] != side;
        }
        for (int i = 0; i < count; i++)
            weights_of(self, side)[i] = self->guess.marks[i] == kind
                                            ? 1 + (float)area / (float)marked
                                            : (float)(self->guided_mask[i] != side);
    }
    fit_mixtures(self);
}
