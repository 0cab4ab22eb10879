/* Refining a network's probabilities on a photo: their costs (map.h) gain a long-range term
 * (pull.h), and the Potts solver draws the borders, with weights from the photo's contrast. */
#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "methods/refine/pull.h"
#include "solvers/potts/job.h"
#include "solvers/potts/paint.h"
#include "solvers/potts/probabilities.h"

#define FIELD(name) offsetof(qd_refine_params, name)

// clang-format off
static const qd_param declared[] = {
    {"logits", FIELD(logits), QD_PARAM_SWITCH, 0, 0,
     .help = "the values come before the softmax, or for one class the sigmoid"},
    {"channels-first", FIELD(channels_first), QD_PARAM_SWITCH, 0, 0,
     .help = "the probabilities are classes x height x width, as PyTorch has them"},
    {"max-logit", FIELD(max_logit), QD_PARAM_REAL, 7, 7, 0.01, 50,
     .help = "most log odds that they count for; about 2 lets a hard mask move"},
    {"beta", FIELD(beta), QD_PARAM_REAL, 4, 4, 0, 1000,
     .help = "cost of a border where the photo has no edge; more gives smoother regions"},
    {"pull", FIELD(pull), QD_PARAM_REAL, 4, 4, 0, 100,
     .help = "most that pixels of like colour add to a class's log odds"},
    {"reach", FIELD(reach), QD_PARAM_REAL, 0.08, 0.08, 0.001, 1,
     .help = "how far they pull, as a share of the photo's mean side"},
    {"spread", FIELD(spread), QD_PARAM_REAL, 12, 12, 0.5, 255,
     .help = "how far apart colours are still alike, where white is 255"},
    {"optimize", FIELD(optimize), QD_PARAM_CHOICE, QD_OPTIMIZE_MEANFIELD, QD_OPTIMIZE_MEANFIELD,
     .choices = "none|icm|sa|meanfield|convex", .help = "how the borders are drawn"},
    QD_CONVEX_PARAMS(FIELD),
};
// clang-format on

enum { PHOTO, MAP };
enum { PAINTED, LABELS, PROBABILITIES };

typedef struct refine_job {
    qd_potts_job potts;
    qd_refine_params params;
    qd_class_map map; /* which has its costs only during the feed */
} refine_job;

/* Five points to a deviation of the kernel, which is cut off where it has fallen to a quarter. */
static qd_pull plan_pull(refine_job *self, const qd_guide *guide)
{
    qd_lattice *lattice = &self->potts.lattice;
    const double deviation = self->params.reach * sqrt((double)lattice->width * lattice->height);
    const int spacing = 2 * qd_max((int)lround(deviation / 10), 1);
    const double in_points = deviation / spacing;
    return (qd_pull){&self->map,
                     guide,
                     lattice,
                     spacing,
                     qd_divide_up(lattice->width, spacing),
                     qd_divide_up(lattice->height, spacing),
                     (int)ceil(1.6 * in_points),
                     (float)self->params.pull,
                     (float)(M_LOG2E / (2 * in_points * in_points)),
                     (float)(sqrt(M_LOG2E / 2) * 255 / self->params.spread)};
}

/* A class that covers more of the map has more points to pull for it, and would eat a small one.
 * But a handicap must not overrule the map: it stays well below the usual margin, and a class that
 * is nowhere the likeliest gains nothing. */
static void set_handicaps(const qd_class_map *map, float *handicaps)
{
    const float least_share = 0.01F;
    const float rate = fminf(0.4F, 0.15F * map->margin);
    for (int k = 0; k < map->classes; k++)
        handicaps[k] = map->shares[k] > 0 ? rate * logf(map->shares[k] + least_share) : 0;
}

static bool pose_problem(refine_job *self, const qd_frame *photo)
{
    qd_lattice *lattice = &self->potts.lattice;
    qd_guide guide = {0};
    qd_pull pull = plan_pull(self, &guide);
    set_handicaps(&self->map, pull.handicaps);
    const bool has_memory =
        qd_guide_open(&guide, lattice, photo) && qd_lattice_set_contrast(lattice, &guide) &&
        qd_planes_reserve(lattice, &lattice->costs, lattice->classes, sizeof(float)) &&
        (lattice->gl ? qd_pull_on_gl : qd_pull_on_cpu)(&pull);
    qd_guide_free(&guide, lattice);
    free(self->map.costs);
    self->map.costs = NULL;
    return has_memory;
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    refine_job *self = (refine_job *)job;
    const qd_frame *photo = &inputs[PHOTO].frame;
    qd_lattice *lattice = &self->potts.lattice;
    QD_TRY(qd_job_about_input(
        job, MAP,
        qd_class_map_create(job->context, &inputs[MAP], &photo->image, &self->params, &self->map)));
    self->potts.numbers = self->map.numbers;
    *lattice = qd_lattice_of(job->gl, job->width, job->height, self->map.classes, 8);
    QD_TRY(qd_job_done(job, qd_lattice_start_visible(lattice, photo)));
    QD_TRY(qd_potts_job_open(&self->potts, 0));
    QD_TRY(qd_job_done(job, pose_problem(self, photo)));
    qd_potts_params solver = qd_potts_defaults(self->params.optimize, self->params.beta);
    solver.meanfield.iterations = 12; /* the pull has settled the regions, and more gains nothing */
    solver.convex = (qd_convex_params){self->params.gap, self->params.convex_iterations};
    return qd_potts_job_begin(&self->potts, solver);
}

static void clear(qd_job *job)
{
    qd_potts_job_clear(job);
    free(((refine_job *)job)->map.costs);
}

static void review(qd_job *job)
{
    refine_job *self = (refine_job *)job;
    qd_potts_job_review(job);
    qd_potts_refresh(&self->potts.solver);
    const int used = qd_lattice_used_labels(&self->potts.lattice);
    if (used < 2)
        qd_notice(job->context, "the whole photo is %s", used ? "one class" : "transparent");
}

static void spread_row(const refine_job *self, const qd_planes *planes, const qd_bands *out, int y)
{
    const qd_lattice *lattice = &self->potts.lattice;
    const int first = self->map.has_one_band;
    for (int k = first; k < lattice->classes; k++) {
        const qd_voxel_row row = qd_row_of_voxels(lattice, planes, y, k);
        for (int x = 0; x < lattice->width; x++)
            *qd_band_value(out, x, y, self->map.numbers[k] - first) = QD_IN_ROW(float, row, x);
    }
}

static qd_status create_like_input(const refine_job *self, qd_array *array, qd_bands *bands)
{
    const qd_job *job = &self->potts.job;
    const int count = self->map.given_classes - self->map.has_one_band;
    const bool first = self->params.channels_first && !self->map.is_flat;
    const int64_t shape[] = {count, job->height, job->width, count};
    float *values =
        qd_large_array((size_t)job->width * (size_t)job->height, (size_t)count * sizeof(float));
    QD_TRY(
        qd_array_adopt(job->context, values, QD_F32, 3 - self->map.is_flat, shape + !first, array));
    return qd_array_as_bands(job->context, array, (qd_order){false, first}, "probabilities", bands);
}

static qd_status make_probabilities(qd_job *job, qd_value *out)
{
    refine_job *self = (refine_job *)job;
    qd_lattice *lattice = &self->potts.lattice;
    qd_bands bands;
    qd_planes planes = {0};
    QD_TRY(create_like_input(self, &out->array, &bands));
    qd_potts_refresh(&self->potts.solver);
    if (!qd_lattice_probabilities(lattice, self->params.beta, &planes))
        return qd_out_of_memory(job->context);
#pragma omp parallel for
    for (int y = 0; y < lattice->height; y++)
        spread_row(self, &planes, &bands, y);
    qd_planes_free(lattice, &planes);
    return QD_OK;
}

static qd_status count_classes(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, ((refine_job *)job)->map.classes, &out->array);
}

const qd_description qd_refine_description = {
    .method =
        {.name = "refine",
         .group = "Regions and colour",
         .summary = "Snap a network's rough class probabilities to a photo's edges",
         .usage = "PHOTO PROBABILITIES --labels labels.png [flags]",
         .notes = "The probabilities are an .npy array of height x width x classes, or a grey\n"
                  "picture for two classes. They may be smaller than the photo.\n"
                  "\n"
                  "Examples:\n"
                  "  quadrille refine photo.jpg rough.png -o mask.png\n"
                  "  quadrille refine photo.jpg out.npy --logits --channels-first --labels l.png\n",
         .traced = "temperature"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_refine_params)},
    .inputs = {[PHOTO] = {{"image", QD_KIND_PICTURE, .help = "the photo"}},
               [MAP] = {{"probabilities", QD_KIND_BANDS, .help = "of each class at each place"}}},
    .outputs = {[PAINTED] = {{"painted", QD_KIND_PICTURE, "output",
                              "the classes in colours: black for 0, white for 1, and then hues",
                              .is_map = 1},
                             qd_potts_job_paint},
                [LABELS] = {{"labels", QD_KIND_LABELS, "labels", "the class numbers as grey values",
                             .nodata = QD_NO_LABEL},
                            qd_potts_job_labels},
                [PROBABILITIES] = {{"probabilities", QD_KIND_BANDS, "probabilities",
                                    "the refined probabilities, at the photo's size"},
                                   make_probabilities},
                {{"classes", QD_KIND_COUNT, .help = "how many are likely anywhere"},
                 count_classes}},
    .feed = feed,
    .clear = clear,
    .step = qd_potts_job_step,
    .energy = qd_potts_job_energy,
    .review = review,
    QD_JOB_STRUCT(refine_job),
};

void qd_refine_defaults(qd_refine_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_refine_description.table, params, size, preset);
}

qd_status qd_refine_create(qd_context *context, const qd_image *image,
                           const qd_array *probabilities, const qd_refine_params *params,
                           qd_job **job)
{
    QD_TRY(qd_job_new(context, &qd_refine_description, params, job));
    const qd_input inputs[] = {{"image", image}, {"probabilities", .array = probabilities}};
    return qd_job_start(job, inputs, QD_COUNT(inputs));
}

qd_status qd_refine_labels(qd_job *job, qd_image *labels)
{
    return qd_job_image(job, &qd_refine_description, LABELS, labels);
}

qd_status qd_refine_probabilities(qd_job *job, qd_array *probabilities)
{
    return qd_job_array(job, &qd_refine_description, PROBABILITIES, probabilities);
}

qd_status qd_refine(qd_context *context, const qd_image *image, const qd_array *probabilities,
                    const qd_refine_params *params, qd_progress_fn progress, void *user,
                    qd_image *labels)
{
    qd_job *job = NULL;
    const qd_status started = qd_refine_create(context, image, probabilities, params, &job);
    return qd_job_complete(job, started, progress, user, NULL, labels);
}
