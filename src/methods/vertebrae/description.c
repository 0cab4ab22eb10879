/* Vertebrae as a job: its description, outputs and typed calls. */
#include <math.h>
#include <string.h>

#include "core/sketch.h"
#include "engine/job.h"
#include "methods/vertebrae/vertebrae.h"

// clang-format off
static const qd_param declared[] = {
    {"threshold", offsetof(qd_vertebrae_params, threshold), QD_PARAM_REAL, 0.75, 0.75, 0, 100,
     .help = "least score at which a chain of discs counts as a spine"},
};
// clang-format on

typedef struct vertebrae_job {
    qd_job job;
    qd_vertebrae_params params;
    qd_spine spine;
} vertebrae_job;

static qd_spine *spine_of(qd_job *job)
{
    return &((vertebrae_job *)job)->spine;
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    const double threshold = ((vertebrae_job *)job)->params.threshold;
    qd_spine *spine = spine_of(job);
    QD_TRY(qd_job_done(job, qd_find_spine(job->gl, &inputs->frame, threshold, spine)));
    QD_TRY(job->gl ? qd_gl_status(job->gl) : QD_OK);
    if (spine->count == 0)
        qd_notice(job->context,
                  "no upright spine was found: the best score is %.2f, and the threshold %g",
                  spine->score, threshold);
    return QD_OK;
}

static void clear(qd_job *job)
{
    qd_spine_free(spine_of(job));
}

static qd_status list_vertebrae(qd_job *job, qd_value *out)
{
    const qd_spine *spine = spine_of(job);
    QD_TRY(qd_table_create(job->context, spine->count, 5, &out->array));
    for (int i = 0; i < spine->count; i++) {
        const qd_vertebra one = spine->vertebrae[i];
        memcpy((double *)out->array.data + 5 * i,
               (double[]){one.x, one.y, one.width, one.height, one.angle}, sizeof(double[5]));
    }
    return QD_OK;
}

static void draw_box(const qd_sketch *sketch, qd_vertebra one, const double colour[3])
{
    const float c = cosf(one.angle * (float)M_PI / 180);
    const float s = sinf(one.angle * (float)M_PI / 180);
    float x[4];
    float y[4];
    for (int i = 0; i < 4; i++) {
        const float across = (i == 0 || i == 3 ? -one.width : one.width) / 2;
        const float down = (i < 2 ? -one.height : one.height) / 2;
        x[i] = one.x + c * across - s * down;
        y[i] = one.y + s * across + c * down;
    }
    for (int i = 0; i < 4; i++)
        qd_sketch_line(sketch, (qd_line){x[i], y[i], x[(i + 1) % 4], y[(i + 1) % 4], 1}, colour);
    qd_sketch_ring(sketch, one.x, one.y, 0, colour);
}

static qd_status draw_vertebrae(qd_job *job, qd_value *out)
{
    const qd_spine *spine = spine_of(job);
    const qd_vertebra *all = spine->vertebrae;
    qd_sketch sketch;
    QD_TRY(qd_frame_download(job->context, &job->input));
    QD_TRY(qd_sketch_start(job->context, &job->input.image, &sketch));
    int least = 0;
    int most = 0;
    for (int i = 1; i < spine->count; i++) {
        least = all[i].angle < all[least].angle ? i : least;
        most = all[i].angle > all[most].angle ? i : most;
    }
    for (int i = 0; i < spine->count; i++)
        draw_box(&sketch, all[i],
                 i == least || i == most ? (const double[]){0.1, 0.45, 1} : QD_RED);
    out->frame.image = sketch.picture;
    return QD_OK;
}

static qd_status give_count(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, spine_of(job)->count, &out->array);
}

static qd_status give_cobb_angle(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, spine_of(job)->cobb_angle, &out->array);
}

static qd_status give_score(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, spine_of(job)->score, &out->array);
}

static const qd_column columns[] = {{"x", 1},      {"y", 1},     {"width", 1},
                                    {"height", 1}, {"angle", 1}, {0}};

const qd_description qd_vertebrae_description = {
    .method = {.name = "vertebrae",
               .group = "Filters and features",
               .summary = "Find the vertebrae in a front X-ray of a spine",
               .usage = "XRAY -o vertebrae.csv [flags]",
               .notes = "This is not a medical device. It was not tested on side views.\n\n"
                        "Examples:\n"
                        "  quadrille vertebrae xray.png -o vertebrae.csv --draw drawn.png\n"
                        "  quadrille vertebrae xray.png -o vertebrae.csv --json\n"},
    .table = {declared, QD_COUNT(declared), sizeof(qd_vertebrae_params)},
    .inputs = {{{"image", QD_KIND_PICTURE, .help = "the X-ray, with the head at the top"}}},
    .outputs = {{{"boxes", QD_KIND_TABLE, "output",
                  "each one's centre, size and clockwise tilt in degrees, from the top",
                  .columns = columns},
                 list_vertebrae},
                {{"drawn", QD_KIND_PICTURE, "draw",
                  "the picture with a box round each; blue for the two of Cobb's angle"},
                 draw_vertebrae},
                {{"vertebrae", QD_KIND_COUNT, .help = "how many there are"}, give_count},
                {{"cobb_angle", QD_KIND_MEASURE,
                  .help = "the largest angle between two of them, in degrees; 0 if there are none"},
                 give_cobb_angle},
                {{"score", QD_KIND_MEASURE, .help = "how clear the best chain of discs is"},
                 give_score}},
    .feed = feed,
    .clear = clear,
    .keeps_input = true,
    .finds_steps = true,
    QD_JOB_STRUCT(vertebrae_job),
};

void qd_vertebrae_defaults(qd_vertebrae_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_vertebrae_description.table, params, size, preset);
}

qd_status qd_vertebrae(qd_context *context, const qd_image *xray, const qd_vertebrae_params *params,
                       qd_spine *spine)
{
    if (!spine)
        return qd_null_result(context);
    *spine = (qd_spine){0};
    qd_job *job;
    QD_TRY(qd_job_once(context, &qd_vertebrae_description, params, &(qd_input){"image", xray}, 1,
                       &job));
    *spine = *spine_of(job);
    *spine_of(job) = (qd_spine){0};
    qd_job_destroy(job);
    return QD_OK;
}
