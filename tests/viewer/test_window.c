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

/* Returns what it wrote to standard output, to be freed. */
static char *wait_for_exit(void)
{
    int status = -1;
    for (const double deadline = qd_now() + PATIENCE; viewer && qd_now() < deadline; usleep(20000))
        if (waitpid(viewer, &status, WNOHANG) == viewer)
            viewer = 0;
    assert_int_equal(status, 0);
    return read_file("viewer.out", NULL);
}

static void drag(const char *x, const char *y, const char *to_x, const char *to_y)
{
    assert_success(xdotool("mousemove", "--window", window, x, y, "mousedown", "1", "mousemove",
                           "--window", window, to_x, to_y, "mouseup", "1"));
}

static void click(const char *x, const char *y)
{
    drag(x, y, x, y);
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
    drag("100", "200", "300", "220");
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

    char *line = wait_for_exit();
    assert_string_equal(line, "quadrille colorize a.png a-marks.png -o a-colorize.png\n"
                              "quadrille segment b.png -o b-icm.png --classes 5 --beta 1.5 "
                              "--optimize icm --sa-cooling 0.9\n");
    assert_command_writes_the_same(line, "b-icm.png");
    free(line);
}

/* In this window, a picture of 120x90 is at (16, 225), and three times its size. */
static void open_cutout(const char *flag, const char *value)
{
    viewer = start_program((const char *[]){QUADRILLE_COMMAND, "view", "d.png", "--size", "692x720",
                                            "--scale", "1", flag, value, NULL},
                           "viewer.out", "viewer.err");
    wait_for_title("d.png - Cut-out - done");
    assert_success(xdotool("windowfocus", "--sync", window));
}

static uint32_t colour_at(const qd_image *layer, int x, int y)
{
    const uint8_t *pixel = (const uint8_t *)qd_image_row(layer, y) + 4 * x;
    return (uint32_t)pixel[0] << 24 | (uint32_t)(pixel[1] << 16 | pixel[2] << 8 | pixel[3]);
}

/* On a German keyboard, Z and Y are in each other's places. */
TEST(a_cut_out_by_mouse_is_undone_redone_saved_and_opened_again)
{
    qd_image image = disc_scene(120, 90, &(qd_random){1});
    assert_ok(qd_image_save(context, "d.png", &image));
    qd_image_free(&image);
    assert_success(shell("setxkbmap de"));
    open_cutout("--mode", "cutout");
    drag("46", "240", "346", "480"); /* the box, after which the brush keeps */
    drag("190", "360", "200", "360");
    press("x", NULL);
    drag("60", "255", "80", "255");
    drag("60", "465", "80", "465");
    assert_success(xdotool("key", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+y", "ctrl+shift+z"));
    press("q", "d.png - Cut-out - asking");
    press("Escape", "d.png - Cut-out - done");
    click("540", "681"); /* Save */
    click("630", "681"); /* Quit */
    char *line = wait_for_exit();
    assert_string_equal(line, "quadrille cutout d.png --strokes d-strokes.png -o d-cutout.png\n");
    assert_command_writes_the_same(line, "d-cutout.png");
    free(line);
    image = load_image("d-strokes.png");
    assert_int_equal(colour_at(&image, 10, 5), 0xffff00ff);
    assert_int_equal(colour_at(&image, 109, 84), 0xffff00ff);
    assert_int_equal(colour_at(&image, 60, 45), 0x00ff00ff);
    assert_int_equal(colour_at(&image, 18, 10), 0xff0000ff);
    assert_int_equal(colour_at(&image, 18, 80), 0);
    qd_image_free(&image);

    open_cutout("--strokes", "d-strokes.png");
    assert_success(xdotool("key", "ctrl+s", "q"));
    free(wait_for_exit());
    assert_true(same_files("d-strokes.png", "d-strokes-2.png"));
    assert_true(same_files("d-cutout.png", "d-cutout-2.png"));
}

int main(void)
{
    if (!getenv("DISPLAY"))
        skip_program("xvfb-run or xdotool is missing");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(every_mode_a_parameter_a_resize_save_and_quit, stop_viewer),
        cmocka_unit_test_teardown(a_cut_out_by_mouse_is_undone_redone_saved_and_opened_again,
                                  stop_viewer),
    };
    return RUN_TESTS(tests);
}
