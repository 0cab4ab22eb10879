#include "methods/segment/patches.h"

#include <math.h>
#include <stdlib.h>

enum { AREA = 9, LEAST_PATCHES = 1024, MOST_PATCHES = 4096, PIXELS_A_PATCH = 512 };

/* What a patch must save by having several classes, to be taken for a border. */
static const double BORDER_COST = 7;

static int sums_in(const qd_patches *self)
{
    return 1 + self->channels + qd_triangle_index(self->channels, 0);
}

static bool is_on_border(const qd_gaussian *gaussians, int classes, const qd_site *sites)
{
    float cheapest[AREA];
    double as_one = INFINITY;
    double as_several = BORDER_COST;
    for (int i = 0; i < AREA; i++)
        cheapest[i] = sites[i].takes_part ? INFINITY : 0;
    for (int k = 0; k < classes; k++) {
        double sum = 0;
        for (int i = 0; i < AREA; i++) {
            const float cost = sites[i].takes_part ? gaussians[k].constant +
                                                         qd_distance_cost(&gaussians[k], sites[i])
                                                   : 0;
            cheapest[i] = qd_least(cost, cheapest[i]);
            sum += cost;
        }
        as_one = fmin(as_one, sum);
    }
    for (int i = 0; i < AREA; i++)
        as_several += cheapest[i];
    return as_several < as_one;
}

static qd_patch sum_patch(const qd_patches *self, const qd_channels *channels, const qd_site *sites)
{
    qd_patch patch = {0};
    for (const qd_site *site = sites; site < sites + AREA; site++) {
        double d[QD_MAX_COMPONENTS];
        double *product = patch.sums + 1 + self->channels;
        patch.sums[0] += site->takes_part != 0;
        for (int i = 0; site->takes_part && i < self->channels; i++) {
            d[i] = qd_sample_value(channels, i, site->samples[i]) - self->centre[i];
            patch.sums[1 + i] += d[i];
            for (int j = 0; j <= i; j++)
                *product++ += d[i] * d[j];
        }
    }
    return patch;
}

static void gather(const qd_pixels *pixels, qd_random *random, int count, qd_voxel *voxels,
                   qd_site *sites)
{
    const qd_extent extent = pixels->lattice.extent;
    qd_voxel centres[MOST_PATCHES];
    /* A picture's are drawn blindly, as they must be from a texture, unless few take part. */
    const bool is_blind = extent.depth == 1 && pixels->present > qd_extent_count(extent) / 2;
    const int found =
        qd_lattice_draw(&pixels->lattice, is_blind ? 0 : pixels->present, random, count, centres);
    for (int i = 0; i < count * AREA; i++) {
        const qd_voxel centre = centres[i / AREA % found];
        const int x = qd_max(qd_min(centre.x - 1, extent.width - 3), 0) + i % 3;
        const int y = qd_max(qd_min(centre.y - 1, extent.height - 3), 0) + i % AREA / 3;
        voxels[i] = (qd_voxel){x % extent.width, y % extent.height, centre.z};
    }
    qd_pixels_gather(pixels, voxels, count * AREA, sites);
}

bool qd_patches_draw(qd_patches *self, const qd_pixels *pixels, const qd_classes *classes,
                     const double *level_steps, bool takes_few, qd_random *random)
{
    const double wanted = (double)qd_extent_count(pixels->lattice.extent) / PIXELS_A_PATCH;
    const size_t count = takes_few ? QD_GATHER_STEP
                                   : (size_t)qd_clamp(wanted, LEAST_PATCHES, MOST_PATCHES) /
                                         QD_GATHER_STEP * QD_GATHER_STEP;
    qd_voxel *voxels = malloc(count * AREA * sizeof *voxels);
    qd_site *sites = malloc(count * AREA * sizeof *sites);
    *self = (qd_patches){malloc(2 * count * sizeof *self->list),
                         malloc(count * sizeof *self->white), 0, pixels->channels.count};
    const bool has_memory = voxels && sites && self->list && self->white;
    qd_gaussian gaussians[QD_MAX_CLASSES];
    qd_prepare_gaussians(classes, pixels, gaussians);
    for (int c = 0; c < self->channels; c++) {
        self->centre[c] = classes->model.classes[0].mean[c];
        self->ridges[c] = level_steps[c] * level_steps[c] / 12;
    }
    if (has_memory)
        gather(pixels, random, (int)count, voxels, sites);
    for (size_t i = 0; has_memory && i < count; i++) {
        self->list[self->count] = sum_patch(self, &pixels->channels, sites + i * AREA);
        self->count += self->list[self->count].sums[0] > AREA / 2.0 &&
                       !is_on_border(gaussians, classes->model.count, sites + i * AREA);
    }
    free(sites);
    free(voxels);
    return has_memory;
}

void qd_patches_free(qd_patches *self)
{
    free(self->list);
    free(self->white);
}

/* The cost of n values is n (ln|C| + m' Q m) / 2 - m' Q sum + trace(Q products) / 2, with Q = 1/C.
 */
static void set_rates(const qd_patches *self, qd_component *one)
{
    const int channels = self->channels;
    qd_square lower;
    qd_square columns; /* of the inverse of that factor */
    double white[QD_MAX_COMPONENTS];
    one->rates[0] = qd_half_log_determinant(&one->normal, channels, lower);
    one->rates[0] += qd_whiten(lower, channels, one->normal.mean, white) / 2;
    double *product = one->rates + 1 + channels;
    for (int i = 0; i < channels; i++) {
        double unit[QD_MAX_COMPONENTS] = {0};
        unit[i] = 1;
        qd_whiten(lower, channels, unit, columns[i]);
        one->rates[1 + i] = 0;
        for (int n = 0; n < channels; n++)
            one->rates[1 + i] -= columns[i][n] * white[n];
        for (int j = 0; j <= i; j++, product++) {
            *product = 0;
            for (int n = 0; n < channels; n++)
                *product += columns[i][n] * columns[j][n] / (1 + (i == j));
        }
    }
}

qd_component qd_component_of(const qd_patches *self, const qd_normal *normal)
{
    qd_component made = {*normal, .patches = 1};
    for (int c = 0; c < self->channels; c++)
        made.normal.mean[c] -= self->centre[c];
    set_rates(self, &made);
    return made;
}

static double cost_of(const qd_patches *self, const qd_patch *patch, const qd_component *one)
{
    double cost = 0;
    for (int i = 0, count = sums_in(self); i < count; i++)
        cost += one->rates[i] * patch->sums[i];
    return cost;
}

void qd_component_add(const qd_patches *self, qd_component *one, const qd_patch *patch,
                      double share)
{
    for (int i = 0, count = sums_in(self); i < count; i++)
        one->members.sums[i] += share * patch->sums[i];
    one->patches += share;
}

double qd_component_fit(const qd_patches *self, qd_component *one)
{
    const double *sums = one->members.sums;
    const double *product = sums + 1 + self->channels;
    const double count = fmax(sums[0], 1e-9);
    for (int i = 0; i < self->channels; i++) {
        one->normal.mean[i] = sums[1 + i] / count;
        for (int j = 0; j <= i; j++, product++)
            one->normal.covariance[i][j] = one->normal.covariance[j][i] =
                *product / count - one->normal.mean[i] * one->normal.mean[j];
        one->normal.covariance[i][i] += fmax(self->ridges[i], 1e-10 * product[-1] / count);
    }
    set_rates(self, one);
    return cost_of(self, &one->members, one);
}

int qd_patch_choice(const qd_patches *self, const qd_patch *patch, const qd_component *components,
                    int count)
{
    int best = 0;
    double least = INFINITY;
    for (int k = 0; k < count; k++) {
        const double cost = cost_of(self, patch, &components[k]);
        best = cost < least ? k : best;
        least = cost < least ? cost : least;
    }
    return best;
}

double qd_patches_share(const qd_patches *self, qd_component *components, int count)
{
    double priors[QD_MAX_CLASSES + 1];
    double all = 0;
    double total = 0;
    for (int k = 0; k < count; k++)
        all += components[k].patches;
    for (int k = 0; k < count; k++) {
        priors[k] = -log(fmax(components[k].patches / all, 1e-9));
        components[k].members = (qd_patch){0};
        components[k].patches = 0;
    }
    for (const qd_patch *patch = self->list; patch < self->list + self->count; patch++) {
        double odds[QD_MAX_CLASSES + 1];
        double least = INFINITY;
        double sum = 0;
        for (int k = 0; k < count; k++) {
            odds[k] = priors[k] + cost_of(self, patch, &components[k]);
            least = odds[k] < least ? odds[k] : least;
        }
        for (int k = 0; k < count; k++)
            sum += odds[k] = odds[k] - least < 12 ? expf((float)(least - odds[k])) : 0;
        for (int k = 0; k < count; k++)
            if (odds[k] > 0)
                qd_component_add(self, &components[k], patch, odds[k] / sum);
        total += least - logf((float)sum);
    }
    return total;
}

double qd_patches_fit(const qd_patches *self, qd_component *components, int count, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        qd_patches_share(self, components, count);
        for (int k = 0; k < count; k++)
            if (components[k].patches >= 1)
                qd_component_fit(self, &components[k]);
    }
    return qd_patches_share(self, components, count);
}

qd_white_patch qd_patch_whiten(const qd_patches *self, const qd_patch *patch,
                               const qd_component *one, qd_square lower)
{
    const int channels = self->channels;
    const double count = patch->sums[0];
    const double *product = patch->sums + 1 + channels;
    const double *rate = one->rates + 1 + channels;
    double d[QD_MAX_COMPONENTS];
    double within = 0;
    for (int i = 0; i < channels; i++) {
        d[i] = patch->sums[1 + i] / count - one->normal.mean[i];
        for (int j = 0; j <= i; j++)
            within += *rate++ * (*product++ - patch->sums[1 + i] * patch->sums[1 + j] / count);
    }
    qd_white_patch white = {.spread = 2 * within / (count - 1) / channels};
    qd_whiten(lower, channels, d, white.mean);
    return white;
}
