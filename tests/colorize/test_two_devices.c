/* Two contexts colour a photo as one does. */
#include "colorize/brush.h"
#include "engine/job.h"
#include "support/program.h"

static qd_image photo, marks;

static void paint_scene(void)
{
    qd_image whole = load_image(ASSET("astronaut.jpg"));
    const qd_image part = qd_image_part(&whole, 170, 60, 61, 48);
    assert_ok(qd_image_copy(context, &part, &photo));
    qd_image_free(&whole);
    marks = blank_image(61, 48, 4, QD_U8);
    brush(&marks, 5, 20, 6, (pigment){{200, 40, 40}});
    brush(&marks, 35, 55, 22, (pigment){{40, 200, 60}});
    brush(&marks, 8, 25, 40, (pigment){{60, 40, 220}});
}

static void free_scene(void)
{
    qd_image_free(&photo);
    qd_image_free(&marks);
}

static qd_job *new_job(qd_setting setting)
{
    qd_job *job;
    assert_ok(qd_job_create(context, qd_method_find("colorize"), QD_PRESET_BEST,
                            (qd_setting[]){setting, {"iterations", "140"}}, 2, &job));
    return job;
}

static void compare_now(qd_job *const jobs[2])
{
    qd_image pictures[2];
    double energies[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(qd_job_picture(jobs[i], &pictures[i]));
        assert_ok(qd_job_energy(jobs[i], &energies[i]));
    }
    assert_near(agreement(&pictures[0], &pictures[1]), 1, 0);
    assert_near(energies[1], energies[0], 1e-5 * energies[0]);
    assert_int_equal(qd_job_report(jobs[1])->iterations, qd_job_report(jobs[0])->iterations);
    qd_image_free(&pictures[0]);
    qd_image_free(&pictures[1]);
}

/* Looking after `steps` rewinds a batch. */
static void compare(qd_setting setting, int steps)
{
    qd_job *const jobs[2] = {new_job(setting), new_job(setting)};
    assert_ok(qd_job_share_channels(jobs[1], 0));
    for (int i = 0; i < 2; i++) {
        assert_ok(
            qd_job_feed_inputs(jobs[i], (qd_input[]){{"image", &photo}, {"marks", &marks}}, 2));
        for (int step = 0; step < steps; step++)
            assert_ok(qd_job_step(jobs[i]));
    }
    compare_now(jobs);
    for (int i = 0; i < 2; i++)
        assert_ok(qd_job_run(jobs[i], NULL, NULL));
    compare_now(jobs);
    assert_true(qd_gl_count(jobs[1]->second->gl).passes > 8L * qd_job_report(jobs[1])->iterations);
    qd_job_destroy(jobs[0]);
    qd_job_destroy(jobs[1]);
}

TEST(two_contexts_give_what_one_does)
{
    paint_scene();
    compare((qd_setting){"preconditioner", "cholesky"}, 2);
    compare((qd_setting){"preconditioner", "jacobi"}, 20);
    compare((qd_setting){"recolor", "1"}, 0);
    free_scene();
}

TEST(a_second_device_is_refused_where_it_could_do_nothing)
{
    qd_job *job = new_job((qd_setting){"beta", "100"});
    assert_fails(qd_job_share_channels(job, 99), QD_ERROR_GL, "gl:99");
    assert_ok(qd_job_share_channels(job, 0));
    assert_fails(qd_job_share_channels(job, 0), QD_ERROR_ARGUMENT, "named once");
    qd_job_destroy(job);
    assert_ok(qd_job_create(context, qd_method_find("edges"), QD_PRESET_BEST, NULL, 0, &job));
    assert_fails(qd_job_share_channels(job, 0), QD_ERROR_ARGUMENT, "cannot share");
    qd_job_destroy(job);
}

TEST(the_command_takes_two_devices)
{
    paint_scene();
    assert_ok(qd_image_save(context, "p.png", &photo));
    assert_ok(qd_image_save(context, "m.png", &marks));
    free_scene();
    assert_success(shell("quadrille colorize p.png m.png -o one.png --device gl && "
                         "quadrille colorize p.png m.png -o two.png --device gl:0,gl:0 --json | "
                         "grep -q renderers && cmp one.png two.png"));
    assert_refusal(quadrille("colorize", "p.png", "m.png", "--json", "--device=gl,gl,gl"), 2,
                   "or two");
    assert_refusal(quadrille("colorize", "p.png", "m.png", "--json", "--device=gl,cpu"), 2,
                   "or two");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_contexts_give_what_one_does),
        cmocka_unit_test(a_second_device_is_refused_where_it_could_do_nothing),
        cmocka_unit_test(the_command_takes_two_devices),
    };
    return RUN_TESTS(tests);
}
