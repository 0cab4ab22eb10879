/* Shots in generated edits of pans over photos. */
#include <math.h>

#include "support/check.h"
#include "support/oracle_shots.h"
#include "support/scenes.h"

enum { WIDTH = 96, HEIGHT = 60, STEP = 3 };

/* So many frames that go from one source to another, and reach neither. A source is one of the
 * photos a to c, or A to C for the same in a flash; d is a in a dim light; K is black and W white.
 */
typedef struct part {
    int frames;
    char from, to;
} part;

static qd_image photos[3];

static double sample_of(char source, int frame, int x, int y, int channel)
{
    if (source == 'K' || source == 'W')
        return source == 'W' ? 255 : 0;
    const qd_image *photo = &photos[((source | 32) - 'a') % 3];
    const double value =
        qd_image_get(photo, STEP * x + 2 * frame, STEP * y + 60, channel % photo->channels);
    return source == 'd' ? value / 4 : source < 'a' ? fmin(value + 215, 255) : value;
}

static qd_image frame_of(part of, int number, int frame)
{
    qd_image made = blank_image(WIDTH, HEIGHT, 3, QD_U8);
    const double share = of.to ? (number + 1.0) / (of.frames + 1) : 0;
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        const int x = i / 3 % WIDTH;
        const int y = i / 3 / WIDTH;
        const double later = of.to ? sample_of(of.to, frame, x, y, i % 3) : 0;
        qd_image_set(&made, x, y, i % 3,
                     (1 - share) * sample_of(of.from, frame, x, y, i % 3) + share * later);
    }
    return made;
}

/* Both lists end with a zero. */
static void check_edit(const qd_shots_params *params, const part *parts, const int *boundaries,
                       int tolerance)
{
    qd_job *job;
    assert_ok(qd_shots_create(context, params, &job));
    for (int frame = 0; parts->frames > 0; parts++) {
        for (int n = 0; n < parts->frames; n++) {
            qd_image made = frame_of(*parts, n, frame++);
            assert_ok(qd_job_feed(job, &made));
            qd_image_free(&made);
        }
    }
    const int *starts;
    int count;
    assert_ok(qd_shots_starts(job, &starts, &count));
    assert_int_equal(starts[0], 0);
    int expected = 0;
    for (; boundaries[expected]; expected++)
        assert_near(expected + 1 < count ? starts[expected + 1] : -99, boundaries[expected],
                    tolerance);
    assert_int_equal(count - 1, expected);
    qd_job_destroy(job);
}

#define EDIT(...) ((const part[]){__VA_ARGS__, {0}})
#define AT(...) ((const int[]){__VA_ARGS__, 0})

TEST(short_shots_have_their_cuts)
{
    check_edit(NULL, EDIT({4, 'a'}, {1, 'b'}, {6, 'c'}, {2, 'a'}, {6, 'c'}, {1, 'b'}),
               AT(4, 5, 11, 13, 19), 0);
}

TEST(a_dissolve_is_one_boundary_at_its_middle)
{
    check_edit(
        NULL,
        EDIT({3, 'a'}, {2, 'a', 'b'}, {4, 'b'}, {9, 'b', 'c'}, {4, 'c'}, {30, 'c', 'a'}, {3, 'a'}),
        AT(4, 13, 37), 2);
}

TEST(a_fade_is_one_boundary_at_its_floor_and_none_at_an_end)
{
    check_edit(NULL,
               EDIT({2, 'K'}, {14, 'K', 'a'}, {3, 'a'}, {12, 'a', 'W'}, {2, 'W'}, {8, 'W', 'b'},
                    {3, 'b'}, {4, 'b', 'K'}, {1, 'K'}, {4, 'K', 'b'}, {3, 'b'}, {12, 'b', 'K'},
                    {1, 'K'}),
               AT(32, 48), 1);
}

TEST(a_black_gap_is_one_boundary_unless_it_is_long)
{
    check_edit(NULL, EDIT({3, 'a'}, {8, 'K'}, {3, 'b'}, {27, 'K'}, {3, 'c'}), AT(7, 14, 41), 0);
    check_edit(NULL, EDIT({8, 'K'}, {8, 'a'}, {8, 'K'}), AT(8, 16), 0); /* or at an end */
}

TEST(flashes_are_ignored_even_beside_a_cut_or_at_an_end)
{
    check_edit(NULL,
               EDIT({2, 'A'}, {4, 'a'}, {5, 'W'}, {4, 'a'}, {2, 'K'}, {4, 'a'}, {3, 'A'}, {7, 'b'},
                    {1, 'c'}, {4, 'b'}, {2, 'B'}),
               AT(24), 2);
}

TEST(a_slow_change_of_light_is_none)
{
    check_edit(NULL, EDIT({2, 'a'}, {15, 'a', 'd'}, {15, 'd', 'a'}), AT(0), 0);
}

TEST(each_parameter_sets_its_limit)
{
    const part *edit = EDIT({3, 'a'}, {3, 'A'}, {7, 'a'}, {9, 'a', 'b'}, {2, 'b'}, {2, 'c'});
    qd_shots_params usual;
    qd_shots_defaults(&usual, sizeof usual, QD_PRESET_BEST);
    check_edit(&usual, edit, AT(17, 24), 1);
    qd_shots_params params = usual;
    params.longest_dissolve = 2;
    check_edit(&params, edit, AT(24), 0);
    params.longest_flash = 2;
    check_edit(&params, EDIT({3, 'a'}, {3, 'W'}, {3, 'a'}), AT(4), 0);
    params = usual;
    params.threshold = 1;
    check_edit(&params, edit, AT(0), 0);
    const part *hectic = EDIT({1, 'a'}, {1, 'b'}, {1, 'c'}, {1, 'a'}, {1, 'b'}, {1, 'c'});
    params = usual;
    check_edit(&params, hectic, AT(1, 2, 3), 0);
    params.ratio = 0;
    check_edit(&params, hectic, AT(1, 2, 3, 4, 5), 0);
}

TEST(the_threshold_is_on_the_oracles_change_and_the_picture_is_its_thumbnail)
{
    qd_image frames[] = {frame_of((part){1, 'a'}, 0, 0), frame_of((part){1, 'b'}, 0, 1)};
    qd_shots_params params;
    qd_shots_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.threshold = oracle_scene_change(&frames[0], &frames[1]) - 1e-3;
    check_edit(&params, EDIT({1, 'a'}, {1, 'b'}), AT(1), 0);
    params.threshold += 2e-3;
    check_edit(&params, EDIT({1, 'a'}, {1, 'b'}), AT(0), 0);
    qd_job *job;
    qd_image small;
    assert_ok(qd_shots_create(context, NULL, &job));
    for (int n = 0; n < 2; n++)
        assert_ok(qd_job_feed(job, &frames[n]));
    assert_ok(qd_job_picture(job, &small));
    assert_true(small.width == 64 && small.height == 40);
    for (int i = 0; i < 64 * 40 * 3; i++)
        assert_near(((uint8_t *)small.data)[i], oracle_cell(&frames[1], i / 3 % 64, i / 192, i % 3),
                    0.501);
    qd_image_free(&small);
    qd_image_free(&frames[0]);
    qd_image_free(&frames[1]);
    qd_job_destroy(job);
}

TEST(the_timeline_has_a_colour_for_each_shot_and_a_bar_at_the_cut)
{
    qd_job *job;
    assert_ok(qd_shots_create(context, NULL, &job));
    for (int n = 0; n < 4; n++) {
        qd_image frame = frame_of((part){1, n < 2 ? 'a' : 'b'}, 0, n);
        assert_ok(qd_job_feed(job, &frame));
        qd_image_free(&frame);
    }
    qd_image chart;
    assert_ok(qd_job_output_image(job, "timeline", &chart));
    static const int greens[] = {159, 255, 114, 114, 0}; /* from the latest frame back */
    for (int age = 0; age < QD_COUNT(greens); age++)
        assert_near(qd_image_get(&chart, chart.width - 1 - 2 * age, chart.height - 10, 1),
                    greens[age], 0);
    qd_image_free(&chart);
    qd_job_destroy(job);
}

static int load_photos(void **state)
{
    static const char *const paths[] = {ASSET("coffee.png"), ASSET("astronaut.jpg"),
                                        ASSET("camera.png")};
    const int failed = start_tests(state);
    for (int i = 0; i < QD_COUNT(paths); i++)
        photos[i] = load_image(paths[i]);
    return failed;
}

static int free_photos(void **state)
{
    for (int i = 0; i < QD_COUNT(photos); i++)
        qd_image_free(&photos[i]);
    return end_tests(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_shots_have_their_cuts),
        cmocka_unit_test(a_dissolve_is_one_boundary_at_its_middle),
        cmocka_unit_test(a_fade_is_one_boundary_at_its_floor_and_none_at_an_end),
        cmocka_unit_test(a_black_gap_is_one_boundary_unless_it_is_long),
        cmocka_unit_test(flashes_are_ignored_even_beside_a_cut_or_at_an_end),
        cmocka_unit_test(a_slow_change_of_light_is_none),
        cmocka_unit_test(the_timeline_has_a_colour_for_each_shot_and_a_bar_at_the_cut),
        cmocka_unit_test(each_parameter_sets_its_limit),
        cmocka_unit_test(the_threshold_is_on_the_oracles_change_and_the_picture_is_its_thumbnail),
    };
    return cmocka_run_group_tests(tests, load_photos, free_photos);
}
