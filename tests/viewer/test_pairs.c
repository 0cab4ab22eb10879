/* The viewer's modes that take two pictures. */
#include "stereo/pairs.h"
#include "support/program.h"

#define view(keys, ...) quadrille("view", __VA_ARGS__, "--size", "500x300", "--keys", keys)
#define STEREO "--mode", "stereo"

TEST(it_shows_and_saves_what_the_command_writes)
{
    save_pair(&(scene){96, 48, 2, 12});
    const outcome saved =
        view("up up ] s", "left.png", "right.png", STEREO, "--screenshot", "w.png");
    assert_string_equal(saved.out, "quadrille stereo left.png right.png --draw left-stereo.png "
                                   "--disparities 32 --jump-penalty 120\n");
    assert_command_writes_the_same(saved.out, "left-stereo.png");
    qd_image window = load_image("w.png");
    qd_image colours = load_image("left-stereo.png");
    for (int c = 0; c < 3; c++) /* the wall, left of the middle */
        assert_near(qd_image_get(&window, 60, 150, c), qd_image_get(&colours, 24, 24, c), 12);
    qd_image_free(&window);
    qd_image_free(&colours);
}

TEST(the_files_go_in_twos_and_a_dropped_one_completes_a_pair)
{
    const outcome saved =
        view("right drop:left.png v s right s", "left.png", "right.png", "right.png", STEREO);
    assert_string_equal(saved.out, "quadrille stereo right.png left.png -o right-stereo.png\n"
                                   "quadrille stereo left.png right.png -o left-stereo-2.png\n");
    assert_contains(saved.err, "seem swapped");
}

TEST(a_missing_or_unsuited_second_picture_is_told)
{
    assert_contains(view("s", "left.png", STEREO).err, "needs a second picture");
    assert_contains(view("q", "left.png", "absent.png", STEREO).err, "absent.png");
    const outcome unequal = view("q", "left.png", ASSET("camera.png"), STEREO);
    assert_contains(unequal.err, "their sizes must match");
    assert_int_equal(unequal.status, 1);
}

TEST(the_time_between_two_frames_is_stepped_through)
{
    const outcome saved = view("down s", "left.png", "right.png", "--mode", "interpolate");
    assert_contains(
        saved.out, "quadrille interpolate left.png right.png -o left-interpolate.png --at 0.375\n");
    assert_command_writes_the_same(saved.out, "left-interpolate.png");
}

TEST(m_reaches_it_last_and_only_with_two_pictures)
{
    assert_contains(view("m m", "left.png", "right.png", "--mode", "cutout", "--json").out,
                    "\"stereo\"");
    assert_contains(view("m", "left.png", "--mode", "cutout", "--json").out, "\"kmeans\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_shows_and_saves_what_the_command_writes),
        cmocka_unit_test(the_files_go_in_twos_and_a_dropped_one_completes_a_pair),
        cmocka_unit_test(a_missing_or_unsuited_second_picture_is_told),
        cmocka_unit_test(the_time_between_two_frames_is_stepped_through),
        cmocka_unit_test(m_reaches_it_last_and_only_with_two_pictures),
    };
    return RUN_TESTS(tests);
}
