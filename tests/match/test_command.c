/* quadrille match: its files and its notices. */
#include <stdlib.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

#define match(...) quadrille("match", __VA_ARGS__, "--device", "cpu")
#define FOUND "x,y,score\n30.00,20.00,1.0000"

static void save_inputs(void)
{
    save_crop(ASSET("coffee.png"), 80, 60, "in.png");
    save_crop(ASSET("coffee.png"), 20, 20, "t.png");
}

TEST(it_writes_the_table_the_scores_and_the_boxes)
{
    save_inputs();
    assert_contains(match("in.png", "t.png", "-o", "-").out, FOUND);
    json_t *report = report_of(
        match("in.png", "t.png", "--count", "2", "--scores", "s.npy", "-o", "d.png", "--json"));
    assert_int_equal(json_integer_value(json_object_get(report, "matches")), 2);
    qd_image scores = load_image("s.npy");
    qd_image drawn = load_image("d.png");
    assert_true(scores.width == 61 && scores.height == 41 && scores.sample == QD_F32);
    assert_near(qd_stored_sample(&scores, 30, 20, 0), 1, 1e-5);
    assert_memory_equal(qd_image_part(&drawn, 49, 39, 1, 1).data, "\xff\x26\x26", 3);
    qd_image_free(&scores);
    qd_image_free(&drawn);
    json_decref(report);
}

TEST(frames_have_a_column_and_a_batch_shares_one_template)
{
    save_inputs();
    if (QUADRILLE_VIDEO) /* a range of frames makes the picture a video */
        assert_contains(match("in.png", "t.png", "-o", "-", "--frames", "0:").out,
                        "frame,x,y,score\n0,30.00,20.00,1.0000");
    assert_success(shell("mkdir all && cp in.png all/a.png && cp in.png all/b.png && "
                         "quadrille batch match all --template t.png -o out --device cpu"));
    char *table = read_file("out/b.csv", NULL);
    assert_contains(table, FOUND);
    free(table);
    assert_refusal(quadrille("batch", "match", "all", "t.png", "-o", "out"), 2,
                   "--template is missing");
}

TEST(odd_templates_get_a_notice_or_a_refusal)
{
    save_inputs();
    static const char *const notices[] = {"of one colour", "transparent"};
    for (int i = 0; i < 2; i++) {
        qd_image blank = blank_image(5, 5, 3 + i, QD_U8);
        assert_ok(qd_image_save(context, "blank.png", &blank));
        const outcome result = match("in.png", "blank.png", "-o", "-");
        assert_string_equal(result.out, "x,y,score\n");
        assert_contains(result.err, notices[i]);
        qd_image_free(&blank);
    }
    assert_contains(match(ASSET("camera.png"), "t.png", "--json").err, "its luma was compared");
    assert_refusal(match("t.png", "in.png", "--json"), 1, "in.png: the template is 80x60");
    assert_refusal(match("in.png", "--json"), 2, "--template is missing");
    assert_refusal(match("in.png", "t.png", "--template", "t.png", "--json"), 2, "too many");
    assert_refusal(match("in.png", "t.png", "-o", "t.png"), 2, "t.png: named by both");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_writes_the_table_the_scores_and_the_boxes),
        cmocka_unit_test(frames_have_a_column_and_a_batch_shares_one_template),
        cmocka_unit_test(odd_templates_get_a_notice_or_a_refusal),
    };
    return RUN_TESTS(tests);
}
