#include "solvers/cut/level.h"

#include <math.h>

#include "solvers/potts/contrast.h"
#include "solvers/potts/paint.h"
#include "solvers/potts/potts.h"

static const float DOUBT =
    0.75F; /* with none, a large region takes five times the iterations to flip */

static bool open_lattice(qd_cut_level *self, double beta)
{
    qd_lattice *lattice = &self->lattice;
    qd_guide guide = {0};
    bool has_memory = qd_lattice_start_visible(lattice, &self->colours) &&
                      qd_lattice_open(lattice, NULL) &&
                      qd_guide_open(&guide, lattice, &self->colours);
    guide.steepness = 2; /* the faint edges of a shaded object count too */
    has_memory = has_memory && qd_lattice_set_contrast(lattice, &guide);
    qd_guide_free(&guide, lattice);
    return has_memory && qd_planes_reserve(lattice, &lattice->costs, 2, sizeof(float)) &&
           qd_convex_open(&self->convex, lattice, (qd_convex_params){0}, beta);
}

bool qd_level_open(qd_cut_level *self, qd_gl *gl, const qd_frame *photo, qd_cell_grid cells,
                   double beta)
{
    enum { MOST_SAMPLES = 6 };
    *self = (qd_cut_level){cells, .lattice = qd_lattice_of(gl, cells.columns, cells.rows, 2, 8),
                           .mask = calloc((size_t)qd_grid_cells(&cells), 1)};
    if (!self->mask ||
        !qd_frame_reserve(&self->colours, gl, (qd_image){cells.columns, cells.rows, 4, QD_F32}) ||
        !qd_frame_reserve(&self->marks, NULL, (qd_image){cells.columns, cells.rows, 1, QD_U8}))
        return false;
    self->colours.levels = (qd_levels){-128, 128};
    const int samples = qd_min((int)ceilf(qd_cell_side(&cells)), MOST_SAMPLES);
    return qd_cut_steps_of(gl)->shrink(photo, samples, self) && open_lattice(self, beta);
}

void qd_level_free(qd_cut_level *self)
{
    qd_convex_free(&self->convex);
    qd_lattice_free(&self->lattice);
    qd_frame_clear(&self->colours);
    qd_frame_clear(&self->marks);
    free(self->mask);
    *self = (qd_cut_level){0};
}

void qd_level_mark(qd_cut_level *self, qd_box box, const qd_image *strokes)
{
    qd_gl *gl = self->lattice.gl;
    qd_mark_cells(&self->cells, box, strokes, self->marks.image.data);
    if (self->marks.texture)
        qd_gl_upload_image(gl, self->marks.texture, &self->marks.image, NULL);
    else if (gl)
        qd_frame_upload(&self->marks, gl, NULL);
}

bool qd_level_start(qd_cut_level *self, const float *bias, const qd_cell_grid *bias_cells)
{
    static const qd_colour_mixture unused[2];
    if (!qd_cut_steps_of(self->lattice.gl)
             ->set_costs(self, &(qd_cut_costs){unused, 0, 1, bias, bias_cells}))
        return false;
    qd_lattice_take_cheapest(&self->lattice);
    qd_convex_zero_duals(&self->convex);
    return true;
}

bool qd_level_solve(qd_cut_level *self, qd_cut_costs costs, int iterations)
{
    qd_lattice *lattice = &self->lattice;
    costs.mark_cost = 10 * (float)self->convex.beta; /* more than all of a cell's edges */
    if (!qd_cut_steps_of(lattice->gl)->set_costs(self, &costs))
        return false;
    qd_convex_relax(&self->convex, DOUBT, iterations);
    if (!qd_lattice_fetch_labels(lattice))
        return false;
    for (int y = 0; y < lattice->height; y++) {
        const qd_voxel_row labels = qd_row_of_voxels(lattice, &lattice->labels, y, 0);
        for (int x = 0; x < lattice->width; x++)
            self->mask[y * lattice->width + x] = QD_IN_ROW(uint8_t, labels, x) == 1;
    }
    return true;
}
