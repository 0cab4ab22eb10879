/* Painting strokes, and running and checking a job with `recolor` or `flat`. */
#ifndef TESTS_COLORIZE_BRUSH_H
#define TESTS_COLORIZE_BRUSH_H

#include <GL/glew.h>
#include <math.h>
#include <stdlib.h>

#include "gl/gl.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

typedef struct pigment {
    double c[3];
} pigment;

static const pigment WHITE = {{255, 255, 255}}, BLACK = {{0, 0, 0}};

/* Lays that much paint over a pixel of an RGB or RGBA image. */
static inline void dab(const qd_image *image, int x, int y, pigment paint, double cover)
{
    const double under = qd_opacity(image, x, y) * (1 - cover);
    for (int c = 0; cover > 0 && c < image->channels; c++)
        qd_image_set(image, x, y, c,
                     c < 3 ? (cover * paint.c[c] + under * qd_image_get(image, x, y, c)) /
                                 (cover + under)
                           : 255 * (cover + under));
}

/* A level stroke, 7 pixels thick, with round ends and a rim that fades over two pixels. */
static inline void brush(const qd_image *image, int left, int right, int row, pigment paint)
{
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const double distance = hypot(y - row, x - qd_clamp(x, left, right));
            dab(image, x, y, paint, qd_clamp((4.4 - distance) / 2, 0, 1));
        }
    }
}

/* Frees the image. */
static inline qd_image through_jpeg(qd_image image)
{
    assert_ok(qd_image_save(context, "copy.jpg", &image));
    qd_image_free(&image);
    return load_image("copy.jpg");
}

static inline qd_colorize_params switched(bool recolor, bool flat)
{
    qd_colorize_params params;
    qd_colorize_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.recolor = recolor;
    params.flat = flat;
    return params;
}

static inline qd_job *solved_job(qd_context *on, const qd_image *image, const qd_image *marks,
                                 qd_colorize_params params)
{
    qd_job *job;
    assert_ok(qd_colorize_create(on, image, marks, &params, &job));
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_int_equal(qd_job_report(job)->stop, QD_STOP_CONVERGED);
    assert_int_equal(qd_job_report(job)->device == QD_DEVICE_CPU, !on->gl);
    return job;
}

static inline qd_image coloured(const qd_image *image, const qd_image *marks,
                                qd_colorize_params params)
{
    qd_image picture;
    qd_job *job = solved_job(context, image, marks, params);
    assert_ok(qd_job_picture(job, &picture));
    qd_job_destroy(job);
    return picture;
}

/* Starting the job ends in `status`, with a last message that has `words`, or with none if NULL.
 * Frees both images. */
static inline void check_message(qd_image image, qd_image marks, qd_colorize_params params,
                                 qd_status status, const char *words)
{
    char notice[256];
    qd_context *listener = listening_context(notice);
    qd_job *job = NULL;
    assert_int_equal(qd_colorize_create(listener, &image, &marks, &params, &job), status);
    if (words)
        assert_contains(status == QD_OK ? notice : qd_context_error(listener), words);
    else
        assert_string_equal(notice, "");
    qd_job_destroy(job);
    qd_context_destroy(listener);
    qd_image_free(&image);
    qd_image_free(&marks);
}

static inline qd_image sheet(int width, int height, pigment colour)
{
    const qd_image image = blank_image(width, height, 3, QD_U8);
    for (int at = 0; at < width * height; at++)
        dab(&image, at % width, at / width, colour, 1);
    return image;
}

/* Rounds the channels to 6, 7 and 6 values. */
static inline qd_image through_palette(qd_image image)
{
    for (int at = 0; at < image.width * image.height; at++) {
        for (int c = 0; c < 3; c++) {
            const double step = c == 1 ? 42.5 : 51;
            const double value = qd_image_get(&image, at % image.width, at / image.width, c);
            qd_image_set(&image, at % image.width, at / image.width, c, step * round(value / step));
        }
    }
    return image;
}

static inline void assert_same_pixel(const qd_image *one, const qd_image *other, int x, int y)
{
    for (int c = 0; c < one->channels; c++)
        if (qd_stored_sample(one, x, y, c) != qd_stored_sample(other, x, y, c))
            fail_msg("(%d, %d) has changed", x, y);
}

/* A start shows at (x, y) before the first iteration, and changes no result. */
static inline void check_start(const qd_image *image, const qd_image *marks,
                               qd_colorize_params params, int x, int y)
{
    qd_image result = coloured(image, marks, params);
    qd_image noise = noise_image(image->width, image->height, 3, QD_U8, &(qd_random){5});
    const qd_image *starts[] = {NULL, &result, &noise};
    for (int i = 0; i < 3; i++) {
        params.start = starts[i];
        qd_job *job;
        qd_image first;
        assert_ok(qd_colorize_create(context, image, marks, &params, &job));
        assert_ok(qd_job_picture(job, &first));
        qd_job_destroy(job);
        if (i < 2)
            assert_same_pixel(&first, starts[i] ? &result : image, x, y);
        qd_image last = coloured(image, marks, params);
        assert_near(worst_difference(&last, &result), 0, 1);
        qd_image_free(&first);
        qd_image_free(&last);
    }
    qd_image_free(&noise);
    qd_image_free(&result);
}

/* The texture that a viewer takes, and the energy, are what the CPU gives. The image is 8-bit. */
static inline void check_texture(const qd_image *image, const qd_image *marks,
                                 qd_colorize_params params)
{
    qd_context *cpu = open_context(QD_DEVICE_CPU);
    qd_gl_enter(context->gl);
    qd_context *adopted = open_context(QD_DEVICE_CURRENT_GL);
    qd_job *jobs[] = {solved_job(cpu, image, marks, params),
                      solved_job(adopted, image, marks, params)};
    qd_image expected;
    qd_image shown = blank_image(image->width, image->height, 4, QD_U8);
    unsigned texture;
    assert_ok(qd_job_picture(jobs[0], &expected));
    assert_ok(qd_colorize_picture_texture(jobs[1], &texture));
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, shown.data);
    double energies[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(qd_job_energy(jobs[i], &energies[i]));
        qd_job_destroy(jobs[i]);
    }
    qd_context_destroy(adopted);
    qd_gl_leave(context->gl);
    qd_context_destroy(cpu);
    assert_near(energies[1], energies[0], 0.01 * energies[0]);
    assert_near(worst_difference(&shown, &expected), 0, 1);
    for (int y = 0; y < shown.height; y++)
        for (int x = 0; x < shown.width; x++)
            assert_near(qd_opacity(&shown, x, y), qd_opacity(&expected, x, y), 0);
    qd_image_free(&shown);
    qd_image_free(&expected);
}

#endif
