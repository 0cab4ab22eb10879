/* Glyphs of the built-in font, drawn into one texture as they are first needed, at the exact size
 * that the screen shows them. */
#ifndef QD_VIEWER_FONT_H
#define QD_VIEWER_FONT_H

typedef struct font font;

typedef struct glyph {
    int code, size;
    int x, y, width, height; /* in the texture */
    int left, top;           /* from the pen */
    double advance;
} glyph;

/* NULL when out of memory. */
font *font_create(void);
void font_destroy(font *self);

unsigned font_texture(const font *self);

/* Between frames only: starts the texture afresh if it is filling up. */
void font_tidy(font *self);

/* The glyph of the UTF-8 character at `*text`, which moves past it. `size` is in pixels. */
glyph font_next_glyph(font *self, const char **text, int size);

#endif
