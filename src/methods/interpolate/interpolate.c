/* A frame at any time between two.
 *
 * It takes the variational flow both ways. A pixel is visible in the other frame where the two
 * agree.
 *
 *     splat  each pixel's move to where it is at that time, as Niklaus and Liu do (CVPR 2020).
 *            What stays visible outweighs what it covers, and so does what moves faster.
 *     blend  Each flow gives a move for an output pixel: the one that it has where the splatted
 *            move starts or ends. Both frames are fetched along it. A frame counts for more if it
 *            is nearer in time, and for less if the other's pixel is one that it hides. Where the
 *            two moves differ, the one whose colours match counts for more.
 *
 * Across a cut nothing moves, and the result is the nearer frame.
 */
#include "core/numeric.h"
#include "engine/job.h"
#include "methods/interpolate/steps.h"
#include "solvers/scene_change/scene_change.h"

#define FIELD(name) offsetof(qd_interpolate_params, name)

// clang-format off
static const qd_param declared[] = {
    {"at", FIELD(at), QD_PARAM_REAL, 0.5, 0.5, 0, 1,
     .help = "the time between two pictures: 0 is the first, and 1 the second"},
    {"smoothness", FIELD(smoothness), QD_PARAM_REAL, 0.7, 0.7, 0.05, 100,
     .help = "the price of a change in the flow; more stands more noise"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 3, 3, 1, 30,
     .help = "of the flow, at each level of the pyramid"},
    {"ignore-cuts", FIELD(ignore_cuts), QD_PARAM_SWITCH,
     .help = "blend even frames that show different scenes"},
};
// clang-format on

typedef struct interpolator {
    qd_job job;
    qd_interpolate_params params;
    qd_variational motion;
    qd_scene_change scenes;
    qd_frame colours[2]; /* of the earlier frame and the later */
    qd_frame visible;
    qd_image shape;  /* that can hold either */
    qd_image latest; /* the later one's own */
    bool has_nodata[2], has_own_alpha[2];
    double at;
    bool is_cut;
    int cuts;
} interpolator;

static const qd_interpolate_steps *steps_for(const qd_job *job)
{
    return job->gl ? &qd_interpolate_gl_steps : &qd_interpolate_cpu_steps;
}

static qd_image shape_for_both(const qd_image *one, const qd_image *other)
{
    const int colours = qd_max(one->channels, other->channels) >= 3 ? 3 : 1;
    return (qd_image){one->width, one->height, colours + (qd_has_alpha(one) || qd_has_alpha(other)),
                      one->sample > other->sample ? one->sample : other->sample};
}

static bool find_motion(interpolator *self)
{
    const qd_job *job = &self->job;
    if (!qd_variational_solve(&self->motion, self->params.smoothness, self->params.iterations) ||
        !qd_frame_reserve(&self->visible, job->gl, (qd_image){job->width, job->height, 2, QD_F32}))
        return false;
    steps_for(job)->visible(&self->motion.flows, &self->visible);
    return true;
}

static bool take(interpolator *self, const qd_frame *frame)
{
    qd_job *job = &self->job;
    self->shape = shape_for_both(&frame->image, job->feeds > 0 ? &self->latest : &frame->image);
    self->latest = shape_for_both(&frame->image, &frame->image);
    self->at = self->params.at;
    self->has_nodata[job->feeds % 2] = job->nodata.mask.image.width > 0;
    self->has_own_alpha[job->feeds % 2] = job->nodata.had_alpha;
    qd_frame_swap(&self->colours[0], &self->colours[1]);
    if (!self->colours[1].image.width &&
        !qd_frame_reserve(&self->colours[1], job->gl,
                          (qd_image){job->width, job->height, 4, QD_F32}))
        return false;
    steps_for(job)->colours(frame, &self->colours[1]);
    self->colours[1].levels = frame->levels;
    if (!self->params.ignore_cuts &&
        !qd_scene_change_feed(&self->scenes, job->gl, frame, &self->is_cut))
        return false;
    self->cuts += self->is_cut;
    return qd_variational_advance(&self->motion, job->gl, frame) &&
           (self->is_cut || find_motion(self));
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    return qd_job_done(job, take((interpolator *)job, &inputs->frame));
}

static void clear(qd_job *job)
{
    interpolator *self = (interpolator *)job;
    qd_variational_free(&self->motion);
    qd_scene_change_free(&self->scenes);
    qd_frame_clear(&self->colours[0]);
    qd_frame_clear(&self->colours[1]);
    qd_frame_clear(&self->visible);
}

static void seek(qd_job *job, double at)
{
    ((interpolator *)job)->at = at;
}

static void review(qd_job *job)
{
    const interpolator *self = (interpolator *)job;
    if (job->feeds == 2 && self->is_cut)
        qd_notice(job->context,
                  "the two pictures show different scenes, so the result is the nearer "
                  "one; --ignore-cuts blends them");
}

static bool draw(const interpolator *self, const qd_frame *picture)
{
    const qd_job *job = &self->job;
    const qd_interpolate_steps *steps = steps_for(job);
    if (job->feeds < 2 || self->is_cut || self->at == 0 || self->at == 1) {
        steps->copy(&self->colours[job->feeds < 2 || self->at > 0.5], picture);
        return true;
    }
    const qd_between between = {self->colours, &self->motion.flows, &self->visible, (float)self->at,
                                picture->levels.white - picture->levels.black};
    qd_frame sums = {0};
    if (!qd_frame_zeros(&sums, job->gl, qd_divide_up(job->width, QD_SPLAT_STEP),
                        qd_divide_up(job->height, QD_SPLAT_STEP), 4))
        return false;
    steps->splat(&between, &sums);
    steps->blend(&between, &sums, picture);
    qd_frame_clear(&sums);
    return true;
}

static qd_status make_frame(qd_job *job, qd_value *out)
{
    const interpolator *self = (interpolator *)job;
    QD_TRY(qd_job_done(job, qd_frame_reserve(&out->frame, job->gl, self->shape)));
    out->frame.levels = self->colours[1].levels;
    QD_TRY(qd_job_done(job, draw(self, &out->frame)));
    /* No-data moves as transparency does, and stays that in a picture that has both. */
    qd_frame_clear(&job->nodata.mask);
    if ((self->has_nodata[0] || self->has_nodata[1]) && !self->has_own_alpha[0] &&
        !self->has_own_alpha[1])
        return qd_job_done(job, qd_nodata_follow(&job->nodata, &out->frame));
    return QD_OK;
}

static qd_status count_cuts(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, ((interpolator *)job)->cuts, &out->array);
}

const qd_description qd_interpolate_description = {
    .method = {.name = "interpolate",
               .group = "Motion",
               .summary = "Make frames between others: slow motion, or a higher rate",
               .usage = "A B -o between.png, or VIDEO -o slow.mp4 [flags]",
               .notes = "Examples:\n"
                        "  quadrille interpolate first.png second.png -o between.png --at 0.25\n"
                        "  quadrille interpolate clip.mp4 -o slow.mp4 --factor 4\n"
                        "  quadrille interpolate film.mp4 -o smooth.mp4 --rate 60\n",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_interpolate_params)},
    .inputs = {{{"frame", QD_KIND_PICTURE, .help = "the next frame"}}},
    .outputs = {{{"between", QD_KIND_PICTURE, "output", "the frame in between, or the new video"},
                 make_frame,
                 .is_timed = true},
                {{"cuts", QD_KIND_COUNT, .help = "how many were left unblended so far"},
                 count_cuts}},
    .feed = feed,
    .clear = clear,
    .review = review,
    .seek = seek,
    QD_JOB_STRUCT(interpolator),
};

void qd_interpolate_defaults(qd_interpolate_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_interpolate_description.table, params, size, preset);
}

qd_status qd_interpolate_create(qd_context *context, const qd_interpolate_params *params,
                                qd_job **job)
{
    return qd_job_new(context, &qd_interpolate_description, params, job);
}
