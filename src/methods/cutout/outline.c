#include "methods/cutout/outline.h"

#include "core/image.h"
#include "solvers/cut/hints.h"

/* A side of a box: top, bottom, left or right. */
typedef struct side {
    qd_box box;
    int number, length, across;
} side;

static side side_of(qd_box box, int number)
{
    return (side){box, number, number < 2 ? box.width : box.height,
                  number < 2 ? box.height : box.width};
}

/* So far along it and so far in; NULL beyond the picture. */
static uint8_t *pixel_of(const qd_image *kinds, side self, int along, int depth)
{
    const int in = self.number % 2 ? self.across - 1 - depth : depth;
    const int x = self.box.x + (self.number < 2 ? along : in);
    const int y = self.box.y + (self.number < 2 ? in : along);
    const bool exists = qd_box_holds((qd_box){0, 0, kinds->width, kinds->height}, x, y);
    return exists ? (uint8_t *)qd_image_row(kinds, y) + x : NULL;
}

/* The share of its length that has that value, or for 0 any paint, within that depth. */
static double coverage(const qd_image *kinds, side self, uint8_t value, int depth)
{
    int covered = 0;
    for (int along = 0; along < self.length; along++) {
        bool any = false;
        for (int in = 0; in < qd_min(depth, self.across); in++) {
            const uint8_t *found = pixel_of(kinds, self, along, in);
            any |= found && (value ? *found == value : *found > 0);
        }
        covered += any;
    }
    return (double)covered / self.length;
}

/* Strokes may cross it, and a hand draws it askew. */
static bool is_outline(const qd_image *kinds, qd_box box, uint8_t value)
{
    for (int number = 0; box.width > 0 && number < 4; number++) {
        const side self = side_of(box, number);
        if (coverage(kinds, self, 0, qd_max(self.across / 16, 3)) < 0.7)
            return false;
    }
    return box.width > 0 &&
           qd_stored_sample(kinds, box.x + box.width / 2, box.y + box.height / 2, 0) != value;
}

/* Moves each side in, past the lines that have only stray pixels of the value. */
static qd_box without_strays(const qd_image *kinds, qd_box box, uint8_t value)
{
    for (int number = 0; number < 4; number++) {
        int *start = number < 2 ? &box.y : &box.x;
        int *extent = number < 2 ? &box.height : &box.width;
        while (*extent > 1 && coverage(kinds, side_of(box, number), value, 1) < 0.1) {
            *start += number % 2 == 0;
            --*extent;
        }
    }
    return box;
}

qd_box qd_find_outline(const qd_image *kinds, uint8_t value)
{
    const qd_box bounds = qd_value_bounds(kinds, value);
    if (bounds.width == 0)
        return bounds;
    const qd_box trimmed = without_strays(kinds, bounds, value);
    return is_outline(kinds, trimmed, value)  ? trimmed
           : is_outline(kinds, bounds, value) ? bounds
                                              : (qd_box){0};
}

void qd_clear_specks_by(qd_box box, uint8_t value, const qd_image *kinds)
{
    enum { FRINGE = 8 }; /* how far JPEG smears a colour */
    for (int number = 0; number < 4; number++) {
        const side self = side_of(box, number);
        int thickness = 0;
        while (thickness < self.across / 4 &&
               coverage(kinds, side_of(qd_box_grown(box, -thickness), number), value, 1) > 0.2)
            thickness++;
        const int end = thickness + FRINGE;
        for (int along = -FRINGE; along < self.length + FRINGE; along++) {
            const uint8_t *beyond[] = {pixel_of(kinds, self, along, -FRINGE - 1),
                                       pixel_of(kinds, self, along, end)};
            for (int depth = -FRINGE; depth < end; depth++) {
                uint8_t *found = pixel_of(kinds, self, along, depth);
                if (found && *found != value && !(beyond[0] && *beyond[0] == *found) &&
                    !(beyond[1] && *beyond[1] == *found))
                    *found = 0;
            }
        }
    }
}
