/* quadrille index */
#include <string.h>
#include <unistd.h>

#include "cli/commands/collection.h"
#include "cli/run/files.h"
#include "cli/run/interrupt.h"
#include "cli/run/outputs.h"
#include "cli/run/run.h"
#include "core/matrix.h"
#include "media/indexes/index_file.h"
#include "media/udlf/matrix.h"

enum { OUTPUT, SAVE_LIST, SAVE_DESCRIPTORS, STRUCTURE };

static bool needs_matrix(const request *asked)
{
    return asked->options[OUTPUT] || !asked->options[SAVE_DESCRIPTORS];
}

static qd_status check_file(qd_context *context, const request *asked, const char *path)
{
    if (asked->options[SAVE_LIST] && !qd_fits_a_line(path))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "%s: a list cannot hold a name with a line break, or a space at its end",
                       path);
    return QD_OK;
}

static qd_status find_files(qd_context *context, const request *asked, qd_names *files)
{
    qd_names others = {0};
    qd_status status = QD_OK;
    for (int i = 0; status == QD_OK && i < asked->operand_count; i++)
        status = list_files(context, asked->operands[i], NULL, files, &others);
    mention_others(context, &others);
    qd_names_free(&others);
    for (int i = 0; status == QD_OK && i < files->count; i++)
        status = check_not_replaced(context, asked, files->names[i]);
    QD_TRY(status);
    if (files->count == 0)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s: there are no pictures or videos",
                       asked->operands[0]);
    status = needs_matrix(asked) ? qd_check_count(context, files->count) : QD_OK;
    if (status != QD_OK)
        qd_set_error(context, "%s; --save-descriptors with no -o takes any number, for `search`",
                     context->error);
    return status;
}

/* It may drop the descriptors' structure. */
static qd_status write_matrix(collection *self)
{
    const char *const *given = self->asked->options;
    const qd_index *index = &self->index;
    for (int i = 0; !given[STRUCTURE] && i < index->names.count; i++)
        memset(index->descriptors + i * QD_STRUCTURED_LENGTH + QD_DESCRIPTOR_LENGTH, 0,
               sizeof(float[QD_STRUCTURED_LENGTH - QD_DESCRIPTOR_LENGTH]));
    qd_matrix distances;
    const double start = qd_now();
    QD_TRY(qd_distances(self->context, index->descriptors, index->names.count, QD_STRUCTURED_LENGTH,
                        &distances));
    self->seconds += qd_now() - start;
    qd_status status = QD_OK;
    if (given[OUTPUT])
        status = qd_matrix_write(self->context, &command_drafts, given[OUTPUT], &distances);
    qd_matrix_free(&distances);
    return status;
}

static qd_status write_outputs(collection *self)
{
    const request *asked = self->asked;
    qd_index saved = self->index;
    saved.sources = (qd_names){(char **)asked->operands, asked->operand_count};
    if (saved.names.count == 0)
        return qd_fail(self->context, QD_ERROR_FORMAT, "no file could be read");
    if (asked->options[SAVE_DESCRIPTORS])
        QD_TRY(qd_index_write(self->context, &command_drafts, asked->options[SAVE_DESCRIPTORS],
                              &saved));
    if (needs_matrix(asked))
        QD_TRY(write_matrix(self));
    if (!asked->options[SAVE_LIST])
        return QD_OK;
    return qd_write_file(self->context, &command_drafts, asked->options[SAVE_LIST], qd_write_names,
                         &saved.names);
}

/* With its own name forgotten, an output would take that of the first photo. */
static qd_status spare_media(qd_context *context, const request *asked)
{
    for (int i = OUTPUT; i <= SAVE_DESCRIPTORS; i++) {
        const char *path = asked->options[i];
        if (path && !is_standard_output(path) && access(path, F_OK) == 0 && may_be_media(path))
            return qd_fail(context, QD_ERROR_ARGUMENT,
                           "%s: an output would replace this picture or video", path);
    }
    return QD_OK;
}

static qd_status work(qd_context *context, const request *asked, json_t *report)
{
    collection self = {context, asked, report,
                       asked->options[STRUCTURE] || asked->options[SAVE_DESCRIPTORS], check_file};
    qd_names files = {0};
    qd_status status = find_files(context, asked, &files);
    if (status == QD_OK)
        status = spare_media(context, asked);
    if (status == QD_OK)
        status = describe_files(&self, &files);
    if (status == QD_OK)
        status = write_outputs(&self);
    report_collection(&self, self.index.names.count);
    qd_names_free(&files);
    qd_index_free(&self.index);
    return status;
}

static bool check(const request *asked)
{
    const char *saved = asked->options[SAVE_DESCRIPTORS];
    for (int i = 0; saved && i < asked->operand_count; i++) {
        if (!*asked->operands[i] || strcmp(asked->operands[i], QD_STANDARD_INPUT) == 0) {
            say("--save-descriptors needs files that have names, for `search` to give");
            return false;
        }
    }
    return true;
}

static int run(const request *asked)
{
    return run_in_context(asked, work);
}

const command index_command = {
    .name = "index",
    .group = "Retrieval",
    .synopsis = "FILE_OR_FOLDER... -o distances.txt [--save-list names.txt] [flags]",
    .summary = "Measure how unlike each pair of photos or videos is",
    .notes =
        "Files are taken in the order given, and a folder's in name order. One that cannot be\n"
        "read is named and left out, and the exit status is then 1.\n\n"
        "Examples:\n"
        "  quadrille index photos/ -o d.txt --save-list names.txt\n"
        "  quadrille rerank d.txt --list names.txt -o ranks.txt\n"
        "  quadrille index photos/ --save-descriptors photos.qdi\n"
        "  quadrille search cat.jpg photos.qdi\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .needs_output = true,
    .takes_whole_files = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_OUTPUT, "FILE",
                        "write the matrix of distances, as text or as .npy", 'o'},
            [SAVE_LIST] = {"save-list", OPTION_OUTPUT, "FILE",
                           "write the files' names, in the matrix's order"},
            [SAVE_DESCRIPTORS] = {"save-descriptors", OPTION_OUTPUT, "FILE.qdi",
                                  "write what `search` needs, so that it reads no photo again"},
            [STRUCTURE] = {"structure", OPTION_SWITCH,
                           .help = "let the matrix compare the layout of brightness too"},
        },
    .check = check,
    .run = run,
};
