/* Which voxels of an input take part, as a lattice's first labels. */
#ifndef QD_SOLVERS_POTTS_PRESENCE_H
#define QD_SOLVERS_POTTS_PRESENCE_H

#include "solvers/potts/lattice.h"

/* Either raster may be empty. Those take part that hold data, and where the mask is not 0. */
typedef struct qd_presence_rule {
    qd_extent extent;
    bool is_volume;
    qd_raster values, mask;
    double nodata; /* of the values, or NaN */
} qd_presence_rule;

/* A lattice with its first labels in memory, and the number that take part. With `may_crop`, a
 * volume's covers only the box round those. `neighbours` may be QD_AUTO. False when out of memory.
 */
bool qd_lattice_for(const qd_presence_rule *rule, bool may_crop, qd_gl *gl, int classes,
                    int neighbours, qd_lattice *lattice, size_t *count);

/* Draws voxels from all over those that take part, which are `present`; if that is 0, for
 * unknown, from all. Returns how many: fewer than `count` only if there are not so many. */
int qd_lattice_draw(const qd_lattice *lattice, size_t present, qd_random *random, int count,
                    qd_voxel *voxels);

/* For a method's check of its parameters. */
qd_status qd_check_neighbours(qd_context *context, int neighbours);

// clang-format off
/* The rows of a method's parameter table, for its fields `neighbors` and `volume`. */
#define QD_VOLUME_PARAMS(FIELD)                                                                    \
    {"neighbors", FIELD(neighbors), QD_PARAM_INT, QD_AUTO, QD_AUTO, 4, 8, "auto",                  \
     .help = "4 or 8 within a slice, or 6 in 3-D; auto is 8 in a picture and 6 in a volume"},      \
    {"volume", FIELD(volume), QD_PARAM_SWITCH, 0, 0,                                               \
     .help = "a TIFF's pages, or an array's first dimension, are the slices of a volume"}
// clang-format on

#endif
