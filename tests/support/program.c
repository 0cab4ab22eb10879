#include "support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"

static void read_into(const char *path, char *text, size_t size)
{
    char *whole = read_file(path, NULL);
    snprintf(text, size, "%s", whole);
    free(whole);
}

outcome run_program(const char *const *arguments)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    assert_int_equal(
        posix_spawnp(&child, arguments[0], &files, NULL, (char *const *)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)};
    read_into("stdout", result.out, sizeof result.out);
    read_into("stderr", result.err, sizeof result.err);
    return result;
}

void assert_success(outcome result)
{
    if (result.status != 0)
        fail_msg("exit status %d: %s", result.status, result.err);
}

json_t *report_of(outcome result)
{
    assert_success(result);
    json_t *report = json_loads(result.out, 0, NULL);
    assert_true(json_is_object(report));
    return report;
}

void assert_refusal(outcome result, int status, const char *part)
{
    assert_contains(result.err, part);
    assert_int_equal(result.status, status);
    assert_string_equal(result.out, "");
    assert_string_equal(result.err + strcspn(result.err, "\n"), "\n");
}
