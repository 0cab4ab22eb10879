/* Disparity of a rectified pair, as the labelling d of low energy
 *
 *     E(d) = sum over pixels p of C(p, d_p) + sum over neighbours p, q of V(d_p, d_q).
 *
 * C compares census transforms, gradients and chroma, so a change of lighting hardly moves it. V is
 * the prior of Hirschmüller's semi-global matching: a small penalty for a step of one disparity,
 * and a larger one, lowered across edges, for any more.
 *
 * Min-sum messages go both ways along each row. The beliefs that they give are the costs for the
 * same along each column, so a pixel hears from a whole area, as in Bleyer and Gelautz's trees.
 *
 * A pyramid makes the work independent of the range, and parallel enough for shaders:
 *   - A block of pixels has 32 candidates, in two windows round the coarser level's disparities:
 *     one for each side of a depth edge.
 *   - A path serves 32 pixels and starts 8 before them. The coarser level's disparity there stands
 *     for the rest of the line.
 *
 * Each level matches both views, and checks each against the other. The costs saturate within a
 * pixel of a sharp match, which pulls fractions toward whole numbers. So a Gauss-Newton step on
 * the gradients comes last. */
#include "methods/stereo/stereo.h"

#include <math.h>
#include <stdlib.h>

#include "methods/stereo/steps.h"

/* The coarser levels carry plain surfaces, so a short range has them too, down to this side. */
enum { LEAST_HALVINGS = 2, LEAST_SIDE = 16 };

static const qd_stereo_steps *steps_on(const qd_gl *gl)
{
    return gl ? &qd_stereo_gl_steps : &qd_stereo_cpu_steps;
}

static void release(qd_gl *gl, qd_stereo_buffer *buffer)
{
    free(buffer->data);
    if (gl)
        qd_gl_release(gl, buffer->texture);
    *buffer = (qd_stereo_buffer){0};
}

bool qd_stereo_load(qd_stereo_pair *self, qd_gl *gl, const qd_frame *left, const qd_frame *right)
{
    *self = (qd_stereo_pair){gl, {{left->image.width, left->image.height}}, 1};
    qd_frame views[] = {qd_frame_view(left), qd_frame_view(right)};
    if (left->image.sample == right->image.sample)
        views[QD_LEFT].levels = views[QD_RIGHT].levels =
            qd_levels_join(left->levels, right->levels);
    const bool as_grey = left->image.channels < 3 || right->image.channels < 3;
    return steps_on(gl)->load(gl, &views[QD_LEFT], as_grey, self->levels, QD_LEFT) &&
           steps_on(gl)->load(gl, &views[QD_RIGHT], as_grey, self->levels, QD_RIGHT);
}

static bool build_pyramid(qd_stereo_pair *self, int top)
{
    while (self->level_count <= top) {
        qd_stereo_level *coarse = &self->levels[self->level_count++];
        const qd_stereo_level *fine = coarse - 1;
        *coarse = (qd_stereo_level){qd_divide_up(fine->width, 2), qd_divide_up(fine->height, 2)};
        for (int view = 0; view < QD_VIEWS; view++)
            if (!steps_on(self->gl)->halve(self->gl, fine, coarse, view))
                return false;
    }
    return true;
}

static qd_disparity_range range_at(qd_disparity_range range, int level)
{
    const double scale = 1 << level;
    return (qd_disparity_range){(int)floor(range.first / scale), (int)ceil(range.last / scale)};
}

/* At the top, every disparity is a candidate. */
static int top_level(const qd_stereo_level *full, qd_disparity_range range, int finest)
{
    int top = finest;
    while (top < finest + LEAST_HALVINGS &&
           qd_min(full->width, full->height) >> (top + 1) >= LEAST_SIDE)
        top++;
    while (range_at(range, top).last - range_at(range, top).first >= QD_STEREO_CANDIDATES)
        top++;
    return top;
}

static bool reserve(const qd_matching *self, qd_frame *frame, qd_sample sample)
{
    return qd_frame_reserve(frame, self->gl, (qd_image){self->width, self->height, 1, sample});
}

static bool minimise(qd_matching *self, int view)
{
    const qd_stereo_steps *steps = steps_on(self->gl);
    return reserve(self, &self->chosen[view], QD_F32) && steps->place_windows(self, view) &&
           steps->sweep_rows(self, view) && steps->sweep_columns(self, view);
}

/* The median moves depth edges onto the picture's, and the mean evens out the fractions. */
static bool clean_up(const qd_matching *self, int view, qd_disparity_map *map)
{
    const qd_stereo_steps *steps = steps_on(self->gl);
    qd_frame *disparity = &map->disparity;
    qd_frame spare = {0};
    const bool is_done = reserve(self, disparity, QD_F32) && reserve(self, &map->failed, QD_U8) &&
                         reserve(self, &spare, QD_F32) && steps->check(self, view, map) &&
                         steps->median(self, view, QD_ALONG_ROWS, disparity, &spare) &&
                         steps->median(self, view, QD_ALONG_COLUMNS, &spare, disparity) &&
                         steps->mean(QD_ALONG_ROWS, disparity, &spare) &&
                         steps->mean(QD_ALONG_COLUMNS, &spare, disparity);
    qd_frame_clear(&spare);
    return is_done;
}

/* Replaces the coarser level's maps by this one's. The finest level has only the left one. */
static bool match_level(qd_matching *self, bool is_finest, qd_disparity_map maps[QD_VIEWS])
{
    bool is_done = true;
    for (int view = 0; view < QD_VIEWS; view++) {
        qd_frame_swap(&self->coarse[view], &maps[view].disparity);
        is_done = is_done && steps_on(self->gl)->describe(self, view);
    }
    is_done = is_done && minimise(self, QD_LEFT) && minimise(self, QD_RIGHT);
    release(self->gl, &self->windows);
    release(self->gl, &self->beliefs);
    is_done = is_done && clean_up(self, QD_LEFT, &maps[QD_LEFT]) &&
              (is_finest ? steps_on(self->gl)->refine(self, &maps[QD_LEFT])
                         : clean_up(self, QD_RIGHT, &maps[QD_RIGHT]));
    for (int view = 0; view < QD_VIEWS; view++) {
        release(self->gl, &self->features[view]);
        qd_frame_clear(&self->coarse[view]);
        qd_frame_clear(&self->chosen[view]);
    }
    return is_done;
}

bool qd_stereo_solve(qd_stereo_pair *self, const qd_stereo_params *params, qd_disparity_range range,
                     int halvings, qd_disparity_map *map)
{
    const int top = top_level(self->levels, range, halvings);
    qd_disparity_map maps[QD_VIEWS] = {0};
    bool is_done = build_pyramid(self, top);
    for (int index = top; is_done && index >= halvings; index--) {
        const qd_stereo_level *level = &self->levels[index];
        const qd_disparity_range own = range_at(range, index);
        qd_matching matching = {self->gl,
                                params,
                                level,
                                level->width,
                                level->height,
                                own.first,
                                own.last - own.first + 1};
        is_done = match_level(&matching, index == halvings, maps);
    }
    *map = maps[QD_LEFT];
    qd_disparity_map_free(&maps[QD_RIGHT]);
    return is_done;
}

void qd_stereo_free(qd_stereo_pair *self)
{
    for (int index = 0; index < self->level_count; index++)
        for (int view = 0; view < QD_VIEWS; view++)
            release(self->gl, &self->levels[index].pictures[view]);
    self->level_count = 0;
}

void qd_disparity_map_free(qd_disparity_map *map)
{
    qd_frame_clear(&map->disparity);
    qd_frame_clear(&map->failed);
}
