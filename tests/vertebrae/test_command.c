/* quadrille vertebrae: its table, drawing, report and notice, alone and in a batch. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/spines.h"

#define vertebrae(...) quadrille("vertebrae", __VA_ARGS__, "--device", "cpu")
#define HEADER "x,y,width,height,angle\n"

static const spine_scene curved = {150, 300, 11, 90, 18, 32, 15, 3};
static qd_vertebra truth[11];

static void save_xray(const char *path)
{
    qd_image xray = blank_image(curved.width, curved.height, 1, QD_U8);
    draw_spine(&curved, truth, xray.data);
    assert_ok(qd_image_save(context, path, &xray));
    qd_image_free(&xray);
}

TEST(the_table_the_drawing_and_the_report_agree)
{
    save_xray("xray.png");
    json_t *report = report_of(vertebrae("xray.png", "-o", "v.csv", "--draw", "d.png", "--json"));
    assert_int_equal(json_integer_value(json_object_get(report, "vertebrae")), curved.count);
    assert_near(json_number_value(json_object_get(report, "cobb_angle")), 28.5, 4);
    qd_image drawn = load_image("d.png");
    char *table = read_file("v.csv", NULL);
    assert_memory_equal(table, HEADER, strlen(HEADER));
    char *next = table + strlen(HEADER) - 1;
    int blue = 0;
    for (int i = 0; i < curved.count; i++) {
        const double expected[] = {truth[i].x, truth[i].y, truth[i].width, truth[i].height,
                                   truth[i].angle};
        for (int column = 0; column < 5; column++)
            assert_near(strtod(next + 1, &next), expected[column], 5);
        int redness = 0;
        for (int n = 0; n < 9; n++) {
            const uint8_t *pixel = qd_image_part(&drawn, (int)truth[i].x + n % 3 - 1,
                                                 (int)truth[i].y + n / 3 - 1, 1, 1)
                                       .data;
            redness += pixel[0] - pixel[2];
        }
        assert_true(abs(redness) > 100);
        blue += redness < 0;
    }
    assert_int_equal(blue, 2);
    assert_string_equal(next, "\n");
    free(table);
    qd_image_free(&drawn);
    json_decref(report);
    assert_contains(vertebrae("xray.png", "-o", "v.csv", "--threshold", "9").err, "threshold 9");
}

TEST(a_batch_lists_the_spine_and_gives_a_photo_a_notice)
{
    save_xray("xray.png");
    assert_string_equal(vertebrae("xray.png", "-o", "alone.csv").err, "");
    const outcome result = quadrille("batch", "vertebrae", "xray.png", ASSET("rocket.jpg"), "-o",
                                     "found", "--device", "cpu");
    assert_success(result);
    assert_contains(result.err, "no upright spine");
    assert_true(same_files("alone.csv", "found/xray.csv"));
    char *table = read_file("found/rocket.csv", NULL);
    assert_string_equal(table, HEADER);
    free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_the_drawing_and_the_report_agree),
        cmocka_unit_test(a_batch_lists_the_spine_and_gives_a_photo_a_notice),
    };
    return RUN_TESTS(tests);
}
