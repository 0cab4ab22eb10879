#include "schedule/trials.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"
#include "core/matrix.h"
#include "core/random.h"
#include "schedule/device.h"

enum { LEAST_SIDE = 96, MOST_SIDE = 3072, FRAMES = 3 };

typedef struct scene {
    qd_context *context;
    qd_image ground; /* a little larger than a frame, so that frames can move over it */
    int side;
    qd_image result;
} scene;

static qd_image frame_of(const scene *self, int number)
{
    return qd_image_part(&self->ground, number, 0, self->side, self->side);
}

/* Patches of colour under noise. */
static qd_status paint_scene(scene *self)
{
    QD_TRY(
        qd_image_create(self->context, self->side + FRAMES, self->side, 3, QD_U8, &self->ground));
#pragma omp parallel for
    for (int y = 0; y < self->side; y++) {
        uint8_t *row = qd_image_row(&self->ground, y);
        qd_random random = {(uint64_t)y};
        for (int i = 0; i < 3 * self->ground.width; i++)
            row[i] = (uint8_t)(20 + (i / 3 / 29 * (i % 3 + 1) + y / 23) % 5 * 45 +
                               (int)qd_random_below(&random, 24));
    }
    return QD_OK;
}

static qd_status segment(scene *self, const qd_image *image)
{
    return qd_segment(self->context, image, NULL, NULL, NULL, &self->result, NULL);
}

static qd_status colorize(scene *self, const qd_image *image)
{
    qd_image marks;
    QD_TRY(qd_image_create(self->context, self->side, self->side, 4, QD_U8, &marks));
    for (int y = 8; y < self->side; y += 32)
        for (int i = 0; i < 4 * self->side; i++)
            qd_image_set(&marks, i / 4, y, i % 4, i % 4 == 3 || i % 4 == y % 3 ? 255 : 0);
    const qd_status status =
        qd_colorize(self->context, image, &marks, NULL, NULL, NULL, &self->result);
    qd_image_free(&marks);
    return status;
}

static qd_status saliency(scene *self, const qd_image *image)
{
    return qd_saliency(self->context, image, NULL, NULL, NULL, &self->result, NULL);
}

static qd_status superpixels(scene *self, const qd_image *image)
{
    return qd_superpixels(self->context, image, NULL, NULL, NULL, &self->result, NULL);
}

static qd_status filter(scene *self, const qd_image *image)
{
    const qd_filter_params params = {sizeof params, .gaussian = 2};
    return qd_filter(self->context, image, &params, &self->result);
}

static qd_status edges(scene *self, const qd_image *image)
{
    return qd_edges(self->context, image, NULL, &self->result);
}

static qd_status corners(scene *self, const qd_image *image)
{
    qd_corner_list list;
    QD_TRY(qd_corners(self->context, image, NULL, &list));
    qd_corner_list_free(&list);
    return QD_OK;
}

static qd_status describe(scene *self, const qd_image *image)
{
    return qd_describe(self->context, image, (float[QD_DESCRIPTOR_LENGTH]){0});
}

/* A pair for each pixel. */
static qd_status rerank(scene *self, const qd_image *image)
{
    qd_matrix matrix;
    qd_ranks ranks;
    QD_TRY(qd_matrix_create(self->context, self->side, &matrix));
    for (int i = 0; i < self->side * self->side; i++)
        matrix.values[i] = ((const uint8_t *)image->data)[i];
    const qd_status status = qd_rerank(self->context, &matrix, NULL, NULL, NULL, &ranks, NULL);
    qd_matrix_free(&matrix);
    qd_ranks_free(&ranks);
    return status;
}

#define DEFAULT_JOB(name)                                    \
    static qd_status name(qd_context *context, qd_job **job) \
    {                                                        \
        return qd_##name##_create(context, NULL, job);       \
    }

DEFAULT_JOB(silhouette)
DEFAULT_JOB(flow)
DEFAULT_JOB(track)
DEFAULT_JOB(events)
DEFAULT_JOB(shots)

static const struct trial {
    const char *name;
    /* Either, for a picture: */
    qd_status (*run)(scene *self, const qd_image *image);
    /* or, for a video: */
    qd_status (*create)(qd_context *context, qd_job **job);
    qd_status (*feed)(qd_job *job, const qd_image *frame);
} trials[] = {
    {"segment", segment},
    {"colorize", colorize},
    {"saliency", saliency},
    {"superpixels", superpixels},
    {"filter", filter},
    {"edges", edges},
    {"corners", corners},
    {"silhouette", NULL, silhouette, qd_job_feed},
    {"flow", NULL, flow, qd_job_feed},
    {"track", NULL, track, qd_job_feed},
    {"events", NULL, events, qd_events_learn},
    {"shots", NULL, shots, qd_job_feed},
    {"index", describe},
    {"rerank", rerank},
};

int qd_trial_count(void)
{
    return QD_COUNT(trials);
}

const char *qd_trial_name(int trial)
{
    return trials[trial].name;
}

/* The best of several frames. A video's first has nothing to be compared with, and does not count.
 */
static qd_status time_frames(const struct trial *chosen, scene *self, double *best)
{
    qd_job *job = NULL;
    qd_status status = chosen->create ? chosen->create(self->context, &job) : QD_OK;
    *best = INFINITY;
    for (int n = job ? 0 : 1; status == QD_OK && n < FRAMES; n++) {
        const qd_image frame = frame_of(self, n);
        const double start = qd_compute_clock(self->context);
        status = job ? chosen->feed(job, &frame) : chosen->run(self, &frame);
        *best = n > 0 ? fmin(*best, qd_compute_clock(self->context) - start) : *best;
        qd_image_free(&self->result);
    }
    qd_job_destroy(job);
    return status;
}

qd_status qd_trial_time(qd_context *context, int trial, int side, double *seconds)
{
    scene self = {context, .side = side};
    QD_TRY(paint_scene(&self));
    const qd_status status = time_frames(&trials[trial], &self, seconds);
    qd_image_free(&self.ground);
    return status;
}

qd_status qd_trial_run(qd_context *context, int trial, double seconds, qd_pace *pace)
{
    double first;
    double last;
    int side = LEAST_SIDE;
    QD_TRY(qd_trial_time(context, trial, side, &first));
    QD_TRY(qd_trial_time(context, trial, side *= 2, &last));
    /* The next size takes four times as long, for each frame; or is more than the device holds. */
    for (double next; side < MOST_SIDE && 4 * FRAMES * last < seconds &&
                      qd_trial_time(context, trial, 2 * side, &next) == QD_OK;
         side *= 2)
        last = next;
    pace->slope = fmax(last - first, 0) / (side * side - LEAST_SIDE * LEAST_SIDE);
    pace->fixed = fmax(first - pace->slope * LEAST_SIDE * LEAST_SIDE, 0);
    return QD_OK;
}

qd_crossover qd_crossover_of(qd_pace gl, qd_pace cpu)
{
    const double saving = cpu.slope - gl.slope;
    const double from = (gl.fixed - cpu.fixed) / saving;
    if (!(saving > 0) || from > QD_MAX_PIXELS)
        return (qd_crossover){INFINITY, 0};
    return (qd_crossover){fmax(round(from), 0), saving};
}
