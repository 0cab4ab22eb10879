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

pid_t start_program(const char *const *arguments, const char *out, const char *err)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    assert_int_equal(
        posix_spawnp(&child, arguments[0], &files, NULL, (char *const *)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    return child;
}

outcome run_program(const char *const *arguments)
{
    const pid_t child = start_program(arguments, "stdout", "stderr");
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    outcome result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)};
    read_into("stdout", result.out, sizeof result.out);
    read_into("stderr", result.err, sizeof result.err);
    return result;
}

outcome shell(const char *line)
{
    static const char script[] = "quadrille() { \"$0\" \"$@\"; }; eval \"$1\"";
    return run_program((const char *[]){"sh", "-c", script, QUADRILLE_COMMAND, line, NULL});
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

void assert_command_writes_the_same(const char *line, const char *saved)
{
    assert_int_equal(rename(saved, "by-viewer.png"), 0);
    assert_success(shell(line));
    assert_true(same_files(saved, "by-viewer.png"));
}
