/* Generated X-rays of a curved spine, whose vertebrae are known. */
#ifndef TESTS_SPINES_H
#define TESTS_SPINES_H

#include "quadrille.h"

typedef struct spine_scene {
    int width, height; /* of the picture */
    int count;
    double x, y;  /* the centre of the first vertebra */
    double size;  /* its width; the last is 40% wider */
    double lean;  /* the greatest tilt to either side, in degrees, on one S-shaped curve */
    double noise; /* its standard deviation, in levels; bone adds 35 */
} spine_scene;

/* Fills in `count` vertebrae, and packed 8-bit pixels. */
void draw_spine(const spine_scene *scene, qd_vertebra *truth, uint8_t *pixels);

#endif
