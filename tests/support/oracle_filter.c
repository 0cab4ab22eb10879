#include "support/oracle_filter.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"

static int inside(int value, int count)
{
    return qd_min(qd_max(value, 0), count - 1);
}

static double at(const qd_image *image, int x, int y, int channel)
{
    return qd_image_get(image, inside(x, image->width), inside(y, image->height), channel);
}

static double blurred(const qd_image *image, const qd_filter_params *params, int x, int y,
                      int channel)
{
    const int radius = params->box + (int)lround(4 * params->gaussian);
    const bool is_weighed = qd_has_alpha(image) && channel < image->channels - 1;
    double sum = 0;
    double total = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            double weight =
                params->box ? 1 : exp(-(dx * dx + dy * dy) / (2 * pow(params->gaussian, 2)));
            weight *= is_weighed ? at(image, x + dx, y + dy, image->channels - 1) : 1;
            sum += weight * at(image, x + dx, y + dy, channel);
            total += weight;
        }
    }
    return total > 0 ? sum / total : 0;
}

static double correlated(const qd_image *image, const qd_filter_params *params, int x, int y,
                         int channel)
{
    const qd_image *kernel = params->kernel;
    double sum = 0;
    for (int v = 0; v < kernel->height; v++)
        for (int u = 0; u < kernel->width; u++)
            sum += qd_image_get(kernel, u, v, 0) / 255 *
                   at(image, x + u - kernel->width / 2, y + v - kernel->height / 2, channel);
    return params->gain * sum + params->offset;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(const qd_image *image, int radius, int x, int y, int channel)
{
    double values[63 * 63];
    size_t count = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            values[count++] = at(image, x + dx, y + dy, channel);
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static double level_of(const qd_image *image, int x, int y, double unit)
{
    const int apart = image->channels >= 3;
    const double luma =
        qd_luma(at(image, x, y, 0), at(image, x, y, apart), at(image, x, y, 2 * apart));
    return floor(luma / unit + 0.5 + 1e-6);
}

static double equalized(const qd_image *image, int x, int y, int channel)
{
    const double unit = image->sample == QD_U8 ? 1 : 1.0 / 257;
    const double own = level_of(image, x, y, unit);
    double darkest = INFINITY;
    double above_darkest = 0;
    double reached = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < image->width * image->height; i++) {
            if (!qd_is_visible(image, i % image->width, i / image->width))
                continue;
            const double level = level_of(image, i % image->width, i / image->width, unit);
            darkest = fmin(darkest, level);
            above_darkest += pass && level > darkest;
            reached += pass && level > darkest && level <= own;
        }
    }
    return at(image, x, y, channel) +
           (above_darkest > 0 ? 255 * reached / above_darkest - own * unit : 0);
}

double oracle_filtered(const qd_image *image, const qd_filter_params *params, int x, int y,
                       int channel)
{
    if (params->gaussian > 0 || params->box > 0)
        return blurred(image, params, x, y, channel);
    if (params->median > 0 || channel >= qd_colour_channels(image))
        return median(image, params->median, x, y, channel);
    if (params->kernel)
        return correlated(image, params, x, y, channel);
    return params->equalize ? equalized(image, x, y, channel) : at(image, x, y, channel);
}

/* y_n = a0 x_n + a1 x_(n-1) + b1 y_(n-1) + b2 y_(n-2), plus the like from the other end with a2 and
 * a3. Each starts in the steady state of its first value. */
static void recurse(float *line, int length, int step, double alpha, bool differentiates)
{
    static double forward[QD_MAX_SIDE];
    const double q = exp(-alpha);
    const double gap = (1 - q) * (1 - q);
    const double k = gap / (1 + 2 * alpha * q - q * q);
    const double smoothing[] = {k, k * q * (alpha - 1), k * q * (alpha + 1), -k * q * q};
    const double *a = differentiates ? (double[]){0, -gap, gap, 0} : smoothing;
    double x[2] = {line[0]};
    double y[2] = {x[0] * (a[0] + a[1]) / gap, x[0] * (a[0] + a[1]) / gap};
    for (int n = 0; n < length; n++) {
        forward[n] = a[0] * line[n * step] + a[1] * x[0] + 2 * q * y[0] - q * q * y[1];
        x[0] = line[n * step];
        y[1] = y[0];
        y[0] = forward[n];
    }
    x[1] = x[0];
    y[0] = y[1] = x[0] * (a[2] + a[3]) / gap;
    for (int n = length - 1; n >= 0; n--) {
        const double backward = a[2] * x[0] + a[3] * x[1] + 2 * q * y[0] - q * q * y[1];
        x[1] = x[0];
        x[0] = line[n * step];
        y[1] = y[0];
        y[0] = backward;
        line[n * step] = (float)(forward[n] + backward);
    }
}

void oracle_deriche(const qd_image *grey, double alpha, float *across, float *down)
{
    for (int i = 0; i < grey->width * grey->height; i++)
        across[i] = down[i] = ((const uint8_t *)grey->data)[i];
    for (int y = 0; y < grey->height; y++) {
        recurse(across + y * grey->width, grey->width, 1, alpha, true);
        recurse(down + y * grey->width, grey->width, 1, alpha, false);
    }
    for (int x = 0; x < grey->width; x++) {
        recurse(across + x, grey->height, grey->width, alpha, false);
        recurse(down + x, grey->height, grey->width, alpha, true);
    }
}

static float plane_at(const qd_image *shape, const float *plane, int x, int y)
{
    return x == inside(x, shape->width) && y == inside(y, shape->height)
               ? plane[y * shape->width + x]
               : 0;
}

static void grow(const qd_image *shape, uint8_t *edges, int *stack, int depth)
{
    while (depth > 0) {
        const int i = stack[--depth];
        for (int n = 0; n < 9; n++) {
            const int next = inside(i / shape->width + n / 3 - 1, shape->height) * shape->width +
                             inside(i % shape->width + n % 3 - 1, shape->width);
            if (edges[next] == 1)
                edges[stack[depth++] = next] = 255;
        }
    }
}

void oracle_edges(const qd_image *grey, const qd_edges_params *params, uint8_t *edges)
{
    const int pixels = grey->width * grey->height;
    float *across = calloc(3 * (size_t)pixels, sizeof *across);
    float *down = across + pixels;
    float *squared = down + pixels;
    int *stack = calloc((size_t)pixels, sizeof *stack);
    int depth = 0;
    oracle_deriche(grey, params->alpha, across, down);
    for (int i = 0; i < pixels; i++)
        squared[i] = across[i] * across[i] + down[i] * down[i];
    for (int y = 0, i = 0; y < grey->height; y++) {
        for (int x = 0; x < grey->width; x++, i++) {
            edges[i] = 0;
            if (squared[i] <= params->low * params->low)
                continue;
            const int octant = (int)(lround(atan2f(down[i], across[i]) / M_PI_4) + 4) % 4;
            const int dx = (int[]){1, 1, 0, -1}[octant];
            const int dy = octant > 0;
            edges[i] = squared[i] > 1.001 * plane_at(grey, squared, x - dx, y - dy) &&
                       plane_at(grey, squared, x + dx, y + dy) <= 1.001 * squared[i];
            if (edges[i] && squared[i] > params->high * params->high)
                edges[stack[depth++] = i] = 255;
        }
    }
    grow(grey, edges, stack, depth);
    for (int i = 0; i < pixels; i++)
        edges[i] = edges[i] == 255 ? 255 : 0;
    free(stack);
    free(across);
}

static void smooth(const qd_image *shape, double sigma, float *plane, float *spare)
{
    const int radius = (int)lround(4 * sigma);
    float weights[81] = {0};
    float total = 0;
    for (int n = -radius; n <= radius; n++)
        total += weights[n + radius] = (float)exp(-n * n / (2 * sigma * sigma));
    for (int down = 0; down < 2; down++) {
        for (int y = 0, i = 0; y < shape->height; y++) {
            for (int x = 0; x < shape->width; x++, i++) {
                float sum = 0;
                for (int n = -radius; n <= radius; n++)
                    sum += weights[n + radius] * (down ? plane_at(shape, spare, x, y + n)
                                                       : plane_at(shape, plane, x + n, y));
                (down ? plane : spare)[i] = sum / total;
            }
        }
    }
}

static void multiply_gradients(const qd_image *grey, float *const t[3])
{
    const int w = grey->width;
    for (int y = 1; y + 1 < grey->height; y++) {
        for (int i = y * w + 1; i < y * w + w - 1; i++) {
            const uint8_t *p = (const uint8_t *)grey->data + i;
            const float gx =
                (float)(p[1 - w] + 2 * p[1] + p[1 + w] - p[-1 - w] - 2 * p[-1] - p[w - 1]) / 8;
            const float gy =
                (float)(p[w - 1] + 2 * p[w] + p[w + 1] - p[-w - 1] - 2 * p[-w] - p[1 - w]) / 8;
            t[0][i] = gx * gx;
            t[1][i] = gx * gy;
            t[2][i] = gy * gy;
        }
    }
}

void oracle_corners(const qd_image *grey, const qd_corners_params *params, float *peaks)
{
    const int pixels = grey->width * grey->height;
    float *measure = calloc(4 * (size_t)pixels, sizeof *measure);
    float *const t[3] = {measure + pixels, measure + 2 * pixels, measure + 3 * pixels};
    multiply_gradients(grey, t);
    for (int c = 0; c < 3; c++)
        smooth(grey, params->sigma, t[c], measure);
    for (int i = 0; i < pixels; i++) {
        const double trace = (double)t[0][i] + t[2][i];
        const double determinant = (double)t[0][i] * t[2][i] - (double)t[1][i] * t[1][i];
        const double least = trace / 2 - sqrt(fmax(trace * trace / 4 - determinant, 0));
        measure[i] = (float)(params->measure == QD_MEASURE_HARRIS
                                 ? determinant - params->harris_k * trace * trace
                                 : least);
        peaks[i] = 0;
    }
    for (int y = 1; y + 1 < grey->height; y++) {
        for (int i = y * grey->width + 1; i < (y + 1) * grey->width - 1; i++) {
            peaks[i] = measure[i];
            for (int n = 0; n < 9 && peaks[i] != 0; n++)
                peaks[i] =
                    measure[i + (n / 3 - 1) * grey->width + n % 3 - 1] > measure[i] ? 0 : peaks[i];
        }
    }
    free(measure);
}
