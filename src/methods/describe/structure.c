/* The structure is the mean luma of 16x16 equal cells, less the mean of all, and divided by their
 * mean absolute deviation. So gain and offset leave it as it is. */
#include "methods/describe/structure.h"

#include <math.h>
#include <stdlib.h>

#include "solvers/colour/colour.h"
#include "solvers/stencil/stencil.h"

/* In grey levels. The first keeps the noise of a plain wall small, and below the second, which is
 * only rounding, a photo has no structure. */
static const double NOISE = 1, FLAT = 0.01;

/* As describe/parts.glsl. */
float qd_mean_of_part(const float *values, int length, int part, int parts)
{
    const int begin = part * length;
    const int end = begin + length;
    const int first = begin / parts;
    const int last = (end - 1) / parts;
    float sum = 0;
    for (int i = first; i <= last; i++)
        sum += values[i];
    const float outside = values[first] * (float)(begin - first * parts) +
                          values[last] * (float)((last + 1) * parts - end);
    return (sum * (float)parts - outside) / (float)length;
}

static void shrink_on_gl(qd_gl *gl, const qd_frame *frame, float cells[QD_CELLS])
{
    const int lengths[] = {frame->image.width, frame->image.height, QD_GRID};
    qd_texture *lines = qd_luma_gl(gl, frame);
    for (int axis = 0; axis < 2; axis++) {
        qd_texture *turned = qd_gl_texture(gl, QD_R32F, lengths[axis + 1], QD_GRID, 0);
        qd_gl_run(gl, &(qd_pass){.shader = "describe/shrink.frag",
                                 .inputs = {{"lines", lines}},
                                 .uniforms = {{"parts", QD_INTS(QD_GRID)}},
                                 .target = turned,
                                 .fetches = lengths[axis] / QD_GRID + 2});
        qd_gl_release(gl, lines);
        lines = turned;
    }
    qd_gl_read(gl, lines, 0, cells, 0);
    qd_gl_release(gl, lines);
}

static bool shrink_on_cpu(const qd_frame *frame, float cells[QD_CELLS])
{
    const int width = frame->image.width;
    const int height = frame->image.height;
    float *columns = malloc((size_t)height * QD_GRID * sizeof *columns);
    if (!columns)
        return false;
    bool had_memory = true;
#pragma omp parallel reduction(&& : had_memory)
    {
        float *luma = malloc((size_t)width * sizeof *luma);
        had_memory = luma != NULL;
#pragma omp for
        for (int y = 0; y < height; y++) {
            if (luma)
                qd_load_luma(frame, y, luma);
            for (int x = 0; x < QD_GRID; x++)
                columns[x * height + y] = luma ? qd_mean_of_part(luma, width, x, QD_GRID) : 0;
        }
        free(luma);
    }
    for (int i = 0; i < QD_CELLS; i++)
        cells[i] = qd_mean_of_part(columns + i % QD_GRID * height, height, i / QD_GRID, QD_GRID);
    free(columns);
    return had_memory;
}

bool qd_find_structure(qd_gl *gl, const qd_frame *frame, float cells[QD_CELLS])
{
    if (gl)
        shrink_on_gl(gl, frame, cells);
    else if (!shrink_on_cpu(frame, cells))
        return false;
    double mean = 0;
    double deviation = 0;
    for (int i = 0; i < QD_CELLS; i++)
        mean += (double)cells[i] / QD_CELLS;
    for (int i = 0; i < QD_CELLS; i++)
        deviation += fabs(cells[i] - mean) / QD_CELLS;
    for (int i = 0; i < QD_CELLS; i++)
        cells[i] = deviation < FLAT ? 0 : (float)((cells[i] - mean) / (deviation + NOISE));
    return true;
}
