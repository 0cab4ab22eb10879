/* Running any method from its description, through the public interface. */
#ifndef TESTS_SUPPORT_ANY_METHOD_H
#define TESTS_SUPPORT_ANY_METHOD_H

#include "support/check.h"

enum { MOST_OUTPUTS = 12, FILM_FRAMES = 4 };

/* A picture and its next frames: the top left of a scene, and that moved by a pixel at a time. */
typedef struct sample {
    qd_image scene;
    int width, height;
} sample;

/* Takes the scene over. It needs some pixels to spare on the right. */
sample sample_of(qd_image scene, int width);
qd_image sample_frame(const sample *self, int number);

/* With the method's example, and the settings. */
qd_job *create_job(qd_context *on, const qd_method *method, const qd_setting *settings, int count);

/* What the method learns from, if anything. */
qd_status teach(qd_job *job, const qd_method *method, const sample *given);

/* That frame, with whatever else is required. Any but frame 0 follows the last. The first input can
 * be replaced by `first`. */
qd_status feed_sample(qd_job *job, const qd_method *method, const sample *given, int number,
                      const qd_input *first);

/* Teaches, feeds and runs: a video, if the method takes one. `progress` may be NULL. */
qd_status run_on_sample(qd_job *job, const qd_method *method, const sample *given,
                        qd_progress_fn progress, void *user);

/* Every output, as doubles. */
typedef struct outputs {
    int count;
    qd_array arrays[MOST_OUTPUTS];
} outputs;

qd_status take_outputs(qd_job *job, const qd_method *method, outputs *taken);
void free_outputs(outputs *taken);

/* Frees both. */
void assert_same_outputs(const qd_method *method, outputs *one, outputs *other);

#define EACH_METHOD(method) for (int number_ = 0; ((method) = qd_method_at(number_)); number_++)

#endif
