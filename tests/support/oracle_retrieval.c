#include "support/oracle_retrieval.h"

#include <math.h>

#include "core/image.h"

void oracle_sort(const float *distances, int count, int *lists)
{
    for (int query = 0; query < count; query++) {
        const float *row = distances + query * count;
        int *list = lists + query * count;
        for (int i = 2; i < count; i++) {
            const int item = list[i];
            int place = i;
            for (; place > 1 && row[list[place - 1]] >= row[item]; place--) {
                if (row[list[place - 1]] == row[item] && list[place - 1] < item)
                    break;
                list[place] = list[place - 1];
            }
            list[place] = item;
        }
    }
}

void oracle_rank(const float *distances, int count, int *lists)
{
    for (int query = 0; query < count; query++)
        for (int i = 0; i < count; i++)
            lists[query * count + i] = i == 0 ? query : i - (i <= query);
    oracle_sort(distances, count, lists);
}

void oracle_round(float *distances, int count, const int *lists, int k, float *spare)
{
    for (int i = 0; i < count; i++) {
        for (int l = 0; l < count; l++) {
            float dj = 0;
            for (int c = 0; c < k; c++)
                dj += (float)(k - c) * distances[lists[i * count + 1 + c] * count + l];
            dj /= (float)(k * (k + 1)) / 2;
            const float di = distances[i * count + l] / (float)k;
            spare[i * count + l] = sqrtf(di * di + dj * dj);
        }
    }
    for (int i = 0; i < count; i++) {
        for (int l = 0; l < count; l++) {
            const float there = spare[i * count + l];
            const float back = spare[l * count + i];
            distances[i * count + l] = i == l ? 0 : there < back ? there : back;
        }
    }
}

void oracle_rerank(float *distances, int count, int *lists, int original, int last_k, float *spare)
{
    for (int k = 1; k <= last_k; k++) {
        oracle_round(distances, count, lists, k, spare);
        if (original || k == last_k)
            oracle_sort(distances, count, lists);
    }
}

static int colour_at(const qd_image *image, int x, int y)
{
    if (x < 0 || y < 0 || x >= image->width || y >= image->height || !qd_is_visible(image, x, y))
        return -1;
    int colour = 0;
    for (int c = 0; c < 3; c++) {
        const double value = qd_image_get(image, x, y, image->channels < 3 ? 0 : c);
        colour = 4 * colour + qd_min((int)(value * 4 / 255), 3);
    }
    return colour;
}

void oracle_bic(const qd_image *image, float bins[128])
{
    double counts[128] = {0};
    double total = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const int own = colour_at(image, x, y);
            if (own < 0)
                continue;
            const bool is_interior =
                colour_at(image, x - 1, y) == own && colour_at(image, x + 1, y) == own &&
                colour_at(image, x, y - 1) == own && colour_at(image, x, y + 1) == own;
            counts[own + (is_interior ? 0 : 64)]++;
            total++;
        }
    }
    for (int i = 0; i < 128; i++)
        bins[i] = counts[i] > 0 ? (float)ceil(log2(fmax(255 * counts[i] / total, 1))) + 1 : 0;
}
