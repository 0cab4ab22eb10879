#include "methods/segment/reseed.h"

#include "methods/segment/resplit.h"

enum {
    MOST_STRAYS = 256,
    LEAST_MEMBERS = 3 /* so that hot pixels get no class */
};

/* Costs of distance: of five deviations, and the most that one probe counts for. */
static const float STRAY = 12.5F, MOST_COST = 100;

/* A probe that is far from its likeliest class. */
typedef struct stray {
    int probe, likeliest;
    float cost;
} stray;

/* The probes' order is even, so the first strays stand for all. Returns how many probes it saw. */
static int list_strays(const qd_mosaic *mosaic, const qd_gaussian *gaussians, stray *strays,
                       int *count)
{
    int probe = 0;
    for (*count = 0; probe < mosaic->probe_count && *count < MOST_STRAYS; probe++) {
        const qd_site site = mosaic->probes[probe];
        const int k = qd_likeliest_class(gaussians, mosaic->lattice.classes, site);
        const float cost = qd_distance_cost(&gaussians[k], site);
        if (cost > STRAY)
            strays[(*count)++] = (stray){probe, k, qd_least(cost, MOST_COST)};
    }
    return probe;
}

/* What the strays would save by a class of that one's colour, with its likeliest class's spread. */
static double gain_of(const qd_mosaic *mosaic, qd_gaussian moved, const stray *strays, int count,
                      const stray *centre)
{
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        moved.mean[c] = mosaic->probes[centre->probe].samples[c];
    double gain = 0;
    int members = 0;
    for (const stray *one = strays; one < strays + count; one++) {
        const float saved = one->cost - qd_distance_cost(&moved, mosaic->probes[one->probe]);
        gain += qd_most(saved, 0);
        members += saved > one->cost / 2;
    }
    return members >= LEAST_MEMBERS ? gain : 0;
}

bool qd_find_reseed(const qd_classes *classes, const qd_pixels *pixels, const qd_mosaic *mosaic,
                    qd_reseed *found)
{
    qd_gaussian gaussians[QD_MAX_CLASSES];
    qd_prepare_gaussians(classes, pixels, gaussians);
    stray strays[MOST_STRAYS];
    int count;
    const int seen = list_strays(mosaic, gaussians, strays, &count);
    const stray *best = NULL;
    double most = 0;
    for (const stray *one = strays; one < strays + count; one++) {
        const double gain = gain_of(mosaic, gaussians[one->likeliest], strays, count, one);
        best = gain > most ? one : best;
        most = gain > most ? gain : most;
    }
    double loss;
    const int spare = qd_least_needed_class(classes, &loss);
    const double gain = most * qd_mosaic_probe_weight(mosaic) * mosaic->probe_count / seen;
    /* The loss leaves out the borders that a needless class costs, so it may be far too high. */
    if (!best || 20 * gain < loss)
        return false;
    *found = (qd_reseed){*classes, best->probe, gain};
    qd_normal *moved = &found->classes.model.classes[spare];
    *moved = classes->model.classes[best->likeliest];
    for (int c = 0; c < pixels->channels.count; c++)
        moved->mean[c] =
            qd_sample_value(&pixels->channels, c, mosaic->probes[best->probe].samples[c]);
    found->classes.empty[spare] = false;
    return true;
}
