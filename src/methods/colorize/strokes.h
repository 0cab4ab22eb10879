/* The strokes of a layer of marks: its connected pieces, and their colours. */
#ifndef QD_METHODS_COLORIZE_STROKES_H
#define QD_METHODS_COLORIZE_STROKES_H

#include "methods/colorize/clusters.h"

static inline void qd_set_mark(const qd_image *layer, int x, int y, qd_colour paint)
{
    for (int c = 0; c < 4; c++)
        qd_image_set(layer, x, y, c, c < 3 ? paint.c[c] : 255);
}

static inline void qd_clear_mark(const qd_image *layer, int x, int y)
{
    for (int c = 0; c < 4; c++)
        qd_image_set(layer, x, y, c, 0);
}

/* Stroke n has pixels[starts[n]] up to pixels[starts[n + 1]], each as y * width + x. */
typedef struct qd_strokes {
    int count;
    int *starts, *pixels;
} qd_strokes;

typedef bool qd_stroke_test(const qd_image *layer, int x, int y);

/* Joins the pixels that pass the test through their 8 neighbours. False when out of memory. Needs
 * freeing either way. */
bool qd_strokes_find(const qd_image *layer, qd_stroke_test *belongs, qd_strokes *strokes);
void qd_strokes_free(qd_strokes *strokes);

/* Gives each mark the colour of the paint that it is a sample of, and unmarks the blends at rims
 * and between two paints. `noise` is how far, in levels, one paint's samples stray. Pieces of fewer
 * than `least_size` pixels are unmarked too. */
qd_status qd_flatten_strokes(qd_context *context, const qd_image *layer, float noise,
                             int least_size);

#endif
