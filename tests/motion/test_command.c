/* The motion commands. */
#include <stdlib.h>
#include <string.h>

#include "support/clips.h"
#include "support/scenes.h"

#define on_cpu(...) quadrille(__VA_ARGS__, "--device", "cpu")

TEST(two_pictures_give_a_flo_file_and_its_colours)
{
    qd_image photo = load_image(ASSET("astronaut.jpg"));
    for (int n = 0; n < 2; n++) {
        const qd_image view = qd_image_part(&photo, 180 - 3 * n, 80 + 2 * n, 90, 70);
        assert_ok(qd_image_save(context, n ? "b.png" : "a.png", &view));
    }
    qd_image_free(&photo);
    assert_success(on_cpu("flow", "a.png", "b.png", "-o", "f.flo", "--draw", "drawn.png"));
    assert_success(on_cpu("flow", "a.png", "b.png", "-o", "f.png"));
    assert_true(same_files("f.png", "drawn.png"));
    size_t size;
    char *file = read_file("f.flo", &size);
    float middle[2];
    assert_int_equal(size, 12 + 8 * 90 * 70);
    assert_memory_equal(file, "PIEH\x5a\0\0\0\x46\0\0\0", 12);
    memcpy(middle, file + 12 + 8 * (35 * 90 + 45), sizeof middle);
    assert_near(middle[0], 3, 0.05);
    assert_near(middle[1], -2, 0.05);
    free(file);
    assert_refusal(on_cpu("flow", "a.png", ASSET("camera.png"), "--json"), 1,
                   "camera.png: this frame is 512x512");
    assert_contains(on_cpu("flow", "a.png", "b.png", "--json", "--paper", "--smoothness=2").err,
                    "does not use smoothness");
    assert_contains(
        on_cpu("flow", "a.png", "b.png", "--json", "--method=variational", "--sigma=2").err,
        "does not use sigma");
    assert_refusal(on_cpu("flow", "a.png", "--json"), 1, "one picture");
    assert_refusal(on_cpu("flow", "a.png", "b.png", "-o", "f.txt"), 2, "must end in");
}

TEST(an_npy_name_gets_the_numbers_and_not_their_drawing)
{
    assert_success(shell(MAKE_CLIP(3, "-c:v ffv1 n.mkv")));
    assert_success(on_cpu("flow", "n.mkv", "-o", "n.flo", "--frames", "1:2"));
    assert_success(on_cpu("flow", "n.mkv", "-o", "n.npy", "--frames", "1:2"));
    assert_contains(shell("head -c 128 n.npy | tail -c +11").out, "f4'");
    assert_contains(shell("head -c 128 n.npy | tail -c +11").out, ", 2)");
    assert_success(shell("cmp n.npy n.flo 128 12"));
    assert_refusal(on_cpu("flow", "n.mkv", "-o", "n.npy"), 1, "choose two frames");
    assert_contains(on_cpu("track", "n.mkv", "-o", "t.npy").err, "written as CSV");
    assert_success(on_cpu("track", "n.mkv", "-o", "t.csv"));
    assert_true(same_files("t.npy", "t.csv"));
}

TEST(a_video_gives_tables_and_videos_of_its_own_length)
{
    assert_success(shell(MAKE_CLIP(9, "-c:v ffv1 a.mkv")));
    assert_success(on_cpu("flow", "a.mkv", "-o", "f.mkv"));
    assert_success(on_cpu("silhouette", "a.mkv", "-o", "s.mkv"));
    const outcome tracks =
        on_cpu("track", "a.mkv", "-o", "-", "-n1", "--frames", "2:", "--draw", "t.mkv");
    assert_contains(tracks.out, "frame,id,x,y\n2,0,");
    assert_contains(tracks.out, "\n8,0,");
    const outcome events =
        on_cpu("events", "a.mkv", "--normal", "a.mkv", "-o", "-", "--draw", "e.mkv");
    assert_contains(events.out, "frame,score,event,x,y,width,height\n0,0.0000,0,0,0,0,0\n1,");
    assert_string_equal(shell("for v in f s t e; do " DESCRIBE("$v.mkv") "| cut -d, -f5; done").out,
                        "9\n9\n7\n9\n");
    assert_string_equal(on_cpu("shots", "a.mkv", "-o", "-", "--frames", "3:").out,
                        "first,last\n3,8\n");
    assert_success(on_cpu("flow", "a.mkv", "-o", "f.flo", "--frames", "3:4"));
    assert_refusal(on_cpu("flow", "a.mkv", "-o", "f.flo"), 1, "choose two frames");
    assert_refusal(on_cpu("events", "a.mkv", "--json"), 2, "--normal is missing");
    assert_refusal(
        on_cpu("events", "a.mkv", "--json", "--normal", "a.mkv", "--normal-frames", ":3"), 1,
        "at least 6 frames, and has 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_pictures_give_a_flo_file_and_its_colours),
        cmocka_unit_test(an_npy_name_gets_the_numbers_and_not_their_drawing),
        cmocka_unit_test(a_video_gives_tables_and_videos_of_its_own_length),
    };
    return RUN_VIDEO_TESTS(tests);
}
