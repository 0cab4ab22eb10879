/* Template matching: what its description, its algorithm and its back ends share. */
#ifndef QD_METHODS_MATCH_MATCH_H
#define QD_METHODS_MATCH_MATCH_H

#include "engine/frame.h"
#include "solvers/fft/fft.h"

/* A window is flat if its deviation is under this share of its tile's. Below that, the rounding
 * errors of the correlation would reach a hundredth of a score. */
#define QD_FLAT_SHARE 1e-5F

/* The template as it is correlated. It starts zeroed. */
typedef struct qd_match_template {
    int width, height;
    int channels; /* that are compared: 1 or 3 */
    int pixels;   /* that are opaque */
    bool is_flat;
    /* Row by row: each channel less its mean, scaled so that all their squares add up to 1; and
     * last a 1. All four are 0 where it is transparent. */
    float (*weights)[4];
} qd_match_template;

/* How one axis of the picture is cut into tiles. They overlap by the template's side less one. */
typedef struct qd_match_axis {
    int places; /* of the template */
    int tile;   /* the side of one */
    int step;   /* from one to the next, which is also the number of places that it scores */
    int tiles;
    int cell; /* the side of the cells of places that each give at most one peak */
    qd_fft fft;
} qd_match_axis;

/* The best peak of a cell, or zeros. */
typedef struct qd_match_peak {
    float score;
    float place;       /* its whole pixel in the cell, in row order */
    float right, down; /* from that to the summit */
} qd_match_peak;

/* What stays from one frame to the next. It starts zeroed. */
typedef struct qd_matcher {
    qd_gl *gl;
    qd_match_template template;
    qd_match_axis across, down;
    bool is_direct;
    /* The conjugate of a tile's transform is multiplied by these, one for each channel. */
    qd_fft_lanes *spectra[3];
    qd_texture *textures[3]; /* the same on OpenGL; or if it is direct, the weights in the first */
} qd_matcher;

/* Samples are compared as (stored - offset) * gain, so that no square overflows or vanishes. */
typedef struct qd_match_scale {
    float offset, gain;
} qd_match_scale;

/* All these return false when out of memory. */
typedef struct qd_match_steps {
    int group[2];    /* the tiles, across and down, that go through one transform together */
    double tap_cost; /* of one weight at one place, beside a pixel's way through one radix-2 pass */
    bool (*prepare)(qd_matcher *self);
    bool (*score)(const qd_matcher *self, const qd_frame *picture, qd_match_scale scale,
                  const qd_frame *scores);
    void (*find_peaks)(const qd_matcher *self, const qd_frame *scores, qd_match_peak *peaks);
} qd_match_steps;

extern const qd_match_steps qd_match_cpu, qd_match_gl;

void qd_match_peaks_cpu(const qd_matcher *self, const qd_frame *scores, qd_match_peak *peaks);

static inline int qd_match_cells(const qd_match_axis *axis)
{
    return qd_divide_up(axis->places, axis->cell);
}

/* Keeps what it has if the template and the picture's size are those of the last call. The
 * template is in memory, and fits in the picture. */
bool qd_matcher_prepare(qd_matcher *self, qd_gl *gl, const qd_image *picture,
                        const qd_image *template, const qd_match_params *params);
void qd_matcher_free(qd_matcher *self);

/* Replaces `scores`. */
bool qd_matcher_score(const qd_matcher *self, const qd_frame *picture, qd_frame *scores);

/* Replaces the list. `mask` is 0 where the picture has no data, or is empty. */
bool qd_matcher_choose(const qd_matcher *self, const qd_frame *scores, const qd_image *mask,
                       const qd_match_params *params, qd_match_list *list);

#endif
