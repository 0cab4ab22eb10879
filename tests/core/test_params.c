#include <math.h>

#include "frontend.h"
#include "support/segmenting.h"

static const qd_param *find(const char *name)
{
    return qd_param_find(&qd_segment_table, name);
}

TEST(every_default_is_allowed_and_parses_back)
{
    for (qd_preset which = QD_PRESET_BEST; which <= QD_PRESET_PAPER; which++) {
        const qd_segment_params defaults = preset(which);
        qd_segment_params parsed = preset(which == QD_PRESET_BEST);
        for (int i = 0; i < qd_segment_table.count; i++) {
            char text[QD_PARAM_TEXT];
            qd_param_format(&qd_segment_table.params[i], &defaults, text);
            assert_true(qd_param_parse(&qd_segment_table.params[i], text, &parsed));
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
    params.beta = 0.1 + 0.2;
    qd_param_format(find("beta"), &params, text);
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
    assert_ok(qd_params_import(context, &qd_segment_table, &old, &ours));
    assert_int_equal(ours.classes, 7);
    assert_int_equal(ours.optimize, QD_OPTIMIZE_MEANFIELD);
    assert_null(ours.model);
}

TEST(a_bad_struct_is_refused)
{
    qd_segment_params ours;
    qd_segment_params given = {0};
    assert_fails(qd_params_import(context, &qd_segment_table, &given, &ours), QD_ERROR_ARGUMENT,
                 "defaults function");
    given = preset(QD_PRESET_BEST);
    given.beta = NAN;
    assert_fails(qd_params_import(context, &qd_segment_table, &given, &ours), QD_ERROR_ARGUMENT,
                 "beta must be a number from 0 to 1000");
    given.beta = 0;
    given.optimize = (qd_segment_optimize)4;
    assert_fails(qd_params_import(context, &qd_segment_table, &given, &ours), QD_ERROR_ARGUMENT,
                 "none|icm|sa|meanfield");
}

/* A field that was later added in its padding would not change a struct's size. */
TEST(no_struct_ends_in_padding)
{
    const qd_param_table *tables[] = {&qd_superpixels_table, &qd_saliency_table,
                                      &qd_filter_table,      &qd_edges_table,
                                      &qd_corners_table,     &qd_silhouette_table,
                                      &qd_flow_table,        &qd_track_table,
                                      &qd_events_table,      &qd_shots_table,
                                      &qd_rerank_table}; /* the rest end in pointers */
    for (int t = 0; t < QD_COUNT(tables); t++) {
        bool reaches_end = false;
        for (const qd_param *param = tables[t]->params;
             param < tables[t]->params + tables[t]->count; param++)
            reaches_end |=
                param->offset + (param->type == QD_PARAM_REAL ? 8 : 4) == tables[t]->size;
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
