/* Seeded frames whose motion is known. */
#ifndef TESTS_FILMS_H
#define TESTS_FILMS_H

#include "support/scenes.h"

enum { FILM_WIDTH = 160, FILM_HEIGHT = 120, SHAPE_SIDE = 22 };

/* A textured square that goes round and round, from left to right or back. */
typedef struct shape {
    int x, y, speed;
} shape;

/* Its left edge in that frame; it may be partly outside. */
int shape_left(shape of, int frame);

/* Shapes over a textured ground, in RGB, with fresh noise, and `light` levels brighter. `truth` may
 * be NULL; it receives 255 on the shapes. */
qd_image film_frame(const shape *shapes, int count, int frame, double light, qd_image *truth);

#endif
