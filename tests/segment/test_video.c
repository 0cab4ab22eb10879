/* Segmentation from frame to frame. */
#include "support/check.h"
#include "support/scenes.h"

typedef struct shot {
    qd_job *job;
    qd_image labels;
    double kept; /* the share of the last frame's labels */
} shot;

/* Takes the frame over, and returns the iterations that it took. */
static int advance(shot *self, qd_image frame, const qd_segment_params *params)
{
    qd_job *job;
    qd_image labels;
    assert_ok(self->job ? qd_segment_follow(self->job, &frame, &job)
                        : qd_segment_create(context, &frame, params, &job));
    qd_job_destroy(self->job);
    assert_ok(qd_job_run(job, NULL, NULL));
    assert_ok(qd_segment_labels(job, &labels));
    const double kept = labels.width == self->labels.width ? agreement(&labels, &self->labels) : 0;
    qd_image_free(&self->labels);
    qd_image_free(&frame);
    *self = (shot){job, labels, kept};
    return qd_job_report(job)->iterations;
}

static void end(shot *self)
{
    qd_job_destroy(self->job);
    qd_image_free(&self->labels);
}

static qd_segment_params with_classes(int classes)
{
    qd_segment_params params;
    qd_segment_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.classes = classes;
    return params;
}

TEST(a_still_scene_with_fresh_noise_is_steady_and_cheap)
{
    save_crop(ASSET("coffee.png"), 300, 200, "cup.png");
    for (int inertia = 0; inertia <= 2; inertia += 2) {
        qd_segment_params params = with_classes(4);
        params.inertia = inertia;
        qd_random random = {1};
        shot run = {0};
        for (int n = 0; n < 4; n++) {
            qd_image frame = load_image("cup.png");
            for (int i = 0; i < 300 * 200 * 3; i++)
                qd_image_set(&frame, i / 3, 0, i % 3,
                             ((uint8_t *)frame.data)[i] + 50 * (qd_random_unit(&random) - 0.5));
            const int iterations = advance(&run, frame, &params);
            assert_true(n == 0 ? iterations > 40 : iterations <= 3);
            assert_true(n == 0 || (run.kept > 0.99) == (inertia > 0));
        }
        end(&run);
    }
}

static qd_image mirrored_disc(int width, bool mirrored)
{
    qd_image image = disc_scene(width, 90, &(qd_random){2});
    qd_image frame = blank_image(width, 90, 3, QD_U8);
    for (int i = 0; i < width * 90 * 3; i++)
        ((uint8_t *)frame.data)[i] =
            ((uint8_t *)image.data)[mirrored ? 3 * (width * 90 - 1 - i / 3) + i % 3 : i];
    qd_image_free(&image);
    return frame;
}

TEST(labels_keep_up_with_a_jump_and_classes_with_a_cut)
{
    const qd_segment_params params = with_classes(2);
    shot run = {0};
    advance(&run, blank_image(120, 90, 3, QD_U8), &params);
    assert_true(advance(&run, mirrored_disc(120, false), NULL) > 30);
    const int disc = label_at(&run.labels, 66, 40);
    assert_true(advance(&run, mirrored_disc(120, true), NULL) <= 3);
    for (int i = 0; i < 120 * 90; i++)
        assert_int_equal(label_at(&run.labels, 119 - i % 120, 89 - i / 120) == disc,
                         on_disc(120, 90, i % 120, i / 120));
    assert_true(advance(&run, noise_image(120, 90, 3, QD_U8, &(qd_random){3}), NULL) > 30);
    assert_true(advance(&run, mirrored_disc(100, false), NULL) > 30);
    end(&run);
}

TEST(a_given_model_is_never_replaced)
{
    const qd_model given = random_model(3, 3, &(qd_random){4});
    qd_segment_params params = with_classes(3);
    params.model = &given;
    shot run = {0};
    advance(&run, mirrored_disc(120, false), &params);
    assert_true(advance(&run, noise_image(120, 90, 3, QD_U8, &(qd_random){5}), NULL) <= 3);
    advance(&run, mirrored_disc(100, false), NULL);
    qd_model kept;
    assert_ok(qd_segment_model(run.job, &kept));
    assert_memory_equal(kept.classes, given.classes, 3 * sizeof *kept.classes);
    end(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_scene_with_fresh_noise_is_steady_and_cheap),
        cmocka_unit_test(labels_keep_up_with_a_jump_and_classes_with_a_cut),
        cmocka_unit_test(a_given_model_is_never_replaced),
    };
    return RUN_TESTS(tests);
}
