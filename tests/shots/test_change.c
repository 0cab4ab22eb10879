/* The change of scene between two frames. */
#include "solvers/scene_change/scene_change.h"
#include "support/check.h"
#include "support/oracle_shots.h"
#include "support/scenes.h"

static qd_image coffee, astronaut;

static qd_frame on_device(const qd_image *image)
{
    qd_frame frame = qd_frame_of(image);
    if (context->gl)
        qd_frame_upload(&frame, context->gl, NULL);
    return frame;
}

/* Leaves the two thumbnails in `scenes`. */
static bool feed_pair(qd_scene_change *scenes, qd_image one, qd_image other)
{
    bool is_cut = false;
    if (context->gl)
        qd_gl_enter(context->gl);
    for (int n = 0; n < 2; n++) {
        assert_false(is_cut);
        qd_frame frame = on_device(n ? &other : &one);
        assert_true(qd_scene_change_feed(scenes, context->gl, &frame, &is_cut));
        qd_frame_clear(&frame);
    }
    if (context->gl)
        qd_gl_leave(context->gl);
    return is_cut;
}

static bool is_cut(qd_image one, qd_image other)
{
    qd_scene_change scenes = {0};
    const bool found = feed_pair(&scenes, one, other);
    qd_scene_change_free(&scenes);
    return found;
}

static void check_pair(qd_image one, qd_image other)
{
    qd_scene_change scenes = {0};
    feed_pair(&scenes, one, other);
    for (int y = 0; y < QD_THUMBNAIL_HEIGHT; y += 3)
        for (int x = 0; x < QD_THUMBNAIL_WIDTH; x += 3)
            for (int c = 0; c < 4; c++)
                assert_near(scenes.latest->cells[y][x][c], oracle_cell(&one, x, y, c),
                            c < 3 ? 0.001 : 0.1);
    assert_near(qd_change_between(&scenes.latest[0], &scenes.latest[1]),
                oracle_scene_change(&one, &other), 1e-3);
    qd_scene_change_free(&scenes);
}

TEST(thumbnails_and_changes_are_the_oracles)
{
    for (int channels = 1; channels <= 4; channels++) {
        qd_image photo = convert_image(&astronaut, channels, QD_U8);
        for (int i = 0; channels % 2 == 0 && i < 512 * 512; i++)
            qd_image_set(&photo, i % 512, i / 512, channels - 1, 255 - i % 512 * 0.4);
        const int height = 60 * channels - 1;
        check_pair(qd_image_part(&photo, 20, 50, 231, height),
                   qd_image_part(&photo, 20 + 15 * channels * channels, 71, 231, height));
        qd_image_free(&photo);
    }
}

/* A part of a photo, with each sample as gain * sample + offset, between bars of that height. */
static qd_image view_of(const qd_image *photo, int left, double gain, double offset, int bar)
{
    qd_image view = blank_image(320, 180 + 2 * bar, 3, QD_U8);
    for (int i = 0; i < 320 * 180 * 3; i++)
        qd_image_set(&view, i / 3 % 320, bar + i / 960, i % 3,
                     offset + gain * qd_image_get(photo, left + i / 3 % 320, 80 + i / 960, i % 3));
    return view;
}

static bool is_cut_freeing(qd_image one, qd_image other)
{
    const bool found = is_cut(one, other);
    qd_image_free(&one);
    qd_image_free(&other);
    return found;
}

TEST(another_photo_is_a_cut_even_in_the_dark_or_between_bars)
{
    assert_true(is_cut_freeing(view_of(&coffee, 0, 1, 0, 0), view_of(&astronaut, 0, 1, 0, 0)));
    assert_true(is_cut_freeing(view_of(&coffee, 0, 0.2, 0, 0), view_of(&astronaut, 0, 0.2, 0, 0)));
    assert_true(
        is_cut_freeing(view_of(&coffee, 0, 0.3, 150, 40), view_of(&astronaut, 0, 0.3, 150, 40)));
    assert_true(is_cut_freeing(view_of(&coffee, 0, 0, 0, 0), view_of(&coffee, 0, 1, 0, 0)));
    assert_true(is_cut_freeing(view_of(&coffee, 0, 0, 60, 0), view_of(&coffee, 0, 0, 160, 0)));
}

TEST(a_large_move_or_a_change_of_light_is_none)
{
    assert_false(is_cut_freeing(view_of(&coffee, 0, 1, 0, 0), view_of(&coffee, 75, 1, 0, 0)));
    assert_false(is_cut_freeing(view_of(&coffee, 9, 0.4, 0, 0), view_of(&coffee, 0, 1, 30, 0)));
    assert_false(is_cut_freeing(view_of(&coffee, 0, 0, 60, 0), view_of(&coffee, 0, 0, 70, 0)));
    qd_image dots = noise_image(650, 490, 1, QD_U8, &(qd_random){1});
    assert_false(
        is_cut(qd_image_part(&dots, 0, 0, 640, 480), qd_image_part(&dots, 5, 7, 640, 480)));
    qd_image_free(&dots);
}

static int start(void **state)
{
    const int failed = start_tests(state);
    coffee = load_image(ASSET("coffee.png"));
    astronaut = load_image(ASSET("astronaut.jpg"));
    return failed;
}

static int end(void **state)
{
    qd_image_free(&coffee);
    qd_image_free(&astronaut);
    return end_tests(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thumbnails_and_changes_are_the_oracles),
        cmocka_unit_test(another_photo_is_a_cut_even_in_the_dark_or_between_bars),
        cmocka_unit_test(a_large_move_or_a_change_of_light_is_none),
    };
    return cmocka_run_group_tests(tests, start, end);
}
