#include "viewer/canvas.h"

#include <GL/glew.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/numeric.h"
#include "gl/gl.h"
#include "viewer/font.h"

enum { MAX_SHAPES = 4096, ATTRIBUTES = 3 };

/* The attributes of viewer/canvas.vert, in pixels. */
typedef struct instance {
    float centre[2], half_size[2];
    float direction[2]; /* of a box's width; for a glyph, its corner in the font's texture */
    float radius, is_glyph;
    float colour[4];
} instance;

struct canvas {
    font *font;
    GLuint program, vertex_array, buffer;
    camera view;
    int count;
    instance shapes[MAX_SHAPES];
};

qd_status canvas_create(qd_context *context, canvas **made)
{
    canvas *self = *made = calloc(1, sizeof *self);
    if (self)
        self->font = font_create();
    if (!self || !self->font)
        return qd_out_of_memory(context);
    glGenVertexArrays(1, &self->vertex_array);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    for (GLuint i = 0; i < ATTRIBUTES; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
        const void *offset = (const void *)(i * sizeof(float[4]));
        glVertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(instance), offset);
        glVertexAttribDivisor(i, 1);
        glEnableVertexAttribArray(i);
    }
    return qd_gl_link(context->gl, "viewer/canvas.frag", &self->program);
}

void canvas_destroy(canvas *self)
{
    if (!self)
        return;
    glDeleteVertexArrays(1, &self->vertex_array);
    glDeleteBuffers(1, &self->buffer);
    font_destroy(self->font);
    free(self);
}

void canvas_begin(canvas *self, const camera *view)
{
    self->view = *view;
    font_tidy(self->font);
}

void canvas_end(canvas *self)
{
    glUseProgram(self->program);
    glUniform2f(glGetUniformLocation(self->program, "window"), (float)self->view.width,
                (float)self->view.height);
    glBindTexture(GL_TEXTURE_2D, font_texture(self->font));
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, self->count * (GLsizeiptr)sizeof(instance), self->shapes,
                 GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, self->count);
    glDisable(GL_BLEND);
    self->count = 0;
}

double canvas_unit(const canvas *self)
{
    return self->view.unit;
}

/* `place` is in pixels. */
static instance *add(canvas *self, box place, rgba colour)
{
    if (self->count == MAX_SHAPES)
        canvas_end(self);
    instance *shape = &self->shapes[self->count++];
    *shape = (instance){
        .centre = {(float)(place.x + place.width / 2), (float)(place.y + place.height / 2)},
        .half_size = {(float)place.width / 2, (float)place.height / 2},
        .direction = {1, 0}};
    for (int c = 0; c < 4; c++)
        shape->colour[c] = (float)(colour >> (24 - 8 * c) & 255) / 255;
    return shape;
}

void canvas_box(canvas *self, box shape, double radius, rgba colour)
{
    /* Edges on whole pixels are sharp. */
    const double unit = self->view.unit;
    box place = {round(shape.x * unit), round(shape.y * unit)};
    place.width = fmax(round((shape.x + shape.width) * unit) - place.x, 1);
    place.height = fmax(round((shape.y + shape.height) * unit) - place.y, 1);
    add(self, place, colour)->radius = (float)(radius * unit);
}

void canvas_line(canvas *self, double x0, double y0, double x1, double y1, double width,
                 rgba colour)
{
    const double unit = self->view.unit;
    const double length = hypot(x1 - x0, y1 - y0) + width;
    const double angle = atan2(y1 - y0, x1 - x0);
    instance *shape = add(self,
                          (box){(x0 + x1 - length) / 2 * unit, (y0 + y1 - width) / 2 * unit,
                                length * unit, width * unit},
                          colour);
    shape->direction[0] = (float)cos(angle);
    shape->direction[1] = (float)sin(angle);
    shape->radius = shape->half_size[1];
}

static glyph next_glyph(canvas *self, const char **text, double size)
{
    return font_next_glyph(self->font, text, qd_max(1, (int)lround(size * self->view.unit)));
}

/* Where the characters that fit `*width` end. The width becomes what they take. */
static const char *fit(canvas *self, double size, double *width, const char *text)
{
    double taken = 0;
    for (const char *next = text; *next; text = next) {
        const double advance = next_glyph(self, &next, size).advance / self->view.unit;
        if (taken + advance > *width)
            break;
        taken += advance;
    }
    *width = taken;
    return text;
}

double canvas_text_width(canvas *self, double size, const char *text)
{
    double width = INFINITY;
    fit(self, size, &width, text);
    return width;
}

int canvas_wrap(canvas *self, double size, double width, const char *text)
{
    const char *end = fit(self, size, &width, text);
    if (end == text && *end)
        next_glyph(self, &end, size);
    const char *space = *end ? memrchr(text, ' ', (size_t)(end - text)) : NULL;
    return (int)((space && space - text > (end - text) / 2 ? space + 1 : end) - text);
}

/* Returns the pen's new place. All in pixels. */
static double add_glyphs(canvas *self, double pen, double baseline, style look, const char *text,
                         const char *end)
{
    while (text < end) {
        const glyph one = next_glyph(self, &text, look.size);
        instance *shape =
            add(self, (box){round(pen) + one.left, baseline + one.top, one.width, one.height},
                look.colour);
        shape->direction[0] = (float)one.x;
        shape->direction[1] = (float)one.y;
        shape->is_glyph = 1;
        pen += one.advance;
    }
    return pen;
}

void canvas_text(canvas *self, double x, double y, style look, const char *text)
{
    static const char ellipsis[] = "…";
    const char *end = text + strlen(text);
    double width = canvas_text_width(self, look.size, text);
    if (look.most_width > 0 && width > look.most_width) {
        const double dots = canvas_text_width(self, look.size, ellipsis);
        width = look.most_width - dots;
        end = fit(self, look.size, &width, text);
        width += dots;
    }
    const double unit = self->view.unit;
    const double baseline = round((y + 0.36 * look.size) * unit);
    const double pen =
        add_glyphs(self, (x - width * (int)look.align / 2) * unit, baseline, look, text, end);
    if (*end)
        add_glyphs(self, pen, baseline, look, ellipsis, ellipsis + strlen(ellipsis));
}
