/* Running the quadrille command as a user would. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include <jansson.h>
#include <sys/types.h>

typedef struct outcome {
    int status;
    char out[8192], err[8192]; /* standard output is also in the file "stdout" */
} outcome;

/* `arguments` starts with the program, and ends with NULL. */
outcome run_program(const char *const *arguments);

/* Starts it, with its output going to the two files. */
pid_t start_program(const char *const *arguments, const char *out, const char *err);

#define quadrille(...) run_program((const char *const[]){QUADRILLE_COMMAND, __VA_ARGS__, NULL})

/* Runs a line of sh, in which `quadrille` is the command under test. */
outcome shell(const char *line);

/* The command succeeded and printed one JSON object, which this returns. */
json_t *report_of(outcome result);

/* Running a line that the viewer showed, after removing `saved`, writes those same bytes again. */
void assert_command_writes_the_same(const char *line, const char *saved);

void assert_success(outcome result);

/* That exit status, nothing on standard output, and one line with `part` on standard error. */
void assert_refusal(outcome result, int status, const char *part);

#endif
