/* Dense optical flow as a job, and its description. solvers/pyramid/ has the algorithm. */

#include "engine/job.h"
#include "methods/flow/colours.h"
#include "solvers/pyramid/pyramid.h"

#define FIELD(name) offsetof(qd_flow_params, name)

// clang-format off
static const qd_param declared[] = {
    {"sigma", FIELD(sigma), QD_PARAM_REAL, 2.5, 2.5, 0.5, 20,
     .help = "standard deviation, in pixels, of the window of the fit; more stands more noise"},
    {"damping", FIELD(damping), QD_PARAM_REAL, 0.2, 0.2, 0.01, 1000,
     .help = "pull toward the neighbours' flow, where there is little texture"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 4, 4, 1, 30,
     .help = "iterations at each level of the pyramid"},
    {"full-speed", FIELD(full_speed), QD_PARAM_REAL, 0, 0, 0, QD_MAX_SIDE,
     .help = "pixels a frame at which the picture's colours saturate; 0 for the fastest so far"},
};
// clang-format on

enum { FIELD_OUTPUT };

typedef struct flow_job {
    qd_job job;
    qd_flow_params params;
    qd_pair frames;
    qd_frame flow;
    qd_frame full_speed; /* of the colours: one value */
} flow_job;

static qd_status find_flow(flow_job *self, const qd_frame *frame)
{
    qd_job *job = &self->job;
    qd_frame field = qd_frame_view(frame);
    if (job->role != QD_ROLE_FINISH)
        return qd_job_done(job, qd_pair_advance(&self->frames, job->gl, frame, QD_MAX_PIXELS) &&
                                    qd_pair_flow(&self->frames, &self->params, &self->flow));
    field.image.data = job->gl ? NULL : field.image.data;
    return qd_frame_take(job->context, &self->flow, &field);
}

/* The colours' scale rises here, at each frame, so that it does not depend on who looks. */
static qd_status feed(qd_job *job, const qd_value *inputs)
{
    flow_job *self = (flow_job *)job;
    QD_TRY(find_flow(self, &inputs->frame));
    if (job->feeds == 0) {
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
                        "  quadrille flow clip.mp4 -o flow.mp4 --full-speed 10\n",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_flow_params)},
    .inputs = {{{"frame", QD_KIND_PICTURE, .help = "the next frame"}}},
    .outputs = {[FIELD_OUTPUT] = {{"field", QD_KIND_FIELD, "output",
                                   "the flow: how far right and down each pixel moves"},
                                  lend_field},
                {{"colours", QD_KIND_PICTURE, "draw",
                  "the flow in colours: hue for direction, and white for rest", .is_map = 1},
                 paint}},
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
    return qd_job_new(context, &qd_flow_description, params, job);
}

qd_status qd_flow_field(qd_job *job, qd_image *field)
{
    return qd_job_image(job, &qd_flow_description, FIELD_OUTPUT, field);
}
