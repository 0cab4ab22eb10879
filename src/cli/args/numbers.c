/* The inputs that are typed as numbers: a spacing, a box and points. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "cli/run/messages.h"
#include "core/raster.h"

static bool parse_point(const char *text, chosen_point *point)
{
    char *end;
    *point = (chosen_point){strtod(text, &end), .frame = -1};
    if (end == text || *end != ',')
        return false;
    text = end + 1;
    point->y = strtod(text, &end);
    if (end == text || !isfinite(point->x) || !isfinite(point->y))
        return false;
    text = end + (*end == ',');
    return (*end != ',' || take_number(&text, INT_MAX - 1, &point->frame)) && !*text;
}

bool add_point(request *self, const char *name, const char *text)
{
    if (self->point_count == MAX_POINTS)
        say("--%s can be given %d times at most", name, MAX_POINTS);
    else if (!parse_point(text, &self->points[self->point_count++]))
        say("--%s must be X,Y in pixels, or X,Y,FRAME, not '%s'", name, text);
    else
        return true;
    return false;
}

static bool is_within(double place, int first, int length)
{
    return place >= first - 0.5 && place <= first + length - 0.5;
}

static bool check_points(const request *self)
{
    const int *crop = self->crop;
    for (int id = 0; id < self->point_count; id++) {
        const chosen_point *point = &self->points[id];
        if (self->common[COMMON_CROP] &&
            !(is_within(point->x, crop[0], crop[2]) && is_within(point->y, crop[1], crop[3]))) {
            say("point %d, at %g,%g, is outside --crop; both are in the file's pixels", id,
                point->x, point->y);
            return false;
        }
        if (point->frame >= 0 &&
            (point->frame < self->frames.first || point->frame > self->frames.last)) {
            say("point %d starts at frame %d, outside --frames %s", id, point->frame,
                self->common[COMMON_FRAMES]);
            return false;
        }
    }
    return true;
}

static bool parse_spacing(const char *text, double sides[3])
{
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        sides[axis] = strtod(text, &end);
        if (!qd_is_sound_side(sides[axis]))
            return false;
        if (*end != ',')
            return axis > 0 && !*end;
        text = end + 1;
    }
    return false;
}

/* Detectors give boxes with fractions, and ones that reach beyond the picture. */
static bool parse_box(const char *text, double box[4])
{
    for (int i = 0; i < 4; i++) {
        char *end;
        box[i] = strtod(text, &end);
        if (end == text || !isfinite(box[i]) || *end != (i < 3 ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return box[2] >= 1 && box[3] >= 1;
}

bool read_numbers(request *self)
{
    for (int i = 0; i < MAX_OPTIONS; i++) {
        const option *known = &self->command->options[i];
        const char *text = self->options[i];
        if (!text || !known->port)
            continue;
        if (known->port->kind == QD_KIND_SPACING && !parse_spacing(text, self->spacing)) {
            say("--%s must be two or three lengths, as 0.5,0.5,2, not '%s'", known->name, text);
            return false;
        }
        if (known->port->kind == QD_KIND_BOX && !parse_box(text, self->box)) {
            say("--%s must be X,Y,WIDTH,HEIGHT in pixels, not '%s'", known->name, text);
            return false;
        }
    }
    return check_points(self);
}
