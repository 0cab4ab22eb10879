/* HEIC and AVIF, made by libheif's own encoder. */
#include <math.h>

#include "media/pictures/metadata.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"

static double mean_difference(const qd_image *a, const qd_image *b)
{
    double sum = 0;
    assert_true(a->width == b->width && a->height == b->height && a->channels == b->channels);
    for (int y = 0; y < a->height; y++)
        for (int i = 0; i < a->width * a->channels; i++)
            sum += fabs(qd_image_get(a, i / a->channels, y, i % a->channels) -
                        qd_image_get(b, i / a->channels, y, i % a->channels));
    return sum / (a->width * a->height * a->channels);
}

static void need_encoder(void)
{
    if (!QUADRILLE_HEIF || shell("command -v heif-enc").status != 0)
        skip_program("libheif or heif-enc is missing");
}

TEST(both_formats_are_read_with_their_alpha_and_depth)
{
    need_encoder();
    save_crop(ASSET("coffee.png"), 96, 64, "photo.png");
    qd_image photo = load_image("photo.png");
    for (int i = 0; i < 5; i++) { /* heif-enc 1.15 aborts on a deep AVIF */
        qd_image given = convert_image(&photo, i % 3 == 1 ? 4 : 3, i % 3 == 2 ? QD_U16 : QD_U8);
        for (int x = 0; given.channels == 4 && x < 96 * 32; x++)
            qd_image_set(&given, x % 96, x / 96, 3, 0);
        assert_ok(qd_image_save(context, "a.png", &given));
        assert_int_equal(
            shell(i < 3 ? "heif-enc -q 95 a.png -o a" : "heif-enc -A -q 95 a.png -o a").status, 0);
        qd_image loaded = load_image("a");
        assert_int_equal(loaded.sample, given.sample);
        assert_near(mean_difference(&loaded, &given), 0, 3);
        qd_image_free(&loaded);
        qd_image_free(&given);
    }
    qd_image_free(&photo);
    assert_refusal(shell("head -c 600 a >b; quadrille edges b -o e.png"), 1, "damaged");
}

TEST(its_exif_comes_along)
{
    need_encoder();
    save_crop(ASSET("coffee.png"), 96, 64, "a.jpg");
    add_orientation("a.jpg", 1);
    assert_int_equal(shell("heif-enc a.jpg -o a.heic").status, 0);
    qd_image image;
    qd_metadata *metadata;
    assert_ok(qd_image_load_with(context, "a.heic", NULL, &image, &metadata));
    assert_memory_equal(metadata->exif.data, "Exif\0\0MM", 8);
    qd_metadata_destroy(metadata);
    qd_image_free(&image);
}

TEST(premultiplied_colours_are_divided_by_their_alpha)
{
    need_encoder();
    qd_image image;
    assert_ok(qd_image_create(context, 64, 64, 4, QD_U8, &image));
    for (int i = 0; i < 64 * 64 * 4; i++)
        ((uint8_t *)image.data)[i] = i % 4 == 3 ? 128 : 100;
    assert_ok(qd_image_save(context, "a.png", &image));
    qd_image_free(&image);
    assert_int_equal(shell("heif-enc -q 95 --premultiplied-alpha a.png -o a.heic").status, 0);
    image = load_image("a.heic");
    assert_near(qd_image_get(&image, 9, 9, 0), 199, 4);
    qd_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_formats_are_read_with_their_alpha_and_depth),
        cmocka_unit_test(its_exif_comes_along),
        cmocka_unit_test(premultiplied_colours_are_divided_by_their_alpha),
    };
    return RUN_TESTS(tests);
}
