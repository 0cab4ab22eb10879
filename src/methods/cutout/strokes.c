#include "methods/cutout/strokes.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "methods/cutout/outline.h"
#include "solvers/colour/colour.h"
#include "solvers/cut/cells.h"

/* What a painted pixel can be, beyond the strokes. FAINT is added to any of them. */
enum { BOX = QD_STROKE_UNSURE + 1, OTHER_PAINT, FAINT = 8, KINDS = 2 * FAINT };

static const uint8_t COLOURS[][4] = {
    {0}, {0, 255, 0, 255}, {255, 0, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};

/* By its hue, so that any editor's green, red or blue will do. The colour is from 0 to 255. */
static int kind_of(const float colour[3], float least_saturation)
{
    const float most = fmaxf(colour[0], fmaxf(colour[1], colour[2]));
    const float chroma = most - fminf(colour[0], fminf(colour[1], colour[2]));
    if (chroma < 48 || chroma < least_saturation * most)
        return OTHER_PAINT;
    const float sixths = most == colour[0]   ? (colour[1] - colour[2]) / chroma
                         : most == colour[1] ? 2 + (colour[2] - colour[0]) / chroma
                                             : 4 + (colour[0] - colour[1]) / chroma;
    const float hue = 60 * sixths;
    return fabsf(hue) <= 22          ? QD_STROKE_REMOVE
           : hue >= 50 && hue <= 68  ? BOX
           : hue >= 78 && hue <= 165 ? QD_STROKE_KEEP
           : hue >= 190 && hue < 265 ? QD_STROKE_UNSURE
                                     : OTHER_PAINT;
}

static void read_colour(const qd_image *image, int x, int y, float colour[3])
{
    for (int c = 0; c < 3; c++)
        colour[c] = (float)qd_image_get(image, x, y, c % qd_colour_channels(image));
}

/* The largest change of a channel from the photo to a copy, as it is or between its levels. */
static float change_at(const qd_frame *photo, const qd_image *copy, int x, int y)
{
    float stored[3];
    float shown[3];
    float copied[3];
    read_colour(&photo->image, x, y, stored);
    qd_colour_at(photo, x, y, shown);
    read_colour(copy, x, y, copied);
    float changes[2] = {0};
    for (int c = 0; c < 3; c++) {
        changes[0] = fmaxf(changes[0], fabsf(copied[c] - stored[c]));
        changes[1] = fmaxf(changes[1], fabsf(copied[c] - shown[c]));
    }
    return fminf(changes[0], changes[1]);
}

typedef enum medium { LAYER, COPY, PLAIN_GROUND } medium;

static const float LEAST_CHANGE = 40; /* more than JPEG's */

static bool is_black_or_white(const float colour[3])
{
    return fmaxf(colour[0], fmaxf(colour[1], colour[2])) < 48 ||
           fminf(colour[0], fminf(colour[1], colour[2])) > 207;
}

/* By a grid of samples where the photo is visible, since a copy has its holes too. A layer that was
 * saved without its transparency is black or white where the photo is not. */
static medium medium_of(const qd_frame *photo, const qd_image *painted)
{
    const int step = 1 + qd_min(painted->width, painted->height) / 64;
    int all = 0;
    int clear = 0;
    int plain = 0;
    int copied = 0;
    for (int y = 0; y < painted->height; y += step) {
        for (int x = 0; x < painted->width; x += step) {
            if (!qd_is_visible(&photo->image, x, y))
                continue;
            float colour[3];
            read_colour(painted, x, y, colour);
            const bool is_alike = change_at(photo, painted, x, y) < LEAST_CHANGE;
            all++;
            clear += qd_opacity(painted, x, y) < qd_opacity(&photo->image, x, y) - 0.1F;
            plain += is_black_or_white(colour) && !is_alike;
            copied += !is_black_or_white(colour) && is_alike;
        }
    }
    return 4 * clear > all ? LAYER : plain > copied ? PLAIN_GROUND : COPY;
}

/* On a copy, the rim of a soft brush mixes with the photo, so only strong colours count. */
static int read_pixel(const qd_frame *photo, const qd_image *painted, medium on, int x, int y)
{
    const float opacity = qd_opacity(painted, x, y);
    if (opacity < 0.02F)
        return 0;
    float colour[3];
    read_colour(painted, x, y, colour);
    if (on == COPY ? change_at(photo, painted, x, y) < LEAST_CHANGE
                   : on == PLAIN_GROUND && is_black_or_white(colour))
        return 0;
    return kind_of(colour, on == COPY ? 0.65F : 0.4F) + (opacity < 0.25F ? FAINT : 0);
}

/* Counts the pixels of each kind, and leaves only the strokes. */
static void count_kinds(const qd_image *kinds, size_t counts[KINDS])
{
    for (int y = 0; y < kinds->height; y++) {
        uint8_t *row = qd_image_row(kinds, y);
        for (int x = 0; x < kinds->width; x++) {
            if (!row[x])
                continue;
            counts[row[x]]++;
            row[x] = row[x] >= BOX ? 0 : row[x];
        }
    }
}

/* A soft brush has a faint rim, and paint on a copy one of mixed colours. Neither is worth a line.
 */
static qd_status review_paint(qd_context *context, const size_t counts[KINDS], bool has_box,
                              medium on)
{
    static const char *const names[] = {NULL, "green", "red", "blue", "yellow"};
    size_t known = has_box ? counts[BOX] : 0;
    for (int kind = QD_STROKE_KEEP; kind <= BOX; kind++) {
        known += kind == BOX ? 0 : counts[kind];
        if (counts[kind + FAINT] > 5 * counts[kind])
            qd_notice(context, "%s paint that is under a quarter opaque is left out", names[kind]);
    }
    const size_t stray = has_box ? 0 : counts[BOX];
    if (counts[OTHER_PAINT] + stray > 10 * known)
        return qd_fail(
            context, QD_ERROR_ARGUMENT,
            "the strokes must be green to keep, red to remove or blue for unsure, and a "
            "box a whole rectangle in yellow, on a transparent layer or on a copy of the photo");
    if (stray > known / 10)
        qd_notice(context, "the yellow paint is no whole rectangle, and is left out; give --box");
    if (counts[OTHER_PAINT] > (on == LAYER ? known / 20 : known))
        qd_notice(context, "%zu painted pixels are not green, red or blue, and are left out",
                  counts[OTHER_PAINT]);
    return QD_OK;
}

qd_status qd_find_strokes(qd_context *context, const qd_frame *photo, const qd_image *painted,
                          qd_image *strokes, qd_box *box)
{
    QD_TRY(qd_check_alike(context, painted, &photo->image, "picture of strokes"));
    QD_TRY(qd_image_create(context, painted->width, painted->height, 1, QD_U8, strokes));
    const medium on = medium_of(photo, painted);
#pragma omp parallel for
    for (int y = 0; y < painted->height; y++) {
        uint8_t *kinds = qd_image_row(strokes, y);
        for (int x = 0; x < painted->width; x++)
            kinds[x] = (uint8_t)read_pixel(photo, painted, on, x, y);
    }
    *box = qd_find_outline(strokes, BOX);
    if (on == COPY && qd_min(box->width, box->height) < 24) /* as where green meets red */
        *box = (qd_box){0};
    if (on == COPY && box->width > 0)
        qd_clear_specks_by(*box, BOX,
                           strokes); /* yellow that mixes with the photo can pass for any stroke */
    size_t counts[KINDS] = {0};
    count_kinds(strokes, counts);
    const qd_status status = review_paint(context, counts, box->width > 0, on);
    if (status != QD_OK)
        qd_image_free(strokes);
    return status;
}

qd_status qd_strokes_layer(qd_context *context, const qd_image *strokes, qd_box box, int width,
                           int height, qd_image *layer)
{
    QD_TRY(qd_image_create(context, width, height, 4, QD_U8, layer));
    const qd_box within = qd_box_grown(box, -1);
    for (int y = 0; y < height; y++) {
        uint8_t(*pixels)[4] = qd_image_row(layer, y);
        for (int x = 0; x < width; x++) {
            const int kind = strokes->data ? (int)qd_stored_sample(strokes, x, y, 0) : 0;
            const bool is_outlined = qd_box_holds(box, x, y) && !qd_box_holds(within, x, y);
            memcpy(pixels[x], COLOURS[!kind && is_outlined ? BOX : kind], sizeof *pixels);
        }
    }
    return QD_OK;
}

static void paint_segment(const qd_image *strokes, qd_stroke kind, const double *from,
                          const double *to, double radius)
{
    const double way[] = {to[0] - from[0], to[1] - from[1]};
    const double sides[] = {strokes->width, strokes->height};
    int first[2];
    int end[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (int)qd_clamp(fmin(from[axis], to[axis]) - radius, 0, sides[axis]);
        end[axis] = (int)qd_clamp(fmax(from[axis], to[axis]) + radius + 1, 0, sides[axis]);
    }
    for (int y = first[1]; y < end[1]; y++) {
        for (int x = first[0]; x < end[0]; x++) {
            const double gap[] = {x - from[0], y - from[1]};
            const double share = qd_clamp(
                (gap[0] * way[0] + gap[1] * way[1]) / (way[0] * way[0] + way[1] * way[1]), 0, 1);
            if (hypot(gap[0] - share * way[0], gap[1] - share * way[1]) <= radius)
                qd_store_sample(strokes, x, y, 0, kind);
        }
    }
}

void qd_paint_stroke(const qd_image *strokes, qd_stroke kind, const double *points, int count,
                     double radius)
{
    for (int i = 0; i < count; i++)
        paint_segment(strokes, kind, points + 2 * qd_max(i - 1, 0), points + 2 * i,
                      fmax(radius, M_SQRT1_2));
}
