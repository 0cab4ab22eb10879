/* quadrille rerank */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/sheet.h"
#include "cli/run/interrupt.h"
#include "cli/run/outputs.h"
#include "cli/run/run.h"
#include "core/matrix.h"
#include "media/udlf/matrix.h"

enum { OUTPUT, LIST, CLASSES, SAVE_MATRIX, TRACE, SHEET, QUERY, FOLDER };
enum { BEFORE, AFTER };

typedef struct reranker {
    qd_context *context;
    const request *asked;
    int count, query;
    qd_names names;
    int *classes; /* or NULL */
    qd_job *job;
    qd_ranks ranks; /* the latest that were sorted */
    double score;   /* and theirs */
    double aside;   /* the seconds of all sorts but the last, which are only for show */
    int *results;   /* the query's list, if it is to be printed */
    int length;     /* of the lists that are given out */
    contact_sheet sheet;
    progress_bar bar;
    FILE *trace;       /* or NULL */
    qd_status watched; /* how the sorts for that went */
} reranker;

static int whole_param(const request *asked, const char *name)
{
    char text[QD_PARAM_TEXT];
    request_value(asked, qd_method_find_param(asked->command->method, name), text);
    return (int)strtol(text, NULL, 10);
}

static const char *given_param(const request *asked, const char *name)
{
    return asked->values[qd_method_find_param(asked->command->method, name)];
}

static bool is_diffusion(const request *asked)
{
    const char *variant = given_param(asked, "variant");
    return variant && strcmp(variant, "diffusion") == 0;
}

/* The name of a flag that sends its output to standard output, or NULL. */
static const char *piped_flag(const request *asked)
{
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (is_output(asked, i) && is_standard_output(asked->options[i]))
            return asked->command->options[i].name;
    return NULL;
}

/* By its whole name, its name without folders, or its number. */
static qd_status find_query(reranker *self, const char *wanted)
{
    self->query = qd_names_find(&self->names, wanted);
    const int exact = self->query;
    for (int i = 0; exact < 0 && i < self->names.count; i++) {
        if (strcmp(basename(self->names.names[i]), wanted) != 0)
            continue;
        if (self->query >= 0)
            return qd_fail(self->context, QD_ERROR_ARGUMENT, "the query could be %s or %s",
                           self->names.names[self->query], self->names.names[i]);
        self->query = i;
    }
    char *end;
    const long number = strtol(wanted, &end, 10);
    if (self->query < 0 && end > wanted && !*end && number >= 0 && number < self->count)
        self->query = (int)number;
    if (self->query >= 0)
        return QD_OK;
    if (!self->asked->options[LIST])
        return qd_fail(self->context, QD_ERROR_ARGUMENT,
                       "the query '%s' is not a number from 0 to %d, and names need --list", wanted,
                       self->count - 1);
    return qd_fail(self->context, QD_ERROR_ARGUMENT,
                   "%s: the query '%s' is neither a name in it nor a number from 0 to %d",
                   self->asked->options[LIST], wanted, self->count - 1);
}

static qd_status load_lists(reranker *self)
{
    const char *const *given = self->asked->options;
    if (given[LIST])
        QD_TRY(qd_names_load(self->context, given[LIST], self->count, &self->names));
    if (given[QUERY])
        QD_TRY(find_query(self, given[QUERY]));
    self->sheet = (contact_sheet){&self->names, given[FOLDER]};
    for (int i = 0; i < self->names.count; i++) {
        char path[PATH_MAX];
        sheet_path(&self->sheet, i, path);
        QD_TRY(check_not_replaced(self->context, self->asked, path));
    }
    if (given[SHEET])
        QD_TRY(check_sheet(self->context, &self->sheet, self->query));
    if (!given[CLASSES])
        return QD_OK;
    self->classes = calloc((size_t)self->count, sizeof *self->classes);
    if (!self->classes)
        return qd_out_of_memory(self->context);
    return qd_classes_load(self->context, given[CLASSES], &self->names, self->count, self->classes);
}

static bool looks_like_similarities(const qd_matrix *matrix)
{
    for (int i = 0; i < matrix->count; i++)
        if (!(qd_matrix_row(matrix, i)[i] > qd_matrix_row(matrix, i)[(i + 1) % matrix->count]))
            return false;
    return true;
}

/* The matrix is let go as soon as the job has it: memory is what limits the number of items. */
static qd_status start_job(reranker *self)
{
    const char *path = self->asked->operands[0];
    qd_matrix distances;
    QD_TRY(qd_matrix_load(self->context, path, &distances));
    self->count = distances.count;
    if (looks_like_similarities(&distances))
        qd_notice(self->context,
                  "%s: each item is far from itself; are these similarities, not distances?", path);
    qd_status status = load_lists(self);
    request asked = *self->asked;
    if (self->classes || asked.options[SHEET]) /* they need more than the top */
        asked.values[qd_method_find_param(asked.command->method, "top")] = NULL;
    if (status == QD_OK)
        status = request_job(self->context, &asked, &self->job);
    const qd_array matrix = {2, QD_F32, (int64_t[]){self->count, self->count}, NULL,
                             distances.values};
    if (status == QD_OK)
        status = qd_name_file(
            self->context, path,
            qd_job_feed_inputs(self->job, &(qd_input){"distances", .array = &matrix}, 1));
    qd_matrix_free(&distances);
    return status;
}

static qd_status sort(reranker *self, int when, bool is_last)
{
    const double start = qd_job_report(self->job)->seconds;
    qd_ranks_free(&self->ranks);
    QD_TRY(qd_rerank_ranks(self->job, &self->ranks));
    self->aside += is_last ? 0 : qd_job_report(self->job)->seconds - start;
    self->sheet.length = qd_min(self->ranks.length, SHEET_COLUMNS);
    memcpy(self->sheet.lists[when], qd_ranks_list(&self->ranks, self->query),
           (size_t)self->sheet.length * sizeof(int));
    if (!self->classes)
        return QD_OK;
    return qd_ranks_score(self->context, &self->ranks, self->classes, &self->score);
}

static int k_of_round(const reranker *self, int round)
{
    if (is_diffusion(self->asked))
        return qd_min(whole_param(self->asked, "neighbors"), self->count - 1);
    return qd_min(whole_param(self->asked, "first-k"), self->count - 1) + round - 1;
}

static int watch(void *user, qd_job *job)
{
    reranker *self = user;
    const int round = qd_job_report(job)->iterations;
    progress_update(&self->bar, qd_job_report(job));
    if (self->trace && (self->watched = sort(self, AFTER, false)) == QD_OK)
        fprintf(self->trace, "%d,%d,%.4f\n", round, k_of_round(self, round), self->score);
    return self->watched != QD_OK;
}

static qd_status run_traced(reranker *self)
{
    const char *path = self->asked->options[TRACE];
    if (path) {
        QD_TRY(qd_draft_open(self->context, &command_drafts, path, &self->trace));
        fputs("iteration,k,map\n", self->trace);
    }
    self->bar = progress_start(self->asked->common[COMMON_QUIET] != NULL);
    const qd_status status = qd_job_run(self->job, watch, self);
    progress_end(&self->bar);
    if (path)
        QD_TRY(qd_draft_close(self->context, path, self->trace));
    return status == QD_CANCELLED
               ? qd_fail(self->context, self->watched, "%s: a round could not be scored", path)
               : status;
}

static qd_status save_sheet(reranker *self)
{
    self->sheet.classes = self->classes;
    qd_image picture;
    qd_status status = draw_sheet(self->context, &self->sheet, &picture);
    if (status == QD_OK)
        status = qd_image_write(self->context, &command_drafts, self->asked->options[SHEET],
                                &picture, NULL);
    qd_image_free(&picture);
    return status;
}

/* The ranks are freed before the distances are fetched, so that both are never in memory. */
static qd_status keep_results(reranker *self)
{
    const char *piped = piped_flag(self->asked);
    if (piped) {
        qd_notice(self->context, "the query's list is not printed: --%s has standard output",
                  piped);
        return QD_OK;
    }
    self->results = calloc((size_t)self->length, sizeof(int));
    if (!self->results)
        return qd_out_of_memory(self->context);
    memcpy(self->results, qd_ranks_list(&self->ranks, self->query),
           (size_t)self->length * sizeof(int));
    return QD_OK;
}

/* As CSV; or in the report, if that has standard output. */
static qd_status give_results(const reranker *self, const float *distances, json_t *report)
{
    json_t *list = self->asked->common[COMMON_JSON] ? json_array() : NULL;
    if (list)
        json_object_set_new(report, "results", list);
    else
        puts("rank,name,distance");
    for (int place = 0; place < self->length; place++) {
        const int item = self->results[place];
        char number[16];
        snprintf(number, sizeof number, "%d", item);
        const char *name = self->names.count > 0 ? self->names.names[item] : number;
        const double distance = distances[item];
        if (list) {
            json_array_append_new(list, json_pack("{si so sf}", "rank", place + 1, "name",
                                                  json_of_text(name), "distance", distance));
        } else {
            printf("%d,", place + 1);
            print_csv_name(name);
            printf(",%.9g\n", distance);
        }
    }
    return fflush(stdout) == 0 && !ferror(stdout)
               ? QD_OK
               : qd_fail_to(self->context, "write", QD_STANDARD_OUTPUT, errno);
}

static qd_status write_outputs(reranker *self, json_t *report)
{
    const char *const *paths = self->asked->options;
    const int top = whole_param(self->asked, "top");
    self->length = top > 0 ? qd_min(top, self->count) : self->count;
    if (paths[SHEET])
        QD_TRY(save_sheet(self));
    if (paths[OUTPUT])
        QD_TRY(qd_ranks_write(self->context, &command_drafts, paths[OUTPUT], &self->ranks,
                              self->length, &self->names));
    if (paths[QUERY])
        QD_TRY(keep_results(self));
    qd_ranks_free(&self->ranks);
    if (!paths[SAVE_MATRIX] && !self->results)
        return QD_OK;
    qd_matrix distances;
    QD_TRY(qd_rerank_matrix(self->job, &distances));
    qd_status status = QD_OK;
    if (paths[SAVE_MATRIX])
        status = qd_matrix_write(self->context, &command_drafts, paths[SAVE_MATRIX], &distances);
    if (status == QD_OK && self->results)
        status = give_results(self, qd_matrix_row(&distances, self->query), report);
    qd_matrix_free(&distances);
    return status;
}

static qd_status rerank(reranker *self, json_t *report)
{
    QD_TRY(start_job(self));
    if (self->classes || self->asked->options[SHEET])
        QD_TRY(sort(self, BEFORE, false));
    const double before = self->score;
    QD_TRY(run_traced(self));
    QD_TRY(sort(self, AFTER, true));
    qd_report whole = *qd_job_report(self->job);
    whole.seconds -= self->aside;
    describe_job(&whole, report);
    json_object_set_new(report, "items", json_integer(self->count));
    QD_TRY(write_outputs(self, report));
    if (!self->classes)
        return QD_OK;
    json_object_update_new(report,
                           json_pack("{sf sf}", "map_before", before, "map_after", self->score));
    if (!self->asked->common[COMMON_JSON])
        qd_notice(self->context, "MAP is %.2f%% before, and %.2f%% after", before, self->score);
    return QD_OK;
}

static qd_status work(qd_context *context, const request *asked, json_t *report)
{
    reranker self = {context, asked};
    const qd_status status = rerank(&self, report);
    qd_job_destroy(self.job);
    qd_ranks_free(&self.ranks);
    qd_names_free(&self.names);
    free(self.classes);
    free(self.results);
    return status;
}

static bool check_variant(const request *asked)
{
    static const struct {
        const char *name;
        bool is_for_diffusion;
    } flags[] = {
        {"first-k"}, {"last-k"}, {"neighbors", true}, {"alpha", true}, {"iterations", true}};
    for (int i = 0; i < QD_COUNT(flags); i++) {
        if (!given_param(asked, flags[i].name) || flags[i].is_for_diffusion == is_diffusion(asked))
            continue;
        if (flags[i].is_for_diffusion)
            say("--%s goes with --variant diffusion", flags[i].name);
        else
            say("--%s does not go with --variant diffusion, which has --neighbors", flags[i].name);
        return false;
    }
    return true;
}

static bool check(const request *asked)
{
    const char *const *given = asked->options;
    if (given[SHEET] && !given[LIST])
        say("--sheet needs --list, which names the pictures");
    else if (!given[SHEET] && given[FOLDER])
        say("--folder goes with --sheet");
    else if (!given[SHEET] && given[QUERY] && piped_flag(asked))
        say("--query and --%s cannot both go to standard output", piped_flag(asked));
    else if (given[TRACE] && !given[CLASSES])
        say("--trace needs --classes, to score each round");
    else
        return check_variant(asked);
    return false;
}

static int run(const request *asked)
{
    request own = *asked;
    own.device.stays_current = 1;
    return run_in_context(&own, work);
}

const command rerank_command = {
    .name = "rerank",
    .group = "Retrieval",
    .synopsis = "MATRIX -o ranks.txt [flags]",
    .summary = "Improve search results by what each item's neighbours say",
    .notes =
        "MATRIX has N lines of N distances, or is a NumPy .npy file.\n\n"
        "Examples:\n"
        "  quadrille rerank d.txt --list names.txt -o ranks.txt --top 20\n"
        "  quadrille rerank d.npy --list names.txt --classes classes.txt --json\n"
        "  quadrille rerank d.txt --list names.txt --sheet sheet.png --query cat.jpg\n"
        "  quadrille rerank d.txt --list names.txt --variant diffusion --query cat.jpg --top 10\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_whole_files = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_OUTPUT, "FILE",
                        "write a ranked list for each item, as text or as .npy", 'o'},
            [LIST] = {"list", OPTION_INPUT, "FILE",
                      "the items' names, one on each line, to write in place of their numbers"},
            [CLASSES] = {"classes", OPTION_INPUT, "FILE",
                         "lines of NAME:CLASS, to score the mean average precision (MAP)"},
            [SAVE_MATRIX] = {"save-matrix", OPTION_OUTPUT, "FILE",
                             "write the new distances, as text or as .npy"},
            [TRACE] = {"trace", OPTION_TRACE, "FILE.csv", "write the MAP after each round"},
            [SHEET] = {"sheet", OPTION_PICTURE, "FILE",
                       "draw one query's best results, before and after"},
            [QUERY] =
                {"query", OPTION_TEXT, "NAME",
                 "print this item's list as CSV, and make it the sheet's query; a name or a number",
                 .prints = true},
            [FOLDER] = {"folder", OPTION_TEXT, "FOLDER", "where the sheet finds the list's files"},
        },
    .method_name = "rerank",
    .check = check,
    .run = run,
};
