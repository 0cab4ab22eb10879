/* A colorization job, as its algorithm (colorize.c), modes, inputs and description share it. */
#ifndef QD_METHODS_COLORIZE_COLORIZE_H
#define QD_METHODS_COLORIZE_COLORIZE_H

#include "engine/job.h"
#include "methods/colorize/ink.h"
#include "methods/colorize/tally.h"
#include "solvers/laplace/laplace.h"

enum { QD_COLORIZE_IMAGE, QD_COLORIZE_MARKS, QD_COLORIZE_START, QD_COLORIZE_INPUTS };

typedef struct qd_colorization qd_colorization;

/* How `recolor` or `flat` uses the solver. Each needs more than its two channels, so it solves in
 * rounds, which share the marked pixels, the weights and the preconditioner. */
typedef struct qd_colorize_mode {
    /* Fills in the empty grid, with the first round's values, and sets `rounds`. */
    qd_status (*plan)(qd_colorization *self, const qd_image *image);
    /* Gives the grid the values of a later round. */
    void (*load)(qd_colorization *self);
    /* Changes a pixel of the input, on a 0-1 scale, or returns false. `values` are its own in the
     * present round. */
    bool (*paint)(const qd_colorization *self, qd_tally tally, const float values[2], int x, int y,
                  double rgba[4]);
    const char *shader; /* that does the same */
} qd_colorize_mode;

extern const qd_colorize_mode qd_recolor_mode, qd_flat_mode;

typedef struct qd_overlay {
    int channels; /* of the input */
    /* On the CPU. */
    qd_image input;
    qd_tally *tallies; /* laid out as the grid */
    /* On OpenGL. */
    qd_texture *input_texture, *palette;
    qd_pingpong tally_textures;
} qd_overlay;

struct qd_colorization {
    qd_job job;
    qd_colorize_params params; /* its pointers are valid only during creation */
    qd_sample sample;          /* the input's */
    qd_levels levels;          /* the input's values that are worked on as 0 and 1 */
    qd_image alpha;            /* the input's, or empty */
    qd_image layer;            /* the marks that were found */

    int marked;            /* how many pixels */
    double darkest, range; /* of the luma, on a 0-1 scale */
    qd_grid grid;          /* its guide is the luma, and its values are I and Q, on that scale */
    qd_laplace solver;
    qd_texture *picture; /* or NULL */

    const qd_colorize_mode *mode; /* or NULL, for a grey photo, which needs none of the rest */
    int round, rounds;
    double earlier_energy; /* of the rounds that are over */
    qd_overlay overlay;
    float mean_chroma[2];   /* `recolor`: of the coloured marks */
    qd_ink ink;             /* `flat`, as are the next two */
    qd_clusters palette;    /* the strokes' colours */
    int16_t *first_colours; /* the number of a mark's colour, or of a first guess, or -1 */
};

/* The description's `feed`. */
qd_status qd_colorization_feed(qd_job *job, const qd_value *inputs);

/* Fills in the grid from the image and the layer of marks. */
qd_status qd_colorization_plan(qd_colorization *self, const qd_image *image);

/* Opens the solver. False when out of memory. Needs ending either way. */
bool qd_colorization_begin(qd_colorization *self);
void qd_colorization_end(qd_colorization *self);

void qd_colorization_step(qd_colorization *self);

/* On the CPU: writes 16-bit RGBA. */
void qd_colorization_paint(qd_colorization *self, const qd_image *rgba);
/* On OpenGL: the same between those levels, into any RGBA texture. It is opaque if `alpha` is NULL.
 */
void qd_colorization_draw(qd_colorization *self, qd_levels levels, const qd_texture *alpha,
                          qd_texture *target);

/* overlay.c, for a job that has a mode. Opening needs closing even after a failure. */
qd_status qd_overlay_open(qd_colorization *self, const qd_image *input);
void qd_overlay_close(qd_colorization *self);
/* Adds the present round to the tallies. */
void qd_overlay_tally(qd_colorization *self);
/* On the CPU: writes RGB of the input's sample type, with alpha if that has it. */
void qd_overlay_paint(qd_colorization *self, const qd_image *picture);
/* On OpenGL: the same between those levels, into any RGBA texture. */
void qd_overlay_draw(qd_colorization *self, qd_levels levels, qd_texture *target);

#endif
