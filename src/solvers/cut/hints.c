#include "solvers/cut/hints.h"

#include <string.h>

#include "core/image.h"

qd_box qd_value_bounds(const qd_image *image, uint8_t value)
{
    qd_box bounds = {0};
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = qd_image_row(image, y);
        const uint8_t *first = memchr(row, value, (size_t)image->width);
        if (!first)
            continue;
        const uint8_t *last = row + image->width - 1;
        while (*last != value)
            last--;
        bounds = qd_box_union(bounds, (qd_box){(int)(first - row), y, (int)(last - first) + 1, 1});
    }
    return bounds;
}

/* The pixel at that many halves of a cell along a side. */
static int pixel_at(int halves, int cells, int first, int pixels)
{
    return first + (int)((int64_t)halves * pixels / (2 * cells));
}

/* Keep and remove are a bit each. */
static void gather_strokes(const qd_cell_grid *cells, const qd_image *strokes, int row,
                           uint8_t *marks)
{
    const qd_box area = cells->area;
    const int end = pixel_at(2 * row + 2, cells->rows, area.y, area.height);
    for (int y = pixel_at(2 * row, cells->rows, area.y, area.height); y < end; y++) {
        const uint8_t *kinds = (uint8_t *)qd_image_row(strokes, y) + area.x;
        for (int x = 0; x < area.width; x++)
            if (kinds[x] && kinds[x] != QD_STROKE_UNSURE)
                marks[(int64_t)x * cells->columns / area.width] |= kinds[x];
    }
}

void qd_mark_cells(const qd_cell_grid *cells, qd_box box, const qd_image *strokes, uint8_t *marks)
{
    const qd_box area = cells->area;
#pragma omp parallel for
    for (int row = 0; row < cells->rows; row++) {
        uint8_t *found = memset(marks + row * cells->columns, 0, (size_t)cells->columns);
        if (strokes->data)
            gather_strokes(cells, strokes, row, found);
        const int y = pixel_at(2 * row + 1, cells->rows, area.y, area.height);
        for (int column = 0; column < cells->columns; column++) {
            const int x = pixel_at(2 * column + 1, cells->columns, area.x, area.width);
            if (found[column] == (QD_STROKE_KEEP | QD_STROKE_REMOVE))
                found[column] = 0;
            else if (!found[column] && box.width > 0 && !qd_box_holds(box, x, y))
                found[column] = QD_OUTSIDE_BOX;
        }
    }
}

void qd_sample_prior(const qd_cell_grid *cells, const qd_image *prior, const qd_image *photo,
                     float *probabilities)
{
    const qd_cell_grid map = {{0, 0, photo->width, photo->height}, prior->width, prior->height};
    const qd_cell_map places = qd_map_cells(cells, &map);
#pragma omp parallel for
    for (int y = 0; y < cells->rows; y++)
        qd_sample_cells(prior->data, &map, places, y, cells->columns,
                        probabilities + y * cells->columns);
}
