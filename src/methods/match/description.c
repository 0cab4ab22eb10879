/* Template matching as a job, and its description. match.c has the algorithm. */
#include <string.h>

#include "core/sketch.h"
#include "engine/job.h"
#include "methods/match/match.h"

#define FIELD(name) offsetof(qd_match_params, name)

// clang-format off
static const qd_param declared[] = {
    {"count", FIELD(count), QD_PARAM_INT, QD_AUTO, QD_AUTO, 1, 1e6, .choices = "auto",
     .letter = 'n',
     .help = "most matches; auto is all that reach the threshold or, with no threshold, the best "
             "and all that score 0.8"},
    {"threshold", FIELD(threshold), QD_PARAM_REAL, 0, 0, 0, 1,
     .help = "least score of a match; 0 is no threshold"},
    {"overlap", FIELD(overlap), QD_PARAM_REAL, 0.3, 0.3, 0, 1,
     .help = "largest share of the template's box that a match may have in common with a better one"},
    {"correlation", FIELD(correlation), QD_PARAM_CHOICE, QD_CORRELATION_AUTO, QD_CORRELATION_AUTO,
     .choices = "auto|direct|fft", .help = "how to correlate; auto takes the faster way"},
};
// clang-format on

enum { IMAGE, TEMPLATE };
enum { PLACES, SCORES };

typedef struct match_job {
    qd_job job;
    qd_match_params params;
    qd_matcher matcher;
    qd_frame scores;
    qd_match_list list;
    bool mixes_colours; /* one input is grey, and the other is not */
} match_job;

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    match_job *self = (match_job *)job;
    const qd_frame *picture = &inputs[IMAGE].frame;
    const qd_image *template = &inputs[TEMPLATE].frame.image;
    if (template->width > job->width || template->height > job->height)
        return qd_job_about_input(
            job, TEMPLATE,
            qd_fail(job->context, QD_ERROR_ARGUMENT,
                    "the template is %dx%d, and does not fit in the picture, which is %dx%d",
                    template->width, template->height, job->width, job->height));
    self->mixes_colours = qd_colour_channels(template) != qd_colour_channels(&picture->image);
    if (job->nodata.mask.image.width > 0)
        QD_TRY(qd_frame_download(job->context, &job->nodata.mask));
    return qd_job_done(
        job,
        qd_matcher_prepare(&self->matcher, job->gl, &picture->image, template, &self->params) &&
            qd_matcher_score(&self->matcher, picture, &self->scores) &&
            qd_matcher_choose(&self->matcher, &self->scores, &job->nodata.mask.image, &self->params,
                              &self->list));
}

static void clear(qd_job *job)
{
    match_job *self = (match_job *)job;
    qd_matcher_free(&self->matcher);
    qd_frame_clear(&self->scores);
    qd_match_list_free(&self->list);
}

static void review(qd_job *job)
{
    const match_job *self = (match_job *)job;
    if (self->matcher.template.is_flat)
        qd_notice(job->context, "the template is %s, so every score is 0 and nothing matches",
                  self->matcher.template.pixels > 0 ? "of one colour" : "transparent");
    else if (self->mixes_colours)
        qd_notice(job->context,
                  "only one of the picture and the template has colour, so its luma was compared");
}

static qd_status list_matches(qd_job *job, qd_value *out)
{
    const qd_match_list *list = &((match_job *)job)->list;
    QD_TRY(qd_table_create(job->context, list->count, 3, &out->array));
    for (int i = 0; i < list->count; i++) {
        const qd_match_place match = list->matches[i];
        memcpy((double *)out->array.data + 3 * i, (double[]){match.x, match.y, match.score},
               sizeof(double[3]));
    }
    return QD_OK;
}

static qd_status lend_scores(qd_job *job, qd_value *out)
{
    out->frame = qd_frame_view(&((match_job *)job)->scores);
    return QD_OK;
}

static qd_status draw_matches(qd_job *job, qd_value *out)
{
    const match_job *self = (match_job *)job;
    qd_sketch sketch;
    QD_TRY(qd_frame_download(job->context, &job->input));
    QD_TRY(qd_sketch_start(job->context, &job->input.image, &sketch));
    for (int i = self->list.count - 1; i >= 0; i--) {
        const qd_match_place at = self->list.matches[i];
        const float x[] = {at.x, at.x + (float)self->matcher.template.width - 1};
        const float y[] = {at.y, at.y + (float)self->matcher.template.height - 1};
        const double *colour = i == 0 ? QD_RED : QD_YELLOW;
        for (int side = 0; side < 2; side++) {
            qd_sketch_line(&sketch, (qd_line){x[0], y[side], x[1], y[side], 1}, colour);
            qd_sketch_line(&sketch, (qd_line){x[side], y[0], x[side], y[1], 1}, colour);
        }
    }
    out->frame.image = sketch.picture;
    return QD_OK;
}

static qd_status count_matches(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, ((match_job *)job)->list.count, &out->array);
}

static const qd_column columns[] = {{"x", 2}, {"y", 2}, {"score", 6}, {0}};

const qd_description qd_match_description = {
    .method = {.name = "match",
               .group = "Filters and features",
               .summary = "Find a template in a picture, to a fraction of a pixel",
               .usage = "IMAGE TEMPLATE -o matches.csv [--scores S.npy] [--count N] [flags]",
               .notes =
                   "A score is the normalised cross-correlation, from -1 to 1, as OpenCV's\n"
                   "TM_CCOEFF_NORMED. x and y are those of the template's top left pixel.\n"
                   "TEMPLATE is short for --template TEMPLATE, which a batch needs.\n\n"
                   "Examples:\n"
                   "  quadrille match board.png chip.png -o chips.csv --threshold 0.7\n"
                   "  quadrille match clip.mp4 ball.png -o ball.csv --count 1 --draw seen.mp4\n",
               .feeding = QD_FEEDING_FRAMES},
    .table = {declared, QD_COUNT(declared), sizeof(qd_match_params)},
    .inputs = {[IMAGE] = {{"image", QD_KIND_PICTURE, .help = "the picture"}},
               [TEMPLATE] = {{"template", QD_KIND_LAYER, "template",
                              "the picture to find, whose transparent pixels are left out"},
                             QD_IN_MEMORY}},
    .outputs =
        {[PLACES] = {{"places", QD_KIND_TABLE, "output", "the matches, best first",
                      .columns = columns, .is_per_frame = 1},
                     list_matches},
         [SCORES] = {{"scores", QD_KIND_PICTURE, "scores",
                      "the score of each place where the template fits, as floats", .is_map = 1},
                     lend_scores},
         {{"drawn", QD_KIND_PICTURE, "draw",
           "the picture with a box round each match: red for the best"},
          draw_matches},
         {{"matches", QD_KIND_COUNT, .help = "how many matches there are", .is_per_frame = 1},
          count_matches}},
    .feed = feed,
    .clear = clear,
    .review = review,
    .reuses_work = true,
    .keeps_input = true,
    /* A trial's template would fill its picture, and leave one place to score. */
    .calibrated_as = "spectrum",
    QD_JOB_STRUCT(match_job),
};

void qd_match_defaults(qd_match_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_match_description.table, params, size, preset);
}

qd_status qd_match(qd_context *context, const qd_image *image, const qd_image *pattern,
                   const qd_match_params *params, qd_match_list *list, qd_image *scores)
{
    if (!list)
        return qd_null_result(context);
    const qd_input inputs[] = {{"image", image}, {"template", pattern}};
    qd_job *job = NULL;
    *list = (qd_match_list){0};
    qd_status status = qd_job_once(context, &qd_match_description, params, inputs, 2, &job);
    if (status == QD_OK) {
        *list = ((match_job *)job)->list;
        ((match_job *)job)->list = (qd_match_list){0};
    }
    status = qd_job_complete(job, status, NULL, NULL, NULL, scores);
    if (status != QD_OK)
        qd_match_list_free(list);
    return status;
}
