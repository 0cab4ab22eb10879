/* The command, with strokes as people save them. */
#include "cutout/scene.h"
#include "support/program.h"

#define CUT(...) quadrille("cutout", "discs.png", "--mask", "mask.png", __VA_ARGS__)

static void save(const char *path, qd_image image)
{
    assert_ok(qd_image_save(context, path, &image));
    qd_image_free(&image);
}

static void assert_mask(outcome result, int discs, const char *notice)
{
    assert_int_equal(result.status, 0);
    if (notice)
        assert_contains(result.err, notice);
    else
        assert_string_equal(result.err, "");
    qd_image mask = load_image("mask.png");
    assert_in_range(wrong_pixels(&mask, discs), 0, 4);
    qd_image_free(&mask);
}

static qd_image with_strokes(qd_image ground, const int *green, const int *red)
{
    paint(&ground, (qd_box){22, 36, 20, 6}, green);
    paint(&ground, (qd_box){80, 36, 16, 6}, red);
    return ground;
}

static qd_image layer(void)
{
    return blank_image(WIDTH, HEIGHT, 4, QD_U8);
}

TEST(strokes_count_however_they_were_saved)
{
    save("discs.png", two_discs(1));
    qd_image white = blank_image(WIDTH, HEIGHT, 3, QD_U8);
    paint(&white, (qd_box){0, 0, WIDTH, HEIGHT}, (int[]){255, 255, 255, 255});
    save("layer.png", with_strokes(layer(), GREEN, RED));
    save("faint.png", with_strokes(layer(), (int[]){0, 128, 0, 100}, (int[]){200, 40, 40, 100}));
    save("copy.png",
         with_strokes(two_discs(1), (int[]){34, 177, 76, 255}, (int[]){237, 28, 36, 255}));
    save("copy.jpg", with_strokes(two_discs(1), GREEN, RED));
    save("black.png", with_strokes(blank_image(WIDTH, HEIGHT, 3, QD_U16), GREEN, RED));
    save("white.jpg", with_strokes(white, GREEN, RED));
    const char *files[] = {"layer.png", "faint.png", "copy.png",
                           "copy.jpg",  "black.png", "white.jpg"};
    for (int i = 0; i < QD_COUNT(files); i++)
        assert_mask(CUT("--strokes", files[i], "--quiet"), LEFT, NULL);
}

TEST(saved_strokes_hold_the_box)
{
    save("discs.png", two_discs(1));
    assert_mask(CUT("--box", "64.4,-5,200,75", "--save-strokes", "box.png", "--quiet"), RIGHT,
                NULL);
    assert_mask(CUT("--strokes", "box.png", "--quiet"), RIGHT, NULL);
    assert_mask(CUT("--strokes", "box.png", "--box", "6,14,52,52", "--quiet"), LEFT, NULL);
}

static qd_image with_box(qd_image ground)
{
    const qd_box sides[] = {
        {64, 12, 50, 4}, {64, 64, 50, 4}, {64, 12, 4, 56}, {110, 12, 4, 56}, {50, 3, 2, 2}};
    for (int i = 0; i < QD_COUNT(sides); i++) /* the last is a slip of the brush */
        paint(&ground, sides[i], (int[]){255, 255, 0, 255});
    return ground;
}

TEST(a_yellow_box_counts_on_a_layer_and_on_a_jpeg_copy_and_adds_no_strokes)
{
    qd_image photo = two_discs(1);
    paint(&photo, (qd_box){0, 0, WIDTH, 19}, (int[]){20, 110, 30, 255});
    assert_ok(qd_image_save(context, "discs.png", &photo));
    save("copy.jpg", with_box(photo));
    save("layer.png", with_box(layer()));
    assert_mask(CUT("--strokes", "layer.png", "--quiet"), RIGHT, NULL);
    assert_mask(CUT("--strokes", "copy.jpg", "--quiet"), RIGHT, NULL);
}

TEST(a_copy_is_known_by_most_of_its_pixels)
{
    qd_image graphic = blank_image(WIDTH, HEIGHT, 4, QD_U8);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        paint(&graphic, (qd_box){i % WIDTH, i / WIDTH, 1, 1},
              (const int *[]){(int[]){0, 0, 0, 255}, RED, BLUE}[disc_at(i % WIDTH, i / WIDTH, 1)]);
    assert_ok(qd_image_save(context, "discs.png", &graphic));
    paint(&graphic, (qd_box){22, 36, 20, 6}, GREEN);
    paint(&graphic, (qd_box){0, 0, 2, 2}, (int[]){255, 255, 255, 255});
    paint(&graphic, (qd_box){4, 0, 2, 2}, (int[]){0, 0, 0, 100});
    save("copy.png", graphic);
    assert_mask(CUT("--strokes", "copy.png", "--quiet"), LEFT, NULL);
}

TEST(a_cutout_serves_as_a_prior_and_is_cropped_with_the_photo)
{
    save("discs.png", two_discs(1));
    assert_success(CUT("--box", "64,14,50,52", "-o", "right.png"));
    assert_mask(CUT("--prior", "right.png"), RIGHT, "its transparency is the map");
    assert_success(CUT("--prior", "right.png", "--crop", "0,0,60,80"));
    qd_image mask = load_image("mask.png");
    assert_int_equal(label_at(&mask, 44, 40), 0);
    qd_image_free(&mask);
}

TEST(a_batch_cuts_each_picture)
{
    save("discs.png", two_discs(1));
    assert_success(CUT("--box", "64,14,50,52"));
    assert_success(
        quadrille("batch", "cutout", "discs.png", "--box", "64,14,50,52", "--mask", "masks"));
    assert_true(same_files("mask.png", "masks/discs.png"));
}

TEST(the_box_is_in_the_files_pixels_under_a_crop)
{
    save("discs.png", two_discs(1));
    assert_success(CUT("--box", "64,14,50,52", "--crop", "60,0,60,80"));
    qd_image mask = load_image("mask.png");
    assert_int_equal(label_at(&mask, 28, 40), 255);
    assert_int_equal(label_at(&mask, 5, 40), 0);
    qd_image_free(&mask);
}

TEST(hints_that_cannot_be_used_get_a_line)
{
    save("discs.png", two_discs(1));
    save("small.png", blank_image(60, 40, 4, QD_U8));
    save("empty.png", layer());
    save("white.png",
         with_strokes(layer(), (int[]){255, 255, 255, 255}, (int[]){255, 255, 0, 255}));
    save("mixed.png", with_strokes(layer(), GREEN, (int[]){255, 0, 255, 255}));
    save("none.png", blank_image(30, 20, 1, QD_U8));
    assert_refusal(CUT("--box", "120,0,9,9"), 1, "outside the photo, which is 120x80");
    assert_refusal(CUT("--box", "1,2,3"), 2, "X,Y,WIDTH,HEIGHT");
    assert_refusal(CUT("--box", "1,2,0,4"), 2, "X,Y,WIDTH,HEIGHT");
    assert_refusal(CUT("--strokes", "small.png"), 1, "60x40");
    assert_refusal(CUT("--strokes", "white.png"), 1, "must be green");
    assert_refusal(CUT("-o", "object.jpg"), 2, "no transparency");
    assert_mask(CUT("--strokes", "empty.png"), LEFT | RIGHT, "no strokes were found");
    assert_mask(CUT("--strokes", "mixed.png"), LEFT, "96 painted pixels");
    save("faint.png", with_strokes(layer(), (int[]){0, 255, 0, 40}, RED));
    save("blot.png", with_strokes(layer(), GREEN, (int[]){255, 255, 0, 255}));
    assert_mask(CUT("--strokes", "faint.png"), LEFT, "green paint that is under a quarter opaque");
    assert_mask(CUT("--strokes", "blot.png"), LEFT, "no whole rectangle");
    assert_refusal(CUT("--box", "0,0,9,9", "--crop", "60,0,60,80"), 1, "outside --crop");
    assert_mask(CUT("--prior", "none.png"), 0, "no object was found");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strokes_count_however_they_were_saved),
        cmocka_unit_test(saved_strokes_hold_the_box),
        cmocka_unit_test(a_yellow_box_counts_on_a_layer_and_on_a_jpeg_copy_and_adds_no_strokes),
        cmocka_unit_test(a_copy_is_known_by_most_of_its_pixels),
        cmocka_unit_test(a_cutout_serves_as_a_prior_and_is_cropped_with_the_photo),
        cmocka_unit_test(a_batch_cuts_each_picture),
        cmocka_unit_test(the_box_is_in_the_files_pixels_under_a_crop),
        cmocka_unit_test(hints_that_cannot_be_used_get_a_line),
    };
    return RUN_TESTS(tests);
}
