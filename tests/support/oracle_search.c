#include "support/oracle_search.h"

#include <math.h>
#include <stdlib.h>

enum { GRID = 16, SMALL = 10, COLOURS = 224 };

/* The share of the part that the value covers, when both divide the same line. */
static double overlap(int value, int values, int part, int parts)
{
    const double from = fmax((double)value / values, (double)part / parts);
    const double to = fmin((value + 1.0) / values, (part + 1.0) / parts);
    return fmax(to - from, 0) * parts;
}

static double sample_at(const qd_image *image, int x, int y, int channel)
{
    const void *row = (const char *)image->data + (size_t)y * image->stride;
    const int i = x * image->channels + channel;
    return image->sample == QD_U8    ? ((const uint8_t *)row)[i] / 255.0
           : image->sample == QD_U16 ? ((const uint16_t *)row)[i] / 65535.0
                                     : ((const float *)row)[i];
}

static double luma_at(const qd_image *image, int x, int y)
{
    const double luma = image->channels < 3 ? sample_at(image, x, y, 0)
                                            : 0.299 * sample_at(image, x, y, 0) +
                                                  0.587 * sample_at(image, x, y, 1) +
                                                  0.114 * sample_at(image, x, y, 2);
    const double alpha = image->channels % 2 ? 1 : sample_at(image, x, y, image->channels - 1);
    return 255 * (0.5 + alpha * (luma - 0.5));
}

void oracle_structure(const qd_image *image, double cells[256])
{
    double mean = 0;
    double deviation = 0;
    for (int i = 0; i < GRID * GRID; i++) {
        cells[i] = 0;
        for (int y = 0; y < image->height; y++) {
            const double down = overlap(y, image->height, i / GRID, GRID);
            for (int x = 0; down > 0 && x < image->width; x++)
                cells[i] += down * overlap(x, image->width, i % GRID, GRID) * luma_at(image, x, y);
        }
        mean += cells[i] / (GRID * GRID);
    }
    for (int i = 0; i < GRID * GRID; i++)
        deviation += fabs(cells[i] - mean) / (GRID * GRID);
    for (int i = 0; i < GRID * GRID; i++)
        cells[i] = deviation < 0.01 ? 0 : (cells[i] - mean) / (deviation + 1);
}

/* From the top left of one grid onto that of another. */
static void shrink(const float *cells, int from_width, int from_height, int width, int height,
                   double *shrunk)
{
    for (int i = 0; i < height * GRID; i++) {
        shrunk[i] = 0;
        for (int y = 0; i % GRID < width && y < from_height; y++) {
            const double down = overlap(y, from_height, i / GRID, height);
            for (int x = 0; down > 0 && x < from_width; x++)
                shrunk[i] += down * overlap(x, from_width, i % GRID, width) * cells[y * GRID + x];
        }
    }
}

static double slope_at(const double *cell, int diagonal)
{
    const double both[] = {cell[GRID + 1] - cell[0], cell[GRID] - cell[1]};
    return both[diagonal] / (sqrt(both[0] * both[0] + both[1] * both[1]) + 0.2);
}

static double mismatch(const double *query, const double *window, int width, int height)
{
    double products = 0;
    double squares = 0.001;
    for (int y = 0; y < height - 1; y++) {
        for (int x = 0; x < width - 1; x++) {
            for (int diagonal = 0; diagonal < 2; diagonal++) {
                const double a = slope_at(query + y * GRID + x, diagonal);
                const double b = slope_at(window + y * GRID + x, diagonal);
                products += a * b;
                squares += a * a + b * b;
            }
        }
    }
    return 1 - 2 * products / squares;
}

static double least_mismatch(const float *query, const float *item)
{
    double cells[GRID * GRID];
    double small[GRID * GRID];
    double shrunk[GRID * GRID];
    double part[GRID * GRID];
    double least = 2;
    shrink(item, GRID, GRID, GRID, GRID, cells);
    shrink(item, GRID, GRID, SMALL, SMALL, small);
    for (int height = GRID / 2; height <= GRID; height++) {
        for (int width = GRID / 2; width <= GRID; width++) {
            if (abs(width - height) > 1 && width < GRID && height < GRID)
                continue;
            shrink(query, GRID, GRID, width, height, shrunk);
            for (int top = 0; top + height <= GRID; top++) {
                for (int left = 0; left + width <= GRID; left++) {
                    least = fmin(least, mismatch(shrunk, cells + top * GRID + left, width, height));
                    if (width < SMALL || height < SMALL)
                        continue;
                    shrink(query + top * GRID + left, width, height, SMALL, SMALL, part);
                    least = fmin(least, mismatch(part, small, SMALL, SMALL));
                }
            }
        }
    }
    return least;
}

double oracle_search_distance(const float *query, const float *item)
{
    double colour = 0;
    double structure = 0;
    for (int n = 0; n < COLOURS; n++)
        colour += fabsf(query[n] - item[n]);
    for (int n = 0; n < GRID * GRID; n++)
        structure += fabsf(query[COLOURS + n]);
    if (structure == 0)
        return colour;
    const double u = pow(fmin(least_mismatch(query + COLOURS, item + COLOURS) / 0.4, 1), 3);
    return colour * (0.05 + 0.95 * u) + 100 * u;
}
