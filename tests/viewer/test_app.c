/* The viewer's logic, driven directly on a headless context. */

#include <malloc.h>
#include <string.h>

#include "driving.h"
#include "support/program.h"
#include "support/volumes.h"
#include "viewer/painting.h"

static int iterations(void)
{
    return qd_job_report(viewer.running.job)->iterations;
}

TEST(pause_holds_and_a_dot_does_one_iteration)
{
    press(' ');
    assert_int_equal(iterations(), 0);
    press('.');
    press('.');
    assert_int_equal(iterations(), 2);
    assert_int_equal(viewer.running.sample_count, 2);
    assert_string_equal(title(), "Quadrille - a.png - Mean field - paused");
    press(' ');
    assert_string_equal(title(), "Quadrille - a.png - Mean field - done");
}

TEST(a_change_of_settings_restarts_and_a_change_of_view_does_not)
{
    static const int restarting[] = {'3', KEY_UP, KEY_DOWN, ']', '[', 'p', 'R'};
    press('5');
    for (int i = 0; i < QD_COUNT(restarting); i++) {
        input_key(&viewer.state, restarting[i], false);
        assert_contains(title(), "- running");
        press('v');
        input_key(&viewer.state, 'v', false);
        input_key(&viewer.state, KEY_TAB, false);
        assert_contains(title(), "- done");
    }
}

TEST(settings_stay_in_range_and_survive_the_papers_version)
{
    for (int i = 0; i < 40; i++) {
        input_key(&viewer.state, KEY_DOWN, true);
        input_key(&viewer.state, ']', true);
        input_key(&viewer.state, 'r', i > 0);
    }
    press('p');
    assert_string_equal(setting("classes"), "2");
    assert_string_equal(setting("beta"), "20");
    assert_string_equal(setting("seed"), "1");
    assert_string_equal(setting("update"), "simultaneous");
    assert_string_equal(setting("optimize"), "meanfield");
    press('p');
    assert_string_equal(setting("update"), "phased");
}

TEST(m_goes_through_every_mode_and_wraps)
{
    static const char *const plain[] = {"superpixels", "filter", "shots"};
    press('b');
    for (int i = NUMBERED_MODES; i < viewer.state.mode_count; i++) {
        press('m');
        assert_ok(app_draw(&viewer));
        assert_ptr_equal(viewer.state.settings.mode, &viewer.state.modes[i]);
        /* There is no video, and the second file is broken. */
        const bool lacks_input = viewer.state.settings.method->feeding == QD_FEEDING_SEQUENCE ||
                                 viewer.state.settings.mode->takes_pair;
        assert_int_equal(viewer.running.shown.texture != 0, !lacks_input);
    }
    for (int i = 0; i < QD_COUNT(plain); i++) {
        int found = 0;
        for (int m = 0; m < viewer.state.mode_count; m++)
            found += strcmp(viewer.state.modes[m].title, plain[i]) == 0;
        assert_int_equal(found, 1);
    }
    press('m');
    assert_contains(title(), "K-means");
}

static void choose(const char *name)
{
    while (strcmp(viewer.state.settings.mode->name, name) != 0)
        input_key(&viewer.state, 'm', false);
}

TEST(a_plain_modes_knobs_take_round_steps_and_exclude_each_other)
{
    static const char *const lower[] = {"1.5", "1",    "0.7", "0.5", "0.3",
                                        "0.2", "0.15", "0.1", "0.1"};
    choose("filter");
    assert_string_equal(setting("gaussian"), "2");
    for (int i = 0; i < QD_COUNT(lower); i++) {
        press(KEY_DOWN);
        assert_string_equal(setting("gaussian"), lower[i]);
    }
    press(']');
    press(']');
    assert_string_equal(setting("gaussian"), "0");
    choose("superpixels");
    press(KEY_UP);
    assert_string_equal(setting("superpixels"), "500");
    choose("filter");
    assert_string_equal(setting("box"), "2");
}

TEST(a_bad_file_leaves_its_message_and_the_picture)
{
    press(KEY_RIGHT);
    assert_contains(viewer.state.message.detail, "broken.png: not a PNG");
    assert_contains(title(), "a.png");
    press(KEY_RIGHT);
    assert_string_equal(viewer.state.message.detail, "");
    assert_contains(title(), "b.png");
    state_add_files(&viewer.state, 2, (const char *[]){"none.png", ASSET("rocket.jpg")});
    assert_contains(title(), "rocket.jpg - Mean field - running");
}

TEST(the_wheel_zooms_at_the_pointer_and_dragging_pans)
{
    viewer_state *self = &viewer.state;
    const box before = camera_picture(&self->camera, &self->source.image);
    input_move(self, 300, 200);
    input_wheel(self, 3);
    const box after = camera_picture(&self->camera, &self->source.image);
    assert_near(after.width / before.width, pow(1.25, 3), 1e-9);
    assert_near((300 - after.x) / after.width, (300 - before.x) / before.width, 1e-9);
    assert_near((200 - after.y) / after.height, (200 - before.y) / before.height, 1e-9);
    input_button(self, true, true);
    input_move(self, 280, 230);
    input_button(self, true, false);
    input_move(self, 0, 0);
    assert_near(camera_picture(&self->camera, &self->source.image).x, after.x - 20, 1e-9);
    assert_near(camera_picture(&self->camera, &self->source.image).y, after.y + 30, 1e-9);
}

TEST(dim_16_bit_data_is_stretched_in_spite_of_a_hot_pixel)
{
    qd_image image = noise_image(80, 80, 1, QD_U16, &(qd_random){1});
    for (int i = 1; i < 80 * 80; i++)
        ((uint16_t *)image.data)[i] /= 16;
    *(uint16_t *)image.data = 65535;
    assert_ok(qd_image_save(context, "dim.png", &image));
    qd_image_free(&image);
    state_add_files(&viewer.state, 1, (const char *[]){"dim.png"});
    assert_near(viewer.state.source.levels.white * 65535, 4095, 30);
    assert_near(viewer.state.source.levels.black * 65535, 0, 30);
}

/* Names are not reused by every driver, so count those that are alive. */
static int count_gl_objects(void)
{
    int count = 0;
    for (GLuint name = 1; name < 50000; name++)
        count += glIsTexture(name) + glIsFramebuffer(name) + glIsProgram(name) + glIsShader(name) +
                 glIsBuffer(name) + glIsVertexArray(name);
    return count;
}

static void switch_modes(int times)
{
    for (int i = 0; i < times; i++) {
        press('m');
        assert_ok(app_draw(&viewer));
    }
    glFinish();
}

TEST(two_hundred_mode_switches_leak_nothing)
{
    qd_texture *frame = qd_gl_texture(context->gl, QD_RGBA32F, 320, 190, 0);
    qd_gl_bind_framebuffer(context->gl, frame, 0);
    camera_resize(&viewer.state.camera, frame->width, frame->height, 1);
    settings_apply(&viewer.state.settings, &(qd_setting){"sa-cooling", "0.8"}, 1);
    press('6');
    paint(50, 100, 120, 110);
    switch_modes(4 * viewer.state.mode_count);
    const int objects = count_gl_objects();
    const struct mallinfo2 before = mallinfo2();
    switch_modes(26 * viewer.state.mode_count);
    const struct mallinfo2 after = mallinfo2();
    assert_int_equal(count_gl_objects(), objects);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    /* The driver's caches breathe a little. This is a kilobyte for each switch. */
    assert_near((double)(after.uordblks + after.hblkhd), (double)(before.uordblks + before.hblkhd),
                200e3);
    qd_gl_release(context->gl, frame);
}

TEST(strokes_can_be_painted_erased_and_undone_and_stay_with_their_file)
{
    press(KEY_UP); /* a parameter of segmentation, to find again at the end */
    press('6');
    assert_null(viewer.running.job);
    press(KEY_UP);
    paint(100, 385, 900, 385);
    assert_int_equal(layer_value(48, 32, 0), palette[0] >> 16);
    assert_false(viewer.running.is_warm);
    assert_ok(app_draw(&viewer));
    paint(519, 19, 519, 19); /* the eighth swatch */
    paint(495, 100, 495, 600);
    assert_int_equal(layer_value(48, 32, 0), palette[7] >> 16);
    assert_true(viewer.running.is_warm);
    press('e');
    paint(495, 385, 495, 385);
    assert_int_equal(layer_value(48, 32, 3), 0);
    press('u');
    press('u');
    press(KEY_LEFT);
    assert_false(has_marks(&viewer.layer.full));
    press(KEY_RIGHT);
    assert_int_equal(layer_value(48, 32, 0), palette[0] >> 16);
    assert_string_equal(title(), "Quadrille - a.png - Colorize - done");
    press('1');
    assert_string_equal(setting("classes"), "5");
}

/* The labels on show are the truth's, of the slice whose voxels are `steps` apart. */
static void assert_shows(const volume *truth, qd_voxel first, const int64_t steps[2])
{
    qd_image shown;
    assert_ok(run_present(&viewer.running, viewer.state.view));
    assert_ok(run_present_slice(&viewer.running, viewer.context, &viewer.state.source.volume,
                                viewer.state.source_serial));
    assert_ok(qd_frame_read(viewer.running.frame, &shown));
    assert_true(shown.width == viewer.state.source.image.width &&
                shown.height == viewer.state.source.image.height);
    const uint8_t *labels = qd_raster_place(&truth->raster, first, 0);
    for (int y = 0; y < shown.height; y++) {
        for (int x = 0; x < shown.width; x++) {
            assert_int_equal(label_at(&shown, x, y), labels[x * steps[0] + y * steps[1]]);
            assert_int_equal(label_at(&shown, x, y),
                             label_at(&viewer.state.source.image, x, y) > 128);
        }
    }
    qd_image_free(&shown);
}

TEST(a_volume_is_shown_by_slices_along_any_axis_while_its_run_goes_on)
{
    qd_random random = {1};
    volume truth = cell_labels(20, 14, 10, 2, 6, &random);
    volume values = noisy_bands(&truth, 1, QD_I16, (double[]){-100, 100}, 5, &random);
    assert_ok(qd_array_save(context, "v.npy", &values.array, NULL));
    options.settings[options.setting_count++] = (qd_setting){"volume", "1"};
    settings_apply(&viewer.state.settings, (qd_setting[]){{"classes", "2"}, {"volume", "1"}}, 2);
    state_add_files(&viewer.state, 1, (const char *[]){"v.npy"});
    press('5');
    const qd_job *job = viewer.running.job;
    assert_shows(&truth, (qd_voxel){0, 0, 5}, (int64_t[]){1, 20});
    input_wheel(&viewer.state, 1.5);
    input_wheel(&viewer.state, 0.5);
    assert_shows(&truth, (qd_voxel){0, 0, 7}, (int64_t[]){1, 20});
    input_key(&viewer.state, 'a', false);
    input_key(&viewer.state, KEY_PAGE_DOWN, false);
    assert_shows(&truth, (qd_voxel){0, 6, 0}, (int64_t[]){1, 280});
    input_key(&viewer.state, 'a', false);
    assert_shows(&truth, (qd_voxel){10, 0, 0}, (int64_t[]){20, 280});
    assert_true(viewer.running.job == job && !app_is_iterating(&viewer));
    press('o');
    painting_add(&viewer.state, (edit){EDIT_PAINT, .x = 12, .y = 3, .radius = 1, .colour = 0xff00});
    input_key(&viewer.state, 'a', false);
    assert_contains(viewer.state.message.headline, "Save or clear the strokes");
    assert_int_equal(viewer.state.source.image.width, 14);
    const outcome saved = quadrille("view", "v.npy", "--volume", "--nodata", "100", "--spacing",
                                    "1,1,3", "-k", "2", "--keys", "v v v s");
    assert_command_writes_the_same(saved.out, "v-meanfield.tif");
    qd_array_free(&values.array);
    qd_array_free(&truth.array);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VIEWER_TEST(pause_holds_and_a_dot_does_one_iteration),
        VIEWER_TEST(a_change_of_settings_restarts_and_a_change_of_view_does_not),
        VIEWER_TEST(settings_stay_in_range_and_survive_the_papers_version),
        VIEWER_TEST(m_goes_through_every_mode_and_wraps),
        VIEWER_TEST(a_plain_modes_knobs_take_round_steps_and_exclude_each_other),
        VIEWER_TEST(a_bad_file_leaves_its_message_and_the_picture),
        VIEWER_TEST(the_wheel_zooms_at_the_pointer_and_dragging_pans),
        VIEWER_TEST(dim_16_bit_data_is_stretched_in_spite_of_a_hot_pixel),
        VIEWER_TEST(a_volume_is_shown_by_slices_along_any_axis_while_its_run_goes_on),
        VIEWER_TEST(two_hundred_mode_switches_leak_nothing),
        VIEWER_TEST(strokes_can_be_painted_erased_and_undone_and_stay_with_their_file),
    };
    return RUN_TESTS(tests);
}
