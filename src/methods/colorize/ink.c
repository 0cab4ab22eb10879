#include "methods/colorize/ink.h"

static const float LINE = 0.2F; /* a thin slanted line covers no pixel by much more than half */

static float luma_of(qd_colour colour)
{
    return (float)qd_luma(colour.c[0], colour.c[1], colour.c[2]);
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

static float light_term(const qd_ink *ink, int term, int x, int y)
{
    const float u = (float)(2 * x + 1) / ink->size[0] - 1;
    const float v = (float)(2 * y + 1) / ink->size[1] - 1;
    return (const float[]){1, u, v, u * u, u * v, v * v}[term];
}

/* glsl/colorize/flat.frag has the same as this, cover_of() and qd_replace_paper(). */
static qd_colour paper_at(const qd_ink *ink, int x, int y)
{
    float light = 0;
    for (int term = 0; term < QD_LIGHT_TERMS; term++)
        light += ink->light[term] * light_term(ink, term, x, y);
    qd_colour paper;
    for (int c = 0; c < 3; c++)
        paper.c[c] = fminf(light * ink->paper.c[c], 1);
    return paper;
}

static float shade_of(const qd_ink *ink, qd_colour colour, qd_colour paper)
{
    float shade = 0;
    for (int c = 0; c < 3; c++) {
        const float room = fabsf(paper.c[c] - ink->pole);
        shade = fmaxf(shade, (room - fabsf(colour.c[c] - ink->pole)) / fmaxf(room, 0.25F));
    }
    return shade;
}

static float cover_of(const qd_ink *ink, qd_colour colour, qd_colour paper)
{
    return ink->strength > 0 ? fminf(shade_of(ink, colour, paper) / ink->strength, 1) : 1;
}

static qd_colour unit_colour_at(const qd_image *art, int x, int y)
{
    qd_colour colour = qd_colour_at(art, x, y);
    for (int c = 0; c < 3; c++)
        colour.c[c] = (float)qd_clamp(colour.c[c] / 255, 0, 1);
    return colour;
}

/* The median of the opaque pixels, or of the light ones if they are many, since solid black can
 * fill most of a drawing. False if transparency is the only paper. */
static bool find_paper(const qd_image *art, qd_ink *ink)
{
    int counts[2][3][256] = {{{0}}}; /* of all, and of the light */
    int lumas[256] = {0};
    int opaque = 0;
    int light = 0;
    for (int y = 0; y < art->height; y++) {
        for (int x = 0; x < art->width; x++) {
            if (qd_opacity(art, x, y) < 0.5F)
                continue;
            const qd_colour colour = unit_colour_at(art, x, y);
            const bool is_light = luma_of(colour) > 0.55F;
            opaque++;
            light += is_light;
            lumas[lroundf(255 * luma_of(colour))]++;
            for (int k = 0; k < (is_light ? 6 : 3); k++)
                counts[k / 3][k % 3][lroundf(255 * colour.c[k % 3])]++;
        }
    }
    const int clear = art->width * art->height - opaque;
    const bool is_light = light > opaque / 4;
    for (int c = 0; c < 3; c++)
        ink->paper.c[c] = (float)quantile(counts[is_light][c], 0.5) / 255;
    const int middle = quantile(lumas, 0.5);
    if (!is_light && quantile(lumas, 0.999) - middle > middle - quantile(lumas, 0.001))
        ink->pole = 1;
    return is_light ? light >= clear / 4 : opaque > 4 * clear;
}

/* One step of least squares, over the pixels of a grid whose luma is within `reach` of the paper's.
 * Returns their share of the grid's opaque pixels. */
static double fit_light(const qd_image *art, qd_ink *ink, int term, float reach)
{
    const int step = 1 + qd_max(art->width, art->height) / 64;
    double along = 0;
    double length = 0;
    double near = 0;
    double count = 0;
    for (int y = 0; y < art->height; y += step) {
        for (int x = 0; x < art->width; x += step) {
            const float miss = luma_of(unit_colour_at(art, x, y)) - luma_of(paper_at(ink, x, y));
            const bool is_opaque = qd_opacity(art, x, y) >= 0.5F;
            count += is_opaque;
            if (!is_opaque || fabsf(miss) > reach)
                continue;
            const float basis = light_term(ink, term, x, y);
            along += miss * basis;
            length += basis * basis * luma_of(ink->paper);
            near++;
        }
    }
    ink->light[term] += (float)(along / (length + 1));
    return near / fmax(count, 1);
}

/* The reach narrows, so that the fit first finds the slope and then lets go of faint ink. */
static void find_light(const qd_image *art, qd_ink *ink)
{
    enum { ROUNDS = 30 };
    qd_ink trial = *ink;
    if (fit_light(art, &trial, 0, 0.5F / 255) > 0.4)
        return; /* drawn, not photographed: a pale tone must not bend its paper */
    for (int round = 0; round < ROUNDS; round++)
        for (int term = 0; term < QD_LIGHT_TERMS; term++)
            fit_light(art, ink, term, 0.15F - 0.12F * (float)round / ROUNDS);
}

static float stray_of(qd_colour colour, qd_colour paper)
{
    float stray = 0;
    for (int c = 0; c < 3; c++)
        stray = fmaxf(stray, fabsf(colour.c[c] - paper.c[c]));
    return fminf(stray, 1);
}

static void measure_shades(const qd_image *art, qd_ink *ink)
{
    int shades[256] = {0};
    int strays[256] = {0};
    for (int y = 0; y < art->height; y++) {
        for (int x = 0; x < art->width; x++) {
            if (qd_opacity(art, x, y) < 0.5F)
                continue;
            const qd_colour colour = unit_colour_at(art, x, y);
            const qd_colour paper = paper_at(ink, x, y);
            const float shade = shade_of(ink, colour, paper);
            if (shade > LINE / 2)
                shades[lroundf(255 * shade)]++;
            strays[lroundf(255 * stray_of(colour, paper))]++;
        }
    }
    ink->strength = fmaxf((float)quantile(shades, 0.99) / 255, 0.3F);
    const int grain = qd_min(5 * quantile(strays, 0.4), 20) + (ink->light[0] != 1 ? 2 : 0);
    ink->grain = ((float)grain + 0.5F) / 255;
    for (int level = qd_max(grain, 5) + 1; level < 256; level++) {
        float *share = (float)level > 255 * LINE ? &ink->lined : &ink->toned;
        *share += (float)strays[level] / ink->size[0] / ink->size[1];
    }
}

qd_ink qd_measure_ink(const qd_image *art)
{
    qd_ink ink = {.light = {1}, .size = {(float)art->width, (float)art->height}, .grain = -1};
    if (find_paper(art, &ink)) {
        find_light(art, &ink);
        measure_shades(art, &ink);
    }
    return ink;
}

qd_colour qd_replace_paper(const qd_ink *ink, qd_colour colour, qd_colour fill, int x, int y)
{
    const qd_colour paper = paper_at(ink, x, y);
    if (stray_of(colour, paper) <= ink->grain)
        return fill;
    const float bare = 1 - cover_of(ink, colour, paper);
    for (int c = 0; c < 3; c++)
        colour.c[c] = (float)qd_clamp(colour.c[c] + bare * (fill.c[c] - paper.c[c]), 0, 1);
    return colour;
}

float qd_ink_at(const qd_ink *ink, const qd_image *art, int x, int y)
{
    return qd_opacity(art, x, y) * cover_of(ink, unit_colour_at(art, x, y), paper_at(ink, x, y));
}

bool qd_is_line(const qd_ink *ink, const qd_image *art, int x, int y)
{
    return qd_ink_at(ink, art, x, y) > LINE;
}
