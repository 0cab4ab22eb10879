/* A command of the program, and what the user asked of it. */
#ifndef QD_CLI_COMMAND_H
#define QD_CLI_COMMAND_H

#include "frontend.h"

enum { EXIT_USAGE = 2, MAX_OPTIONS = 8, MAX_PARAMS = 32 };

typedef enum option_kind {
    OPTION_SWITCH,
    OPTION_TEXT,
    OPTION_INPUT,
    OPTION_OUTPUT,
    OPTION_PICTURE, /* an output whose extension names its format; "-" is standard output */
    OPTION_EXACT_PICTURE = OPTION_PICTURE + QD_NEED_EXACT,
    OPTION_LAYER = OPTION_PICTURE + QD_NEED_ALPHA,
    OPTION_DEEP_PICTURE = OPTION_PICTURE + QD_NEED_16_BITS
} option_kind;

/* A flag that is not one of the method's parameters. */
typedef struct option {
    const char *name;
    option_kind kind;
    const char *placeholder, *help;
    char letter;
} option;

enum {
    COMMON_PAPER,
    COMMON_DEVICE,
    COMMON_SEED,
    COMMON_JSON,
    COMMON_QUIET,
    COMMON_HELP,
    COMMON_OPTIONS
};
extern const option common_options[COMMON_OPTIONS];

typedef struct request request;

typedef struct command {
    const char *name, *synopsis, *summary;
    const char *notes; /* the end of its help */
    int least_operands, most_operands;
    bool needs_output;
    option options[MAX_OPTIONS];
    const qd_param_table *table;
    /* Returns the exit status. */
    int (*run)(const request *asked);
} command;

struct request {
    const command *command;
    char **operands;
    int operand_count;
    /* What was given for each option and parameter, or NULL. A switch gives its own name. */
    const char *common[COMMON_OPTIONS], *options[MAX_OPTIONS], *values[MAX_PARAMS];
    qd_context_params device;
    qd_any_params params;
};

extern const command segment_command, colorize_command, saliency_command, superpixels_command,
    view_command;

bool takes_common(const command *chosen, int common);

/* Reads the arguments after the command's name, which it reorders. False after a usage error. */
bool parse_request(const command *chosen, int count, char **arguments, request *self);

/* Whether the user gave the parameter of that name. */
bool request_has(const request *self, const char *name);

void print_command_help(const command *chosen);

#endif
