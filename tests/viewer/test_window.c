/* The real window, under Xvfb, driven by xdotool. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/numeric.h"
#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

#define xdotool(...) run_program((const char *const[]){"xdotool", __VA_ARGS__, NULL})

static const double PATIENCE = 60; /* seconds; only a hang reaches it */
static pid_t viewer;
static char window[32];

static void wait_for_title(const char *ending)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "^Quadrille - %s$", ending);
    for (const double deadline = qd_now() + PATIENCE; qd_now() < deadline; usleep(20000)) {
        const outcome found = xdotool("search", "--name", pattern);
        if (found.status == 0) {
            snprintf(window, sizeof window, "%.*s", (int)strcspn(found.out, "\n"), found.out);
            return;
        }
    }
    fail_msg("the title never became '%s'", ending);
}

static void press(const char *key, const char *title)
{
    assert_success(xdotool("key", key));
    if (title)
        wait_for_title(title);
}

static int stop_viewer(void **state)
{
    (void)state;
    if (viewer > 0 && kill(viewer, SIGKILL) == 0)
        waitpid(viewer, NULL, 0);
    return 0;
}

TEST(every_mode_a_parameter_a_resize_save_and_quit)
{
    save_crop(ASSET("coffee.png"), 120, 90, "a.png");
    save_crop(ASSET("rocket.jpg"), 100, 100, "b.png");
    viewer = start_program((const char *[]){QUADRILLE_COMMAND, "view", "a.png", "b.png", "--size",
                                            "640x400", "--sa-cooling", "0.9", NULL},
                           "viewer.out", "viewer.err");
    wait_for_title("a.png - Mean field - done");
    assert_success(xdotool("windowfocus", "--sync", window));
    press("1", "a.png - K-means - done");
    press("2", "a.png - ICE - done");
    press("4", "a.png - Simulated annealing - done");
    press("5", "a.png - Mean field - done");
    press("6", "a.png - Colorize - done");
    assert_success(xdotool("mousemove", "--window", window, "100", "200", "mousedown", "1",
                           "mousemove", "--window", window, "300", "220", "mouseup", "1"));
    press("s", NULL);
    press("space", NULL);
    press("3", "a.png - ICM - paused");
    press("space", "a.png - ICM - done");
    assert_success(xdotool("windowsize", "--sync", window, "900", "500"));
    assert_success(xdotool("mousemove", "--window", window, "200", "200", "click", "4"));
    press("Right", "b.png - ICM - done");
    press("Up", NULL);
    press("bracketright", NULL);
    press("s", NULL);
    press("q", NULL); /* while the save is still going */

    int status = -1;
    for (const double deadline = qd_now() + PATIENCE; viewer && qd_now() < deadline; usleep(20000))
        if (waitpid(viewer, &status, WNOHANG) == viewer)
            viewer = 0;
    assert_int_equal(status, 0);
    char *line = read_file("viewer.out", NULL);
    assert_string_equal(line, "quadrille colorize a.png a-marks.png -o a-colorize.png\n"
                              "quadrille segment b.png -o b-icm.png --classes 5 --beta 1.5 "
                              "--optimize icm --sa-cooling 0.9\n");
    assert_command_writes_the_same(line, "b-icm.png");
    free(line);
}

int main(void)
{
    if (!getenv("DISPLAY"))
        skip_program("xvfb-run or xdotool is missing");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_mode_a_parameter_a_resize_save_and_quit, stop_viewer),
    };
    return RUN_TESTS(tests);
}
