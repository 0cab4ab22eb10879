/* quadrille flow */
#include "cli/feed.h"
#include "cli/spread.h"

static qd_status create_job(footage *film, qd_job **job)
{
    return qd_flow_create(film->context, &film->asked->params.flow, job);
}

/* Middlebury's format, which is little-endian as the machines we run on are. */
static qd_status write_field(const footage *film, qd_job *job, FILE *file, json_t *report)
{
    (void)film;
    (void)report;
    if (!file)
        return QD_OK;
    qd_image field;
    QD_TRY(qd_flow_field(job, &field));
    fputs("PIEH", file);
    fwrite((int32_t[]){field.width, field.height}, sizeof(int32_t), 2, file);
    fwrite(field.data, field.stride, (size_t)field.height, file);
    qd_image_free(&field);
    return QD_OK;
}

static int run(const request *asked)
{
    if (asked->device_count > 1)
        return run_on_footage(asked, spread_frames,
                              &(spread_command){qd_team_flow, &asked->params.flow, true});
    return run_fed(asked, &(feed_command){create_job, .after_all = write_field});
}

const command flow_command = {
    .name = "flow",
    .synopsis = "A B -o flow.flo|flow.png, or VIDEO -o out.mp4 [flags]",
    .summary = "Find how each pixel moves from one frame to the next",
    .notes = "Examples:\n"
             "  quadrille flow first.png second.png -o flow.flo --draw flow.png\n"
             "  quadrille flow clip.mp4 -o flow.mp4 --full-speed 10\n",
    .least_operands = 1,
    .most_operands = 2,
    .needs_output = true,
    .takes_video = true,
    .compares_frames = true,
    .sharing = SHARES_FRAMES,
    .options = {{"output", OPTION_FIELD, "FILE",
                 "write the flow as Middlebury's .flo, or in colours as a picture or a video", 'o'},
                {"draw", OPTION_PICTURE, "FILE", "write the colours as well"}},
    .table = &qd_flow_table,
    .run = run,
};
