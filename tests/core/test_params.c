#include <math.h>

#include "support/segmenting.h"

static const qd_param *find(const char *name)
{
    return qd_method_param(qd_method_find("segment"),
                           qd_method_find_param(qd_method_find("segment"), name));
}

TEST(every_default_is_allowed_and_parses_back)
{
    for (qd_preset which = QD_PRESET_BEST; which <= QD_PRESET_PAPER; which++) {
        const qd_segment_params defaults = preset(which);
        qd_segment_params parsed = preset(which == QD_PRESET_BEST);
        for (int i = 0; i < table_of("segment")->count; i++) {
            char text[QD_PARAM_TEXT];
            assert_true(qd_param_text(&table_of("segment")->params[i], NULL, which, text));
            assert_true(qd_param_parse(&table_of("segment")->params[i], text, &parsed));
        }
        assert_memory_equal(&parsed, &defaults, sizeof parsed);
    }
}

TEST(bad_text_is_refused)
{
    static const char *const cases[][2] = {
        {"classes", "1"},  {"classes", "33"},   {"classes", "2.5"},
        {"classes", ""},   {"classes", "4x"},   {"beta", "nan"},
        {"beta", "inf"},   {"beta", "-1"},      {"beta", "1,5"},
        {"seed", "-1"},    {"seed", ""},        {"seed", "18446744073709551616"},
        {"optimize", "s"}, {"optimize", "sa|"}, {"optimize", "1"}};
    qd_segment_params params = preset(QD_PRESET_BEST);
    for (int i = 0; i < QD_COUNT(cases); i++)
        if (qd_param_parse(find(cases[i][0]), cases[i][1], &params))
            fail_msg("%s took '%s'", cases[i][0], cases[i][1]);
}

TEST(values_keep_every_digit)
{
    qd_segment_params params = preset(QD_PRESET_BEST);
    char text[QD_PARAM_TEXT];
    assert_true(qd_param_parse(find("seed"), "18446744073709551615", &params));
    assert_true(params.seed == UINT64_MAX);
    assert_true(qd_param_text(find("beta"), "3.00000000000000044e-1", QD_PRESET_BEST, text));
    assert_string_equal(text, "0.30000000000000004");
}

TEST(a_shorter_struct_is_respected_and_completed)
{
    qd_segment_params old;
    memset(&old, 0x55, sizeof old);
    qd_segment_defaults(&old, offsetof(qd_segment_params, estimate), QD_PRESET_BEST);
    assert_int_equal(old.ice_iterations, 0x55555555);
    old.classes = 7;
    qd_segment_params ours;
    assert_ok(qd_params_import(context, table_of("segment"), &old, &ours));
    assert_int_equal(ours.classes, 7);
    assert_int_equal(ours.optimize, QD_OPTIMIZE_MEANFIELD);
    assert_null(ours.model);
}

TEST(a_bad_struct_is_refused)
{
    qd_segment_params ours;
    qd_segment_params given = {0};
    assert_fails(qd_params_import(context, table_of("segment"), &given, &ours), QD_ERROR_ARGUMENT,
                 "defaults function");
    given = preset(QD_PRESET_BEST);
    given.beta = NAN;
    assert_fails(qd_params_import(context, table_of("segment"), &given, &ours), QD_ERROR_ARGUMENT,
                 "beta must be a number from 0 to 1000");
    given.beta = 0;
    given.optimize = (qd_segment_optimize)5;
    assert_fails(qd_params_import(context, table_of("segment"), &given, &ours), QD_ERROR_ARGUMENT,
                 "none|icm|sa|meanfield|convex");
}

/* A field that was later added in its padding would not change a struct's size. */
TEST(no_struct_ends_in_padding)
{
    for (int m = 0; qd_method_at(m); m++) {
        const qd_param_table *table = table_of(qd_method_at(m)->name);
        /* These end in pointers, have no public struct, or have no parameters. */
        if (table == table_of("label") || table == table_of("segment") ||
            table == table_of("cutout") || table == table_of("describe") ||
            table == table_of("distances") || table->count == 0)
            continue;
        bool reaches_end = false;
        for (const qd_param *param = table->params; param < table->params + table->count; param++)
            reaches_end |= param->offset + (param->type == QD_PARAM_REAL ? 8 : 4) == table->size;
        assert_true(reaches_end);
    }
}

TEST(the_fast_exponential_is_accurate)
{
    for (int i = 0; i <= 6000; i++) {
        const float x = (float)i / -100;
        assert_near(qd_exp2_negative(x) / exp2((double)x), 1, 4e-6);
    }
    assert_near(qd_exp2_negative(-INFINITY), 0, 1e-18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_is_allowed_and_parses_back),
        cmocka_unit_test(bad_text_is_refused),
        cmocka_unit_test(values_keep_every_digit),
        cmocka_unit_test(a_shorter_struct_is_respected_and_completed),
        cmocka_unit_test(a_bad_struct_is_refused),
        cmocka_unit_test(no_struct_ends_in_padding),
        cmocka_unit_test(the_fast_exponential_is_accurate),
    };
    return RUN_TESTS(tests);
}
