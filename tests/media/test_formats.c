/* Files as they arrive: turned, animated, cut, damaged, or too large. */
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/context.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#define BYTES(text) text, sizeof(text) - 1

TEST(webp_and_tga_keep_every_sample_at_any_size)
{
    for (int side = 1; side < 40; side += 3) {
        qd_image image = noise_image(side, side + 1, 3 + side % 2, QD_U8, &(qd_random){1});
        for (int i = 3; image.channels == 4 && i < 4 * side * (side + 1); i += 4)
            ((uint8_t *)image.data)[i] |= 1; /* WebP drops hidden colours */
        save_webp("a.webp", &image);
        save_tga("a.tga", &image);
        for (int i = 0; i < 2; i++) {
            qd_image loaded = load_image(i ? "a.webp" : "a.tga");
            assert_near(agreement(&image, &loaded), 1, 0);
            qd_image_free(&loaded);
        }
        qd_image_free(&image);
    }
}

TEST(all_eight_orientations_come_upright)
{
    /* The stored corners in reading order, as they are then seen. */
    static const char *const seen[] = {"0123", "1032", "3210", "2301",
                                       "0213", "2031", "3120", "1302"};
    qd_image stored = blank_image(48, 32, 1, QD_U8);
    for (int i = 0; i < 48 * 32; i++)
        ((uint8_t *)stored.data)[i] = (uint8_t)(60 * (i % 48 >= 24) + 120 * (i / 48 >= 16));
    for (int i = 0; i < 16; i++) {
        const char *path = i < 8 ? "a.jpg" : "a.png";
        assert_ok(qd_image_save(context, path, &stored));
        add_orientation(path, i % 8 + 1);
        qd_image image = load_image(path);
        assert_int_equal(image.width, i % 8 < 4 ? 48 : 32);
        for (int c = 0; c < 4; c++)
            assert_near(
                qd_image_get(&image, c % 2 * (image.width - 1), c / 2 * (image.height - 1), 0),
                60 * (seen[i % 8][c] - '0'), 3);
        qd_image_free(&image);
    }
    qd_image_free(&stored);
}

TEST(an_animation_gives_its_first_frame_and_a_notice)
{
    for (int frames = 1; frames <= 2; frames++) {
        char notice[256];
        qd_context *listener = listening_context(notice);
        save_gif("a.gif", frames);
        qd_image image;
        assert_int_equal(qd_image_load(listener, "a.gif", &image), QD_OK);
        assert_memory_equal(image.data, "\xff\0\0\xff", 4);
        assert_string_equal(notice, frames > 1 ? "a.gif: only the first frame is read" : "");
        qd_image_free(&image);
        qd_context_destroy(listener);
    }
}

static const char *const paths[] = {"a.webp", "a.tga", "a.gif", "a.png",
                                    "a.jpg",  "a.bmp", "a.ppm", "a.tif"};

static void save_each_format(void)
{
    qd_image image = noise_image(16, 12, 3, QD_U8, &(qd_random){1});
    save_webp(paths[0], &image);
    save_tga(paths[1], &image);
    save_gif(paths[2], 3);
    for (int i = 3; i < QD_COUNT(paths); i++)
        assert_ok(qd_image_save(context, paths[i], &image));
    add_orientation("a.jpg", 6);
    qd_image_free(&image);
}

TEST(a_file_cut_anywhere_is_refused)
{
    save_each_format();
    for (int i = 0; i < QD_COUNT(paths); i++) {
        size_t size;
        free(read_file(paths[i], &size));
        while (size-- > 0) {
            assert_int_equal(truncate(paths[i], (off_t)size), 0);
            qd_image loaded;
            assert_fails(qd_image_load(context, paths[i], &loaded), QD_ERROR_FORMAT, paths[i]);
            assert_null(loaded.data);
            if (size > 64)
                assert_contains(qd_context_error(context), "cut short");
        }
    }
}

TEST(a_damaged_file_gives_a_picture_or_an_error)
{
    save_each_format();
    qd_random random = {2};
    for (int turn = 0; turn < 1200; turn++) {
        size_t size;
        char *bytes = read_file(paths[turn % QD_COUNT(paths)], &size);
        ((uint8_t *)bytes)[qd_random_below(&random, (uint32_t)size)] ^=
            (uint8_t)(1 << qd_random_below(&random, 7));
        write_file("damaged", bytes, size);
        free(bytes);
        qd_image image;
        if (qd_image_load(context, "damaged", &image) == QD_OK)
            assert_ok(qd_check_image(context, &image, "image"));
        else
            assert_contains(qd_context_error(context), "damaged: ");
        qd_image_free(&image);
    }
}

/* None of these has any pixels, so the cause can only come from the header. */
TEST(the_header_tells_what_cannot_be_read)
{
    static const struct {
        const char *bytes;
        size_t size;
        const char *cause;
    } files[] = {
        {BYTES("\x89PNG\r\n\32\n\0\0\0\15IHDR\0\1\0\0\0\1\0\0\10\2\0\0\0"),
         "65536x65536 is beyond"},
        {BYTES("\xff\xd8\xff\xc0\0\13\10\x40\0\x40\0\1\1\x11\0\xff\xda\0\10"),
         "16384x16384 is beyond"},
        {BYTES("GIF89a\1\x80\1\0\0\0\0;"), "32769x1 is beyond"},
        {BYTES("RIFF\0\0\0\1WEBPVP8X\12\0\0\0\0\0\0\0\xff\x3f\0\xff\x3f\0"),
         "16384x16384 is beyond"},
        {BYTES("\x89PNG\r\n\32\n\0\0\0\15IHDR\0\0\0\1\0\0\0\1\10\2\0\0\0abcd"), "checksum"},
        {BYTES("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE CMYK\nENDHDR\nabcd"), "CMYK"},
        {BYTES("P2 11000 11000 9 x "), "cut short"},
        {BYTES("\0\0\0\30ftypheic\0\0\0\0"), "HEIC"},
        {BYTES("BM\0\0\0\0\0\0\0\0\0\0\0\0(\0\0\0\1\0\0\0\1\0\0\0\1\0\10\0\1\0\0\0"), "run-length"},
    };
    for (int i = 0; i < QD_COUNT(files); i++) {
        write_file("file", files[i].bytes, files[i].size);
        qd_image image;
        assert_int_not_equal(qd_image_load(context, "file", &image), QD_OK);
        assert_contains(qd_context_error(context), files[i].cause);
    }
}

TEST(pfm_is_read_from_the_bottom_up_and_its_scale_is_not_applied)
{
    write_file("little", BYTES("Pf\n1 2\n-0.003922\n\0\0\x20\x42\0\0\x80\x7f"));
    write_file("big", BYTES("Pf\r\n1 2\r\n255\r\n\x42\x20\0\0\x7f\x80\0\0"));
    for (int i = 0; i < 2; i++) {
        qd_image image = load_image(i ? "little" : "big");
        assert_true(image.sample == QD_F32 && image.channels == 1 && image.height == 2);
        assert_true(isinf(qd_stored_sample(&image, 0, 0, 0)));
        assert_near(qd_stored_sample(&image, 0, 1, 0), 40, 0);
        qd_image_free(&image);
    }
    qd_image image;
    write_file("short", BYTES("PF\n9000 9000\n-1\n\0\0\0\0"));
    assert_fails(qd_image_load(context, "short", &image), QD_ERROR_FORMAT, "cut short");
    write_file("damaged", BYTES("Pf\n1 1.5\n-1\n\0\0\0\0"));
    assert_fails(qd_image_load(context, "damaged", &image), QD_ERROR_FORMAT, "header is damaged");
}

TEST(pfm_is_written_as_middlebury_has_it)
{
    const qd_image grey = {1, 2, 1, QD_F32, sizeof(float), (float[]){NAN, 40}};
    assert_ok(qd_image_save(context, "a.pfm", &grey));
    write_file("expected", BYTES("Pf\n1 2\n-1\n\0\0\x20\x42\0\0\x80\x7f"));
    assert_true(same_files("a.pfm", "expected"));
    qd_image colour = noise_image(5, 3, 3, QD_U8, &(qd_random){1});
    assert_ok(qd_image_save(context, "a.pfm", &colour));
    qd_image loaded = load_image("a.pfm");
    assert_near(worst_difference(&colour, &loaded), 0, 1e-4);
    qd_image_free(&loaded);
    qd_image_free(&colour);
}

TEST(missing_pixels_are_not_made_up_first)
{
    write_file("a.tga", BYTES("\0\0\12\0\0\0\0\0\0\0\0\0\0\x2b\0\x2b\x20\0"));
    qd_image image;
    const clock_t start = clock();
    assert_fails(qd_image_load(context, "a.tga", &image), QD_ERROR_FORMAT, "cut short");
    assert_true(clock() - start < CLOCKS_PER_SEC / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(webp_and_tga_keep_every_sample_at_any_size),
        cmocka_unit_test(all_eight_orientations_come_upright),
        cmocka_unit_test(an_animation_gives_its_first_frame_and_a_notice),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_damaged_file_gives_a_picture_or_an_error),
        cmocka_unit_test(the_header_tells_what_cannot_be_read),
        cmocka_unit_test(pfm_is_read_from_the_bottom_up_and_its_scale_is_not_applied),
        cmocka_unit_test(pfm_is_written_as_middlebury_has_it),
        cmocka_unit_test(missing_pixels_are_not_made_up_first),
    };
    return RUN_TESTS(tests);
}
