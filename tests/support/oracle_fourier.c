#include "support/oracle_fourier.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"

static void transform_line(double complex *values, int count, int step)
{
    double complex *roots = calloc(2 * (size_t)count, sizeof *roots);
    double complex *sums = roots + count;
    for (int k = 0; k < count; k++)
        roots[k] = cexp(-2 * M_PI * I * k / count);
    for (int k = 0; k < count; k++)
        for (int j = 0; j < count; j++)
            sums[k] += values[j * step] * roots[j * k % count];
    for (int k = 0; k < count; k++)
        values[k * step] = sums[k];
    free(roots);
}

void oracle_fourier(double complex *values, int width, int height)
{
    for (int y = 0; y < height; y++)
        transform_line(values + y * width, width, 1);
    for (int x = 0; x < width; x++)
        transform_line(values + x, height, width);
}

static double value_at(const qd_image *image, int x, int y, int channel, int channels)
{
    if (channels == qd_colour_channels(image))
        return qd_stored_sample(image, x, y, channel);
    return (float)qd_luma(qd_stored_sample(image, x, y, 0), qd_stored_sample(image, x, y, 1),
                          qd_stored_sample(image, x, y, 2));
}

double oracle_match(const qd_image *picture, const qd_image *template, int left, int top)
{
    const int channels = qd_min(qd_colour_channels(picture), qd_colour_channels(template));
    double products = 0;
    double squares[2] = {0};
    for (int c = 0; c < channels; c++) {
        double sums[2] = {0};
        int pixels = 0;
        for (int round = 0; round < 2; round++) { /* the means, and then the rest */
            for (int i = 0; i < template->width * template->height; i++) {
                const int x = i % template->width;
                const int y = i / template->width;
                if (qd_opacity(template, x, y) < 0.5)
                    continue;
                const double a = value_at(picture, left + x, top + y, c, channels);
                const double b = value_at(template, x, y, c, channels);
                if (round == 0) {
                    sums[0] += a;
                    sums[1] += b;
                    pixels++;
                    continue;
                }
                products += (a - sums[0] / pixels) * (b - sums[1] / pixels);
                squares[0] += (a - sums[0] / pixels) * (a - sums[0] / pixels);
                squares[1] += (b - sums[1] / pixels) * (b - sums[1] / pixels);
            }
        }
    }
    return squares[0] > 0 && squares[1] > 0 ? products / sqrt(squares[0] * squares[1]) : 0;
}
