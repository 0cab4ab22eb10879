/* The viewer on a video. */
#include "support/clips.h"
#include "support/scenes.h"

#define view(keys) quadrille("view", "a.mkv", "--size", "400x300", "--keys", keys)

TEST(it_plays_to_the_end_in_every_mode_that_can)
{
    assert_success(shell(MAKE_CLIP(4, "-c:v ffv1 a.mkv")));
    const outcome played = view("3 s 7 s 8 s");
    assert_contains(played.out, "a-icm.png --frames 3");
    assert_contains(played.out, "a-saliency.png --frames 3");
    assert_contains(played.out, "a-edges.png --frames 3");
    assert_contains(view("6 drag:100,150,150,160 s").out, "--frames 0");
}

TEST(a_paused_one_steps_and_its_frame_is_saved_as_the_command_writes_it)
{
    const outcome stepped = view("space 8 up . . . s");
    assert_contains(stepped.out, "--frames 2 --low 35 --high 70");
    assert_command_writes_the_same(stepped.out, "a-edges-2.png");
    assert_contains(view("8 space r s").out, "--frames 0");
}

TEST(motion_goes_through_its_views)
{
    static const char *const keys[] = {"9", "9 v", "9 v v", "9 v v v"};
    for (int i = 0; i < 4; i++) {
        const outcome played = quadrille("view", "a.mkv", "--size", "400x300", "--keys", keys[i],
                                         "--json", "--screenshot", i % 2 ? "odd.png" : "even.png");
        assert_contains(played.out, "\"iterations\": 4");
        assert_true(i == 0 || !same_files("odd.png", "even.png"));
    }
}

TEST(motion_saves_the_video_and_the_frame_on_show)
{
    const outcome saved = view("9 s space v v . . s");
    assert_string_equal(saved.out, "quadrille silhouette a.mkv -o a-motion.mp4\n"
                                   "quadrille flow a.mkv --draw a-motion-2.mp4\n");
    assert_command_writes_the_same(saved.out, "a-motion-2.mp4");
    assert_success(shell("quadrille flow a.mkv --draw all.mkv && ffmpeg -v error -i all.mkv "
                         "-vf 'select=eq(n\\,2)' -frames:v 1 third.png"));
    qd_image shown = load_image("a-motion-view-2.png");
    qd_image third = load_image("third.png");
    assert_near(worst_difference(&shown, &third), 0, 0);
    qd_image_free(&shown);
    qd_image_free(&third);
}

TEST(damage_is_shown_and_fails_the_replay)
{
    assert_success(shell(MAKE_CLIP(60, "-c:v ffv1 b.mkv") "&& head -c 20000 b.mkv >a.mkv"));
    const outcome cut = view("8");
    assert_contains(cut.err, "cut short");
    assert_int_equal(cut.status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_to_the_end_in_every_mode_that_can),
        cmocka_unit_test(a_paused_one_steps_and_its_frame_is_saved_as_the_command_writes_it),
        cmocka_unit_test(motion_goes_through_its_views),
        cmocka_unit_test(motion_saves_the_video_and_the_frame_on_show),
        cmocka_unit_test(damage_is_shown_and_fails_the_replay),
    };
    return RUN_VIDEO_TESTS(tests);
}
