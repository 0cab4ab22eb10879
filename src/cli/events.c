/* quadrille events */
#include "cli/feed.h"

enum { OUTPUT, DRAW, NORMAL, NORMAL_FRAMES };

typedef struct lesson {
    footage film;
    qd_job *job;
} lesson;

static qd_status learn(void *user, const qd_image *frame)
{
    const lesson *self = user;
    return qd_name_file(self->film.context, footage_name(&self->film),
                        qd_events_learn(self->job, frame));
}

/* The normal clip is read as a request of its own, with the same crop. */
static qd_status create_job(footage *film, qd_job **job)
{
    QD_TRY(qd_events_create(film->context, &film->asked->params.events, job));
    const char *path = film->asked->options[NORMAL];
    request asked = *film->asked;
    asked.operands = &path;
    asked.common[COMMON_FRAMES] = ":"; /* so that it is taken as a video */
    parse_frames("normal-frames", asked.options[NORMAL_FRAMES], &asked.frames);
    lesson normal = {.job = *job};
    qd_status status = footage_open(&normal.film, film->context, &asked);
    if (status == QD_OK)
        status = footage_each(&normal.film, NULL, learn, &normal);
    footage_close(&normal.film);
    return status;
}

static qd_status list_event(const footage *film, qd_job *job, FILE *table, json_t *report)
{
    const qd_event *event;
    QD_TRY(qd_events_latest(job, &event));
    if (table)
        fprintf(table, "%d,%.4f,%d,%d,%d,%d,%d\n", footage_number(film), event->score,
                event->is_event, event->x, event->y, event->width, event->height);
    const json_int_t before = json_integer_value(json_object_get(report, "events"));
    json_object_set_new(report, "events", json_integer(before + event->is_event));
    return QD_OK;
}

static bool check(const request *asked)
{
    if (!asked->options[NORMAL])
        say("--normal is missing: name a video of the same scene in which nothing is amiss");
    return asked->options[NORMAL] &&
           parse_frames("normal-frames", asked->options[NORMAL_FRAMES], &(qd_frame_range){0});
}

static int run(const request *asked)
{
    return run_fed(asked,
                   &(feed_command){create_job, "frame,score,event,x,y,width,height", list_event});
}

const command events_command = {
    .name = "events",
    .synopsis = "VIDEO --normal VIDEO -o scores.csv [flags]",
    .summary = "Find motion that is unusual for a scene",
    .notes = "Example:\n"
             "  quadrille events today.mp4 --normal quiet.mp4 -o scores.csv --draw boxed.mp4\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .compares_frames = true,
    .options =
        {
            [OUTPUT] = {"output", OPTION_FINDINGS, "FILE",
                        "list frame,score,event,x,y,width,height; or, given a video's name, draw "
                        "the boxes",
                        'o'},
            [DRAW] = {"draw", OPTION_PICTURE, "FILE", "draw them as well"},
            [NORMAL] = {"normal", OPTION_INPUT, "VIDEO",
                        "learn what is normal from this; --crop applies to it too"},
            [NORMAL_FRAMES] = {"normal-frames", OPTION_TEXT, "FIRST:LAST",
                               "and from these frames of it"},
        },
    .table = &qd_events_table,
    .check = check,
    .run = run,
};
