/* In-between frames, on scenes whose true middle is known. */
#include <math.h>
#include <string.h>

#include "motion/layers.h"
#include "support/oracle_variational.h"

enum { WIDTH = 150, HEIGHT = 110 };

/* The share of samples that are more than `levels` apart. It frees both. */
static double share_apart(qd_image one, qd_image other, double levels)
{
    assert_true(one.channels == other.channels && one.sample == other.sample);
    const int count = one.width * one.height * one.channels;
    double apart = 0;
    for (int i = 0; i < count; i++) {
        const int pixel = i / one.channels;
        apart += !(fabs(qd_image_get(&one, pixel % one.width, pixel / one.width, i % one.channels) -
                        qd_image_get(&other, pixel % one.width, pixel / one.width,
                                     i % one.channels)) <= levels);
    }
    qd_image_free(&one);
    qd_image_free(&other);
    return apart / count;
}

static qd_image frame_at(qd_job *job, double at)
{
    qd_image frame;
    assert_ok(qd_job_seek(job, at));
    assert_ok(qd_job_picture(job, &frame));
    return frame;
}

static qd_image scene(int shift, int pan)
{
    return layers(WIDTH, HEIGHT, shift, pan);
}

static qd_image converted(qd_image image, int channels, qd_sample sample)
{
    const qd_image made = convert_image(&image, channels, sample);
    qd_image_free(&image);
    return made;
}

TEST(frames_are_the_oracles)
{
    enum { ACROSS = 85, DOWN = 67, COUNT = ACROSS * DOWN };
    static double fields[2][2 * COUNT];
    static double samples[3 * COUNT];
    qd_image frames[] = {layers(ACROSS, DOWN, 0, 0), layers(ACROSS, DOWN, 9, 2)};
    oracle_variational(frames, 0.7, 1, (double *[]){fields[0], fields[1]});
    oracle_between(frames, (double *[]){fields[0], fields[1]}, 0.3, samples);
    const qd_image expected = blank_image(ACROSS, DOWN, 3, QD_U8);
    for (int i = 0; i < 3 * COUNT; i++)
        qd_image_set(&expected, i / 3 % ACROSS, i / 3 / ACROSS, i % 3, samples[i]);
    qd_interpolate_params params;
    qd_interpolate_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.iterations = 1;
    params.at = 0.3;
    qd_job *job;
    assert_ok(qd_interpolate_create(context, &params, &job));
    for (int n = 0; n < 2; n++) {
        assert_ok(qd_job_feed(job, &frames[n]));
        qd_image_free(&frames[n]);
    }
    assert_near(share_apart(last_output(job, "between"), expected, 1), 0, 0.002);
}

TEST(a_far_move_is_shown_on_its_way_and_the_ends_are_the_frames)
{
    qd_job *job = job_on("interpolate", NULL, 0, scene(0, 0), scene(40, 4));
    for (int step = 0; step <= 4; step++) {
        const bool is_end = step % 4 == 0;
        assert_near(share_apart(frame_at(job, step / 4.0), scene(10 * step, step), is_end ? 0 : 20),
                    0, is_end ? 0 : 0.03);
    }
    assert_fails(qd_job_seek(job, 1.5), QD_ERROR_ARGUMENT, "from 0 to 1");
    assert_fails(qd_job_seek(job, NAN), QD_ERROR_ARGUMENT, "from 0 to 1");
    qd_job_destroy(job);
    job = job_on("silhouette", NULL, 0, scene(0, 0), scene(0, 0));
    assert_fails(qd_job_seek(job, 0.5), QD_ERROR_ARGUMENT, "no results between frames");
    qd_job_destroy(job);
}

static qd_image other_scene(void)
{
    qd_image photo = load_image(ASSET("coffee.png"));
    const qd_image view = qd_image_part(&photo, 200, 100, WIDTH, HEIGHT);
    qd_image made;
    assert_ok(qd_image_copy(context, &view, &made));
    qd_image_free(&photo);
    return made;
}

TEST(a_cut_gives_the_nearer_frame_unless_it_is_ignored)
{
    qd_job *job = job_on("interpolate", NULL, 0, scene(0, 0), other_scene());
    assert_near(share_apart(frame_at(job, 0.4), scene(0, 0), 0), 0, 0);
    assert_near(share_apart(frame_at(job, 0.6), other_scene(), 0), 0, 0);
    qd_job_destroy(job);
    job = job_on("interpolate", &(qd_setting){"ignore-cuts", "1"}, 1, scene(0, 0), other_scene());
    assert_true(share_apart(last_output(job, "between"), scene(0, 0), 3) > 0.5);
}

TEST(the_result_has_the_depth_and_the_channels_of_either_frame)
{
    /* The first frame's channels and samples, the second's, and the result's. */
    static const int cases[][6] = {{1, QD_U16, 1, QD_U16, 1, QD_U16},
                                   {3, QD_F32, 4, QD_U8, 4, QD_F32},
                                   {2, QD_U8, 1, QD_U8, 2, QD_U8}};
    for (const int(*one)[6] = cases; one < cases + QD_COUNT(cases); one++) {
        qd_image images[3];
        for (int i = 0; i < 3; i++)
            images[i] = converted(layers(60, 20, 0, i == 2 ? 1 : 2 * i), (*one)[2 * i],
                                  (qd_sample)(*one)[2 * i + 1]);
        qd_job *job = job_on("interpolate", NULL, 0, images[0], images[1]);
        assert_near(share_apart(last_output(job, "between"), images[2], 2), 0, 0.02);
    }
}

TEST(what_is_transparent_tints_nothing)
{
    qd_image frames[2];
    for (int n = 0; n < 2; n++) {
        frames[n] = blank_image(40, 30, 4, QD_U8);
        for (int i = 0; i < 40 * 30; i++)
            memcpy(qd_image_part(&frames[n], i % 40, i / 40, 1, 1).data,
                   i % 40 < 20 + n ? "\xff\xff\x00\xff" : "\x00\x00\xff\x00", 4);
    }
    qd_image between = last_output(job_on("interpolate", NULL, 0, frames[0], frames[1]), "between");
    assert_near(qd_image_get(&between, 20, 15, 3), 128, 30);
    assert_near(qd_image_get(&between, 20, 15, 0), 255, 0);
    assert_near(qd_image_get(&between, 20, 15, 2), 0, 0);
    qd_image_free(&between);
}

TEST(no_data_is_left_only_where_no_frame_has_a_value)
{
    qd_image frames[2];
    for (int n = 0; n < 2; n++) {
        frames[n] = converted(layers(60, 20, 0, 0), 1, QD_F32);
        *(float *)qd_image_part(&frames[n], 10 + 10 * n, 10, 1, 1).data = NAN;
        *(float *)qd_image_part(&frames[n], 40, 10, 1, 1).data = NAN;
    }
    for (int n = 0; n < 2; n++) { /* the second time, only the first frame has any */
        qd_image first;
        assert_ok(qd_image_copy(context, &frames[0], &first));
        qd_job *job = job_on("interpolate", NULL, 0, first,
                             n ? converted(layers(60, 20, 0, 0), 1, QD_F32) : frames[1]);
        for (int half = 0; half <= 2; half++) {
            qd_image between = frame_at(job, half / 2.0);
            assert_int_equal(between.channels, 1);
            assert_int_equal(!isnan(qd_image_get(&between, 10, 10, 0)), half > 0);
            assert_int_equal(!isnan(qd_image_get(&between, 20, 10, 0)), half < 2 || n);
            assert_int_equal(!isnan(qd_image_get(&between, 40, 10, 0)), half > 0 && n);
            qd_image_free(&between);
        }
        qd_job_destroy(job);
    }
    qd_image_free(&frames[0]);
}

TEST(each_of_many_cuts_in_a_row_is_found)
{
    qd_job *job = job_on("interpolate", NULL, 0, scene(0, 0), other_scene());
    for (int n = 0; n < 6; n++) {
        qd_image frame = n % 2 ? other_scene() : scene(0, 0);
        assert_ok(qd_job_feed(job, &frame));
        assert_near(share_apart(frame_at(job, 0.6), frame, 0), 0, 0);
    }
    qd_job_destroy(job);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_the_oracles),
        cmocka_unit_test(a_far_move_is_shown_on_its_way_and_the_ends_are_the_frames),
        cmocka_unit_test(a_cut_gives_the_nearer_frame_unless_it_is_ignored),
        cmocka_unit_test(the_result_has_the_depth_and_the_channels_of_either_frame),
        cmocka_unit_test(what_is_transparent_tints_nothing),
        cmocka_unit_test(no_data_is_left_only_where_no_frame_has_a_value),
        cmocka_unit_test(each_of_many_cuts_in_a_row_is_found),
    };
    return RUN_TESTS(tests);
}
