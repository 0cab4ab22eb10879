/* --factor and --rate, which a method has if it can seek between frames. */
#ifndef QD_CLI_ARGS_PACE_H
#define QD_CLI_ARGS_PACE_H

#include "cli/args/command.h"

enum { PACE_OPTIONS = 2 };
extern const option pace_options[PACE_OPTIONS];

/* As qd_encoder_retime() takes them. */
typedef struct pace {
    int factor;
    double rate;
    bool is_given;
} pace;

/* False after a usage error. */
bool parse_pace(const request *asked, pace *parsed);

#endif
