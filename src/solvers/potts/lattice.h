/* A Potts problem and its labels, laid out for both back ends.
 *
 * Sites are split into four phases, numbered x mod 2 + 2 (y mod 2), and each phase has planes of
 * its own. No two sites of a phase are neighbours, so a whole plane can be updated at once, and a
 * site's neighbours lie at fixed offsets in the other three phases.
 *
 * A site that takes no part has the label QD_VOID: masked pixels, the padding of each row, and a
 * frame around each plane. So no loop needs a border case or a mask.
 *
 * A volume's slices lie one below the other, an odd number of rows apart and with void between. So
 * a site's neighbours in the next and the last slice are in the phase of those above and below it,
 * and the four phases serve as they are. Where a texture would be too high, the slices go on in
 * further strips to the right.
 *
 * A label's cost at a site is its Gaussian's, if the lattice has samples, plus its entry in the
 * table of costs, if there is one. */
#ifndef QD_SOLVERS_POTTS_LATTICE_H
#define QD_SOLVERS_POTTS_LATTICE_H

#include "core/random.h"
#include "core/raster.h"
#include "engine/frame.h"

enum {
    QD_PHASES = 4,
    QD_QUAD = 4,   /* sites that a shader works on at once */
    QD_BLOCK = 16, /* sites in a texel of labels, where fragments are packed densely */
    QD_SPAN = 32,  /* sites that the CPU works on at once; rows are padded to a multiple */
    QD_VOID = QD_NO_LABEL,
    QD_MAX_ICM_BATCH = 16, /* sweeps between two looks at what they changed */
    QD_TRIANGLE = QD_MAX_COMPONENTS * (QD_MAX_COMPONENTS + 1) / 2
};

/* The cost of a label that is not allowed. Every other energy is below it, and it survives sums. */
#define QD_FORBIDDEN 1e30F

/* A site's neighbours: right, left, down and up, and then down-right, up-left, down-left and
 * up-right; of six, the last two are in the next slice and the last. So n ^ 1 is opposite to n, and
 * each edge leads from one of its sites to an even n. */
static const int qd_step_x[8] = {1, -1, 0, 0, 1, -1, -1, 1};
static const int qd_step_y[8] = {0, 0, 1, -1, 1, -1, 1, -1};

/* Where row i and column j <= i are, in a lower triangle that is stored row by row. */
static inline int qd_triangle_index(int i, int j)
{
    return i * (i + 1) / 2 + j;
}

/* One class in the units of the samples. With d = y - mean and W the lower
 * triangular whitening, the cost is constant + |W d|^2. Unlike the expanded quadratic form, that
 * keeps its digits in float when a covariance is nearly singular. */
typedef struct qd_gaussian {
    float constant;
    float mean[QD_MAX_COMPONENTS];
    float whitening[QD_TRIANGLE];
} qd_gaussian;

/* So many values for each site: in memory, on OpenGL, or on both. It starts zeroed.
 * glsl/potts/lattice.glsl has the layout of the textures. */
typedef struct qd_planes {
    int count;
    size_t value_size;
    void *data;    /* framed: a plane may be read one neighbour beyond any edge */
    bool is_brief; /* needed for only a part of the work, so its pages are not held beyond that */
    qd_texture *textures[QD_PHASES];
    qd_texture *spare; /* for planes that passes replace one phase at a time */
} qd_planes;

typedef struct qd_lattice {
    qd_gl *gl;         /* NULL on the CPU */
    int width, height; /* of the image; or of all slices, as they are laid out */
    int columns, rows; /* of a phase */
    int classes;
    int neighbours; /* 4 or 8 within a slice, or 6 along the three axes */

    qd_extent extent, whole;       /* the lattice may cover only a box of the whole volume */
    qd_voxel origin;               /* of that box */
    bool is_volume;                /* so its results are arrays, even of one slice */
    int slice_pitch;               /* in rows of pixels */
    int strip_slices, strip_width; /* the second in pixels */
    int margin;                    /* the rows of a phase in its frame, above and below */

    qd_planes samples; /* 16 bits for each channel; or none */
    qd_gaussian gaussians[QD_MAX_CLASSES];
    /* A float for each label; or none. Without samples, no cost may be negative. */
    qd_planes costs;
    bool is_coarse; /* then the costs have only a float's upper 16 bits */
    /* A float for each neighbour, the same from both ends of an edge; or none, for all alike. */
    qd_planes weights;
    float axis_weight, diagonal_weight; /* of every edge, or with `weights` their usual size */
    float volume_weights[3];            /* likewise along x, y and z, for six neighbours */

    qd_planes labels;
    qd_planes previous;   /* the labels before the last sweep, where a back end needs them */
    qd_planes saved;      /* for qd_lattice_save() */
    qd_planes remembered; /* that a sweep's inertia holds on to; or none */
    qd_planes beliefs;    /* the mean field's: a probability from 0 to 255 for each label */

    /* The CPU's own. */
    const qd_noise *noise;
    double *row_sums; /* room for a row's share of any sums */
    int changes;      /* of the last sweep */
    float counts[QD_MAX_ICM_BATCH];

    /* OpenGL's own. */
    int quads; /* in a texel of labels */
    qd_texture *noise_texture;
    qd_pingpong block_sums;
    qd_texture *tile_sums;   /* a layer for each four labels */
    qd_texture *changes_gl;  /* a row for each sweep of a batch */
    qd_texture *all_labels;  /* the four phases side by side, as their rows are in memory */
    bool has_fetched_labels; /* into memory, since they last changed */
    qd_texture *label_map;
} qd_lattice;

/* With no planes yet, and every edge's weight 1. */
qd_lattice qd_lattice_of(qd_gl *gl, int width, int height, int classes, int neighbours);
qd_lattice qd_lattice_of_volume(qd_gl *gl, qd_extent extent, int classes, int neighbours);

/* Weighs each axis by the least side of a voxel over its own. */
void qd_lattice_set_spacing(qd_lattice *lattice, const double sides[3]);
void qd_lattice_free(qd_lattice *lattice);

/* The functions that return a bool give false when the CPU is out of memory. */

/* Labels in memory: 0 for the image's pixels, and void around them. */
bool qd_lattice_start_labels(qd_lattice *lattice);

/* Gives the labels their textures, on OpenGL, with what is in memory. */
void qd_lattice_upload_labels(qd_lattice *lattice);

/* Takes what sweeps and sums need, once the labels are there. `noise` may be NULL if no sweep is
 * random, and must outlive the lattice. */
bool qd_lattice_open(qd_lattice *lattice, const qd_noise *noise);

/* Keep the labels as they are now, and go back to those. */
void qd_lattice_save(qd_lattice *lattice);
void qd_lattice_restore(qd_lattice *lattice);

/* Keeps the labels as they are now, for inertia. */
bool qd_lattice_remember(qd_lattice *lattice);

/* Zeros in memory. */
bool qd_planes_create(const qd_lattice *lattice, qd_planes *planes, int count, size_t value_size);

/* On the lattice's device, where memory is zeros. A texture's
 * values are undefined, and its layers each hold 16 bytes of a quad: a float, two values of 16
 * bits, or four bytes for each site. */
bool qd_planes_reserve(const qd_lattice *lattice, qd_planes *planes, int count, size_t value_size);

/* The same, with memory that holds pages only from its first use until it is freed. */
bool qd_planes_reserve_briefly(const qd_lattice *lattice, qd_planes *planes, int count,
                               size_t value_size);

/* On OpenGL, adds the spare texture. */
void qd_planes_add_spare(const qd_lattice *lattice, qd_planes *planes);

/* From memory, for textures with a layer for each plane. */
void qd_planes_upload(const qd_lattice *lattice, const qd_planes *planes);

/* The reverse. */
void qd_planes_download(const qd_lattice *lattice, const qd_planes *planes);

/* On OpenGL, moves planes of floats from memory to textures. */
void qd_planes_move_up(const qd_lattice *lattice, qd_planes *planes);

/* The first keeps the textures. */
void qd_planes_free_memory(const qd_lattice *lattice, qd_planes *planes);
void qd_planes_free(const qd_lattice *lattice, qd_planes *planes);

/* After a pass has drawn that phase into the spare. */
static inline void qd_planes_swap(qd_planes *planes, int phase)
{
    qd_texture *drawn = planes->spare;
    planes->spare = planes->textures[phase];
    planes->textures[phase] = drawn;
}

/* The sum of the weights of a site's edges, or its usual size. */
static inline float qd_site_weight(const qd_lattice *lattice)
{
    const float *axes = lattice->volume_weights;
    return lattice->neighbours == 6 ? 2 * (axes[0] + axes[1] + axes[2])
                                    : 4 * (lattice->axis_weight + lattice->diagonal_weight);
}

/* Temperatures are in this unit, which is 1 for eight edges of weight 1. */
static inline double qd_weight_unit(const qd_lattice *lattice)
{
    return qd_site_weight(lattice) / 8;
}

static inline int qd_phase_of(int x, int y)
{
    return (x & 1) + 2 * (y & 1);
}

typedef struct qd_place {
    uint32_t x, y;
} qd_place;

/* The pixel that stands for a voxel. A row of voxels is a row of pixels. */
static inline qd_place qd_voxel_place(const qd_lattice *lattice, int x, int y, int z)
{
    if (z == 0) /* which spares a picture two divisions */
        return (qd_place){(uint32_t)x, (uint32_t)y};
    return (qd_place){(uint32_t)(z / lattice->strip_slices * lattice->strip_width + x),
                      (uint32_t)(z % lattice->strip_slices * lattice->slice_pitch + y)};
}

/* In memory, the rows of all planes and phases take turns, so that a sweep reads one stream. The
 * strides are in values. */

static inline ptrdiff_t qd_plane_stride(const qd_lattice *lattice)
{
    return lattice->columns + QD_SPAN;
}

static inline ptrdiff_t qd_row_stride(const qd_lattice *lattice, const qd_planes *planes)
{
    return qd_plane_stride(lattice) * QD_PHASES * planes->count;
}

static inline ptrdiff_t qd_row_index(const qd_lattice *lattice, const qd_planes *planes, int phase,
                                     int y)
{
    return qd_plane_stride(lattice) * planes->count * (QD_PHASES * (y + lattice->margin) + phase) +
           QD_SPAN;
}

static inline size_t qd_planes_size(const qd_lattice *lattice, const qd_planes *planes)
{
    return (size_t)qd_row_index(lattice, planes, 0, lattice->rows + lattice->margin) *
           planes->value_size;
}

static inline void *qd_plane_row(const qd_lattice *lattice, const qd_planes *planes, int phase,
                                 int plane, int y)
{
    const ptrdiff_t index =
        qd_row_index(lattice, planes, phase, y) + plane * qd_plane_stride(lattice);
    return (char *)planes->data + index * (ptrdiff_t)planes->value_size;
}

/* The value of an image's pixel. The next one in memory is that of the pixel after the next. */
static inline void *qd_pixel_value(const qd_lattice *lattice, const qd_planes *planes, int x, int y,
                                   int plane)
{
    return (char *)qd_plane_row(lattice, planes, qd_phase_of(x, y), plane, y >> 1) +
           (x >> 1) * (ptrdiff_t)planes->value_size;
}

static inline uint8_t *qd_label_row(const qd_lattice *lattice, int phase, int y)
{
    return qd_plane_row(lattice, &lattice->labels, phase, 0, y);
}

static inline uint8_t *qd_pixel_label(const qd_lattice *lattice, int x, int y)
{
    return qd_label_row(lattice, qd_phase_of(x, y), y >> 1) + (x >> 1);
}

static inline void *qd_voxel_value(const qd_lattice *lattice, const qd_planes *planes, qd_voxel at,
                                   int plane)
{
    const qd_place place = qd_voxel_place(lattice, at.x, at.y, at.z);
    return qd_pixel_value(lattice, planes, (int)place.x, (int)place.y, plane);
}

static inline uint8_t *qd_voxel_label(const qd_lattice *lattice, qd_voxel at)
{
    return qd_voxel_value(lattice, &lattice->labels, at, 0);
}

/* Where a row of voxels begins in some planes: its even voxels, and its odd ones. */
typedef struct qd_voxel_row {
    void *halves[2];
} qd_voxel_row;

/* Rows count through all the slices. */
static inline qd_voxel_row qd_row_of_voxels(const qd_lattice *lattice, const qd_planes *planes,
                                            int row, int plane)
{
    const int y = row % lattice->extent.height;
    const int z = row / lattice->extent.height;
    return (qd_voxel_row){{qd_voxel_value(lattice, planes, (qd_voxel){0, y, z}, plane),
                           qd_voxel_value(lattice, planes, (qd_voxel){1, y, z}, plane)}};
}

#define QD_IN_ROW(type, row, x) (((type *)(row).halves[(x)&1])[(x) >> 1])

static inline qd_voxel qd_neighbour_of(const qd_lattice *lattice, qd_voxel at, int n)
{
    return lattice->neighbours == 6 && n >= 4
               ? (qd_voxel){at.x, at.y, at.z + qd_step_x[n]}
               : (qd_voxel){at.x + qd_step_x[n], at.y + qd_step_y[n], at.z};
}

/* Void beyond the border. */
static inline int qd_neighbour_label(const qd_lattice *lattice, qd_voxel at, int n)
{
    const qd_voxel other = qd_neighbour_of(lattice, at, n);
    return qd_is_inside(lattice->extent, other) ? *qd_voxel_label(lattice, other) : QD_VOID;
}

#endif
