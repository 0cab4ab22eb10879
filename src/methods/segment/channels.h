/* How an input's bands become the lattice's channels of 16 bits.
 *
 * Classes are on the working scale, where a picture's white is 255, whatever the input's type. */
#ifndef QD_METHODS_SEGMENT_CHANNELS_H
#define QD_METHODS_SEGMENT_CHANNELS_H

#include "core/model.h"
#include "solvers/potts/lattice.h"

enum { QD_SAMPLE_LEVELS = 65536, QD_BYTE_LEVEL = 257 };

typedef struct qd_channels {
    int count;
    qd_band_weights projection;
    double gain, shift; /* a value of the input, or of its projection, to the working scale */
    /* A sample s is offset + scale * s on the working scale. */
    double offset[QD_MAX_COMPONENTS], scale[QD_MAX_COMPONENTS];
    bool are_alike; /* in their offset and scale */
    int finest_gap; /* between two samples, that the input's type allows */
    /* Values beyond these are outliers, and are brought within them. */
    double least[QD_MAX_COMPONENTS], most[QD_MAX_COMPONENTS];
    int outliers;
} qd_channels;

/* What the channels depend on, beside the values. */
typedef struct qd_channel_choices {
    const qd_band_model *model; /* or NULL */
    int components;
    bool has_one_unit; /* for all its bands, as a photo's colours have */
    bool clips_outliers;
    bool has_headroom; /* for dividing by a gain */
} qd_channel_choices;

/* So many alike, of an input whose integers are samples as they are. */
void qd_channels_start(qd_channels *self, const qd_raster *values, int count);

/* Takes a model's channels, or refuses it for an input with so many bands. */
qd_status qd_channels_follow(qd_context *context, qd_channels *self, int bands,
                             const qd_band_model *model);

/* Spreads the 16 bits of all channels over that range of the working scale. */
void qd_channels_set_range(qd_channels *self, double low, double high);

/* Chooses them, and gives the lattice its samples in memory. Its labels there say which voxels take
 * part; `present` do. */
qd_status qd_channels_fill(qd_context *context, qd_channels *self, const qd_raster *values,
                           qd_channel_choices choices, qd_lattice *lattice, size_t present);

static inline double qd_sample_value(const qd_channels *self, int channel, double sample)
{
    return self->offset[channel] + self->scale[channel] * sample;
}

/* The reverse, unrounded. */
static inline double qd_value_sample(const qd_channels *self, int channel, double value)
{
    return (value - self->offset[channel]) / self->scale[channel];
}

static inline uint16_t qd_nearest_sample(const qd_channels *self, int channel, double value)
{
    return (uint16_t)qd_clamp(qd_value_sample(self, channel, value) + 0.5, 0, QD_SAMPLE_LEVELS - 1);
}

#endif
