#include "cli/outputs.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/messages.h"

bool is_standard_output(const char *path)
{
    return strcmp(path, QD_STANDARD_OUTPUT) == 0;
}

/* A file by its inode or, if it does not exist yet, by its folder's inode and its name. */
typedef struct identity {
    struct stat node;
    const char *name;
} identity;

static bool identify(const char *path, identity *file)
{
    file->name = "";
    if (stat(path, &file->node) == 0)
        return S_ISREG(file->node.st_mode);
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    file->name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return stat(dirname(copy), &file->node) == 0;
}

static bool same_file(const char *one, const char *other)
{
    identity a;
    identity b;
    if (strcmp(one, other) == 0 && is_standard_output(one))
        return true;
    return identify(one, &a) && identify(other, &b) && a.node.st_dev == b.node.st_dev &&
           a.node.st_ino == b.node.st_ino && strcmp(a.name, b.name) == 0;
}

static qd_status check_distinct(qd_context *context, const request *asked, int index)
{
    const char *path = asked->options[index];
    for (int i = 0; i < asked->operand_count; i++)
        if (same_file(path, asked->operands[i]))
            return qd_fail(context, QD_ERROR_ARGUMENT, "%s: an output would replace this input",
                           path);
    const option *options = asked->command->options;
    for (int i = 0; i < MAX_OPTIONS; i++)
        if (i != index && asked->options[i] && options[i].kind >= OPTION_INPUT &&
            same_file(path, asked->options[i]))
            return qd_fail(context, QD_ERROR_ARGUMENT, "%s: named by both --%s and --%s", path,
                           options[index].name, options[i].name);
    return QD_OK;
}

static qd_status check_standard_output(qd_context *context, const request *asked,
                                       const option *output)
{
    if (asked->common[COMMON_JSON])
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "--json and --%s cannot both go to standard output", output->name);
    if (output->kind >= OPTION_PICTURE && isatty(STDOUT_FILENO))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "standard output is a terminal: redirect it, or name a file");
    return QD_OK;
}

static qd_status check_output(qd_context *context, const request *asked, int index)
{
    const option *output = &asked->command->options[index];
    const char *path = asked->options[index];
    if (!*path)
        return qd_fail(context, QD_ERROR_ARGUMENT, "--%s needs a file's name", output->name);
    QD_TRY(check_distinct(context, asked, index));
    if (is_standard_output(path))
        QD_TRY(check_standard_output(context, asked, output));
    if (output->kind >= OPTION_PICTURE)
        QD_TRY(qd_check_picture_name(context, path, (qd_need)(output->kind - OPTION_PICTURE)));
    return qd_check_writable(context, path);
}

int check_outputs(const request *asked)
{
    const command *chosen = asked->command;
    bool has_output = asked->common[COMMON_JSON] != NULL;
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!asked->options[i] || chosen->options[i].kind < OPTION_OUTPUT)
            continue;
        has_output = true;
        qd_context checker = {0};
        const qd_status status = check_output(&checker, asked, i);
        if (status != QD_OK) {
            say("%s", checker.error);
            return status == QD_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
        }
    }
    if (has_output || !chosen->needs_output)
        return EXIT_SUCCESS;
    say("no output is named; usage: quadrille %s %s", chosen->name, chosen->synopsis);
    return EXIT_USAGE;
}

qd_status save_picture(qd_context *context, const char *path, const qd_image *picture)
{
    qd_image fitted = {0};
    if (!qd_keeps_floats(path))
        QD_TRY(qd_image_without_floats(context, picture, &fitted));
    const qd_status status = qd_image_save(context, path, fitted.data ? &fitted : picture);
    qd_image_free(&fitted);
    return status;
}

qd_status save_result(qd_context *context, const char *path, qd_job *job,
                      qd_status (*get)(qd_job *, qd_image *))
{
    if (!path)
        return QD_OK;
    qd_image picture;
    QD_TRY(get(job, &picture));
    const qd_status status = save_picture(context, path, &picture);
    qd_image_free(&picture);
    return status;
}
