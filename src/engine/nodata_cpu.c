/* Hiding and restoring no-data on the CPU. */
#include "core/nodata.h"
#include "engine/nodata_steps.h"

/* False if none of its four pixels is visible. */
static bool pull_pixel(const qd_image *fine, const qd_image *coarse, int x, int y)
{
    const int colours = qd_colour_channels(fine);
    double sums[3] = {0};
    int count = 0;
    for (int n = 0; n < 4; n++) {
        const int across = qd_min(2 * x + n % 2, fine->width - 1);
        const int down = qd_min(2 * y + n / 2, fine->height - 1);
        if (!qd_is_visible(fine, across, down))
            continue;
        count++;
        for (int c = 0; c < colours; c++)
            sums[c] += qd_image_get(fine, across, down, c);
    }
    for (int c = 0; count > 0 && c <= colours; c++)
        qd_image_set(coarse, x, y, c, c < colours ? sums[c] / count : 255);
    return count > 0;
}

/* Returns whether no hole is left. */
static bool pull(const qd_image *fine, const qd_image *coarse)
{
    bool is_whole = true;
#pragma omp parallel for reduction(& : is_whole)
    for (int y = 0; y < coarse->height; y++)
        for (int x = 0; x < coarse->width; x++)
            is_whole &= pull_pixel(fine, coarse, x, y);
    return is_whole;
}

static void push_pixel(const qd_image *coarse, const qd_image *fine, int x, int y)
{
    const int beside = qd_min(qd_max(x / 2 + 2 * (x % 2) - 1, 0), coarse->width - 1);
    const int over = qd_min(qd_max(y / 2 + 2 * (y % 2) - 1, 0), coarse->height - 1);
    for (int c = 0; c < qd_colour_channels(fine); c++) {
        const double sum =
            9 * qd_image_get(coarse, x / 2, y / 2, c) + 3 * qd_image_get(coarse, beside, y / 2, c) +
            3 * qd_image_get(coarse, x / 2, over, c) + qd_image_get(coarse, beside, over, c);
        qd_image_set(fine, x, y, c, sum / 16);
    }
}

static void push(const qd_image *coarse, const qd_image *fine)
{
#pragma omp parallel for
    for (int y = 0; y < fine->height; y++)
        for (int x = 0; x < fine->width; x++)
            if (!qd_is_visible(fine, x, y))
                push_pixel(coarse, fine, x, y);
}

static qd_status inpaint(qd_context *context, const qd_image *image)
{
    qd_image levels[QD_MOST_HALVINGS + 1] = {*image};
    qd_status status = QD_OK;
    int top = 0;
    for (bool is_whole = false; !is_whole && levels[top].width * levels[top].height > 1; top++) {
        status = qd_image_create(context, qd_divide_up(levels[top].width, 2),
                                 qd_divide_up(levels[top].height, 2), image->channels, QD_F32,
                                 &levels[top + 1]);
        is_whole = status != QD_OK || pull(&levels[top], &levels[top + 1]);
    }
    for (; top > 0; top--) {
        if (status == QD_OK)
            push(&levels[top], &levels[top - 1]);
        qd_image_free(&levels[top]);
    }
    return status;
}

static void hide_pixel(const qd_image *image, const qd_image *hidden, int x, int y)
{
    const bool is_finite = qd_is_finite_pixel(image, x, y);
    for (int c = 0; c < hidden->channels; c++)
        qd_image_set(hidden, x, y, c,
                     !is_finite            ? 0
                     : c < image->channels ? qd_image_get(image, x, y, c)
                                           : 255);
}

qd_status qd_hide_nodata_cpu(qd_context *context, const qd_image *image, qd_hiding how,
                             const qd_image *mask, const qd_image *hidden)
{
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const bool has_data =
                qd_is_visible(image, x, y) ? qd_is_finite_pixel(image, x, y) : !how.is_masked;
            qd_store_sample(mask, x, y, 0, 255 * has_data);
            hide_pixel(image, hidden, x, y);
        }
    }
    QD_TRY(inpaint(context, hidden));
    const bool has_own_alpha = qd_has_alpha(image) && !how.is_masked;
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            if (how.is_opaque)
                qd_image_set(hidden, x, y, hidden->channels - 1, 255);
            else if (has_own_alpha && qd_is_finite_pixel(image, x, y)) /* it is no hole after all */
                hide_pixel(image, hidden, x, y);
        }
    }
    return QD_OK;
}

void qd_mask_by_opacity_cpu(const qd_image *image, float least, const qd_image *mask)
{
#pragma omp parallel for
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            qd_store_sample(mask, x, y, 0, qd_opacity(image, x, y) >= least ? 255 : 0);
}

void qd_restore_nodata_cpu(const qd_image *image, const qd_image *mask, qd_restoring how,
                           const qd_image *restored)
{
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const bool is_missing = qd_stored_sample(mask, x, y, 0) == 0;
            for (int c = 0; c < restored->channels; c++)
                qd_store_sample(restored, x, y, c,
                                is_missing ? how.missing : qd_stored_sample(image, x, y, c));
            if (qd_has_alpha(restored) && (is_missing || how.is_opaque))
                qd_image_set(restored, x, y, restored->channels - 1, is_missing ? 0 : 255);
        }
    }
}
