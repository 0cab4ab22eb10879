/* The picture or volume to segment, as the samples of a lattice. */
#ifndef QD_METHODS_SEGMENT_PIXELS_H
#define QD_METHODS_SEGMENT_PIXELS_H

#include "methods/segment/channels.h"
#include "methods/segment/gain.h"
#include "solvers/potts/presence.h"

enum {
    QD_DRAWS = 4096,     /* pixels in a random sample */
    QD_GATHER_STEP = 256 /* pixels are gathered in multiples of this */
};

#define QD_NOTHING_TAKES_PART "every pixel is transparent, masked out or no-data"

typedef struct qd_pixels {
    qd_lattice lattice; /* on OpenGL, its samples need not be in memory */
    qd_channels channels;
    size_t present; /* how many take part; 0 if that is unknown */

    /* Under uneven light, the lattice's samples are those observed, divided by the gain. */
    qd_gain gain;
    qd_planes observed;

    /* For an image that came as a texture alone. */
    qd_frame source;
    qd_texture *thresholds;  /* of a float image: the least value of each sample */
    const qd_texture *start; /* the labels to start from, or NULL; borrowed during a feed */
} qd_pixels;

typedef struct qd_site {
    uint16_t samples[QD_MAX_COMPONENTS]; /* 0 beyond the channels */
    uint16_t takes_part;                 /* nonzero if so */
} qd_site;

typedef struct qd_pixel_choices {
    int classes, neighbours, shading;
    qd_channel_choices channels;
} qd_pixel_choices;

/* From the rule's values, or from a picture that is a texture alone and has values of that kind.
 * Labels start at 0. It needs freeing even after a failure. */
qd_status qd_pixels_create(qd_context *context, qd_gl *gl, const qd_presence_rule *rule,
                           qd_pixel_choices choices, qd_pixels *pixels);
qd_status qd_pixels_of_texture(qd_context *context, const qd_frame *frame, const qd_raster *kind,
                               qd_pixel_choices choices, qd_pixels *pixels);
void qd_pixels_free(qd_pixels *pixels);

/* Sees that the samples and the first labels are in memory. */
qd_status qd_pixels_download(qd_context *context, qd_pixels *pixels);

/* On OpenGL, gives the lattice's samples, labels and costs their textures. */
void qd_pixels_upload(qd_pixels *pixels);

/* The same for the samples and labels of any lattice that has them in memory. */
void qd_upload_samples(qd_lattice *lattice);

/* Of an image that is in memory: as it was observed, or with the gain divided out. */
qd_site qd_pixels_observed(const qd_pixels *pixels, qd_voxel at);
qd_site qd_pixels_site(const qd_pixels *pixels, qd_voxel at);

void qd_pixels_gather(const qd_pixels *pixels, const qd_voxel *voxels, int count, qd_site *sites);

/* Draws pixels at random; of a picture, whether or not they take part. */
void qd_pixels_draw(const qd_pixels *pixels, qd_random *random, qd_site sites[QD_DRAWS]);

/* The spacing of the levels that each channel really has, on the working scale. */
void qd_pixels_level_steps(const qd_pixels *pixels, double steps[QD_MAX_COMPONENTS]);

/* The sample that stands for the input's 0, which a gain leaves as it is. */
static inline float qd_zero_sample(const qd_pixels *pixels, int channel)
{
    return (float)qd_value_sample(&pixels->channels, channel, pixels->channels.shift);
}

QD_INLINE uint16_t qd_corrected_sample(uint16_t observed, float zero, float gain)
{
    return (uint16_t)(int)qd_least(qd_most(((float)observed - zero) / gain + zero + 0.5F, 0),
                                   65535);
}

static inline uint16_t *qd_sample_row(const qd_lattice *lattice, int phase, int channel, int y)
{
    return qd_plane_row(lattice, &lattice->samples, phase, channel, y);
}

#endif
