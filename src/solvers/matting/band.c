#include "solvers/matting/band.h"

#include <stdlib.h>

#include "core/image.h"

enum { WITHIN_TWO = 1, WITHIN_ONE = 3 }; /* the second has the first's bit too */

/* How near each pixel of some rows is to an unknown one. */
typedef struct nearness {
    int width, height;
    uint8_t *values;
} nearness;

static void mark_round(const nearness *near, int x, int y)
{
    for (int v = qd_max(y - 2, 0); v <= qd_min(y + 2, near->height - 1); v++)
        for (int u = qd_max(x - 2, 0); u <= qd_min(x + 2, near->width - 1); u++)
            near->values[(size_t)v * (size_t)near->width + (size_t)u] |=
                abs(u - x) < 2 && abs(v - y) < 2 ? WITHIN_ONE : WITHIN_TWO;
}

/* Returns the band's depth. `runs` has zeros, and room for a row. */
static int mark_all(const qd_image *part, const nearness *near, int *runs)
{
    int thickest = 0;
    for (int y = 0; y < part->height; y++) {
        const uint8_t *values = qd_image_row(part, y);
        for (int x = 0, run = 0; x < part->width; x++) {
            if (!qd_is_unknown(values[x])) {
                run = runs[x] = 0;
                continue;
            }
            thickest = qd_max(thickest, qd_min(++run, ++runs[x]));
            mark_round(near, x, y);
        }
    }
    return (thickest + 1) / 2;
}

/* No window is centred on the first or the last pixel. */
static int windows_along(int place, int side)
{
    return qd_max(qd_min(place + 1, side - 2) - qd_max(place - 1, 1) + 1, 0);
}

/* `latest` has, for each column, the place of the last entry in it. */
static void list_row(const qd_image *part, const nearness *near, int first, int y, int *latest,
                     qd_band *band)
{
    const uint8_t *values = qd_image_row(part, y);
    const uint8_t *nears = near->values + (size_t)y * (size_t)near->width;
    for (int x = 0; x < part->width; x++) {
        if (!nears[x])
            continue;
        const uint32_t place = (uint32_t)band->count++;
        const bool has_above = y > 0 && nears[x - near->width];
        const bool is_inner = x > 0 && y > 0 && x + 1 < part->width && y + 1 < part->height;
        band->entries[place] = (qd_band_entry){
            (uint16_t)x,
            (uint16_t)(first + y),
            has_above ? (uint32_t)latest[x] : place,
            place,
            values[x],
            is_inner && nears[x] == WITHIN_ONE,
            (uint8_t)(windows_along(x, part->width) * windows_along(y, part->height))};
        if (has_above)
            band->entries[latest[x]].below = place;
        latest[x] = (int)place;
    }
}

bool qd_band_create(const qd_image *trimap, int first, int end, qd_band *band)
{
    const qd_image part = qd_image_part(trimap, 0, first, trimap->width, end - first);
    const size_t pixels = (size_t)part.width * (size_t)part.height;
    const nearness near = {part.width, part.height, calloc(pixels, 1)};
    int *columns = calloc((size_t)part.width, sizeof *columns);
    *band = (qd_band){.count = 1};
    if (near.values && columns) {
        band->depth = mark_all(&part, &near, columns);
        size_t count = 2;
        for (size_t i = 0; i < pixels; i++)
            count += near.values[i] != 0;
        band->entries = calloc(count, sizeof *band->entries);
        for (int y = 0; band->entries && y < part.height; y++)
            list_row(&part, &near, first, y, columns, band);
        band->count++;
    }
    free(near.values);
    free(columns);
    return band->entries;
}
