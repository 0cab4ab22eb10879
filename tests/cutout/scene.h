/* A picture with two red discs, and strokes on it. */
#ifndef TESTS_CUTOUT_SCENE_H
#define TESTS_CUTOUT_SCENE_H

#include <math.h>

#include "support/check.h"
#include "support/scenes.h"

enum { WIDTH = 120, HEIGHT = 80, LEFT = 1, RIGHT = 2 };

static const qd_box ROUND_LEFT = {6, 14, 52, 52}, ROUND_BOTH = {6, 14, 108, 52};
static const int GREEN[] = {0, 255, 0, 255}, RED[] = {255, 0, 0, 255}, BLUE[] = {0, 0, 255, 255};

/* Which disc a pixel of a picture `scale` times as large is on, or 0. */
static inline int disc_at(int x, int y, int scale)
{
    const double u = (x + 0.5) / scale;
    const double v = (y + 0.5) / scale;
    return hypot(u - 32, v - 40) < 20 ? LEFT : hypot(u - 88, v - 40) < 18 ? RIGHT : 0;
}

static inline qd_image two_discs(int scale)
{
    static const int colours[2][3] = {{70, 110, 120}, {170, 90, 60}};
    qd_image image = noise_image(scale * WIDTH, scale * HEIGHT, 3, QD_U8, &(qd_random){1});
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            for (int c = 0; c < 3; c++)
                qd_image_set(&image, x, y, c,
                             colours[disc_at(x, y, scale) > 0][c] +
                                 qd_image_get(&image, x, y, c) / 16);
    return image;
}

/* The pixels of a mask that differ from those discs. */
static inline int wrong_pixels(const qd_image *mask, int discs)
{
    int wrong = 0;
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++)
            wrong += label_at(mask, x, y) != (disc_at(x, y, mask->width / WIDTH) & discs ? 255 : 0);
    return wrong;
}

static inline void paint(const qd_image *image, qd_box box, const int colour[4])
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int c = 0; c < image->channels; c++)
                qd_image_set(image, x, y, c, colour[c]);
}

static inline qd_cutout_params hinted(const qd_box *box, const qd_image *strokes)
{
    qd_cutout_params params;
    qd_cutout_defaults(&params, sizeof params, QD_PRESET_BEST);
    params.box = box;
    params.strokes = strokes;
    return params;
}

#endif
