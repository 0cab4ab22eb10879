#include "support/oracle_saliency.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/image.h"

void oracle_lab(const double rgb[3], double lab[3])
{
    static const double to_xyz[3][3] = {{0.412453, 0.357580, 0.180423},
                                        {0.212671, 0.715160, 0.072169},
                                        {0.019334, 0.119193, 0.950227}};
    double f[3];
    for (int i = 0; i < 3; i++) {
        double t = 0;
        for (int c = 0; c < 3; c++) {
            const double s = rgb[c] / 255;
            t += to_xyz[i][c] * (s <= 0.04045 ? s / 12.92 : pow((s + 0.055) / 1.055, 2.4));
        }
        t /= to_xyz[i][0] + to_xyz[i][1] + to_xyz[i][2];
        f[i] = t > 216.0 / 24389 ? cbrt(t) : t * 841 / 108 + 4.0 / 29;
    }
    lab[0] = 116 * f[1] - 16;
    lab[1] = 500 * (f[0] - f[1]);
    lab[2] = 200 * (f[1] - f[2]);
}

static double gap(const double *a, const double *b, int first, int end)
{
    double sum = 0;
    for (int i = first; i < end; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static int cell_of(const qd_cells *cells, int pixel)
{
    int column = 0;
    int row = 0;
    while (qd_cell_left(cells, column + 1) <= pixel % cells->width)
        column++;
    while (qd_cell_top(cells, row + 1) <= pixel / cells->width)
        row++;
    return row * cells->columns + column;
}

static bool touches(const qd_cells *cells, int p, int q)
{
    return abs(p % cells->columns - q % cells->columns) <= 1 &&
           abs(p / cells->columns - q / cells->columns) <= 1;
}

static double slic_distance(const oracle_scene *scene, int pixel, int p)
{
    return gap(scene->pixels[pixel], scene->nodes[p].at, 0, 3) +
           scene->cells.position_weight * gap(scene->pixels[pixel], scene->nodes[p].at, 3, 5);
}

static void average(oracle_scene *scene)
{
    for (int p = 0; p < scene->count; p++) {
        double sums[6] = {0};
        oracle_node *node = &scene->nodes[p];
        node->area = 0;
        for (int i = 0; i < scene->cells.width * scene->cells.height; i++) {
            node->area += scene->labels[i] == p;
            for (int f = 0; f < 6 && scene->labels[i] == p; f++)
                sums[f] += scene->pixels[i][f];
        }
        for (int f = 0; f < 6 && node->area > 0; f++)
            node->at[f] = sums[f] / node->area;
    }
}

static double lightness(const oracle_scene *scene, int x, int y)
{
    const qd_cells *cells = &scene->cells;
    return scene->pixels[qd_min(qd_max(y, 0), cells->height - 1) * cells->width +
                         qd_min(qd_max(x, 0), cells->width - 1)][0];
}

static void load_pixels(oracle_scene *scene, const qd_image *image)
{
    for (int i = 0; i < image->width * image->height; i++) {
        const uint8_t *rgb = (uint8_t *)image->data + 3 * i;
        oracle_lab((double[]){rgb[0], rgb[1], rgb[2]}, scene->pixels[i]);
        scene->labels[i] = cell_of(&scene->cells, i);
    }
    for (int y = 0, i = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, i++) {
            scene->pixels[i][3] = x;
            scene->pixels[i][4] = y;
            scene->pixels[i][5] = hypot(lightness(scene, x + 1, y) - lightness(scene, x - 1, y),
                                        lightness(scene, x, y + 1) - lightness(scene, x, y - 1)) /
                                  2;
        }
    }
}

double oracle_slic(oracle_scene *scene, const qd_image *image, int iterations)
{
    const int pixels = image->width * image->height;
    scene->count = qd_cell_count(&scene->cells);
    load_pixels(scene, image);
    average(scene);
    for (int turn = 0; turn < iterations; turn++) {
        for (int i = 0; i < pixels; i++) {
            const int cell = cell_of(&scene->cells, i);
            for (int p = scene->count - 1; p >= 0; p--)
                if (touches(&scene->cells, cell, p) &&
                    slic_distance(scene, i, p) <= slic_distance(scene, i, scene->labels[i]))
                    scene->labels[i] = p;
        }
        average(scene);
    }
    double energy = 0;
    for (int i = 0; i < pixels; i++)
        energy += slic_distance(scene, i, scene->labels[i]);
    return energy;
}

static void normalise(double *values, int count)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    for (int i = 0; i < count; i++)
        values[i] = high > low ? (values[i] - low) / (high - low) : 0;
}

static void connect(oracle_scene *scene, oracle_node *p)
{
    const qd_saliency_params *params = &scene->params;
    double weights[ORACLE_NODES] = {0};
    for (int q = 0; q < scene->count; q++) {
        const double *other = scene->nodes[q].feature;
        const double squared = pow(params->color_weight, 2) * gap(p->feature, other, 0, 3) +
                               gap(p->feature, other, 3, 5) +
                               pow(params->texture_weight, 2) * gap(p->feature, other, 5, 6);
        weights[q] = &scene->nodes[q] == p ? -1 : exp(-squared / (2 * params->variance));
    }
    for (int i = 0; i < params->neighbors; i++) {
        p->to[i] = 0;
        for (int q = 0; q < scene->count; q++)
            p->to[i] = weights[q] > weights[p->to[i]] ? q : p->to[i];
        p->weight[i] = weights[p->to[i]];
        p->d[i] = 0;
        weights[p->to[i]] = -1;
    }
}

static void find_contrast(oracle_scene *scene, double *v)
{
    const double middle[6] = {0, 0, 0, 0.5, 0.5};
    const double width = 2 * scene->params.variance;
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
        double sum = 0;
        for (oracle_node *q = scene->nodes; q < scene->nodes + scene->count; q++)
            sum +=
                exp(-gap(p->feature, q->feature, 3, 5) / width) * gap(p->feature, q->feature, 0, 3);
        *v++ = sum * exp(-gap(p->feature, middle, 3, 5) / width);
    }
}

/* How far in from the left, top, right or bottom: in cells, and as a share of the image. */
static int ring_of(const qd_cells *cells, int p, int side)
{
    const int column = p % cells->columns;
    const int row = p / cells->columns;
    return (int[]){column, row, cells->columns - 1 - column, cells->rows - 1 - row}[side];
}

static double depth_of(const oracle_scene *scene, int p, int side)
{
    const double x = (scene->nodes[p].at[3] + 0.5) / scene->cells.width;
    const double y = (scene->nodes[p].at[4] + 0.5) / scene->cells.height;
    return (double[]){x, y, 1 - x, 1 - y}[side];
}

/* x' C^-1 x, by Gauss-Seidel. */
static double quadratic_form(double covariance[4][4], const double x[4])
{
    double y[4] = {0};
    for (int turn = 0; turn < 8000; turn++) {
        const double *row = covariance[turn % 4];
        y[turn % 4] +=
            (x[turn % 4] - row[0] * y[0] - row[1] * y[1] - row[2] * y[2] - row[3] * y[3]) /
            row[turn % 4];
    }
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2] + x[3] * y[3];
}

static void compare_with_side(const oracle_scene *scene, double (*looks)[4], int side, double *out)
{
    double weights[ORACLE_NODES] = {0};
    double area = 0;
    for (int p = 0; p < scene->count; p++) {
        const bool within = depth_of(scene, p, side) < 0.1 || ring_of(&scene->cells, p, side) == 0;
        area += weights[p] = within * scene->nodes[p].area;
    }
    double mean[4] = {0};
    double covariance[4][4] = {{10}, {0, 10}, {0, 0, 10}, {0, 0, 0, 10}};
    for (int i = 0; i < 4 * scene->count; i++)
        mean[i % 4] += weights[i / 4] / area * looks[i / 4][i % 4];
    for (int p = 0; p < scene->count; p++)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                covariance[i][j] +=
                    weights[p] / area * (looks[p][i] - mean[i]) * (looks[p][j] - mean[j]);
    double largest = 0;
    for (int p = 0; p < scene->count; p++) {
        double offset[4];
        for (int i = 0; i < 4; i++)
            offset[i] = looks[p][i] - mean[i];
        out[p] = sqrt(quadratic_form(covariance, offset));
        largest = fmax(largest, out[p]);
    }
    for (int p = 0; p < scene->count; p++)
        out[p] /= largest;
}

static void find_border(const oracle_scene *scene, double *v)
{
    const int count = scene->count;
    double looks[ORACLE_NODES][4] = {{0}};
    double far[ORACLE_NODES] = {0};
    double sides[4][ORACLE_NODES] = {{0}};
    for (int p = 0; p < count; p++) {
        memcpy(looks[p], scene->nodes[p].at, sizeof looks[p]);
        looks[p][3] = 10 * log(1 + scene->nodes[p].at[5]);
        far[p] = INFINITY;
        for (int side = 0; side < 4; side++)
            far[p] = ring_of(&scene->cells, p, side) == 0 ? 0 : far[p];
    }
    for (int turn = 0; turn < count; turn++)
        for (int p = 0; p < count; p++)
            for (int q = 0; q < count; q++)
                if (touches(&scene->cells, p, q))
                    far[p] =
                        fmin(far[p], far[q] + fmax(sqrt(gap(looks[p], looks[q], 0, 4)) - 3, 0));
    for (int side = 0; side < 4; side++)
        compare_with_side(scene, looks, side, sides[side]);
    for (int p = 0; p < count; p++)
        v[p] = sides[0][p] + sides[1][p] + sides[2][p] + sides[3][p] -
               fmax(fmax(sides[0][p], sides[1][p]), fmax(sides[2][p], sides[3][p]));
    normalise(far, count);
    normalise(v, count);
    for (int p = 0; p < count; p++)
        v[p] = sqrt((far[p] + 0.02) * (v[p] + 0.02)) *
               exp(-(pow(depth_of(scene, p, 0) - 0.5, 2) + pow(depth_of(scene, p, 1) - 0.5, 2)) /
                   0.09);
}

void oracle_prepare(oracle_scene *scene)
{
    double values[ORACLE_NODES] = {0};
    for (int f = 0; f < 6; f++) {
        for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++)
            values[p - scene->nodes] = f < 5 ? p->at[f] : log(1 + p->at[f]);
        normalise(values, scene->count);
        for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++)
            p->feature[f] = values[p - scene->nodes];
    }
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++)
        connect(scene, p);
    if (scene->params.control == QD_CONTROL_CONTRAST)
        find_contrast(scene, values);
    else
        find_border(scene, values);
    normalise(values, scene->count);
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++)
        p->u = p->v = values[p - scene->nodes];
}

static double slope_of(const oracle_scene *scene, const oracle_node *p, int i)
{
    return sqrt(p->weight[i]) * (scene->nodes[p->to[i]].u - p->u);
}

static double variation_of(const oracle_scene *scene, const oracle_node *p)
{
    double squared = 0;
    for (int i = 0; i < scene->params.neighbors; i++)
        squared += pow(slope_of(scene, p, i), 2);
    return sqrt(squared);
}

static void descend(oracle_scene *scene, double step, qd_adjoint adjoint)
{
    const qd_saliency_params *params = &scene->params;
    double divergence[ORACLE_NODES] = {0};
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
        for (int i = 0; i < params->neighbors; i++) {
            bool seen = adjoint == QD_ADJOINT_EXACT;
            for (int j = 0; j < params->neighbors; j++)
                seen |= scene->nodes[p->to[i]].to[j] == p - scene->nodes;
            divergence[p - scene->nodes] += sqrt(p->weight[i]) * p->d[i];
            divergence[p->to[i]] -= seen * sqrt(p->weight[i]) * p->d[i];
        }
    }
    const double a = pow(params->delta / params->alpha, 2) - params->lambda / params->alpha;
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
        const double b =
            params->delta / pow(params->alpha, 2) - params->lambda * p->v / params->alpha;
        p->u = qd_clamp((1 + a * step) * p->u + step * (divergence[p - scene->nodes] - b), 0, 1);
    }
}

void oracle_iterate(oracle_scene *scene)
{
    const qd_saliency_params *params = &scene->params;
    for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
        for (int i = 0; i < params->neighbors; i++)
            p->d[i] = (p->d[i] + params->dual_step * slope_of(scene, p, i)) /
                      (1 + params->huber * params->dual_step);
        const double length = sqrt(gap(p->d, (double[ORACLE_DEGREE]){0}, 0, params->neighbors));
        for (int i = 0; i < params->neighbors; i++)
            p->d[i] /= fmax(1, length);
    }
    descend(scene, params->primal_step, params->adjoint);
}

double oracle_saliency_energy(const oracle_scene *scene)
{
    const qd_saliency_params *params = &scene->params;
    double sum = 0;
    for (const oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
        const double size = variation_of(scene, p);
        sum += size < params->huber ? size * size / (2 * params->huber) : size - params->huber / 2;
        sum += params->lambda / (2 * params->alpha) * pow(p->u - p->v, 2);
        sum -= pow(1 - params->delta * p->u, 2) / (2 * pow(params->alpha, 2));
    }
    return sum;
}

double oracle_least_energy(oracle_scene *scene)
{
    for (int turn = 0; turn < 30000; turn++) {
        for (oracle_node *p = scene->nodes; p < scene->nodes + scene->count; p++) {
            const double size = fmax(variation_of(scene, p), fmax(scene->params.huber, 1e-12));
            for (int i = 0; i < scene->params.neighbors; i++)
                p->d[i] = slope_of(scene, p, i) / size;
        }
        descend(scene, 0.02 * pow(0.9996, turn), QD_ADJOINT_EXACT);
    }
    return oracle_saliency_energy(scene);
}

static double blend(const oracle_scene *scene, int pixel)
{
    const int cell = cell_of(&scene->cells, pixel);
    double sum = 0;
    double total = 0;
    for (int p = 0; p < scene->count; p++) {
        if (!touches(&scene->cells, cell, p))
            continue;
        const double weight = exp(-gap(scene->pixels[pixel], scene->nodes[p].at, 0, 3) / 200 -
                                  gap(scene->pixels[pixel], scene->nodes[p].at, 3, 5) /
                                      (2 * pow(scene->cells.spacing, 2)));
        sum += weight * scene->nodes[p].u;
        total += weight;
    }
    return sum / total;
}

void oracle_paint(const oracle_scene *scene, double *map)
{
    const int pixels = scene->cells.width * scene->cells.height;
    for (int i = 0; i < pixels; i++)
        map[i] = scene->params.projection == QD_PROJECTION_FLAT ? scene->nodes[scene->labels[i]].u
                                                                : blend(scene, i);
    normalise(map, pixels);
    double mean = 0;
    for (int i = 0; i < pixels; i++)
        mean += map[i] / pixels;
    for (int i = 0; i < pixels && scene->params.sharpness > 0; i++)
        map[i] = 1 / (1 + exp(-scene->params.sharpness * (map[i] - 0.15 - mean)));
    normalise(map, pixels);
}
