#include "solvers/cut/trimap.h"

#include <math.h>

#include "core/context.h"

typedef struct drawing {
    const qd_cut *cut;
    const qd_cell_grid *cells;
    float *depths; /* of the cells: their signed distances from the border */
    float band;    /* in cells */
    bool is_hard;
} drawing;

/* The middle of a part that is thinner than the band stays known, or matting would lose it. */
static void keep_ridges(const drawing *self, uint8_t *is_ridge)
{
    const int columns = self->cells->columns;
    for (int y = 1; y + 1 < self->cells->rows; y++) {
        for (int i = y * columns + 1; i < (y + 1) * columns - 1; i++) {
            const float depth = fabsf(self->depths[i]);
            is_ridge[i] = depth > 1 && depth < self->band;
            for (int n = 0; is_ridge[i] && n < 9; n++)
                is_ridge[i] =
                    fabsf(self->depths[i + (n / 3 - 1) * columns + n % 3 - 1]) < depth + 0.3F;
        }
    }
    for (int i = 0; i < qd_grid_cells(self->cells); i++)
        if (is_ridge[i])
            self->depths[i] = copysignf(self->band + 1, self->depths[i]);
}

static void obey_hints(const drawing *self, int y, int width, uint8_t *values)
{
    const qd_box box = self->cut->box;
    const qd_image *strokes = &self->cut->hints->strokes;
    for (int x = 0; box.width > 0 && x < width; x++)
        values[x] = qd_box_holds(box, x, y) ? values[x] : QD_KNOWN_OUT;
    const uint8_t *kinds = strokes->data ? qd_image_row(strokes, y) : NULL;
    for (int x = 0; kinds && x < width; x++) {
        if (kinds[x] == QD_STROKE_KEEP || kinds[x] == QD_STROKE_REMOVE)
            values[x] = kinds[x] == QD_STROKE_KEEP ? QD_KNOWN_IN : QD_KNOWN_OUT;
        else if (kinds[x] && !self->is_hard)
            values[x] = values[x] >= QD_UNKNOWN_IN ? QD_UNKNOWN_IN : QD_UNKNOWN_OUT;
    }
}

static void draw_row(const drawing *self, int y, const qd_image *trimap)
{
    enum { RUN = 512 };
    const qd_box area = self->cells->area;
    uint8_t *values = qd_image_row(trimap, y);
    const int end = qd_box_holds(area, area.x, y) ? area.x + area.width : 0;
    for (int first = area.x; first < end; first += RUN) {
        const int count = qd_min(end - first, RUN);
        float depths[RUN];
        qd_sample_cells(self->depths, self->cells,
                        qd_map_cells(&(qd_cell_grid){{first, y, count, 1}, count, 1}, self->cells),
                        0, count, depths);
        for (int x = 0; x < count; x++)
            values[first + x] = fabsf(depths[x]) < self->band
                                    ? (depths[x] > 0 ? QD_UNKNOWN_IN : QD_UNKNOWN_OUT)
                                    : (depths[x] > 0 ? QD_KNOWN_IN : QD_KNOWN_OUT);
    }
    obey_hints(self, y, trimap->width, values);
}

/* Enough for a lens's blur and for the error of a cell. */
static float usual_band(const qd_image *photo)
{
    return 1.5F + 0.0025F * sqrtf((float)photo->width * (float)photo->height);
}

qd_status qd_cut_trimap(qd_context *context, const qd_cut *cut, int band, bool is_hard,
                        qd_image *trimap)
{
    const qd_cut_level *level = qd_cut_result(cut);
    const qd_image *photo = &cut->photo->image;
    const size_t count = (size_t)qd_grid_cells(&level->cells);
    const float pixels = band == QD_AUTO ? usual_band(photo) : (float)band;
    const drawing self = {cut, &level->cells, calloc(count, sizeof(float) + 1),
                          pixels / qd_cell_side(&level->cells), is_hard};
    if (!self.depths)
        return qd_out_of_memory(context);
    const qd_status status =
        qd_image_create(context, photo->width, photo->height, 1, QD_U8, trimap);
    if (status == QD_OK) {
        qd_signed_distances(level->mask, &level->cells, self.depths);
        keep_ridges(&self, (uint8_t *)(self.depths + count));

#pragma omp parallel for schedule(dynamic, 16)
        for (int y = 0; y < photo->height; y++)
            draw_row(&self, y, trimap);
    }
    free(self.depths);
    return status;
}

qd_status qd_cut_matte(qd_context *context, const qd_cut *cut, int band, qd_matte *matte)
{
    if (matte->trimap.data)
        return QD_OK;
    QD_TRY(qd_cut_trimap(context, cut, band, false, &matte->trimap));
    const bool has_memory = qd_matte_solve(matte, cut->gl, cut->photo, QD_STRIP_PIXELS);
    const qd_status status = !has_memory ? qd_out_of_memory(context)
                             : cut->gl   ? qd_gl_status(cut->gl)
                                         : QD_OK;
    if (status != QD_OK)
        qd_matte_free(matte);
    return status;
}
