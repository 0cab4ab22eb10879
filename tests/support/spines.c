#include "support/spines.h"

#include <math.h>

#include "support/oracle_plane.h"

static void lay_out(const spine_scene *scene, qd_vertebra *truth)
{
    double x = scene->x;
    double y = scene->y;
    for (int i = 0; i < scene->count; i++) {
        const double part = (double)i / (scene->count - 1);
        const double width = scene->size * (1 + 0.4 * part);
        truth[i] = (qd_vertebra){(float)x, (float)y, (float)width, (float)(0.58 * width),
                                 (float)(scene->lean * sin(2 * M_PI * part))};
        const double onward = scene->lean * sin(2 * M_PI * (i + 0.5) / (scene->count - 1));
        x -= 0.7 * width * sin(onward * M_PI / 180);
        y += 0.7 * width * cos(onward * M_PI / 180);
    }
}

/* From 0 to 1, by the distance inside an outline. */
static double cover(double depth)
{
    return clamp(depth + 0.5, 0, 1);
}

/* A body with a denser rim, and a faint rib to each side. */
static double bone(qd_vertebra one, double x, double y)
{
    if (fabs(y - one.y) > 2 * one.width || fabs(x - one.x) > 2 * one.width)
        return 0;
    const double angle = one.angle * M_PI / 180;
    const double across = fabs((x - one.x) * cos(angle) + (y - one.y) * sin(angle));
    const double down = (y - one.y) * cos(angle) - (x - one.x) * sin(angle);
    const double depth = fmin(one.width / 2 - across, one.height / 2 - fabs(down));
    const double out = across - 0.6 * one.width;
    const double rib = fmin(fmin(out, one.width - out),
                            0.1 * one.width - fabs(down + 0.25 * one.width - 0.4 * out));
    return 35 * cover(depth) - 10 * cover(depth - 0.06 * one.width) + 10 * cover(rib);
}

void draw_spine(const spine_scene *scene, qd_vertebra *truth, uint8_t *pixels)
{
    uint32_t random = 1;
    lay_out(scene, truth);
    EACH_SITE (*scene) {
        double level = 90 + 60.0 * y / scene->height + 15 * sin(x / scene->size);
        for (int i = 0; i < scene->count; i++)
            level += bone(truth[i], x, y);
        for (int n = 0; n < 3; n++) {
            random = random * 1664525 + 1013904223;
            level += scene->noise * (random / 2147483648.0 - 1);
        }
        pixels[y * scene->width + x] = (uint8_t)clamp(level + 0.5, 0, 255);
    }
}
