/* Ways out of ICE's local minima: it runs again from other classes, which are kept if they end at a
 * lower energy. */
#include "methods/segment/resplit.h"
#include "methods/segment/segment.h"

/* The energy for each pixel that one more class must save, and that any other regrouping must. A
 * true class saves 0.08 or more, and a needless one 0.006 or less. */
static const double CLASS_MARGIN = 0.02, SWAP_MARGIN = 0.002;

/* Classes that single pixels hardly tell apart need a few sweeps to form their regions. */
enum { SETTLING_SWEEPS = 4 };

static double margin_of(const qd_segmentation *self, qd_move move)
{
    double sites = 0;
    for (int k = 0; k < self->classes.model.count; k++)
        sites += self->classes.sizes[k];
    if (!qd_counts_classes(self) || move == QD_MOVE_SWAP)
        return sites * SWAP_MARGIN;
    return sites * (move == QD_MOVE_ADD ? CLASS_MARGIN : -CLASS_MARGIN);
}

/* They need freeing even if it fails. */
static bool draw_patches(qd_segmentation *self, bool takes_few, qd_patches *patches)
{
    qd_random own = self->random; /* so that finding nothing changes nothing */
    const bool has_memory =
        qd_patches_draw(patches, &self->pixels, &self->classes, self->level_steps, takes_few, &own);
    qd_job_check_step(&self->job, qd_job_done(&self->job, has_memory));
    return has_memory;
}

/* The test spares photos the search. Among other bands, a smooth one would hide the others' noise.
 */
static bool is_noisy(qd_segmentation *self)
{
    if (!self->pixels.channels.are_alike)
        return true;
    qd_patches patches;
    const bool is = draw_patches(self, true, &patches) && qd_is_noisy(&patches, &self->classes);
    qd_patches_free(&patches);
    return is;
}

static bool find_regrouping(qd_segmentation *self)
{
    qd_trial *trial = &self->trial;
    const bool counts = qd_counts_classes(self);
    const qd_move end = counts ? QD_MOVES : QD_MOVE_DROP;
    if (trial->move >= end ||
        trial->regroupings++ >= (counts ? 4 : 1) * self->classes.model.count ||
        (!counts && !is_noisy(self)))
        return false;
    qd_patches patches;
    const bool has_memory = draw_patches(self, false, &patches);
    while (has_memory && trial->move < end &&
           !qd_regroup(&patches, trial->move, &trial->start.classes))
        trial->move++;
    qd_patches_free(&patches);
    trial->start.gain = -margin_of(self, trial->move);
    return has_memory && trial->move < end;
}

bool qd_trial_prepare(qd_segmentation *self, qd_stage stage)
{
    qd_segmentation_refresh_covariances(self);
    self->trial.start = (qd_reseed){self->classes};
    if (stage == QD_STAGE_RESPLIT)
        return qd_resplit(&self->trial.start.classes);
    if (stage == QD_STAGE_REGROUP)
        return find_regrouping(self);
    return self->mosaic.replaced < self->classes.model.count &&
           qd_find_reseed(&self->classes, &self->pixels, &self->mosaic, &self->trial.start);
}

static void begin(qd_segmentation *self)
{
    qd_trial *trial = &self->trial;
    trial->energy = qd_segmentation_energy(self, self->estimated) + trial->start.gain;
    trial->before = self->classes;
    trial->gain_before = self->pixels.gain;
    qd_lattice_save(self->estimated);
    if (self->stage == QD_STAGE_RESEED)
        qd_mosaic_include(&self->mosaic, &self->pixels, trial->start.probe);
    self->classes = trial->start.classes;
    qd_segmentation_sweep(self, 0, 0);
    for (int i = 0; self->stage == QD_STAGE_REGROUP && i < SETTLING_SWEEPS; i++)
        qd_segmentation_sweep(self, self->params.beta, 1);
}

static void go_back(qd_segmentation *self)
{
    self->classes = self->trial.before;
    qd_lattice_restore(self->estimated);
    self->pixels.gain = self->trial.gain_before;
    if (self->pixels.gain.degree > 0)
        self->steps->correct(&self->pixels);
}

bool qd_trial_iterate(qd_segmentation *self)
{
    qd_trial *trial = &self->trial;
    if (self->iteration == 0)
        begin(self);
    const bool converged = qd_segmentation_ice(self);
    if (!converged && self->iteration + 1 < self->lengths[self->stage])
        return false;
    trial->has_paid = qd_segmentation_energy(self, self->estimated) < trial->energy;
    if (!trial->has_paid)
        go_back(self);
    if (self->stage == QD_STAGE_REGROUP)
        trial->move = trial->has_paid ? 0 : trial->move + 1;
    return converged;
}

bool qd_trial_looks_again(const qd_segmentation *self)
{
    return self->stage == QD_STAGE_REGROUP ||
           (self->stage == QD_STAGE_RESEED && self->trial.has_paid);
}
