#include "viewer/drawing.h"

#include <math.h>

#include "viewer/colour.h"

static const double OUTLINE_COLOUR[3] = {1, 0.93, 0.2}, LINE_COLOUR[3] = {0.45, 0.9, 1},
                    DOUBT_COLOUR[3] = {1, 0.45, 0.1}, EDGE_COLOUR[3] = {0.56, 0.82, 1}, DIM = 0.55;

/* The outputs that the view is made of. Each may be empty. */
typedef struct parts {
    qd_image output;
    qd_array model, points, graph;
} parts;

bool drawing_is_plain(const drawing *self)
{
    const look shown = self->view->look;
    if (shown == LOOK_CUTOUT || shown == LOOK_CUTOUT_HINTS)
        return !self->has_backdrop;
    return shown != LOOK_FIELD && shown != LOOK_DIMMED && shown != LOOK_DOUBT &&
           shown != LOOK_CLASS_HUES && shown != LOOK_OUTLINES;
}

static double mix(double from, double to, double share)
{
    return from + share * (to - from);
}

static double level_at(const qd_image *image, qd_levels levels, int x, int y, int channel)
{
    const double value = qd_image_get(image, x, y, channel % qd_colour_channels(image)) / 255;
    return qd_clamp((value - levels.black) / (levels.white - levels.black), 0, 1);
}

static bool is_on_border(const qd_image *labels, int x, int y)
{
    const double own = qd_stored_sample(labels, x, y, 0);
    return qd_stored_sample(labels, qd_min(x + 1, labels->width - 1), y, 0) != own ||
           qd_stored_sample(labels, x, qd_min(y + 1, labels->height - 1), 0) != own;
}

static double field_colour(const qd_image *field, int x, int y, int c)
{
    const double length = hypot(qd_stored_sample(field, x, y, 0), qd_stored_sample(field, x, y, 1));
    return c < 2 ? 0.5 + 0.5 * qd_stored_sample(field, x, y, c) / (length + 2) : 0.5;
}

/* One channel, from 0 to 1, where the photo has `original`. */
static double colour_at(const drawing *self, const parts *from, double original, int x, int y,
                        int c)
{
    const qd_image *output = &from->output;
    if (!output->data)
        return DIM * original;
    const double value = qd_image_get(output, x, y, 0) / 255;
    switch (self->view->look) {
    case LOOK_FIELD:
        return field_colour(output, x, y, c);
    case LOOK_DIMMED:
        return mix(DIM * original, LINE_COLOUR[c], sqrt(qd_clamp(value, 0, 1)));
    case LOOK_DOUBT:
        return mix(DIM * original, DOUBT_COLOUR[c],
                   value > 0 ? sqrt(qd_clamp(2 - 2 * value, 0, 1)) : 0);
    case LOOK_CLASS_HUES:
        return distinct_colour((int)lround(255 * value),
                               from->model.data ? (int)from->model.shape[0] : 1, c);
    case LOOK_OUTLINES:
        return is_on_border(output, x, y) ? OUTLINE_COLOUR[c] : original;
    default:
        return mix(colour_channel(self->backdrop, c), level_at(output, self->levels, x, y, c),
                   qd_opacity(output, x, y));
    }
}

static void blend(const qd_image *picture, int x, int y, const double colour[3], double opacity)
{
    if (x < 0 || y < 0 || x >= picture->width || y >= picture->height)
        return;
    for (int c = 0; c < 3; c++)
        qd_image_set(picture, x, y, c,
                     mix(qd_image_get(picture, x, y, c), 255 * colour[c], opacity));
}

/* As large, beside the picture, as in a window that the picture fills. */
static void draw_dot(const qd_image *picture, const double centre[2])
{
    const double radius = fmax(1.5, qd_max(picture->width, picture->height) / 400.0);
    for (int y = (int)(centre[1] - radius) - 1; y <= centre[1] + radius + 1; y++)
        for (int x = (int)(centre[0] - radius) - 1; x <= centre[0] + radius + 1; x++)
            blend(picture, x, y, OUTLINE_COLOUR,
                  qd_clamp(radius + 0.5 - hypot(x - centre[0], y - centre[1]), 0, 1));
}

static void draw_tables(const parts *from, const qd_image *picture)
{
    const double(*edges)[5] = (const double(*)[5])from->graph.data; /* x0, y0, x1, y1, weight */
    for (int i = 0; edges && i < from->graph.shape[0]; i++) {
        const double *edge = edges[i];
        const int steps = 1 + (int)fmax(fabs(edge[2] - edge[0]), fabs(edge[3] - edge[1]));
        for (int step = 0; step < steps; step++)
            blend(picture, (int)lround(mix(edge[0], edge[2], (double)step / steps)),
                  (int)lround(mix(edge[1], edge[3], (double)step / steps)), EDGE_COLOUR,
                  (55 + 200 * sqrt(edge[4])) / 255);
    }
    for (int i = 0; edges && i < from->graph.shape[0]; i++)
        draw_dot(picture, edges[i]);
    for (int i = 0; from->points.data && i < from->points.shape[0]; i++)
        draw_dot(picture, (const double *)from->points.data + i * from->points.shape[1]);
}

static qd_status fetch(const mode_view *view, const run *finished, parts *into)
{
    if (view_output(view))
        QD_TRY(qd_job_output_image(finished->job, view_output(view), &into->output));
    if (view->model)
        QD_TRY(qd_job_output_array(finished->job, view->model, &into->model));
    if (view->points)
        QD_TRY(qd_job_output_array(finished->points_job, view->points, &into->points));
    return view->graph ? qd_job_output_array(finished->job, view->graph, &into->graph) : QD_OK;
}

static qd_status compose(const drawing *self, qd_context *context, const parts *from,
                         const qd_image *photo, qd_image *picture)
{
    if (from->output.data)
        QD_TRY(qd_check_alike(context, &from->output, photo, "result"));
    const bool has_alpha = qd_has_alpha(photo) && !self->has_backdrop;
    QD_TRY(qd_image_create(context, photo->width, photo->height, 3 + has_alpha, QD_U8, picture));
    for (int y = 0; y < photo->height; y++) {
        for (int x = 0; x < photo->width; x++) {
            for (int c = 0; c < 3; c++)
                qd_image_set(
                    picture, x, y, c,
                    255 * colour_at(self, from, level_at(photo, self->levels, x, y, c), x, y, c));
            if (has_alpha)
                qd_image_set(picture, x, y, 3, 255 * qd_opacity(photo, x, y));
        }
    }
    draw_tables(from, picture);
    return QD_OK;
}

qd_status drawing_make(const drawing *self, qd_context *context, const run *finished,
                       const qd_image *photo, qd_image *picture)
{
    if (drawing_is_plain(self))
        return qd_job_output_image(finished->job, view_output(self->view), picture);
    parts from = {0};
    qd_status status = fetch(self->view, finished, &from);
    if (status == QD_OK)
        status = compose(self, context, &from, photo, picture);
    qd_image_free(&from.output);
    qd_array_free(&from.model);
    qd_array_free(&from.points);
    qd_array_free(&from.graph);
    return status;
}
