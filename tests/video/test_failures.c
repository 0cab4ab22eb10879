/* Video that goes wrong: one line, no output, and no ffmpeg left running. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clips.h"

#define EDGES "quadrille edges --device cpu "

/* Orphans come to this process, so any that the command left would be its children. */
static void assert_clean_failure(const char *line, const char *cause)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    mkdir("to", 0700);
    write_text("to/a.mkv", "old");
    assert_refusal(shell(line), 1, cause);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    assert_string_equal(shell("ls -A to; cat to/a.mkv").out, "a.mkv\nold");
}

TEST(a_cut_video_is_reported)
{
    assert_success(shell(
        MAKE_CLIP(90, "-c:v ffv1 a.mkv") "&&" MAKE_CLIP(90, "-c:v mpeg4 a.avi") "&&" MAKE_CLIP(
            90, "a.mp4") "&&" MAKE_CLIP(90, "-movflags faststart b.mp4")));
    static const char *const clips[] = {"a.mkv", "a.avi", "a.mp4", "b.mp4"};
    for (int i = 0; i < 4; i++) {
        setenv("CLIP", clips[i], 1);
        assert_success(shell("head -c $(($(wc -c <$CLIP) * 3 / 4)) $CLIP >cut"));
        assert_clean_failure(EDGES "cut -o to/a.mkv", "cut short");
    }
    assert_success(shell(MAKE_CLIP(9, "-pix_fmt gray a.y4m") "&&" EDGES "a.y4m --json"));
    assert_clean_failure("head -c 9000 a.y4m >cut;" EDGES "cut -o to/a.mkv", "cut short");
    assert_clean_failure("head -c -20 a.avi >cut;" EDGES "cut -o to/a.mkv", "cut short");
    assert_clean_failure("head -c 30000 a.mkv |" EDGES "- -o to/a.mkv",
                         "standard input: the video is damaged");
}

TEST(what_is_not_there_is_named)
{
    assert_success(shell(
        MAKE_CLIP(3, "-c:v ffv1 a.mkv") "&& ffmpeg -v error -y -f lavfi -i sine -t 0.1 sound.mkv"));
    assert_clean_failure("PATH=/nowhere;" EDGES "a.mkv -o to/a.mkv", "the package ffmpeg");
    assert_clean_failure(EDGES "a.mkv -o to/a.mkv --frames 3:", "no frame 3");
    assert_clean_failure(EDGES "sound.mkv -o to/a.mkv", "no video in it");
    assert_clean_failure(EDGES "none.mkv -o to/a.mkv", "none.mkv: cannot read");
    assert_clean_failure(EDGES "a.mkv -o to/a.png", "--frames N");
    assert_refusal(quadrille("segment", "a.mkv", "--labels", "l.mp4"), 2,
                   "would change the values");
}

TEST(an_encoder_that_dies_is_reported)
{
    write_text("ffmpeg",
               "#!/bin/sh\ncase $* in *rawvideo*) head -c 5000 >/dev/null; eval \"$END\";; esac\n"
               "PATH=${PATH#*:} exec ffmpeg \"$@\"\n");
    assert_success(shell(MAKE_CLIP(900, "-c:v ffv1 a.mkv") "&& chmod +x ffmpeg"));
    assert_clean_failure("export PATH=$PWD:$PATH END='kill -9 $$';" EDGES "a.mkv -o to/a.mkv",
                         "ffmpeg died: Killed");
    assert_clean_failure("export PATH=$PWD:$PATH END=exit;" EDGES "a.mkv -o to/a.mkv",
                         "before the last frame");
    assert_clean_failure("ulimit -f 8;" EDGES "a.mkv -o to/a.mkv", "too large");
}

/* The stream never ends, so only the command's death can end its two ffmpegs. */
TEST(a_killed_command_takes_ffmpeg_with_it)
{
    assert_success(shell(MAKE_CLIP(9, "-pix_fmt gray a.y4m") "&& mkfifo live && mkdir stopped"));
    FILE *live = fopen("live", "r+be");
    size_t size;
    char *bytes = read_file("a.y4m", &size);
    assert_true(fwrite(bytes, size, 1, live) == 1 && fflush(live) == 0);
    free(bytes);
    const pid_t child = start_program((const char *[]){QUADRILLE_COMMAND, "edges", "live",
                                                       "-ostopped/a.mkv", "--device=cpu", NULL},
                                      "out", "err");
    for (int seen = 0; seen < 20; usleep(10000))
        seen += count_files("stopped");
    kill(child, SIGTERM);
    int ended = 0;
    while (wait(NULL) > 0)
        ended++;
    assert_int_equal(ended, 3);
    assert_int_equal(count_files("stopped"), 0);
    fclose(live);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_video_is_reported),
        cmocka_unit_test(what_is_not_there_is_named),
        cmocka_unit_test(an_encoder_that_dies_is_reported),
        cmocka_unit_test(a_killed_command_takes_ffmpeg_with_it),
    };
    return RUN_VIDEO_TESTS(tests);
}
