/* The Potts solver on a caller's own costs. solvers/potts/ has the algorithms. */
#include <math.h>
#include <stdlib.h>

#include "methods/label/cap.h"
#include "solvers/potts/contrast.h"
#include "solvers/potts/job.h"
#include "solvers/potts/paint.h"
#include "solvers/potts/presence.h"
#include "solvers/potts/tables.h"

#define FIELD(name) offsetof(qd_label_params, name)

// clang-format off
static const qd_param declared[] = {
    {"beta", FIELD(beta), QD_PARAM_REAL, 1, 1, 0, 1e9,
     .help = "cost of two neighbours that differ, which their edge's weight multiplies"},
    QD_VOLUME_PARAMS(FIELD),
    {"optimize", FIELD(optimize), QD_PARAM_CHOICE, QD_OPTIMIZE_CONVEX, QD_OPTIMIZE_CONVEX,
     .choices = "none|icm|sa|meanfield|convex", .help = "how the energy is minimised"},
    QD_CONVEX_PARAMS(FIELD),
    {"icm-iterations", FIELD(icm_iterations), QD_PARAM_INT, 200, 200, 1, 1e6,
     .help = "most sweeps of ICM, which ends once no label changes"},
    {"channels-first", FIELD(channels_first), QD_PARAM_SWITCH, 0, 0,
     .help = "the costs and weights are K x height x width, as PyTorch has them"},
    {"seed", FIELD(seed), QD_PARAM_SEED, 0, 0, .help = "seed of simulated annealing"},
};
// clang-format on

static qd_status check(qd_context *context, const void *params)
{
    return qd_check_neighbours(context, ((const qd_label_params *)params)->neighbors);
}

enum { COSTS, WEIGHTS, GUIDE, MASK, SPACING };
enum { PAINTED, LABELS };

typedef struct label_job {
    qd_potts_job potts;
    qd_label_params params;
    qd_weight_cap cap;
} label_job;

static qd_status view_costs(label_job *self, const qd_value *input, qd_bands *costs)
{
    qd_context *context = self->potts.job.context;
    const bool first = input->order.channels_first;
    QD_TRY(qd_array_as_bands(context, &input->array, input->order, "costs", costs));
    if (costs->is_flat)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the costs have %d dimensions, and must be %sheight x width x labels",
                       2 + costs->is_volume, costs->is_volume ? "depth x " : "");
    if (costs->count < 2 || costs->count > QD_MAX_LABELS)
        return qd_fail(context, QD_ERROR_ARGUMENT, "the costs must have 2 to %d labels, not %d; %s",
                       QD_MAX_LABELS, costs->count, qd_order_hint(first));
    return QD_OK;
}

static qd_status view_weights(label_job *self, const qd_value *input, const qd_bands *costs,
                              qd_bands *weights)
{
    qd_job *job = &self->potts.job;
    const qd_order order = {costs->is_volume, input->order.channels_first};
    char sizes[2][QD_EXTENT_TEXT];
    QD_TRY(qd_array_as_bands(job->context, &input->array, order, "weights", weights));
    if (weights->count != 2 && weights->count != 4 && !(costs->is_volume && weights->count == 3))
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the weights must have %s, not %d; %s",
                       costs->is_volume
                           ? "3 edges a voxel (right, down, next slice)"
                           : "2 edges a pixel (right, down) or 4 (and down-right, down-left)",
                       weights->count, qd_order_hint(order.channels_first));
    if (!qd_same_extent(qd_bands_extent(weights), qd_bands_extent(costs)))
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "the weights are %s, and the costs %s",
                       qd_extent_text(qd_bands_extent(weights), sizes[0]),
                       qd_extent_text(qd_bands_extent(costs), sizes[1]));
    if (self->params.neighbors != QD_AUTO && self->params.neighbors != 2 * weights->count)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "the weights are for %d neighbours, and %d are asked for",
                       2 * weights->count, self->params.neighbors);
    self->params.neighbors = 2 * weights->count;
    return QD_OK;
}

static qd_status check_guide(qd_job *job, const qd_value *guide, const qd_bands *costs)
{
    if (guide->is_given && costs->depth > 1)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "a guide is for a picture; give a volume its weights");
    return qd_value_as_map(job->context, guide, "guide", qd_bands_extent(costs), &(qd_raster){0});
}

static qd_status start_labels(label_job *self, const qd_value *inputs, const qd_bands *costs)
{
    qd_job *job = &self->potts.job;
    qd_lattice *lattice = &self->potts.lattice;
    qd_presence_rule rule = {qd_bands_extent(costs), costs->is_volume, .nodata = NAN};
    double sides[3];
    size_t count;
    QD_TRY(qd_job_about_input(job, SPACING,
                              qd_value_as_spacing(job->context, &inputs[SPACING], sides)));
    QD_TRY(qd_job_about_input(
        job, MASK, qd_value_as_map(job->context, &inputs[MASK], "mask", rule.extent, &rule.mask)));
    QD_TRY(qd_job_done(job, qd_lattice_for(&rule, false, job->gl, costs->count,
                                           self->params.neighbors, lattice, &count)));
    qd_lattice_set_spacing(lattice, sides);
    qd_lattice_upload_labels(lattice);
    return count > 0 ? QD_OK
                     : qd_job_about_input(
                           job, MASK,
                           qd_fail(job->context, QD_ERROR_ARGUMENT, "every pixel is masked out"));
}

static qd_status take_weights(label_job *self, const qd_bands *costs, const qd_bands *weights)
{
    qd_context *context = self->potts.job.context;
    qd_lattice *lattice = &self->potts.lattice;
    self->cap.most = INFINITY;
    if (self->params.optimize >= QD_OPTIMIZE_MEANFIELD && self->params.beta > 0 &&
        !qd_weight_cap_choose(&self->cap, lattice, costs, weights, self->params.beta))
        return qd_out_of_memory(context);
    return qd_lattice_set_weights(context, lattice, weights, self->cap.most);
}

static qd_status begin(label_job *self)
{
    const qd_label_params *params = &self->params;
    qd_potts_params solver = qd_potts_defaults(params->optimize, params->beta);
    solver.icm_iterations = params->icm_iterations;
    solver.convex = (qd_convex_params){params->gap, params->convex_iterations};
    return qd_potts_job_begin(&self->potts, solver);
}

static bool follow_guide(qd_lattice *lattice, const qd_frame *frame)
{
    qd_guide guide;
    const bool has_memory =
        qd_guide_open(&guide, lattice, frame) && qd_lattice_set_contrast(lattice, &guide);
    qd_guide_free(&guide, lattice);
    return has_memory;
}

static qd_status view_inputs(label_job *self, const qd_value *inputs, qd_bands *costs,
                             qd_bands *weights)
{
    qd_job *job = &self->potts.job;
    if (inputs[WEIGHTS].is_given && inputs[GUIDE].is_given)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "a guide is there to give the weights, so give one of the two");
    QD_TRY(view_costs(self, &inputs[COSTS], costs));
    if (inputs[WEIGHTS].is_given)
        QD_TRY(
            qd_job_about_input(job, WEIGHTS, view_weights(self, &inputs[WEIGHTS], costs, weights)));
    return qd_job_about_input(job, GUIDE, check_guide(job, &inputs[GUIDE], costs));
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    label_job *self = (label_job *)job;
    const qd_label_params *params = &self->params;
    qd_lattice *lattice = &self->potts.lattice;
    qd_bands costs = {0};
    qd_bands weights = {0};
    QD_TRY(view_inputs(self, inputs, &costs, &weights));
    QD_TRY(start_labels(self, inputs, &costs));
    QD_TRY(qd_lattice_set_costs(job->context, lattice, &costs, &self->potts.subtracted));
    if (weights.values)
        QD_TRY(qd_job_about_input(job, WEIGHTS, take_weights(self, &costs, &weights)));
    QD_TRY(qd_potts_job_open(&self->potts, params->seed));
    if (inputs[GUIDE].is_given)
        QD_TRY(qd_job_done(job, follow_guide(lattice, &inputs[GUIDE].frame)));
    return begin(self);
}

static void clear(qd_job *job)
{
    qd_potts_job_clear(job);
    free(((label_job *)job)->cap.weights.values);
}

/* What the energy lacks for the cap. The labels have had their memory since the feed. */
static double energy_above_cap(label_job *self)
{
    if (!self->cap.weights.values)
        return 0;
    qd_potts_refresh(&self->potts.solver);
    qd_lattice_fetch_labels(&self->potts.lattice);
    return self->params.beta * qd_weight_cap_excess(&self->cap, &self->potts.lattice);
}

static qd_status begin_with_higher_cap(label_job *self)
{
    self->cap.most *= 16;
    qd_potts_free(&self->potts.solver);
    QD_TRY(qd_lattice_set_weights(self->potts.job.context, &self->potts.lattice, &self->cap.weights,
                                  self->cap.most));
    return begin(self);
}

static void step(qd_job *job)
{
    label_job *self = (label_job *)job;
    qd_potts_job_step(job);
    if (job->report.stop == QD_STOP_NONE || energy_above_cap(self) == 0)
        return;
    qd_job_check_step(job, begin_with_higher_cap(self));
}

static double energy(qd_job *job)
{
    return qd_potts_job_energy(job) + energy_above_cap((label_job *)job);
}

/* Whether the costs' shape is likelier in the other order. */
static bool has_odd_order(const qd_lattice *lattice, bool channels_first)
{
    const qd_bands read = {lattice->width, lattice->height, lattice->classes};
    const qd_bands other = qd_other_order(&read, channels_first);
    return !lattice->is_volume && other.count > 1 && read.width != read.height && read.count >= 8 &&
           (read.count > 3 * other.count || other.width == other.height);
}

static void review(qd_job *job)
{
    const label_job *self = (label_job *)job;
    if (has_odd_order(&self->potts.lattice, self->params.channels_first))
        qd_notice(job->context, "it is read as %d rows of %d pixels with %d labels; %s",
                  job->height, job->width, self->potts.lattice.classes,
                  qd_order_hint(self->params.channels_first));
    qd_potts_job_review(job);
}

/* The engine counts values, and calibration has three for each pixel. */
static double cost(const void *params, const qd_value *inputs)
{
    (void)inputs;
    return ((const qd_label_params *)params)->optimize == QD_OPTIMIZE_CONVEX ? 1.0 / 3 : 0.1;
}

const qd_description qd_label_description = {
    .method = {.name = "label",
               .group = "Regions and colour",
               .summary = "Find the smooth labelling of least energy, for costs of your own",
               .usage = "COSTS.npy --labels labels.npy [flags]",
               .notes =
                   "The costs are height x width x labels. An infinite one forbids its label.\n"
                   "With --volume, or as NIfTI, they have a depth before their height.\n"
                   "\n"
                   "Examples:\n"
                   "  quadrille label costs.npy --labels labels.npy --beta 2 --json\n"
                   "  quadrille label costs.npy --guide photo.jpg --beta 20 -o painted.png\n",
               .traced = "temperature"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_label_params), check},
    .inputs =
        {[COSTS] = {{"costs", QD_KIND_BANDS, .help = "the cost of each label at each pixel",
                     .takes_volumes = 1}},
         [WEIGHTS] = {{"weights", QD_KIND_BANDS, "weights",
                       "x 2 (right, down), x 4 (and down-right, down-left), or x 3 in a volume",
                       QD_OPTIONAL, .takes_volumes = 1}},
         [GUIDE] = {{"guide", QD_KIND_PICTURE, "guide",
                     "a picture along whose edges borders cost less", QD_OPTIONAL}},
         [MASK] = {{"mask", QD_KIND_LABELS, "mask",
                    "0 where pixels take no part; they get the label 255", QD_OPTIONAL,
                    .takes_volumes = 1},
                   QD_IN_MEMORY},
         [SPACING] = {{"spacing", QD_KIND_SPACING, "spacing",
                       "a voxel's sides along x, y and z, in place of any file's", QD_OPTIONAL}}},
    .outputs = {[PAINTED] = {{"painted", QD_KIND_PICTURE, "output",
                              "the labels in colours that are easy to tell apart", .is_map = 1},
                             qd_potts_job_paint},
                [LABELS] = {{"labels", QD_KIND_LABELS, "labels", "the labels as 8-bit values",
                             .nodata = QD_NO_LABEL},
                            qd_potts_job_labels}},
    .feed = feed,
    .clear = clear,
    .step = step,
    .energy = energy,
    .review = review,
    .cost = cost,
    QD_JOB_STRUCT(label_job),
};

void qd_label_defaults(qd_label_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_label_description.table, params, size, preset);
}

qd_status qd_label_create(qd_context *context, const qd_array *costs, const qd_label_params *params,
                          qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_label_description, params, job));
    const qd_label_params *given = (*job)->params;
    const qd_array spacing = {1, QD_F64, QD_SHAPE(3), NULL, (void *)given->spacing};
    const qd_input inputs[] = {{"costs", .array = costs},
                               {"weights", .array = given->weights},
                               {"guide", given->guide},
                               {"mask", given->mask, .array = given->mask_array},
                               {"spacing", .array = spacing.data ? &spacing : NULL}};
    return qd_job_start(job, inputs, QD_COUNT(inputs));
}

qd_status qd_label_labels(qd_job *job, qd_image *labels)
{
    return qd_job_image(job, &qd_label_description, LABELS, labels);
}

qd_status qd_label(qd_context *context, const qd_array *costs, const qd_label_params *params,
                   qd_progress_fn progress, void *user, qd_image *labels)
{
    qd_job *job = NULL;
    const qd_status started = qd_label_create(context, costs, params, &job);
    return qd_job_complete(job, started, progress, user, NULL, labels);
}
