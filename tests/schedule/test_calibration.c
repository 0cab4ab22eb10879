/* What `auto` makes of a calibration. Most are made up, since no test may depend on speed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "schedule/trials.h"
#include "support/clips.h"
#include "support/files.h"
#include "support/scenes.h"

#define FILE_NAME ".cache/quadrille/calibration.json"

/* This command takes the software renderer for a GPU, if MOCK_GPU says so. */
#undef quadrille
#define quadrille(...) run_program((const char *[]){TEST_COMMAND, __VA_ARGS__, NULL})

/* OpenGL wins from 1,000 pixels, and by 2,000 has saved its start-up. */
static void store(const char *renderer, bool is_default)
{
    char path[PATH_MAX];
    remove(FILE_NAME);
    json_t *calibration = qd_calibration_open();
    json_t *methods = qd_calibration_add_device(calibration, renderer, 1, is_default);
    qd_calibration_add_method(methods, "edges", (qd_crossover){1000, 0.001});
    qd_calibration_add_method(methods, "corners", (qd_crossover){INFINITY, 0});
    assert_ok(qd_calibration_place(context, path));
    assert_ok(qd_calibration_save(context, path, calibration));
    json_decref(calibration);
}

static void assert_choice(outcome result, const char *device, const char *reason,
                          const char *notice)
{
    assert_int_equal(result.status, 0);
    assert_contains(result.out, device);
    assert_contains(result.out, reason);
    assert_true(*notice ? strstr(result.err, notice) != NULL : !result.err[0]);
}

#define ON_GL "\"device\": \"gl\""
#define ON_CPU "\"device\": \"cpu\""
#define on_part(method, part) quadrille(method, ASSET("camera.png"), "--json", "--crop=0,0," part)

TEST(auto_follows_the_crossover_and_counts_the_start_up)
{
    assert_choice(on_part("edges", "9,9"), ON_GL, "not calibrated", "");
    store(qd_gl_renderer(context->gl), true);
    assert_choice(on_part("edges", "30,30"), ON_CPU, "is 900, and OpenGL wins from 1000", "");
    assert_choice(on_part("edges", "40,40"), ON_CPU, "would save 0.600 s", "");
    assert_choice(on_part("edges", "50,50"), ON_GL, "is 2500", "");
    assert_choice(on_part("corners", "500,500"), ON_CPU, "any size", "");
    assert_choice(on_part("superpixels", "9,9"), ON_GL, "superpixels is not calibrated", "");
    assert_success(shell(MAKE_CLIP(3, "-c:v ffv1 a.mkv")));
    assert_choice(quadrille("edges", "a.mkv", "--json", "--crop=0,0,40,40"), ON_GL, "is 1600", "");
    assert_choice(quadrille("corners", "a.mkv", "--json", "--device=gl"), ON_GL, "--device", "");
    assert_contains(quadrille("devices").out, "; calibrated\n");
    store(qd_gl_renderer(context->gl), false); /* as if stored on a machine much like this */
    assert_choice(on_part("edges", "30,30"), ON_CPU, "wins from", "");
}

TEST(auto_never_takes_a_software_renderer)
{
    setenv("MOCK_GPU", "absent", 1);
    store(qd_gl_renderer(context->gl), true);
    assert_choice(on_part("edges", "50,50"), ON_CPU, "there is no GPU", "");
    remove(FILE_NAME);
    assert_choice(on_part("edges", "50,50"), ON_CPU, "there is no GPU", "");
    setenv("MOCK_GPU", "present", 1);
}

TEST(a_stale_or_damaged_file_is_ignored_with_a_notice)
{
    static const char *const edits[][2] = {{"s/\"processor\": \"/&Z80 /", "stale"},
                                           {"4s/\"/\"Voodoo /", "stale"},
                                           {"9q", "damaged"},
                                           {"s/1000.0/-1/", "damaged"},
                                           {"s/\"methods\"/\"m\"/", "damaged"},
                                           {"s/\"format\": 1/\"format\": 2/", "later version"}};
    for (int i = 0; i < QD_COUNT(edits); i++) {
        store(qd_gl_renderer(context->gl), true);
        assert_success(
            run_program((const char *[]){"/bin/sed", "-i", edits[i][0], FILE_NAME, NULL}));
        assert_choice(on_part("edges", "30,30"), ON_GL, "not calibrated", edits[i][1]);
    }
}

/* What users have stored must go on working: never change this text. */
TEST(format_1_is_read)
{
    store(qd_gl_renderer(context->gl), false);
    json_t *ours = qd_calibration_open();
    const json_t *entry =
        json_object_iter_value(json_object_iter(json_object_get(ours, "renderers")));
    FILE *file = fopen(FILE_NAME, "w");
    fprintf(file,
            "{\"format\": 1, \"renderers\": {\"%s\": {\"processor\": \"%s\", \"signature\": \"0\", "
            "\"startup\": 0.25, \"methods\": {\"edges\": {\"from\": 100.0, \"saving\": 1e-4}, "
            "\"flow\": {\"from\": null, \"saving\": 0.0}}}}}",
            qd_gl_renderer(context->gl), json_string_value(json_object_get(entry, "processor")));
    fclose(file);
    json_decref(ours);
    assert_choice(on_part("edges", "9,9"), ON_CPU, "is 81, and OpenGL wins from 100", "");
}

TEST(the_crossover_is_where_the_two_lines_meet)
{
    const qd_time_fit cpu = {1, 3e-6};
    assert_near(qd_crossover_of((qd_time_fit){2, 1e-6}, cpu).from, 5e5, 0);
    assert_near(qd_crossover_of((qd_time_fit){2, 1e-6}, cpu).saving, 2e-6, 1e-12);
    assert_near(qd_crossover_of((qd_time_fit){0, 1e-6}, cpu).from, 0, 0);
    assert_true(isinf(qd_crossover_of((qd_time_fit){0, 4e-6}, cpu).from));
    assert_true(isinf(qd_crossover_of((qd_time_fit){1e3, 1e-6}, cpu).from));
}

TEST(every_method_has_a_trial_that_runs)
{
    qd_context *cpu = open_context(QD_DEVICE_CPU);
    for (int m = 0; qd_method_at(m); m++) {
        qd_time_fit fit = {-1, -1};
        assert_int_equal(qd_trial_run(cpu, qd_method_at(m), 0, &fit), QD_OK);
        assert_true(fit.fixed >= 0 && fit.slope >= 0 && isfinite(fit.fixed + fit.slope));
    }
    qd_context_destroy(cpu);
    assert_refusal(shell("XDG_CACHE_HOME=/dev/null quadrille calibrate"), 1, "Not a directory");
}

TEST(a_mutated_file_is_sound_or_ignored)
{
    store("a device", true);
    assert_int_equal(rename(FILE_NAME, "sound"), 0);
    qd_random random = {1};
    for (int turn = 0; turn < 300; turn++) {
        save_mutant("sound", &random);
        assert_int_equal(rename("mutant", FILE_NAME), 0);
        json_t *stored = qd_calibration_open();
        assert_true(qd_calibrated_startup(qd_calibration_entry(stored, NULL)) >= 0);
        json_decref(stored);
    }
    remove(FILE_NAME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_follows_the_crossover_and_counts_the_start_up),
        cmocka_unit_test(auto_never_takes_a_software_renderer),
        cmocka_unit_test(a_stale_or_damaged_file_is_ignored_with_a_notice),
        cmocka_unit_test(format_1_is_read),
        cmocka_unit_test(the_crossover_is_where_the_two_lines_meet),
        cmocka_unit_test(every_method_has_a_trial_that_runs),
        cmocka_unit_test(a_mutated_file_is_sound_or_ignored),
    };
    setenv("MOCK_GPU", "present", 1);
    return RUN_VIDEO_TESTS(tests);
}
