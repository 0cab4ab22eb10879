/* A command of the program, and what the user asked of it. */
#ifndef QD_CLI_ARGS_COMMAND_H
#define QD_CLI_ARGS_COMMAND_H

#include <jansson.h>

#include "core/context.h"
#include "core/numeric.h"
#include "core/params.h"
#include "media/pictures/picture.h"

enum { EXIT_USAGE = 2, MAX_OPTIONS = 24, MAX_DEVICES = 32, MAX_POINTS = 1000 };

typedef enum option_kind {
    OPTION_SWITCH,
    OPTION_TEXT,
    OPTION_INPUT,
    OPTION_OUTPUT,
    OPTION_TRACE,
    OPTION_BANDS,    /* .npy; or one band as a picture */
    OPTION_FINDINGS, /* CSV; or drawn, if it has the name of a picture or a video */
    OPTION_FIELD,    /* .flo or .npy; or likewise drawn */
    OPTION_PICTURE,  /* or a video; its extension names its format */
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
    const char *extension; /* of an output that is no picture, for a batch */
    /* The method's input or output, and the output that a picture's name gets in its place. */
    const qd_port *port, *drawn;
    bool prints; /* results on standard output, so the command needs no other output */
} option;

enum {
    COMMON_PAPER,
    COMMON_FRAMES,
    COMMON_CROP,
    COMMON_NODATA,
    COMMON_NO_ALPHA,
    COMMON_STRIP,
    COMMON_QUALITY,
    COMMON_JPEG_QUALITY, /* in its place, where the method has a --quality of its own */
    COMMON_NO_AUDIO,
    COMMON_KEEP_GOING,
    COMMON_KEEP_PARTIAL,
    COMMON_TIMES,
    COMMON_DEVICE,
    COMMON_SEED,
    COMMON_JSON,
    COMMON_QUIET,
    COMMON_HELP,
    COMMON_OPTIONS
};
extern const option common_options[COMMON_OPTIONS];

/* What several devices can share. */
typedef enum sharing { SHARES_NOTHING, SHARES_CHANNELS, SHARES_FRAMES, SHARES_FILES } sharing;

/* Beside the N of gl:N. */
enum { ANY_GL = -1, THE_CPU = -2 };

/* Both are included. */
typedef struct frame_range {
    int first, last;
} frame_range;

/* In the file's own pixels and frames. */
typedef struct chosen_point {
    double x, y;
    int frame; /* -1 for the first that is read */
} chosen_point;

typedef struct request request;

typedef struct command {
    const char *name, *group, *synopsis, *summary;
    const char *notes; /* the end of its help */
    int least_operands, most_operands;
    bool needs_output, takes_video; /* one that does not can still take a video's frame */
    bool compares_frames;           /* then two pictures are a video too, and give one picture */
    bool takes_whole_files;         /* so there is no --frames or --crop */
    bool takes_volumes;             /* and several inputs as the bands of one */
    bool shows_files;               /* so it has --nodata, though it needs no output */
    bool is_about_devices;          /* so there is no --device or --seed */
    sharing sharing;
    option options[MAX_OPTIONS];
    const char *method_name; /* of the method whose parameters it takes, or NULL */
    const qd_method *method; /* that method, which the list of commands looks up */
    /* What must hold between its flags; false after a usage error. May be NULL. */
    bool (*check)(const request *asked);
    /* Returns the exit status. */
    int (*run)(const request *asked);
    /* In place of `run`, if the first argument names a method: makes the command for that one. */
    bool (*join)(const char *word, struct command *joined);
    const struct command *single; /* of a command that was made so: the one for a single file */
} command;

struct request {
    const command *command;
    const char **operands; /* here and in the options, - has become the stream's name */
    int operand_count;
    /* What was given for each option and parameter, or NULL. A switch gives "1". */
    const char *common[COMMON_OPTIONS], *options[MAX_OPTIONS], *values[QD_MAX_PARAMS];
    frame_range frames;
    int crop[4];                     /* x, y, width and height */
    double nodata;                   /* if it is given */
    double spacing[3], box[4];       /* zeros unless they are given */
    chosen_point points[MAX_POINTS]; /* of the one flag that repeats */
    int point_count;
    int quality;                            /* of JPEG */
    int devices[MAX_DEVICES], device_count; /* none for `auto` */
    qd_context_params device;               /* the first */

    /* In a batch: the worker's context, where an error stays, and what receives the report. The
     * worker then publishes the outputs. */
    qd_context *context;
    json_t *report;
};

/* In the order of the help; NULL past the last. */
const command *command_at(int index);

/* NULL if there is none of that name. */
const command *find_command(const char *name);

/* Those that are more than a method. */
extern const command index_command, search_command, rerank_command, batch_command, view_command,
    devices_command, calibrate_command;

bool takes_common(const command *chosen, int common);

/* Reads the arguments after the command's name, which it reorders. False after a usage error. */
bool parse_request(const command *chosen, int count, const char **arguments, request *self);

/* Moves past a whole number, if one is there. */
bool take_number(const char **text, int most, int *number);

/* Reads FIRST:LAST for the flag of that name; NULL is all frames. False after a usage error. */
bool parse_frames(const char *name, const char *given, frame_range *range);

/* Adds X,Y[,FRAME] to the request's points. False after a usage error. */
bool add_point(request *self, const char *name, const char *text);

/* Reads a spacing and a box, and sees that the points lie within --frames and --crop. False after a
 * usage error. */
bool read_numbers(request *self);

/* Whether the method's switch of that name is given. */
bool request_has(const request *self, const char *name);

/* The `check` of a method's command. */
bool check_method(const request *asked);

qd_preset request_preset(const request *self);

/* The parameters that the user gave. Returns how many. */
int request_settings(const request *self, qd_setting settings[QD_MAX_PARAMS]);

/* The value that a parameter comes to, whether it was given or not. */
void request_value(const request *self, int param, char text[QD_PARAM_TEXT]);

/* A job of the command's method, with those parameters. */
qd_status request_job(qd_context *context, const request *self, qd_job **job);

/* A flag, as help, the manual page and completion all see it. */
typedef struct flag_help {
    option flag;
    char text[512];                  /* what it does */
    char details[4 * QD_PARAM_TEXT]; /* a parameter's range and defaults */
    const char *group;               /* a heading, if the flag is the first under it */
} flag_help;

enum { MAX_FLAGS = MAX_OPTIONS + QD_MAX_PARAMS + COMMON_OPTIONS };

/* Returns how many there are. */
int list_flags(const command *chosen, flag_help flags[MAX_FLAGS]);

void print_command_help(const command *chosen);

#endif
