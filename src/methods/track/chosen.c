/* Chosen points.
 *
 * Small errors from frame to frame add up, and a point that is no corner slides. So Lucas-Kanade
 * only predicts, and the place comes from fitting a template of the point's first frame, turned and
 * scaled (Shi and Tomasi 1994). A point on an edge or on plain ground goes by a coarser level of
 * the pyramid, whose template reaches some texture. The template is renewed only when the point's
 * look has changed.
 */
#include "methods/track/chosen.h"

#include <math.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/simd.h"

enum { LIST_WIDTH = 64, MOST_POINTS = 10000 };

/* Correlations with the template. A point that Lucas-Kanade could not follow back needs more. */
static const float RENEW_BELOW = 0.9F, DOUBTFUL_BELOW = 0.8F, LOST_BELOW = 0.5F;

static bool is_in_picture(const qd_job *job, double x, double y)
{
    return x >= -0.5 && y >= -0.5 && x <= job->width - 0.5 && y <= job->height - 0.5;
}

static qd_status read_point(qd_job *job, int id, const double *row, int columns,
                            qd_chosen_point *point)
{
    const double frame = columns > 2 ? row[2] : 0;
    if (!is_in_picture(job, row[0], row[1]))
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "point %d, at %g,%g, is outside the picture of %dx%d", id, row[0], row[1],
                       job->width, job->height);
    if (!(frame >= 0 && frame < 0x1p31 && frame == floor(frame)))
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "point %d's frame must be a whole number from 0, not %g", id, frame);
    *point = (qd_chosen_point){{(float)row[0], (float)row[1]}, .start = (int)frame};
    return QD_OK;
}

static bool allocate(qd_chosen *self, qd_gl *gl)
{
    const int width = qd_min(self->count, LIST_WIDTH);
    const int height = qd_divide_up(self->count, LIST_WIDTH);
    const size_t room = (size_t)width * (size_t)height;
    const int side = qd_tile_side(self->reach);
    self->points = calloc(room, sizeof *self->points);
    self->poses = calloc(room, sizeof *self->poses);
    bool done = self->points && self->poses &&
                qd_frame_zeros(&self->pose_list, gl, width, height, 4) &&
                qd_frame_zeros(&self->fit_list, gl, 2 * width, height, 4);
    for (int level = 0; done && level < QD_TEMPLATE_LEVELS; level++) {
        self->fits[level] = calloc(room, sizeof(qd_fit));
        done = self->fits[level] &&
               qd_frame_zeros(&self->templates[level], gl, side * width, side * height, 1);
    }
    return done;
}

qd_status qd_chosen_open(qd_chosen *self, qd_job *job, const qd_track_params *params,
                         const qd_array *given)
{
    const int64_t columns = given->dimensions > 0 ? given->shape[given->dimensions - 1] : 0;
    if (given->dimensions > 2 || columns < 2 || columns > 3)
        return qd_fail(job->context, QD_ERROR_ARGUMENT,
                       "the points must be rows of x and y, or of x, y and a frame");
    const int64_t count = (int64_t)qd_array_count(given) / columns;
    if (count > qd_min(params->count, MOST_POINTS))
        return qd_fail(job->context, QD_ERROR_ARGUMENT, "%lld points are chosen, and %s is %d",
                       (long long)count, params->count < MOST_POINTS ? "`count`" : "the most",
                       qd_min(params->count, MOST_POINTS));
    self->count = (int)count;
    self->reach = 3 * params->radius / 2;
    QD_TRY(qd_job_done(job, allocate(self, job->gl)));
    for (int id = 0; id < self->count; id++)
        QD_TRY(read_point(job, id, (const double *)given->data + id * columns, (int)columns,
                          &self->points[id]));
    return QD_OK;
}

void qd_chosen_free(qd_chosen *self)
{
    free(self->points);
    free(self->poses);
    qd_frame_clear(&self->pose_list);
    qd_frame_clear(&self->fit_list);
    for (int level = 0; level < QD_TEMPLATE_LEVELS; level++) {
        free(self->fits[level]);
        qd_frame_clear(&self->templates[level]);
    }
}

void qd_chosen_predict(qd_chosen *self, int id, const float place[2], bool leads_back)
{
    qd_chosen_point *point = &self->points[id];
    point->leads_back = leads_back;
    self->poses[id] = point->pose;
    self->poses[id].x = leads_back ? place[0] : point->pose.x + point->velocity[0];
    self->poses[id].y = leads_back ? place[1] : point->pose.y + point->velocity[1];
}

static int levels_of(const qd_pyramid *frame)
{
    return qd_min(frame->count, QD_TEMPLATE_LEVELS);
}

static void fit_templates(qd_chosen *self, const qd_pyramid *frame)
{
    unsigned wanted = 0;
    for (int id = 0; id < self->count; id++) {
        const qd_chosen_point *point = &self->points[id];
        if (point->is_followed)
            wanted |= point->level < 0 ? ~0U : 1U << point->level;
        else
            self->poses[id] = (qd_pose){0};
    }
    qd_frame_set(&self->pose_list, (const float *)self->poses);
    for (int level = 0; level < levels_of(frame); level++) {
        if (!(wanted >> level & 1))
            continue;
        (self->pose_list.gl ? qd_align_gl : qd_align_cpu)(&frame->levels[level], level, self->reach,
                                                          &self->pose_list, &self->templates[level],
                                                          &self->fit_list);
        qd_frame_get(&self->fit_list, (float *)self->fits[level]);
    }
}

/* The finest level with texture in every direction, or else the one that comes nearest. One frame
 * after the template, the residual is mostly noise, a quarter of which passes for texture. */
static int choose_level(const qd_chosen *self, int id, int levels)
{
    enum { MOST_NOISE = 10 };
    int best = 0;
    float most = 0;
    for (int level = 0; level < levels; level++) {
        const qd_fit *fit = &self->fits[level][id];
        const float clarity = fit->texture / (qd_least(fit->residual, MOST_NOISE) + 0.5F);
        if (clarity > 1)
            return level;
        if (clarity > most) {
            most = clarity;
            best = level;
        }
    }
    return best;
}

/* Returns why it is lost, or NULL. */
static const char *move_point(qd_chosen *self, const qd_job *job, int id, int levels)
{
    qd_chosen_point *point = &self->points[id];
    if (point->level < 0)
        point->level = choose_level(self, id, levels);
    const qd_fit *fit = &self->fits[point->level][id];
    const qd_pose pose = fit->pose;
    if (!is_in_picture(job, pose.x, pose.y))
        return "it left the picture";
    if (fit->correlation < (point->leads_back ? LOST_BELOW : DOUBTFUL_BELOW))
        return "it is hidden, or its look has changed";
    point->velocity[0] = pose.x - point->pose.x;
    point->velocity[1] = pose.y - point->pose.y;
    point->pose = pose;
    point->wants_template =
        fit->correlation < RENEW_BELOW || fabsf(logf(hypotf(pose.a, pose.b))) > 0.3F;
    return NULL;
}

static void capture_templates(qd_chosen *self, const qd_pyramid *frame)
{
    bool is_wanted = false;
    for (int id = 0; id < self->count; id++) {
        qd_chosen_point *point = &self->points[id];
        self->poses[id] = (qd_pose){0};
        if (!point->wants_template)
            continue;
        point->pose = self->poses[id] = (qd_pose){point->pose.x, point->pose.y, 1, 0};
        point->level = -1;
        point->wants_template = false;
        is_wanted = true;
    }
    if (!is_wanted)
        return;
    qd_frame_set(&self->pose_list, (const float *)self->poses);
    for (int level = 0; level < levels_of(frame); level++)
        (self->pose_list.gl ? qd_capture_gl : qd_capture_cpu)(
            &frame->levels[level], level, self->reach, &self->pose_list, &self->templates[level]);
}

void qd_chosen_advance(qd_chosen *self, qd_job *job, const qd_pyramid *frame, bool is_cut)
{
    if (!is_cut)
        fit_templates(self, frame);
    for (int id = 0; id < self->count; id++) {
        qd_chosen_point *point = &self->points[id];
        if (point->start == job->feeds) {
            point->is_followed = point->wants_template = true;
        } else if (point->is_followed) {
            const char *loss =
                is_cut ? "there is a cut or a flash" : move_point(self, job, id, levels_of(frame));
            const int age = job->feeds - point->start;
            point->is_followed = !loss;
            if (loss)
                qd_notice(job->context, "point %d is lost after %d frame%s: %s", id, age,
                          age > 1 ? "s" : "", loss);
        }
    }
    capture_templates(self, frame);
}
