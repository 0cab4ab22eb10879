/* `quadrille saliency` and `quadrille superpixels`. */
#include <stdlib.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

#define ON_DISC "disc.png", "--device", test_device()

static void save_disc(void)
{
    qd_image image = disc_scene(160, 120, &(qd_random){1});
    assert_ok(qd_image_save(context, "disc.png", &image));
    qd_image_free(&image);
}

TEST(the_cutout_and_the_mask_are_those_of_cutout)
{
    save_disc();
    assert_success(quadrille("saliency", ON_DISC, "--mask", "mask.png", "--cutout", "object.png"));
    assert_success(quadrille("cutout", ON_DISC, "--mask", "mask2.png", "-o", "object2.png"));
    assert_true(same_files("mask.png", "mask2.png"));
    assert_true(same_files("object.png", "object2.png"));
}

TEST(with_gaussians_the_cutout_is_nothing_outside_the_mask)
{
    save_disc();
    json_t *report = report_of(quadrille("saliency", ON_DISC, "--mask", "mask.png", "--cutout",
                                         "cutout.png", "--mask-method", "gaussians", "--trace",
                                         "trace.csv", "--seed", "3", "--json"));
    assert_int_equal(json_integer_value(json_object_get(report, "iterations")), 100);
    json_decref(report);
    qd_image images[] = {load_image("disc.png"), load_image("mask.png"), load_image("cutout.png")};
    for (int y = 0; y < 120; y++) {
        for (int x = 0; x < 160; x++) {
            const int inside = label_at(&images[1], x, y);
            assert_near(qd_image_get(&images[2], x, y, 3), inside, 0);
            assert_near(qd_image_get(&images[2], x, y, 1),
                        inside ? qd_image_get(&images[0], x, y, 1) : 0, 0);
        }
    }
    assert_int_equal(label_at(&images[1], 88, 54), 255);
    for (int i = 0; i < 3; i++)
        qd_image_free(&images[i]);
    char *trace = read_file("trace.csv", NULL);
    assert_contains(trace, "iteration,stage,energy\n1,primal-dual,-");
    free(trace);
    assert_refusal(quadrille("saliency", ON_DISC, "--cutout", "cutout.jpg"), 2, "no transparency");
}

TEST(labels_keep_sixteen_bits)
{
    save_disc();
    json_t *report = report_of(
        quadrille("superpixels", ON_DISC, "--superpixels", "1200", "--labels", "l.png", "--json"));
    qd_image labels = load_image("l.png");
    int last = 0;
    for (int i = 0; i < 160 * 120; i++)
        last = qd_max(last, ((uint16_t *)labels.data)[i]);
    assert_in_range(last, 1100, 1199);
    assert_int_equal(json_integer_value(json_object_get(report, "superpixels")), last + 1);
    qd_image_free(&labels);
    json_decref(report);
    assert_refusal(quadrille("superpixels", ON_DISC, "--labels", "l.bmp"), 2, "only 8 bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cutout_and_the_mask_are_those_of_cutout),
        cmocka_unit_test(with_gaussians_the_cutout_is_nothing_outside_the_mask),
        cmocka_unit_test(labels_keep_sixteen_bits),
    };
    return RUN_TESTS(tests);
}
