#include "viewer/stroke_layer.h"

#include <math.h>
#include <string.h>

#include "core/context.h"
#include "core/image.h"

static const uint8_t YELLOW[4] = {255, 255, 0, 255}, CLEAR[4] = {0};

/* The pixels from (left, top) up to, but without, (right, bottom). */
typedef struct area {
    int left, top, right, bottom;
} area;

static const area NOWHERE = {QD_MAX_SIDE, QD_MAX_SIDE, 0, 0};

static area join(area a, area b)
{
    return (area){qd_min(a.left, b.left), qd_min(a.top, b.top), qd_max(a.right, b.right),
                  qd_max(a.bottom, b.bottom)};
}

static uint8_t *pixel_at(const qd_image *layer, int x, int y)
{
    return (uint8_t *)qd_image_row(layer, y) + 4 * x;
}

/* Returns an area that holds what it changed. */
static area draw_segment(const qd_image *layer, const edit *from, const edit *to)
{
    const uint8_t paint[4] = {(uint8_t)(to->colour >> 16), (uint8_t)(to->colour >> 8),
                              (uint8_t)to->colour, 255};
    const double radius = fmax(to->radius, M_SQRT1_2); /* always reaches a pixel's centre */
    const double x0 = from->x - 0.5;
    const double y0 = from->y - 0.5;
    const double dx = to->x - from->x;
    const double dy = to->y - from->y;
    const int top = (int)qd_clamp(y0 + fmin(dy, 0) - radius, 0, layer->height);
    const int bottom = (int)qd_clamp(y0 + fmax(dy, 0) + radius + 1, 0, layer->height);
    area changed = NOWHERE;
    for (int y = top; y < bottom; y++) {
        /* Only the part of the segment that is within a radius of the row can reach it. */
        const double first = dy != 0 ? dx * qd_clamp((y - y0 - radius) / dy, 0, 1) : 0;
        const double last = dy != 0 ? dx * qd_clamp((y - y0 + radius) / dy, 0, 1) : dx;
        const int left = (int)qd_clamp(x0 + fmin(first, last) - radius, 0, layer->width);
        const int right = (int)qd_clamp(x0 + fmax(first, last) + radius + 1, 0, layer->width);
        for (int x = left; x < right; x++) {
            const double along =
                qd_clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
            const double u = x - x0 - along * dx;
            const double v = y - y0 - along * dy;
            if (u * u + v * v <= radius * radius)
                memcpy(pixel_at(layer, x, y), to->kind == EDIT_ERASE ? CLEAR : paint, 4);
        }
        changed = join(changed, (area){left, y, right, y + 1});
    }
    return changed;
}

/* A volume's slices along another axis may have another size than the layer. */
static area draw_loaded(const qd_image *layer, const qd_image *loaded)
{
    const area shared = {0, 0, qd_min(layer->width, loaded->width),
                         qd_min(layer->height, loaded->height)};
    for (int y = 0; y < shared.bottom; y++)
        memcpy(qd_image_row(layer, y), qd_image_row(loaded, y), 4 * (size_t)shared.right);
    return shared;
}

static area draw_edits(const qd_image *layer, const strokes *painted, int first)
{
    area changed = NOWHERE;
    for (int i = first; i < painted->count; i++) {
        const edit *one = &painted->edits[i];
        if (one->kind == EDIT_PAINT || one->kind == EDIT_ERASE)
            changed = join(changed, draw_segment(layer, one - one->continues, one));
        else if (one->layer.data)
            changed = join(changed, draw_loaded(layer, &one->layer));
    }
    return changed;
}

/* The block's middle pixel if that is painted, or else any that is: no thin stroke is lost. */
static const uint8_t *pick_in_block(const qd_image *full, int left, int top, int step)
{
    const int right = qd_min(left + step, full->width);
    const int bottom = qd_min(top + step, full->height);
    const uint8_t *middle =
        pixel_at(full, qd_min(left + step / 2, right - 1), qd_min(top + step / 2, bottom - 1));
    for (int y = top; !middle[3] && y < bottom; y++)
        for (int x = left; x < right; x++)
            if (pixel_at(full, x, y)[3])
                return pixel_at(full, x, y);
    return middle;
}

static void reduce(const stroke_layer *self, area changed)
{
    const int step = self->step;
    for (int y = changed.top / step; y * step < changed.bottom; y++)
        for (int x = changed.left / step; x * step < changed.right; x++)
            memcpy(pixel_at(&self->reduced, x, y),
                   pick_in_block(&self->full, x * step, y * step, step), 4);
}

static box reduce_area(area full, int step)
{
    const int left = full.left / step;
    const int top = full.top / step;
    return (box){left, top, qd_max(qd_divide_up(full.right, step) - left, 0),
                 qd_max(qd_divide_up(full.bottom, step) - top, 0)};
}

static bool can_go_on(const stroke_layer *self, const strokes *painted)
{
    return self->drawn == painted && self->count <= painted->count &&
           strokes_first(painted) < qd_max(self->count, 1) &&
           (self->count == 0 || painted->edits[self->count - 1].serial == self->serial);
}

qd_status stroke_layer_update(stroke_layer *self, qd_context *context, const strokes *painted,
                              const qd_image *picture, int step)
{
    const int width = picture->width;
    const int height = picture->height;
    const bool starts_anew = !can_go_on(self, painted) || self->step != step ||
                             self->full.width != width || self->full.height != height;
    if (starts_anew) {
        stroke_layer_free(self);
        QD_TRY(qd_image_create(context, width, height, 4, QD_U8, &self->full));
        if (step > 1)
            QD_TRY(qd_image_create(context, qd_divide_up(width, step), qd_divide_up(height, step),
                                   4, QD_U8, &self->reduced));
        self->step = step;
        self->drawn = painted;
        self->count = strokes_first(painted);
    }
    const area changed = draw_edits(&self->full, painted, self->count);
    if (step > 1)
        reduce(self, changed);
    self->changed = reduce_area(starts_anew ? (area){0, 0, width, height} : changed, step);
    self->count = painted->count;
    self->serial = strokes_serial(painted);
    return QD_OK;
}

const qd_image *stroke_layer_preview(const stroke_layer *self)
{
    return self->step > 1 ? &self->reduced : &self->full;
}

void stroke_layer_free(stroke_layer *self)
{
    qd_image_free(&self->full);
    qd_image_free(&self->reduced);
    *self = (stroke_layer){0};
}

/* Strokes lie over the box, or the file would lack what they paint there. But the method finds a
 * side only if a tenth of it shows, so one that they hide is dotted over them. */
static void draw_side(const qd_image *layer, area side)
{
    enum { DOT_SPACING = 8 };
    const int width = side.right - side.left;
    const int length = width * (side.bottom - side.top);
    int shown = 0;
    for (int i = 0; i < length; i++) {
        uint8_t *pixel = pixel_at(layer, side.left + i % width, side.top + i / width);
        if (!pixel[3])
            memcpy(pixel, YELLOW, 4);
        shown += memcmp(pixel, YELLOW, 4) == 0;
    }
    for (int i = 0; shown * DOT_SPACING < length && i < length; i += DOT_SPACING)
        memcpy(pixel_at(layer, side.left + i % width, side.top + i / width), YELLOW, 4);
}

qd_status strokes_draw(qd_context *context, const strokes *painted, const qd_image *picture,
                       qd_image *layer)
{
    QD_TRY(qd_image_create(context, picture->width, picture->height, 4, QD_U8, layer));
    draw_edits(layer, painted, strokes_first(painted));
    const box bounds = strokes_box(painted);
    const area inside = {(int)bounds.x, (int)bounds.y,
                         qd_min((int)(bounds.x + bounds.width), layer->width),
                         qd_min((int)(bounds.y + bounds.height), layer->height)};
    if (inside.left >= inside.right || inside.top >= inside.bottom)
        return QD_OK;
    draw_side(layer, (area){inside.left, inside.top, inside.right, inside.top + 1});
    draw_side(layer, (area){inside.left, inside.bottom - 1, inside.right, inside.bottom});
    draw_side(layer, (area){inside.left, inside.top, inside.left + 1, inside.bottom});
    draw_side(layer, (area){inside.right - 1, inside.top, inside.right, inside.bottom});
    return QD_OK;
}

box take_box(const qd_image *layer)
{
    area found = NOWHERE;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            if (memcmp(pixel_at(layer, x, y), YELLOW, 4) != 0)
                continue;
            found = join(found, (area){x, y, x + 1, y + 1});
            memcpy(pixel_at(layer, x, y), CLEAR, 4);
        }
    }
    if (found.right == 0)
        return (box){0};
    return (box){found.left, found.top, found.right - found.left, found.bottom - found.top};
}

bool has_marks(const qd_image *layer)
{
    return layer->data && memchr(layer->data, 255, (size_t)layer->height * layer->stride);
}
