/* A textured square that moves over a photo, so that the flow and what it hides are known. */
#ifndef TESTS_MOTION_LAYERS_H
#define TESTS_MOTION_LAYERS_H

#include "support/check.h"
#include "support/scenes.h"

enum { SQUARE_LEFT = 20, SQUARE_TOP = 24, SQUARE_SIDE = 32 };

/* In RGB. The square has moved `shift` pixels to the right, and the photo `pan` down. */
static inline qd_image layers(int width, int height, int shift, int pan)
{
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    const qd_image view = qd_image_part(&photo, 20, 260 - pan, width, height);
    qd_image made;
    assert_ok(qd_image_copy(context, &view, &made));
    for (int y = 0; y < SQUARE_SIDE && SQUARE_TOP + y < height; y++)
        for (int i = 0; i < 3 * SQUARE_SIDE && SQUARE_LEFT + shift + i / 3 < width; i++)
            qd_image_set(&made, SQUARE_LEFT + shift + i / 3, SQUARE_TOP + y, i % 3,
                         qd_image_get(&photo, 190 + i / 3, 85 + y, i % 3));
    qd_image_free(&photo);
    return made;
}

/* A job of that method which has been fed both frames. It frees them. */
static inline qd_job *job_on(const char *method, const qd_setting *settings, int count,
                             qd_image first, qd_image second)
{
    qd_job *job;
    assert_ok(
        qd_job_create(context, qd_method_find(method), QD_PRESET_BEST, settings, count, &job));
    assert_ok(qd_job_feed(job, &first));
    assert_ok(qd_job_feed(job, &second));
    qd_image_free(&first);
    qd_image_free(&second);
    return job;
}

/* The job's output of that name. It destroys the job. */
static inline qd_image last_output(qd_job *job, const char *name)
{
    qd_image image;
    assert_ok(qd_job_output_image(job, name, &image));
    qd_job_destroy(job);
    return image;
}

#endif
