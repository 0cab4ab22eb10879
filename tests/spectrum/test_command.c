/* quadrille spectrum: its files. */
#include <stdlib.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

/* The command's file has that header, and is the one that a program saves. */
static void check_complex_file(const char *photo, const char *header)
{
    save_crop(photo, 23, 10, "in.png");
    assert_success(quadrille("spectrum", "in.png", "-o", "f.npy", "--device", "cpu"));
    qd_image image = load_image("in.png");
    qd_array transform;
    size_t size;
    assert_ok(qd_spectrum(context, &image, &transform, NULL));
    char *bytes = read_file("f.npy", &size);
    assert_contains(bytes + 10, header);
    assert_int_equal(size, 128 + 23 * 10 * 8 * image.channels);
    assert_memory_equal(bytes + 128, transform.data, size - 128);
    qd_save_params params;
    qd_save_defaults(&params, sizeof params);
    params.port = qd_method_output(qd_method_find("spectrum"), 0);
    assert_ok(qd_array_save(context, "saved.npy", &transform, &params));
    assert_true(same_files("f.npy", "saved.npy"));
    transform.dimensions = 2;
    assert_fails(qd_array_save(context, "odd.npy", &transform, &params), QD_ERROR_ARGUMENT,
                 "pairs");
    free(bytes);
    qd_array_free(&transform);
    qd_image_free(&image);
}

TEST(an_npy_holds_complex_numbers)
{
    check_complex_file(ASSET("camera.png"), "'<c8', 'fortran_order': False, 'shape': (10, 23)}");
    check_complex_file(ASSET("coffee.png"), "'<c8', 'fortran_order': False, 'shape': (10, 23, 3)}");
}

TEST(a_pictures_name_gets_the_magnitude)
{
    save_crop(ASSET("coffee.png"), 23, 10, "in.png");
    assert_success(quadrille("spectrum", "in.png", "-o", "m.png", "--device", "cpu"));
    qd_image shown = load_image("m.png");
    assert_true(shown.width == 23 && shown.height == 10 && shown.channels == 1);
    assert_int_equal(label_at(&shown, 11, 5), 255);
    assert_refusal(quadrille("spectrum", "in.png", "-o", "m.csv"), 2, ".npy");
    qd_image_free(&shown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_npy_holds_complex_numbers),
        cmocka_unit_test(a_pictures_name_gets_the_magnitude),
    };
    return RUN_TESTS(tests);
}
