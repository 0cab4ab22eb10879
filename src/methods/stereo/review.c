/* If much of a match failed its check, a small copy of the pair is matched over a wide range of
 * both signs, to see whether the scene lies outside the range that was searched. */
#include "methods/stereo/review.h"

#include <math.h>

enum { PROBE_WIDTH = 256 };   /* at most */
enum { LEAST_PIXELS = 1024 }; /* of a probe that can be trusted */

/* Shares of the picture. */
static const double too_much_outside = 0.04, outliers = 0.005, too_many_failed = 0.4;

/* The probe's disparities, in its own pixels from -PROBE_WIDTH / 2 on, where they passed. */
typedef struct evidence {
    double shares[PROBE_WIDTH + 1];
    double negative, passed;
    int scale;
} evidence;

double qd_count_failed(const qd_frame *failed)
{
    const uint8_t *marks = failed->image.data;
    int count = 0;
    for (int i = 0; i < failed->image.width * failed->image.height; i++)
        count += marks[i] != 0;
    return count;
}

static void collect(const qd_disparity_map *probe, evidence *found)
{
    const int pixels = probe->disparity.image.width * probe->disparity.image.height;
    const float *disparities = probe->disparity.image.data;
    const uint8_t *failed = probe->failed.image.data;
    for (int i = 0; i < pixels; i++) {
        const double share = failed[i] ? 0 : 1.0 / pixels;
        found->passed += share;
        found->negative += disparities[i] < 0 ? share : 0;
        found->shares[lroundf(disparities[i]) + PROBE_WIDTH / 2] += share;
    }
}

/* The share that lies more than a probe's pixel beyond one end of the range. That end then moves
 * out, to hold all but outliers. */
static double widen(const evidence *found, int direction, int *end)
{
    const int given = *end;
    double beyond = 0;
    for (int whole = PROBE_WIDTH / 2; whole >= -PROBE_WIDTH / 2; whole--) {
        if ((whole - 1) * found->scale <= direction * given)
            break;
        const bool was_outliers = beyond <= outliers;
        beyond += found->shares[direction * whole + PROBE_WIDTH / 2];
        if (was_outliers && beyond > outliers)
            *end = direction * (whole + 2) * found->scale;
    }
    return beyond;
}

static bool blame_range(qd_context *context, const evidence *found, qd_disparity_range range)
{
    qd_disparity_range needed = range;
    const double below = widen(found, -1, &needed.first);
    const double above = widen(found, 1, &needed.last);
    if (below + above < too_much_outside)
        return false;
    if (range.first >= 0 && found->negative > 0.8 * found->passed)
        qd_notice(context, "the disparities are negative, so the pictures seem swapped; give the "
                           "left camera's first");
    else
        qd_notice(context,
                  "part of the scene lies outside the disparities from %d to %d; try "
                  "--min-disparity %d --disparities %d",
                  range.first, range.last, needed.first, needed.last - needed.first + 1);
    return true;
}

void qd_review_disparity(qd_context *context, qd_stereo_pair *pair, const qd_stereo_params *params,
                         qd_disparity_range range, const qd_frame *mask)
{
    const int width = pair->levels->width;
    const int height = pair->levels->height;
    const double failed = qd_count_failed(mask) / ((double)width * height);
    int halvings = 0;
    while (qd_divide_up(width, 1 << halvings) > PROBE_WIDTH)
        halvings++;
    evidence found = {.scale = 1 << halvings};
    if (failed >= too_much_outside && (width >> halvings) * (height >> halvings) >= LEAST_PIXELS) {
        qd_disparity_map probe;
        if (qd_stereo_solve(pair, params, (qd_disparity_range){-width / 2, width / 2}, halvings,
                            &probe) &&
            qd_frame_download(context, &probe.disparity) == QD_OK &&
            qd_frame_download(context, &probe.failed) == QD_OK)
            collect(&probe, &found);
        qd_disparity_map_free(&probe);
    }
    if (!blame_range(context, &found, range) && failed > too_many_failed)
        qd_notice(context,
                  "%.0f%% of the pixels failed the left-right check; the pictures must show one "
                  "scene, and be rectified so that each point is on the same row in both",
                  100 * failed);
}
