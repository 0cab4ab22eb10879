/* The command line's conventions, through `segment`. */
#include <stdlib.h>
#include <unistd.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

#define PHOTO "photo.png"
#define segment(...) quadrille("segment", "--device", "cpu", __VA_ARGS__)

TEST(usage_errors_exit_with_2)
{
    assert_refusal(quadrille("sgment"), 2, "'sgment' is not a command");
    assert_refusal(quadrille("segment"), 2, "an input is missing");
    assert_refusal(segment(PHOTO), 2, "no output");
    assert_refusal(quadrille("edges", PHOTO, "more.png"), 2, "'more.png' is one input too many");
    assert_refusal(segment(PHOTO, "--bet", "1"), 2, "unknown flag --bet");
    assert_refusal(segment(PHOTO, "-o"), 2, "-o needs a value");
    assert_refusal(segment(PHOTO, "-o", "--json"), 2, "-o needs a value");
    assert_refusal(segment(PHOTO, "--json=1"), 2, "takes no value");
    assert_refusal(segment(PHOTO, "-k", "33"), 2, "whole number from 2 to 32, or auto, not '33'");
    assert_refusal(segment(PHOTO, "--optimize", "best"), 2, "none|icm|sa|meanfield");
    assert_refusal(segment(PHOTO, "--sa-end", "20"), 2, "sa-start");
    assert_refusal(segment(PHOTO, "--device", "gl:x"), 2, "--device");
    assert_refusal(segment(PHOTO, "-o", "a.doc"), 2, "a.doc: the name must end in");
    assert_refusal(segment(PHOTO, "--labels", "a.jpg"), 2, "JPEG would change");
    assert_refusal(segment(PHOTO, "-o", "-", "--json"), 2, "standard output");
    assert_refusal(segment(PHOTO, "-o", "-", "--labels", "-"), 2, "named by both");
    assert_refusal(segment(PHOTO, "-o", "a.png", "--labels", "./a.png"), 2, "named by both");
    write_text("in.png", "x");
    assert_refusal(segment("in.png", "-o", "./in.png"), 2, "replace this input");
}

TEST(other_failures_exit_with_1_and_write_nothing)
{
    write_text("broken.png", "\x89PNG\r\n");
    assert_refusal(segment("none.png", "-o", "out.png"), 1, "none.png: cannot read");
    assert_refusal(segment("two\nlines", "-o", "out.png"), 1, "two?lines");
    assert_refusal(segment("broken.png", "-o", "out.png"), 1, "broken.png");
    assert_refusal(segment(PHOTO, "-o", "out.png", "--labels", "no/l.png"), 1, "no/l.png");
    assert_refusal(segment(PHOTO, "-o", "out.png", "--model", "broken.png"), 1, "not JSON");
    assert_refusal(segment(PHOTO, "-o", "out.png", "--device", "gl:99"), 1, "OpenGL");
    assert_int_not_equal(access("out.png", F_OK), 0);
}

TEST(without_a_driver_auto_takes_the_cpu_and_gl_fails)
{
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json", 1);
    const outcome automatic = quadrille("segment", PHOTO, "--json");
    const outcome gl = quadrille("segment", PHOTO, "--json", "--device", "gl");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    assert_contains(automatic.out, "\"device\": \"cpu\"");
    assert_contains(automatic.out, "\"reason\": \"there is no GPU\"");
    assert_string_equal(automatic.err, "");
    assert_refusal(gl, 1, "no OpenGL driver");
    assert_refusal(
        shell("__EGL_VENDOR_LIBRARY_FILENAMES=$(echo /usr/share/glvnd/egl_vendor.d/*mesa*) "
              "LIBGL_DRIVERS_PATH=none GALLIUM_DRIVER=none MESA_LOADER_DRIVER_OVERRIDE=none "
              "quadrille segment " PHOTO " --json --device gl"),
        1, "OpenGL");
}

TEST(help_and_version_go_to_standard_output)
{
    assert_contains(quadrille("--help").out, "segment");
    assert_string_equal(quadrille("--version").out, "quadrille " QD_VERSION "\n");
    assert_contains(quadrille("segment", "--help").out, "default meanfield, paper icm");
}

TEST(a_saved_model_gives_the_same_labels)
{
    assert_success(segment(PHOTO, "-k3", "--labels=-a b.png", "--save-model", "m.json"));
    assert_success(segment(PHOTO, "--labels", "again.png", "--model", "m.json"));
    assert_true(same_files("-a b.png", "again.png"));
    assert_success(segment("--json", "--", "-a b.png"));
    assert_refusal(segment(PHOTO, "--json", "--model", "m.json", "-k", "4"), 1, "has 3 classes");
}

TEST(a_dash_is_png_on_standard_output)
{
    assert_success(segment(PHOTO, "-o", "file.png"));
    assert_success(segment(PHOTO, "-o", "-"));
    assert_true(same_files("stdout", "file.png"));
}

TEST(flags_override_the_paper_in_any_order_and_the_trace_has_each_iteration)
{
    json_t *report =
        report_of(segment(PHOTO, "--ice-iterations", "2", "--paper", "--trace", "t.csv", "--json"));
    int iterations;
    int ice;
    double energy;
    double seconds;
    const char *stop;
    assert_int_equal(json_unpack(report, "{si s{si} sf sf ss}", "iterations", &iterations, "stages",
                                 "ice", &ice, "energy", &energy, "seconds", &seconds, "stop",
                                 &stop),
                     0);
    assert_int_equal(iterations, 22);
    assert_int_equal(ice, 2);
    assert_string_equal(stop, "limit");
    char *trace = read_file("t.csv", NULL);
    assert_contains(trace, "iteration,stage,temperature,energy\n1,kmeans,0,");
    assert_contains(trace, "\n12,ice,1,");
    assert_contains(trace, "\n22,icm,0,");
    assert_near(strtod(strrchr(trace, ',') + 1, NULL), energy, 1e-3);
    free(trace);
    json_decref(report);
}

TEST(unused_classes_and_the_iteration_limit_are_reported)
{
    write_text("flat.pgm", "P2 2 2 255 7 7 7 7");
    const outcome flat = segment("flat.pgm", "--json");
    assert_contains(flat.out, "\"classes\": 1");
    assert_contains(flat.err, "only 1 of the 4 classes");
    assert_contains(segment(PHOTO, "--json", "--optimize", "icm", "--icm-iterations", "1").err,
                    "before it converged");
}

TEST(an_output_named_dev_stdout_joins_standard_output)
{
    assert_contains(
        shell("echo kept; quadrille segment '" PHOTO "' --save-model /dev/stdout --device cpu").out,
        "kept\n{");
    assert_refusal(segment(PHOTO, "--save-model", "/dev/stdout", "--json"), 2, "cannot both");
}

static int start_with_photo(void **state)
{
    const int failed = start_tests(state);
    save_crop(ASSET("camera.png"), 160, 160, PHOTO);
    return failed;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usage_errors_exit_with_2),
        cmocka_unit_test(other_failures_exit_with_1_and_write_nothing),
        cmocka_unit_test(without_a_driver_auto_takes_the_cpu_and_gl_fails),
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(a_saved_model_gives_the_same_labels),
        cmocka_unit_test(a_dash_is_png_on_standard_output),
        cmocka_unit_test(flags_override_the_paper_in_any_order_and_the_trace_has_each_iteration),
        cmocka_unit_test(unused_classes_and_the_iteration_limit_are_reported),
        cmocka_unit_test(an_output_named_dev_stdout_joins_standard_output),
    };
    return cmocka_run_group_tests(tests, start_with_photo, end_tests);
}
