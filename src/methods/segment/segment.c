/* Unsupervised Markovian segmentation.
 *
 * P.-M. Jodoin, J.-F. St-Amour and M. Mignotte, "Unsupervised Markovian Segmentation on Graphics
 * Hardware". The labels x of an image y minimise
 *
 *     U(x) = sum over sites s of W(x_s, y_s)  +  beta * (number of 8-neighbour pairs that differ)
 *     W(k, y) = (ln|C_k| + (y - m_k)' C_k^-1 (y - m_k)) / 2
 *
 * First the means m and covariances C are estimated:
 *
 *     K-means     each site takes the nearest mean; each mean moves to the middle of its sites
 *     ICE         each site draws a class with probability ~ exp(-U); m and C are taken from those
 *     resplit     not in the paper: if two classes came out alike, ICE again with one of them moved
 *     regroup     nor is this: ICE again from a split or a merger of classes, where patches of
 *                 pixels show that to fit better. It also finds the number of classes
 *     reseed      nor this: a large image is estimated on a mosaic of its tiles, and if that has
 *                 missed a small class, ICE runs again with it in place of the least needed one
 *
 * Under uneven light, y is the pixel divided by a smooth gain, which each iteration of ICE fits
 * too.
 *
 * Then they are held fixed, and the Potts solver minimises U: by ICM or simulated annealing in the
 * paper.
 */
#include "methods/segment/segment.h"

#include <math.h>

#include "core/numeric.h"
#include "solvers/potts/paint.h"

static void sum_moments(qd_segmentation *self, bool products, qd_moments *moments)
{
    qd_prepare_means(&self->classes, &self->pixels, self->estimated->gaussians);
    self->steps->moments(self->estimated, products, moments);
}

static void fit_covariances(qd_segmentation *self, const qd_moments *moments)
{
    const qd_covariance choice = self->params.covariance;
    qd_update_covariances(&self->classes, &self->pixels, moments, self->level_steps);
    self->classes.share_covariance =
        choice == QD_COVARIANCE_SHARED ||
        (choice == QD_COVARIANCE_AUTO && self->pixels.lattice.extent.depth > 1 &&
         qd_differ_only_in_mean(&self->classes));
    if (self->classes.share_covariance)
        qd_pool_covariances(&self->classes, INFINITY);
}

/* Fits the classes to the labels. Returns how far the means moved. */
static double estimate(qd_segmentation *self, bool covariances)
{
    qd_moments moments[QD_MAX_CLASSES];
    sum_moments(self, covariances, moments);
    const double moved = qd_update_means(&self->classes, &self->pixels, moments);
    if (covariances)
        fit_covariances(self, moments);
    self->covariances_stale = !covariances;
    return moved;
}

void qd_segmentation_refresh_covariances(qd_segmentation *self)
{
    if (!self->covariances_stale)
        return;
    qd_moments moments[QD_MAX_CLASSES];
    sum_moments(self, true, moments);
    fit_covariances(self, moments);
    self->covariances_stale = false;
}

qd_lattice *qd_segmentation_costs(qd_segmentation *self, qd_lattice *lattice)
{
    qd_segmentation_refresh_covariances(self);
    qd_prepare_gaussians(&self->classes, &self->pixels, lattice->gaussians);
    return lattice;
}

static void assign_nearest(qd_segmentation *self, qd_lattice *lattice)
{
    qd_prepare_means(&self->classes, &self->pixels, lattice->gaussians);
    self->steps->nearest(lattice);
}

void qd_segmentation_sweep(qd_segmentation *self, double beta, double temperature)
{
    qd_lattice *lattice = qd_segmentation_costs(self, self->estimated);
    self->job.report.temperature = temperature;
    qd_label_steps_of(lattice)->sweep(
        lattice, &(qd_sweep){(float)beta, (float)temperature,
                             .inertia = self->follows ? (float)self->params.inertia : 0,
                             .phased = self->params.update == QD_UPDATE_PHASED,
                             .shuffle = qd_shuffle_next(&self->random)});
}

qd_lattice *qd_segmentation_lattice(qd_segmentation *self)
{
    qd_lattice *lattice = &self->pixels.lattice;
    if (self->labels_stale && self->stage == QD_STAGE_KMEANS)
        assign_nearest(self, lattice);
    else if (self->labels_stale)
        qd_lattice_take_cheapest(qd_segmentation_costs(self, lattice));
    self->labels_stale = false;
    qd_potts_refresh(&self->solver);
    return lattice;
}

double qd_segmentation_energy(qd_segmentation *self, qd_lattice *lattice)
{
    return qd_total_energy(qd_label_steps_of(lattice)->energy(qd_segmentation_costs(self, lattice)),
                           self->params.beta);
}

/* Fits the gain to the labels and the classes. Returns how far it moved. */
static double estimate_gain(qd_segmentation *self)
{
    /* With one class it would take up the contrast between those that are yet to be found. */
    if (self->pixels.gain.degree == 0 || qd_live_classes(&self->classes) < 2)
        return 0;
    qd_segmentation_refresh_covariances(self);
    qd_lattice_fetch_labels(&self->pixels.lattice); /* they have their memory already */
    const double moved = qd_shading_refit(&self->shading, &self->pixels, &self->classes);
    self->steps->correct(&self->pixels);
    if (self->start.strokes && !self->model_given)
        qd_learn_from_strokes(&self->start, &self->pixels, self->level_steps,
                              self->params.covariance, &self->classes);
    return moved;
}

/* Each of these does one iteration, and says whether its stage has converged. */

static bool iterate_kmeans(qd_segmentation *self)
{
    assign_nearest(self, self->estimated);
    const double moved = estimate(self, false);
    /* Under weak shading, K-means would let the gain take up differences within a class. */
    const bool fits_gain = self->shading.is_strong || self->lengths[QD_STAGE_ICE] == 0;
    return fmax(moved, fits_gain ? estimate_gain(self) : 0) < self->params.tolerance;
}

bool qd_segmentation_ice(qd_segmentation *self)
{
    qd_segmentation_sweep(self, self->params.beta, 1);
    const double moved = qd_has_fixed_classes(self) ? 0 : estimate(self, true);
    /* A trial must not seem to pay because the gain goes on converging. */
    const bool holds_gain = self->stage > QD_STAGE_ICE && !qd_counts_classes(self);
    return fmax(moved, holds_gain ? 0 : estimate_gain(self)) < self->params.tolerance;
}

static const struct {
    const char *name;
    bool (*iterate)(qd_segmentation *self);
} stages[QD_STAGE_SOLVER] = {
    [QD_STAGE_KMEANS] = {"kmeans", iterate_kmeans},
    [QD_STAGE_ICE] = {"ice", qd_segmentation_ice},
    [QD_STAGE_RESPLIT] = {"resplit", qd_trial_iterate},
    [QD_STAGE_REGROUP] = {"regroup", qd_trial_iterate},
    [QD_STAGE_RESEED] = {"reseed", qd_trial_iterate},
};

/* After a mosaic the labels can stay stale, since the solver's first step does not read them. */
static void begin_solver(qd_segmentation *self, qd_stop reason)
{
    if (self->params.optimize != QD_OPTIMIZE_NONE)
        qd_segmentation_costs(self, &self->pixels.lattice);
    self->estimated = &self->pixels.lattice;
    qd_mosaic_free(&self->mosaic);
    qd_potts_begin(&self->solver, reason);
}

static bool has_work(qd_segmentation *self, qd_stage stage)
{
    return self->lengths[stage] > 0 && (stage < QD_STAGE_RESPLIT || qd_trial_prepare(self, stage));
}

/* Moves to the first stage from `stage` on that has work to do, or stops for the given reason. */
static void enter_stage(qd_segmentation *self, qd_stage stage, qd_stop reason)
{
    while (stage < QD_STAGE_SOLVER && !has_work(self, stage))
        stage++;
    self->stage = stage;
    self->iteration = 0;
    self->job.report.stop = QD_STOP_NONE;
    if (stage == QD_STAGE_SOLVER)
        begin_solver(self, reason);
}

static void report_fraction(qd_segmentation *self)
{
    double done = self->stage == QD_STAGE_SOLVER ? qd_potts_done(&self->solver) : 0;
    double all = qd_potts_expected(&self->solver);
    for (qd_stage stage = 0; stage < QD_STAGE_SOLVER; stage++) {
        all += self->lengths[stage];
        done += stage < self->stage ? self->lengths[stage] : 0;
    }
    done += self->stage < QD_STAGE_REGROUP ? self->iteration : 0; /* later ones can start again */
    self->job.report.fraction = all > 0 ? done / all : 1;
}

static void step_estimation(qd_segmentation *self)
{
    const qd_stage stage = self->stage;
    self->job.report.stage = stages[stage].name;
    const bool converged = stages[stage].iterate(self);
    self->labels_stale = self->mosaic.tiles > 0;
    if (++self->iteration == self->lengths[stage] || converged)
        enter_stage(self, qd_trial_looks_again(self) ? stage : stage + 1,
                    converged ? QD_STOP_CONVERGED : QD_STOP_LIMIT);
}

void qd_segmentation_step(qd_segmentation *self)
{
    qd_report *report = &self->job.report;
    self->labels_stale = false;
    if (self->stage == QD_STAGE_SOLVER)
        qd_potts_step(&self->solver);
    else
        step_estimation(self);
    if (self->follows && report->stop == QD_STOP_LIMIT)
        report->stop = QD_STOP_COMPLETED;
    report_fraction(self);
}

void qd_segmentation_begin(qd_segmentation *self)
{
    const bool is_fixed = qd_has_fixed_classes(self);
    self->covariances_stale = !is_fixed;
    if (self->pixels.gain.degree > 0)
        self->steps->correct(&self->pixels);
    /* A new frame starts from its own pixels too: ICM could not move the last one's regions. */
    if (is_fixed && (!self->start_given || self->follows))
        qd_segmentation_sweep(self, 0, 0);
    else if (!is_fixed && (self->start_given || qd_counts_classes(self)))
        estimate(self, false); /* counting starts with every pixel in one class */
    else if (!is_fixed && self->lengths[QD_STAGE_KMEANS] == 0)
        assign_nearest(self, self->estimated);
    self->labels_stale = self->mosaic.tiles > 0 && qd_counts_classes(self);
    self->job.report.stage = "start";
    enter_stage(self, QD_STAGE_KMEANS, QD_STOP_COMPLETED);
    report_fraction(self);
}
