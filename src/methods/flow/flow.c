/* Dense optical flow as a job, and its description. solvers/variational/ has the default algorithm,
 * and solvers/pyramid/ the paper's. */

#include "engine/job.h"
#include "methods/flow/colours.h"
#include "methods/flow/occlusion.h"
#include "solvers/variational/variational.h"

#define FIELD(name) offsetof(qd_flow_params, name)

#define SMOOTHNESS 1
#define SIGMA 2.5
#define DAMPING 0.2

// clang-format off
static const qd_param declared[] = {
    {"method", FIELD(method), QD_PARAM_CHOICE, QD_FLOW_AUTO, QD_FLOW_LUCAS_KANADE,
     .choices = "auto|variational|lucas-kanade",
     .help = "auto is variational, unless sigma or damping is changed"},
    {"smoothness", FIELD(smoothness), QD_PARAM_REAL, SMOOTHNESS, SMOOTHNESS, 0.05, 100,
     .help = "variational: the price of a change in the flow; more stands more noise"},
    {"sigma", FIELD(sigma), QD_PARAM_REAL, SIGMA, SIGMA, 0.5, 20,
     .help = "lucas-kanade: standard deviation, in pixels, of the window of the fit"},
    {"damping", FIELD(damping), QD_PARAM_REAL, DAMPING, DAMPING, 0.01, 1000,
     .help = "lucas-kanade: pull toward the neighbours' flow, where there is little texture"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 4, 4, 1, 30,
     .help = "iterations at each level of the pyramid"},
    {"full-speed", FIELD(full_speed), QD_PARAM_REAL, 0, 0, 0, QD_MAX_SIDE,
     .help = "pixels a frame at which the picture's colours saturate; 0 for the fastest so far"},
};
// clang-format on

enum { FIELD_OUTPUT, COLOURS_OUTPUT, OCCLUSION_OUTPUT };

typedef struct flow_job {
    qd_job job;
    qd_flow_params params;
    qd_variational variational;
    qd_pair frames; /* for Lucas-Kanade */
    qd_frame flow;
    qd_frame full_speed; /* of the colours: one value */
} flow_job;

static bool is_variational(const qd_flow_params *params)
{
    return params->method == QD_FLOW_AUTO ? params->sigma == SIGMA && params->damping == DAMPING
                                          : params->method == QD_FLOW_VARIATIONAL;
}

static void mention_unused(const flow_job *self)
{
    const qd_flow_params *params = &self->params;
    if (is_variational(params) && (params->sigma != SIGMA || params->damping != DAMPING))
        qd_notice(self->job.context, "the variational method does not use sigma or damping");
    if (!is_variational(params) && params->smoothness != SMOOTHNESS)
        qd_notice(self->job.context, "this is Lucas-Kanade, which does not use smoothness");
}

static bool solve(flow_job *self, const qd_frame *frame)
{
    const qd_flow_params *params = &self->params;
    if (!is_variational(params))
        return qd_pair_advance(&self->frames, self->job.gl, frame, QD_MAX_PIXELS) &&
               qd_pair_flow(&self->frames, params, &self->flow);
    return qd_variational_advance(&self->variational, self->job.gl, frame) &&
           qd_variational_solve(&self->variational, params->smoothness, params->iterations) &&
           qd_variational_field(&self->variational, QD_FORWARD, &self->flow);
}

static qd_status find_flow(flow_job *self, const qd_frame *frame)
{
    qd_job *job = &self->job;
    qd_frame field = qd_frame_view(frame);
    if (job->role != QD_ROLE_FINISH)
        return qd_job_done(job, solve(self, frame));
    field.image.data = job->gl ? NULL : field.image.data;
    return qd_frame_take(job->context, &self->flow, &field);
}

/* The colours' scale rises here, at each frame, so that it does not depend on who looks. */
static qd_status feed(qd_job *job, const qd_value *inputs)
{
    flow_job *self = (flow_job *)job;
    QD_TRY(find_flow(self, &inputs->frame));
    if (job->feeds == 0) {
        mention_unused(self);
        QD_TRY(qd_job_done(job, qd_frame_zeros(&self->full_speed, job->gl, 1, 1, 1)));
        qd_frame_set(&self->full_speed, QD_FLOATS((float)self->params.full_speed));
    }
    if (self->params.full_speed == 0 && job->role != QD_ROLE_SHARE)
        qd_raise_full_speed(&self->flow, &self->full_speed);
    return QD_OK;
}

static void clear(qd_job *job)
{
    flow_job *self = (flow_job *)job;
    qd_variational_free(&self->variational);
    qd_pair_free(&self->frames);
    qd_frame_clear(&self->flow);
    qd_frame_clear(&self->full_speed);
}

static qd_status lend_field(qd_job *job, qd_value *out)
{
    out->frame = qd_frame_view(&((flow_job *)job)->flow);
    return QD_OK;
}

static qd_status paint(qd_job *job, qd_value *out)
{
    const flow_job *self = (flow_job *)job;
    if (!qd_frame_reserve(&out->frame, job->gl, (qd_image){job->width, job->height, 3, QD_U8}))
        return qd_out_of_memory(job->context);
    qd_paint_flow(&self->flow, &self->full_speed, &out->frame);
    return QD_OK;
}

static bool find_flow_back(const flow_job *self, qd_frame *back)
{
    const qd_pair reversed = {self->frames.after, self->frames.before};
    if (is_variational(&self->params))
        return qd_variational_field(&self->variational, QD_BACKWARD, back);
    return qd_pair_flow(self->job.feeds > 1 ? &reversed : &self->frames, &self->params, back);
}

static qd_status mark_occlusion(qd_job *job, qd_value *out)
{
    const flow_job *self = (flow_job *)job;
    qd_frame back = {0};
    const bool done =
        find_flow_back(self, &back) &&
        qd_frame_reserve(&out->frame, job->gl, (qd_image){job->width, job->height, 1, QD_U8});
    if (done)
        qd_mark_occlusion(&self->flow, &back, &out->frame);
    qd_frame_clear(&back);
    return qd_job_done(job, done);
}

static int reach(const void *params, const qd_value *inputs)
{
    (void)params;
    (void)inputs;
    return QD_WHOLE_FRAMES;
}

const qd_description qd_flow_description = {
    .method = {.name = "flow",
               .group = "Motion",
               .summary = "Find how each pixel moves from one frame to the next",
               .usage = "A B -o flow.flo|flow.png, or VIDEO -o out.mp4 [flags]",
               .notes = "Examples:\n"
                        "  quadrille flow first.png second.png -o flow.flo --draw flow.png\n"
                        "  quadrille flow first.png second.png --occlusion hidden.png\n"
                        "  quadrille flow clip.mp4 -o flow.mp4 --full-speed 10\n",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_flow_params)},
    .inputs = {{{"frame", QD_KIND_PICTURE, .help = "the next frame"}}},
    .outputs = {[FIELD_OUTPUT] = {{"field", QD_KIND_FIELD, "output",
                                   "the flow: how far right and down each pixel moves"},
                                  lend_field},
                [COLOURS_OUTPUT] = {{"drawn", QD_KIND_PICTURE, "draw",
                                     "the flow in colours: hue for direction, and white for rest",
                                     .is_map = 1},
                                    paint},
                [OCCLUSION_OUTPUT] =
                    {{"occlusion", QD_KIND_LABELS, "occlusion",
                      "white where the next frame hides a pixel, or its flow is in doubt"},
                     mark_occlusion,
                     .is_timed = true}},
    .feed = feed,
    .clear = clear,
    .sharing = {reach, FIELD_OUTPUT, .has_last_step = true},
    QD_JOB_STRUCT(flow_job),
};

void qd_flow_defaults(qd_flow_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_flow_description.table, params, size, preset);
}

qd_status qd_flow_create(qd_context *context, const qd_flow_params *params, qd_job **job)
{
    /* A struct that ends before `method` is from a program that knew only Lucas-Kanade. */
    qd_flow_params whole;
    qd_flow_defaults(&whole, sizeof whole, params ? QD_PRESET_PAPER : QD_PRESET_BEST);
    if (job)
        *job = NULL;
    if (context)
        QD_TRY(qd_params_overlay(context, params, &whole, sizeof whole));
    return qd_job_new(context, &qd_flow_description, &whole, job);
}

qd_status qd_flow_field(qd_job *job, qd_image *field)
{
    return qd_job_image(job, &qd_flow_description, FIELD_OUTPUT, field);
}

qd_status qd_flow_occlusion(qd_job *job, qd_image *mask)
{
    return qd_job_image(job, &qd_flow_description, OCCLUSION_OUTPUT, mask);
}
