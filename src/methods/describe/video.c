/* A video's descriptor: its colours, edges and motion, averaged over its frames.
 *
 * All are taken from thumbnails, so that a copy of another size or quality looks the same. For the
 * same reason BIC's logarithms are not rounded here.
 */
#include <math.h>
#include <string.h>

#include "core/image.h"
#include "engine/job.h"
#include "methods/describe/bic.h"
#include "solvers/colour/colour.h"

enum { ACROSS = 4, DOWN = 3, SIDE = 24, WIDTH = ACROSS * SIDE, HEIGHT = DOWN * SIDE };
enum { EDGES, MOTION, VALUES = ACROSS * DOWN * 4 };

static const float NOISE = 3;

_Static_assert(QD_BIC_BINS + 2 * VALUES == QD_DESCRIPTOR_LENGTH, "the parts fill a descriptor");

typedef struct video_job {
    qd_job job;
    size_t params; /* it has none but their size */
    qd_frame before, after;
    int64_t counts[QD_BIC_BINS];
    double sums[2][VALUES];
} video_job;

static void measure_on_gl(const qd_frame *before, const qd_frame *after, float found[2][VALUES])
{
    qd_gl *gl = after->gl;
    qd_texture *regions = qd_gl_texture(gl, QD_RGBA32F, ACROSS, DOWN, 2);
    qd_gl_run(gl, &(qd_pass){.shader = "describe/activity.frag",
                             .inputs = {{"before", before->texture}, {"after", after->texture}},
                             .uniforms = {{"region", QD_INTS(SIDE, SIDE)}, {"noise", &NOISE}},
                             .target = regions});
    qd_gl_read(gl, regions, EDGES, found[EDGES], 0);
    qd_gl_read(gl, regions, MOTION, found[MOTION], 0);
    qd_gl_release(gl, regions);
}

static float luma_at(const qd_frame *plane, int x, int y)
{
    const float *pixel = qd_frame_near(plane, x, y);
    return (float)qd_luma(pixel[0], pixel[1], pixel[2]);
}

/* As activity.frag. */
static void measure_on_cpu(const qd_frame *before, const qd_frame *after, float found[2][VALUES])
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const float dx = luma_at(after, x + 1, y) - luma_at(after, x - 1, y);
            const float dy = luma_at(after, x, y + 1) - luma_at(after, x, y - 1);
            const float fall = luma_at(before, x, y) - luma_at(after, x, y);
            const float push =
                (fall - (float)qd_clamp(fall, -NOISE, NOISE)) / (sqrtf(dx * dx + dy * dy) + NOISE);
            const float slopes[] = {dx, dy, 0.7071F * (dx + dy), 0.7071F * (dx - dy)};
            const float pushes[] = {push * dx, push * dy, -push * dx, -push * dy};
            const int first = 4 * (y / SIDE * ACROSS + x / SIDE);
            for (int d = 0; d < 4; d++) {
                found[EDGES][first + d] += fabsf(slopes[d]);
                found[MOTION][first + d] += pushes[d] > 0 ? pushes[d] : 0;
            }
        }
    }
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    video_job *self = (video_job *)job;
    qd_gl *gl = job->gl;
    if (job->feeds == 0 && (!qd_frame_zeros(&self->before, gl, WIDTH, HEIGHT, 4) ||
                            !qd_frame_zeros(&self->after, gl, WIDTH, HEIGHT, 4)))
        return qd_out_of_memory(job->context);
    if (gl && qd_gl_status(gl) != QD_OK)
        return QD_OK;
    qd_frame_swap(&self->before, &self->after);
    qd_frame_thumbnail(&inputs->frame, &self->after);
    float found[2][VALUES] = {{0}};
    (gl ? measure_on_gl : measure_on_cpu)(job->feeds > 0 ? &self->before : &self->after,
                                          &self->after, found);
    for (int i = 0; i < 2 * VALUES; i++)
        self->sums[i / VALUES][i % VALUES] += found[i / VALUES][i % VALUES];
    self->after.levels = (qd_levels){0, 255};
    return qd_job_done(job, qd_bic_count(gl, &self->after, self->counts));
}

static void clear(qd_job *job)
{
    video_job *self = (video_job *)job;
    qd_frame_clear(&self->before);
    qd_frame_clear(&self->after);
}

static void summarise(const video_job *self, float *descriptor)
{
    const double pixels = (double)self->job.feeds * SIDE * SIDE; /* of a region */
    float *value = descriptor;
    for (int bin = 0; bin < QD_BIC_BINS; bin++)
        *value++ = (float)log2(1 + 2 * 255 * (double)self->counts[bin] / (pixels * ACROSS * DOWN));
    /* A copy is blurred all over, so edges count relative to their mean. The gains give each part
     * a say of the same order as the colours'. */
    double usual = pixels;
    for (int i = 0; i < VALUES; i++)
        usual += self->sums[EDGES][i] / VALUES;
    for (int i = 0; i < VALUES; i++)
        *value++ = (float)(4 * sqrt(self->sums[EDGES][i] / usual));
    for (int i = 0; i < VALUES; i++)
        *value++ = (float)(4 * sqrt(self->sums[MOTION][i] / pixels));
}

static qd_status make_descriptor(qd_job *job, qd_value *out)
{
    float descriptor[QD_DESCRIPTOR_LENGTH];
    summarise((video_job *)job, descriptor);
    return qd_descriptor_array(job->context, descriptor, QD_DESCRIPTOR_LENGTH, &out->array);
}

const qd_description qd_describe_video_description = {
    .method = {"describe_video", "Retrieval", "Say what a video looks like, in numbers",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {.size = sizeof(size_t)},
    .inputs = {{{"frame", QD_KIND_PICTURE, .help = "the next frame"}}},
    .outputs = {{{"descriptor", QD_KIND_NUMBERS, .help = "224 values"}, make_descriptor}},
    .feed = feed,
    .clear = clear,
    .calibrated_as = "index",
    QD_JOB_STRUCT(video_job),
};

qd_status qd_describe_create(qd_context *context, qd_job **job)
{
    return qd_job_new(context, &qd_describe_video_description, NULL, job);
}

qd_status qd_describe_result(qd_job *job, float descriptor[QD_DESCRIPTOR_LENGTH])
{
    QD_TRY(qd_job_enter(job, &qd_describe_video_description, descriptor));
    summarise((video_job *)job, descriptor);
    return qd_job_leave(job, QD_OK);
}
