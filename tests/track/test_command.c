/* `track --point`. */
#include "support/clips.h"
#include "support/scenes.h"

#define track(...) quadrille("track", "a.mkv", "-o", "-", "--device", "cpu", __VA_ARGS__)

/* Eight frames of a still photo, and then it is upside down. */
static void make_clip(void)
{
    assert_success(shell("ffmpeg -v error -y -loop 1 -i '" ASSET(
        "astronaut.jpg") "' -frames:v 10 -vf "
                         "\"scale=128:96,format=gray,vflip=enable='gte(n,8)'\" -c:v ffv1 a.mkv"));
}

TEST(points_are_in_the_files_own_pixels_and_frames)
{
    make_clip();
    const outcome result =
        track("--point", "60.5,30,7", "--frames", "6:", "--point=40,50", "--crop", "10,5,110,90");
    assert_int_equal(result.status, 0);
    assert_string_equal(result.out,
                        "frame,id,x,y\n6,1,30.00,45.00\n7,0,50.50,25.00\n7,1,30.00,45.00\n");
    assert_contains(result.err, "a.mkv, frame 8: point 0 is lost after 1 frame: there is a cut");
    assert_contains(result.err, "a.mkv, frame 8: point 1 is lost after 2 frames");
}

TEST(a_point_that_cannot_start_is_refused)
{
    static const char *const malformed[] = {"5",       "5,",    "5,5,", "5,5,-1",
                                            "5,5,1.5", "nan,5", "5,5x"};
    make_clip();
    for (int i = 0; i < QD_COUNT(malformed); i++)
        assert_refusal(track("--point", malformed[i], "--point", "5,5"), 2, "--point must be X,Y");
    assert_refusal(track("--point", "5,5", "--crop", "10,0,50,50"), 2, "outside --crop");
    assert_refusal(track("--point", "5,5,1", "--frames", "2:"), 2, "outside --frames 2:");
    assert_refusal(track("--point", "5,5,4", "--frames", ":3"), 2, "outside --frames :3");
    assert_refusal(track("--point", "5,5", "--point", "128,5"), 1,
                   "a.mkv: point 1, at 128,5, is outside the picture of 128x96");
    assert_refusal(track("--point", "5,5,10", "-o", "t.csv"), 1, "frame 10, and the last is 9");
    assert_int_not_equal(shell("test -e t.csv").status, 0);
}

TEST(a_batch_runs_again_when_any_point_changes)
{
    make_clip();
    assert_contains(shell("for x in 20 21; do quadrille batch track a.mkv -o out --device cpu "
                          "--point $x,20 --point 50,50; done; cat out/a.csv")
                        .out,
                    "\n0,0,21.00,20.00\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_are_in_the_files_own_pixels_and_frames),
        cmocka_unit_test(a_point_that_cannot_start_is_refused),
        cmocka_unit_test(a_batch_runs_again_when_any_point_changes),
    };
    return RUN_VIDEO_TESTS(tests);
}
