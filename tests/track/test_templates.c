/* Capturing and fitting templates, on a plane that is given by a formula: the true pose and the
 * measures of fit are then known exactly. */
#include <math.h>

#include "methods/track/steps.h"
#include "support/check.h"
#include "track/places.h"

enum { SIDE = 64, REACH = 10, TILE = 2 * REACH + 3, LEVEL = 1, POINTS = 3 };

static double waves(double complex at)
{
    return 30 * sin(0.31 * creal(at) + 0.1 * cimag(at)) + 15 * cos(0.27 * cimag(at));
}

static double complex in_level(qd_pose pose)
{
    return complex_of((pose.x + 0.5) / 2 - 0.5, (pose.y + 0.5) / 2 - 0.5);
}

/* What was at z is now at turn * z + move, in another light. */
static qd_frame plane_of(double complex turn, double complex move, double gain)
{
    static float values[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            values[y][x] = (float)(gain * waves((complex_of(x, y) - move) / turn));
    qd_frame plane = {0};
    assert_true(qd_frame_zeros(&plane, context->gl, SIDE, SIDE, 1));
    qd_frame_set(&plane, (const float *)values);
    return plane;
}

/* The least eigenvalue of the window's mean product of gradients. */
static double texture_at(double complex middle)
{
    double weight = 0;
    double trace = 0;
    double complex skew = 0;
    for (int v = -REACH; v <= REACH; v++) {
        for (int u = -REACH; u <= REACH; u++) {
            const double complex at = middle + complex_of(u, v);
            const double complex g =
                complex_of(waves(at + 1) - waves(at - 1), waves(at + I) - waves(at - I)) / 2;
            const double window = exp(-2.0 * (u * u + v * v) / (REACH * REACH));
            weight += window;
            trace += window * creal(g * conj(g));
            skew += window * g * g;
        }
    }
    return (trace - cabs(skew)) / (2 * weight);
}

static void check_templates(const qd_frame *templates, const qd_pose *poses)
{
    static float tiles[TILE][POINTS][TILE];
    qd_frame_get(templates, (float *)tiles);
    for (int v = 0; v < TILE; v++) {
        for (int u = 0; u < TILE; u++) {
            const double complex offset = complex_of(u - REACH - 1, v - REACH - 1);
            assert_near(tiles[v][0][u], waves(in_level(poses[0]) + offset), 1e-3);
            const double complex near_border = in_level(poses[1]) + offset;
            assert_near(tiles[v][1][u], creal(near_border) < 4 ? 1e6 : waves(near_border), 0.6);
            assert_near(tiles[v][2][u], 0, 0);
        }
    }
}

static void check_fit(qd_fit fit, double complex place, double complex turn)
{
    assert_near(cabs(in_level(fit.pose) - place), 0, 0.03);
    assert_near(cabs(complex_of(fit.pose.a, fit.pose.b) - turn), 0, 0.008);
    assert_near(fit.correlation, 1, 1e-3);
}

TEST(a_template_finds_its_pose_in_another_light_even_at_the_border)
{
    qd_gl *gl = context->gl;
    if (gl)
        qd_gl_enter(gl);
    const double complex turn = 1.04 * cexp(0.06 * I);
    const double complex move = complex_of(1.7, -2.2);
    const qd_pose poses[POINTS] = {{60.5F, 64.5F, 1, 0}, {15.3F, 50.1F, 1, 0}, {70, 70, 0, 0}};
    qd_frame frames[5] = {plane_of(1, 0, 1), plane_of(turn, move, 0.6)};
    qd_frame *list = &frames[2];
    qd_frame *templates = &frames[3];
    qd_frame *fits = &frames[4];
    assert_true(qd_frame_zeros(list, gl, POINTS, 1, 4) &&
                qd_frame_zeros(templates, gl, POINTS * TILE, TILE, 1) &&
                qd_frame_zeros(fits, gl, 2 * POINTS, 1, 4));
    qd_frame_set(list, (const float *)poses);
    (gl ? qd_capture_gl : qd_capture_cpu)(&frames[0], LEVEL, REACH, list, templates);
    check_templates(templates, poses);
    qd_fit found[POINTS];
    (gl ? qd_align_gl : qd_align_cpu)(&frames[1], LEVEL, REACH, list, templates, fits);
    qd_frame_get(fits, (float *)found);
    for (int i = 0; i < 2; i++)
        check_fit(found[i], turn * in_level(poses[i]) + move, turn);
    assert_near(found[0].texture, texture_at(in_level(poses[0])), 0.01);
    assert_near(found[0].residual, 0.25, 0.25);
    assert_memory_equal(&found[2], &(qd_fit){poses[2]}, sizeof(qd_fit));
    for (int i = 0; i < QD_COUNT(frames); i++)
        qd_frame_clear(&frames[i]);
    if (gl)
        qd_gl_leave(gl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_template_finds_its_pose_in_another_light_even_at_the_border),
    };
    return RUN_TESTS(tests);
}
