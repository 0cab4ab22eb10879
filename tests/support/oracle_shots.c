#include "support/oracle_shots.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 40, SAMPLES = 6, BLOCK = 8, SEARCH = 4 };

#define EACH_SITE(x, y, left, top, width, height)       \
    for (int(y) = (top); (y) < (top) + (height); (y)++) \
        for (int(x) = (left); (x) < (left) + (width); (x)++)

typedef struct thumbnail {
    double cells[HEIGHT][WIDTH][4], detail[HEIGHT][WIDTH][3];
    double pixels; /* that a cell samples */
} thumbnail;

static double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static bool is_inside(int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;
}

/* At a point of the grid of samples, over a mid-grey ground. */
static double sample(const qd_image *frame, int u, int v, int channel)
{
    const int x = (int)clamp(u, 0, WIDTH * SAMPLES - 1) * frame->width / (WIDTH * SAMPLES);
    const int y = (int)clamp(v, 0, HEIGHT * SAMPLES - 1) * frame->height / (HEIGHT * SAMPLES);
    const uint8_t *pixel =
        (const uint8_t *)frame->data + (size_t)y * frame->stride + x * frame->channels;
    const double alpha = frame->channels % 2 ? 1 : pixel[frame->channels - 1] / 255.0;
    return 127.5 + alpha * (pixel[frame->channels < 3 ? 0 : channel] - 127.5);
}

static double moment(const qd_image *frame, int x, int y, int channel, bool is_square)
{
    double sum = 0;
    EACH_SITE (u, v, x * SAMPLES - SAMPLES / 2, y * SAMPLES - SAMPLES / 2, 2 * SAMPLES,
               2 * SAMPLES) {
        const double value = sample(frame, u, v, channel);
        sum += (1 - fabs((u + 0.5) / SAMPLES - x - 0.5)) *
               (1 - fabs((v + 0.5) / SAMPLES - y - 0.5)) * (is_square ? value * value : value);
    }
    return sum / (SAMPLES * SAMPLES);
}

double oracle_cell(const qd_image *frame, int x, int y, int channel)
{
    if (channel < 3)
        return moment(frame, x, y, channel, false);
    double variance = 0;
    for (int c = 0; c < 3; c++)
        variance += (moment(frame, x, y, c, true) - pow(moment(frame, x, y, c, false), 2)) / 3;
    return variance;
}

static double local_mean(const thumbnail *of, int x, int y, int channel)
{
    double sum = 0;
    int count = 0;
    EACH_SITE (u, v, x - 2, y - 2, 5, 5) {
        sum += is_inside(u, v) ? of->cells[v][u][channel] : 0;
        count += is_inside(u, v);
    }
    return sum / count;
}

static void shrink(const qd_image *frame, thumbnail *small)
{
    small->pixels =
        fmin((double)frame->width / WIDTH, SAMPLES) * fmin((double)frame->height / HEIGHT, SAMPLES);
    EACH_SITE (x, y, 0, 0, WIDTH, HEIGHT)
        for (int c = 0; c < 4; c++)
            small->cells[y][x][c] = oracle_cell(frame, x, y, c);
    EACH_SITE (x, y, 0, 0, WIDTH, HEIGHT)
        for (int c = 0; c < 3; c++)
            small->detail[y][x][c] = small->cells[y][x][c] - local_mean(small, x, y, c);
}

static int sign_at(const thumbnail *of, int x, int y)
{
    const double sum =
        is_inside(x, y) ? of->detail[y][x][0] + of->detail[y][x][1] + of->detail[y][x][2] : 0;
    return (sum > 3) - (sum < -3);
}

static void find_move(const thumbnail *from, const thumbnail *to, int move[2])
{
    int most = 0;
    EACH_SITE (u, v, -WIDTH / 4, -HEIGHT / 4, WIDTH / 2 + 1, HEIGHT / 2 + 1) {
        int sum = 0;
        EACH_SITE (x, y, 0, 0, WIDTH, HEIGHT)
            sum += sign_at(from, x, y) * sign_at(to, x + u, y + v);
        if (sum > most) {
            most = sum;
            move[0] = u;
            move[1] = v;
        }
    }
}

typedef struct block {
    const thumbnail *from, *to;
    int left, top;
    double energy, noise, gap;
} block;

static block block_at(const thumbnail *from, const thumbnail *to, int left, int top)
{
    block self = {from, to, left, top, .noise = 0.5};
    EACH_SITE (x, y, left, top, BLOCK, BLOCK) {
        self.noise += from->cells[y][x][3] * clamp(0.3 / from->pixels, 0.025, 0.3) / 64;
        for (int c = 0; c < 3; c++) {
            self.energy += pow(from->detail[y][x][c], 2) / 192;
            self.gap += fabs(from->cells[y][x][c] - to->cells[y][x][c]) / 192;
        }
    }
    return self;
}

/* The move is in whole or half cells. */
static double correlation(const block *self, double u, double v)
{
    double product = self->noise;
    double energy = self->noise;
    EACH_SITE (x, y, self->left, self->top, BLOCK, BLOCK) {
        const int xs[] = {(int)floor(x + u), (int)ceil(x + u)};
        const int ys[] = {(int)floor(y + v), (int)ceil(y + v)};
        if (!is_inside(xs[0], ys[0]) || !is_inside(xs[1], ys[1]))
            return -1;
        for (int c = 0; c < 3; c++) {
            double value = 0;
            EACH_SITE (i, j, 0, 0, 2, 2)
                value += self->to->detail[ys[j]][xs[i]][c] / 4;
            product += value * self->from->detail[y][x][c] / 192;
            energy += value * value / 192;
        }
    }
    return product / sqrt(energy * (self->energy + self->noise));
}

static double best_near(const block *self, int across, int down)
{
    double most = -1;
    int best[2] = {0};
    EACH_SITE (u, v, across - SEARCH, down - SEARCH, 2 * SEARCH + 1, 2 * SEARCH + 1) {
        const double found = correlation(self, u, v);
        if (found > most) {
            most = found;
            best[0] = u;
            best[1] = v;
        }
    }
    if (most > -1)
        EACH_SITE (i, j, -1, -1, 3, 3)
            most = fmax(most, correlation(self, best[0] + i / 2.0, best[1] + j / 2.0));
    return most;
}

double oracle_scene_change(const qd_image *one, const qd_image *other)
{
    thumbnail *small = calloc(2, sizeof *small);
    shrink(one, &small[0]);
    shrink(other, &small[1]);
    int move[2] = {0};
    find_move(&small[0], &small[1], move);
    double unmatched = 0;
    double total = 0;
    for (int side = 0, sign = 1; side < 2; side++, sign = -1) {
        EACH_SITE (x, y, 0, 0, WIDTH / BLOCK, HEIGHT / BLOCK) {
            const block own = block_at(&small[side], &small[!side], x * BLOCK, y * BLOCK);
            const double best =
                fmax(best_near(&own, 0, 0), best_near(&own, sign * move[0], sign * move[1]));
            const double weight = own.energy / (own.energy + 4 * own.noise);
            unmatched += weight * clamp((0.85 - best) / 0.3, 0, 1) +
                         0.08 * (1 - weight) * fmin(own.gap / 40, 1);
            total += weight + 0.08 * (1 - weight);
        }
    }
    free(small);
    return pow(unmatched / total, 2);
}
