/* quadrille silhouette */
#include "cli/feed.h"
#include "cli/spread.h"

static qd_status create_job(footage *film, qd_job **job)
{
    return qd_silhouette_create(film->context, &film->asked->params.silhouette, job);
}

static int run(const request *asked)
{
    if (asked->device_count > 1)
        return run_on_footage(asked, spread_frames,
                              &(spread_command){qd_team_silhouette, &asked->params.silhouette});
    return run_fed(asked, &(feed_command){create_job});
}

const command silhouette_command = {
    .name = "silhouette",
    .synopsis = "VIDEO -o out.mp4 [flags]",
    .summary = "Find what moves before a still camera",
    .notes = "Example:\n"
             "  quadrille silhouette street.mp4 -o moving.mkv --closing 4\n",
    .least_operands = 1,
    .most_operands = 2,
    .needs_output = true,
    .takes_video = true,
    .compares_frames = true,
    .sharing = SHARES_FRAMES,
    .options = {{"output", OPTION_PICTURE, "FILE", "write what moves as white on black", 'o'}},
    .table = &qd_silhouette_table,
    .run = run,
};
