/* What a user should hear of a segmentation. */
#include <math.h>

#include "methods/segment/outputs.h"
#include "solvers/potts/paint.h"

/* Photos leave up to a few percent of their pixels far from their own classes. */
static const double MOST_STRAYS = 0.1;

qd_fit qd_segmentation_fit(const qd_segmentation *self)
{
    /* A cost is half a squared distance in deviations. A Gaussian has 1 pixel in 2000 beyond this.
     */
    const double far = pow(sqrt(self->classes.model.channels) + 2.5, 2) / 2;
    qd_gaussian gaussians[QD_MAX_CLASSES];
    qd_prepare_gaussians(&self->classes, &self->pixels, gaussians);
    qd_site sites[QD_DRAWS];
    qd_pixels_draw(&self->pixels, &(qd_random){0}, sites);
    qd_fit sums = {0};
    int count = 0;
    for (int i = 0; i < QD_DRAWS; i++) {
        if (!sites[i].takes_part)
            continue;
        const int k = qd_likeliest_class(gaussians, self->classes.model.count, sites[i]);
        const float distance = qd_distance_cost(&gaussians[k], sites[i]);
        sums.cost += gaussians[k].constant + distance;
        sums.strays += distance > far;
        count++;
    }
    return (qd_fit){sums.cost / qd_max(count, 1), sums.strays / qd_max(count, 1)};
}

static void review_classes(qd_segmentation *self)
{
    qd_context *context = self->job.context;
    const int asked = self->start.classes > 0
                          ? self->start.classes
                          : ((const qd_segment_params *)self->job.params)->classes;
    const int used = qd_lattice_used_labels(qd_segmentation_lattice(self));
    if (used < asked)
        qd_notice(context, "only %d of the %d classes %s used", used, asked,
                  used == 1 ? "is" : "are");
    if (asked == QD_AUTO && used == self->params.max_classes)
        qd_notice(context, "the search stopped at %d classes; see --max-classes", used);
}

static void review_model(const qd_segmentation *self)
{
    const double strays = qd_segmentation_fit(self).strays;
    const bool may_be_rescaled = !self->model.in_own_units && self->input.sample != QD_U8;
    if (strays > MOST_STRAYS)
        qd_notice(self->job.context,
                  "the model does not fit: %.0f%% of the pixels are far from all its classes%s",
                  100 * strays,
                  may_be_rescaled ? "; one of format 1 holds only for files of its own sample type"
                                  : "");
}

void qd_segmentation_review(qd_job *job)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_potts_review(&self->solver, job->context);
    if (self->outliers > 0)
        qd_notice(job->context, "%d lone %s far beyond the others, and clipped; see --outliers",
                  self->outliers, self->outliers == 1 ? "pixel is" : "pixels are");
    if (self->start.is_mostly_zero)
        qd_notice(job->context, "nearly all the starting labels are 0, which counts as a class; "
                                "for strokes on 0, give --unlabeled 0");
    if (self->start.has_lost_class)
        qd_notice(job->context,
                  "a class is left out: all its strokes are on pixels that take no part");
    if (self->prior_is_odd)
        qd_notice(job->context, "the prior adds up to 1, as probabilities do, but it is taken as "
                                "energies; give minus their logarithms");
    if (self->origin.is_given)
        review_model(self);
    else
        review_classes(self);
}
