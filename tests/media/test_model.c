#include "core/context.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#define MODEL(classes) "{\"format\": 1, \"classes\": [" classes "]}"
#define CLASS(mean, covariance) "{\"mean\": " mean ", \"covariance\": " covariance "}"

TEST(a_saved_model_loads_to_the_last_digit)
{
    for (int channels = 1; channels <= 3; channels += 2) {
        const qd_model model = random_model(channels, QD_MAX_CLASSES, &(qd_random){1});
        qd_model loaded;
        assert_ok(qd_model_save(context, "m.json", &model));
        assert_ok(qd_model_load(context, "m.json", &loaded));
        assert_memory_equal(&loaded, &model, sizeof model);
    }
}

/* This text is format 1, which every later version must read. */
TEST(format_1_loads_as_people_save_it)
{
    write_text("m.json", "\xef\xbb\xbf{\"classes\": [\r\n"
                         "\t{\"name\": \"sky\", \"mean\": [200], \"covariance\": [[1e2]]},\r\n"
                         "\t{\"mean\": [10.5], \"covariance\": [[4]]}], \"format\": 1}\r\n");
    qd_model model;
    assert_ok(qd_model_load(context, "m.json", &model));
    assert_int_equal(model.count, 2);
    assert_int_equal(model.channels, 1);
    assert_near(model.classes[0].covariance[0][0], 100, 0);
    assert_near(model.classes[1].mean[0], 10.5, 0);
}

TEST(a_bad_model_names_its_fault)
{
    static const char *const cases[][2] = {
        {"{\"format\": 1,\n\"classes\": [", "line 2"},
        {"[]", "no \"format\""},
        {"{\"format\": 3}", "format 3"},
        {"{\"format\": 2, \"bands\": 2, \"classes\": [{\"mean\": [1], \"covariance\": [[1]]}]}",
         "\"bands\" must be 1"},
        {"{\"format\": 2, \"bands\": 1, \"labels\": [255], \"classes\": [{\"mean\": [1], "
         "\"covariance\": [[1]]}]}",
         "from 0 to 254"},
        {MODEL(""), "1 to 32"},
        {MODEL(CLASS("[1, 2]", "[[1, 0], [0, 1]]")), "class 0's \"mean\""},
        {MODEL(CLASS("[\"1\"]", "[[1]]")), "class 0's \"mean\""},
        {MODEL(CLASS("[1]", "[[1]]") "," CLASS("[1, 2, 3]", "[[1]]")), "class 1's \"mean\""},
        {MODEL(CLASS("[1]", "[1]")), "list of rows"},
        {MODEL(CLASS("[1]", "[[0]]")), "positive definite"},
        {MODEL(CLASS("[1, 2, 3]", "[[1, 2, 0], [2, 1, 0], [0, 0, 1]]")), "positive definite"},
        {MODEL(CLASS("[1, 2, 3]", "[[9, 2, 0], [1, 9, 0], [0, 0, 9]]")), "symmetric"},
    };
    for (int i = 0; i < QD_COUNT(cases); i++) {
        qd_model model;
        write_text("m.json", cases[i][0]);
        assert_fails(qd_model_load(context, "m.json", &model), QD_ERROR_FORMAT, cases[i][1]);
        assert_contains(qd_context_error(context), "m.json: ");
    }
}

TEST(a_mutated_model_loads_or_is_refused_by_name)
{
    write_text("1.json", MODEL(CLASS("[1,2,3]", "[[900,2,0],[2,900,0],[0,0,900]]")));
    write_text("2.json", "{\"format\":2,\"bands\":2,\"labels\":[100],\"projection\":[[1.25,1000]],"
                         "\"classes\":[" CLASS("[1000]", "[[1000]]") "]}");
    qd_random random = {1};
    for (int turn = 0; turn < 1000; turn++) {
        qd_band_model *model;
        save_mutant(turn % 2 ? "1.json" : "2.json", &random);
        if (qd_band_model_load(context, "mutant", &model) != QD_OK)
            assert_contains(qd_context_error(context), "mutant: ");
        qd_band_model_destroy(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_model_loads_to_the_last_digit),
        cmocka_unit_test(format_1_loads_as_people_save_it),
        cmocka_unit_test(a_bad_model_names_its_fault),
        cmocka_unit_test(a_mutated_model_loads_or_is_refused_by_name),
    };
    return RUN_TESTS(tests);
}
