#include "support/films.h"

#include <math.h>

enum { LAP = FILM_WIDTH + SHAPE_SIDE };

int shape_left(shape of, int frame)
{
    return ((of.x + of.speed * frame) % LAP + LAP) % LAP - SHAPE_SIDE;
}

/* From -1 to 1, with no period within the frame. */
static double texture(int x, int y)
{
    return (sin(0.71 * x + 2 * sin(0.37 * y)) + sin(0.53 * y + 2 * sin(0.29 * x)) +
            sin(0.11 * x + 0.17 * y)) /
           3;
}

qd_image film_frame(const shape *shapes, int count, int frame, double light, qd_image *truth)
{
    qd_image image = blank_image(FILM_WIDTH, FILM_HEIGHT, 3, QD_U8);
    if (truth)
        *truth = blank_image(FILM_WIDTH, FILM_HEIGHT, 1, QD_U8);
    qd_random random = {(uint64_t)frame * 977};
    for (int i = 0; i < FILM_WIDTH * FILM_HEIGHT; i++) {
        const int x = i % FILM_WIDTH;
        const int y = i / FILM_WIDTH;
        double level = 90 + 30 * texture(x, y);
        double tint = 0;
        for (int s = 0; s < count; s++) {
            const int across = x - shape_left(shapes[s], frame);
            const int down = y - shapes[s].y;
            if (across < 0 || across >= SHAPE_SIDE || down < 0 || down >= SHAPE_SIDE)
                continue;
            level = 130 + 60 * texture(across + 40 * s, down + 300);
            tint = s % 2 ? 35 : -35;
            if (truth)
                qd_image_set(truth, x, y, 0, 255);
        }
        for (int c = 0; c < 3; c++)
            qd_image_set(&image, x, y, c,
                         level + light + tint * (c - 1) + 14 * (qd_random_unit(&random) - 0.5));
    }
    return image;
}
