#include "methods/colorize/ink.h"

static const float LINE = 0.2F; /* a thin slanted line covers no pixel by much more than half */
enum { LIGHT = 160 };           /* the least that paper has in any channel */

static float least_of(qd_colour colour)
{
    return fminf(colour.c[0], fminf(colour.c[1], colour.c[2]));
}

/* The level that the lowest `share` of a histogram's pixels reach. */
static int quantile(const int counts[256], double share)
{
    double total = 0;
    for (int level = 0; level < 256; level++)
        total += counts[level];
    int level = 0;
    for (double below = counts[0]; level < 255 && below <= share * total;)
        below += counts[++level];
    return level;
}

static float shade_of(const qd_ink *ink, qd_colour colour)
{
    for (int c = 0; c < 3; c++)
        colour.c[c] /= ink->paper.c[c];
    return 1 - least_of(colour);
}

static qd_colour unit_colour_at(const qd_image *art, int x, int y)
{
    qd_colour colour = qd_colour_at(art, x, y);
    for (int c = 0; c < 3; c++)
        colour.c[c] = (float)qd_clamp(colour.c[c] / 255, 0, 1);
    return colour;
}

/* The median of the light, opaque pixels. False if transparency is the only paper. */
static bool find_paper(const qd_image *art, qd_colour *paper)
{
    int counts[3][256] = {{0}};
    int light = 0;
    int clear = 0;
    for (int y = 0; y < art->height; y++) {
        for (int x = 0; x < art->width; x++) {
            const qd_colour colour = unit_colour_at(art, x, y);
            const bool is_clear = qd_opacity(art, x, y) < 0.5F;
            const bool is_light = !is_clear && 255 * least_of(colour) >= LIGHT;
            clear += is_clear;
            light += is_light;
            for (int c = 0; is_light && c < 3; c++)
                counts[c][lroundf(255 * colour.c[c])]++;
        }
    }
    for (int c = 0; c < 3; c++)
        paper->c[c] = (float)quantile(counts[c], 0.5) / 255;
    return light >= clear / 4;
}

qd_ink qd_measure_ink(const qd_image *art)
{
    qd_ink ink = {0};
    if (!find_paper(art, &ink.paper))
        return ink;
    int counts[256] = {0};
    for (int y = 0; y < art->height; y++) {
        for (int x = 0; x < art->width; x++) {
            const float shade = shade_of(&ink, unit_colour_at(art, x, y));
            if (shade > LINE / 2 && qd_opacity(art, x, y) >= 0.5F)
                counts[lroundf(255 * shade)]++;
        }
    }
    ink.darkness = fmaxf((float)quantile(counts, 0.99) / 255, 0.3F);
    return ink;
}

/* glsl/colorize/flat.frag has the same. */
float qd_ink_cover(const qd_ink *ink, qd_colour colour)
{
    return ink->darkness > 0 ? (float)qd_clamp(shade_of(ink, colour) / ink->darkness, 0, 1) : 1;
}

float qd_ink_at(const qd_ink *ink, const qd_image *art, int x, int y)
{
    return qd_opacity(art, x, y) * qd_ink_cover(ink, unit_colour_at(art, x, y));
}

bool qd_is_line(const qd_ink *ink, const qd_image *art, int x, int y)
{
    return qd_ink_at(ink, art, x, y) > LINE;
}
