/* quadrille search, and the descriptors that quadrille index saves for it. */
#include <stdlib.h>
#include <string.h>

#include "support/clips.h"
#include "support/scenes.h"

/* Written by the first release that had the format. It must never be renewed. */
#define SAMPLE SOURCE_DIR "/tests/retrieval/version-1.qdi"

static void make_photos(void)
{
    if (shell("test -d kept").status != 0) {
        assert_success(shell("mkdir -p kept/p"));
        save_crop(ASSET("coffee.png"), 200, 150, "kept/p/cup.png");
        save_crop(ASSET("rocket.jpg"), 120, 160, "kept/p/rocket.png");
        save_crop(ASSET("camera.png"), 150, 150, "kept/p/man.png");
        save_crop(ASSET("coffee.png"), 160, 120, "kept/crop.png");
        qd_image crop = load_image("kept/crop.png");
        qd_image grey = convert_image(&crop, 1, QD_U8);
        assert_ok(qd_image_save(context, "kept/q.png", &grey));
        qd_image_free(&grey);
        qd_image_free(&crop);
    }
    assert_success(shell("rm -rf p moved *.qdi; cp -r kept/* ."));
}

static void make_index(void)
{
    make_photos();
    assert_success(quadrille("index", "p", "--save-descriptors", "p.qdi"));
}

static void assert_counts(outcome result, int items, int described, int missing)
{
    json_t *report = report_of(result);
    assert_int_equal(json_integer_value(json_object_get(report, "items")), items);
    assert_int_equal(json_integer_value(json_object_get(report, "described")), described);
    assert_int_equal(json_integer_value(json_object_get(report, "missing")), missing);
    assert_int_equal(json_array_size(json_object_get(report, "results")), items);
    json_decref(report);
}

TEST(a_grey_crop_finds_its_original_by_structure)
{
    make_photos();
    assert_string_equal(shell("quadrille search q.png p --top 2 | cut -d, -f1,2").out,
                        "rank,name\n1,p/cup.png\n2,p/man.png\n");
    assert_contains(quadrille("search", "q.png", "p", "--no-structure").out, "1,p/man.png,");
    assert_string_equal(shell("quadrille search - p --top 1 <p/man.png").out,
                        "rank,name,distance\n1,p/man.png,0.0000\n");
    assert_success(shell("quadrille search q.png - <p/man.png"));
    assert_success(quadrille("search", "q.png", "p", "--sheet", "sheet.png"));
    qd_image sheet = load_image("sheet.png");
    assert_int_equal(sheet.width, 10 + 4 * 170);
    double redness = 0; /* across the first result, which alone is red */
    for (int x = 190; x < 330; x++)
        redness += (qd_image_get(&sheet, x, 114, 0) - qd_image_get(&sheet, x, 114, 2)) / 140;
    assert_true(redness > 30);
    qd_image_free(&sheet);
}

TEST(the_matrix_has_structure_only_if_asked)
{
    make_photos();
    assert_success(shell("quadrille index p -o a.txt && quadrille index p -o b.txt --structure && "
                         "quadrille index p -o c.txt --save-descriptors p.qdi"));
    assert_true(same_files("a.txt", "c.txt") && !same_files("a.txt", "b.txt"));
    assert_contains(shell("quadrille index q.png crop.png p/man.png --structure -o - | "
                          "awk 'NR == 1 { print $2 < $3 ? \"copy\" : \"stranger\" }'")
                        .out,
                    "copy");
}

TEST(saved_descriptors_give_the_same_without_reading_a_photo)
{
    make_index();
    const outcome direct = quadrille("search", "q.png", "p");
    const outcome colours = quadrille("search", "q.png", "p", "--no-structure");
    assert_success(
        shell("for f in p/*; do tr '\\000-\\377' x <$f >x; touch -r $f x; mv x $f; done"));
    const outcome saved = quadrille("search", "q.png", "p.qdi");
    assert_string_equal(saved.out, direct.out);
    assert_string_equal(saved.err, "");
    assert_string_equal(quadrille("search", "q.png", "p.qdi", "--no-structure").out, colours.out);
    assert_counts(quadrille("search", "q.png", "./p/", "p.qdi", "crop.png", "p.qdi", "--json"), 4,
                  1, 0);
}

TEST(descriptors_are_saved_again_while_their_folder_is_away)
{
    make_photos();
    assert_success(
        shell("mkdir moved && mv p moved && cd moved && "
              "quadrille index p --save-descriptors ../p.qdi && cd .. && mv moved away"));
    qd_index index;
    assert_ok(qd_index_load(context, "p.qdi", &index));
    assert_ok(qd_index_save(context, "again.qdi", &index));
    qd_index_free(&index);
    assert_success(shell("mv away moved"));
    assert_counts(quadrille("search", "q.png", "again.qdi", "--json"), 3, 0, 0);
}

TEST(changes_since_the_index_are_followed_and_said)
{
    make_index();
    assert_success(shell("cp q.png p/man.png; cp crop.png p/new.png; rm p/rocket.png"));
    const outcome result = quadrille("search", "q.png", "p.qdi");
    assert_string_equal(result.out, quadrille("search", "q.png", "p").out);
    assert_contains(result.err, "p.qdi is out of date: p/man.png and 1 more are new or changed");
    assert_contains(result.err, "p/rocket.png is gone");
    assert_counts(quadrille("search", "q.png", "p.qdi", "--json"), 3, 2, 1);
    assert_success(shell("touch -d 2001-01-01 p/cup.png"));
    assert_counts(quadrille("search", "q.png", "p.qdi", "--json"), 3, 3, 1);
    assert_success(shell("rm -r p"));
    assert_contains(quadrille("search", "q.png", "p.qdi").err, "searched as they were saved");
    assert_counts(quadrille("search", "q.png", "p.qdi", "--json"), 3, 0, 3);
}

TEST(the_photos_are_found_from_any_folder_and_after_a_move)
{
    make_index();
    const char *const lines[] = {
        "mkdir -p moved/a; cd moved/a; quadrille search ../../q.png ../../p.qdi",
        "mv p.qdi moved; cd moved; quadrille search ../q.png p.qdi",
        "quadrille index p --save-descriptors moved/a/i && mkdir moved/b && mv p moved/b && "
        "mv moved/a moved/b/a && mkdir moved/b/moved && mv moved/b/a moved/b/moved && "
        "quadrille search q.png moved/b/moved/a/i"};
    for (int i = 0; i < QD_COUNT(lines); i++) {
        const outcome result = shell(lines[i]);
        assert_string_equal(result.err, "");
        assert_contains(result.out, "\n1,/");
        assert_contains(result.out, i < 2 ? "/p/cup.png," : "/moved/b/p/cup.png,");
    }
}

TEST(odd_names_stay_text)
{
    make_photos();
    const char *const names[] = {"=1+1.png", "a,\"b\".png", "two\nlines.png", "\xff.png"};
    for (int i = 0; i < QD_COUNT(names); i++)
        assert_success(run_program((const char *[]){"/bin/cp", "q.png", names[i], NULL}));
    assert_success(
        quadrille("index", names[3], names[2], names[1], names[0], "--save-descriptors", "p.qdi"));
    assert_string_equal(quadrille("search", "q.png", "p.qdi").out,
                        "rank,name,distance\n1,./=1+1.png,0.0000\n2,\"a,\"\"b\"\".png\",0.0000\n"
                        "3,\"two\nlines.png\",0.0000\n4,\xff.png,0.0000\n");
    assert_contains(quadrille("search", "q.png", "p.qdi", "--json").out, "\"\\\\xff.png\"");
}

TEST(bad_files_and_flags_are_named)
{
    make_index();
    write_text("p/bad.png", "junk");
    const outcome result = quadrille("search", "q.png", "p");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "p/bad.png: ");
    assert_contains(result.out, "\n3,p/");
    assert_refusal(quadrille("search", "p/bad.png", "p"), 1, "p/bad.png: ");
    assert_refusal(quadrille("search", "p.qdi", "p"), 1, "only for `search`, after its query");
    assert_refusal(shell("mkdir moved; quadrille search q.png moved"), 1, "no pictures");
    assert_refusal(quadrille("search", "q.png", "p", "--top", "0"), 2, "--top must be");
    assert_refusal(quadrille("search", "q.png", "p.qdi", "--sheet", "p/cup.png"), 1, "replace");
    assert_refusal(shell("quadrille index - --save-descriptors x.qdi <q.png"), 2, "have names");
    assert_refusal(shell("quadrille index --save-descriptors p/*"), 1, "p/bad.png: an output");
    assert_refusal(shell("quadrille index -o p/*"), 1, "p/bad.png: an output");
    assert_success(shell("for n in 1 2; do quadrille index q.png -o d.npy || exit; done"));
}

TEST(a_video_finds_videos)
{
    make_photos();
    if (!QUADRILLE_VIDEO || shell(MAKE_CLIP(3, "p/clip.nut -frames:v 4 q.nut")).status != 0)
        skip();
    assert_success(quadrille("index", "p", "--save-descriptors", "p.qdi"));
    assert_contains(quadrille("search", "q.nut", "p.qdi").out, "\n1,p/clip.nut,");
    assert_contains(quadrille("search", "q.png", "p.qdi").out, "\n4,p/clip.nut,");
}

TEST(the_stored_sample_opens_and_still_finds_its_photos)
{
    qd_index index;
    assert_ok(qd_index_load(context, SAMPLE, &index));
    assert_true(index.names.count == 2 && index.sources.count == 1);
    assert_string_equal(index.names.names[1], "sample/rocket.jpg");
    assert_string_equal(index.sources.names[0], "sample");
    assert_true(index.stamps[3] == INT64_C(1000000000500000000));
    qd_index_free(&index);
    assert_contains(quadrille("search", ASSET("coffee.png"), SAMPLE).out, "/coffee.png,0.0000\n2,");
}

TEST(a_program_can_save_what_the_command_searches)
{
    make_index();
    qd_index index;
    assert_ok(qd_index_load(context, "p.qdi", &index));
    assert_ok(qd_index_save(context, "again.qdi", &index));
    assert_true(same_files("p.qdi", "again.qdi"));
    qd_index own = {index.names, index.descriptors, index.stamps};
    own.names.count = 2;
    assert_ok(qd_index_save(context, "own.qdi", &own));
    assert_counts(quadrille("search", "q.png", "own.qdi", "--json"), 2, 0, 0);
    own.names.count = 0;
    assert_fails(qd_index_save(context, "own.qdi", &own), QD_ERROR_ARGUMENT, "at least one");
    qd_index_free(&index);
}

TEST(a_damaged_or_newer_file_is_refused)
{
    size_t size;
    char *bytes = read_file(SAMPLE, &size);
    qd_index index;
    for (size_t i = 1; i < size; i += i < 40 || i + 80 > size ? 1 : 61) {
        write_file("bad.qdi", bytes, i);
        assert_int_equal(qd_index_load(context, "bad.qdi", &index), QD_ERROR_FORMAT);
        bytes[i] ^= 1;
        write_file("bad.qdi", bytes, size);
        assert_int_equal(qd_index_load(context, "bad.qdi", &index), QD_ERROR_FORMAT);
        bytes[i] ^= 1;
    }
    assert_refusal(quadrille("search", ASSET("rocket.jpg"), "bad.qdi"), 1, "are damaged");
    bytes[8] = 2;
    write_file("bad.qdi", bytes, 16);
    assert_refusal(quadrille("search", ASSET("rocket.jpg"), "bad.qdi"), 1, "of version 2");
    write_text("bad.qdi", "junk");
    assert_refusal(quadrille("search", ASSET("rocket.jpg"), "bad.qdi"), 1, "not a file of saved");
    free(bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grey_crop_finds_its_original_by_structure),
        cmocka_unit_test(the_matrix_has_structure_only_if_asked),
        cmocka_unit_test(saved_descriptors_give_the_same_without_reading_a_photo),
        cmocka_unit_test(descriptors_are_saved_again_while_their_folder_is_away),
        cmocka_unit_test(changes_since_the_index_are_followed_and_said),
        cmocka_unit_test(the_photos_are_found_from_any_folder_and_after_a_move),
        cmocka_unit_test(odd_names_stay_text),
        cmocka_unit_test(bad_files_and_flags_are_named),
        cmocka_unit_test(a_video_finds_videos),
        cmocka_unit_test(the_stored_sample_opens_and_still_finds_its_photos),
        cmocka_unit_test(a_program_can_save_what_the_command_searches),
        cmocka_unit_test(a_damaged_or_newer_file_is_refused),
    };
    return RUN_TESTS(tests);
}
