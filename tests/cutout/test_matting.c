/* Soft edges, on composites whose alpha and colours are known. */
#include "cutout/scene.h"
#include "solvers/matting/matting.h"

static const double OBJECT[] = {210, 160, 60};

/* Solid on the left, with slanted strands that fade toward the right. */
static double true_alpha(int x, int y)
{
    const double strand = qd_clamp(1.6 * sin(0.9 * y + 0.25 * x) - 0.3, 0, 1);
    return fmax(qd_clamp((42 - x) / 3.0, 0, 1), strand * qd_clamp((70 - x) / 20.0, 0, 1));
}

static qd_image composite(int width, int height)
{
    qd_image image = blank_image(width, height, 3, QD_U8);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double ground[] = {30 + 0.5 * x, 90 + 40 * sin(0.1 * y), 200};
            const double alpha = true_alpha(x, y);
            for (int c = 0; c < 3; c++)
                qd_image_set(&image, x, y, c, alpha * OBJECT[c] + (1 - alpha) * ground[c]);
        }
    }
    return image;
}

TEST(strands_under_an_unsure_stroke_get_their_alpha_and_lose_the_background)
{
    qd_image image = composite(WIDTH, HEIGHT);
    qd_image strokes = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    paint(&strokes, (qd_box){10, 5, 3, 70}, GREEN);
    paint(&strokes, (qd_box){36, 0, 38, HEIGHT}, BLUE);
    paint(&strokes, (qd_box){100, 5, 3, 70}, RED);
    const qd_cutout_params params = hinted(NULL, &strokes);
    qd_image object;
    assert_ok(qd_cutout(context, &image, &params, NULL, NULL, &object, NULL));
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double alpha = qd_opacity(&object, x, y);
            assert_near(alpha, true_alpha(x, y), 0.04);
            for (int c = 0; c < 3; c++) /* what would show as a fringe */
                assert_near(alpha * qd_image_get(&object, x, y, c), alpha * OBJECT[c], 5);
        }
    }
    qd_image_free(&object);
    qd_image_free(&strokes);
    qd_image_free(&image);
}

TEST(a_blurred_edge_is_soft_within_the_band_and_hard_with_none)
{
    qd_image image = blank_image(WIDTH, HEIGHT, 1, QD_U8);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        qd_image_set(&image, i % WIDTH, i / WIDTH, 0,
                     40 + 160 * qd_clamp((62.5 - i % WIDTH) / 4, 0, 1));
    qd_image strokes = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    paint(&strokes, (qd_box){10, 5, 3, 70}, GREEN);
    paint(&strokes, (qd_box){100, 5, 3, 70}, RED);
    qd_cutout_params params = hinted(NULL, &strokes);
    for (params.soft_edge = 0; params.soft_edge <= 6; params.soft_edge += 6) {
        qd_image object;
        assert_ok(qd_cutout(context, &image, &params, NULL, NULL, &object, NULL));
        for (int x = 0; x < WIDTH; x++) {
            const double alpha = qd_opacity(&object, x, 40);
            assert_near(alpha, params.soft_edge ? qd_clamp((62.5 - x) / 4, 0, 1) : round(alpha),
                        0.02);
        }
        qd_image_free(&object);
    }
    qd_image_free(&strokes);
    qd_image_free(&image);
}

static qd_matte solved(const qd_image *image, int strip_pixels)
{
    qd_matte matte = {blank_image(image->width, image->height, 1, QD_U8)};
    paint(&matte.trimap, (qd_box){0, 0, 74, image->height}, (int[4]){QD_UNKNOWN_OUT});
    paint(&matte.trimap, (qd_box){0, 0, 36, image->height}, (int[4]){QD_KNOWN_IN});
    qd_gl *gl = context->gl;
    qd_frame photo = qd_frame_of(image);
    if (gl) {
        qd_gl_enter(gl);
        qd_frame_upload(&photo, gl, NULL);
    }
    assert_true(qd_matte_solve(&matte, gl, &photo, strip_pixels));
    qd_frame_clear(&photo);
    if (gl)
        qd_gl_leave(gl);
    return matte;
}

TEST(strips_leave_no_seams)
{
    qd_image image = composite(80, 200);
    qd_matte mattes[] = {solved(&image, QD_STRIP_PIXELS), solved(&image, 2500)};
    assert_int_equal(mattes[1].count, 38 * 200);
    for (size_t i = 0; i < mattes[0].count; i++) {
        assert_int_equal(mattes[0].soft[i].y, mattes[1].soft[i].y);
        assert_near(mattes[0].soft[i].colour[3], mattes[1].soft[i].colour[3], 1e-3);
    }
    qd_matte_free(&mattes[0]);
    qd_matte_free(&mattes[1]);
    qd_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strands_under_an_unsure_stroke_get_their_alpha_and_lose_the_background),
        cmocka_unit_test(a_blurred_edge_is_soft_within_the_band_and_hard_with_none),
        cmocka_unit_test(strips_leave_no_seams),
    };
    return RUN_TESTS(tests);
}
