/* A cut's steps, against plain serial loops. */
#include <stdlib.h>

#include "cutout/scene.h"
#include "solvers/cut/level.h"
#include "solvers/cut/pieces.h"

enum { CELLS = WIDTH * HEIGHT };

typedef struct fixture {
    qd_image image;
    qd_frame photo;
    qd_cut_level level;
    float colours[CELLS][4];
    qd_colour_mixture mixtures[2];
} fixture;

static fixture *open_fixture(void)
{
    fixture *self = calloc(1, sizeof *self);
    qd_gl *gl = context->gl;
    self->image = two_discs(1);
    self->photo = qd_frame_of(&self->image);
    if (gl) {
        qd_gl_enter(gl);
        qd_frame_upload(&self->photo, gl, NULL);
    }
    assert_true(qd_level_open(&self->level, gl, &self->photo,
                              qd_cells_over((qd_box){0, 0, WIDTH, HEIGHT}, CELLS), 25));
    qd_frame_get(&self->level.colours, self->colours[0]);
    for (int side = 0; side < 2; side++) {
        float weights[CELLS];
        for (int i = 0; i < CELLS; i++)
            weights[i] = (float)((disc_at(i % WIDTH, i / WIDTH, 1) == 0) == side);
        self->mixtures[side] = qd_fit_colours(self->colours[0], weights, CELLS);
    }
    return self;
}

static void close_fixture(fixture *self)
{
    qd_level_free(&self->level);
    qd_frame_clear(&self->photo);
    if (context->gl) {
        assert_ok(qd_gl_status(context->gl));
        qd_gl_leave(context->gl);
    }
    qd_image_free(&self->image);
    free(self);
}

/* The colour, and the probability of the object, which on this picture is 0 or 1 but for the limit.
 */
static double smoothed(const fixture *self, int cell, int channel)
{
    double sum = 0;
    for (int v = -1; v <= 1; v++) {
        for (int u = -1; u <= 1; u++) {
            const int x = qd_min(qd_max(cell % WIDTH + u, 0), WIDTH - 1);
            const int y = qd_min(qd_max(cell / WIDTH + v, 0), HEIGHT - 1);
            const double posterior = 1 / (1 + exp(disc_at(x, y, 1) ? -8 : 8));
            sum += (u ? 0.3 : 0.4) * (v ? 0.3 : 0.4) *
                   (channel < 3 ? self->colours[y * WIDTH + x][channel] : posterior);
        }
    }
    return sum;
}

static double step_between(const fixture *self, const qd_geodesic_steps *terms, int one, int other)
{
    double changes[4];
    for (int c = 0; c < 4; c++)
        changes[c] = smoothed(self, one, c) - smoothed(self, other, c);
    return terms->length +
           fmax(hypot(hypot(changes[0], changes[1]), changes[2]) - terms->noise, 0) +
           terms->posterior * fabs(changes[3]);
}

/* Bellman and Ford's, until nothing changes. */
static void shorten(const fixture *self, const qd_geodesic_steps *terms, double *distances)
{
    static double steps[CELLS][2];
    for (int i = 0; i < CELLS; i++) {
        steps[i][0] = i % WIDTH ? step_between(self, terms, i, i - 1) : INFINITY;
        steps[i][1] = i >= WIDTH ? step_between(self, terms, i, i - WIDTH) : INFINITY;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int edge = 2; edge < 2 * CELLS; edge++) {
            double *ends[] = {&distances[edge / 2],
                              &distances[qd_max(edge / 2 - (edge % 2 ? WIDTH : 1), 0)]};
            const int far = *ends[1] > *ends[0];
            const double through = *ends[!far] + steps[edge / 2][edge % 2];
            changed |= through < *ends[far];
            *ends[far] = fmin(*ends[far], through);
        }
    }
}

TEST(geodesic_distances_are_the_shortest_paths)
{
    static qd_geodesics found[CELLS];
    static double expected[CELLS];
    fixture *self = open_fixture();
    qd_image strokes = blank_image(WIDTH, HEIGHT, 1, QD_U8);
    paint(&strokes, (qd_box){30, 40, 4, 2}, (int[4]){QD_STROKE_KEEP});
    paint(&strokes, (qd_box){60, 20, 1, 9}, (int[4]){QD_STROKE_REMOVE});
    qd_level_mark(&self->level, (qd_box){3, 0, 110, 70}, &strokes);
    const qd_geodesic_steps terms = {self->mixtures, 0.3F, 0.5F, 80, .cycles = 40};
    assert_true(qd_cut_steps_of(context->gl)->measure_distances(&self->level, &terms, found));
    for (int kind = 0; kind < 4; kind++) {
        for (int i = 0; i < CELLS; i++) {
            const int x = i % WIDTH;
            const int y = i / WIDTH;
            const bool is_seed[] = {label_at(&strokes, x, y) == 1, label_at(&strokes, x, y) == 2,
                                    x < 3 || x >= 113 || y >= 70,
                                    x % (WIDTH - 1) == 0 || y % (HEIGHT - 1) == 0};
            expected[i] = is_seed[kind] ? 0 : 1e9;
        }
        shorten(self, &terms, expected);
        for (int i = 0; i < CELLS; i++)
            assert_near(((float *)&found[i])[kind], expected[i], 0.02);
    }
    qd_image_free(&strokes);
    close_fixture(self);
}

TEST(a_mixture_finds_its_clusters)
{
    float colours[300][4] = {{0}};
    float weights[300];
    for (int i = 0; i < 300; i++) {
        colours[i][i % 3] = 50;
        colours[i][3] = 1;
        weights[i] = (float)(i % 3); /* so the first cluster does not count */
    }
    const qd_colour_mixture mixture = qd_fit_colours(colours[0], weights, 300);
    int used = 0;
    for (int k = 0; k < QD_COLOUR_COMPONENTS; k++) {
        const struct qd_colour_component *one = &mixture.components[k];
        if (one->constant == QD_MOST_COLOUR_COST)
            continue;
        used++;
        const int axis = one->mean[2] > 25 ? 2 : 1;
        assert_near(one->mean[axis], 50, 1e-3);
        assert_near(one->constant, log(8 * 3.0 / axis), 1e-2); /* each deviation is 2 */
        assert_near(one->whitening[5], M_SQRT1_2 / 2, 1e-5);
    }
    assert_int_equal(used, 2);
}

TEST(small_pieces_and_holes_go_unless_they_are_marked)
{
    const char *before = "#######..#."
                         "#.#.###...."
                         "#######.#.."
                         "######.#..#";
    const char *after = "#######..#."
                        "###.###...."
                        "#######.#.."
                        "######.#...";
    uint8_t mask[44];
    const uint8_t marks[44] = {[9] = QD_STROKE_KEEP, [14] = QD_STROKE_REMOVE};
    for (int i = 0; i < 44; i++)
        mask[i] = before[i] == '#';
    assert_true(
        qd_tidy_pieces(&(qd_cell_grid){{0}, 11, 4}, marks, (qd_piece_rule){0.2F, 0.1F}, mask));
    for (int i = 0; i < 44; i++)
        assert_int_equal(mask[i], after[i] == '#');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geodesic_distances_are_the_shortest_paths),
        cmocka_unit_test(a_mixture_finds_its_clusters),
        cmocka_unit_test(small_pieces_and_holes_go_unless_they_are_marked),
    };
    return RUN_TESTS(tests);
}
