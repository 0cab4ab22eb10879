/* quadrille search */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands/candidates.h"
#include "cli/commands/sheet.h"
#include "cli/run/interrupt.h"
#include "cli/run/outputs.h"
#include "cli/run/run.h"

enum { TOP, SHEET, NO_STRUCTURE };
enum { USUAL_TOP = 10, MOST_DRAWN = 100 };

/* 0 if the flag's value is not one. */
static int top_of(const request *asked)
{
    const char *text = asked->options[TOP];
    int top = USUAL_TOP;
    return !text || (take_number(&text, INT_MAX, &top) && !*text) ? top : 0;
}

static int by_distance(const void *one, const void *other)
{
    const candidate *a = one;
    const candidate *b = other;
    return a->distance < b->distance   ? -1
           : a->distance > b->distance ? 1
                                       : strcmp(a->name, b->name);
}

static qd_status print_results(qd_context *context, const candidate *results, int count)
{
    puts("rank,name,distance");
    for (int i = 0; i < count; i++) {
        printf("%d,", i + 1);
        print_csv_name(results[i].name);
        printf(",%.4f\n", results[i].distance);
    }
    return fflush(stdout) == 0 && !ferror(stdout)
               ? QD_OK
               : qd_fail_to(context, "write", QD_STANDARD_OUTPUT, errno);
}

static void report_results(const candidate *results, int count, json_t *report)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{si so sf}", "rank", i + 1, "name",
                                              json_of_text(results[i].name), "distance",
                                              (double)results[i].distance));
    json_object_set_new(report, "results", list);
}

static qd_status save_sheet(qd_context *context, const request *asked, const candidate *results,
                            int count)
{
    if (count > MOST_DRAWN)
        qd_notice(context, "the sheet has the first %d results", MOST_DRAWN);
    char *names[1 + MOST_DRAWN] = {(char *)asked->operands[0]};
    const qd_names shown = {names, 1 + qd_min(count, MOST_DRAWN)};
    for (int i = 1; i < shown.count; i++)
        names[i] = results[i - 1].name;
    qd_image picture;
    qd_status status = draw_results(context, &shown, &picture);
    if (status == QD_OK)
        status = qd_image_write(context, &command_drafts, asked->options[SHEET], &picture, NULL);
    qd_image_free(&picture);
    return status;
}

static qd_status search(collection *files, candidates *found)
{
    const request *asked = files->asked;
    QD_TRY(describe_file(files, asked->operands[0], found->query));
    QD_TRY(find_candidates(found, asked->operands + 1, asked->operand_count - 1));
    qsort(found->items, (size_t)found->count, sizeof *found->items, by_distance);
    const int count = qd_min(top_of(asked), found->count);
    if (asked->options[SHEET])
        QD_TRY(save_sheet(files->context, asked, found->items, count));
    if (!asked->common[COMMON_JSON])
        return print_results(files->context, found->items, count);
    report_results(found->items, count, files->report);
    return QD_OK;
}

static qd_status work(qd_context *context, const request *asked, json_t *report)
{
    collection files = {context, asked, report, !asked->options[NO_STRUCTURE]};
    candidates found = {&files};
    const qd_status status = search(&files, &found);
    report_collection(&files, found.count);
    json_object_update_new(report, json_pack("{si si}", "described", files.index.names.count,
                                             "missing", found.missing));
    free_candidates(&found);
    qd_index_free(&files.index);
    return status;
}

static bool is_stream(const char *path)
{
    struct stat info;
    return strcmp(path, QD_STANDARD_INPUT) == 0 ||
           (stat(path, &info) == 0 && S_ISFIFO(info.st_mode));
}

static bool check(const request *asked)
{
    const char *sheet = asked->options[SHEET];
    if (top_of(asked) == 0)
        say("--top must be a whole number from 1 to %d, not '%s'", INT_MAX, asked->options[TOP]);
    else if (sheet && is_standard_output(sheet))
        say("--sheet needs a file: standard output has the results");
    else if (sheet && is_stream(asked->operands[0]))
        say("--sheet reads the query again, so the query cannot be a pipe or standard input");
    else
        return true;
    return false;
}

static int run(const request *asked)
{
    return run_in_context(asked, work);
}

const command search_command = {
    .name = "search",
    .group = "Retrieval",
    .synopsis = "QUERY FILE_OR_FOLDER... [--top 10] [flags]",
    .summary = "Find the photos that are most like one",
    .notes =
        "It prints rank,name,distance as CSV. Copies of the query come first, even grey, resized,\n"
        "cropped or brightened ones, and then photos of like colours. A FILE can be the saved\n"
        "descriptors of `index`: then only new and changed photos are read. A file that cannot\n"
        "be read is named and left out, and the exit status is then 1.\n\n"
        "Examples:\n"
        "  quadrille search cat.jpg photos/ --sheet sheet.png\n"
        "  quadrille index photos/ --save-descriptors photos.qdi\n"
        "  quadrille search cat.jpg photos.qdi --top 20\n",
    .least_operands = 2,
    .most_operands = INT_MAX,
    .takes_whole_files = true,
    .options =
        {
            [TOP] = {"top", OPTION_TEXT, "N", "how many results to give; 10 by default"},
            [SHEET] = {"sheet", OPTION_PICTURE, "FILE", "draw the query and the results too"},
            [NO_STRUCTURE] = {"no-structure", OPTION_SWITCH,
                              .help = "compare colours alone, as `index` does by default"},
        },
    .check = check,
    .run = run,
};
