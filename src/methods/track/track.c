/* Tracking corners by pyramidal Lucas-Kanade, after J.-Y. Bouguet.
 *
 * Each point's window is matched from the coarsest level to the finest, and then back again from
 * where it landed. A point that does not return to its start is lost. New corners fill the gaps.
 * A cut loses them all. Chosen points take the place of the corners, and chosen.c has the rest.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"
#include "core/sketch.h"
#include "engine/job.h"
#include "methods/track/chosen.h"
#include "solvers/corner_search/corner_search.h"
#include "solvers/pyramid/pyramid.h"
#include "solvers/scene_change/scene_change.h"

#define FIELD(name) offsetof(qd_track_params, name)

// clang-format off
static const qd_param declared[] = {
    {"count", FIELD(count), QD_PARAM_INT, 1000, 1000, 1, 100000, .letter = 'n', .help = "most points"},
    {"quality", FIELD(quality), QD_PARAM_REAL, 0.01, 0.01, 0, 1,
     .help = "least strength of a new corner, as a share of the greatest"},
    {"spacing", FIELD(spacing), QD_PARAM_REAL, 7, 7, 1, QD_MAX_SIDE,
     .help = "least distance of a new corner from any other point, in pixels"},
    {"radius", FIELD(radius), QD_PARAM_INT, 7, 7, 2, QD_MAX_TRACK_RADIUS,
     .help = "radius of the window round a point"},
    {"iterations", FIELD(iterations), QD_PARAM_INT, 10, 10, 1, 50,
     .help = "most iterations at each level of the pyramid"},
    {"max-error", FIELD(max_error), QD_PARAM_REAL, 1, 1, 0, 1000,
     .help = "a point is lost if tracking it back misses its start by more pixels"},
};
// clang-format on

enum { FRAME, POINTS };
enum { LIST_WIDTH = 128, TRAIL = 10 };
enum { SEARCH_EVERY = 10 }; /* frames, for what has come into view; sooner if a tenth are lost */

/* Where a point has been, latest first. */
typedef struct trail {
    float places[TRAIL][2];
} trail;

typedef struct tracker {
    qd_job job;
    qd_track_params params;
    qd_pair frames;
    qd_scene_change scenes;
    qd_chosen chosen;
    qd_frame lists[2];
    float (*forward)[4], (*backward)[4]; /* as the lists hold them: x, y, u and v */
    qd_track_point *points;
    trail *trails;
    int count, count_at_search;
    int64_t begun;
} tracker;

static bool allocate(tracker *self)
{
    const int rows = qd_divide_up(self->params.count, LIST_WIDTH);
    const size_t room = (size_t)rows * LIST_WIDTH;
    self->forward = calloc(room, sizeof *self->forward);
    self->backward = calloc(room, sizeof *self->backward);
    self->points = calloc(room, sizeof *self->points);
    self->trails = calloc(room, sizeof *self->trails);
    return self->forward && self->backward && self->points && self->trails &&
           qd_frame_zeros(&self->lists[0], self->job.gl, LIST_WIDTH, rows, 4) &&
           qd_frame_zeros(&self->lists[1], self->job.gl, LIST_WIDTH, rows, 4);
}

static void clear(qd_job *job)
{
    tracker *self = (tracker *)job;
    qd_pair_free(&self->frames);
    qd_scene_change_free(&self->scenes);
    qd_chosen_free(&self->chosen);
    qd_frame_clear(&self->lists[0]);
    qd_frame_clear(&self->lists[1]);
    free(self->forward);
    free(self->backward);
    free(self->points);
    free(self->trails);
}

static void follow(tracker *self, const qd_pyramid *from, const qd_pyramid *to, float (*list)[4])
{
    qd_frame_set(&self->lists[0], list[0]);
    for (int level = from->count - 1; level >= 0; level--) {
        (self->job.gl ? qd_follow_gl : qd_follow_cpu)(&from->levels[level], &to->levels[level],
                                                      level, &self->params, self->count,
                                                      &self->lists[0], &self->lists[1]);
        qd_frame_swap(&self->lists[0], &self->lists[1]);
    }
    qd_frame_get(&self->lists[0], list[0]);
}

/* Nearer to the border, too little of its window has a say. */
static bool is_inside(const tracker *self, float x, float y)
{
    const float margin = (float)qd_blind_margin(&self->frames.after.levels[0]);
    return fminf(x, y) >= margin && x <= (float)(self->job.width - 1) - margin &&
           y <= (float)(self->job.height - 1) - margin;
}

static bool leads_back(const tracker *self, int index)
{
    const float *forward = self->forward[index];
    const float *backward = self->backward[index];
    return hypotf(forward[2] + backward[2], forward[3] + backward[3]) <= self->params.max_error;
}

static void follow_both_ways(tracker *self)
{
    for (int i = 0; i < self->count; i++)
        memcpy(self->forward[i], (float[4]){self->points[i].x, self->points[i].y},
               sizeof self->forward[i]);
    follow(self, &self->frames.before, &self->frames.after, self->forward);
    for (int i = 0; i < self->count; i++) {
        const float *went = self->forward[i];
        memcpy(self->backward[i], (float[4]){went[0] + went[2], went[1] + went[3]},
               sizeof self->backward[i]);
    }
    follow(self, &self->frames.after, &self->frames.before, self->backward);
}

/* Moves a point in the picture, and up the list. */
static void keep_point(tracker *self, int from, int to, float x, float y)
{
    self->points[to] = (qd_track_point){self->points[from].id, x, y};
    memmove(self->trails[to].places[1], self->trails[from].places[0],
            sizeof(trail) - sizeof(float[2]));
    memcpy(self->trails[to].places[0], (float[2]){x, y}, sizeof(float[2]));
}

/* The list stays in the order of the ids. */
static void add_point(tracker *self, qd_track_point point)
{
    int place = self->count++;
    for (; place > 0 && self->points[place - 1].id > point.id; place--) {
        self->points[place] = self->points[place - 1];
        self->trails[place] = self->trails[place - 1];
    }
    self->points[place] = point;
    for (int n = 0; n < TRAIL; n++)
        memcpy(self->trails[place].places[n], (float[2]){point.x, point.y}, sizeof(float[2]));
    self->begun++;
}

/* The points go first in the list, with no strength, so that the corners give way to them. */
static bool add_corners(tracker *self, const qd_frame *frame, qd_corner_search *search)
{
    qd_corner_list *list = &search->list;
    qd_corner *all = realloc(list->corners, (size_t)(self->count + list->count + 1) * sizeof *all);
    if (!all)
        return false;
    memmove(all + self->count, all, (size_t)list->count * sizeof *all);
    for (int i = 0; i < self->count; i++)
        all[i] = (qd_corner){self->points[i].x, self->points[i].y};
    *list = (qd_corner_list){list->count + self->count, all};
    if (!qd_space_corners(search, &frame->image))
        return false;
    for (int i = 0; i < list->count && self->count < self->params.count; i++)
        if (all[i].strength > 0 && is_inside(self, all[i].x, all[i].y))
            add_point(self, (qd_track_point){self->begun, all[i].x, all[i].y});
    self->count_at_search = self->count;
    return true;
}

static bool replenish(tracker *self, const qd_frame *frame)
{
    qd_corner_search search = {0};
    qd_corners_defaults(&search.params, sizeof search.params, QD_PRESET_BEST);
    search.params.quality = self->params.quality;
    search.params.spacing = self->params.spacing;
    search.params.count = 2 * self->params.count;
    const bool done =
        qd_find_corners(self->job.gl, frame, &search) && add_corners(self, frame, &search);
    qd_corner_list_free(&search.list);
    return done;
}

static bool track_corners(tracker *self, const qd_frame *frame)
{
    int kept = 0;
    for (int i = 0; i < self->count; i++) {
        const float *place = self->backward[i];
        if (is_inside(self, place[0], place[1]) && leads_back(self, i))
            keep_point(self, i, kept++, place[0], place[1]);
    }
    self->count = kept;
    const bool is_due =
        self->job.feeds % SEARCH_EVERY == 0 || 10 * self->count <= 9 * self->count_at_search;
    return !is_due || self->count == self->params.count || replenish(self, frame);
}

static void track_chosen(tracker *self, bool is_cut)
{
    const qd_chosen_point *chosen = self->chosen.points;
    for (int i = 0; i < self->count; i++)
        qd_chosen_predict(&self->chosen, (int)self->points[i].id, self->backward[i],
                          leads_back(self, i));
    qd_chosen_advance(&self->chosen, &self->job, &self->frames.after, is_cut);
    int kept = 0;
    for (int i = 0; i < self->count; i++) {
        const qd_chosen_point *point = &chosen[self->points[i].id];
        if (point->is_followed)
            keep_point(self, i, kept++, point->pose.x, point->pose.y);
    }
    self->count = kept;
    for (int id = 0; id < self->chosen.count; id++)
        if (chosen[id].start == self->job.feeds)
            add_point(self, (qd_track_point){id, chosen[id].pose.x, chosen[id].pose.y});
}

static qd_status take_points(tracker *self, const qd_array *given)
{
    qd_job *job = &self->job;
    return job->feeds == 0
               ? qd_chosen_open(&self->chosen, job, &self->params, given)
               : qd_fail(job->context, QD_ERROR_ARGUMENT,
                         "the points go with the first frame, even those that start later");
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    const qd_frame *frame = &inputs[FRAME].frame;
    tracker *self = (tracker *)job;
    if (inputs[POINTS].is_given)
        QD_TRY(qd_job_about_input(job, POINTS, take_points(self, &inputs[POINTS].array)));
    bool is_cut;
    if ((job->feeds == 0 && !allocate(self)) ||
        !qd_pair_advance(&self->frames, job->gl, frame, QD_MAX_PIXELS) ||
        !qd_scene_change_feed(&self->scenes, job->gl, frame, &is_cut))
        return qd_out_of_memory(job->context);
    if (is_cut)
        self->count = 0;
    if (self->count > 0)
        follow_both_ways(self);
    if (self->chosen.count == 0)
        return qd_job_done(job, track_corners(self, frame));
    track_chosen(self, is_cut);
    return QD_OK;
}

static void review(qd_job *job)
{
    const qd_chosen *chosen = &((tracker *)job)->chosen;
    for (int id = 0; id < chosen->count; id++)
        if (chosen->points[id].start >= job->feeds)
            qd_notice(job->context, "point %d has not started: its frame has not come", id);
}

static qd_line leg_of(const trail *path, int n)
{
    const float *to = path->places[n];
    const float *from = path->places[n + 1];
    return (qd_line){from[0], from[1], to[0], to[1], 1 - (float)n / TRAIL};
}

static qd_status draw_tracks(qd_job *job, qd_value *out)
{
    const tracker *self = (tracker *)job;
    qd_sketch sketch;
    QD_TRY(qd_frame_download(job->context, &job->input));
    QD_TRY(qd_sketch_start(job->context, &job->input.image, &sketch));
    for (int i = 0; i < self->count; i++)
        for (int n = 0; n + 1 < TRAIL; n++)
            qd_sketch_line(&sketch, leg_of(&self->trails[i], n), QD_YELLOW);
    for (int i = 0; i < self->count; i++)
        qd_sketch_ring(&sketch, self->points[i].x, self->points[i].y, 0, QD_RED);
    out->frame.image = sketch.picture;
    return QD_OK;
}

static qd_status list_points(qd_job *job, qd_value *out)
{
    const tracker *self = (tracker *)job;
    QD_TRY(qd_table_create(job->context, self->count, 3, &out->array));
    for (int i = 0; i < self->count; i++) {
        const qd_track_point point = self->points[i];
        memcpy((double *)out->array.data + 3 * i, (double[]){(double)point.id, point.x, point.y},
               sizeof(double[3]));
    }
    return QD_OK;
}

static qd_status count_tracks(qd_job *job, qd_value *out)
{
    return qd_scalar_create(job->context, (double)((tracker *)job)->begun, &out->array);
}

static const qd_column columns[] = {{"id"}, {"x", 2}, {"y", 2}, {0}};

const qd_description qd_track_description = {
    .method = {.name = "track",
               .group = "Motion",
               .summary = "Follow corners, or chosen points, through a video",
               .usage = "VIDEO -o tracks.csv [flags]",
               .notes =
                   "Examples:\n"
                   "  quadrille track clip.mp4 -o tracks.csv --draw tracks.mp4 -n 300\n"
                   "  quadrille track clip.mp4 -o tracks.csv --point 320,180 --point 95,40,120\n",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_track_params)},
    .inputs = {[FRAME] = {{"frame", QD_KIND_PICTURE, .help = "the next frame"}},
               [POINTS] = {{"points", QD_KIND_POINTS, "point",
                            "to follow in place of corners: x, y and perhaps the frame to start at",
                            QD_OPTIONAL}}},
    .outputs = {{{"points", QD_KIND_TABLE, "output", "each frame's points", .columns = columns,
                  .is_per_frame = 1},
                 list_points},
                {{"drawn", QD_KIND_PICTURE, "draw", "the frames with the points and their trails"},
                 draw_tracks},
                {{"tracks", QD_KIND_COUNT, .help = "how many have begun"}, count_tracks}},
    .feed = feed,
    .clear = clear,
    .review = review,
    .keeps_input = true,
    QD_JOB_STRUCT(tracker),
};

void qd_track_defaults(qd_track_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_track_description.table, params, size, preset);
}

qd_status qd_track_create(qd_context *context, const qd_track_params *params, qd_job **job)
{
    return qd_job_new(context, &qd_track_description, params, job);
}

qd_status qd_track_points(qd_job *job, const qd_track_point **points, int *count)
{
    QD_TRY(qd_job_check(job, &qd_track_description, count ? points : NULL));
    if (points && count) {
        *points = ((tracker *)job)->points;
        *count = ((tracker *)job)->count;
    }
    return QD_OK;
}
