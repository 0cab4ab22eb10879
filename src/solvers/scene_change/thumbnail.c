/* Thumbnails, on both back ends. Their cells overlap, so that a fine texture looks alike after a
 * move of half a cell. */
#include "solvers/scene_change/thumbnail.h"

#include <math.h>

#include "core/numeric.h"
#include "core/simd.h"
#include "solvers/colour/colour.h"

enum { WIDTH = QD_THUMBNAIL_WIDTH, HEIGHT = QD_THUMBNAIL_HEIGHT };
enum { SAMPLES = 6, GRID_WIDTH = SAMPLES * WIDTH, GRID_HEIGHT = SAMPLES * HEIGHT };
enum { REACH = 2 }; /* of the local mean */

static void sample_gl(qd_gl *gl, const qd_frame *frame, qd_thumbnail *self)
{
    qd_frame columns = {0};
    qd_frame small = {0};
    qd_frame_reserve(&columns, gl, (qd_image){GRID_WIDTH, HEIGHT, 4, QD_F32});
    qd_frame_reserve(&small, gl, (qd_image){WIDTH, HEIGHT, 4, QD_F32});
    qd_gl_run(
        gl, &(qd_pass){.shader = "scene_change/columns.frag",
                       .inputs = {{"image", frame->texture}},
                       .uniforms = {{"channels", &frame->image.channels},
                                    {"levels", QD_FLOATS(frame->levels.black, frame->levels.white)},
                                    {"grid", QD_INTS(GRID_WIDTH, GRID_HEIGHT)}},
                       .target = columns.texture});
    qd_gl_run(gl, &(qd_pass){.shader = "scene_change/cells.frag",
                             .inputs = {{"columns", columns.texture}},
                             .target = small.texture});
    qd_frame_get(&small, (float *)self->cells);
    qd_frame_clear(&columns);
    qd_frame_clear(&small);
}

static float tent(int n)
{
    return (SAMPLES - fabsf((float)n + 0.5F - SAMPLES)) / (SAMPLES * SAMPLES);
}

/* Where sample n of a cell lies in a grid of that length. */
static int sample_place(int cell, int n, int length)
{
    return qd_min(qd_max(cell * SAMPLES - SAMPLES / 2 + n, 0), length - 1);
}

static void load_samples(const qd_frame *frame, int y, float colours[3][GRID_WIDTH])
{
    const qd_image *image = &frame->image;
    const uint8_t *bytes = qd_image_row(image, y);
    const bool is_opaque_bytes = image->sample == QD_U8 && image->channels % 2;
    const int apart = image->channels / 3;
    for (unsigned i = 0; is_opaque_bytes && i < GRID_WIDTH; i++) {
        const uint8_t *pixel =
            bytes + i * (unsigned)image->width / GRID_WIDTH * (unsigned)image->channels;
        for (int c = 0; c < 3; c++)
            colours[c][i] = pixel[c * apart];
    }
    for (int i = 0; !is_opaque_bytes && i < GRID_WIDTH; i++) {
        float colour[3];
        qd_colour_at(frame, i * image->width / GRID_WIDTH, y, colour);
        for (int c = 0; c < 3; c++)
            colours[c][i] = colour[c];
    }
}

/* As glsl/scene_change/columns.frag, and then cells.frag. */
QD_VECTORISED static void sample_row(const qd_frame *frame, int y, float cells[WIDTH][4])
{
    float columns[4][GRID_WIDTH] = {{0}};
    for (int n = 0; n < 2 * SAMPLES; n++) {
        float colours[3][GRID_WIDTH];
        load_samples(frame, sample_place(y, n, GRID_HEIGHT) * frame->image.height / GRID_HEIGHT,
                     colours);
        for (int c = 0; c < 3; c++) {
            for (int i = 0; i < GRID_WIDTH; i++) {
                columns[c][i] += tent(n) * colours[c][i];
                columns[3][i] += tent(n) * colours[c][i] * colours[c][i];
            }
        }
    }
    for (int x = 0; x < WIDTH; x++) {
        float *sum = memset(cells[x], 0, sizeof cells[x]);
        for (int n = 0; n < 2 * SAMPLES; n++)
            for (int c = 0; c < 4; c++)
                sum[c] += tent(n) * columns[c][sample_place(x, n, GRID_WIDTH)];
        sum[3] = (sum[3] - sum[0] * sum[0] - sum[1] * sum[1] - sum[2] * sum[2]) / 3;
    }
}

/* The step between cells is in floats. */
static bool is_black_line(const float *cell, int count, int step)
{
    enum { BLACK = 20, SPREAD = 3 };
    for (int i = 0; i < 3 * count; i++) {
        const float value = cell[i / 3 * step + i % 3];
        if (value > BLACK || fabsf(value - cell[i % 3]) > SPREAD)
            return false;
    }
    return true;
}

/* The edges of a letterbox would match in any two frames. Two more lines of cells overlap a bar. */
static int margin_of(const float *cells, int lines, int line_step, int count, int step)
{
    const int most = 3 * lines / 8;
    int bar = 0;
    while (bar < most && is_black_line(cells + bar * line_step, count, step) &&
           is_black_line(cells + (lines - 1 - bar) * line_step, count, step))
        bar++;
    return bar > 0 && bar < most ? bar + 2 : 0;
}

QD_VECTORISED static void find_detail(qd_thumbnail *self, int y)
{
    const int top = qd_max(y - REACH, self->margin_y);
    const int bottom = qd_min(y + REACH + 1, HEIGHT - self->margin_y);
    float columns[WIDTH][4] = {{0}};
    for (int v = top; v < bottom; v++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < 4; c++)
                columns[x][c] += self->cells[v][x][c];
    for (int x = self->margin_x; x < WIDTH - self->margin_x; x++) {
        const int left = qd_max(x - REACH, self->margin_x);
        const int right = qd_min(x + REACH + 1, WIDTH - self->margin_x);
        float sum[4] = {0};
        for (int u = left; u < right; u++)
            for (int c = 0; c < 4; c++)
                sum[c] += columns[u][c];
        for (int c = 0; c < 3; c++)
            self->detail[y][x][c] =
                self->cells[y][x][c] - sum[c] / (float)((bottom - top) * (right - left));
    }
}

void qd_thumbnail_of(qd_gl *gl, const qd_frame *frame, qd_thumbnail *self)
{
    memset(self, 0, sizeof *self);
    if (gl) {
        sample_gl(gl, frame, self);
    } else {
#pragma omp parallel for
        for (int y = 0; y < HEIGHT; y++)
            sample_row(frame, y, self->cells[y]);
    }
    /* A mean of all the samples has about 1/80 of their variance; in a small frame they repeat. */
    const float pixels =
        (float)(qd_min(frame->image.width, GRID_WIDTH) * qd_min(frame->image.height, GRID_HEIGHT)) /
        (WIDTH * HEIGHT);
    self->sampling_error = qd_most(2.0F / 80, 0.3F / qd_most(pixels, 1));
    const float *cells = (const float *)self->cells;
    self->margin_x = margin_of(cells, WIDTH, 4, HEIGHT, 4 * WIDTH);
    self->margin_y = margin_of(cells, HEIGHT, 4 * WIDTH, WIDTH, 4);
    for (int y = self->margin_y; y < HEIGHT - self->margin_y; y++)
        find_detail(self, y);
}
