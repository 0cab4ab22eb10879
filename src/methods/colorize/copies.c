#include "methods/colorize/copies.h"

#include "core/context.h"
#include "methods/colorize/clusters.h"
#include "methods/colorize/looks.h"

static const float SAME = 8; /* levels */

bool qd_repeats_image(const qd_image *image, const qd_image *marks)
{
    int in_image = 0;
    int in_marks = 0;
    int same = 0;
#pragma omp parallel for reduction(+ : in_image, in_marks, same)
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const bool is_image = qd_opacity(image, x, y) > 0.5F;
            const bool is_mark = qd_opacity(marks, x, y) > 0.5F;
            in_image += is_image;
            in_marks += is_mark;
            same += is_image && is_mark &&
                    qd_colour_distance(qd_colour_at(image, x, y), qd_colour_at(marks, x, y)) < SAME;
        }
    }
    /* A layer's strokes too can match what is under them, but not over so large an area. */
    return same > qd_min(in_image, in_marks) / 2 && same > in_image / 5;
}

/* Compares edges and not colours, since blank paper matches nearly all of a drawing. */
static bool keeps_edges(const qd_image *image, const qd_image *copy)
{
    double own = 0;
    double kept = 0;
#pragma omp parallel for reduction(+ : own, kept)
    for (int y = 0; y < image->height - 1; y++) {
        for (int x = 0; x < image->width - 2; x++) {
            const qd_colour from = qd_colour_on_white(image, x, y);
            const qd_colour to = qd_colour_on_white(image, x + 2, y + 1);
            if (qd_colour_distance(from, to) < SAME ||
                qd_opacity(copy, x, y) < qd_opacity(image, x, y))
                continue;
            const qd_colour copy_from = qd_colour_on_white(copy, x, y);
            const qd_colour copy_to = qd_colour_on_white(copy, x + 2, y + 1);
            for (int c = 0; c < 3; c++) {
                own += (to.c[c] - from.c[c]) * (to.c[c] - from.c[c]);
                kept += (to.c[c] - from.c[c]) * (copy_to.c[c] - copy_from.c[c]);
            }
        }
    }
    return kept >= own / 6; /* coarse JPEG softens edges, but another picture keeps none */
}

qd_status qd_check_copy(qd_context *context, const qd_image *image, const qd_image *copy,
                        const qd_colorize_params *params)
{
    if (!keeps_edges(image, copy))
        return qd_fail(context, QD_ERROR_ARGUMENT,
                       "the marks are neither a transparent layer nor a painted copy of the image: "
                       "a layer must keep its transparency, and the marks come second");
    if (params->marks != QD_MARKS_AUTO || !qd_has_few_colours(copy) || qd_has_few_colours(image))
        return QD_OK;
    static const char reduced[] = "the copy was reduced to 256 colours or fewer, which changes the "
                                  "paint and adds false strokes: save it in full colour";
    if (params->recolor)
        return qd_fail(context, QD_ERROR_ARGUMENT, "%s", reduced);
    qd_notice(context, "%s", reduced); /* a drawing has few colours to lose */
    return QD_OK;
}
