/* Unusual motion. Mahmoudi and Manneback name the application and leave its method open.
 *
 * The frame is divided into regions, and the dense flow gives each a speed in eight directions.
 * That is the median over five frames, which a glitched frame, with the two flows that it spoils,
 * cannot move. Learning keeps the greatest speed in each region and direction.
 *
 * A short clip does not show every way through every region. So what is normal in a region is what
 * it and its neighbours saw, or what any region saw in that direction, whichever is more; but the
 * second fades with the traffic that has gone through. A busy one-way lane then allows only its own
 * way.
 *
 * A region's surprise is its speed as a multiple of the normal one, and the frame's score the
 * greatest.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/simd.h"
#include "core/sketch.h"
#include "engine/job.h"
#include "methods/events/speeds.h"
#include "solvers/pyramid/pyramid.h"
#include "solvers/slic/cells.h"

#define FIELD(name) offsetof(qd_events_params, name)

// clang-format off
static const qd_param declared[] = {
    {"threshold", FIELD(threshold), QD_PARAM_REAL, 1.25, 1.25, 0, 1000,
     .help = "score above which a frame is an event; normal motion stays below about 1"},
    {"regions", FIELD(regions), QD_PARAM_INT, 150, 150, 4, 10000,
     .help = "about how many regions the frame is divided into"},
};
// clang-format on

enum { FRAME, NORMAL };
enum { DIRECTIONS = 8, HISTORY = 5, FLOW_PIXELS = 160000 };

/* A lane is half trusted once traffic has crossed it so many times its own width. */
static const float BUSY = 1.4F;
/* What is allowed beyond the normal speed: a factor, a share of the fastest of all, and pixels. */
static const float MARGIN = 1.2F, SLACK = 0.1F, NOISE = 0.2F;

typedef struct region {
    float recent[HISTORY][DIRECTIONS], speeds[DIRECTIONS], fastest[DIRECTIONS];
    float traffic; /* in the flow's pixels: how far all that moved through it went */
    float surprise;
    bool is_boxed;
} region;

typedef struct event_finder {
    qd_job job;
    qd_events_params params;
    qd_pair frames;
    qd_frame flow, speeds;
    qd_cells cells;
    region *regions;
    float (*read)[4];
    bool is_learning;
    int flows, frames_learnt; /* the first counts within this clip */
    qd_event latest;
} event_finder;

static void clear(qd_job *job)
{
    event_finder *self = (event_finder *)job;
    qd_pair_free(&self->frames);
    qd_frame_clear(&self->flow);
    qd_frame_clear(&self->speeds);
    free(self->regions);
    free(self->read);
}

static bool allocate(event_finder *self)
{
    self->cells = qd_cells_plan(self->job.width, self->job.height, self->params.regions, 0);
    self->regions = calloc((size_t)qd_cell_count(&self->cells), sizeof *self->regions);
    self->read = calloc((size_t)qd_cell_count(&self->cells), sizeof *self->read);
    return self->regions && self->read &&
           qd_frame_zeros(&self->speeds, self->job.gl, self->cells.columns, self->cells.rows, 4);
}

/* A clip begins at rest. */
static void start_clip(event_finder *self)
{
    qd_pair_free(&self->frames);
    self->is_learning = !self->is_learning;
    self->flows = 0;
    for (int r = 0; r < qd_cell_count(&self->cells); r++)
        memset(self->regions[r].recent, 0, sizeof self->regions[r].recent);
}

static float median_speed(const region *of, int d)
{
    const float(*v)[DIRECTIONS] = of->recent;
    return qd_median_of_five(v[0][d], v[1][d], v[2][d], v[3][d], v[4][d]);
}

static void measure(event_finder *self)
{
    const qd_pair *frames = &self->frames;
    const qd_frame *after = &frames->after.levels[frames->after.first];
    const qd_frame *before =
        frames->before.count ? &frames->before.levels[frames->after.first] : after;
    for (int half = 0; half < 2; half++) {
        qd_region_speeds(before, after, &self->flow, half ? -1 : 1, &self->speeds);
        qd_frame_get(&self->speeds, self->read[0]);
        for (int r = 0; r < qd_cell_count(&self->cells); r++) {
            region *own = &self->regions[r];
            for (int d = 4 * half; d < 4 * half + 4; d++) {
                own->recent[self->flows % HISTORY][d] = self->read[r][d % 4];
                own->speeds[d] = median_speed(own, d);
            }
        }
    }
    self->flows++;
}

static void learn(event_finder *self)
{
    for (region *own = self->regions; own < self->regions + qd_cell_count(&self->cells); own++) {
        float drift = 0;
        for (int d = 0; d < DIRECTIONS; d++) {
            own->fastest[d] = fmaxf(own->fastest[d], own->speeds[d]);
            drift = fmaxf(drift, own->speeds[d] - own->speeds[(d + DIRECTIONS / 2) % DIRECTIONS]);
        }
        own->traffic += drift;
    }
    self->frames_learnt++;
}

/* `anywhere` has each direction's fastest over all regions, and then the fastest of those. */
static float surprise_of(const event_finder *self, int r, const float anywhere[DIRECTIONS + 1])
{
    const region *own = &self->regions[r];
    const float passes = own->traffic * (float)self->cells.columns / (float)self->flow.image.width;
    const float doubt = 1 / (1 + powf(passes / BUSY, 2));
    const float slack = SLACK * anywhere[DIRECTIONS] + NOISE;
    float surprise = 0;
    for (int d = 0; d < DIRECTIONS; d++) {
        float normal = doubt * anywhere[d];
        for (int choice = 0; choice < QD_CHOICES; choice++)
            if (qd_chosen(&self->cells, r, choice) >= 0)
                normal =
                    fmaxf(normal, self->regions[qd_chosen(&self->cells, r, choice)].fastest[d]);
        surprise = fmaxf(surprise, own->speeds[d] / (MARGIN * normal + slack));
    }
    return surprise;
}

/* Grows from the most surprising region, through those that are nearly so. */
static qd_cell_bounds box_round(const event_finder *self, int peak)
{
    const int count = qd_cell_count(&self->cells);
    const double least = fmax(self->params.threshold, 0.6 * self->regions[peak].surprise);
    qd_cell_bounds box = qd_bounds_of(&self->cells, peak);
    for (int r = 0; r < count; r++)
        self->regions[r].is_boxed = r == peak;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < count * QD_CHOICES; i++) {
            const int next = self->regions[i / QD_CHOICES].is_boxed
                                 ? qd_chosen(&self->cells, i / QD_CHOICES, i % QD_CHOICES)
                                 : -1;
            if (next < 0 || self->regions[next].is_boxed || self->regions[next].surprise <= least)
                continue;
            const qd_cell_bounds added = qd_bounds_of(&self->cells, next);
            box =
                (qd_cell_bounds){qd_min(box.left, added.left), qd_min(box.top, added.top),
                                 qd_max(box.right, added.right), qd_max(box.bottom, added.bottom)};
            grew = self->regions[next].is_boxed = true;
        }
    }
    return box;
}

static void judge(event_finder *self)
{
    const int count = qd_cell_count(&self->cells);
    float anywhere[DIRECTIONS + 1] = {0};
    for (int i = 0; i < count * DIRECTIONS; i++) {
        const float fastest = self->regions[i / DIRECTIONS].fastest[i % DIRECTIONS];
        anywhere[i % DIRECTIONS] = fmaxf(anywhere[i % DIRECTIONS], fastest);
        anywhere[DIRECTIONS] = fmaxf(anywhere[DIRECTIONS], fastest);
    }
    int peak = 0;
    for (int r = 0; r < count; r++) {
        self->regions[r].surprise = surprise_of(self, r, anywhere);
        peak = self->regions[r].surprise > self->regions[peak].surprise ? r : peak;
    }
    const double score = self->regions[peak].surprise;
    const bool is_event = score > self->params.threshold;
    const qd_cell_bounds box = is_event ? box_round(self, peak) : (qd_cell_bounds){0};
    self->latest =
        (qd_event){score, is_event, box.left, box.top, box.right - box.left, box.bottom - box.top};
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    event_finder *self = (event_finder *)job;
    const bool learns = inputs[NORMAL].is_given;
    if (!learns && self->frames_learnt <= HISTORY)
        return qd_job_about_input(
            job, NORMAL,
            qd_fail(job->context, QD_ERROR_ARGUMENT,
                    "the normal clip must have at least %d frames, and has %d", HISTORY + 1,
                    self->frames_learnt));
    if (job->feeds == 0 && !allocate(self))
        return qd_out_of_memory(job->context);
    if (self->is_learning != learns)
        start_clip(self);
    qd_flow_params flow;
    qd_flow_defaults(&flow, sizeof flow, QD_PRESET_PAPER);
    if (!qd_pair_advance(&self->frames, job->gl, &inputs[learns ? NORMAL : FRAME].frame,
                         FLOW_PIXELS) ||
        !qd_pair_flow(&self->frames, &flow, &self->flow))
        return qd_out_of_memory(job->context);
    self->latest = (qd_event){0};
    measure(self);
    (learns ? learn : judge)(self);
    return QD_OK;
}

static qd_status draw_event(qd_job *job, qd_value *out)
{
    const qd_event *event = &((event_finder *)job)->latest;
    qd_sketch sketch;
    QD_TRY(qd_frame_download(job->context, &job->input));
    QD_TRY(qd_sketch_start(job->context, &job->input.image, &sketch));
    sketch.unit *= 2;
    const float xs[] = {(float)event->x, (float)(event->x + event->width - 1)};
    const float ys[] = {(float)event->y, (float)(event->y + event->height - 1)};
    for (int i = 0; event->is_event && i < 2; i++) {
        qd_sketch_line(&sketch, (qd_line){xs[0], ys[i], xs[1], ys[i], 1}, QD_RED);
        qd_sketch_line(&sketch, (qd_line){xs[i], ys[0], xs[i], ys[1], 1}, QD_RED);
    }
    out->frame.image = sketch.picture;
    return QD_OK;
}

static qd_status list_event(qd_job *job, qd_value *out)
{
    const qd_event *event = &((event_finder *)job)->latest;
    const double row[] = {event->score, event->is_event, event->x,
                          event->y,     event->width,    event->height};
    QD_TRY(qd_table_create(job->context, 1, QD_COUNT(row), &out->array));
    memcpy(out->array.data, row, sizeof row);
    return QD_OK;
}

static qd_status count_events(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, ((event_finder *)job)->latest.is_event, &out->array);
}

static const qd_column columns[] = {{"score", 4}, {"event"},  {"x"}, {"y"},
                                    {"width"},    {"height"}, {0}};

const qd_description qd_events_description = {
    .method =
        {.name = "events",
         .group = "Motion",
         .summary = "Find motion that is unusual for a scene",
         .usage = "VIDEO --normal VIDEO -o scores.csv [flags]",
         .notes =
             "Example:\n"
             "  quadrille events today.mp4 --normal quiet.mp4 -o scores.csv --draw boxed.mp4\n",
         .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_events_params)},
    .inputs = {[FRAME] = {{"frame", QD_KIND_PICTURE, .help = "the next frame"}},
               [NORMAL] = {{"normal", QD_KIND_PICTURE, "normal",
                            "a video of the same scene in which nothing is amiss", QD_BEFOREHAND}}},
    .outputs = {{{"scores", QD_KIND_TABLE, "output", "each frame's score and box",
                  .columns = columns, .is_per_frame = 1},
                 list_event},
                {{"drawn", QD_KIND_PICTURE, "draw", "the frames with the boxes"}, draw_event},
                {{"events", QD_KIND_COUNT, .help = "1 for an event", .is_per_frame = 1},
                 count_events}},
    .feed = feed,
    .clear = clear,
    .keeps_input = true,
    QD_JOB_STRUCT(event_finder),
};

void qd_events_defaults(qd_events_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_events_description.table, params, size, preset);
}

qd_status qd_events_create(qd_context *context, const qd_events_params *params, qd_job **job)
{
    return qd_job_new(context, &qd_events_description, params, job);
}

qd_status qd_events_learn(qd_job *job, const qd_image *frame)
{
    QD_TRY(qd_job_check(job, &qd_events_description, job));
    return qd_job_feed_inputs(job, &(qd_input){"normal", frame}, 1);
}

qd_status qd_events_latest(qd_job *job, const qd_event **event)
{
    QD_TRY(qd_job_enter(job, &qd_events_description, event));
    *event = &((event_finder *)job)->latest;
    return qd_job_leave(job, QD_OK);
}
