/* Video through the public calls. */
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clips.h"
#include "support/scenes.h"

TEST(frames_come_back_as_they_were_written)
{
    qd_image frames[3];
    qd_encoder *encoder;
    assert_ok(qd_encoder_open(context, "a.nut", NULL, 30000.0 / 1001, 0, &encoder));
    for (int n = 0; n < 3; n++) {
        frames[n] = noise_image(12, 7, 3, QD_U8, &(qd_random){(uint64_t)n});
        frames[n].width = 9; /* so that its rows are not packed */
        assert_ok(qd_encoder_put(encoder, &frames[n]));
    }
    assert_int_equal(access("a.nut", F_OK), -1);
    assert_ok(qd_encoder_finish(encoder));
    assert_fails(qd_encoder_put(encoder, &frames[0]), QD_ERROR_ARGUMENT, "has ended");
    qd_encoder_close(encoder);
    assert_contains(shell(DESCRIBE("a.nut")).out, "rawvideo,9,7,30000/1001,3");

    qd_decoder *decoder;
    qd_image read;
    assert_ok(qd_decoder_open(context, "a.nut", 1, INT_MAX, 0, &decoder));
    for (int n = 1; n < 3; n++) {
        assert_ok(qd_decoder_next(decoder, &read));
        assert_near(agreement(&read, &frames[n]), 1, 0);
        qd_image_free(&read);
    }
    assert_ok(qd_decoder_next(decoder, &read));
    assert_null(read.data);
    assert_int_equal(qd_decoder_info(decoder)->rate_denominator, 1001);
    qd_decoder_close(decoder);
    for (int n = 0; n < 3; n++)
        qd_image_free(&frames[n]);
}

TEST(a_video_that_is_not_finished_leaves_nothing)
{
    qd_encoder *encoder;
    qd_decoder *decoder;
    const int before = count_files(".");
    assert_fails(qd_encoder_open(context, "b.png", NULL, 25, 0, &encoder), QD_ERROR_ARGUMENT,
                 ".mkv");
    assert_fails(qd_encoder_open(context, "b.mkv", NULL, 0, 0, &encoder), QD_ERROR_ARGUMENT,
                 "rate");
    assert_fails(qd_decoder_open(context, "b.mkv", 0, 9, 0, &decoder), QD_ERROR_FILE, "b.mkv");
    assert_true(!encoder && !decoder);
    assert_ok(qd_encoder_open(context, "b.mkv", NULL, 25, 0, &encoder));
    assert_fails(qd_encoder_finish(encoder), QD_ERROR_ARGUMENT, "no frames");
    assert_fails(qd_encoder_put(encoder, &(qd_image){1, 1, 1, QD_F32, 4, (float[1]){0}}),
                 QD_ERROR_ARGUMENT, "floats");
    assert_ok(qd_encoder_put(encoder, &(qd_image){2, 2, 1, QD_U8, 2, (uint8_t[4]){0}}));
    assert_fails(qd_encoder_put(encoder, &(qd_image){1, 1, 1, QD_U8, 1, (uint8_t[1]){0}}),
                 QD_ERROR_FORMAT, "shape");
    qd_encoder_close(encoder);
    assert_int_equal(count_files("."), before);
}

TEST(a_failure_of_ffmpeg_is_a_status)
{
    qd_encoder *encoder;
    qd_image frame = blank_image(QD_MAX_SIDE, 9, 3, QD_U8); /* too wide for H.264 */
    assert_ok(qd_encoder_open(context, "c.mp4", NULL, 25, 0, &encoder));
    qd_status status = QD_OK;
    for (int n = 0; status == QD_OK && n < 200; n++)
        status = qd_encoder_put(encoder, &frame);
    assert_int_not_equal(status, QD_OK);
    assert_contains(qd_context_error(context), "c.mp4: ");
    qd_encoder_close(encoder);
    qd_image_free(&frame);
}

/* This program does not ignore SIGPIPE, as the command does. */
TEST(a_closed_pipe_is_a_status)
{
    assert_int_equal(mkfifo("pipe.nut", 0600), 0);
    const int reader = open("pipe.nut", O_RDONLY | O_NONBLOCK);
    qd_encoder *encoder;
    qd_image frame = blank_image(256, 256, 3, QD_U8);
    assert_ok(qd_encoder_open(context, "pipe.nut", NULL, 25, 0, &encoder));
    assert_ok(qd_encoder_put(encoder, &frame));
    close(reader);
    assert_fails(qd_encoder_finish(encoder), QD_ERROR_FILE, "pipe.nut: cannot write: Broken pipe");
    qd_encoder_close(encoder);
    qd_image_free(&frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_back_as_they_were_written),
        cmocka_unit_test(a_video_that_is_not_finished_leaves_nothing),
        cmocka_unit_test(a_failure_of_ffmpeg_is_a_status),
        cmocka_unit_test(a_closed_pipe_is_a_status),
    };
    return RUN_VIDEO_TESTS(tests);
}
