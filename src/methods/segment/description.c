/* Segmentation as a job: its parameters and its description. */
#include <stdlib.h>

#include "methods/segment/outputs.h"
#include "solvers/potts/paint.h"

#define FIELD(name) offsetof(qd_segment_params, name)

// clang-format off
static const qd_param declared[] = {
    {"classes", FIELD(classes), QD_PARAM_INT, 4, 4, 2, QD_MAX_CLASSES, "auto", .letter = 'k',
     .help = "number of classes; auto finds it"},
    {"max-classes", FIELD(max_classes), QD_PARAM_INT, 8, 8, 2, QD_MAX_CLASSES,
     .help = "most classes that auto finds"},
    {"beta", FIELD(beta), QD_PARAM_REAL, 1, 1, 0, 1000,
     .help = "cost of two neighbours that differ; more gives smoother regions"},
    {"shading", FIELD(shading), QD_PARAM_INT, 0, 0, 0, QD_MAX_SHADING,
     .help = "degree of a polynomial for uneven light or a bias field; 2 suits most, 0 is none"},
    QD_VOLUME_PARAMS(FIELD),
    {"channels-first", FIELD(channels_first), QD_PARAM_SWITCH, 0, 0,
     .help = "an array has its bands or classes first; a TIFF's pages are bands"},
    {"components", FIELD(components), QD_PARAM_INT, QD_AUTO, QD_AUTO, 1, QD_MAX_COMPONENTS, "auto",
     .help = "principal components to reduce the bands to; auto is 6 for more than 8 bands"},
    {"covariance", FIELD(covariance), QD_PARAM_CHOICE, QD_COVARIANCE_AUTO, QD_COVARIANCE_SEPARATE,
     .choices = "separate|shared|auto",
     .help = "each class's own, or one for all; auto shares it in a volume of like spreads"},
    {"unlabeled", FIELD(unlabeled), QD_PARAM_INT, QD_NO_LABEL, QD_NO_LABEL, 0, QD_NO_LABEL,
     .help = "the value of the starting labels that says nothing", .needs = "start"},
    {"estimate", FIELD(estimate), QD_PARAM_CHOICE, QD_ESTIMATE_ICE, QD_ESTIMATE_ICE,
     .choices = "kmeans|ice", .help = "how the classes are estimated"},
    {"optimize", FIELD(optimize), QD_PARAM_CHOICE, QD_OPTIMIZE_MEANFIELD, QD_OPTIMIZE_ICM,
     .choices = "none|icm|sa|meanfield|convex", .help = "how the energy is minimised"},
    {"seed", FIELD(seed), QD_PARAM_SEED, 0, 0, .help = "seed of every random choice"},
    {"seeding", FIELD(seeding), QD_PARAM_CHOICE, QD_SEEDING_KMEANS_PP, QD_SEEDING_RANDOM,
     .choices = "random|kmeans++", .help = "how the first means are chosen"},
    {"update", FIELD(update), QD_PARAM_CHOICE, QD_UPDATE_PHASED, QD_UPDATE_SIMULTANEOUS,
     .choices = "simultaneous|phased", .help = "whether ICE, ICM and SA move all pixels at once"},
    {"statistics", FIELD(statistics), QD_PARAM_CHOICE, QD_STATISTICS_AUTO, QD_STATISTICS_READBACK,
     .choices = "auto|tiles|readback",
     .help = "on OpenGL, sum the classes in a shader, or on the CPU from labels read back"},
    {"kmeans-iterations", FIELD(kmeans_iterations), QD_PARAM_INT, 10, 10, 0, 1e6,
     .help = "most iterations of K-means"},
    {"ice-iterations", FIELD(ice_iterations), QD_PARAM_INT, 20, 10, 0, 1e6,
     .help = "most iterations of ICE"},
    {"resplit-iterations", FIELD(resplit_iterations), QD_PARAM_INT, 20, 0, 0, 1e6,
     .help = "most iterations of a further ICE, tried where other classes may fit better"},
    {"icm-iterations", FIELD(icm_iterations), QD_PARAM_INT, 200, 10, 0, 1e6,
     .help = "most sweeps of ICM, which ends once no label changes"},
    {"tolerance", FIELD(tolerance), QD_PARAM_REAL, 0.0005, 0, 0, 1,
     .help = "K-means and ICE end once no mean moves by this share of the means' span"},
    {"sa-start", FIELD(sa_start), QD_PARAM_REAL, 10, 10, 1e-6, 1e6,
     .help = "first temperature of simulated annealing"},
    {"sa-end", FIELD(sa_end), QD_PARAM_REAL, 0.2, 0.05, 1e-6, 1e6,
     .help = "temperature at which simulated annealing ends"},
    {"sa-cooling", FIELD(sa_cooling), QD_PARAM_REAL, 0.997, 0.99, 0.01, 0.999999,
     .help = "factor of the temperature from sweep to sweep"},
    {"meanfield-iterations", FIELD(meanfield_iterations), QD_PARAM_INT, 30, 20, 1, 1e6,
     .help = "sweeps of mean-field annealing, on its coarsest level"},
    {"meanfield-start", FIELD(meanfield_start), QD_PARAM_REAL, 6, 4, 0.001, 1000,
     .help = "its first temperature, in units of beta"},
    {"meanfield-end", FIELD(meanfield_end), QD_PARAM_REAL, 0.7, 0.7, 0.001, 1000,
     .help = "its last temperature, in units of beta"},
    {"meanfield-relaxation", FIELD(meanfield_relaxation), QD_PARAM_REAL, 1.8, 1, 0.1, 2,
     .help = "factor of each of its updates; above 1, borders travel faster"},
    {"stiffening", FIELD(stiffening), QD_PARAM_REAL, 0.1, 0, 0, 0.3,
     .help = "while annealing, beta is raised by this share of the temperature"},
    {"inertia", FIELD(inertia), QD_PARAM_REAL, 2, 2, 0, 1000,
     .help = "in a video, cost of a label that changes; more flickers less, and lags more"},
    {"follow-iterations", FIELD(follow_iterations), QD_PARAM_INT, 3, 3, 0, 1e6,
     .help = "in a video, most sweeps of ICM for a frame that keeps the classes"},
    {"refit", FIELD(refit), QD_PARAM_REAL, 0.5, 0.5, 0, 1e30,
     .help = "in a video, estimate the classes anew once a pixel's mean cost moves this far"},
    {"outliers", FIELD(outliers), QD_PARAM_CHOICE, QD_OUTLIERS_CLIP, QD_OUTLIERS_KEEP,
     .choices = "keep|clip", .help = "whether lone pixels far beyond all others are brought into range"},
    {"meanfield-levels", FIELD(meanfield_levels), QD_PARAM_INT, QD_MEANFIELD_LEVELS, 1, 1,
     QD_MAX_MEANFIELD_LEVELS, .help = "most levels of the mean field, each half as wide as the last"},
    {"sample", FIELD(sample), QD_PARAM_INT, 32768, 0, 0, QD_MAX_PIXELS,
     .help = "pixels for each class that a large picture is estimated on; 0 takes all"},
    QD_CONVEX_PARAMS(FIELD),
};
// clang-format on

static qd_status check(qd_context *context, const void *opaque)
{
    const qd_segment_params *given = opaque;
    if (given->sa_end > given->sa_start)
        return qd_fail(context, QD_ERROR_ARGUMENT, "sa-end (%g) must not be above sa-start (%g)",
                       given->sa_end, given->sa_start);
    if (given->meanfield_end > given->meanfield_start)
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "meanfield-end (%g) must not be above meanfield-start (%g)",
                       given->meanfield_end, given->meanfield_start);
    return qd_check_neighbours(context, given->neighbors);
}

static void clear(qd_job *job)
{
    qd_segmentation *self = (qd_segmentation *)job;
    qd_potts_free(&self->solver);
    qd_mosaic_free(&self->mosaic);
    qd_pixels_free(&self->pixels);
    qd_frame_clear(&self->alpha);
    qd_array_free(&self->input_copy);
    free(self->shading.probes);
    free(self->start.strokes);
}

static void step(qd_job *job)
{
    qd_segmentation_step((qd_segmentation *)job);
}

static double energy(qd_job *job)
{
    qd_segmentation *self = (qd_segmentation *)job;
    return qd_segmentation_energy(self, qd_segmentation_lattice(self));
}

static qd_status make_model(qd_job *job, qd_value *out)
{
    QD_TRY(qd_band_model_new(job->context, &out->model));
    qd_segmentation_model((qd_segmentation *)job, out->model);
    return QD_OK;
}

static qd_status count_classes(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context,
                            qd_lattice_used_labels(qd_segmentation_lattice((qd_segmentation *)job)),
                            &out->array);
}

static double cost(const void *opaque, const qd_value *inputs)
{
    const qd_segment_params *params = opaque;
    (void)inputs;
    return (params->classes == QD_AUTO ? 4 * params->max_classes : params->classes) / 4.0;
}

// clang-format off
const qd_description qd_segment_description = {
    .method = {.name = "segment",
               .group = "Regions and colour",
               .summary = "Divide a picture or a volume into classes of like values, in smooth regions",
               .usage = "INPUT... -o painted.png [flags]",
               .notes =
                   "An input is a picture, a video, NIfTI, or a TIFF or .npy with any bands.\n"
                   "Several inputs of one size are the bands of one.\n"
                   "\n"
                   "Examples:\n"
                   "  quadrille segment photo.jpg -o painted.png -k 6\n"
                   "  quadrille segment coins.png -k 2 --shading 2 --regions coins.csv\n"
                   "  quadrille segment t1.nii.gz -k 3 --nodata 0 --shading 2 --labels tissue.nii.gz\n"
                   "  quadrille segment stack.tif --volume -k auto --labels labels.tif\n"
                   "  quadrille segment first.png --save-model tissue.json\n"
                   "  quadrille segment second.png --model tissue.json --labels labels.png\n"
                   "  quadrille segment clip.mp4 -o painted.mp4 --labels labels.mkv\n",
               .feeding = QD_FEEDING_FRAMES,
               .traced = "temperature"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_segment_params), check},
    .inputs = {
        [QD_SEGMENT_IMAGE] = {{"image", QD_KIND_PICTURE, .help = "the picture or volume",
                               .takes_volumes = 1}, QD_AS_GIVEN},
        [QD_SEGMENT_MODEL] = {{"model", QD_KIND_MODEL, "model",
            "classes to use, in their order, so that nothing is estimated", QD_OPTIONAL}},
        [QD_SEGMENT_START] = {{"start", QD_KIND_LABELS, "start",
            "labels to start from; or strokes on 255 or on transparency, to learn the classes from",
            QD_OPTIONAL, .takes_volumes = 1}, QD_IN_MEMORY},
        [QD_SEGMENT_MASK] = {{"mask", QD_KIND_LABELS, "mask",
            "0 where pixels take no part; they get the label 255", QD_OPTIONAL,
            .takes_volumes = 1}, QD_IN_MEMORY},
        [QD_SEGMENT_PRIOR] = {{"prior", QD_KIND_BANDS, "prior",
            "energies to add for each class, such as minus the log of an atlas", QD_OPTIONAL,
            .takes_volumes = 1}},
        [QD_SEGMENT_SPACING] = {{"spacing", QD_KIND_SPACING, "spacing",
            "a voxel's sides along x, y and z, in place of any file's", QD_OPTIONAL}},
        [QD_SEGMENT_NODATA] = {{"nodata", QD_KIND_NODATA, NULL,
            "the value of the pixels that take no part", QD_OPTIONAL}}},
    .outputs = {
        [QD_SEGMENT_PAINTED] = {{"painted", QD_KIND_PICTURE, "output",
            "the input painted in class means; or in distinct colours, if it has other bands"},
            qd_segmentation_paint},
        [QD_SEGMENT_LABELS] = {{"labels", QD_KIND_LABELS, "labels",
            "the class numbers as grey values, from 0 for the darkest class",
            .nodata = QD_NO_LABEL}, qd_segmentation_labels},
        [QD_SEGMENT_SAVED_MODEL] = {{"model", QD_KIND_MODEL, "save-model",
            "the classes' means and covariances"}, make_model},
        [QD_SEGMENT_CLASS_COUNT] = {{"classes", QD_KIND_COUNT, .help = "how many have any pixels"},
            count_classes},
        [QD_SEGMENT_PROBABILITIES] = {{"probabilities", QD_KIND_BANDS, "probabilities",
            "each class's probability, given the neighbours' labels"},
            qd_segmentation_probabilities},
        [QD_SEGMENT_CONFIDENCE] = {{"confidence", QD_KIND_PICTURE, "confidence",
            "the probability of each pixel's own class", .is_map = 1}, qd_segmentation_confidence},
        [QD_SEGMENT_CLASS_TABLE] = {{"class_table", QD_KIND_TABLE, "class-table",
            "each class's size, means and deviations", .columns = qd_class_columns,
            .is_per_frame = 1}, qd_segmentation_class_table},
        [QD_SEGMENT_REGIONS] = {{"regions", QD_KIND_TABLE, "regions",
            "each connected region's size, centre, box and means", .columns = qd_region_columns,
            .is_per_frame = 1}, qd_segmentation_regions},
        [QD_SEGMENT_FIELD] = {{"bias_field", QD_KIND_PICTURE, "bias-field",
            "the gain of the uneven light, whose mean is 1", .is_map = 1, .needs = "shading"},
            qd_segmentation_field},
        [QD_SEGMENT_CORRECTED] = {{"corrected", QD_KIND_PICTURE, "corrected",
            "the input divided by that gain", .needs = "shading"}, qd_segmentation_corrected}},
    .feed = qd_segmentation_feed,
    .clear = clear,
    .step = step,
    .energy = energy,
    .review = qd_segmentation_review,
    .cost = cost,
    .follows_frames = true,
    QD_JOB_STRUCT(qd_segmentation),
};
// clang-format on

void qd_segment_defaults(qd_segment_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_segment_description.table, params, size, preset);
}
