/* quadrille edges */
#include "cli/spread.h"
#include "cli/stream.h"

static qd_status step(qd_frame *frame, const void *params)
{
    return qd_edges_frame(frame, params, frame);
}

static qd_status work(footage *film, const void *unused, json_t *report)
{
    (void)unused;
    const qd_edges_params *params = &film->asked->params.edges;
    if (film->asked->device_count > 1)
        return spread_frames(film, &(spread_command){qd_team_edges, params}, report);
    return stream_frames(film, step, params, report);
}

static int run(const request *asked)
{
    return run_on_footage(asked, work, NULL);
}

const command edges_command = {
    .name = "edges",
    .synopsis = "INPUT -o edges.png [flags]",
    .summary = "Find edges, as lines a pixel wide",
    .notes = "Examples:\n"
             "  quadrille edges photo.jpg -o edges.png\n"
             "  quadrille edges clip.mp4 -o faint.mp4 --alpha 0.7 --low 10 --high 20\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .sharing = SHARES_FRAMES,
    .options = {{"output", OPTION_PICTURE, "FILE",
                 "write the edges, white on black, as a picture or a video", 'o'}},
    .table = &qd_edges_table,
    .run = run,
};
