/* quadrille batch */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/batch/dispatcher.h"
#include "cli/batch/nested.h"
#include "cli/batch/worker_pool.h"
#include "cli/run/messages.h"
#include "cli/run/outputs.h"
#include "media/video/video.h"
#include "platform/folders.h"

enum { SHARD, FORMAT, WORKERS, REDO, OWN_OPTIONS };

/* They follow the method's. */
enum { FIRST_OWN = MAX_OPTIONS - OWN_OPTIONS };

typedef struct batch {
    request asked; /* of the method itself */
    const char *shard, *format;
    int shard_index, shard_count;
    batch_rules rules;
} batch;

static bool read_shard(batch *self)
{
    const char *text = self->shard ? self->shard : "0/1";
    if (take_number(&text, INT_MAX, &self->shard_index) && *text++ == '/' &&
        take_number(&text, INT_MAX, &self->shard_count) && !*text &&
        self->shard_index < self->shard_count)
        return true;
    say("--shard must be I/N, with I from 0 to N - 1, not '%s'", self->shard);
    return false;
}

static bool read_workers(batch *self, const char *given)
{
    const char *text = given;
    if (!text || (take_number(&text, MOST_WORKERS, &self->rules.most_workers) && !*text &&
                  self->rules.most_workers > 0))
        return true;
    say("--workers must be a whole number from 1 to %d, not '%s'", MOST_WORKERS, given);
    return false;
}

static bool read_format(batch *self, const char *given)
{
    if (!given)
        return true;
    if (!self->asked.options[0] || self->asked.command->options[0].kind < OPTION_FINDINGS) {
        say("--format goes with an -o that can be a picture or a video");
        return false;
    }
    char name[16];
    self->format = given + (given[0] == '.');
    snprintf(name, sizeof name, ".%s", self->format);
    if (!strpbrk(self->format, "./") &&
        (qd_is_video_name(name) || qd_check_picture_name(NULL, name, QD_NEED_NOTHING) == QD_OK))
        return true;
    say("--format must be a picture's or a video's extension, such as tif or mkv, not '%s'", given);
    return false;
}

/* What would fail for every file is said once. */
static qd_status check_files(qd_context *context, const request *asked)
{
    for (int i = 0; i < asked->operand_count; i++)
        if (strcmp(asked->operands[i], QD_STANDARD_INPUT) == 0)
            return qd_fail(context, QD_ERROR_ARGUMENT, "a batch cannot read standard input");
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *flag = &asked->command->options[i];
        const char *path = asked->options[i];
        struct stat info;
        if (is_output(asked, i) && (!*path || is_standard_output(path)))
            return qd_fail(context, QD_ERROR_ARGUMENT, "in a batch, --%s names a folder",
                           flag->name);
        if (path && flag->kind == OPTION_INPUT && stat(path, &info) != 0)
            return qd_fail_to(context, "read", path, errno);
        if (path && flag->kind == OPTION_INPUT && !S_ISREG(info.st_mode))
            return qd_fail(context, QD_ERROR_ARGUMENT, "%s: in a batch, --%s names a plain file",
                           path, flag->name);
    }
    return check_has_output(context, asked);
}

static qd_status make_output_folders(qd_context *context, const request *asked)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        if (!is_output(asked, i))
            continue;
        char inside[PATH_MAX];
        snprintf(inside, sizeof inside, "%s/", asked->options[i]);
        QD_TRY(qd_make_folders(context, inside));
    }
    return QD_OK;
}

static qd_status work(qd_context *context, const batch *self, batch_plan *plan, int *failures)
{
    QD_TRY(plan_batch(context, plan));
    plan_keep_shard(plan, self->shard_index, self->shard_count);
    QD_TRY(make_output_folders(context, &self->asked));
    resume_log record;
    resume_log_open(&record, context, plan, self->shard);
    qd_status status = mention_nested_inputs(context, &record);
    if (status == QD_OK)
        status = run_plan(context, &record, self->rules, failures);
    resume_log_close(&record);
    return status;
}

static int run(const request *asked)
{
    const char *const *own = asked->options + FIRST_OWN;
    batch self = {*asked, own[SHARD], .rules = {.redoes_all = own[REDO] != NULL}};
    self.asked.command = asked->command->single;
    memset(self.asked.options + FIRST_OWN, 0, OWN_OPTIONS * sizeof *own);
    if (!read_shard(&self) || !read_workers(&self, own[WORKERS]) ||
        !read_format(&self, own[FORMAT]))
        return EXIT_USAGE;
    qd_context errors = {asked->device};
    batch_plan plan = {&self.asked, self.format};
    int failures = 0;
    qd_status status = check_files(&errors, asked);
    if (status == QD_OK)
        status = work(&errors, &self, &plan, &failures);
    plan_free(&plan);
    return status != QD_OK ? refuse(&errors, status) : failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* The method's flags and ours, as one command. */
static bool join(const char *word, command *joined)
{
    static char name[64];
    const command *method = find_command(word);
    const qd_port *first = method ? qd_method_input(method->method, 0) : NULL;
    if (!first || first->kind != QD_KIND_PICTURE || method->least_operands != 1) {
        say("batch needs first a method that takes one picture or video, not '%s'; see `quadrille "
            "batch --help`",
            word);
        return false;
    }
    snprintf(name, sizeof name, "batch %s", method->name);
    *joined = *method;
    joined->name = name;
    joined->single = method;
    joined->synopsis = batch_command.synopsis + strlen("METHOD ");
    joined->notes = batch_command.notes;
    joined->most_operands = INT_MAX;
    joined->sharing = SHARES_FILES;
    joined->run = run;
    memcpy(joined->options + FIRST_OWN, batch_command.options, OWN_OPTIONS * sizeof(option));
    return true;
}

const command batch_command = {
    .name = "batch",
    .group = "Many files, and watching",
    .synopsis = "METHOD FILE_OR_FOLDER... -o FOLDER [flags]",
    .summary = "Run a method on many files, with every GPU and core",
    .notes = "METHOD is any command that takes one picture or video, with its own flags.\n"
             "Each output flag names a folder.\n"
             "A file that fails does not stop the rest. Running again skips what is finished.\n\n"
             "Examples:\n"
             "  quadrille batch saliency photos/ -o maps/ --mask masks/\n"
             "  quadrille batch segment scans/ --labels labels/ -k 3 --shard 0/8 --json\n",
    .least_operands = 1,
    .sharing = SHARES_FILES,
    .options =
        {
            [SHARD] = {"shard", OPTION_TEXT, "I/N", "do only share I of N, with I from 0"},
            [FORMAT] = {"format", OPTION_TEXT, "EXTENSION",
                        "write -o's pictures or videos so, in place of png or mp4"},
            [WORKERS] = {"workers", OPTION_TEXT, "N",
                         "work on at most so many files at once, to save memory"},
            [REDO] = {"redo", OPTION_SWITCH, .help = "do the finished files again too"},
        },
    .join = join,
};
