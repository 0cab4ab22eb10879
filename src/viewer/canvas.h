/* Smooth shapes and text, gathered over a frame and drawn at once. Lengths are in layout units. */
#ifndef QD_VIEWER_CANVAS_H
#define QD_VIEWER_CANVAS_H

#include "viewer/camera.h"

typedef struct canvas canvas;
typedef uint32_t rgba; /* 0xRRGGBBAA */

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

typedef struct style {
    double size;
    rgba colour;
    alignment align;
    double most_width; /* longer text is cut short with an ellipsis; 0 for no limit */
} style;

qd_status canvas_create(qd_context *context, canvas **made);
void canvas_destroy(canvas *self);

void canvas_begin(canvas *self, const camera *view);
void canvas_end(canvas *self);

/* Pixels in a layout unit. */
double canvas_unit(const canvas *self);

void canvas_box(canvas *self, box shape, double radius, rgba colour);
void canvas_line(canvas *self, double x0, double y0, double x1, double y1, double width,
                 rgba colour);

/* One line, whose middle is at `y`. */
void canvas_text(canvas *self, double x, double y, style look, const char *text);
double canvas_text_width(canvas *self, double size, const char *text);

/* How many bytes of the text fit the width, ending after a space if one is near. At least one
 * character. */
int canvas_wrap(canvas *self, double size, double width, const char *text);

#endif
