/* `quadrille view` with no display. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

static void check_save(outcome result, const char *saved)
{
    assert_success(result);
    assert_command_writes_the_same(result.out, saved);
}

TEST(what_is_saved_equals_what_the_shown_command_writes)
{
    save_crop(ASSET("coffee.png"), 120, 90, "a.png");
    check_save(quadrille("view", "a.png", "--keys", "1 up s"), "a-kmeans.png");
    check_save(quadrille("view", "a.png", "--keys", "2 r r v s"), "a-ice.png");
    check_save(quadrille("view", "a.png", "--paper", "--keys", "] s q"), "a-icm.png");
    check_save(quadrille("view", "a.png", "--sa-cooling", "0.9", "--keys", "4 [ p s"), "a-sa.png");
    check_save(quadrille("view", "a.png", "--keys", "space down . s"), "a-meanfield.png");
}

TEST(plain_modes_save_and_report_their_methods_name)
{
    save_crop(ASSET("coffee.png"), 120, 90, "p.png");
    check_save(quadrille("view", "p.png", "--keys", "b m down v s"), "p-superpixels.png");
    const outcome blurred = quadrille("view", "p.png", "--keys", "b m m s");
    assert_string_equal(blurred.out, "quadrille filter p.png -o p-filter.png --gaussian 2\n");
    check_save(blurred, "p-filter.png");
    check_save(quadrille("view", "p.png", "--keys", "b m m ] s"), "p-filter-2.png");
    assert_contains(quadrille("view", "p.png", "--keys", "b m m", "--json").out,
                    "\"mode\": \"filter\"");
}

TEST(any_name_stays_text_in_the_shown_command)
{
    save_crop(ASSET("coffee.png"), 40, 30, "-it's $(é) \xff.v2.png");
    check_save(quadrille("view", "--keys", "s", "--", "-it's $(é) \xff.v2.png"),
               "-it's $(é) \xff.v2-meanfield.png");
}

TEST(saving_never_replaces_a_file)
{
    write_text("sample.png", "mine");
    write_text("sample-kmeans.png", "mine");
    const outcome result = quadrille("view", "--keys", "1 s");
    assert_string_equal(result.out, "quadrille segment sample-2.png -o sample-kmeans-2.png "
                                    "--estimate kmeans --optimize none\n");
    assert_true(same_files("sample.png", "sample-kmeans.png"));
    check_save(result, "sample-kmeans-2.png");
}

TEST(a_large_image_is_saved_at_full_resolution)
{
    qd_image image = noise_image(1500, 1001, 1, QD_U8, &(qd_random){1});
    assert_ok(qd_image_save(context, "large.pgm", &image));
    qd_image_free(&image);
    check_save(quadrille("view", "large.pgm", "--keys", "1 s"), "large-kmeans.png");
}

TEST(odd_pictures_and_windows_draw)
{
    write_text("dot.pgm", "P2 1 1 255 7");
    qd_image thin = noise_image(20000, 1, 2, QD_U16, &(qd_random){1});
    assert_ok(qd_image_save(context, "thin.png", &thin));
    qd_image_free(&thin);
    assert_success(quadrille("view", "dot.pgm", "thin.png", "--keys", "1 tab h right v v", "--size",
                             "200x300", "--scale", "1.5", "--screenshot", "odd.png"));
    qd_image frame = load_image("odd.png");
    assert_int_equal(frame.width, 300);
    assert_int_equal(frame.height, 450);
    qd_image_free(&frame);
}

TEST(mistakes_get_one_line)
{
    assert_refusal(quadrille("view"), 1, "`quadrille segment`");
    assert_refusal(quadrille("view", "--keys", "3 upp"), 2, "'upp'");
    assert_refusal(quadrille("view", "--keys", "wheel:1,2"), 2, "'wheel:1,2'");
    assert_refusal(quadrille("view", "--size", "800"), 2, "--size");
    assert_refusal(quadrille("view", "--device", "cpu"), 2, "runs on OpenGL");
    const outcome missing = quadrille("view", "none.png", "--keys", "1", "--screenshot", "s.png");
    assert_int_equal(missing.status, 1);
    assert_contains(missing.err, "none.png: cannot read");
    assert_int_equal(access("s.png", F_OK), 0);
}

TEST(strokes_are_saved_as_a_layer_that_the_command_accepts)
{
    save_crop(ASSET("camera.png"), 150, 100, "g.png");
    const outcome result =
        quadrille("view", "g.png", "--keys",
                  "6 drag:100,300,800,300 c c up drag:100,500,800,600 e drag:400,200,400,650 ] s");
    assert_string_equal(result.out,
                        "quadrille colorize g.png g-marks.png -o g-colorize.png --beta 400\n");
    check_save(result, "g-colorize.png");
}

/* The share of the picture's pixels that the screenshot shows in the same colour. In a window of
 * this size, a picture of 300x200 is at (16, 260), and is not scaled. */
#define UNSCALED "--size", "632x720", "--screenshot", "screen.png"

static double share_on_show(const char *path)
{
    qd_image screen = load_image("screen.png");
    qd_image saved = load_image(path);
    int same = 0;
    for (int y = 0; y < 200; y++) {
        for (int x = 0; x < 300; x++) {
            double most = 0;
            for (int c = 0; c < 3; c++)
                most = fmax(most, fabs(qd_image_get(&saved, x, y, c % qd_colour_channels(&saved)) -
                                       qd_image_get(&screen, 16 + x, 260 + y, c)));
            same += most < 8;
        }
    }
    qd_image_free(&screen);
    qd_image_free(&saved);
    return same / 60000.0;
}

TEST(what_is_saved_is_what_is_on_show)
{
    /* Dots, lines and a cut-out's edge are smoothed in other ways on the screen. */
    static const struct {
        const char *keys, *path;
        double share;
    } views[] = {
        {"1 v s", "v-kmeans-view.png", 0.999},          {"1 v v s", "v-kmeans-view-2.png", 0.999},
        {"1 v v v s", "v-kmeans-view-3.png", 0.99},     {"7 v g s", "v-saliency-view.png", 0.99},
        {"7 v v v v s", "v-saliency-view-2.png", 0.99}, {"8 s", "v-edges-view.png", 0.95}};
    save_crop(ASSET("coffee.png"), 300, 200, "v.png");
    for (int i = 0; i < QD_COUNT(views); i++) {
        /* Where colours leave a border in doubt, the CPU would save another than OpenGL shows. */
        assert_success(
            quadrille("view", "v.png", UNSCALED, "--device", "gl", "--keys", views[i].keys));
        assert_near(share_on_show(views[i].path), 1, 1 - views[i].share);
    }
}

TEST(saliencys_cut_out_view_saves_the_cut_out)
{
    save_crop(ASSET("coffee.png"), 120, 90, "c.png");
    const outcome result = quadrille("view", "c.png", "--keys", "7 v s");
    assert_string_equal(result.out, "quadrille saliency c.png --cutout c-saliency.png\n");
    check_save(result, "c-saliency.png");
}

TEST(marks_are_read_back_from_a_flag_a_drop_and_a_painted_copy)
{
    save_crop(ASSET("camera.png"), 60, 40, "m.png");
    assert_success(quadrille("view", "m.png", "--keys",
                             "6 up up drag:100,300,800,300 c c drag:100,500,800,600 ctrl+z "
                             "ctrl+shift+z ctrl+z ctrl+y s"));
    qd_image copy = load_image("m.png");
    qd_image marks = load_image("m-marks.png");
    assert_ok(qd_image_set_channels(context, &copy, 3));
    assert_int_equal(qd_image_get(&marks, 5, 27, 1), 0xc8); /* the second stroke is back */
    for (int i = 0; i < 60 * 40 * 3; i++)
        if (qd_opacity(&marks, i / 3 % 60, i / 180) > 0)
            ((uint8_t *)copy.data)[i] = ((uint8_t *)marks.data)[i / 3 * 4 + i % 3];
    assert_ok(qd_image_save(context, "copy.png", &copy));
    qd_image_free(&copy);
    qd_image_free(&marks);
    assert_success(quadrille("view", "m.png", "--marks", "m-marks.png", "--keys", "s"));
    assert_true(same_files("m-colorize.png", "m-colorize-2.png"));
    assert_success(quadrille("view", "m.png", "--keys", "drop:m-marks-2.png s"));
    assert_true(same_files("m-colorize.png", "m-colorize-3.png"));
    assert_success(quadrille("view", "m.png", "--keys", "6 drop:copy.png l s"));
    assert_true(same_files("m-marks.png", "m-marks-4.png"));
}

TEST(colorizations_switches_exclude_each_other_and_reach_the_command)
{
    save_crop(ASSET("coffee.png"), 60, 40, "r.png");
    const outcome result =
        quadrille("view", "r.png", "--flat", "--keys", "up drag:400,300,500,300 t s");
    assert_string_equal(result.out,
                        "quadrille colorize r.png r-marks.png -o r-colorize.png --recolor\n");
    check_save(result, "r-colorize.png");
}

static void save_disc(const char *path)
{
    qd_image scene = disc_scene(120, 90, &(qd_random){1});
    assert_ok(qd_image_save(context, path, &scene));
    qd_image_free(&scene);
}

TEST(a_cut_out_needs_no_strokes_or_only_one_kind)
{
    save_disc("d.png");
    const outcome guessed = quadrille("view", "d.png", "--mode", "cutout", "--keys", "s");
    assert_string_equal(guessed.out, "quadrille cutout d.png -o d-cutout.png\n");
    check_save(guessed, "d-cutout.png");
    const outcome removed = quadrille("view", "d.png", "--keys", "o x drag:40,50,900,50 v v s");
    assert_string_equal(removed.out,
                        "quadrille cutout d.png --strokes d-strokes.png --alpha d-cutout-2.png\n");
    check_save(removed, "d-cutout-2.png");
    qd_image alpha = load_image("d-cutout-2.png");
    int wrong = 0;
    for (int i = 0; i < 120 * 90; i++)
        wrong +=
            (qd_image_get(&alpha, i % 120, i / 120, 0) > 127) != on_disc(120, 90, i % 120, i / 120);
    assert_in_range(wrong, 0, 100);
    qd_image_free(&alpha);
}

TEST(strokes_and_boxes_that_do_not_suit_get_one_line)
{
    save_disc("e.png");
    save_crop(ASSET("coffee.png"), 30, 20, "small.png");
    assert_refusal(quadrille("view", "e.png", "--strokes", "small.png", "--keys", "q"), 1,
                   "small.png: the strokes are 30x20, but the picture is 120x90");
    assert_refusal(quadrille("view", "e.png", "--marks", "none.png", "--keys", "q"), 1, "none.png");
    assert_refusal(quadrille("view", "e.png", "--box", "120,0,9,9", "--keys", "q"), 1,
                   "the box 120,0,9,9 holds no pixel of the picture, which is 120x90");
    assert_refusal(quadrille("view", "e.png", "--box", "118,0,9,9", "--keys", "q"), 1,
                   "the box must hold at least 3 pixels each way, not 2x9");
    assert_refusal(quadrille("view", "--box", "1,2,3"), 2, "--box must be X,Y,WIDTH,HEIGHT");
    assert_refusal(quadrille("view", "--mode", "cut"), 2,
                   "cutout, interpolate or stereo, not 'cut'");
}

TEST(flags_are_kept_and_a_failed_run_fails_the_replay)
{
    save_crop(ASSET("camera.png"), 40, 30, "k.png");
    assert_contains(
        quadrille("view", "k.png", "--estimate=kmeans", "--optimize=icm", "--keys", "p p s").out,
        "k-icm.png --estimate kmeans --optimize icm\n");
    qd_image clear = blank_image(5, 5, 4, QD_U8);
    assert_ok(qd_image_save(context, "clear.png", &clear));
    qd_image_free(&clear);
    const outcome result = quadrille("view", "clear.png", "--keys", "q", "--json");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "clear.png: every pixel is transparent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_saved_equals_what_the_shown_command_writes),
        cmocka_unit_test(plain_modes_save_and_report_their_methods_name),
        cmocka_unit_test(any_name_stays_text_in_the_shown_command),
        cmocka_unit_test(saving_never_replaces_a_file),
        cmocka_unit_test(a_large_image_is_saved_at_full_resolution),
        cmocka_unit_test(odd_pictures_and_windows_draw),
        cmocka_unit_test(mistakes_get_one_line),
        cmocka_unit_test(strokes_are_saved_as_a_layer_that_the_command_accepts),
        cmocka_unit_test(what_is_saved_is_what_is_on_show),
        cmocka_unit_test(saliencys_cut_out_view_saves_the_cut_out),
        cmocka_unit_test(marks_are_read_back_from_a_flag_a_drop_and_a_painted_copy),
        cmocka_unit_test(colorizations_switches_exclude_each_other_and_reach_the_command),
        cmocka_unit_test(a_cut_out_needs_no_strokes_or_only_one_kind),
        cmocka_unit_test(strokes_and_boxes_that_do_not_suit_get_one_line),
        cmocka_unit_test(flags_are_kept_and_a_failed_run_fails_the_replay),
    };
    return RUN_TESTS(tests);
}
