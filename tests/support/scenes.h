/* Seeded test images, and comparisons between images. */
#ifndef TESTS_SCENES_H
#define TESTS_SCENES_H

#include "core/image.h"
#include "core/params.h"
#include "core/random.h"

#define ASSET(name) SOURCE_DIR "/assets/" name
#define STORED(name) SOURCE_DIR "/tests/regression/" name

qd_image blank_image(int width, int height, int channels, qd_sample sample);
qd_image load_image(const char *path);
qd_image convert_image(const qd_image *image, int channels, qd_sample sample);

/* Writes the middle of a photo, as a small input. */
void save_crop(const char *photo, int width, int height, const char *path);

/* Every sample uniform over its type's range. */
qd_image noise_image(int width, int height, int channels, qd_sample sample, qd_random *random);
qd_image random_labels(int width, int height, int classes, qd_random *random);

/* Voronoi cells about `across` pixels wide. Their classes have the given shares of the cells. */
qd_image blob_labels(int side, int across, const double *shares, qd_random *random);

/* Grey levels 45 apart, from 60 up, under Gaussian noise. */
qd_image noisy_levels(const qd_image *labels, double sigma, qd_random *random);

/* A red disc, off centre, on a noisy green ground; and whether a pixel is on the disc. */
qd_image disc_scene(int width, int height, qd_random *random);
bool on_disc(int width, int height, int x, int y);

/* Broad, correlated classes all over the colour cube. */
qd_model random_model(int channels, int classes, qd_random *random);

/* Noise of any channels and sample type, up to 70 pixels a side and often thin. */
qd_image random_image(qd_random *random);

/* A valid set, with about half changed from their defaults, often to the ends of their ranges. */
void random_params(const qd_param_table *table, void *params, qd_random *random);

bool is_finite(const qd_image *image);

/* The share of pixels that are equal in all channels. The shapes must match. */
double agreement(const qd_image *a, const qd_image *b);

/* Between two colour images, in levels of the 0-255 scale. */
double worst_difference(const qd_image *a, const qd_image *b);

static inline int label_at(const qd_image *labels, int x, int y)
{
    return ((const uint8_t *)qd_image_row(labels, y))[x];
}

#endif
