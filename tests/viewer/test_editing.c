/* The viewer as an editor: its strokes, its buttons and its questions. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driving.h"
#include "viewer/question.h"
#include "viewer/stroke_file.h"

/* The picture, of 96x64, is at (16, 64) in the window, and 9.875 times its size. */
static double across(double x)
{
    return 16 + 9.875 * x;
}

static double down(double y)
{
    return 64 + 9.875 * y;
}

static void paint_dot(int x, int y)
{
    paint(across(x + 0.5), down(y + 0.5), across(x + 0.5), down(y + 0.5));
}

static bool is_painted(int x, int y)
{
    return layer_value(x, y, 3) == 255;
}

static void draw(void)
{
    qd_texture *frame = qd_gl_texture(context->gl, QD_RGBA8, 1280, 760, 0);
    qd_gl_bind_framebuffer(context->gl, frame, 0);
    assert_ok(app_draw(&viewer));
    qd_gl_release(context->gl, frame);
}

/* At those shares of the width and the height of the key's button. */
static void click_at(int key, double x, double y)
{
    draw();
    const button *found = button_of(&viewer.state.clickable, key);
    assert_non_null(found);
    input_move(&viewer.state, found->place.x + x * found->place.width,
               found->place.y + y * found->place.height);
    input_button(&viewer.state, true, true);
    input_button(&viewer.state, true, false);
}

static void click(int key)
{
    click_at(key, 0.5, 0.5);
}

static void finish_saves(void)
{
    for (; app_is_saving(&viewer); usleep(1000))
        app_update(&viewer, INFINITY);
}

static void drop(const char *path)
{
    drop_files(&viewer.state, 1, &path);
}

TEST(redo_brings_strokes_back_until_another_is_painted)
{
    press('6');
    paint_dot(10, 10);
    paint(across(20), down(20.5), across(30), down(20.5));
    press(input_shortcut('z', false));
    press(input_shortcut('z', false));
    assert_false(is_painted(10, 10));
    press(input_shortcut('z', true));
    assert_true(is_painted(10, 10) && !is_painted(20, 20));
    press(input_shortcut('y', false));
    assert_true(is_painted(20, 20) && is_painted(29, 20));
    press(KEY_DELETE);
    assert_false(is_painted(10, 10));
    press('u');
    press('u');
    viewer.state.holds_shift = true; /* a line from the first dot */
    paint_dot(10, 40);
    press('y');
    assert_true(is_painted(10, 30) && !is_painted(25, 20));
}

TEST(a_preview_keeps_thin_strokes_and_is_the_same_from_their_file)
{
    const qd_image picture = {100, 50};
    strokes painted = {0};
    strokes loaded = {0};
    stroke_layer layers[2] = {0};
    for (int i = 0; i < 6; i++) { /* a thin line that misses every block's middle, and a zigzag */
        assert_true(strokes_add(&painted, &picture,
                                i < 2
                                    ? (edit){EDIT_PAINT, i == 1, 99 * i, 0.5, 0.1, 0xff0000}
                                    : (edit){EDIT_PAINT, i > 2, 15 * i, 20 + i % 2 * 20, 3, 255}));
        assert_ok(stroke_layer_update(&layers[0], context, &painted, &picture, 3));
    }
    edit file = {EDIT_REPLACE};
    assert_ok(strokes_draw(context, &painted, &picture, &file.layer));
    assert_true(strokes_add(&loaded, &picture, file));
    assert_ok(stroke_layer_update(&layers[1], context, &loaded, &picture, 3));
    assert_near(agreement(&layers[0].reduced, &layers[1].reduced), 1, 0);
    for (int x = 0; x < 33; x++)
        assert_int_equal(qd_image_get(&layers[0].reduced, x, 0, 0), 255);
    stroke_layer_free(&layers[0]);
    stroke_layer_free(&layers[1]);
    strokes_free(&painted);
    strokes_free(&loaded);
}

TEST(a_preview_of_line_art_keeps_its_thinnest_lines)
{
    source drawing = {.image = blank_image(9, 9, 1, QD_U8), .step = 1};
    memset(drawing.image.data, 255, 9 * 9);
    memset(qd_image_row(&drawing.image, 3), 0, 9);
    for (int keeps_lines = 0; keeps_lines < 2; keeps_lines++) {
        assert_ok(source_reduce(context, 9, keeps_lines, &drawing));
        assert_int_equal(label_at(&drawing.reduced, 2, 1), keeps_lines ? 0 : 255);
        assert_int_equal(label_at(&drawing.reduced, 2, 0), 255);
    }
    source_free(&drawing);
}

TEST(every_mode_and_setting_can_be_clicked)
{
    const viewer_state *self = &viewer.state;
    for (int i = self->mode_count - 1; i >= 0; i--) {
        click(KEY_MODE + i);
        assert_ptr_equal(self->settings.mode, &self->modes[i]);
    }
    static const int keys[] = {KEY_UP, ']', 'r', 'v', KEY_TAB, ' ', 'p', KEY_LEFT, '+', 'h'};
    for (int i = 0; i < QD_COUNT(keys); i++)
        click(keys[i]);
    assert_string_equal(setting("classes"), "5");
    assert_string_equal(setting("beta"), "1.5");
    assert_string_equal(setting("seed"), "1");
    assert_true(self->view == 1 && self->split && self->help && self->camera.zoom == 1.25);
    assert_string_equal(title(), "Quadrille - b.png - K-means (paper) - paused");
}

TEST(the_picker_and_the_eyedropper_set_the_brushs_colour)
{
    for (int i = 0; i < SWATCHES; i++)
        assert_int_equal(rgb_of(hsv_of(palette[i])), palette[i]);
    press('6');
    click('w');
    input_move(&viewer.state, 900, 300); /* on the picker, which no frame has shown yet */
    app_button(&viewer, true, true);
    app_button(&viewer, true, false);
    click_at(KEY_HUE, 2.0 / 3, 0.5);
    click_at(KEY_SHADE, 0.75, 0.2);
    assert_true(strokes_are_empty(state_strokes(&viewer.state)));
    paint_dot(10, 10);
    assert_int_equal(layer_value(10, 10, 0) << 16 | layer_value(10, 10, 1) << 8 |
                         layer_value(10, 10, 2),
                     0x3333cc);
    press(KEY_TAB); /* the original has the photo's colours */
    press('i');
    paint_dot(20, 30);
    input_move(&viewer.state, across(5), down(5)); /* before the next frame */
    draw();
    for (int c = 0; c < 3; c++)
        assert_near(255 * colour_channel(rgb_of(viewer.state.brush.colour), c),
                    qd_image_get(&viewer.state.source.image, 20, 30, c), 0.01);
    assert_false(is_painted(20, 30));
    paint_dot(20, 30);
    assert_true(is_painted(20, 30));
}

TEST(quitting_asks_about_the_strokes_of_any_picture_and_mode)
{
    press('6');
    paint_dot(10, 10);
    press('1');
    press(KEY_LEFT);
    input_key(&viewer.state, KEY_CLOSE, false);
    assert_string_equal(question_describe(&viewer.state).detail, "They are unsaved on a.png.");
    input_key(&viewer.state, KEY_CLOSE, false);
    press('q');
    assert_contains(title(), "- asking");
    click(KEY_ESCAPE);
    assert_false(viewer.state.wants_quit || viewer.state.question);
    press('q');
    click('s');
    finish_saves();
    assert_true(viewer.state.wants_quit);
    qd_image marks = load_image("a-marks.png");
    assert_true(marks.width == 96 && qd_opacity(&marks, 10, 10) == 1);
    qd_image_free(&marks);
    assert_int_equal(unlink("a-marks.png"), 0);
}

static void keep_command(void *user, const char *names, const char *line)
{
    (void)names;
    snprintf(user, PATH_MAX, "%s", line);
}

TEST(the_command_that_reopens_strokes_has_their_modes_switch)
{
    char command[PATH_MAX] = "";
    options.on_saved = keep_command;
    options.user = command;
    press('6');
    press('t');
    paint_dot(10, 10);
    press('1');
    press('q');
    press('s');
    finish_saves();
    assert_int_equal(unlink("a-marks.png"), 0);
    assert_string_equal(command, "quadrille view a.png --marks a-marks.png --recolor");
}

TEST(it_stays_open_if_the_strokes_cannot_be_written)
{
    press('6');
    paint_dot(10, 10);
    assert_true(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    press('s');
    press('q');
    assert_true(viewer.state.wants_quit);
    finish_saves();
    assert_int_equal(chdir(".."), 0);
    assert_false(viewer.state.wants_quit);
    press('q');
    assert_contains(title(), "- asking");
    press('d');
    assert_true(viewer.state.wants_quit && viewer.save_failed);
    viewer.save_failed = false;
}

static void save_dot(const char *path, int width, int height)
{
    qd_image layer = blank_image(width, height, 4, QD_U8);
    memset((char *)qd_image_row(&layer, 5) + 4 * 7, 200, 4);
    assert_ok(qd_image_save(context, path, &layer));
    qd_image_free(&layer);
}

TEST(a_dropped_file_is_strokes_or_a_picture_and_loses_nothing)
{
    save_dot("layer.png", 96, 64);
    save_dot("other-marks-2.png", 20, 10);
    press('6');
    paint_dot(10, 10);
    drop("layer.png");
    press('0');
    assert_true(is_painted(7, 5) && !is_painted(10, 10));
    press('u');
    drop("other-marks-2.png");
    assert_string_equal(viewer.state.message.detail,
                        "other-marks-2.png: the strokes are 20x10, but the picture is 96x64");
    drop("a.png");
    assert_contains(title(), "- asking");
    press('o');
    assert_true(viewer.state.file_index == 3 && !is_painted(10, 10));
    press(KEY_RIGHT);
    assert_true(is_painted(10, 10));
}

static void assert_box(box expected)
{
    const box found = strokes_box(state_strokes(&viewer.state));
    assert_true(found.x == expected.x && found.y == expected.y && found.width == expected.width &&
                found.height == expected.height);
}

TEST(a_box_is_clipped_resized_and_undone)
{
    press('o');
    paint(2, 2, 900, 50);
    assert_box((box){0});
    paint(across(80), down(50), 2, down(10));
    assert_box((box){0, 10, 80, 40});
    press('c');
    paint(across(80), down(30), across(60), down(5));
    assert_box((box){0, 10, 60, 40});
    press('u');
    assert_box((box){0, 10, 80, 40});
    paint(across(94), down(20), across(97), down(40)); /* its outline would be no rectangle */
    assert_box((box){0, 10, 80, 40});
    press('6');
    assert_true(strokes_are_empty(state_strokes(&viewer.state)));
}

static qd_image shown_result(void)
{
    qd_image image;
    assert_ok(run_present(&viewer.running, viewer.state.view));
    assert_ok(qd_frame_read(viewer.running.frame, &image));
    return image;
}

TEST(a_cut_out_follows_its_strokes_and_their_undoing)
{
    press('o');
    paint(across(10), down(5), across(86), down(60));
    press(KEY_UP);
    press(KEY_UP);
    paint_dot(48, 30);
    qd_image before = shown_result();
    assert_true(qd_opacity(&before, 48, 30) == 1 && qd_opacity(&before, 2, 30) == 0);
    press('x');
    paint_dot(48, 30);
    qd_image after = shown_result();
    assert_true(qd_opacity(&after, 48, 30) == 0);
    qd_image_free(&after);
    press('u');
    after = shown_result();
    assert_near(agreement(&before, &after), 1, 0);
    qd_image_free(&before);
    qd_image_free(&after);
}

TEST(strokes_that_cross_the_box_are_saved_whole)
{
    press('o');
    paint(across(10), down(5), across(60), down(60));
    press(KEY_UP);
    press(KEY_UP);
    paint(across(50), down(30), across(80), down(35));
    qd_image shown = shown_result();
    press('s');
    finish_saves();
    qd_image written = load_image("a-cutout.png");
    assert_near(agreement(&shown, &written), 1, 0);
    drop("a-strokes.png");
    press('x');
    assert_true(is_painted(59, 31));
    assert_box((box){10, 5, 50, 55});
    paint(across(10), down(1), across(10), down(63)); /* over the whole of a side */
    press('s');
    finish_saves();
    drop("a-strokes-2.png");
    assert_box((box){10, 5, 50, 55});
    qd_image_free(&shown);
    qd_image_free(&written);
}

TEST(the_soft_edge_on_show_is_of_the_latest_strokes)
{
    press('o');
    paint(across(10), down(5), across(86), down(60));
    input_key(&viewer.state, 'u', false);
    while (viewer.state.wants_restart || run_is_going(&viewer.running))
        app_update(&viewer, INFINITY);
    app_update(&viewer, INFINITY); /* begins a matte, which the next stroke makes useless */
    assert_contains(title(), "- running");
    input_key(&viewer.state, 'f', false);
    paint_dot(1, 62);
    qd_image shown = shown_result();
    assert_true(shown.channels == 4 && qd_opacity(&shown, 1, 62) == 1);
    qd_image_free(&shown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(redo_brings_strokes_back_until_another_is_painted),
        cmocka_unit_test(a_preview_keeps_thin_strokes_and_is_the_same_from_their_file),
        cmocka_unit_test(a_preview_of_line_art_keeps_its_thinnest_lines),
        VIEWER_TEST(every_mode_and_setting_can_be_clicked),
        VIEWER_TEST(the_picker_and_the_eyedropper_set_the_brushs_colour),
        VIEWER_TEST(quitting_asks_about_the_strokes_of_any_picture_and_mode),
        VIEWER_TEST(the_command_that_reopens_strokes_has_their_modes_switch),
        VIEWER_TEST(it_stays_open_if_the_strokes_cannot_be_written),
        VIEWER_TEST(a_dropped_file_is_strokes_or_a_picture_and_loses_nothing),
        VIEWER_TEST(a_box_is_clipped_resized_and_undone),
        VIEWER_TEST(a_cut_out_follows_its_strokes_and_their_undoing),
        VIEWER_TEST(strokes_that_cross_the_box_are_saved_whole),
        VIEWER_TEST(the_soft_edge_on_show_is_of_the_latest_strokes),
    };
    return RUN_TESTS(tests);
}
