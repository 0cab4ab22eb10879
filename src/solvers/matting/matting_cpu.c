/* Matting's steps on the CPU. The functions mirror the shaders of the same names, which explain the
 * steps and the constants. */
#include <math.h>
#include <stdlib.h>

#include "core/simd.h"
#include "solvers/matting/steps.h"

typedef float vec4 __attribute__((vector_size(16)));

enum { RAYS = 8, RAY_STEPS = 28 };
static const float NOISE = 3e-5F, FIT_RATE = 300, VARIANCE_RATE = 500, TRUST = 0.06F;
static const float MASK_TRUST = 1e-3F, EPSILON = 2e-6F, OWN_WEIGHT = 0.05F;
static const float FLAT_EPSILON = 1e-3F, FLAT_CONTRAST = 1e-3F;

/* An array of each, with a value for each entry. */
typedef struct state {
    vec4 *colours;     /* and the alpha that the next step starts from */
    vec4 *terms;       /* alpha, its sampled value, the weight of that, and the window's epsilon */
    vec4 *lines;       /* of the windows */
    vec4 *factors[2];  /* of their covariances, as L D L': L's three values, and D's inverses */
    vec4 *sides[2][2]; /* the object's and the background's colours: as they are, and the next */
} state;

static float dot3(vec4 a, vec4 b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static vec4 colour_at(const qd_frame *photo, int x, int y)
{
    const float gain = 1 / (photo->levels.white - photo->levels.black);
    vec4 colour = {0};
    for (int c = 0; c < 3; c++) {
        const double stored = qd_image_get(&photo->image, x, y, photo->image.channels < 3 ? 0 : c);
        colour[c] = qd_saturate(((float)stored * (1.0F / 255) - photo->levels.black) * gain);
    }
    return colour;
}

/* The first known pixel of each side along a ray. Its last value is its weight, or 0 for none. */
static void march(const qd_matting *self, const qd_band_entry *from, int ray, vec4 found[2])
{
    static const float cosines[] = {1,        0.98079F, 0.92388F, 0.83147F, 0.70711F,
                                    0.55557F, 0.38268F, 0.19509F, 0};
    const qd_image *trimap = &self->trimap->image;
    const int turn = (from->x & 1) + 2 * (from->y & 1) + 4 * (ray & 1);
    const float axis[] = {cosines[turn], cosines[8 - turn]};
    const float sign = ray & 4 ? -1 : 1;
    const float way[] = {sign * (ray & 2 ? -axis[1] : axis[0]),
                         sign * (ray & 2 ? axis[0] : axis[1])};
    found[0] = found[1] = (vec4){0};
    for (int step = 0, length = 1; step < RAY_STEPS; step++, length += 1 + length / 4) {
        const int x = (int)floorf((float)from->x + 0.5F + (float)length * way[0]);
        const int y = (int)floorf((float)from->y + 0.5F + (float)length * way[1]);
        if (x < 0 || y < 0 || x >= trimap->width || y >= trimap->height)
            return;
        const uint8_t value = ((uint8_t *)qd_image_row(trimap, y))[x];
        if (qd_is_unknown(value))
            continue;
        found[value == QD_KNOWN_OUT] = colour_at(self->photo, x, y);
        found[value == QD_KNOWN_OUT][3] = 1 / (float)length;
        return;
    }
}

static void sample(const qd_matting *self, int i)
{
    const state *all = self->state;
    const qd_band_entry *entry = &self->band.entries[i];
    const vec4 own = colour_at(self->photo, entry->x, entry->y);
    const float masked = (float)(entry->value >= QD_UNKNOWN_IN);
    vec4 found[RAYS][2] = {{{0}}};
    for (int ray = 0; qd_is_unknown((uint8_t)entry->value) && ray < RAYS; ray++)
        march(self, entry, ray, found[ray]);
    const float none = 1e-12F;
    vec4 sides[2] = {own * none, own * none};
    vec4 sums = (vec4){1, masked, masked, 0} * none; /* of weights, alphas, squares and fits */
    for (int f = 0; f < RAYS; f++) {
        for (int b = 0; found[f][0][3] > 0 && b < RAYS; b++) {
            const vec4 object = found[f][0];
            const vec4 ground = found[b][1];
            const vec4 span = object - ground;
            const float contrast = dot3(span, span);
            const float alpha = qd_saturate(dot3(own - ground, span) / (contrast + 1e-6F));
            const vec4 error = own - ground - alpha * span;
            const float misfit = dot3(error, error) + NOISE;
            const float fit = contrast / (contrast + FIT_RATE * misfit);
            const float weight = object[3] * ground[3] / (misfit * misfit) * 1e-4F;
            sums += weight * (vec4){1, alpha, alpha * alpha, fit};
            sides[0] += weight * object;
            sides[1] += weight * ground;
        }
    }
    const vec4 means = sums / sums[0];
    const float variance = qd_most(means[2] - means[1] * means[1], 0);
    const float trust = TRUST * means[3] * means[3] / (1 + VARIANCE_RATE * variance);
    const float weight = trust + MASK_TRUST;
    const float target = (trust * means[1] + MASK_TRUST * masked) / weight;
    all->colours[i] = (vec4){own[0], own[1], own[2], target};
    const vec4 gap = (sides[0] - sides[1]) / sums[0];
    const float contrast = dot3(gap, gap) / FLAT_CONTRAST;
    const float flatness = sums[0] > 2 * none ? 1 / (1 + contrast * contrast) : 0;
    all->terms[i] = (vec4){target, target, weight, EPSILON + FLAT_EPSILON * flatness};
    all->sides[0][0][i] = sides[0] / sums[0];
    all->sides[0][1][i] = sides[1] / sums[0];
}

QD_INLINE int neighbour(const qd_band_entry *entry, int i, int n)
{
    return (n < 3 ? (int)entry->above : n < 6 ? i : (int)entry->below) + n % 3 - 1;
}

QD_INLINE vec4 window_mean(const vec4 *colours, const qd_band_entry *entry, int i)
{
    vec4 sum = {0};
#pragma GCC unroll 9
    for (int n = 0; n < 9; n++)
        sum += colours[neighbour(entry, i, n)];
    return sum * (1.0F / 9);
}

/* The colours stay as they are, so this part of a window's fit is done once. */
static void factorise(const state *all, const qd_band_entry *entry, int i)
{
    const float epsilon = all->terms[i][3];
    const vec4 mean = window_mean(all->colours, entry, i);
    vec4 rows[3] = {{epsilon, 0, 0, 0}, {0, epsilon, 0, 0}, {0, 0, epsilon, 0}};
    for (int n = 0; n < 9; n++) {
        const vec4 d = all->colours[neighbour(entry, i, n)] - mean;
        for (int c = 0; c < 3; c++)
            rows[c] += d[c] * d;
    }
    const vec4 first = rows[0] / rows[0][0];
    rows[1] -= rows[1][0] * first;
    rows[2] -= rows[2][0] * first;
    const vec4 second = rows[1] / qd_most(rows[1][1], epsilon);
    rows[2] -= rows[2][1] * second;
    all->factors[0][i] = (vec4){first[1], first[2], second[2], 0};
    all->factors[1][i] =
        1 / (vec4){rows[0][0], qd_most(rows[1][1], epsilon), qd_most(rows[2][2], epsilon), 1};
}

static bool open_band(qd_matting *self)
{
    const int count = self->band.count;
    state *all = self->state = calloc(1, sizeof *all);
    vec4 *block = all ? calloc((size_t)count, 9 * sizeof *block) : NULL;
    if (!block)
        return false;
    *all =
        (state){block,
                block + count,
                block + 2 * count,
                {block + 7 * count, block + 8 * count},
                {{block + 3 * count, block + 4 * count}, {block + 5 * count, block + 6 * count}}};
#pragma omp parallel for schedule(dynamic, 512)
    for (int i = 1; i < count - 1; i++)
        sample(self, i);
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        if (self->band.entries[i].has_window)
            factorise(all, &self->band.entries[i], i);
    return true;
}

static void close_band(qd_matting *self)
{
    if (self->state)
        free(((state *)self->state)->colours);
    free(self->state);
}

QD_INLINE vec4 fit_line(const state *all, const qd_band_entry *entry, int i)
{
    const vec4 mean = window_mean(all->colours, entry, i);
    vec4 sums = {0};
#pragma GCC unroll 9
    for (int n = 0; n < 9; n++) {
        const vec4 d = all->colours[neighbour(entry, i, n)] - mean;
        sums += d[3] * d;
    }
    const vec4 lower = all->factors[0][i];
    const vec4 inverses = all->factors[1][i];
    const float second = sums[1] - lower[0] * sums[0];
    const float blue = (sums[2] - lower[1] * sums[0] - lower[2] * second) * inverses[2];
    const float green = second * inverses[1] - lower[2] * blue;
    const float red = sums[0] * inverses[0] - lower[0] * green - lower[1] * blue;
    return (vec4){red, green, blue, mean[3] - (red * mean[0] + green * mean[1] + blue * mean[2])};
}

static void step_alpha(const state *all, const qd_band_entry *entries, int i, float momentum)
{
    vec4 lines = {0};
#pragma GCC unroll 9
    for (int n = 0; n < 9; n++)
        lines += all->lines[neighbour(&entries[i], i, n)];
    const vec4 own = all->colours[i];
    const vec4 terms = all->terms[i];
    const float gradient = (float)entries[i].windows * own[3] - dot3(lines, own) - lines[3] +
                           terms[2] * (own[3] - terms[1]);
    const float alpha = qd_saturate(own[3] - gradient / (9 + terms[2]));
    all->colours[i][3] = alpha + momentum * (alpha - terms[0]);
    all->terms[i][0] = alpha;
}

static void descend(qd_matting *self, float momentum)
{
    const state *all = self->state;
    const qd_band_entry *entries = self->band.entries;
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < self->band.count; i++)
            if (entries[i].has_window)
                all->lines[i] = fit_line(all, &entries[i], i);
#pragma omp for
        for (int i = 0; i < self->band.count; i++)
            if (qd_is_unknown((uint8_t)entries[i].value))
                step_alpha(all, entries, i, momentum);
    }
}

static void unmix_entry(const qd_matting *self, int i)
{
    const state *all = self->state;
    const qd_band_entry *entry = &self->band.entries[i];
    const bool has_neighbours =
        entry->has_window || (qd_is_unknown((uint8_t)entry->value) && entry->x > 0 &&
                              entry->x + 1 < self->trimap->image.width);
    vec4 *const *last = all->sides[0];
    vec4 means[2] = {OWN_WEIGHT * last[0][i], OWN_WEIGHT * last[1][i]};
    float weights[2] = {OWN_WEIGHT, OWN_WEIGHT};
    for (int n = 0; has_neighbours && n < 9; n++) {
        const int other = neighbour(entry, i, n);
        const float shares[] = {all->terms[other][0], 1 - all->terms[other][0]};
        for (int side = 0; side < 2; side++) {
            means[side] += shares[side] * shares[side] * last[side][other];
            weights[side] += shares[side] * shares[side];
        }
    }
    const vec4 object = means[0] / weights[0];
    const vec4 ground = means[1] / weights[1];
    const float alpha = all->terms[i][0];
    const vec4 error = (all->colours[i] - alpha * object - (1 - alpha) * ground) /
                       (alpha * alpha + (1 - alpha) * (1 - alpha));
    all->sides[1][0][i] = object + alpha * error;
    all->sides[1][1][i] = ground + (1 - alpha) * error;
}

static void unmix(qd_matting *self)
{
    state *all = self->state;
#pragma omp parallel for
    for (int i = 0; i < self->band.count; i++)
        unmix_entry(self, i);
    for (int side = 0; side < 2; side++) {
        vec4 *last = all->sides[0][side];
        all->sides[0][side] = all->sides[1][side];
        all->sides[1][side] = last;
    }
}

static void read_band(qd_matting *self, float (*colours)[4])
{
    const state *all = self->state;
    for (int i = 0; i < self->band.count; i++)
        for (int c = 0; c < 4; c++)
            colours[i][c] = c < 3 ? all->sides[0][0][i][c] : all->terms[i][0];
}

const qd_matting_steps qd_matting_cpu_steps = {open_band, descend, unmix, read_band, close_band};
