/* The list of commands: one for each method that has a usage, made from its description, and the
 * few that are more than a method. */
#include <stdio.h>
#include <string.h>

#include "cli/args/pace.h"
#include "cli/run/driver.h"
#include "core/array.h"

enum { MAX_COMMANDS = 128, NAME_SIZE = 64 };

typedef struct entry {
    command made;
    char frames_flag[NAME_SIZE]; /* the name of the flag that chooses a clip's frames */
} entry;

static const qd_port *find_drawn(const qd_method *method)
{
    const qd_port *port;
    for (int i = 0; (port = qd_method_output(method, i)); i++)
        if (port->flag && strcmp(port->flag, "draw") == 0)
            break;
    return port;
}

static option output_option(const qd_method *method, const qd_port *port)
{
    static const option_kind pictures[] = {[QD_KIND_PICTURE] = OPTION_PICTURE,
                                           [QD_KIND_LABELS] = OPTION_EXACT_PICTURE,
                                           [QD_KIND_LAYER] = OPTION_LAYER,
                                           [QD_KIND_REGIONS] = OPTION_DEEP_PICTURE};
    option made = {
        port->flag,  OPTION_OUTPUT, "FILE", port->help, strcmp(port->flag, "output") == 0 ? 'o' : 0,
        .port = port};
    if (port->kind < QD_KIND_FIELD) {
        made.kind = pictures[port->kind];
        return made;
    }
    made.extension = port->kind == QD_KIND_FIELD   ? "flo"
                     : port->kind == QD_KIND_MODEL ? "json"
                     : port->kind == QD_KIND_BANDS ? "npy"
                                                   : "csv";
    made.kind = port->kind == QD_KIND_BANDS ? OPTION_BANDS : made.kind;
    made.drawn = made.letter ? find_drawn(method) : NULL;
    if (made.drawn)
        made.kind = port->kind == QD_KIND_TABLE ? OPTION_FINDINGS : OPTION_FIELD;
    return made;
}

/* The outputs come first, so that -o is the first option. */
static void list_options(const qd_method *method, entry *self)
{
    option *next = self->made.options;
    const qd_port *port;
    for (int i = 0; (port = qd_method_output(method, i)); i++)
        if (port->flag)
            *next++ = output_option(method, port);
    if (qd_method_can(method, QD_HAS_ENERGY))
        *next++ = (option){"trace", OPTION_TRACE, "FILE.csv", "write the energy of each iteration",
                           .extension = "csv"};
    for (int i = 0; qd_method_can(method, QD_SEEKS) && i < PACE_OPTIONS; i++)
        *next++ = pace_options[i];
    for (int i = 0; (port = qd_method_input(method, i)); i++) {
        self->made.least_operands += port->presence == QD_REQUIRED && !port->flag;
        const bool is_clip = port->presence == QD_BEFOREHAND;
        if (port->kind == QD_KIND_SPACING)
            *next++ = (option){port->flag, OPTION_TEXT, "X,Y[,Z]", port->help, .port = port};
        else if (port->kind == QD_KIND_BOX)
            *next++ =
                (option){port->flag, OPTION_TEXT, "X,Y,WIDTH,HEIGHT", port->help, .port = port};
        else if (port->kind == QD_KIND_POINTS)
            *next++ = (option){port->flag, OPTION_TEXT, "X,Y[,FRAME]", port->help, .port = port};
        else if (port->flag)
            *next++ = (option){port->flag, OPTION_INPUT,
                               is_clip                       ? "VIDEO"
                               : port->kind == QD_KIND_MODEL ? "FILE.json"
                               : port->kind == QD_KIND_BANDS ? "FILE.npy"
                                                             : "FILE",
                               port->help, .port = port};
        if (!port->flag || !is_clip)
            continue;
        snprintf(self->frames_flag, NAME_SIZE, "%s-frames", port->flag);
        *next++ = (option){self->frames_flag, OPTION_TEXT, "FIRST:LAST",
                           "the frames of that video to use; --crop applies to it too"};
    }
}

static void make_command(const qd_method *method, entry *self)
{
    const bool compares = method->feeding == QD_FEEDING_SEQUENCE;
    self->made = (command){method->name,
                           method->group,
                           method->usage,
                           method->summary,
                           method->notes ? method->notes : "",
                           .needs_output = true,
                           .takes_video = method->feeding != QD_FEEDING_SINGLE,
                           .compares_frames = compares,
                           .takes_whole_files = !qd_is_image_kind(qd_method_input(method, 0)->kind),
                           .takes_volumes = qd_method_input(method, 0)->takes_volumes,
                           .sharing = qd_method_can(method, QD_SHARES_FRAMES)     ? SHARES_FRAMES
                                      : qd_method_can(method, QD_SHARES_CHANNELS) ? SHARES_CHANNELS
                                                                                  : SHARES_NOTHING,
                           .method = method,
                           .check = check_method,
                           .run = run_method};
    list_options(method, self);
    /* Two pictures can stand for a video, if they give a picture and nothing is learnt first. */
    const option *output = self->made.options;
    const bool takes_pair =
        compares && (output->drawn || output->kind >= OPTION_PICTURE) && !self->frames_flag[0];
    self->made.most_operands = self->made.least_operands + takes_pair;
    if (self->made.takes_volumes && !self->made.takes_whole_files)
        self->made.most_operands = QD_MAX_BANDS;
}

const command *command_at(int index)
{
    static const command *const others[] = {&index_command,    &search_command, &rerank_command,
                                            &batch_command,    &view_command,   &devices_command,
                                            &calibrate_command};
    static entry entries[MAX_COMMANDS];
    static int count;
    const bool is_listed = count > 0;
    for (int i = 0; !is_listed && qd_method_at(i) && count + QD_COUNT(others) < MAX_COMMANDS; i++)
        if (qd_method_at(i)->usage)
            make_command(qd_method_at(i), &entries[count++]);
    for (int i = 0; !is_listed && i < QD_COUNT(others); i++) {
        entries[count].made = *others[i];
        entries[count++].made.method = qd_method_find(others[i]->method_name);
    }
    return index < count ? &entries[index].made : NULL;
}

const command *find_command(const char *name)
{
    int index = 0;
    while (command_at(index) && strcmp(name, command_at(index)->name) != 0)
        index++;
    return command_at(index);
}
