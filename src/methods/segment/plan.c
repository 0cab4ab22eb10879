/* What a segmentation does before its first iteration: it chooses its stages, its first classes and
 * the pixels to estimate them on, and takes what it needs of the device. */
#include "methods/segment/seeding.h"
#include "methods/segment/segment.h"

static void plan_stages(qd_segmentation *self)
{
    const qd_segment_params *params = &self->params;
    int *lengths = self->lengths;
    if (qd_has_fixed_classes(self)) {
        lengths[QD_STAGE_ICE] = self->pixels.gain.degree > 0 ? params->ice_iterations : 0;
        return;
    }
    if (qd_counts_classes(self)) {
        lengths[QD_STAGE_REGROUP] = qd_max(params->ice_iterations, 1);
        return;
    }
    lengths[QD_STAGE_KMEANS] = params->kmeans_iterations;
    if (params->estimate == QD_ESTIMATE_ICE)
        lengths[QD_STAGE_ICE] = params->ice_iterations;
    /* Starting labels give the classes a meaning, which a trial would take away. */
    if (lengths[QD_STAGE_ICE] > 0 && !self->start_given)
        lengths[QD_STAGE_RESPLIT] = lengths[QD_STAGE_REGROUP] = params->resplit_iterations;
}

static qd_status take_model(qd_segmentation *self)
{
    const qd_channels *channels = &self->pixels.channels;
    qd_gaussian gaussians[QD_MAX_CLASSES];
    self->classes.model = self->model.mixture;
    if (self->model.in_own_units)
        qd_mixture_rescale(&self->classes.model, channels->gain, channels->shift);
    if (!qd_prepare_gaussians(&self->classes, &self->pixels, gaussians))
        return qd_fail(self->job.context, QD_ERROR_ARGUMENT,
                       "a class of the model is too narrow, or too far from the image's values");
    return QD_OK;
}

/* A mosaic serves where the labels of the estimate are not the result. It would miss a colour that
 * the seeding had to search for, and its tiles have no place in a gain. */
static qd_status plan_mosaic(qd_segmentation *self, bool has_rare_colour)
{
    const qd_segment_params *params = &self->params;
    if (has_rare_colour || self->start_given || self->pixels.gain.degree > 0 ||
        self->lengths[QD_STAGE_ICE] + self->lengths[QD_STAGE_REGROUP] == 0 ||
        params->optimize < QD_OPTIMIZE_MEANFIELD || params->beta == 0)
        return QD_OK;
    const double size = (double)params->sample * qd_max(params->classes, 4);
    if (!qd_mosaic_create(&self->pixels, size, &self->mosaic))
        return qd_out_of_memory(self->job.context);
    if (self->mosaic.tiles > 0 && !qd_counts_classes(self))
        self->lengths[QD_STAGE_RESEED] = params->resplit_iterations;
    return QD_OK;
}

static qd_status seed_model(qd_segmentation *self)
{
    qd_mixture *model = &self->classes.model;
    qd_lattice *lattice = &self->pixels.lattice;
    bool has_rare_colour = false;
    model->channels = self->pixels.channels.count;
    QD_TRY(qd_seed_means(self->job.context, &self->pixels, self->params.seeding, &self->random,
                         model, &has_rare_colour));
    if (model->count == 0)
        return qd_fail(self->job.context, QD_ERROR_ARGUMENT, QD_NOTHING_TAKES_PART);
    if (self->start.classes > 0) /* the labels decide, and the seeds are centres for their sums */
        model->count = lattice->classes;
    lattice->classes = model->count;
    if (!qd_counts_classes(self))
        self->params.classes = model->count;
    qd_pixels_level_steps(&self->pixels, self->level_steps);
    if (!self->start.strokes)
        return plan_mosaic(self, has_rare_colour);
    qd_learn_from_strokes(&self->start, &self->pixels, self->level_steps, self->params.covariance,
                          &self->classes);
    return QD_OK;
}

qd_status qd_segmentation_plan(qd_segmentation *self)
{
    self->random.state = self->params.seed;
    qd_noise_fill(&self->noise, &self->random);
    plan_stages(self);
    if (self->pixels.gain.degree > 0 &&
        !qd_shading_start(&self->shading, &self->pixels, &self->random))
        return qd_out_of_memory(self->job.context);
    return self->model_given ? take_model(self) : seed_model(self);
}

static qd_potts_params solver_params(const qd_segmentation *self)
{
    const qd_segment_params *p = &self->params;
    return (qd_potts_params){p->optimize,
                             p->beta,
                             p->update == QD_UPDATE_PHASED,
                             self->start_given,
                             self->follows ? p->inertia : 0,
                             p->icm_iterations,
                             p->sa_start,
                             p->sa_end,
                             p->sa_cooling,
                             p->stiffening,
                             {p->meanfield_iterations, p->meanfield_levels, p->meanfield_start,
                              p->meanfield_end, p->meanfield_relaxation},
                             {p->gap, p->convex_iterations}};
}

static bool open_lattices(qd_segmentation *self)
{
    qd_lattice *lattice = &self->pixels.lattice;
    const int channels = self->pixels.channels.count;
    self->estimated = self->mosaic.tiles > 0 ? &self->mosaic.lattice : lattice;
    qd_pixels_upload(&self->pixels);
    /* The CPU then sums only the mosaic, and a shader can gather a picture's channels for it. */
    if (self->mosaic.tiles > 0 && self->job.gl && (channels == 1 || channels == 3))
        qd_planes_free_memory(lattice, &lattice->samples);
    if (self->mosaic.tiles > 0) {
        qd_upload_samples(self->estimated);
        if (!qd_lattice_open(self->estimated, &self->noise))
            return false;
    }
    return qd_lattice_open(lattice, &self->noise) &&
           (!self->follows || qd_lattice_remember(lattice)) &&
           qd_potts_open(&self->solver, lattice, solver_params(self), &self->random,
                         &self->job.report);
}

qd_status qd_segmentation_open(qd_segmentation *self, const qd_segment_steps *steps)
{
    if (!open_lattices(self))
        return qd_out_of_memory(self->job.context);
    if (self->job.gl)
        QD_TRY(qd_gl_status(self->job.gl));
    self->steps = steps;
    qd_segmentation_begin(self);
    return QD_OK;
}
