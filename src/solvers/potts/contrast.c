#include "solvers/potts/contrast.h"

#include "core/context.h"
#include "solvers/potts/passes.h"
#include "solvers/potts/span.h"

static const float DIAGONAL = 0.70710678F;

QD_INLINE float stored_value(const void *row, qd_sample sample, int index)
{
    return sample == QD_U8    ? (float)((const uint8_t *)row)[index] * (1.0F / UINT8_MAX)
           : sample == QD_U16 ? (float)((const uint16_t *)row)[index] * (1.0F / UINT16_MAX)
                              : ((const float *)row)[index];
}

static void lay_out_row(const qd_guide *guide, const qd_lattice *lattice, int y)
{
    const qd_image image = guide->frame->image;
    const qd_levels levels = guide->frame->levels;
    const float gain = 1 / (levels.white - levels.black);
    const void *row = qd_image_row(&image, y);
    for (int c = 0; c < 3; c++) {
        const int channel = c % qd_colour_channels(&image);
        for (int odd = 0; odd < 2; odd++) {
            float *colours = qd_pixel_value(lattice, &guide->colours, odd, y, c);
            for (int x = odd; x < image.width; x += 2)
                colours[x >> 1] = qd_saturate(
                    (stored_value(row, image.sample, x * image.channels + channel) - levels.black) *
                    gain);
        }
    }
}

bool qd_guide_open(qd_guide *guide, const qd_lattice *lattice, const qd_frame *frame)
{
    *guide = (qd_guide){frame, 1};
    if (lattice->gl)
        return true;
    if (!qd_planes_create(lattice, &guide->colours, 3, sizeof(float)))
        return false;
#pragma omp parallel for
    for (int y = 0; y < lattice->height; y++)
        lay_out_row(guide, lattice, y);
    return true;
}

void qd_guide_free(qd_guide *guide, const qd_lattice *lattice)
{
    qd_planes_free(lattice, &guide->colours);
}

bool qd_lattice_start_visible(qd_lattice *lattice, const qd_frame *frame)
{
    const qd_image *image = &frame->image;
    if (lattice->gl) {
        qd_lattice_upload_labels(lattice);
        for (int phase = 0; phase < QD_PHASES; phase++)
            qd_lattice_run(lattice, phase,
                           (qd_pass){.shader = "potts/first_labels.frag",
                                     .defines = "#define START 0\n",
                                     .inputs = {{"image", frame->texture}},
                                     .uniforms = {{"channels", &image->channels}},
                                     .target = lattice->labels.textures[phase]});
        return true;
    }
    if (!qd_lattice_start_labels(lattice))
        return false;
    for (int y = 0; qd_has_alpha(image) && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!qd_is_visible(image, x, y))
                *qd_pixel_label(lattice, x, y) = QD_VOID;
    return true;
}

typedef struct rings {
    qd_ring colours, labels;
} rings;

/* For each site, whether its edge n joins two that take part, and their squared difference. */
QD_INLINE void measure_edges(const qd_span *span, const qd_guide *guide, const rings *around, int n,
                             float *exists, float *squares)
{
    const float *own = span_in(span, &guide->colours);
    const uint8_t *others = span->labels + around->labels.to[n];
    EACH_SITE (i) {
        exists[i] = (float)((span->labels[i] != QD_VOID) & (others[i] != QD_VOID));
        squares[i] = 0;
    }
    for (int c = 0; c < 3; c++, own += span->plane_stride)
        EACH_SITE (i)
            squares[i] += (own[i] - own[around->colours.to[n] + i]) *
                          (own[i] - own[around->colours.to[n] + i]);
}

QD_VECTORISED static void sum_row(const qd_lattice *lattice, const void *user, int phase, int y,
                                  double *sums)
{
    const qd_guide *guide = user;
    const rings around = {ring_of(lattice, &guide->colours, phase),
                          ring_of(lattice, &lattice->labels, phase)};
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_span span;
        float totals[2][QD_SPAN] = {{0}};
        span_load(&span, lattice, phase, x, y);
        for (int n = 0; n < lattice->neighbours; n += 2) {
            float exists[QD_SPAN];
            float squares[QD_SPAN];
            measure_edges(&span, guide, &around, n, exists, squares);
            EACH_SITE (i) {
                totals[0][i] += exists[i] * squares[i];
                totals[1][i] += exists[i];
            }
        }
        sums[0] += span_sum(&span, totals[0]);
        sums[1] += span_sum(&span, totals[1]);
    }
}

QD_VECTORISED static void weigh_row(const qd_lattice *lattice, const qd_guide *guide, float rate,
                                    int phase, int y)
{
    const rings around = {ring_of(lattice, &guide->colours, phase),
                          ring_of(lattice, &lattice->labels, phase)};
    for (int x = 0; x < lattice->columns; x += QD_SPAN) {
        qd_span span;
        span_load(&span, lattice, phase, x, y);
        float *weights = span_in(&span, &lattice->weights);
        for (int n = 0; n < lattice->neighbours; n++, weights += span.plane_stride) {
            float exists[QD_SPAN];
            float squares[QD_SPAN];
            const float nearness = n < 4 ? 1 : DIAGONAL;
            measure_edges(&span, guide, &around, n, exists, squares);
            EACH_SITE (i)
                weights[i] = exists[i] * nearness * qd_exp2_negative(-rate * squares[i]);
        }
    }
}

static void sum_on_gl(const qd_lattice *lattice, const qd_guide *guide, double sums[4])
{
    qd_texture *tiles = qd_lattice_tiles(lattice, 1);
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_sum_tiles(
            lattice, phase,
            (qd_pass){.shader = "potts/contrast_sums.frag",
                      .inputs = {QD_RING(lattice->labels, phase), QD_GUIDE_INPUT(guide)},
                      .uniforms = {QD_GUIDE_UNIFORMS(guide)},
                      .target = tiles});
    qd_gl_sum(lattice->gl, tiles, 1, sums);
    qd_gl_release(lattice->gl, tiles);
}

static void weigh_on_gl(const qd_lattice *lattice, const qd_guide *guide, float rate)
{
    for (int phase = 0; phase < QD_PHASES; phase++)
        qd_lattice_run(lattice, phase,
                       (qd_pass){.shader = "potts/contrast.frag",
                                 .inputs = {QD_RING(lattice->labels, phase), QD_GUIDE_INPUT(guide)},
                                 .uniforms = {QD_GUIDE_UNIFORMS(guide), {"rate", &rate}},
                                 .target = lattice->weights.textures[phase]});
}

bool qd_lattice_set_contrast(qd_lattice *lattice, const qd_guide *guide)
{
    const float usual = 0.8F; /* the mean weight along an axis, in photos */
    if (!qd_planes_reserve(lattice, &lattice->weights, lattice->neighbours, sizeof(float)))
        return false;
    lattice->axis_weight = usual;
    lattice->diagonal_weight = lattice->neighbours == 8 ? usual * DIAGONAL : 0;
    double sums[4] = {0};
    if (lattice->gl)
        sum_on_gl(lattice, guide, sums);
    else
        qd_sum_rows(lattice, sum_row, guide, 2, sums);
    const float rate =
        sums[0] > 1e-20 ? (float)(1.442695 * guide->steepness * sums[1] / (2 * sums[0])) : 0;
    if (lattice->gl) {
        weigh_on_gl(lattice, guide, rate);
        return true;
    }
#pragma omp parallel for
    for (int row = 0; row < QD_PHASES * lattice->rows; row++)
        weigh_row(lattice, guide, rate, row % QD_PHASES, row / QD_PHASES);
    return true;
}
