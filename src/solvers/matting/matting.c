#include "solvers/matting/matting.h"

#include <stdlib.h>
#include <string.h>

#include "solvers/matting/steps.h"

enum { MARGIN = 32 }; /* the rows round a strip that hide its seams */
enum { UNMIXING_ROUNDS = 4 };
enum { MOST_ITERATIONS = 150 }; /* further than they reach, the sampled colours decide */

static int count_unknown(const qd_image *trimap, int y)
{
    const uint8_t *values = qd_image_row(trimap, y);
    int count = 0;
    for (int x = 0; x < trimap->width; x++)
        count += qd_is_unknown(values[x]);
    return count;
}

static void iterate(qd_matting *matting, const qd_matting_steps *steps)
{
    const int iterations = qd_min(20 + 3 * matting->band.depth, MOST_ITERATIONS);
    for (int i = 0; i < iterations; i++)
        steps->descend(matting, (float)i / (float)(i + 3));
    for (int i = 0; i < UNMIXING_ROUNDS; i++)
        steps->unmix(matting);
}

static void collect(qd_matte *self, const qd_band *band, float (*colours)[4], qd_rows rows)
{
    for (int i = 0; i < band->count; i++) {
        const qd_band_entry *entry = &band->entries[i];
        if (!qd_is_unknown((uint8_t)entry->value) || entry->y < rows.first || entry->y >= rows.end)
            continue;
        qd_soft_pixel *pixel = &self->soft[self->count++];
        *pixel = (qd_soft_pixel){entry->x, entry->y};
        memcpy(pixel->colour, colours[i], sizeof pixel->colour);
    }
}

static bool solve_strip(qd_matte *self, qd_matting matting, qd_rows rows)
{
    const qd_matting_steps *steps = matting.gl ? &qd_matting_gl_steps : &qd_matting_cpu_steps;
    float(*colours)[4] = NULL;
    if (qd_band_create(&self->trimap, qd_max(rows.first - MARGIN, 0),
                       qd_min(rows.end + MARGIN, self->trimap.height), &matting.band))
        colours = calloc((size_t)qd_band_room(&matting.band), sizeof *colours);
    const bool has_memory = colours && steps->open(&matting);
    if (has_memory) {
        iterate(&matting, steps);
        steps->read(&matting, colours);
        collect(self, &matting.band, colours, rows);
    }
    steps->close(&matting);
    free(matting.band.entries);
    free(colours);
    return has_memory;
}

bool qd_matte_solve(qd_matte *self, qd_gl *gl, const qd_frame *photo, int strip_pixels)
{
    const int height = self->trimap.height;
    size_t all = 0;
    for (int y = 0; y < height; y++)
        all += (size_t)count_unknown(&self->trimap, y);
    if (all == 0)
        return true;
    self->soft = calloc(all, sizeof *self->soft);
    qd_frame trimap = qd_frame_of(&self->trimap);
    if (gl)
        qd_frame_upload(&trimap, gl, NULL);
    bool has_memory = self->soft;
    for (int y = 0, first = 0, count = 0; has_memory && y < height; y++) {
        count += count_unknown(&self->trimap, y);
        if (count == 0) {
            first = y + 1;
        } else if (count >= strip_pixels || self->count + (size_t)count == all) {
            has_memory =
                solve_strip(self, (qd_matting){gl, photo, &trimap}, (qd_rows){first, y + 1});
            first = y + 1;
            count = 0;
        }
    }
    qd_frame_clear(&trimap);
    return has_memory;
}

void qd_matte_free(qd_matte *self)
{
    qd_image_free(&self->trimap);
    free(self->soft);
    *self = (qd_matte){0};
}
