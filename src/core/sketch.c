#include "core/sketch.h"

#include <math.h>

#include "core/image.h"

qd_status qd_sketch_start(qd_context *context, const qd_image *image, qd_sketch *sketch)
{
    sketch->levels = qd_image_levels(image);
    sketch->unit = fmax(qd_max(image->width, image->height) / 1000.0, 1);
    return qd_image_convert(context, image, 3 + qd_has_alpha(image), image->sample,
                            &sketch->picture);
}

/* Covers the pixels whose distance from the line is within `half_width` of `radius`. */
static void cover(const qd_sketch *self, qd_line line, double radius, double half_width,
                  const double colour[3])
{
    const qd_image *picture = &self->picture;
    const double reach = radius + half_width + 1;
    const double dx = line.x1 - line.x0;
    const double dy = line.y1 - line.y0;
    const int right = (int)qd_clamp(fmaxf(line.x0, line.x1) + reach, 0, picture->width - 1);
    const int bottom = (int)qd_clamp(fmaxf(line.y0, line.y1) + reach, 0, picture->height - 1);
    for (int y = (int)qd_clamp(fminf(line.y0, line.y1) - reach, 0, bottom); y <= bottom; y++) {
        for (int x = (int)qd_clamp(fminf(line.x0, line.x1) - reach, 0, right); x <= right; x++) {
            const double across = x - (double)line.x0;
            const double down = y - (double)line.y0;
            const double along =
                qd_clamp((across * dx + down * dy) / (dx * dx + dy * dy + 1e-9), 0, 1);
            const double off =
                fabs(sqrt(pow(across - along * dx, 2) + pow(down - along * dy, 2)) - radius);
            const double share = line.strength * qd_clamp(half_width + 0.5 - off, 0, 1);
            for (int c = 0; c < picture->channels && share > 0; c++) {
                const double ink = c == 3
                                       ? 1
                                       : self->levels.black +
                                             (self->levels.white - self->levels.black) * colour[c];
                qd_image_set(picture, x, y, c,
                             255 * share * ink + (1 - share) * qd_image_get(picture, x, y, c));
            }
        }
    }
}

void qd_sketch_ring(const qd_sketch *sketch, float x, float y, double radius,
                    const double colour[3])
{
    const double half_width = (radius > 0 ? 0.7 : 1.4) * sketch->unit;
    const qd_line centre = {x, y, x, y, 1};
    cover(sketch, centre, radius * sketch->unit, half_width + 0.7 * sketch->unit,
          (const double[3]){0});
    cover(sketch, centre, radius * sketch->unit, half_width, colour);
}

void qd_sketch_line(const qd_sketch *sketch, qd_line line, const double colour[3])
{
    cover(sketch, line, 0, 0.75 * sketch->unit, colour);
}
