/* The shots of a video: its description. timeline.c and starts.c have the method. */
#include "core/image.h"
#include "engine/job.h"
#include "methods/shots/timeline.h"
#include "solvers/scene_change/scene_change.h"

#define FIELD(name) offsetof(qd_shots_params, name)

// clang-format off
static const qd_param declared[] = {
    {"threshold", FIELD(threshold), QD_PARAM_REAL, QD_CUT_THRESHOLD, QD_CUT_THRESHOLD, 0, 10,
     .help = "least change at a cut, where 1 is for frames with nothing in common"},
    {"ratio", FIELD(ratio), QD_PARAM_REAL, QD_CUT_RATIO, QD_CUT_RATIO, 0, 1000,
     .help = "and as a multiple of the usual change just before"},
    {"longest-flash", FIELD(longest_flash), QD_PARAM_INT, 5, 5, 0, 100,
     .help = "most frames of a flash, which is no boundary"},
    {"longest-dissolve", FIELD(longest_dissolve), QD_PARAM_INT, 100, 100, 0, 1000,
     .help = "most frames of a dissolve"},
};
// clang-format on

enum { WIDTH = QD_THUMBNAIL_WIDTH, HEIGHT = QD_THUMBNAIL_HEIGHT };

typedef struct shot_finder {
    qd_job job;
    qd_shots_params params;
    qd_timeline timeline;
} shot_finder;

static qd_status feed(qd_job *job, const qd_value *inputs)
{
    shot_finder *self = (shot_finder *)job;
    return qd_job_done(job,
                       qd_timeline_add(&self->timeline, job->gl, &inputs->frame, &self->params));
}

static void clear(qd_job *job)
{
    qd_timeline_free(&((shot_finder *)job)->timeline);
}

static qd_status make_thumbnail(qd_job *job, qd_value *out)
{
    qd_image *picture = &out->frame.image;
    const qd_thumbnail *latest =
        qd_timeline_thumbnail(&((shot_finder *)job)->timeline, job->feeds - 1);
    QD_TRY(qd_image_create(job->context, WIDTH, HEIGHT, 3, QD_U8, picture));
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < WIDTH * 3; i++)
            qd_image_set(picture, i / 3, y, i % 3, latest->cells[y][i / 3][i % 3]);
    return QD_OK;
}

/* The foot of the picture has a column for each of the latest frames, in its shot's colour, and
 * white as high as its change. */
static qd_status draw_timeline(qd_job *job, qd_value *out)
{
    enum { ZOOM = 4, FOOT = 32, COLUMN = 2, SHOWN = ZOOM * WIDTH / COLUMN };
    static const uint8_t colours[3][3] = {{0, 114, 178}, {230, 159, 0}, {255, 255, 255}};
    const shot_finder *self = (shot_finder *)job;
    const qd_timeline *timeline = &self->timeline;
    const qd_thumbnail *latest = qd_timeline_thumbnail(timeline, job->feeds - 1);
    qd_image *picture = &out->frame.image;
    QD_TRY(qd_image_create(job->context, ZOOM * WIDTH, ZOOM * HEIGHT, 3, QD_U8, picture));
    for (int y = 0; y < picture->height - FOOT; y++)
        for (int i = 0; i < picture->width * 3; i++)
            qd_image_set(picture, i / 3, y, i % 3, latest->cells[y / ZOOM][i / 3 / ZOOM][i % 3]);
    int shot = qd_list_starts(timeline, &self->params) - 1;
    for (int age = 0; age < qd_min(SHOWN, job->feeds); age++) {
        const int frame = job->feeds - 1 - age;
        shot -= frame < timeline->starts[shot];
        for (int up = 0; up < FOOT; up++) {
            uint8_t *row = qd_image_row(picture, picture->height - 1 - up);
            const bool is_bar = (float)up + 0.5F < FOOT * timeline->records[frame].change;
            for (int i = 0; i < 3 * COLUMN; i++)
                row[3 * COLUMN * (SHOWN - 1 - age) + i] = colours[is_bar ? 2 : shot % 2][i % 3];
        }
    }
    return QD_OK;
}

static qd_status list_shots(qd_job *job, qd_value *out)
{
    const shot_finder *self = (shot_finder *)job;
    const int count = qd_list_starts(&self->timeline, &self->params);
    const int *starts = self->timeline.starts;
    QD_TRY(qd_table_create(job->context, count, 2, &out->array));
    double(*rows)[2] = out->array.data;
    for (int i = 0; i < count; i++) {
        rows[i][0] = starts[i];
        rows[i][1] = (i + 1 < count ? starts[i + 1] : job->feeds) - 1;
    }
    return QD_OK;
}

static qd_status count_shots(qd_job *job, qd_value *out)
{
    const shot_finder *self = (shot_finder *)job;
    return qd_scalar_create(job->context, qd_list_starts(&self->timeline, &self->params),
                            &out->array);
}

static const qd_column columns[] = {{"first", .is_frame = 1}, {"last", .is_frame = 1}, {0}};

const qd_description qd_shots_description = {
    .method = {.name = "shots",
               .group = "Motion",
               .summary = "Find the cuts, dissolves and fades in a video",
               .usage = "VIDEO -o shots.csv [flags]",
               .notes = "Example:\n"
                        "  quadrille shots film.mp4 -o shots.csv\n",
               .feeding = QD_FEEDING_SEQUENCE},
    .table = {declared, QD_COUNT(declared), sizeof(qd_shots_params)},
    .inputs = {{{"frame", QD_KIND_PICTURE, .help = "the next frame"}}},
    .outputs = {{{"table", QD_KIND_TABLE, "output", "each shot's first and last frame",
                  .columns = columns},
                 list_shots},
                {{"shots", QD_KIND_COUNT, .help = "how many there are so far"}, count_shots},
                {{"thumbnail", QD_KIND_PICTURE, .help = "what frames are compared by", .is_map = 1},
                 make_thumbnail},
                {{"timeline", QD_KIND_PICTURE, .help = "the latest frames' shots and changes",
                  .is_map = 1},
                 draw_timeline}},
    .feed = feed,
    .clear = clear,
    QD_JOB_STRUCT(shot_finder),
};

void qd_shots_defaults(qd_shots_params *params, size_t size, qd_preset preset)
{
    qd_params_defaults(&qd_shots_description.table, params, size, preset);
}

qd_status qd_shots_create(qd_context *context, const qd_shots_params *params, qd_job **job)
{
    return qd_job_new(context, &qd_shots_description, params, job);
}

qd_status qd_shots_starts(qd_job *job, const int **starts, int *count)
{
    QD_TRY(qd_job_check(job, &qd_shots_description, count ? starts : NULL));
    if (starts && count) {
        const shot_finder *self = (shot_finder *)job;
        *count = qd_list_starts(&self->timeline, &self->params);
        *starts = self->timeline.starts;
    }
    return QD_OK;
}
