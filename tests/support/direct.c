#include "support/direct.h"

#include <math.h>
#include <stdlib.h>

#include "support/scenes.h"

static const double TO_YIQ[3][3] = {
    {0.299, 0.587, 0.114}, {0.596, -0.274, -0.322}, {0.211, -0.523, 0.312}};

typedef struct problem {
    int width, count;
    double beta, range;
    double (*yiq)[3]; /* the chroma is the marks', then the right-hand side, then the solution */
    bool *marked;
    double *band; /* the lower triangle, `width` entries to the left of the diagonal */
} problem;

static double *entry(const problem *self, int i, int j)
{
    return &self->band[(size_t)i * (size_t)(self->width + 1) + (size_t)(i - j)];
}

static double component(const qd_image *image, int i, int c)
{
    double sum = 0;
    for (int n = 0; n < 3; n++)
        sum += TO_YIQ[c][n] * qd_image_get(image, i % image->width, i / image->width,
                                           n % qd_colour_channels(image));
    return sum;
}

/* The pixel to the left, or the one above; -1 beyond the border. */
static int earlier(const problem *self, int i, int direction)
{
    if (direction == 0)
        return i % self->width > 0 ? i - 1 : -1;
    return i >= self->width ? i - self->width : -1;
}

static double weight(const problem *self, int i, int j)
{
    return fmax(exp(-self->beta * fabs(self->yiq[i][0] - self->yiq[j][0]) / self->range), 1e-6);
}

static void pull(const problem *self, int i, int j)
{
    if (self->marked[i])
        return;
    *entry(self, i, i) += weight(self, i, j);
    for (int c = 1; self->marked[j] && c < 3; c++)
        self->yiq[i][c] += weight(self, i, j) * self->yiq[j][c];
    if (!self->marked[j] && j < i)
        *entry(self, i, j) = -weight(self, i, j);
}

static void solve(const problem *self)
{
    for (int i = 0; i < self->count; i++) {
        const int first = i > self->width ? i - self->width : 0;
        for (int j = first; j <= i; j++) {
            double rest = *entry(self, i, j);
            for (int n = first; n < j; n++)
                rest -= *entry(self, i, n) * *entry(self, j, n);
            *entry(self, i, j) = j < i ? rest / *entry(self, j, j) : sqrt(rest);
        }
        for (int c = 1; c < 3; c++) {
            for (int j = first; j < i; j++)
                self->yiq[i][c] -= *entry(self, i, j) * self->yiq[j][c];
            self->yiq[i][c] /= *entry(self, i, i);
        }
    }
    for (int i = self->count - 1; i >= 0; i--) {
        for (int c = 1; c < 3; c++) {
            for (int j = i + 1; j < self->count && j <= i + self->width; j++)
                self->yiq[i][c] -= *entry(self, j, i) * self->yiq[j][c];
            self->yiq[i][c] /= *entry(self, i, i);
        }
    }
}

static void assemble(problem *self, const qd_image *gray, const qd_image *layer)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < self->count; i++) {
        self->marked[i] = qd_image_get(layer, i % self->width, i / self->width, 3) > 0;
        self->yiq[i][0] = component(gray, i, 0);
        for (int c = 1; self->marked[i] && c < 3; c++)
            self->yiq[i][c] = component(layer, i, c);
        *entry(self, i, i) = self->marked[i];
        low = fmin(low, self->yiq[i][0]);
        high = fmax(high, self->yiq[i][0]);
    }
    self->range = high > low ? high - low : 1;
    for (int i = 0; i < 2 * self->count; i++) {
        const int j = earlier(self, i / 2, i % 2);
        if (j >= 0) {
            pull(self, i / 2, j);
            pull(self, j, i / 2);
        }
    }
}

/* By Cramer's rule. */
static double from_yiq(const double *yiq, int channel)
{
    const int a = (channel + 1) % 3;
    const int b = (channel + 2) % 3;
    double above = 0;
    double below = 0;
    for (int row = 0; row < 3; row++) {
        const double *next = TO_YIQ[(row + 1) % 3];
        const double *last = TO_YIQ[(row + 2) % 3];
        above += yiq[row] * (next[a] * last[b] - next[b] * last[a]);
        below += TO_YIQ[row][channel] * (next[a] * last[b] - next[b] * last[a]);
    }
    return above / below;
}

qd_image colorize_directly(const qd_image *gray, const qd_image *layer, double beta, double *energy)
{
    const size_t count = (size_t)gray->width * (size_t)gray->height;
    problem self = {gray->width,
                    (int)count,
                    beta,
                    .yiq = calloc(count, sizeof *self.yiq),
                    .marked = calloc(count, sizeof(bool)),
                    .band = calloc(count * (size_t)(gray->width + 1), sizeof(double))};
    assemble(&self, gray, layer);
    solve(&self);
    const qd_image picture = blank_image(gray->width, gray->height, 3, QD_F32);
    *energy = 0;
    for (int i = 0; i < self.count; i++) {
        for (int c = 0; c < 3; c++)
            qd_image_set(&picture, i % self.width, i / self.width, c,
                         fmin(fmax(from_yiq(self.yiq[i], c), 0), 255));
        for (int direction = 0; direction < 2; direction++) {
            const int j = earlier(&self, i, direction);
            for (int c = 1; j >= 0 && c < 3; c++)
                *energy += weight(&self, i, j) * pow(self.yiq[i][c] - self.yiq[j][c], 2);
        }
    }
    free(self.yiq);
    free(self.marked);
    free(self.band);
    return picture;
}
