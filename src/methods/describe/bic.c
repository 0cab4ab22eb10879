/* BIC: Stehling, Nascimento and Falcao, "A compact and efficient image retrieval approach based on
 * border/interior pixel classification", 2002.
 *
 * A pixel has one of 64 colours. It is interior if it has four neighbours of its own colour, and
 * border otherwise. The 128 counts are scaled to sum to 255, and taken as whole logarithms.
 */
#include "methods/describe/bic.h"

#include <stdlib.h>

#include "core/image.h"
#include "core/simd.h"
#include "engine/job.h"
#include "methods/describe/structure.h"

enum { COLOURS = 64, UNSEEN = 128 };

static bool count_on_gl(const qd_frame *frame, int64_t counts[QD_BIC_BINS])
{
    enum { TILE_WIDTH = 16, TILE_ROWS = 15 };
    qd_gl *gl = frame->gl;
    const int rows = qd_divide_up(frame->image.height, TILE_ROWS);
    const int columns = qd_divide_up(frame->image.width, TILE_WIDTH);
    uint32_t *found = calloc((size_t)rows * QD_BIC_BINS, sizeof *found);
    if (!found)
        return false;
    qd_texture *colours = qd_gl_texture(gl, QD_RGBA32UI, columns, frame->image.height, 0);
    qd_texture *tiles = qd_gl_texture(gl, QD_RGBA32UI, columns, rows, QD_BIC_BINS / 16);
    qd_texture *sums = qd_gl_texture(gl, QD_RGBA32UI, QD_BIC_BINS / 4, rows, 0);
    qd_gl_run(gl, &(qd_pass){
                      .shader = "describe/quantise.frag",
                      .inputs = {{"image", frame->texture}},
                      .uniforms = {{"channels", &frame->image.channels},
                                   {"levels", QD_FLOATS(frame->levels.black, frame->levels.white)}},
                      .target = colours});
    qd_gl_run(gl, &(qd_pass){.shader = "describe/bic.frag",
                             .inputs = {{"colours", colours}},
                             .target = tiles});
    qd_gl_run(gl, &(qd_pass){.shader = "describe/bic_rows.frag",
                             .inputs = {{"tiles", tiles}},
                             .target = sums});
    qd_gl_read(gl, sums, 0, found, 0);
    for (int i = 0; i < rows * QD_BIC_BINS; i++)
        counts[i % QD_BIC_BINS] += found[i];
    qd_gl_release(gl, colours);
    qd_gl_release(gl, tiles);
    qd_gl_release(gl, sums);
    free(found);
    return true;
}

static int two_bits(const qd_frame *frame, int x, int y, int channel)
{
    const qd_levels levels = frame->levels;
    const float value = (float)(qd_image_get(&frame->image, x, y, channel) / 255);
    return qd_min((int)(4 * qd_saturate((value - levels.black) / (levels.white - levels.black))),
                  3);
}

QD_VECTORISED static void quantise_row(const qd_frame *frame, int y, uint8_t *restrict colours)
{
    const qd_image *image = &frame->image;
    const int width = image->width;
    if (image->sample == QD_U8 && image->channels == 3) { /* nearly every photo */
        const uint8_t *row = qd_image_row(image, y);
        for (int x = 0; x < width; x++)
            colours[x] =
                (uint8_t)(row[3 * x] / 64 * 16 + row[3 * x + 1] / 64 * 4 + row[3 * x + 2] / 64);
        return;
    }
    for (int x = 0; x < width; x++) {
        const int red = two_bits(frame, x, y, 0);
        const int colour = image->channels < 3
                               ? 21 * red
                               : 16 * red + 4 * two_bits(frame, x, y, 1) + two_bits(frame, x, y, 2);
        colours[x] = (uint8_t)(qd_is_visible(image, x, y) ? colour : UNSEEN);
    }
}

/* Runs of one bin are common, and would wait on one counter; so there are several. */
static void count_row(const uint8_t *own, int width, int pitch, int64_t counts[QD_BIC_BINS])
{
    uint16_t tallies[4][UNSEEN + COLOURS + 1] = {{0}};
    for (int x = 0; x < width; x++) {
        const int differences = (own[x - 1] ^ own[x]) | (own[x + 1] ^ own[x]) |
                                (own[x - pitch] ^ own[x]) | (own[x + pitch] ^ own[x]);
        tallies[x % 4][own[x] + COLOURS * (differences != 0)]++;
    }
    for (int bin = 0; bin < QD_BIC_BINS; bin++)
        counts[bin] += tallies[0][bin] + tallies[1][bin] + tallies[2][bin] + tallies[3][bin];
}

static bool count_on_cpu(const qd_frame *frame, int64_t counts[QD_BIC_BINS])
{
    const int pitch = frame->image.width + 2;
    const size_t size = (size_t)pitch * ((size_t)frame->image.height + 2);
    uint8_t *framed = malloc(size);
    if (!framed)
        return false;
    uint8_t *colours = (uint8_t *)memset(framed, UNSEEN, size) + pitch + 1;
#pragma omp parallel for
    for (int y = 0; y < frame->image.height; y++)
        quantise_row(frame, y, colours + y * pitch);
#pragma omp parallel for reduction(+ : counts[:QD_BIC_BINS])
    for (int y = 0; y < frame->image.height; y++)
        count_row(colours + y * pitch, frame->image.width, pitch, counts);
    free(framed);
    return true;
}

bool qd_bic_count(const qd_gl *gl, const qd_frame *frame, int64_t counts[QD_BIC_BINS])
{
    return gl ? count_on_gl(frame, counts) : count_on_cpu(frame, counts);
}

typedef struct describe_params {
    size_t size;
    int structure;
} describe_params;

static const qd_param declared[] = {
    {"structure", offsetof(describe_params, structure), QD_PARAM_SWITCH,
     .help = "add 256 values for the layout of brightness, which a grey copy shares"}};

typedef struct bic_job {
    qd_job job;
    describe_params params;
    float descriptor[QD_STRUCTURED_LENGTH];
} bic_job;

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    float *descriptor = ((bic_job *)job)->descriptor;
    int64_t counts[QD_BIC_BINS] = {0};
    int64_t total = 0;
    QD_TRY(qd_job_done(job, qd_bic_count(job->gl, &inputs->frame, counts)));
    for (int bin = 0; bin < QD_BIC_BINS; bin++)
        total += counts[bin];
    for (int bin = 0; bin < QD_BIC_BINS; bin++) {
        int exponent = 0; /* in whole numbers, so that no rounding can move a step */
        while (total << exponent < 255 * counts[bin])
            exponent++;
        descriptor[bin] = (float)(counts[bin] > 0 ? exponent + 1 : 0);
    }
    return qd_job_done(
        job, !((bic_job *)job)->params.structure ||
                 qd_find_structure(job->gl, &inputs->frame, descriptor + QD_DESCRIPTOR_LENGTH));
}

qd_status qd_descriptor_array(qd_context *context, const float *descriptor, int length,
                              qd_array *array)
{
    const size_t size = (size_t)length * sizeof *descriptor;
    QD_TRY(qd_array_adopt(context, malloc(size), QD_F32, 1, QD_SHAPE(length), array));
    memcpy(array->data, descriptor, size);
    return QD_OK;
}

static int length_for(bool has_structure)
{
    return has_structure ? QD_STRUCTURED_LENGTH : QD_DESCRIPTOR_LENGTH;
}

static qd_status copy_descriptor(qd_job *job, qd_value *out)
{
    const bic_job *self = (bic_job *)job;
    return qd_descriptor_array(job->context, self->descriptor, length_for(self->params.structure),
                               &out->array);
}

const qd_description qd_describe_description = {
    .method = {"describe", "Retrieval", "Say what a photo looks like, in numbers"},
    .table = {declared, QD_COUNT(declared), sizeof(describe_params)},
    .inputs = {{{"image", QD_KIND_PICTURE, .help = "the picture"}}},
    .outputs = {{{"descriptor", QD_KIND_NUMBERS, .help = "224 values, or 480 with structure"},
                 copy_descriptor}},
    .feed = feed,
    .calibrated_as = "index",
    QD_JOB_STRUCT(bic_job),
};

static qd_status describe(qd_context *context, const qd_image *photo, bool has_structure,
                          float *descriptor)
{
    const size_t size = (size_t)length_for(has_structure) * sizeof *descriptor;
    if (!descriptor)
        return qd_null_result(context);
    memset(descriptor, 0, size);
    qd_job *job;
    QD_TRY(qd_job_once(context, &qd_describe_description,
                       &(describe_params){sizeof(describe_params), has_structure},
                       &(qd_input){"image", photo}, 1, &job));
    memcpy(descriptor, ((bic_job *)job)->descriptor, size);
    qd_job_destroy(job);
    return QD_OK;
}

qd_status qd_describe(qd_context *context, const qd_image *photo,
                      float descriptor[QD_DESCRIPTOR_LENGTH])
{
    return describe(context, photo, false, descriptor);
}

qd_status qd_describe_structure(qd_context *context, const qd_image *photo,
                                float descriptor[QD_STRUCTURED_LENGTH])
{
    return describe(context, photo, true, descriptor);
}
