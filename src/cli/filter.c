/* quadrille filter */
#include "cli/spread.h"
#include "cli/stream.h"

enum { OUTPUT, KERNEL, EQUALIZE };

static qd_status step(qd_frame *frame, const void *params)
{
    return qd_filter_frame(frame, params, frame);
}

/* Weights meant as a mean are often written as whole numbers. */
static void check_brightness(qd_context *context, const request *asked, const qd_image *kernel)
{
    double sum = 0;
    for (int i = 0; i < kernel->width * kernel->height; i++)
        sum += ((const float *)kernel->data)[i];
    if (sum > 1.1 && !request_has(asked, "gain"))
        qd_notice(context,
                  "the kernel sums to %g, so it brightens the picture; --gain %g would not", sum,
                  1 / sum);
}

static qd_status work(footage *film, const void *unused, json_t *report)
{
    (void)unused;
    const request *asked = film->asked;
    qd_filter_params params = asked->params.filter;
    qd_image kernel = {0};
    params.equalize = asked->options[EQUALIZE] != NULL;
    if (asked->options[KERNEL]) {
        QD_TRY(qd_read_numbers(film->context, asked->options[KERNEL], QD_MAX_KERNEL_SIDE, &kernel));
        check_brightness(film->context, asked, &kernel);
        params.kernel = &kernel;
    }
    const spread_command shared = {params.equalize ? qd_team_equalize : qd_team_filter, &params,
                                   params.equalize != 0};
    const qd_status status = asked->device_count > 1 ? spread_frames(film, &shared, report)
                                                     : stream_frames(film, step, &params, report);
    qd_image_free(&kernel);
    return status;
}

static bool check(const request *asked)
{
    const int chosen = request_has(asked, "gaussian") + request_has(asked, "box") +
                       request_has(asked, "median") + (asked->options[KERNEL] != NULL) +
                       (asked->options[EQUALIZE] != NULL);
    if (chosen != 1)
        say("choose one of --gaussian, --box, --median, --kernel and --equalize");
    else if (!asked->options[KERNEL] &&
             (request_has(asked, "gain") || request_has(asked, "offset")))
        say("--gain and --offset go with --kernel");
    else
        return true;
    return false;
}

/* Roughly, by the fetches: the trial has 17 each way. */
static double cost(const request *asked)
{
    const qd_filter_params *params = &asked->params.filter;
    const double side = 2 * qd_filter_reach(params) + 1;
    return side == 1 ? 1 : side * (params->median > 0 ? side : 1) / 17;
}

static int run(const request *asked)
{
    return run_on_footage(asked, work, NULL);
}

const command filter_command = {
    .name = "filter",
    .synopsis = "INPUT -o out.png --gaussian X | --box N | --median N | --kernel FILE | --equalize",
    .summary = "Blur, denoise, equalise or apply a kernel",
    .notes = "Examples:\n"
             "  quadrille filter photo.jpg -o soft.png --gaussian 2\n"
             "  quadrille filter clip.mp4 -o clean.mkv --median 1 --frames 100:199\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .sharing = SHARES_FRAMES,
    .options =
        {
            [OUTPUT] = {"output", OPTION_PICTURE, "FILE", "write the filtered picture or video",
                        'o'},
            [KERNEL] =
                {"kernel", OPTION_INPUT, "FILE",
                 "lay these weights on the picture: text, with a row of numbers on each line"},
            [EQUALIZE] = {"equalize", OPTION_SWITCH,
                          .help = "level the histogram of the brightness"},
        },
    .table = &qd_filter_table,
    .check = check,
    .cost = cost,
    .run = run,
};
