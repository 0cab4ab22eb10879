/* Random seeding, and greedy k-means++ (Arthur and Vassilvitskii, SODA 2007): draw a few pixels
 * with probability proportional to their squared distance from the seeds so far, and keep the one
 * that leaves the least total. Both draw from a random sample of the pixels. */
#include "methods/segment/seeding.h"

#include <math.h>
#include <stdlib.h>

#include "core/context.h"

enum { TRIALS = 4 };

typedef struct colour {
    float values[QD_MAX_COMPONENTS];
} colour;

typedef struct seeder {
    qd_context *context;
    qd_status status;
    qd_pixels *pixels;
    colour sample[QD_DRAWS];
    float nearest[QD_DRAWS]; /* squared distance to the nearest seed */
    int sample_size;
    colour seeds[QD_MAX_CLASSES];
    int seed_count;
    int scanned_rows;
    bool has_scanned;
} seeder;

static colour colour_of(qd_site site)
{
    colour made;
    for (int c = 0; c < QD_MAX_COMPONENTS; c++)
        made.values[c] = site.samples[c];
    return made;
}

static float squared_distance(const seeder *self, const colour *a, const colour *b)
{
    float sum = 0;
    for (int c = 0; c < self->pixels->channels.count; c++)
        sum += (a->values[c] - b->values[c]) * (a->values[c] - b->values[c]);
    return sum;
}

/* For k-means++, a pixel that takes no part keeps its place in the sample, with no weight. So a
 * small hole in an image leaves the others their random numbers, and mostly the same seeds. */
static void draw_sample(seeder *self, qd_segment_seeding seeding, qd_random *random)
{
    qd_site sites[QD_DRAWS];
    qd_pixels_draw(self->pixels, random, sites);
    for (int i = 0; i < QD_DRAWS; i++) {
        if (!sites[i].takes_part && seeding == QD_SEEDING_RANDOM)
            continue;
        self->nearest[self->sample_size] = sites[i].takes_part ? INFINITY : 0;
        self->sample[self->sample_size++] = colour_of(sites[i]);
    }
}

/* False if every colour of the sample is a seed already. The draw is a race, in which each pixel
 * has an exponential time divided by its weight. Unlike a search of the running total, that mostly
 * picks the same place when the colours change a little: in a smaller copy of the image, say. */
static bool draw_colour(const seeder *self, bool by_distance, qd_random *random, colour *drawn)
{
    double best = INFINITY;
    for (int i = 0; i < self->sample_size; i++) {
        const double weight = by_distance ? self->nearest[i] : (float)(self->nearest[i] > 0);
        const double unit = qd_random_unit(random);
        if (weight > 0 && unit < best * weight && -log1p(-unit) < best * weight) {
            best = -log1p(-unit) / weight;
            *drawn = self->sample[i];
        }
    }
    return best < INFINITY;
}

static float nearest_with(const seeder *self, int i, colour seed)
{
    const float distance = squared_distance(self, &self->sample[i], &seed);
    return distance < self->nearest[i] ? distance : self->nearest[i];
}

static bool draw_best_colour(const seeder *self, qd_random *random, colour *best)
{
    double least = INFINITY;
    colour drawn = {{0}};
    for (int trial = 0; trial < TRIALS && draw_colour(self, true, random, &drawn); trial++) {
        double total = 0;
        for (int i = 0; i < self->sample_size; i++)
            total += nearest_with(self, i, drawn);
        if (total < least) {
            least = total;
            *best = drawn;
        }
    }
    return least < INFINITY;
}

static bool is_seed(const seeder *self, colour pixel)
{
    for (int k = 0; k < self->seed_count; k++)
        if (squared_distance(self, &self->seeds[k], &pixel) == 0)
            return true;
    return false;
}

/* Looks through the whole image for a colour too rare to be in the sample. */
static bool find_colour(seeder *self, colour *found)
{
    self->has_scanned = true;
    self->status = qd_pixels_download(self->context, self->pixels);
    const qd_extent extent = self->pixels->lattice.extent;
    for (; self->status == QD_OK && self->scanned_rows < qd_extent_rows(extent);
         self->scanned_rows++) {
        for (int x = 0; x < extent.width; x++) {
            const qd_site site =
                qd_pixels_site(self->pixels, qd_voxel_in_row(extent, x, self->scanned_rows));
            *found = colour_of(site);
            if (site.takes_part && !is_seed(self, *found))
                return true;
        }
    }
    return false;
}

static bool add_seed(seeder *self, qd_segment_seeding seeding, qd_random *random)
{
    colour seed = {{0}};
    const bool drawn = seeding == QD_SEEDING_KMEANS_PP && self->seed_count > 0
                           ? draw_best_colour(self, random, &seed)
                           : draw_colour(self, false, random, &seed);
    if (!drawn && !find_colour(self, &seed))
        return false;
    self->seeds[self->seed_count++] = seed;
    for (int i = 0; i < self->sample_size; i++)
        self->nearest[i] = nearest_with(self, i, seed);
    return true;
}

qd_status qd_seed_means(qd_context *context, qd_pixels *pixels, qd_segment_seeding seeding,
                        qd_random *random, qd_mixture *model, bool *has_rare_colour)
{
    seeder *self = calloc(1, sizeof *self);
    if (!self)
        return qd_out_of_memory(context);
    self->context = context;
    self->pixels = pixels;
    draw_sample(self, seeding, random);
    while (self->seed_count < pixels->lattice.classes && add_seed(self, seeding, random))
        continue;
    *has_rare_colour = self->has_scanned;
    model->count = self->seed_count;
    for (int k = 0; k < model->count; k++)
        for (int c = 0; c < pixels->channels.count; c++)
            model->classes[k].mean[c] =
                qd_sample_value(&pixels->channels, c, self->seeds[k].values[c]);
    const qd_status status = self->status;
    free(self);
    return status;
}
