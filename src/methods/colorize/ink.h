/* What is paper and what is ink, in line art. */
#ifndef QD_METHODS_COLORIZE_INK_H
#define QD_METHODS_COLORIZE_INK_H

#include "methods/colorize/clusters.h"

enum { QD_LIGHT_TERMS = 6 };

/* Colours are from 0 to 1. */
typedef struct qd_ink {
    qd_colour paper;
    /* The light on the paper: the weights of 1, u, v, uu, uv and vv, with u and v from -1 to 1. */
    float light[QD_LIGHT_TERMS];
    float size[2]; /* of the drawing */
    float grain;   /* how far a channel of bare paper strays */
    float pole;    /* 0 if the ink is darker than the paper, and 1 if it is lighter */
    /* How far full ink is on the way from paper to pole; 0 if the lines are all in alpha. */
    float strength;
    float lined, toned; /* the shares of the drawing that are lines, and too faint for that */
} qd_ink;

qd_ink qd_measure_ink(const qd_image *art);

/* The colour with `fill` in place of the paper at that pixel, whatever its alpha. */
qd_colour qd_replace_paper(const qd_ink *ink, qd_colour colour, qd_colour fill, int x, int y);

/* How much of a pixel, from 0 to 1, is ink and not paper or transparency. */
float qd_ink_at(const qd_ink *ink, const qd_image *art, int x, int y);

/* Whether the pixel has enough ink to hold a fill back. */
bool qd_is_line(const qd_ink *ink, const qd_image *art, int x, int y);

#endif
