/* What would slow a GPU, counted on any renderer: waits, blocking reads, passes and allocations. */
#include "gl/gl.h"
#include "support/any_method.h"
#include "support/scenes.h"

/* For one picture of 512x512, or for one frame of a video. */
typedef struct budget {
    const char *method;
    long reads, passes;
    qd_setting settings[3];
} budget;

#define TILES "statistics", "tiles"

/* The first is for any method that is not named. */
static const budget budgets[] = {
    {"", 2, 10},
    {"segment", 42, 400, {{TILES}, {"meanfield-levels", "1"}}},
    {"segment", 42, 550, {{TILES}}}, /* 240 of them on the small, coarse levels */
    {"segment", 42, 800, {{TILES}, {"optimize", "sa"}, {"sa-cooling", "0.97"}}},
    {"label", 10, 460, {{"optimize", "meanfield"}}},
    {"label", 20, 800, {{"convex-iterations", "30"}}},
    {"refine", 10, 300},
    {"cutout", 13, 2400}, /* with saliency; 1760 of them are the relaxation's, on small grids */
    {"saliency", 5, 300},
    {"colorize", 15, 1700},
    {"superpixels", 2, 40},
    {"edges", 5, 50},
    {"spectrum", 2, 25},
    {"match", 1, 30, {{"correlation", "direct"}}}, /* the template is as large as the frame */
    {"match", 1, 80, {{"correlation", "fft"}}},
    {"flow", 1, 400, {{"method", "lucas-kanade"}}},
    {"flow", 1, 1230}, /* 1050 of them on levels of 128x128 or less */
    {"interpolate", 2, 950},
    {"track", 4, 45},
    {"events", 2, 400},
    {"stereo", 1, 130},
    {"vertebrae", 33, 185}, /* the reads come in four runs, with no pass within one */
    {"describe_video", 3, 5},
    {"distances", 16, 1}, /* a matrix comes back in strips, to need no second copy */
    {"rerank", 16, 16},
};

static qd_gl_counts since(qd_gl_counts before)
{
    const qd_gl_counts now = qd_gl_count(context->gl);
    return (qd_gl_counts){now.passes - before.passes, now.waits - before.waits,
                          now.reads - before.reads, now.allocations - before.allocations,
                          now.binds - before.binds};
}

static int watch(void *user, qd_job *job)
{
    (void)user;
    (void)job;
    return 0;
}

/* As the command does it: watched, and ending in the first output and the energy. */
static qd_gl_counts cost_of_feed(qd_job *job, const qd_method *method, const sample *given,
                                 int frame)
{
    const qd_gl_counts before = qd_gl_count(context->gl);
    qd_array output;
    assert_ok(feed_sample(job, method, given, frame, NULL));
    assert_ok(qd_job_run(job, watch, NULL));
    assert_ok(qd_job_output_array(job, qd_method_output(method, 0)->name, &output));
    if (qd_method_can(method, QD_HAS_ENERGY))
        assert_ok(qd_job_energy(job, &(double){0}));
    qd_array_free(&output);
    return since(before);
}

static void hold_to(const qd_method *method, const budget *allowed, const sample *given)
{
    int count = 0;
    while (count < QD_COUNT(allowed->settings) && allowed->settings[count].name)
        count++;
    qd_job *job = create_job(context, method, allowed->settings, count);
    assert_ok(teach(job, method, given));
    const int feeds = method->feeding == QD_FEEDING_SINGLE ? 1 : 4;
    for (int n = 0; n < feeds; n++) {
        const qd_gl_counts cost = cost_of_feed(job, method, given, n);
        if (cost.waits > 1 || cost.reads > allowed->reads || cost.passes > allowed->passes ||
            cost.binds > 0 || (n == 3 && cost.allocations > 0))
            fail_msg("%s, feed %d: %ld waits, %ld reads, %ld passes, %ld binds, %ld allocations",
                     method->name, n, cost.waits, cost.reads, cost.passes, cost.binds,
                     cost.allocations);
    }
    qd_job_destroy(job);
}

TEST(every_method_keeps_to_its_budget)
{
    qd_gl_stay_current(context->gl);
    qd_gl_enter(context->gl);
    qd_gl_leave(context->gl);
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    qd_image wider = blank_image(520, 512, 3, QD_U8);
    for (int i = 0; i < 520 * 512 * 3; i++)
        qd_image_set(&wider, i / 3 % 520, i / 3 / 520, i % 3,
                     qd_image_get(&photo, qd_min(i / 3 % 520, 511), i / 3 / 520, i % 3));
    const sample given = sample_of(wider, 512);
    const qd_method *method;
    EACH_METHOD (method) {
        bool is_named = false;
        for (int i = QD_COUNT(budgets) - 1; i >= 0; i--) {
            const bool is_its_own = strcmp(budgets[i].method, method->name) == 0;
            is_named |= is_its_own;
            if (is_its_own || (i == 0 && !is_named))
                hold_to(method, &budgets[i], &given);
        }
    }
    qd_image_free(&wider);
    qd_image_free(&photo);
}

/* Its textures are far beyond what the pool keeps for an idle context. */
TEST(flow_at_1080p_allocates_nothing_after_its_third_frame)
{
    const qd_method *flow = qd_method_find("flow");
    sample given = sample_of(noise_image(1924, 1080, 1, QD_U8, &(qd_random){1}), 1920);
    qd_job *job = create_job(context, flow, &(qd_setting){"iterations", "1"}, 1);
    for (int n = 0; n < 4; n++)
        assert_true(cost_of_feed(job, flow, &given, n).allocations == 0 || n < 3);
    qd_job_destroy(job);
    qd_image_free(&given.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_keeps_to_its_budget),
        cmocka_unit_test(flow_at_1080p_allocates_nothing_after_its_third_frame),
    };
    return RUN_TESTS(tests);
}
