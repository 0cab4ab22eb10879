/* quadrille track */
#include "cli/feed.h"

static qd_status create_job(footage *film, qd_job **job)
{
    return qd_track_create(film->context, &film->asked->params.track, job);
}

static qd_status list_points(const footage *film, qd_job *job, FILE *table, json_t *report)
{
    const qd_track_point *points;
    int count;
    QD_TRY(qd_track_points(job, &points, &count));
    for (int i = 0; table && i < count; i++)
        fprintf(table, "%d,%lld,%.2f,%.2f\n", footage_number(film), (long long)points[i].id,
                points[i].x, points[i].y);
    const json_int_t before = json_integer_value(json_object_get(report, "tracks"));
    const json_int_t begun = count > 0 ? points[count - 1].id + 1 : 0;
    json_object_set_new(report, "tracks", json_integer(begun > before ? begun : before));
    return QD_OK;
}

static int run(const request *asked)
{
    return run_fed(asked, &(feed_command){create_job, "frame,id,x,y", list_points});
}

const command track_command = {
    .name = "track",
    .synopsis = "VIDEO -o tracks.csv [flags]",
    .summary = "Follow corners through a video",
    .notes = "Example:\n"
             "  quadrille track clip.mp4 -o tracks.csv --draw tracks.mp4 -n 300\n",
    .least_operands = 1,
    .most_operands = 2,
    .needs_output = true,
    .takes_video = true,
    .compares_frames = true,
    .options = {{"output", OPTION_FINDINGS, "FILE",
                 "list frame,id,x,y; or, given a video's name, draw the tracks", 'o'},
                {"draw", OPTION_PICTURE, "FILE", "draw them as well"}},
    .table = &qd_track_table,
    .run = run,
};
