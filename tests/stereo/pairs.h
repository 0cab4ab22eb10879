/* A generated pair whose disparities are known: a box in front of a wall. */
#ifndef TESTS_STEREO_PAIRS_H
#define TESTS_STEREO_PAIRS_H

#include <math.h>

#include "support/check.h"
#include "support/scenes.h"

typedef struct scene {
    int width, height;
    double wall, box; /* their disparities */
    double noise;     /* the most that it adds or takes, in levels */
    double darkening; /* of the right picture, at its right border; half that at its left */
} scene;

typedef struct pair {
    qd_image left, right;
} pair;

/* At that place in the left picture. */
static inline bool is_on_box(const scene *shown, double x, int y)
{
    return x >= 0.55 * shown->width && x < 0.8 * shown->width && 4 * y >= shown->height &&
           4 * y < 3 * shown->height;
}

static inline double true_disparity(const scene *shown, int x, int y)
{
    return is_on_box(shown, x, y) ? shown->box : shown->wall;
}

/* Whether the right picture lacks that pixel of the left. */
static inline bool is_occluded(const scene *shown, int x, int y)
{
    const double match = x - true_disparity(shown, x, y);
    return match < 0 || match > shown->width - 1 ||
           (!is_on_box(shown, x, y) && is_on_box(shown, match + shown->box, y));
}

/* Random values, interpolated along x, at three scales. */
static inline double texture_at(double x, int y, int surface, int channel)
{
    double value = 0;
    for (int side = 2; side <= 18; side *= 3) {
        const double place = (x + 1000) / side;
        for (int i = 0; i < 2; i++) {
            qd_random cell = {(uint64_t)(((int)place + i) * 1009 + y / side) << 16 |
                              (uint64_t)(8 * side + 4 * surface + (side > 2 ? channel : 0))};
            value += 60 * qd_random_unit(&cell) * (1 - fabs(place - floor(place) - i));
        }
    }
    return value + (channel == 2 * surface ? 60 : 10);
}

static inline qd_image draw_view(const scene *shown, bool is_right)
{
    qd_image view = blank_image(shown->width, shown->height, 3, QD_U8);
    qd_random random = {is_right};
    for (int y = 0; y < view.height; y++) {
        for (int x = 0; x < view.width; x++) {
            const bool on_box = is_on_box(shown, x + is_right * shown->box, y);
            const double source = x + is_right * (on_box ? shown->box : shown->wall);
            const double gain = 1 - is_right * shown->darkening * (1 + (double)x / view.width) / 2;
            for (int c = 0; c < 3; c++)
                qd_image_set(&view, x, y, c,
                             gain * texture_at(source, y, on_box, c) +
                                 shown->noise * (2 * qd_random_unit(&random) - 1));
        }
    }
    return view;
}

static inline pair draw_pair(const scene *shown)
{
    return (pair){draw_view(shown, false), draw_view(shown, true)};
}

static inline pair convert_pair(const pair *given, int channels, qd_sample sample)
{
    return (pair){convert_image(&given->left, channels, sample),
                  convert_image(&given->right, channels, sample)};
}

static inline void free_pair(pair *both)
{
    qd_image_free(&both->left);
    qd_image_free(&both->right);
}

static inline void save_pair(const scene *shown)
{
    pair both = draw_pair(shown);
    assert_ok(qd_image_save(context, "left.png", &both.left));
    assert_ok(qd_image_save(context, "right.png", &both.right));
    free_pair(&both);
}

/* The share of the pixels that both views show, whose disparity is more than `limit` off. */
static inline double bad_share(const scene *shown, const qd_image *disparity, double limit)
{
    int bad = 0;
    int seen = 0;
    for (int y = 0; y < shown->height; y++) {
        for (int x = 0; x < shown->width; x++) {
            const double error = qd_stored_sample(disparity, x, y, 0) - true_disparity(shown, x, y);
            seen += !is_occluded(shown, x, y);
            bad += !is_occluded(shown, x, y) && !(fabs(error) <= limit);
        }
    }
    return (double)bad / seen;
}

static inline qd_stereo_params range_of(int first, int count)
{
    qd_stereo_params params;
    qd_stereo_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.min_disparity = first;
    params.disparities = count;
    return params;
}

#endif
