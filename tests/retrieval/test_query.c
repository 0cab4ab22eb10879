/* quadrille rerank: --query, and the flags of each variant. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/program.h"

#define rerank(...) quadrille("rerank", "m.txt", __VA_ARGS__, "--device", "cpu")

/* Item 2 is nearer to item 3, a stranger, than to item 0; their neighbours know better. */
static void make_files(void)
{
    write_text("m.txt", "0 1 5 9 9 9\n1 0 2 9 9 9\n5 2 0 4 9 9\n"
                        "9 9 4 0 1 1\n9 9 9 1 0 1\n9 9 9 1 1 0\n");
    write_text("c.txt", "0:a\n1:a\n2:a\n3:b\n4:b\n5:b\n");
    write_text("n.txt", "a,\"b\"\n=1+1\nc d\ne\nf\ng\n");
}

TEST(a_query_prints_its_list)
{
    make_files();
    assert_string_equal(rerank("--query=0", "--last-k=1", "--top=3").out,
                        "rank,name,distance\n1,0,0\n2,1,1\n3,2,5.09901953\n");
    assert_string_equal(rerank("--list=n.txt", "--query==1+1", "--last-k=1", "--top=2").out,
                        "rank,name,distance\n1,./=1+1,0\n2,\"a,\"\"b\"\"\",1\n");
    assert_contains(rerank("--query=0", "--top=99").out, "\n6,");
    assert_null(strstr(rerank("--query=0", "--top=2", "--classes=c.txt").out, "\n3,"));
    assert_refusal(rerank("--query=e"), 1, "names need --list");
    assert_refusal(rerank("--query=0", "-o", "-"), 2, "both go to standard output");
    assert_refusal(rerank("--query=0", "--folder=."), 2, "goes with --sheet");
    assert_refusal(rerank("--top=1"), 2, "no output is named");
}

TEST(the_list_gives_way_to_whatever_else_has_standard_output)
{
    make_files();
    assert_success(
        shell("for i in 0 1 2 3 4 5; do echo $i.pgm; echo P2 1 1 5 $i >$i.pgm; done >p.txt"));
    json_t *report = report_of(rerank("--list=p.txt", "--sheet=s.png", "--query=0.pgm",
                                      "--last-k=1", "--top=3", "--json"));
    const json_t *results = json_object_get(report, "results");
    const json_t *last = json_array_get(results, 2);
    assert_int_equal(json_array_size(results), 3);
    assert_int_equal(json_integer_value(json_object_get(last, "rank")), 3);
    assert_string_equal(json_string_value(json_object_get(last, "name")), "2.pgm");
    assert_near(json_real_value(json_object_get(last, "distance")), 5.09902, 1e-5);
    json_decref(report);
    const outcome piped =
        rerank("--list=p.txt", "--sheet=s.png", "--query=0", "--top=1", "-o", "-");
    assert_string_equal(piped.out, "0.pgm\n1.pgm\n2.pgm\n3.pgm\n4.pgm\n5.pgm\n");
    assert_contains(piped.err, "not printed");
}

TEST(diffusion_has_all_the_outputs)
{
    make_files();
    const outcome result =
        rerank("--variant=diffusion", "--neighbors=2", "--iterations=3", "--query=2",
               "--classes=c.txt", "--trace=t.csv", "--save-matrix=d.txt", "-o", "r.txt");
    assert_contains(result.err, "100.00% after");
    assert_string_equal(shell("cut -d, -f1,2 t.csv").out, "iteration,k\n1,2\n2,2\n3,2\n");
    assert_contains(shell("sed -n 3p r.txt").out, "2 1 0 3 ");
    assert_contains(result.out, shell("awk 'NR == 3 {print \"3,0,\" $1}' d.txt").out);
}

TEST(a_flag_of_another_variant_is_refused)
{
    make_files();
    assert_refusal(rerank("--json", "--variant=diffusion", "--last-k=8"), 2,
                   "--last-k does not go");
    assert_refusal(rerank("--json", "--variant=diffusion", "--first-k=2"), 2, "--first-k does not");
    assert_refusal(rerank("--json", "--neighbors=10"), 2, "--neighbors goes with");
    assert_refusal(rerank("--json", "--variant=original", "--alpha=1"), 2, "--alpha goes with");
    assert_refusal(rerank("--json", "--iterations=1"), 2, "--iterations goes with");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_prints_its_list),
        cmocka_unit_test(the_list_gives_way_to_whatever_else_has_standard_output),
        cmocka_unit_test(diffusion_has_all_the_outputs),
        cmocka_unit_test(a_flag_of_another_variant_is_refused),
    };
    return RUN_TESTS(tests);
}
