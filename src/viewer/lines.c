/* A result's lines and dots, drawn at the screen's resolution. */
#include <math.h>

#include "viewer/overlay.h"

void draw_lines(canvas *pad, const viewer_state *state, const result *shown)
{
    const camera *view = &state->camera;
    const box picture = camera_picture(view, &state->source.image);
    const double scale = picture.width / state->source.image.width * state->source.step;
    const double divider = state->split ? state->divider * camera_stage(view).width : -INFINITY;
    for (int i = 0; i < shown->line_count; i++) {
        const qd_line *line = &shown->lines[i];
        const double x0 = picture.x + (line->x0 + 0.5) * scale;
        const double y0 = picture.y + (line->y0 + 0.5) * scale;
        const double x1 = picture.x + (line->x1 + 0.5) * scale;
        const double y1 = picture.y + (line->y1 + 0.5) * scale;
        if (fmin(x0, x1) < divider)
            continue;
        const bool is_dot = x0 == x1 && y0 == y1;
        const rgba opacity = (rgba)lroundf(55 + 200 * line->strength);
        canvas_line(pad, x0 / view->unit, y0 / view->unit, x1 / view->unit, y1 / view->unit,
                    is_dot ? 5 : 1.3, (is_dot ? 0xffed3300U : 0x8fd0ff00U) | opacity);
    }
}
