/* Stereo as a job, and its description. stereo.c has the algorithm. */
#include "core/array.h"
#include "engine/job.h"
#include "methods/stereo/colours.h"
#include "methods/stereo/review.h"

#define FIELD(name) offsetof(qd_stereo_params, name)

// clang-format off
static const qd_param declared[] = {
    {"disparities", FIELD(disparities), QD_PARAM_INT, QD_AUTO, QD_AUTO, 1, 2 * QD_MAX_SIDE, "auto",
     "how many whole disparities to search; auto goes up to a third of the width"},
    {"min-disparity", FIELD(min_disparity), QD_PARAM_INT, 0, 0, -QD_MAX_SIDE, QD_MAX_SIDE,
     .help = "the first of them; negative if the cameras converge"},
    {"step-penalty", FIELD(step_penalty), QD_PARAM_INT, 12, 12, 0, 200,
     .help = "what neighbours pay for being one disparity apart; a match costs up to 34"},
    {"jump-penalty", FIELD(jump_penalty), QD_PARAM_INT, 80, 80, 0, 200,
     .help = "and for being further apart, where the picture has no edge; more stands more noise"},
    {"max-error", FIELD(max_error), QD_PARAM_REAL, 1, 1, 0, 100,
     .help = "pixels by which the two views may disagree, and pass the left-right check"},
};
// clang-format on

enum { DISPARITY, FAILED };

typedef struct stereo_job {
    qd_job job;
    qd_stereo_params params;
    qd_stereo_pair pair;
    qd_disparity_range range;
    qd_disparity_map map;
} stereo_job;

static qd_disparity_range asked_range(const stereo_job *self)
{
    const int first = self->params.min_disparity;
    if (self->params.disparities == QD_AUTO)
        return (qd_disparity_range){first, qd_max(first, 0) + self->job.width / 3};
    return (qd_disparity_range){first, first + self->params.disparities - 1};
}

/* No pixel has a match as far away as the picture is wide. */
static qd_disparity_range possible_range(const stereo_job *self)
{
    const qd_disparity_range asked = asked_range(self);
    const int most = self->job.width - 1;
    return (qd_disparity_range){qd_min(qd_max(asked.first, -most), most),
                                qd_max(qd_min(asked.last, most), -most)};
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    stereo_job *self = (stereo_job *)job;
    const qd_frame *left = &inputs[QD_LEFT].frame;
    const qd_frame *right = &inputs[QD_RIGHT].frame;
    if (right->image.width != job->width || right->image.height != job->height)
        return qd_job_about_input(
            job, QD_RIGHT,
            qd_fail(job->context, QD_ERROR_ARGUMENT,
                    "the right picture is %dx%d, and the left is %dx%d; their sizes must match",
                    right->image.width, right->image.height, job->width, job->height));
    self->range = possible_range(self);
    return qd_job_done(job,
                       qd_stereo_load(&self->pair, job->gl, left, right) &&
                           qd_stereo_solve(&self->pair, &self->params, self->range, 0, &self->map));
}

static void clear(qd_job *job)
{
    stereo_job *self = (stereo_job *)job;
    qd_stereo_free(&self->pair);
    qd_disparity_map_free(&self->map);
}

static void review(qd_job *job)
{
    stereo_job *self = (stereo_job *)job;
    const qd_disparity_range asked = asked_range(self);
    if (asked.first != self->range.first || asked.last != self->range.last)
        qd_notice(job->context,
                  "the pictures' width is %d, so only the disparities from %d to %d were searched",
                  job->width, self->range.first, self->range.last);
    qd_frame failed = qd_frame_view(&self->map.failed);
    if (qd_frame_download(job->context, &failed) == QD_OK)
        qd_review_disparity(job->context, &self->pair, &self->params, self->range, &failed);
    qd_frame_clear(&failed);
}

static qd_status lend_disparity(qd_job *job, qd_value *out)
{
    out->frame = qd_frame_view(&((stereo_job *)job)->map.disparity);
    return QD_OK;
}

static qd_status lend_failed(qd_job *job, qd_value *out)
{
    out->frame = qd_frame_view(&((stereo_job *)job)->map.failed);
    return QD_OK;
}

static qd_status paint(qd_job *job, qd_value *out)
{
    const stereo_job *self = (stereo_job *)job;
    if (!qd_frame_reserve(&out->frame, job->gl, (qd_image){job->width, job->height, 3, QD_U8}))
        return qd_out_of_memory(job->context);
    const bool is_given = self->params.disparities != QD_AUTO;
    qd_paint_disparity(&self->map.disparity, is_given ? &self->range : NULL, &out->frame);
    return QD_OK;
}

static qd_status count_failed(qd_job *job, qd_value *out)
{
    qd_frame failed = qd_frame_view(&((stereo_job *)job)->map.failed);
    qd_status status = qd_frame_download(job->context, &failed);
    if (status == QD_OK)
        status = qd_scalar_create(job->context, qd_count_failed(&failed), &out->array);
    qd_frame_clear(&failed);
    return status;
}

const qd_description qd_stereo_description = {
    .method =
        {.name = "stereo",
         .group = "Motion",
         .summary = "Find each pixel's disparity, and so its depth, from a rectified pair",
         .usage = "LEFT RIGHT -o disparity.npy|.pfm|.png [--disparities N] [flags]",
         .notes =
             "A pixel at x in LEFT is at x - disparity in RIGHT. A PNG has 16 bits, and\n"
             "holds the disparity times 256.\n\n"
             "Examples:\n"
             "  quadrille stereo left.png right.png -o disparity.pfm --disparities 128\n"
             "  quadrille stereo left.png right.png --draw depth.png --occlusion hidden.png\n"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_stereo_params)},
    .inputs = {[QD_LEFT] = {{"left", QD_KIND_PICTURE, .help = "the left camera's picture"}},
               [QD_RIGHT] = {{"right", QD_KIND_PICTURE,
                              .help = "the right camera's, with each point on the same row"}}},
    .outputs =
        {[DISPARITY] = {{"disparity", QD_KIND_PICTURE, "output",
                         "the disparity of each pixel of the left picture, as floats", .is_map = 1,
                         .fixed_point = 256},
                        lend_disparity},
         [FAILED] = {{"occlusion", QD_KIND_LABELS, "occlusion",
                      "255 where the left-right check failed, and the disparity is filled in"},
                     lend_failed},
         {{"drawn", QD_KIND_PICTURE, "draw",
           "the disparity in colours: blue for far, and red for near", .is_map = 1},
          paint},
         {{"occluded_pixels", QD_KIND_COUNT, .help = "how many failed the left-right check"},
          count_failed}},
    .feed = feed,
    .clear = clear,
    .review = review,
    QD_JOB_STRUCT(stereo_job),
};

void qd_stereo_defaults(qd_stereo_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_stereo_description.table, params, size, preset);
}

qd_status qd_stereo(qd_context *context, const qd_image *left, const qd_image *right,
                    const qd_stereo_params *params, qd_image *disparity, qd_image *occlusion)
{
    const qd_input inputs[] = {{"left", left}, {"right", right}};
    qd_job *job = NULL;
    const qd_status started =
        disparity ? qd_job_once(context, &qd_stereo_description, params, inputs, QD_VIEWS, &job)
                  : qd_null_result(context);
    return qd_job_complete(job, started, NULL, NULL, disparity, occlusion);
}

qd_status qd_stereo_frame(qd_frame *left, qd_frame *right, const qd_stereo_params *params,
                          qd_frame *disparity)
{
    QD_TRY(qd_frame_check(left, disparity));
    const qd_input inputs[] = {{"left", .frame = left}, {"right", .frame = right}};
    return qd_job_apply(left->context, &qd_stereo_description, params, inputs, QD_VIEWS, NULL,
                        disparity);
}
