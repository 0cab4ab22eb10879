/* Slow motion and higher rates, through the command. */
#include "motion/layers.h"
#include "video/inspect.h"

#define INTERPOLATE "quadrille interpolate --device cpu --iterations 1 "

/* Three frames at 10 a second, in which the photo moves 6 pixels down each time. */
static void make_pan(void)
{
    for (int n = 0; n < 3; n++) {
        qd_image frame = layers(64, 24, 0, 6 * n);
        assert_ok(qd_image_save(context, (const char *[]){"0.png", "1.png", "2.png"}[n], &frame));
        qd_image_free(&frame);
    }
    assert_success(shell("ffmpeg -v error -y -r 10 -i %d.png -c:v ffv1 pan.mkv"));
}

/* The video's frames are those of two pictures at these times, counted from the first picture. */
static void assert_frames_at(const char *path, const double *times, int count, double interval)
{
    const frame_times found = times_of(path);
    assert_int_equal(found.count, count);
    for (int n = 0; n < count; n++) {
        const int first = times[n] > 1;
        assert_near(found.seconds[n], n * interval, 0.001);
        assert_silent(shellf(INTERPOLATE "%d.png %d.png -o a.ppm --at %.17g && " COPY
                                         "%s --frames %d -o b.ppm && cmp a.ppm b.ppm",
                             first, first + 1, times[n] - first, path, n));
    }
}

TEST(a_factor_slows_and_a_rate_does_not)
{
    make_pan();
    assert_silent(shell(INTERPOLATE "pan.mkv -o slow.mkv"));
    assert_frames_at("slow.mkv", (double[]){0, 0.5, 1, 1.5, 2, 2}, 6, 0.1);
    assert_silent(shell(INTERPOLATE "pan.mkv -o smooth.mkv --rate 40/3"));
    assert_frames_at("smooth.mkv", (double[]){0, 0.75, 1.5, 2}, 4, 0.075);
    assert_silent(shell(INTERPOLATE "pan.mkv -o both.mkv --factor 4 --rate 5 --frames 1:"));
    assert_frames_at("both.mkv", (double[]){1, 1.5, 2, 2}, 4, 0.2);
}

TEST(uneven_frames_keep_their_pace)
{
    make_pan();
    assert_success(shell(
        "ffmpeg -v error -y -i pan.mkv -vf setpts=N*N/10/TB $KEEP_TIMES -c:v ffv1 uneven.mkv"));
    assert_silent(shell(INTERPOLATE "uneven.mkv -o slow.mkv"));
    const frame_times slow = times_of("slow.mkv");
    assert_same_times(&(frame_times){5,
                                     {slow.seconds[0], slow.seconds[1], slow.seconds[2],
                                      slow.seconds[3], slow.seconds[4]}},
                      &(frame_times){5, {0, 0.1, 0.2, 0.5, 0.8}});
    assert_silent(shell(INTERPOLATE "uneven.mkv -o even.mkv --rate 4"));
    assert_silent(shell(COPY "even.mkv --frames :1 -o start.mkv"));
    assert_frames_at("start.mkv", (double[]){0, 1.5}, 2, 0.25);
}

TEST(the_sound_stays_in_step)
{
    assert_success(shell(MAKE_BEEPING_CLIP "-vf fps=5 beep.mp4"));
    assert_notice(shell(INTERPOLATE "beep.mp4 -o slow.mp4 --factor 3"), "the sound is slowed");
    assert_near(sound_of("slow.mp4").beep, 3, 0.02);
    assert_near(sound_of("slow.mp4").seconds, 6, 0.1);
    assert_notice(shell(INTERPOLATE "beep.mp4 -o part.mkv --frames 3:6 --rate 8 --factor 2"),
                  "slowed");
    assert_near(sound_of("part.mkv").beep, 0.8, 0.02);
    assert_near(sound_of("part.mkv").seconds, 1.6, 0.05);
    assert_silent(shell(INTERPOLATE "beep.mp4 -o smooth.mp4 --rate 12"));
    assert_near(sound_of("smooth.mp4").beep, 1, 0.005);
    assert_int_equal(times_of("smooth.mp4").count, 24);
}

TEST(what_cannot_be_meant_gets_a_line)
{
    make_pan();
    assert_refusal(shell(INTERPOLATE "pan.mkv -o a.mkv --factor 0"), 2, "from 1 to 64, not '0'");
    assert_refusal(shell(INTERPOLATE "pan.mkv -o a.mkv --factor 1.5"), 2, "a whole number");
    assert_refusal(shell(INTERPOLATE "pan.mkv -o a.mkv --rate 1/0"), 2, "--rate must be");
    assert_refusal(shell(INTERPOLATE "pan.mkv -o a.mkv --at 0.2"), 1, "--at is for writing one");
    assert_refusal(shell(INTERPOLATE "0.png 1.png -o a.png --factor 2"), 1,
                   "one picture takes --at");
    assert_refusal(shell("quadrille flow pan.mkv --occlusion a.mkv --device gl:0,gl:0"), 1,
                   "--occlusion takes one device");
    assert_notice(shellf(INTERPOLATE "%s %s --crop 0,0,200,200 -o a.png", ASSET("coffee.png"),
                         ASSET("astronaut.jpg")),
                  "different scenes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_factor_slows_and_a_rate_does_not),
        cmocka_unit_test(uneven_frames_keep_their_pace),
        cmocka_unit_test(the_sound_stays_in_step),
        cmocka_unit_test(what_cannot_be_meant_gets_a_line),
    };
    return RUN_VIDEO_TESTS(tests);
}
