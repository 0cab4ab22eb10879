/* quadrille corners */
#include <math.h>

#include "cli/outputs.h"
#include "cli/stream.h"

enum { OUTPUT };

typedef struct search {
    footage *film;
    qd_frame *frame;
    FILE *table; /* or NULL */
    qd_corner_list list;
    json_int_t total;
    double seconds;
} search;

/* A red ring with a dark rim, which shows on any picture. */
static void draw_ring(const qd_image *picture, qd_levels levels, qd_corner at, double radius)
{
    static const double red[] = {1, 0.15, 0.15};
    const double width = radius / 5;
    const int reach = (int)(radius + 2 * width + 2);
    for (int y = qd_max((int)at.y - reach, 0); y < qd_min((int)at.y + reach, picture->height);
         y++) {
        for (int x = qd_max((int)at.x - reach, 0); x < qd_min((int)at.x + reach, picture->width);
             x++) {
            const double off = fabs(hypot(x - (double)at.x, y - (double)at.y) - radius);
            const double cover = qd_clamp(2 * width + 0.5 - off, 0, 1);
            for (int c = 0; c < picture->channels && cover > 0; c++) {
                const double ink = c == 3 ? 1
                                          : levels.black + (levels.white - levels.black) * red[c] *
                                                               qd_clamp(width + 0.5 - off, 0, 1);
                qd_image_set(picture, x, y, c,
                             255 * cover * ink + (1 - cover) * qd_image_get(picture, x, y, c));
            }
        }
    }
}

static qd_status draw(const search *self, const qd_image *image)
{
    qd_image picture;
    QD_TRY(qd_image_convert(self->film->context, image, 3 + qd_has_alpha(image), image->sample,
                            &picture));
    const qd_levels levels = qd_image_levels(image);
    for (int i = self->list.count - 1; i >= 0; i--)
        draw_ring(&picture, levels, self->list.corners[i],
                  fmax(3.5, qd_max(image->width, image->height) / 300.0));
    return footage_put(self->film, OUTPUT, &picture);
}

static void list_corners(const search *self)
{
    const footage *film = self->film;
    for (const qd_corner *each = self->list.corners; each < self->list.corners + self->list.count;
         each++) {
        if (film->is_moving)
            fprintf(self->table, "%d,", film->asked->frames.first + film->count - 1);
        fprintf(self->table, "%.2f,%.2f,%.6g\n", each->x, each->y, each->strength);
    }
    fflush(self->table); /* for whoever reads a live stream's */
}

static qd_status do_frame(search *self, const qd_image *image)
{
    const request *asked = self->film->asked;
    const double start = compute_clock(self->film->context);
    qd_corner_list_free(&self->list);
    QD_TRY(qd_frame_write(self->frame, image));
    QD_TRY(qd_corners_frame(self->frame, &asked->params.corners, &self->list));
    self->seconds += compute_clock(self->film->context) - start;
    self->total += self->list.count;
    if (self->table && self->film->count == 1)
        fputs(self->film->is_moving ? "frame,x,y,strength\n" : "x,y,strength\n", self->table);
    if (self->table)
        list_corners(self);
    return is_pictorial(asked, OUTPUT) ? draw(self, image) : QD_OK;
}

static qd_status do_frames(search *self)
{
    QD_TRY(qd_frame_create(self->film->context, &self->frame));
    while (!self->table || !ferror(self->table)) {
        qd_image image;
        QD_TRY(footage_next(self->film, &image));
        if (!image.data)
            break;
        const qd_status status = do_frame(self, &image);
        qd_image_free(&image);
        QD_TRY(status);
    }
    return QD_OK;
}

static qd_status work(footage *film, const void *unused, json_t *report)
{
    (void)unused;
    qd_context *context = film->context;
    const char *path = film->asked->options[OUTPUT];
    search self = {film};
    if (path && !is_pictorial(film->asked, OUTPUT))
        QD_TRY(qd_draft_open(context, context->drafts, path, &self.table));
    const qd_status status = do_frames(&self);
    const qd_status closing = self.table ? qd_draft_close(context, path, self.table) : QD_OK;
    describe_frames(context, qd_frame_device(self.frame), self.seconds, report);
    json_object_set_new(report, "corners", json_integer(self.total));
    qd_corner_list_free(&self.list);
    qd_frame_destroy(self.frame);
    return closing != QD_OK ? closing : status;
}

static int run(const request *asked)
{
    return run_on_footage(asked, work, NULL);
}

const command corners_command = {
    .name = "corners",
    .synopsis = "INPUT -o corners.csv [flags]",
    .summary = "Find corners, to a fraction of a pixel",
    .notes = "Examples:\n"
             "  quadrille corners photo.jpg -o corners.csv --count 500\n"
             "  quadrille corners photo.jpg -o drawn.png --measure harris\n",
    .least_operands = 1,
    .most_operands = 1,
    .needs_output = true,
    .takes_video = true,
    .options = {[OUTPUT] = {"output", OPTION_FINDINGS, "FILE",
                            "list x,y,strength, strongest first; or, given a picture's or a "
                            "video's name, draw them",
                            'o'}},
    .table = &qd_corners_table,
    .run = run,
};
