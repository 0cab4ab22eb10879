/* The motion methods against the oracle, through the public calls.
 *
 * Beside each tolerance is the most that the CPU and llvmpipe were measured to need. The rest is
 * room for a GPU's rounding. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/films.h"
#include "support/oracle_motion.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static const shape SHAPES[] = {{40, 8, 2}, {90, 30, -3}, {30, 60, 1}};

static uint8_t *pixel_of(const qd_image *image, int x, int y)
{
    return (uint8_t *)image->data + (size_t)y * image->stride + x * image->channels;
}

/* A copy of a part, with those channels. Its alpha, if any, fades toward the left. Frees `whole`.
 */
static qd_image cut(qd_image whole, int left, int top, int width, int height, int channels)
{
    qd_image part = whole;
    part.data = pixel_of(&whole, left, top);
    part.width = width;
    part.height = height;
    const qd_image made = convert_image(&part, channels, QD_U8);
    for (int i = 0; channels % 2 == 0 && i < width * height; i++)
        pixel_of(&made, i % width, i / width)[channels - 1] =
            (uint8_t)fmin(90 + i % width * 5, 255);
    qd_image_free(&whole);
    return made;
}

static void free_frames(qd_image *frames, int count)
{
    for (int n = 0; n < count; n++)
        qd_image_free(&frames[n]);
}

/* ---- Flow ----------------------------------------------------------------------------------- */

static void check_flow(qd_image frames[2], const qd_flow_params *params)
{
    qd_job *job;
    qd_image field;
    assert_ok(qd_flow_create(context, params, &job));
    assert_ok(qd_job_feed(job, &frames[0]));
    assert_ok(qd_job_feed(job, &frames[1]));
    assert_ok(qd_flow_field(job, &field));
    const int count = 2 * field.width * field.height;
    double *expected = calloc((size_t)count, sizeof *expected);
    oracle_flow(&frames[0], &frames[1], params, expected);
    double mean = 0;
    double worst = 0;
    for (int i = 0; i < count; i++) {
        const double error = fabs(((const float *)field.data)[i] - expected[i]);
        mean += error / count;
        worst = fmax(worst, error);
    }
    assert_near(mean, 0, 3e-5);  /* pixels; 3.1e-6 */
    assert_near(worst, 0, 1e-3); /* 8.3e-5 */
    free(expected);
    qd_image_free(&field);
    qd_job_destroy(job);
    free_frames(frames, 2);
}

TEST(lucas_kanade_is_the_oracles)
{
    /* The first has a level too large for the extra iterations; the last has only one level. */
    static const struct {
        int width, height, channels, iterations;
        double sigma, damping;
    } cases[] = {{131, 97, 3, 4, 2.5, 0.2},
                 {64, 48, 1, 1, 1.3, 2},
                 {77, 35, 4, 2, 4, 0.5},
                 {90, 13, 2, 2, 2.5, 0.2}};
    for (int i = 0; i < COUNT(cases); i++) {
        qd_flow_params params;
        qd_flow_defaults(&params, sizeof params, QD_PRESET_PAPER);
        params.sigma = cases[i].sigma;
        params.damping = cases[i].damping;
        params.iterations = cases[i].iterations;
        qd_image film[2];
        qd_image photo[2];
        for (int n = 0; n < 2; n++) {
            film[n] = cut(film_frame(SHAPES, COUNT(SHAPES), n, 6 * n, NULL), 0, 10, cases[i].width,
                          cases[i].height, cases[i].channels);
            photo[n] = cut(load_image(ASSET("astronaut.jpg")), 170 + 2 * n, 80 - n, cases[i].width,
                           cases[i].height, cases[i].channels);
        }
        check_flow(film, &params);
        check_flow(photo, &params);
    }
}

/* ---- Tracks --------------------------------------------------------------------------------- */

static const qd_track_point *find_point(qd_job *job, int64_t id)
{
    const qd_track_point *points;
    int count;
    assert_ok(qd_track_points(job, &points, &count));
    for (int i = 0; i < count; i++)
        if (points[i].id == id)
            return &points[i];
    return NULL;
}

/* Feeds the second frame. The oracle starts from the job's points in the first. Returns how many
 * are lost. */
static int check_tracks(qd_job *job, const qd_image frames[2], const qd_track_params *params)
{
    const qd_track_point *points;
    int count;
    assert_ok(qd_track_points(job, &points, &count));
    assert_in_range(count, 20, params->count);
    int64_t *ids = calloc((size_t)count, sizeof *ids);
    oracle_point *expected = calloc((size_t)count, sizeof *expected);
    for (int i = 0; i < count; i++) {
        ids[i] = points[i].id;
        expected[i] = (oracle_point){points[i].x, points[i].y};
    }
    oracle_track(&frames[0], &frames[1], params, expected, count);
    assert_ok(qd_job_feed(job, &frames[1]));
    int lost = 0;
    for (int i = 0; i < count; i++) {
        const qd_track_point *moved = find_point(job, ids[i]);
        assert_int_equal(moved == NULL, expected[i].is_lost);
        if (moved) /* pixels; 4.4e-6, which is a float's last digit */
            assert_near(hypot(moved->x - expected[i].x, moved->y - expected[i].y), 0, 1e-4);
        lost += !moved;
    }
    free(ids);
    free(expected);
    return lost;
}

TEST(points_move_and_are_lost_as_the_oracles_are)
{
    qd_image frames[4];
    for (int n = 0; n < COUNT(frames); n++)
        frames[n] = cut(film_frame(SHAPES, COUNT(SHAPES), n, 4 * n, NULL), 2 * n, n, 141, 105, 3);
    qd_track_params params;
    qd_track_defaults(&params, sizeof params, QD_PRESET_BEST);
    for (int round = 0; round < 2; round++) {
        qd_job *job;
        assert_ok(qd_track_create(context, &params, &job));
        assert_ok(qd_job_feed(job, &frames[0]));
        int lost = 0;
        for (int n = 0; n + 1 < COUNT(frames); n++)
            lost += check_tracks(job, &frames[n], &params);
        assert_true(lost > 0);
        qd_job_destroy(job);
        params.radius = 4;
        params.iterations = 3;
        params.max_error = 0.2;
        params.spacing = 4; /* for well over a hundred points */
    }
    free_frames(frames, COUNT(frames));
}

/* ---- Silhouettes ---------------------------------------------------------------------------- */

/* The shapes come in after `empty` frames. Returns how many pixels are wrong, over all frames. */
static int silhouette_errors(const qd_silhouette_params *params, int channels, int empty)
{
    enum { WIDTH = 83, HEIGHT = 61, PIXELS = WIDTH * HEIGHT, FRAMES = 40 };
    static uint8_t expected[FRAMES][PIXELS];
    qd_image frames[FRAMES];
    for (int n = 0; n < FRAMES; n++)
        frames[n] = cut(film_frame(SHAPES, n < empty ? 0 : COUNT(SHAPES), n, 0.8 * n, NULL), 5, 12,
                        WIDTH, HEIGHT, channels);
    oracle_silhouettes((oracle_clip){frames, FRAMES}, params, expected[0]);
    qd_job *job;
    assert_ok(qd_silhouette_create(context, params, &job));
    int wrong = 0;
    int moving = 0;
    for (int n = 0; n < FRAMES; n++) {
        qd_image mask;
        assert_ok(qd_job_feed(job, &frames[n]));
        assert_ok(qd_job_picture(job, &mask));
        for (int i = 0; i < PIXELS; i++) {
            wrong += *pixel_of(&mask, i % WIDTH, i / WIDTH) != expected[n][i];
            moving += expected[n][i] > 0;
        }
        qd_image_free(&mask);
    }
    assert_in_range(moving, FRAMES * PIXELS / 100, FRAMES * PIXELS / 2);
    qd_job_destroy(job);
    free_frames(frames, FRAMES);
    return wrong;
}

TEST(silhouettes_are_the_oracles_on_both_backgrounds)
{
    for (qd_preset preset = QD_PRESET_BEST; preset <= QD_PRESET_PAPER; preset++) {
        qd_silhouette_params params;
        qd_silhouette_defaults(&params, sizeof params, preset);
        params.rate = 0.043;
        assert_int_equal(silhouette_errors(&params, 3, 24), 0);
        params.opening = params.closing = 0;
        assert_int_equal(silhouette_errors(&params, 3, 24), 0);
        params.threshold = 10;
        params.deviations = 2.3;
        params.rate = 0.27;
        assert_int_equal(silhouette_errors(&params, 2, 4), 0);
        params.closing = 3;
        assert_int_equal(silhouette_errors(&params, 4, 4), 0);
    }
}

/* For its first 1 / rate frames a mixture's weights are plain counts. Those can tie, and then
 * rounding decides. The test above keeps the shapes out of those frames. */
TEST(a_young_mixture_differs_from_the_oracles_only_in_a_few_ties)
{
    qd_silhouette_params params;
    qd_silhouette_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.opening = params.closing = 0;
    assert_in_range(silhouette_errors(&params, 3, 0), 0, 500); /* of 202,520; 259 */
}

/* ---- Events --------------------------------------------------------------------------------- */

/* Frees `small`. */
static qd_image enlarge(qd_image small, int zoom)
{
    const qd_image made = blank_image(zoom * small.width, zoom * small.height, 3, QD_U8);
    for (int y = 0; y < made.height; y++)
        for (int x = 0; x < made.width; x++)
            memcpy(pixel_of(&made, x, y), pixel_of(&small, x / zoom, y / zoom), 3);
    qd_image_free(&small);
    return made;
}

static void check_events(int zoom)
{
    enum { NORMAL = 6, WATCHED = 6 };
    static const shape usual[] = {{25, 4, 2}, {70, 28, -1}};
    static const shape unusual[] = {{70, 4, -3}, {50, 28, -1}};
    qd_image frames[NORMAL + WATCHED];
    for (int n = 0; n < COUNT(frames); n++) {
        const qd_image whole = film_frame(n < NORMAL ? usual : unusual, 2, n % NORMAL, 0, NULL);
        frames[n] = enlarge(cut(whole, 0, 0, 67, 51, 3), zoom);
    }
    qd_events_params params;
    qd_events_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.regions = 40;
    qd_event expected[WATCHED];
    oracle_events((oracle_clip){frames, NORMAL}, (oracle_clip){frames + NORMAL, WATCHED}, &params,
                  expected);
    assert_true(!expected[0].is_event && expected[WATCHED - 1].is_event);

    qd_job *job;
    assert_ok(qd_events_create(context, &params, &job));
    for (int n = 0; n < NORMAL; n++)
        assert_ok(qd_events_learn(job, &frames[n]));
    for (int n = 0; n < WATCHED; n++) {
        const qd_event *event;
        assert_ok(qd_job_feed(job, &frames[NORMAL + n]));
        assert_ok(qd_events_latest(job, &event));
        assert_near(event->score, expected[n].score, 3e-5); /* 1.3e-6 */
        assert_int_equal(event->is_event, expected[n].is_event);
        assert_int_equal(event->x, expected[n].x);
        assert_int_equal(event->y, expected[n].y);
        assert_int_equal(event->width, expected[n].width);
        assert_int_equal(event->height, expected[n].height);
    }
    qd_job_destroy(job);
    free_frames(frames, COUNT(frames));
}

TEST(events_have_the_oracles_scores_and_boxes)
{
    check_events(1);
    check_events(7); /* so large that the flow stops at half the size */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lucas_kanade_is_the_oracles),
        cmocka_unit_test(points_move_and_are_lost_as_the_oracles_are),
        cmocka_unit_test(silhouettes_are_the_oracles_on_both_backgrounds),
        cmocka_unit_test(a_young_mixture_differs_from_the_oracles_only_in_a_few_ties),
        cmocka_unit_test(events_have_the_oracles_scores_and_boxes),
    };
    return RUN_TESTS(tests);
}
