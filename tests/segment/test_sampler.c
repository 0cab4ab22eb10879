/* The Gibbs sampler against the exact distribution of a 3x2 lattice with three classes. */
#include <math.h>

#include "support/oracle.h"
#include "support/segmenting.h"

enum { WIDTH = 3, HEIGHT = 2, CLASSES = 3, STATES = 729 };
static const double BETA = 0.6;
static const double TEMPERATURE = 1.3;
/* In standard deviations of chi-square. Chance passes this less than once in a thousand. */
static const double SUSPICIOUS = 3.8;

static uint8_t pixels[HEIGHT][WIDTH] = {{90, 120, 160}, {140, 100, 125}};
static const qd_image tiny = {WIDTH, HEIGHT, 1, QD_U8, WIDTH, pixels};
static const qd_model model = {1, CLASSES, {{{95}, {{900}}}, {{125}, {{400}}}, {{150}, {{1200}}}}};

static int state_at(const qd_image *labels, int left, int top)
{
    int state = 0;
    for (int site = WIDTH * HEIGHT - 1; site >= 0; site--)
        state = CLASSES * state + label_at(labels, left + site % WIDTH, top + site / WIDTH);
    return state;
}

static void enumerate(double *probabilities)
{
    oracle *truth = oracle_create(&tiny, &model, BETA);
    double total = 0;
    for (int state = 0; state < STATES; state++) {
        for (int site = 0, rest = state; site < WIDTH * HEIGHT; site++, rest /= CLASSES)
            truth->labels[site] = (uint8_t)(rest % CLASSES);
        probabilities[state] = exp(-oracle_energy(truth) / TEMPERATURE);
        total += probabilities[state];
    }
    for (int state = 0; state < STATES; state++)
        probabilities[state] /= total;
    oracle_destroy(truth);
}

/* How many deviations chi-square is above its mean. Rare states are pooled into one bin. */
static double surprise(const int *counts, int draws)
{
    double probabilities[STATES];
    enumerate(probabilities);
    double chi_square = 0;
    double rare_expected = 0;
    int rare_count = 0;
    int freedom = 0;
    for (int state = 0; state < STATES; state++) {
        const double expected = draws * probabilities[state];
        if (expected < 8) {
            rare_expected += expected;
            rare_count += counts[state];
        } else {
            chi_square += pow(counts[state] - expected, 2) / expected;
            freedom++;
        }
    }
    chi_square += pow(rare_count - rare_expected, 2) / rare_expected;
    return (chi_square - freedom) / sqrt(2.0 * freedom);
}

static qd_segment_params at_one_temperature(qd_segment_update update)
{
    qd_segment_params params = preset(QD_PRESET_PAPER);
    params.model = &model;
    params.beta = BETA;
    params.update = update;
    params.optimize = QD_OPTIMIZE_SA;
    params.sa_start = TEMPERATURE;
    params.sa_cooling = 0.999999;
    return params;
}

static qd_image labels_after(qd_job *job, int sweeps)
{
    for (int sweep = 0; sweep < sweeps; sweep++)
        assert_ok(qd_job_step(job));
    return labels_of(job);
}

/* Shows that a site gets fresh numbers from sweep to sweep. */
TEST(one_lattice_over_time_has_the_gibbs_distribution)
{
    enum { DRAWS = 2000 };
    const qd_segment_params params = at_one_temperature(QD_UPDATE_PHASED);
    qd_job *job = start_job(&tiny, &params);
    int counts[STATES] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        qd_image labels = labels_after(job, 4);
        counts[state_at(&labels, 0, 0)]++;
        qd_image_free(&labels);
    }
    assert_near(surprise(counts, DRAWS), 0, SUSPICIOUS);
    qd_job_destroy(job);
}

/* Masked gaps keep the copies apart. Their odd spacing puts them at every offset in a block. */
static double surprise_of_many_copies(qd_segment_update update)
{
    enum { COPIES = 250, ACROSS = WIDTH + 2, DOWN = HEIGHT + 1 };
    qd_image image = blank_image(COPIES * ACROSS, COPIES * DOWN, 1, QD_U8);
    qd_image mask = blank_image(image.width, image.height, 1, QD_U8);
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (x % ACROSS < WIDTH && y % DOWN < HEIGHT) {
                qd_image_set(&image, x, y, 0, pixels[y % DOWN][x % ACROSS]);
                qd_image_set(&mask, x, y, 0, 1);
            }
        }
    }
    qd_segment_params params = at_one_temperature(update);
    params.mask = &mask;
    qd_job *job = start_job(&image, &params);
    qd_image labels = labels_after(job, 25);
    int counts[STATES] = {0};
    for (int copy = 0; copy < COPIES * COPIES; copy++)
        counts[state_at(&labels, copy % COPIES * ACROSS, copy / COPIES * DOWN)]++;
    qd_job_destroy(job);
    qd_image_free(&labels);
    qd_image_free(&mask);
    qd_image_free(&image);
    return surprise(counts, COPIES * COPIES);
}

TEST(many_lattices_at_once_have_the_gibbs_distribution)
{
    assert_near(surprise_of_many_copies(QD_UPDATE_PHASED), 0, SUSPICIOUS);
}

TEST(the_papers_simultaneous_update_has_not)
{
    assert_true(surprise_of_many_copies(QD_UPDATE_SIMULTANEOUS) > 10 * SUSPICIOUS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_lattice_over_time_has_the_gibbs_distribution),
        cmocka_unit_test(many_lattices_at_once_have_the_gibbs_distribution),
        cmocka_unit_test(the_papers_simultaneous_update_has_not),
    };
    return RUN_TESTS(tests);
}
