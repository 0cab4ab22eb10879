#include "methods/stereo/colours.h"

#include <math.h>
#include <stdlib.h>

/* The range is found from a grid of samples, as in glsl/stereo/extent.frag. */
enum { SIDE = 32, SAMPLES = SIDE * SIDE, OUTLIERS = 10, OFFSET = 32768 };

enum { STOPS = 7 };
static const float ramp[STOPS][3] = {{40, 20, 90},   {60, 110, 235}, {30, 205, 215}, {140, 245, 85},
                                     {250, 200, 55}, {240, 95, 20},  {140, 10, 5}};

static void paint_on_gl(const qd_frame *disparity, const qd_disparity_range *range,
                        const qd_frame *picture)
{
    qd_gl *gl = disparity->gl;
    qd_texture *extent = qd_gl_texture(gl, QD_RGBA32F, 1, 1, 0);
    if (range) {
        qd_gl_upload(gl, extent, 0,
                     QD_FLOATS((float)(OFFSET - range->first), (float)(OFFSET + range->last), 0, 0),
                     0);
    } else {
        qd_texture *offered = qd_gl_texture(gl, QD_RGBA32F, SIDE, SIDE, 1);
        qd_gl_run(gl, &(qd_pass){.shader = "stereo/extent.frag",
                                 .inputs = {{"disparity", disparity->texture}},
                                 .target = offered,
                                 .fetches = SAMPLES});
        qd_gl_reduce(gl, offered, QD_FLOATS(1, 1, 1, 1), extent, 0);
        qd_gl_release(gl, offered);
    }
    qd_gl_run(gl, &(qd_pass){.shader = "stereo/colours.frag",
                             .inputs = {{"disparity", disparity->texture}, {"extent", extent}},
                             .uniforms = {{"ramp", ramp}},
                             .target = picture->texture});
    qd_gl_release(gl, extent);
}

static int compare_floats(const void *one, const void *other)
{
    const float a = *(const float *)one;
    const float b = *(const float *)other;
    return (a > b) - (a < b);
}

static void find_extent(const qd_frame *disparity, float ends[2])
{
    float samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] =
            *qd_frame_near(disparity, (2 * (i % SIDE) + 1) * disparity->image.width / (2 * SIDE),
                           (2 * (i / SIDE) + 1) * disparity->image.height / (2 * SIDE));
    qsort(samples, SAMPLES, sizeof *samples, compare_floats);
    ends[0] = samples[OUTLIERS];
    ends[1] = samples[SAMPLES - 1 - OUTLIERS];
}

static void paint_on_cpu(const qd_frame *disparity, const qd_disparity_range *range,
                         const qd_frame *picture)
{
    float ends[2] = {range ? (float)range->first : 0, range ? (float)range->last : 0};
    if (!range)
        find_extent(disparity, ends);
    const double span = fmaxf(ends[1] - ends[0], 1);
#pragma omp parallel for
    for (int y = 0; y < picture->image.height; y++) {
        const float *row = qd_frame_row(disparity, y);
        uint8_t *rgb = qd_image_row(&picture->image, y);
        for (int x = 0; x < picture->image.width; x++) {
            const double place = (STOPS - 1) * qd_clamp((row[x] - ends[0]) / span, 0, 1);
            const int stop = qd_min((int)place, STOPS - 2);
            for (int c = 0; c < 3; c++)
                rgb[3 * x + c] = (uint8_t)(ramp[stop][c] + 0.5 +
                                           (place - stop) * (ramp[stop + 1][c] - ramp[stop][c]));
        }
    }
}

void qd_paint_disparity(const qd_frame *disparity, const qd_disparity_range *range,
                        const qd_frame *picture)
{
    (disparity->gl ? paint_on_gl : paint_on_cpu)(disparity, range, picture);
}
