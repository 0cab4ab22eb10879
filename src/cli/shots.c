/* quadrille shots */
#include "cli/feed.h"

static qd_status create_job(footage *film, qd_job **job)
{
    return qd_shots_create(film->context, &film->asked->params.shots, job);
}

static qd_status list_shots(const footage *film, qd_job *job, FILE *table, json_t *report)
{
    const int *starts;
    int count;
    QD_TRY(qd_shots_starts(job, &starts, &count));
    const int first = film->asked->frames.first;
    for (int i = 0; table && i < count; i++)
        fprintf(table, "%d,%d\n", first + starts[i],
                first + (i + 1 < count ? starts[i + 1] : film->count) - 1);
    json_object_set_new(report, "shots", json_integer(count));
    return QD_OK;
}

static int run(const request *asked)
{
    return run_fed(asked, &(feed_command){create_job, "first,last", .after_all = list_shots});
}

const command shots_command = {
    .name = "shots",
    .synopsis = "VIDEO -o shots.csv [flags]",
    .summary = "Find the cuts in a video",
    .notes = "Example:\n"
             "  quadrille shots film.mp4 -o shots.csv\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .compares_frames = true,
    .options = {{"output", OPTION_OUTPUT, "FILE.csv", "list each shot's first and last frame",
                 'o'}},
    .table = &qd_shots_table,
    .run = run,
};
