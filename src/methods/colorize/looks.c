#include "methods/colorize/looks.h"

#include "methods/colorize/clusters.h"
#include "methods/colorize/yiq.h"

/* The pixels that are looked at are this far apart, in reading order. */
static int sampling_step(const qd_image *image)
{
    const int step = 1 + image->width * image->height / 20000;
    return step > 1 && image->width % step == 0 ? step + 1 : step;
}

static double luma_on_white(const qd_image *image, int x, int y)
{
    const qd_colour colour = qd_colour_on_white(image, qd_min(qd_max(x, 0), image->width - 1),
                                                qd_min(qd_max(y, 0), image->height - 1));
    return qd_luma(colour.c[0], colour.c[1], colour.c[2]);
}

enum { PAPER = 225, INK = 170 }; /* levels of luma */

/* Lines are thinner than this. */
static int line_reach(const qd_image *image)
{
    return 6 + qd_max(image->width, image->height) / 200;
}

/* Whether there is paper on two opposite sides of the pixel. */
static bool is_thin(const qd_image *image, int x, int y)
{
    const int far = line_reach(image);
    static const int ways[][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (int k = 0; k < 8; k++) {
        const int across = ways[k % 4][0] * (k < 4 ? far : far / 2);
        const int down = ways[k % 4][1] * (k < 4 ? far : far / 2);
        if (luma_on_white(image, x + across, y + down) >= PAPER &&
            luma_on_white(image, x - across, y - down) >= PAPER)
            return true;
    }
    return false;
}

/* Mostly paper, and the rest mostly thin lines: unlike an object photographed against white. */
bool qd_looks_like_line_art(const qd_image *image)
{
    double count = 0;
    int drawn = 0;
    int dark = 0;
    int thin = 0;
    const int step = sampling_step(image);
    for (int at = 0; at < image->width * image->height; at += step, count++) {
        const double luma = luma_on_white(image, at % image->width, at / image->width);
        if (luma >= PAPER)
            continue;
        drawn++;
        dark += luma < INK;
        thin += is_thin(image, at % image->width, at / image->width);
    }
    return drawn < 0.35 * count && dark > drawn / 4 && thin > 0.6 * drawn;
}

/* A toned print is no colour photo: its chroma is weak, and of one hue. */
bool qd_looks_like_colour_photo(const qd_image *image)
{
    const int size = image->width * image->height;
    const int step = sampling_step(image);
    qd_yiq tone = {0};
    for (int at = 0; at < size; at += step) {
        const qd_yiq colour = qd_yiq_at(image, at % image->width, at / image->width);
        const double opacity = qd_opacity(image, at % image->width, at / image->width);
        tone = (qd_yiq){0, tone.i + opacity * colour.i, tone.q + opacity * colour.q};
    }
    const double length = fmax(hypot(tone.i, tone.q), 1e-9);
    double count = 0;
    double coloured = 0;
    for (int at = 0; at < size; at += step) {
        const qd_yiq colour = qd_yiq_at(image, at % image->width, at / image->width);
        const double opacity = qd_opacity(image, at % image->width, at / image->width);
        const double toned = qd_clamp((colour.i * tone.i + colour.q * tone.q) / length, 0, 35);
        count += opacity;
        coloured += opacity * (hypot(colour.i - toned * tone.i / length,
                                     colour.q - toned * tone.q / length) > 7);
    }
    return coloured > 0.05 * count;
}

bool qd_has_broad_tones(const qd_image *image, const qd_ink *ink)
{
    const int far = line_reach(image);
    int count = 0;
    int broad = 0;
    for (int at = 0; at < image->width * image->height; at += sampling_step(image), count++) {
        const int x = at % image->width;
        const int y = at / image->width;
        bool is_broad = fabs(luma_on_white(image, x, y) - 255 * ink->pole) > 40;
        for (int k = 0; k < 9 && is_broad; k++)
            is_broad =
                qd_is_line(ink, image, qd_min(qd_max(x + far * (k % 3 - 1), 0), image->width - 1),
                           qd_min(qd_max(y + far * (k / 3 - 1), 0), image->height - 1));
        broad += is_broad;
    }
    return broad > count / 50;
}

bool qd_has_few_colours(const qd_image *image)
{
    qd_clusters colours = {0.5F};
    for (int at = 0; at < image->width * image->height; at += sampling_step(image)) {
        const qd_colour colour = qd_colour_on_white(image, at % image->width, at / image->width);
        qd_clusters_add(&colours, colour);
        if (qd_clusters_find(&colours, colour) < 0)
            return false;
    }
    return true;
}
