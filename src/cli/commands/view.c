/* quadrille view */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/run/interrupt.h"
#include "cli/run/messages.h"
#include "cli/run/outputs.h"
#include "cli/run/report.h"
#include "cli/run/run.h"

enum { KEYS, SCREENSHOT, SIZE, SCALE, SPACING, MODE, MARKS, STROKES, BOX, RECOLOR, FLAT };

#if QUADRILLE_VIEWER
#include "media/pictures/picture.h"
#include "viewer/viewer.h"

typedef struct listener {
    const request *asked;
    json_t *report;
} listener;

/* The command goes to standard output, ready to be copied, unless something else needs that. */
static void on_saved(void *user, const char *files, const char *line)
{
    const request *asked = ((listener *)user)->asked;
    const char *screenshot = asked->options[SCREENSHOT];
    const bool taken = asked->common[COMMON_JSON] || (screenshot && is_standard_output(screenshot));
    if (!asked->common[COMMON_QUIET])
        say("saved %s%s%s", files, taken && line ? " " : "", taken && line ? line : "");
    if (!taken && line) {
        puts(line);
        fflush(stdout);
    }
}

static void on_close(void *user, const char *mode, const qd_report *last)
{
    json_t *report = ((listener *)user)->report;
    describe_job(last, report);
    json_object_set_new(report, "mode", json_string(mode));
}

static qd_status read_geometry(qd_context *errors, const request *asked, viewer_options *options)
{
    char *end = "";
    if (asked->options[SIZE]) {
        const long width = strtol(asked->options[SIZE], &end, 10);
        const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
        if (*end || width < 200 || height < 200 || width > 8192 || height > 8192)
            return qd_fail(errors, QD_ERROR_ARGUMENT,
                           "--size must be WIDTHxHEIGHT, each from 200 to 8192, not '%s'",
                           asked->options[SIZE]);
        options->width = (int)width;
        options->height = (int)height;
    }
    if (asked->options[SCALE]) {
        options->scale = strtod(asked->options[SCALE], &end);
        if (*end || !(options->scale >= 0.5 && options->scale <= 4))
            return qd_fail(errors, QD_ERROR_ARGUMENT,
                           "--scale must be a number from 0.5 to 4, not '%s'",
                           asked->options[SCALE]);
    }
    return QD_OK;
}

static qd_status read_box(qd_context *errors, const char *given, double box[4])
{
    const char *text = given;
    for (int i = 0; i < 4; i++) {
        char *end;
        box[i] = strtod(text, &end);
        if (end == text || *end != (i < 3 ? ',' : '\0') || !(fabs(box[i]) < 1e9) ||
            (i >= 2 && box[i] <= 0))
            return qd_fail(errors, QD_ERROR_ARGUMENT,
                           "--box must be X,Y,WIDTH,HEIGHT in pixels, not '%s'", given);
        text = end + 1;
    }
    return QD_OK;
}

static qd_status read_painting(qd_context *errors, const request *asked, viewer_options *options,
                               double box[4])
{
    options->mode = asked->options[MODE];
    options->marks = asked->options[MARKS];
    options->strokes = asked->options[STROKES];
    options->box = asked->options[BOX] ? box : NULL;
    options->recolor = asked->options[RECOLOR];
    options->flat = asked->options[FLAT];
    if (options->recolor && options->flat)
        return qd_fail(errors, QD_ERROR_ARGUMENT, "--recolor and --flat exclude each other");
    if (options->box)
        QD_TRY(read_box(errors, asked->options[BOX], box));
    return options->mode ? viewer_check_mode(errors, options->mode) : QD_OK;
}

static qd_status read_options(qd_context *errors, const request *asked, viewer_options *options)
{
    *options = (viewer_options){.files = asked->operands,
                                .file_count = asked->operand_count,
                                .preset = request_preset(asked),
                                .device = asked->device,
                                .nodata = asked->common[COMMON_NODATA] ? &asked->nodata : NULL,
                                .spacing = asked->options[SPACING] ? asked->spacing : NULL,
                                .drafts = &command_drafts,
                                .width = 1280,
                                .height = 760,
                                .on_saved = on_saved,
                                .on_close = on_close};
    options->setting_count = request_settings(asked, options->settings);
    if (asked->device.device == QD_DEVICE_CPU)
        return qd_fail(errors, QD_ERROR_ARGUMENT,
                       "the viewer runs on OpenGL; `quadrille segment` takes --device cpu");
    if (asked->options[KEYS])
        QD_TRY(viewer_check_keys(errors, asked->options[KEYS]));
    return read_geometry(errors, asked, options);
}

static qd_status view(qd_context *errors, const request *asked, const viewer_options *options)
{
    const char *keys = asked->options[KEYS];
    const char *path = asked->options[SCREENSHOT];
    if (!keys && !path)
        return viewer_open_window(errors, options);
    qd_image frame;
    const qd_status status = viewer_replay(errors, options, keys ? keys : "", &frame);
    /* The frame is worth having after a failure too: it shows the message. */
    const qd_status saving =
        path && frame.data ? qd_image_write(errors, &command_drafts, path, &frame, NULL) : QD_OK;
    qd_image_free(&frame);
    if (saving == QD_OK)
        QD_TRY(publish_outputs(errors));
    return saving != QD_OK ? saving : status;
}

static int run(const request *asked)
{
    qd_context errors = {0};
    viewer_options options;
    double box[4];
    if (read_options(&errors, asked, &options) != QD_OK ||
        read_painting(&errors, asked, &options, box) != QD_OK) {
        say("%s", errors.error);
        return EXIT_USAGE;
    }
    listener heard = {asked, json_object()};
    options.user = &heard;
    return finish_command(asked, &errors, view(&errors, asked, &options), heard.report);
}

#else

static int run(const request *asked)
{
    (void)asked;
    say("this build has no viewer; configure it with -DQUADRILLE_VIEWER=ON");
    return EXIT_FAILURE;
}

#endif

const command view_command = {
    .name = "view",
    .group = "Many files, and watching",
    .synopsis = "[FILE...] [flags]",
    .summary = "Watch the algorithms work in a window, steer them, and paint for them",
    .notes = "With no file it shows a sample. Press H in the window for the keys.\n"
             "  quadrille view photo.jpg --mode cutout\n"
             "  quadrille view photo.jpg --strokes photo-strokes.png\n"
             "  quadrille view left.png right.png --mode stereo\n\n"
             "--keys takes characters, and space, tab, up, down, left, right, pageup,\n"
             "pagedown, esc, enter, delete, ctrl+z, ctrl+shift+z, ctrl+y, wheel:X,Y,NOTCHES,\n"
             "click:X,Y, drag:X,Y,TO_X,TO_Y and drop:FILE, with spaces between them:\n"
             "  quadrille view photo.jpg --keys \"3 up v s q\" --screenshot window.png\n",
    .most_operands = INT_MAX,
    .shows_files = true,
    .options =
        {
            [KEYS] = {"keys", OPTION_TEXT, "\"KEY...\"",
                      "open no window: play these keys, waiting for the run to end after each"},
            [SCREENSHOT] = {"screenshot", OPTION_PICTURE, "FILE",
                            "open no window: write what it would show at the end"},
            [SIZE] = {"size", OPTION_TEXT, "WxH", "the window's size, before scaling (1280x760)"},
            [SCALE] = {"scale", OPTION_TEXT, "X",
                       "pixels for each unit of size; by default, what the screen asks for"},
            [SPACING] = {"spacing", OPTION_TEXT, "X,Y[,Z]",
                         "the sides of a voxel, in place of the file's",
                         .port = &(const qd_port){.kind = QD_KIND_SPACING}},
            [MODE] = {"mode", OPTION_TEXT, "NAME",
                      "the mode to start in, such as cutout, colorize, saliency, stereo or icm"},
            [MARKS] = {"marks", OPTION_TEXT, "FILE",
                       "colorize the first picture from these strokes: a layer or a painted copy"},
            [STROKES] = {"strokes", OPTION_TEXT, "FILE",
                         "cut the first picture out by these strokes, and by any box among them"},
            [BOX] = {"box", OPTION_TEXT, "X,Y,WIDTH,HEIGHT", "cut out what is in this box"},
            [RECOLOR] = {"recolor", OPTION_SWITCH,
                         .help = "colorize a colour photo, which keeps its colours elsewhere"},
            [FLAT] = {"flat", OPTION_SWITCH, .help = "colorize line art, with flat colours"},
        },
    .method_name = "segment",
    .run = run,
};
