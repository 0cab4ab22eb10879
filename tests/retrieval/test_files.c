/* Matrices, lists and classes, as people save them and as they go wrong. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "core/matrix.h"
#include "core/random.h"
#include "media/udlf/matrix.h"
#include "media/udlf/names.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

static void assert_loads(const char *path)
{
    qd_matrix matrix;
    assert_ok(qd_matrix_load(context, path, &matrix));
    assert_int_equal(matrix.count, 2);
    assert_memory_equal(matrix.values, ((float[]){0, 1e-5F, 2.5F, 0}), sizeof(float[4]));
    qd_matrix_free(&matrix);
}

static void assert_is_refused(const char *path, const char *part)
{
    qd_matrix matrix;
    assert_int_not_equal(qd_matrix_load(context, path, &matrix), QD_OK);
    assert_contains(qd_context_error(context), part);
    assert_contains(qd_context_error(context), path);
    assert_null(matrix.values);
}

TEST(a_matrix_is_read_however_it_was_saved)
{
    static const char *const texts[] = {"0 0.00001\n2.5 0\n", "0\t1e-05\t\r\n2.5\t0",
                                        "\xef\xbb\xbf# distances\n\n0,1E-5\n\n2.50,0.0\n,\n",
                                        " 0; +.1e-4 # a note\n 5/2; 0\n",
                                        "\"0\",\"1e-5\"\n\"2.5\", \"0\"\n"};
    for (int i = 0; i < QD_COUNT(texts); i++) {
        write_text("m.txt", texts[i]);
        assert_loads("m.txt");
    }
    assert_success(shell("gzip -k m.txt && head -c -6 m.txt.gz >cut.gz"));
    assert_loads("m.txt.gz");
    assert_is_refused("cut.gz", "cut short");
}

TEST(a_bad_matrix_is_refused_with_its_line)
{
    static const char *const files[][2] = {
        {"0 1\n\n1\n", "line 3 has 1 numbers"},
        {"0 1 2\n0 3\n0\n", "line 2 has 2 numbers, and the first row has 3; if this is a triangle"},
        {"1\n2 3\n", "line 2 has 2 numbers, and the first row has 1; if this is a triangle"},
        {"0 1 2\n1 0 3\n2 3\n", "line 3 has 2 numbers, and the first row has 3"},
        {"0 1\n1 0\n2 2\n", "line 3 is one row too many"},
        {"#\n0 1 2\n1 0 2\n", "line 3 ends the matrix at 2 rows of 3"},
        {"0 1\n-1 0\n", "line 2: number 1 is -1, and a distance cannot be negative"},
        {"0 NaN\n1 0\n", "line 1: 'NaN' is not a finite"},
        {"0 1e39\n1 0\n", "line 1: '1e39' is not a finite"},
        {"0\t0,5\n0,5\t0\n", "line 1 seems to have decimal commas"},
        {"0,\"0,5\"\n\"0,5\",0\n", "line 1 seems to have decimal commas"},
        {"0,0,0,5\n0,5,0,0\n", "no decimal commas"},
        {"a,b\n0,1\n1,0\n", "line 1: 'a' is not a number"},
        {"0 \"1", "line 1: '\"1' is not a number"},
        {"#DIV/0!,1\n1,0\n", "line 1: '#DIV/0!' is not a number"},
        {"0,#N/A\n1,0\n", "line 1: '#N/A' is not a number"},
        {"", "no numbers"},
    };
    for (int i = 0; i < QD_COUNT(files); i++) {
        write_text("m.txt", files[i][0]);
        assert_is_refused("m.txt", files[i][1]);
    }
    assert_success(shell("seq -s ' ' 16385 >wide.txt"));
    assert_is_refused("wide.txt", "more than 16384");
    assert_is_refused(".", "Is a directory");
}

TEST(npy_is_read_in_any_layout_or_refused)
{
    const double by_columns[] = {0, 2.5, 1e-5, 0};
    save_npy("m.npy", 2, "<f8", "'fortran_order': True, 'shape': (2, 2)", by_columns, 32);
    assert_loads("m.npy");
    save_npy("m.npy", 2, ">f4", "'shape': (2L,2L), 'fortran_order': False",
             "\0\0\0\0\x37\x27\xc5\xac\x40\x20\0\0\0\0\0", 16);
    assert_loads("m.npy");
    static const char *const files[][3] = {{"<i8", "'shape': (2, 2)", "type is '<i8'"},
                                           {"<f8", "'shape': (4,)", "(4,), which is not square"},
                                           {"<f8", "'shape': (2, 2, 1)", "not square"},
                                           {"<f8", "'shape': (3, 3)", "cut short"},
                                           {"<f8", "'shape': (0, 0)", "0 items"},
                                           {"<f8", "'shape': (16385, 16385)", "1 to 16384"},
                                           {"<f8", "'shape': (-1", "header is damaged"},
                                           {"<f8", "'shape': (-1)", "header is damaged"}};
    for (int i = 0; i < QD_COUNT(files); i++) {
        save_npy("m.npy", 2, files[i][0], files[i][1], by_columns, 32);
        assert_is_refused("m.npy", files[i][2]);
    }
}

TEST(what_is_saved_reads_back_exactly)
{
    float values[] = {0, 1.0F / 3, 16777216, 3e38F, 1e-40F, 12, 0.1F, 999999936.0F, 1e9F};
    for (int i = 0; i < 2; i++) {
        qd_matrix matrix;
        assert_ok(qd_matrix_save(context, i ? "s.npy" : "s.txt", &(qd_matrix){3, values}));
        assert_ok(qd_matrix_load(context, i ? "s.npy" : "s.txt", &matrix));
        assert_memory_equal(matrix.values, values, sizeof values);
        qd_matrix_free(&matrix);
    }
}

static qd_status load_lists(const char *list, const char *lines, int classes[3])
{
    qd_names names = {0};
    write_text("list.txt", list ? list : "");
    write_text("classes.txt", lines);
    qd_status status = list ? qd_names_load(context, "list.txt", 3, &names) : QD_OK;
    if (status == QD_OK)
        status = qd_classes_load(context, "classes.txt", &names, 3, classes);
    qd_names_free(&names);
    return status;
}

TEST(classes_go_by_name_by_number_or_by_order)
{
    static const char *const files[][2] = {
        {"\xef\xbb\xbf#1 a\r\n\r\nC:\\b \r\nc", "# note\nc:x\nspare:z\nC:\\b : y\r\n#1 a:x\n"},
        {NULL, "1:y\n0:x\n2:x\n"},
        {NULL, "1:x\n3:x\n2:y\n"},
        {NULL, "c:x\na:y\nb:x\n"}};
    int classes[3] = {0};
    for (int i = 0; i < QD_COUNT(files); i++) {
        assert_ok(load_lists(files[i][0], files[i][1], classes));
        assert_true(classes[0] == classes[2] && classes[0] != classes[1]);
    }
    static const char *const bad[][3] = {
        {"a\n\nb\n", "", "2 names, and the matrix has 3 items; line 3 is the last"},
        {"\n", "", "the list is empty"},
        {"a\nb\nc\nd\ne\n", "", "line 4 is the first too many"},
        {"a\nb\nc\n", "a:x\nb,y\n", "line 2 is not NAME:CLASS"},
        {"a\nb\nc\n", "a:x\nb:y\na:y\n", "line 3 gives 'a' a second class"},
        {"a\nb\nc\n", "a:x\nc:y\n", "the class of 'b'"},
        {NULL, "a:x\n", "1 names"}};
    for (int i = 0; i < QD_COUNT(bad); i++)
        assert_fails(load_lists(bad[i][0], bad[i][1], classes), QD_ERROR_FORMAT, bad[i][2]);
}

static void write_mutated(const char *text, size_t size, qd_random *random)
{
    static const char likely[] = "0123456789 \t\r\n,;:#.-+e/\"'()<>f\0\x93\x1f\x8b";
    char copy[256];
    memcpy(copy, text, size);
    for (int n = 1 + (int)(3 * qd_random_unit(random)); n > 0; n--)
        copy[(size_t)(qd_random_unit(random) * (double)size)] =
            likely[(size_t)(qd_random_unit(random) * sizeof likely)];
    write_file("fuzzed", copy,
               qd_random_unit(random) < 0.8 ? size
                                            : (size_t)(qd_random_unit(random) * (double)size));
}

/* QUADRILLE_FUZZ gives a number of turns, for a longer run. */
TEST(mutated_files_are_read_whole_or_refused_by_name)
{
    assert_ok(qd_matrix_save(context, "seed.npy", &(qd_matrix){2, (float[]){0, 1, 2, 0}}));
    size_t npy_size;
    char *npy = read_file("seed.npy", &npy_size);
    const char *seeds[] = {npy, "0 1.5 2e1\n1,0,\"3\"\n2\t1/2\t0\n", "0:a\n1:b b\n2:a\n"};
    qd_random random = {1};
    const char *turns = getenv("QUADRILLE_FUZZ");
    for (long turn = turns ? strtol(turns, NULL, 10) : 3000; turn > 0; turn--) {
        write_mutated(seeds[turn % 3], turn % 3 ? strlen(seeds[turn % 3]) : npy_size, &random);
        qd_matrix matrix = {0};
        int classes[3] = {0};
        if ((turn % 3 == 2 ? qd_classes_load(context, "fuzzed", &(qd_names){0}, 3, classes)
                           : qd_matrix_load(context, "fuzzed", &matrix)) != QD_OK)
            assert_contains(qd_context_error(context), "fuzzed: ");
        for (int i = 0; turn % 3 == 1 && i < matrix.count * matrix.count; i++)
            assert_true(isfinite(matrix.values[i]) && matrix.values[i] >= 0);
        assert_true(classes[0] >= 0 && classes[1] >= 0 && classes[2] >= 0);
        qd_matrix_free(&matrix);
    }
    free(npy);
}

TEST(what_could_not_be_read_back_is_not_saved)
{
    const qd_names names = {(char *[]){"a", "b\nc"}, 2};
    const int before = count_files(".");
    assert_fails(qd_ranks_save(context, "r.txt", &(qd_ranks){2, 1, (int[]){0, 2}}, &names),
                 QD_ERROR_ARGUMENT, "list 1 has what is not an item");
    assert_fails(qd_ranks_save(context, "r.txt", &(qd_ranks){1, 1, (int[]){0}}, &names),
                 QD_ERROR_ARGUMENT, "2 names for 1 items");
    assert_fails(qd_names_save(context, "n.txt", &names), QD_ERROR_ARGUMENT, "line break");
    assert_fails(qd_matrix_save(context, "m.txt", &(qd_matrix){2, NULL}), QD_ERROR_ARGUMENT,
                 "NULL");
    assert_int_equal(count_files("."), before);
}

TEST(a_name_that_udlf_could_not_read_is_written_with_a_notice)
{
    static const struct {
        char *name;
        bool spoils_list, spoils_ranks;
    } cases[] = {{"b.png"}, {"b c", true, true}, {"b\tc", true, true}, {"b\"", false, true}};
    const qd_ranks ranks = {2, 1, (int[]){0, 1}};
    char notice[256];
    qd_context *listener = listening_context(notice);
    for (int i = 0; i < QD_COUNT(cases); i++) {
        const qd_names names = {(char *[]){"a", cases[i].name}, 2};
        notice[0] = '\0';
        assert_ok(qd_ranks_save(listener, "r.npy", &ranks, &names));
        assert_string_equal(notice, "");
        assert_ok(qd_names_save(listener, "n.txt", &names));
        assert_int_equal(strstr(notice, cases[i].name) != NULL, cases[i].spoils_list);
        notice[0] = '\0';
        assert_ok(qd_ranks_save(listener, "r.txt", &ranks, &names));
        assert_int_equal(strstr(notice, cases[i].name) != NULL, cases[i].spoils_ranks);
    }
    qd_context_destroy(listener);
}

TEST(a_cut_matrix_by_columns_touches_little_memory)
{
    static float column[QD_MAX_ITEMS];
    struct rusage before;
    struct rusage after;
    save_npy("m.npy", 1, "<f4", "'fortran_order': True, 'shape': (16384, 16384)", column,
             sizeof column);
    getrusage(RUSAGE_SELF, &before);
    assert_is_refused("m.npy", "cut short");
    getrusage(RUSAGE_SELF, &after);
    assert_true(after.ru_maxrss - before.ru_maxrss < 512 << 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_is_read_however_it_was_saved),
        cmocka_unit_test(a_bad_matrix_is_refused_with_its_line),
        cmocka_unit_test(npy_is_read_in_any_layout_or_refused),
        cmocka_unit_test(what_is_saved_reads_back_exactly),
        cmocka_unit_test(classes_go_by_name_by_number_or_by_order),
        cmocka_unit_test(mutated_files_are_read_whole_or_refused_by_name),
        cmocka_unit_test(what_could_not_be_read_back_is_not_saved),
        cmocka_unit_test(a_name_that_udlf_could_not_read_is_written_with_a_notice),
        cmocka_unit_test(a_cut_matrix_by_columns_touches_little_memory),
    };
    return RUN_TESTS(tests);
}
