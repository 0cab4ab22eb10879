/* The Fourier transform of each colour channel of a picture, and its description.
 *
 * A channel's mean is taken out before the transform and put back after it, so that the rounding
 * errors follow the picture's contrast and not its offset. The magnitude is drawn as
 * log(1 + |F| / level), with the largest as white and frequency 0 in the middle. */
#include "methods/spectrum/spectrum.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/memory.h"
#include "engine/job.h"

enum { TRANSFORM, MAGNITUDE };

typedef struct spectrum_job {
    qd_job job;
    struct {
        size_t size;
    } params;
    qd_spectrum_state state;
    bool had_nodata;
} spectrum_job;

static const qd_spectrum_steps *steps_of(const qd_job *job)
{
    return job->gl ? &qd_spectrum_gl : &qd_spectrum_cpu;
}

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    spectrum_job *self = (spectrum_job *)job;
    qd_spectrum_state *state = &self->state;
    const qd_frame *picture = &inputs->frame;
    const double span = (double)picture->levels.white - picture->levels.black;
    *state = (qd_spectrum_state){job->width, job->height, qd_colour_channels(&picture->image),
                                 (float)(span * qd_full_scale(picture->image.sample) / 255)};
    /* No-data has no place among the frequencies, so the engine must not put it back. */
    self->had_nodata = job->nodata.mask.image.width > 0;
    qd_frame_clear(&job->nodata.mask);
    return qd_job_done(job, qd_fft_create(&state->across, job->gl, job->width, 1) &&
                                qd_fft_create(&state->down, job->gl, job->height, 1) &&
                                steps_of(job)->transform(state, picture));
}

static void clear(qd_job *job)
{
    qd_spectrum_state *state = &((spectrum_job *)job)->state;
    qd_fft_free(&state->across);
    qd_fft_free(&state->down);
    free(state->values);
    for (int i = 0; job->gl && i < QD_COUNT(state->planes); i++)
        qd_gl_release(job->gl, state->planes[i]);
}

static void review(qd_job *job)
{
    if (((spectrum_job *)job)->had_nodata)
        qd_notice(job->context, "pixels with no data were filled in from those round them");
}

static qd_status copy_transform(qd_job *job, qd_value *out)
{
    const qd_spectrum_state *state = &((spectrum_job *)job)->state;
    const size_t pixels = (size_t)state->width * (size_t)state->height;
    QD_TRY(qd_array_adopt(
        job->context, qd_large_array(pixels * (size_t)state->channels, sizeof(qd_complex)), QD_F32,
        3, QD_SHAPE(state->height, state->width, 2 * state->channels), &out->array));
    return qd_job_done(job, steps_of(job)->read(state, out->array.data));
}

static qd_status paint(qd_job *job, qd_value *out)
{
    if (!qd_frame_reserve(&out->frame, job->gl, (qd_image){job->width, job->height, 1, QD_U8}))
        return qd_out_of_memory(job->context);
    steps_of(job)->paint(&((spectrum_job *)job)->state, &out->frame);
    return QD_OK;
}

const qd_description qd_spectrum_description = {
    .method = {.name = "spectrum",
               .group = "Filters and features",
               .summary = "Take the Fourier transform of a picture of any size",
               .usage = "IMAGE -o magnitude.png|complex.npy [flags]",
               .notes = "An .npy holds complex64, as numpy.fft.fft2(image, axes=(0, 1)) gives it.\n"
                        "Any other name gets the centred log magnitude.\n\n"
                        "Examples:\n"
                        "  quadrille spectrum photo.jpg -o magnitude.png\n"
                        "  quadrille spectrum scan.tif -o complex.npy --draw magnitude.png\n",
               .feeding = QD_FEEDING_FRAMES},
    .table = {.size = sizeof(size_t)},
    .inputs = {{{"image", QD_KIND_PICTURE, .help = "the picture"}}},
    .outputs = {[TRANSFORM] = {{"transform", QD_KIND_BANDS, "output",
                                "the transform of each colour channel, with frequency 0 first",
                                .is_complex = 1},
                               copy_transform},
                [MAGNITUDE] = {{"magnitude", QD_KIND_PICTURE, "draw",
                                "the log magnitude in 8-bit grey, with frequency 0 in the middle",
                                .is_map = 1},
                               paint,
                               .is_timed = true}},
    .feed = feed,
    .clear = clear,
    .review = review,
    QD_JOB_STRUCT(spectrum_job),
};

qd_status qd_spectrum(qd_context *context, const qd_image *image, qd_array *transform,
                      qd_image *magnitude)
{
    if (!transform && !magnitude)
        return qd_null_result(context);
    qd_job *job = NULL;
    qd_array taken = {0};
    qd_status status =
        qd_job_once(context, &qd_spectrum_description, NULL, &(qd_input){"image", image}, 1, &job);
    if (status == QD_OK && transform)
        status = qd_job_array(job, NULL, TRANSFORM, &taken);
    status = qd_job_complete(job, status, NULL, NULL, NULL, magnitude);
    if (status != QD_OK)
        qd_array_free(&taken);
    if (transform)
        *transform = taken;
    return status;
}
